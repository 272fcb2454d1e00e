<?xml version="1.0" encoding="UTF-8"?>
<params name="hairpins" type="trackdef">
  <section name="Header">
    <attstr name="name" val="hairpins"/>
    <attstr name="category" val="road"/>
    <attnum name="version" val="4"/>
    <attstr name="author" val="the unstuck project"/>
    <attstr name="description" val="Five hairpins, down to a radius of 8 m, with walls at the edges of the road"/>
  </section>
  <section name="Surfaces">
    <section name="tarmac">
      <attnum name="friction" val="1.2"/>
      <attnum name="rolling resistance" val="0.001"/>
    </section>
    <section name="grass">
      <attnum name="friction" val="0.4"/>
      <attnum name="rolling resistance" val="0.01"/>
      <attnum name="roughness" unit="m" val="0.05"/>
      <attnum name="roughness wavelength" unit="m" val="0.5"/>
    </section>
    <section name="barrier">
      <attnum name="friction" val="0.1"/>
      <attnum name="rolling resistance" val="0.001"/>
    </section>
  </section>
  <section name="Main Track">
    <attnum name="width" unit="m" val="9"/>
    <attnum name="profil steps length" unit="m" val="3"/>
    <attstr name="surface" val="tarmac"/>
    <section name="Left Barrier">
      <attstr name="style" val="wall"/>
      <attstr name="surface" val="barrier"/>
    </section>
    <section name="Right Barrier">
      <attstr name="style" val="wall"/>
      <attstr name="surface" val="barrier"/>
    </section>
    <section name="Track Segments">
      <section name="start">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="110"/>
      </section>
      <section name="first">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="12"/>
        <attnum name="arc" unit="deg" val="180"/>
      </section>
      <section name="leg 1">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="130"/>
      </section>
      <section name="second">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="9"/>
        <attnum name="arc" unit="deg" val="180"/>
      </section>
      <section name="leg 2">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="90"/>
      </section>
      <section name="third">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="8"/>
        <attnum name="arc" unit="deg" val="180"/>
      </section>
      <section name="leg 3">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="50"/>
      </section>
      <section name="fourth">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="14"/>
        <attnum name="end radius" unit="m" val="8"/>
        <attnum name="arc" unit="deg" val="180"/>
      </section>
      <section name="leg 4">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="110"/>
      </section>
      <section name="fifth">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="10"/>
        <attnum name="arc" unit="deg" val="180"/>
      </section>
      <section name="back">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="217.886"/>
      </section>
      <section name="corner">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="10"/>
        <attnum name="arc" unit="deg" val="90"/>
      </section>
      <section name="side">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="77.192"/>
      </section>
      <section name="last">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="12"/>
        <attnum name="arc" unit="deg" val="90"/>
      </section>
      <section name="grid">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="90"/>
      </section>
    </section>
  </section>
</params>
