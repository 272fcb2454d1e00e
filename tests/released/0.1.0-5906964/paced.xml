<?xml version="1.0" encoding="UTF-8"?>
<params name="unstuck" version="1">
  <section name="Driver">
    <attstr name="match" val="human"/>
    <attnum name="match margin" unit="%" val="1"/>
    <attnum name="slower" unit="%" val="5"/>
    <attnum name="lap time" unit="s" val="40"/>
  </section>
</params>
