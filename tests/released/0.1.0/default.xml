<?xml version="1.0" encoding="UTF-8"?>
<!-- Every constant of the unstuck driver, at its default. CAR/default.xml, CAR/TRACK.xml and
     SLOT/default.xml in this folder are laid over this file, and need only hold what differs. -->
<params name="unstuck" version="1">
  <section name="Driver">
    <!-- The share of full cornering and braking effort. A slot's own pace and the game's skill settings multiply it. From 50 to 100. -->
    <attnum name="pace" unit="%" val="100"/>
    <!-- 1 records every tick of a race, in unstuck-telemetry/ in the user's game folder. From 0 to 1. -->
    <attnum name="telemetry" val="0"/>
  </section>
  <section name="Line">
    <!-- The room that the line leaves between the body and a wall. From 0 to 5. -->
    <attnum name="wall margin" unit="m" val="0.7"/>
    <!-- The room that it leaves between the wheels and poor ground. From -1 to 5. -->
    <attnum name="edge margin" unit="m" val="0.2"/>
    <!-- The room that it leaves before the corner-cutting rule would void the lap. From 0 to 5. -->
    <attnum name="cutting margin" unit="m" val="0.4"/>
    <!-- A kerb or run-off is used if it has this share of the road's friction. From 50 to 200. -->
    <attnum name="least verge grip" unit="%" val="85"/>
    <!-- A kerb or run-off is used if it is tilted against the road by no more than this. From 0 to 50. -->
    <attnum name="steepest kerb" unit="%" val="11"/>
    <!-- How far the wheels may go beyond the edge of the road, however good the ground. From 0 to 20. -->
    <attnum name="most run-off" unit="m" val="4"/>
  </section>
  <section name="Steering">
    <!-- The share of its distance from the line that the car closes in a second. More holds the line better, and can weave. From 0.2 to 6. -->
    <attnum name="line gain" unit="/s" val="1.6"/>
    <!-- How fast it corrects its direction of travel. Keep it about three times the line gain. From 1 to 15. -->
    <attnum name="course gain" unit="/s" val="5"/>
    <!-- How fast it corrects its rate of turn. Too much shakes the wheel. From 2 to 60. -->
    <attnum name="yaw gain" unit="/s" val="20"/>
    <!-- How hard it steers against a sliding tail. From 0 to 20. -->
    <attnum name="slide gain" unit="/s" val="5"/>
  </section>
  <section name="Pedals">
    <!-- The slip at which the tyres are to work at the limit, unless their force peaks sooner. From 5 to 50. -->
    <attnum name="most slip" unit="%" val="20"/>
    <!-- The slip that traction control holds, as a share of that. From 20 to 300. -->
    <attnum name="drive slip" unit="%" val="100"/>
    <!-- The slip that ABS holds at the front, as a share of that. From 20 to 300. -->
    <attnum name="front brake slip" unit="%" val="130"/>
    <!-- The same at the rear. Less keeps the tail steadier under braking. From 20 to 300. -->
    <attnum name="rear brake slip" unit="%" val="90"/>
    <!-- How fast it corrects its speed. From 1 to 20. -->
    <attnum name="speed gain" unit="/s" val="6"/>
  </section>
  <section name="Learning">
    <!-- The share of the tyres' modelled grip with which the rehearsal begins. It only ever takes away from that. From 70 to 120. -->
    <attnum name="boldness" unit="%" val="100"/>
    <!-- Straying this far from the line is a near miss. From 0.2 to 3. -->
    <attnum name="most miss" unit="m" val="1.2"/>
    <!-- So is moving this fast across the line. From 1 to 10. -->
    <attnum name="most drift" unit="m/s" val="3.5"/>
    <!-- So is coming this near to a wall. From 0 to 2. -->
    <attnum name="least wall gap" unit="m" val="0.25"/>
    <!-- So is coming this near to cutting a corner. From 0 to 2. -->
    <attnum name="least cutting gap" unit="m" val="0.1"/>
    <!-- So is a tail that slides this much, as a share of the slip at the limit. From 100 to 400. -->
    <attnum name="most slide" unit="%" val="180"/>
    <!-- The damage that bottoming at any one spot may do in the whole race. From 0 to 2000. -->
    <attnum name="bottoming damage" val="20"/>
    <!-- The grip that a stretch gains with each lap on which it had some to spare. From 0 to 5. -->
    <attnum name="gain per lap" unit="%" val="0.7"/>
  </section>
  <section name="Stuck">
    <!-- The stuck rule holds only while the car points further than this from the road's direction. From 5 to 30. -->
    <attnum name="angle" unit="deg" val="20"/>
    <!-- And only while it is slower than this. From 1 to 10. -->
    <attnum name="speed" unit="m/s" val="5"/>
    <!-- And only while it is further than this from the centre line. From 0 to 10. -->
    <attnum name="offset" unit="m" val="3"/>
    <!-- And only once all that has lasted this long. From 0.1 to 10. -->
    <attnum name="patience" unit="s" val="2"/>
    <!-- The car has stalled once it has driven this long without moving. From 0.3 to 5. -->
    <attnum name="stall time" unit="s" val="1"/>
    <!-- It waits this long behind a standing car that faces down the road before it drives round it. From 0 to 60. -->
    <attnum name="queue patience" unit="s" val="4"/>
  </section>
  <section name="Feeler">
    <!-- The share of the tyres' grip that it counts on to turn away from a wall. Less turns and brakes sooner. From 20 to 120. -->
    <attnum name="effort" unit="%" val="50"/>
    <!-- The time that it allows for the turn to begin. From 0 to 1. -->
    <attnum name="lag" unit="s" val="0.2"/>
    <!-- The room that it leaves to the wall. From 0 to 3. -->
    <attnum name="margin" unit="m" val="0.3"/>
  </section>
  <section name="Manoeuvre">
    <!-- The highest speed forwards. From 1 to 30. -->
    <attnum name="forward speed" unit="m/s" val="20"/>
    <!-- The highest speed in reverse. From 1 to 15. -->
    <attnum name="reverse speed" unit="m/s" val="7"/>
    <!-- The share of the tyres' grip that it counts on. More is quicker, and less exact. From 10 to 90. -->
    <attnum name="effort" unit="%" val="55"/>
    <!-- The room that an escape plan leaves to walls and cars, where there is that much. From 0.05 to 1. -->
    <attnum name="margin" unit="m" val="0.2"/>
    <!-- The poses that the search tries in one tick. More plans sooner, in longer ticks; 0 turns the search off. From 0 to 5000. -->
    <attnum name="search steps" val="200"/>
    <!-- It keeps out of the way of a car that would arrive within this time. From 0 to 15. -->
    <attnum name="traffic gap" unit="s" val="4"/>
  </section>
  <section name="Sensor Left">
    <!-- Where it is mounted, from the tail (-100) to the nose (100). From -100 to 100. -->
    <attnum name="ahead" unit="%" val="60"/>
    <!-- Where it is mounted, from the right side (-100) to the left (100). From -100 to 100. -->
    <attnum name="aside" unit="%" val="90"/>
    <!-- Where it points, anticlockwise from straight ahead. From -180 to 180. -->
    <attnum name="direction" unit="deg" val="60"/>
    <!-- How far it sees. From 1 to 100. -->
    <attnum name="reach" unit="m" val="15"/>
  </section>
  <section name="Sensor Front">
    <!-- Where it is mounted, from the tail (-100) to the nose (100). From -100 to 100. -->
    <attnum name="ahead" unit="%" val="95"/>
    <!-- Where it is mounted, from the right side (-100) to the left (100). From -100 to 100. -->
    <attnum name="aside" unit="%" val="0"/>
    <!-- Where it points, anticlockwise from straight ahead. From -180 to 180. -->
    <attnum name="direction" unit="deg" val="0"/>
    <!-- How far it sees. From 1 to 100. -->
    <attnum name="reach" unit="m" val="15"/>
  </section>
  <section name="Sensor Right">
    <!-- Where it is mounted, from the tail (-100) to the nose (100). From -100 to 100. -->
    <attnum name="ahead" unit="%" val="60"/>
    <!-- Where it is mounted, from the right side (-100) to the left (100). From -100 to 100. -->
    <attnum name="aside" unit="%" val="-90"/>
    <!-- Where it points, anticlockwise from straight ahead. From -180 to 180. -->
    <attnum name="direction" unit="deg" val="-60"/>
    <!-- How far it sees. From 1 to 100. -->
    <attnum name="reach" unit="m" val="15"/>
  </section>
  <section name="Sensor Rear">
    <!-- Where it is mounted, from the tail (-100) to the nose (100). From -100 to 100. -->
    <attnum name="ahead" unit="%" val="-95"/>
    <!-- Where it is mounted, from the right side (-100) to the left (100). From -100 to 100. -->
    <attnum name="aside" unit="%" val="0"/>
    <!-- Where it points, anticlockwise from straight ahead. From -180 to 180. -->
    <attnum name="direction" unit="deg" val="180"/>
    <!-- How far it sees. From 1 to 100. -->
    <attnum name="reach" unit="m" val="15"/>
  </section>
  <section name="Traffic">
    <!-- The room that it wants between its side and another car's. Less passes sooner, and touches more often. From 0.2 to 3. -->
    <attnum name="side room" unit="m" val="0.9"/>
    <!-- How far it stays behind another car, as a time. It keeps 2 m beyond that. From 0 to 2. -->
    <attnum name="headway" unit="s" val="0.12"/>
    <!-- The share of the racing line's grip that it counts on away from that line. From 60 to 100. -->
    <attnum name="off-line grip" unit="%" val="90"/>
    <!-- It makes way for a lapping car, or a quicker team-mate, that is this close behind. 0 never does. From 0 to 3. -->
    <attnum name="make way within" unit="s" val="0.8"/>
  </section>
  <section name="Fuel">
    <!-- The fuel to have left at the flag, and on reaching the pit box. From 0 to 20. -->
    <attnum name="reserve" unit="l" val="1"/>
    <!-- How much more it takes on than the measured use calls for. From 0 to 50. -->
    <attnum name="margin" unit="%" val="4"/>
  </section>
  <section name="Pit">
    <!-- How far below the pit lane's speed limit it stays. From 0.1 to 10. -->
    <attnum name="below speed limit" unit="m/s" val="0.6"/>
    <!-- At this share of the damage that ends a race it stops for repairs, whether or not they save time. From 10 to 100. -->
    <attnum name="most damage" unit="%" val="65"/>
    <!-- It changes tyres before the tread is down to this. At none they burst. From 2 to 80. -->
    <attnum name="least tread" unit="%" val="15"/>
  </section>
</params>
