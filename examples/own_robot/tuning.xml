<?xml version="1.0" encoding="UTF-8"?>
<params name="follower" version="1">
  <!-- The pilot's own constants. -->
  <section name="Pilot">
    <attnum name="pace" unit="%" val="78"/>
  </section>
  <!-- Changes to the car: here so little fuel that it has to stop. -->
  <section name="Car">
    <attnum name="initial fuel" unit="l" val="4"/>
  </section>
</params>
