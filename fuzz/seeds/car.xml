<params name="seed">
<section name="Aerodynamics"><attnum name="Cx" val="0.32"/><attnum name="front Clift" val="0.05"/><attnum name="front area" val="2.085"/><attnum name="rear Clift" val="0.1"/></section>
<section name="Brake System"><attnum name="front-rear brake repartition" val="0.6"/><attnum name="max pressure" val="5.5e+07"/></section>
<section name="Car"><attnum name="GC height" val="0.33"/><attnum name="body height" val="1.27"/><attnum name="body length" val="4.64"/><attnum name="body width" val="2"/><attnum name="front right-left weight repartition" val="0.5"/><attnum name="front-rear weight repartition" val="0.5"/><attnum name="fuel tank" val="50"/><attnum name="initial fuel" val="50"/><attnum name="mass" val="1500"/><attnum name="mass repartition coefficient" val="0.7"/><attnum name="overall length" val="4.64"/><attnum name="overall width" val="2"/><attnum name="rear right-left weight repartition" val="0.5"/><attstr name="category" val="Track-FWD-GrB"/></section>
<section name="Clutch"><attnum name="inertia" val="0.15"/></section>
<section name="Drivetrain"><attnum name="inertia" val="0.0091"/><attstr name="type" val="FWD"/></section>
<section name="Engine"><attnum name="brake coefficient" val="0.2"/><attnum name="fuel cons factor" val="1.08"/><attnum name="inertia" val="0.5"/><attnum name="revs limiter" val="680.7"/><attnum name="revs maxi" val="890.1"/><attnum name="tickover" val="104.7"/></section>
<section name="Engine/data points/1"><attnum name="Tq" val="20"/><attnum name="rpm" val="0"/></section>
<section name="Engine/data points/10"><attnum name="Tq" val="260"/><attnum name="rpm" val="471.2"/></section>
<section name="Engine/data points/11"><attnum name="Tq" val="255"/><attnum name="rpm" val="523.6"/></section>
<section name="Engine/data points/12"><attnum name="Tq" val="250"/><attnum name="rpm" val="576"/></section>
<section name="Engine/data points/13"><attnum name="Tq" val="220"/><attnum name="rpm" val="628.3"/></section>
<section name="Engine/data points/14"><attnum name="Tq" val="200"/><attnum name="rpm" val="680.7"/></section>
<section name="Engine/data points/15"><attnum name="Tq" val="160"/><attnum name="rpm" val="733"/></section>
<section name="Engine/data points/16"><attnum name="Tq" val="300"/><attnum name="rpm" val="785.4"/></section>
<section name="Engine/data points/17"><attnum name="Tq" val="300"/><attnum name="rpm" val="837.8"/></section>
<section name="Engine/data points/18"><attnum name="Tq" val="300"/><attnum name="rpm" val="890.1"/></section>
<section name="Engine/data points/2"><attnum name="Tq" val="60"/><attnum name="rpm" val="52.36"/></section>
<section name="Engine/data points/3"><attnum name="Tq" val="110"/><attnum name="rpm" val="104.7"/></section>
<section name="Engine/data points/4"><attnum name="Tq" val="110"/><attnum name="rpm" val="157.1"/></section>
<section name="Engine/data points/5"><attnum name="Tq" val="140"/><attnum name="rpm" val="209.4"/></section>
<section name="Engine/data points/6"><attnum name="Tq" val="167"/><attnum name="rpm" val="261.8"/></section>
<section name="Engine/data points/7"><attnum name="Tq" val="195"/><attnum name="rpm" val="314.2"/></section>
<section name="Engine/data points/8"><attnum name="Tq" val="220"/><attnum name="rpm" val="366.5"/></section>
<section name="Engine/data points/9"><attnum name="Tq" val="240"/><attnum name="rpm" val="418.9"/></section>
<section name="Front Anti-Roll Bar"><attnum name="spring" val="1.429e+04"/></section>
<section name="Front Axle"><attnum name="inertia" val="0.0056"/><attnum name="roll center height" val="0.3"/><attnum name="xpos" val="1.37"/></section>
<section name="Front Differential"><attnum name="efficiency" val="0.9225"/><attnum name="inertia" val="0.08"/><attnum name="ratio" val="3.7"/><attstr name="type" val="FREE"/></section>
<section name="Front Left Brake"><attnum name="disk diameter" val="0.28"/><attnum name="inertia" val="0.1441"/><attnum name="mu" val="0.3"/><attnum name="piston area" val="0.0025"/></section>
<section name="Front Left Suspension"><attnum name="bellcrank" val="1.2"/><attnum name="fast bump" val="892.9"/><attnum name="fast rebound" val="892.9"/><attnum name="packers" val="0"/><attnum name="slow bump" val="3572"/><attnum name="slow rebound" val="1786"/><attnum name="spring" val="3.572e+04"/><attnum name="suspension course" val="0.3"/></section>
<section name="Front Left Wheel Brake"><attnum name="disk diameter" val="0.3"/><attnum name="inertia" val="0.1241"/><attnum name="mu" val="0.45"/><attnum name="piston area" val="0.005"/></section>
<section name="Front Left Wheel"><attnum name="camber" val="0"/><attnum name="dynamic friction" val="0.7"/><attnum name="inertia" val="1.22"/><attnum name="mu" val="1.4"/><attnum name="ride height" val="0.15"/><attnum name="rim diameter" val="0.4064"/><attnum name="stiffness" val="10"/><attnum name="tire height-width ratio" val="0.55"/><attnum name="tire width" val="0.235"/><attnum name="toe" val="0"/><attnum name="ypos" val="0.75"/></section>
<section name="Front Right Brake"><attnum name="disk diameter" val="0.28"/><attnum name="inertia" val="0.1441"/><attnum name="mu" val="0.3"/><attnum name="piston area" val="0.0025"/></section>
<section name="Front Right Suspension"><attnum name="bellcrank" val="1.2"/><attnum name="fast bump" val="892.9"/><attnum name="fast rebound" val="892.9"/><attnum name="packers" val="0"/><attnum name="slow bump" val="3572"/><attnum name="slow rebound" val="1786"/><attnum name="spring" val="3.572e+04"/><attnum name="suspension course" val="0.3"/></section>
<section name="Front Right Wheel Brake"><attnum name="disk diameter" val="0.3"/><attnum name="inertia" val="0.1241"/><attnum name="mu" val="0.45"/><attnum name="piston area" val="0.005"/></section>
<section name="Front Right Wheel"><attnum name="camber" val="0"/><attnum name="dynamic friction" val="0.7"/><attnum name="inertia" val="1.22"/><attnum name="mu" val="1.4"/><attnum name="ride height" val="0.15"/><attnum name="rim diameter" val="0.4064"/><attnum name="stiffness" val="10"/><attnum name="tire height-width ratio" val="0.55"/><attnum name="tire width" val="0.235"/><attnum name="toe" val="0"/><attnum name="ypos" val="-0.75"/></section>
<section name="Front Wing"><attnum name="angle" val="0"/><attnum name="area" val="0"/><attnum name="xpos" val="2"/><attnum name="zpos" val="0.1"/></section>
<section name="Gearbox/gears/1"><attnum name="efficiency" val="0.89"/><attnum name="inertia" val="0.003"/><attnum name="ratio" val="3.82"/></section>
<section name="Gearbox/gears/2"><attnum name="efficiency" val="0.89"/><attnum name="inertia" val="0.0037"/><attnum name="ratio" val="2.15"/></section>
<section name="Gearbox/gears/3"><attnum name="efficiency" val="0.89"/><attnum name="inertia" val="0.0048"/><attnum name="ratio" val="1.56"/></section>
<section name="Gearbox/gears/4"><attnum name="efficiency" val="0.9"/><attnum name="inertia" val="0.0064"/><attnum name="ratio" val="1.21"/></section>
<section name="Gearbox/gears/5"><attnum name="efficiency" val="0.91"/><attnum name="inertia" val="0.0107"/><attnum name="ratio" val="0.97"/></section>
<section name="Gearbox/gears/r"><attnum name="efficiency" val="0.87"/><attnum name="inertia" val="0.0037"/><attnum name="ratio" val="-5"/></section>
<section name="Gearbox"><attnum name="shift time" val="0.3"/></section>
<section name="Rear Anti-Roll Bar"><attnum name="spring" val="0"/></section>
<section name="Rear Axle"><attnum name="inertia" val="0.008"/><attnum name="roll center height" val="0.3"/><attnum name="xpos" val="-1.37"/></section>
<section name="Rear Left Brake"><attnum name="disk diameter" val="0.2"/><attnum name="inertia" val="0.1214"/><attnum name="mu" val="0.3"/><attnum name="piston area" val="0.0015"/></section>
<section name="Rear Left Suspension"><attnum name="bellcrank" val="1.2"/><attnum name="fast bump" val="892.9"/><attnum name="fast rebound" val="892.9"/><attnum name="packers" val="0"/><attnum name="slow bump" val="1786"/><attnum name="slow rebound" val="3572"/><attnum name="spring" val="2.679e+04"/><attnum name="suspension course" val="0.3"/></section>
<section name="Rear Left Wheel Brake"><attnum name="disk diameter" val="0.28"/><attnum name="inertia" val="0.0714"/><attnum name="mu" val="0.45"/><attnum name="piston area" val="0.0025"/></section>
<section name="Rear Left Wheel"><attnum name="camber" val="-0.03491"/><attnum name="dynamic friction" val="0.7"/><attnum name="inertia" val="1.22"/><attnum name="mu" val="1.4"/><attnum name="ride height" val="0.15"/><attnum name="rim diameter" val="0.4064"/><attnum name="stiffness" val="10"/><attnum name="tire height-width ratio" val="0.55"/><attnum name="tire width" val="0.235"/><attnum name="toe" val="-0.003491"/><attnum name="ypos" val="0.78"/></section>
<section name="Rear Right Brake"><attnum name="disk diameter" val="0.2"/><attnum name="inertia" val="0.1214"/><attnum name="mu" val="0.3"/><attnum name="piston area" val="0.0015"/></section>
<section name="Rear Right Suspension"><attnum name="bellcrank" val="1.2"/><attnum name="fast bump" val="892.9"/><attnum name="fast rebound" val="892.9"/><attnum name="packers" val="0"/><attnum name="slow bump" val="1786"/><attnum name="slow rebound" val="3572"/><attnum name="spring" val="2.679e+04"/><attnum name="suspension course" val="0.3"/></section>
<section name="Rear Right Wheel Brake"><attnum name="disk diameter" val="0.28"/><attnum name="inertia" val="0.0714"/><attnum name="mu" val="0.45"/><attnum name="piston area" val="0.0025"/></section>
<section name="Rear Right Wheel"><attnum name="camber" val="-0.03491"/><attnum name="dynamic friction" val="0.7"/><attnum name="inertia" val="1.22"/><attnum name="mu" val="1.4"/><attnum name="ride height" val="0.15"/><attnum name="rim diameter" val="0.4064"/><attnum name="stiffness" val="10"/><attnum name="tire height-width ratio" val="0.55"/><attnum name="tire width" val="0.235"/><attnum name="toe" val="0.003491"/><attnum name="ypos" val="-0.78"/></section>
<section name="Rear Wing"><attnum name="angle" val="0"/><attnum name="area" val="0"/><attnum name="xpos" val="-2.3"/><attnum name="zpos" val="0.6"/></section>
<section name="Steer"><attnum name="max steer speed" val="6.283"/><attnum name="steer lock" val="0.6632"/></section>
<section name="Rear Differential"><attstr name="type" val="NONE"/></section>
</params>
