<?xml version="1.0" encoding="UTF-8"?>
<params name="unstuck" version="1">
  <section name="Driver"><attnum name="pace" unit="%" val="85"/></section>
  <section name="Line"><attnum name="wall margin" unit="cm" val="90"/></section>
  <section name="Car"><attnum name="initial fuel" unit="l" val="20"/></section>
  <section name="Gearbox"><section name="gears"><section name="1"><attnum name="ratio" val="3.82"/></section></section></section>
</params>
