<?xml version="1.0"?>
<params name="Quick Race" version="99.99">
  <section name="Header"><attstr name="name" val="Quick Race"/><attstr name="type" val="Quick"/></section>
  <section name="Tracks">
    <section name="1"><attstr name="name" val="dirt-1"/><attstr name="category" val="dirt"/></section>
  </section>
  <section name="Races"><section name="1"><attstr name="name" val="Quick Race"/></section></section>
  <section name="Quick Race">
    <attstr name="type" val="race"/>
    <attstr name="starting order" val="drivers list"/>
    <attnum name="laps" val="3"/>
  </section>
  <section name="Drivers">
    <attnum name="maximum number" val="1"/>
    <section name="1">
      <attstr name="module" val="human"/>
      <attnum name="idx" val="1"/>
      <attstr name="driver name" val="Player"/>
    </section>
  </section>
</params>
