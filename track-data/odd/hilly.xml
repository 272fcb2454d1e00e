<?xml version="1.0" encoding="UTF-8"?>
<params name="hilly" type="trackdef">
  <section name="Header">
    <attstr name="name" val="hilly"/>
    <attstr name="category" val="road"/>
    <attnum name="version" val="4"/>
    <attstr name="author" val="the unstuck project"/>
    <attstr name="description" val="Steep grades, a jump, a dip and a turn that leans the wrong way; it has pits"/>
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
    <section name="kerb">
      <attnum name="friction" val="1.1"/>
      <attnum name="rolling resistance" val="0.002"/>
      <attnum name="roughness" unit="m" val="0.01"/>
      <attnum name="roughness wavelength" unit="m" val="0.4"/>
    </section>
  </section>
  <section name="Main Track">
    <attnum name="width" unit="m" val="11"/>
    <attnum name="profil steps length" unit="m" val="4"/>
    <attstr name="surface" val="tarmac"/>
    <section name="Left Side">
      <attnum name="width" unit="m" val="4"/>
      <attstr name="surface" val="grass"/>
      <attstr name="banking type" val="tangent"/>
    </section>
    <section name="Right Side">
      <attnum name="width" unit="m" val="4"/>
      <attstr name="surface" val="grass"/>
      <attstr name="banking type" val="tangent"/>
    </section>
    <section name="Left Border">
      <attnum name="width" unit="m" val="0.8"/>
      <attnum name="height" unit="m" val="0.05"/>
      <attstr name="style" val="curb"/>
      <attstr name="surface" val="kerb"/>
    </section>
    <section name="Right Border">
      <attnum name="width" unit="m" val="0.8"/>
      <attnum name="height" unit="m" val="0.05"/>
      <attstr name="style" val="curb"/>
      <attstr name="surface" val="kerb"/>
    </section>
    <section name="Pits">
      <attstr name="side" val="right"/>
      <attstr name="entry" val="pit entry"/>
      <attstr name="start" val="grid"/>
      <attstr name="end" val="start"/>
      <attstr name="exit" val="pit exit"/>
      <attnum name="length" unit="m" val="15"/>
      <attnum name="width" unit="m" val="4"/>
    </section>
    <section name="Track Segments">
      <section name="start">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="60"/>
        <section name="Right Side">
          <attnum name="start width" unit="m" val="12"/>
          <attnum name="end width" unit="m" val="12"/>
          <attstr name="surface" val="tarmac"/>
        </section>
        <section name="Right Border">
          <attstr name="style" val="wall"/>
          <attnum name="height" unit="m" val="1"/>
          <attstr name="surface" val="barrier"/>
        </section>
      </section>
      <section name="pit exit">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="70"/>
        <section name="Right Side">
          <attnum name="start width" unit="m" val="12"/>
          <attnum name="end width" unit="m" val="4"/>
        </section>
        <section name="Right Border">
          <attstr name="style" val="plan"/>
          <attnum name="height" unit="m" val="0"/>
          <attstr name="surface" val="tarmac"/>
        </section>
      </section>
      <section name="climb">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="70"/>
        <attnum name="arc" unit="deg" val="90"/>
        <attnum name="z end" unit="m" val="12"/>
        <attnum name="profil end tangent" unit="%" val="18"/>
        <attnum name="banking end" unit="deg" val="-8"/>
        <section name="Right Side">
          <attnum name="start width" unit="m" val="4"/>
          <attnum name="end width" unit="m" val="4"/>
          <attstr name="surface" val="grass"/>
        </section>
        <section name="Right Border">
          <attstr name="style" val="curb"/>
          <attnum name="height" unit="m" val="0.05"/>
          <attstr name="surface" val="kerb"/>
        </section>
      </section>
      <section name="ramp">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="70"/>
        <attnum name="z end" unit="m" val="24"/>
        <attnum name="profil end tangent" unit="%" val="12"/>
        <attnum name="banking end" unit="deg" val="0"/>
      </section>
      <section name="jump">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="30"/>
        <attnum name="z end" unit="m" val="24"/>
        <attnum name="profil end tangent" unit="%" val="-12"/>
      </section>
      <section name="landing">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="80"/>
        <attnum name="z end" unit="m" val="17"/>
        <attnum name="profil end tangent" unit="%" val="0"/>
      </section>
      <section name="off camber">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="45"/>
        <attnum name="arc" unit="deg" val="60"/>
        <attnum name="z end" unit="m" val="15"/>
        <attnum name="profil end tangent" unit="%" val="-8"/>
        <attnum name="banking end" unit="deg" val="7"/>
      </section>
      <section name="off camber out">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="45"/>
        <attnum name="arc" unit="deg" val="60"/>
        <attnum name="z end" unit="m" val="10"/>
        <attnum name="profil end tangent" unit="%" val="-14"/>
        <attnum name="banking end" unit="deg" val="0"/>
      </section>
      <section name="dip">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="90"/>
        <attnum name="z end" unit="m" val="2"/>
        <attnum name="profil end tangent" unit="%" val="6"/>
      </section>
      <section name="blind">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="55"/>
        <attnum name="arc" unit="deg" val="30"/>
        <attnum name="z end" unit="m" val="4"/>
        <attnum name="profil end tangent" unit="%" val="8"/>
      </section>
      <section name="brow">
        <attstr name="type" val="rgt"/>
        <attnum name="radius" unit="m" val="55"/>
        <attnum name="arc" unit="deg" val="30"/>
        <attnum name="z end" unit="m" val="4"/>
        <attnum name="profil end tangent" unit="%" val="-8"/>
      </section>
      <section name="plunge">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="155.374"/>
        <attnum name="z end" unit="m" val="-6"/>
        <attnum name="profil end tangent" unit="%" val="0"/>
      </section>
      <section name="bowl">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="40"/>
        <attnum name="arc" unit="deg" val="60"/>
        <attnum name="banking end" unit="deg" val="-15"/>
      </section>
      <section name="bowl out">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="40"/>
        <attnum name="arc" unit="deg" val="60"/>
        <attnum name="banking end" unit="deg" val="0"/>
      </section>
      <section name="rise">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="252.017"/>
        <attnum name="z end" unit="m" val="0"/>
        <attnum name="profil end tangent" unit="%" val="0"/>
      </section>
      <section name="last">
        <attstr name="type" val="lft"/>
        <attnum name="radius" unit="m" val="35"/>
        <attnum name="arc" unit="deg" val="90"/>
      </section>
      <section name="pit entry">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="70"/>
        <section name="Right Side">
          <attnum name="start width" unit="m" val="4"/>
          <attnum name="end width" unit="m" val="12"/>
          <attstr name="surface" val="tarmac"/>
        </section>
        <section name="Right Border">
          <attstr name="style" val="plan"/>
          <attnum name="height" unit="m" val="0"/>
          <attstr name="surface" val="tarmac"/>
        </section>
      </section>
      <section name="grid">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="m" val="90"/>
        <section name="Right Border">
          <attstr name="style" val="wall"/>
          <attnum name="height" unit="m" val="1"/>
          <attstr name="surface" val="barrier"/>
        </section>
      </section>
    </section>
  </section>
</params>
