<?xml version="1.0" encoding="UTF-8"?>
<params name="narrow" type="trackdef">
  <section name="Header">
    <attstr name="name" val="narrow"/>
    <attstr name="category" val="road"/>
    <attnum name="version" val="4"/>
    <attstr name="author" val="the unstuck project"/>
    <attstr name="description" val="A lane 6 m wide, with a metre of grass before the fence"/>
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
    <attnum name="width" unit="m" val="6"/>
    <attnum name="profil steps length" unit="m" val="5"/>
    <attstr name="surface" val="tarmac"/>
    <section name="Left Side">
      <attnum name="width" unit="m" val="1"/>
      <attstr name="surface" val="grass"/>
    </section>
    <section name="Right Side">
      <attnum name="width" unit="m" val="1"/>
      <attstr name="surface" val="grass"/>
    </section>
    <section name="Track Segments">
      <section name="start">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="120"/>
      </section>
      <section name="first">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="30"/>
        <attnum name="arc" unit="deg" val="70"/>
      </section>
      <section name="link">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="40"/>
      </section>
      <section name="kink">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="60"/>
        <attnum name="arc" unit="deg" val="35"/>
      </section>
      <section name="chute">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="30"/>
      </section>
      <section name="closing">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="50"/>
        <attnum name="end radius" unit="m" val="16"/>
        <attnum name="arc" unit="deg" val="145"/>
      </section>
      <section name="back">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="158.38"/>
      </section>
      <section name="flick in">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="18"/>
        <attnum name="arc" unit="deg" val="50"/>
      </section>
      <section name="flick out">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="18"/>
        <attnum name="arc" unit="deg" val="50"/>
      </section>
      <section name="run">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="90"/>
      </section>
      <section name="sweep">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="45"/>
        <attnum name="arc" unit="deg" val="90"/>
      </section>
      <section name="drop">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="114.462"/>
      </section>
      <section name="last">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="14"/>
        <attnum name="arc" unit="deg" val="90"/>
      </section>
      <section name="grid">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="100"/>
      </section>
    </section>
  </section>
</params>
