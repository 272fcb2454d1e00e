<?xml version="1.0" encoding="UTF-8"?>
<params name="unstuck" version="1">
  <section name="Driver">
    <attnum name="pace" unit="%" val="100"/>
  </section>
  <section name="Line">
    <attnum name="wall margin" unit="m" val="0.669"/>
  </section>
  <section name="Rear Wing">
    <attnum name="angle" unit="deg" val="16.33"/>
  </section>
</params>
