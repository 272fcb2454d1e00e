<?xml version="1.0" encoding="UTF-8"?>
<params name="pits-inside-a-corner" type="trackdef">
  <section name="Header">
    <attstr name="name" val="pits-inside-a-corner"/>
    <attstr name="category" val="road"/>
    <attnum name="version" val="4"/>
    <attstr name="author" val="the unstuck project"/>
  </section>
  <section name="Surfaces">
    <section name="tarmac"><attnum name="friction" val="1.2"/><attnum name="rolling resistance" val="0.001"/></section>
    <section name="barrier"><attnum name="friction" val="0.1"/></section>
  </section>
  <section name="Main Track">
    <attnum name="width" unit="m" val="9"/>
    <attstr name="surface" val="tarmac"/>
    <section name="Left Side"><attnum name="width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
    <section name="Pits">
      <attstr name="side" val="right"/>
      <attstr name="entry" val="entry"/>
      <attstr name="start" val="pits"/>
      <attstr name="end" val="pits"/>
      <attstr name="exit" val="exit"/>
      <attnum name="length" unit="m" val="15"/>
      <attnum name="width" unit="m" val="5"/>
    </section>
    <section name="Track Segments">
      <section name="start">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="100"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="first">
        <attstr name="type" val="rgt"/><attnum name="radius" unit="m" val="30"/><attnum name="arc" unit="deg" val="60"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="approach">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="175"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="second">
        <attstr name="type" val="rgt"/><attnum name="radius" unit="m" val="6"/><attnum name="arc" unit="deg" val="60"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="0.5"/><attnum name="end width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="back">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="220"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="third">
        <attstr name="type" val="rgt"/><attnum name="radius" unit="m" val="30"/><attnum name="arc" unit="deg" val="60"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="short">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="100"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="fourth">
        <attstr name="type" val="rgt"/><attnum name="radius" unit="m" val="30"/><attnum name="arc" unit="deg" val="60"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="last">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="100"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="entry">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="60"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="30"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="wall">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="15"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="30"/><attnum name="end width" unit="m" val="40"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="wall"/><attnum name="height" unit="m" val="1"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="sharp">
        <attstr name="type" val="rgt"/><attnum name="radius" unit="m" val="6"/><attnum name="arc" unit="deg" val="60"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="40"/><attnum name="end width" unit="m" val="40"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="lead">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="40"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="40"/><attnum name="end width" unit="m" val="15"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="wall"/><attnum name="height" unit="m" val="1"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="pits">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="100"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="15"/><attnum name="end width" unit="m" val="15"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="wall"/><attnum name="height" unit="m" val="1"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="exit">
        <attstr name="type" val="str"/><attnum name="lg" unit="m" val="80"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="15"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
      <section name="fifth">
        <attstr name="type" val="rgt"/><attnum name="radius" unit="m" val="30"/><attnum name="arc" unit="deg" val="60"/>
        <section name="Right Side"><attnum name="start width" unit="m" val="4"/><attnum name="end width" unit="m" val="4"/><attstr name="surface" val="tarmac"/></section>
        <section name="Right Border"><attstr name="style" val="plan"/><attnum name="height" unit="m" val="0"/><attnum name="width" unit="m" val="0.5"/><attstr name="surface" val="tarmac"/></section>
      </section>
    </section>
  </section>
</params>
