<?xml version="1.0" encoding="UTF-8"?>
<params name="Championship">
  <section name="Header"><attstr name="name" val="Championship"/></section>
  <section name="Tracks">
    <section name="1"><attstr name="name" val="dirt-1"/><attstr name="category" val="dirt"/></section>
    <section name="2"><attstr name="name" val="e-track-5"/><attstr name="category" val="oval"/></section>
  </section>
  <section name="Races">
    <section name="1"><attstr name="name" val="Qualifying"/></section>
    <section name="2"><attstr name="name" val="Race"/></section>
  </section>
  <section name="Qualifying">
    <attstr name="type" val="qualifications"/>
    <attnum name="laps" val="2"/>
  </section>
  <section name="Race">
    <attstr name="type" val="race"/>
    <attstr name="starting order" val="last race"/>
    <attnum name="laps" val="2"/>
  </section>
  <section name="Drivers">
    <attnum name="maximum number" val="10"/>
    <section name="1"><attstr name="module" val="unstuck"/><attnum name="idx" val="6"/></section>
    <section name="2"><attstr name="module" val="unstuck"/><attnum name="idx" val="0"/></section>
  </section>
</params>
