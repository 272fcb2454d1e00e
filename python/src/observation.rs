//! From SCR's sensors to the one vector that a learner sees.

use std::f32::consts::PI;

use unstuck::Sensors;

/// No part of an observation goes beyond this.
pub const BOUND: f32 = 1000.0;

/// What each sensor is divided by, so that its usual readings lie within about ±1.
const SCALES: [(&str, f32); 25] = [
    ("angle", PI),
    ("curLapTime", 100.0),
    ("damage", 10_000.0),
    ("distFromStart", 10_000.0),
    ("distRaced", 10_000.0),
    ("fuel", 100.0),
    ("gear", 6.0),
    ("lastLapTime", 100.0),
    ("opponents", 200.0),
    ("racePos", 10.0),
    ("rpm", 10_000.0),
    ("speedX", 300.0),
    ("speedY", 300.0),
    ("speedZ", 300.0),
    ("track", 200.0),
    ("trackPos", 1.0),
    ("wheelSpinVel", 250.0),
    ("z", 1.0),
    ("x", 1000.0),
    ("y", 1000.0),
    ("roll", 1.0),
    ("pitch", 1.0),
    ("yaw", PI),
    ("speedGlobalX", 80.0),
    ("speedGlobalY", 80.0),
];

/// The chosen sensors: each one's place in [`Sensors::named`], and its scale.
pub struct Layout(Vec<(usize, f32)>);

impl Layout {
    /// `example` is any reading.
    pub fn new(names: &[String], example: &Sensors) -> Result<Layout, String> {
        if names.is_empty() {
            return Err("sensors is empty".to_owned());
        }
        let part = |name: &String| {
            let index = example.named().iter().position(|(each, _)| each == name);
            let scale = SCALES.iter().find(|(each, _)| each == name).map(|&(_, scale)| scale);
            index.zip(scale).ok_or_else(|| {
                let known = SCALES.map(|(name, _)| name).join(", ");
                format!("there is no sensor \"{name}\"; there are {known}")
            })
        };
        names.iter().map(part).collect::<Result<_, _>>().map(Layout)
    }

    pub fn observe(&self, sensors: &Sensors, observation: &mut Vec<f32>) {
        let named = sensors.named();
        observation.clear();
        for &(index, scale) in &self.0 {
            observation.extend(named[index].1.iter().map(|it| (it / scale).clamp(-BOUND, BOUND)));
        }
    }
}
