<?xml version="1.0" encoding="UTF-8"?>
<params name="dirt" type="trackdef">
  <section name="Header">
    <attstr name="name" val="dirt"/>
    <attstr name="category" val="road"/>
    <attnum name="version" val="3"/>
    <attstr name="author" val="the unstuck project"/>
    <attstr name="description" val="Loose and bumpy, with a stretch of mud and one of tarmac"/>
  </section>
  <section name="Surfaces">
    <section name="List">
      <section name="dirt">
        <attnum name="friction" val="0.8"/>
        <attnum name="rolling resistance" val="0.006"/>
        <attnum name="roughness" unit="m" val="0.04"/>
        <attnum name="roughness wavelength" unit="m" val="5"/>
      </section>
      <section name="mud">
        <attnum name="friction" val="0.5"/>
        <attnum name="rolling resistance" val="0.04"/>
        <attnum name="roughness" unit="m" val="0.03"/>
        <attnum name="roughness wavelength" unit="m" val="3"/>
      </section>
      <section name="tarmac">
        <attnum name="friction" val="1.2"/>
        <attnum name="rolling resistance" val="0.001"/>
      </section>
      <section name="sand">
        <attnum name="friction" val="0.6"/>
        <attnum name="rolling resistance" val="0.1"/>
        <attnum name="roughness" unit="m" val="0.03"/>
        <attnum name="roughness wavelength" unit="m" val="4"/>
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
  </section>
  <section name="Main Track">
    <attnum name="width" unit="m" val="9"/>
    <attnum name="profil steps length" unit="m" val="4"/>
    <attstr name="surface" val="dirt"/>
    <attnum name="lside width" unit="m" val="3"/>
    <attstr name="lside surface" val="sand"/>
    <attnum name="rside width" unit="m" val="3"/>
    <attstr name="rside surface" val="sand"/>
    <section name="segments">
      <section name="start">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="90"/>
      </section>
      <section name="first">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="25"/>
        <attnum name="arc" unit="deg" val="120"/>
        <attnum name="z end" unit="m" val="2"/>
      </section>
      <section name="hump">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="25"/>
        <attnum name="z end" unit="m" val="3.2"/>
      </section>
      <section name="hollow">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="25"/>
        <attnum name="z end" unit="m" val="1.5"/>
      </section>
      <section name="mud hole">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="20"/>
        <attnum name="arc" unit="deg" val="75"/>
        <attstr name="surface" val="mud"/>
        <attnum name="z end" unit="m" val="0"/>
      </section>
      <section name="track">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="40"/>
        <attstr name="surface" val="dirt"/>
      </section>
      <section name="opening">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="15"/>
        <attnum name="end radius" unit="m" val="40"/>
        <attnum name="arc" unit="deg" val="135"/>
        <attnum name="banking end" unit="deg" val="5"/>
        <attnum name="lside end width" unit="m" val="8"/>
      </section>
      <section name="paved">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="157.822"/>
        <attstr name="surface" val="tarmac"/>
        <attnum name="banking end" unit="deg" val="0"/>
        <attnum name="lside end width" unit="m" val="3"/>
      </section>
      <section name="slide">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="35"/>
        <attnum name="arc" unit="deg" val="90"/>
        <attstr name="surface" val="dirt"/>
      </section>
      <section name="home">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="114.87"/>
      </section>
      <section name="last">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="22"/>
        <attnum name="arc" unit="deg" val="90"/>
      </section>
      <section name="grid">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="80"/>
      </section>
    </section>
  </section>
</params>
