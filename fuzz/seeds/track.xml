<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE params SYSTEM "params.dtd" [
<!ENTITY surfaces SYSTEM "surfaces.xml">
<!ENTITY radius "20">
<!ENTITY turn "<attstr name='type' val='lft'/><attnum name='radius' val='&radius;'/><attnum name='arc' unit='deg' val='180'/>">
]>
<params name="seed">
<section name="Header"><attnum name="version" val="5"/><attstr name="author" val="&#233;&amp;"/></section>
<section name="Starting Grid"><attnum name="rows" val="0x2"/></section>
<section name="Main Track">
<attnum name="original bearing" unit="deg" val="30"/><attnum name="start X" val="5"/><attnum name="minimum Y" val="-9"/>
<section name="Right Side"><attnum name="width" val="9"/></section>
<section name="Pits"><attstr name="entry" val="b"/><attstr name="start" val="c"/><attstr name="end" val="c"/><attstr name="exit" val="d"/><attstr name="start buildings" val="b"/><attnum name="max pits" val="3"/><attnum name="length" val="10"/><attnum name="pit style" val="3"/></section>
<section name="Track Segments">
<section name="a"><attstr name="type" val="str"/><attnum name="lg" val="50"/><attnum name="grade" unit="%" val="2"/><attnum name="profil steps" val="3"/></section>
<section name="b">&turn;</section>
<section name="c"><attstr name="type" val="str"/><attnum name="lg" val="50"/><attstr name="profil" val="linear"/><attnum name="z end left" val="1"/></section>
<section name="d">&turn;</section>
</section></section></params>
