//! From a reading to the one vector that a learner sees.

use std::borrow::Cow;
use std::f32::consts::PI;

use unstuck::Sensors;
use unstuck::unstable::{Fan, Reading, Venue};

/// No part of an observation goes beyond this.
pub const BOUND: f32 = 1000.0;

/// What each of SCR's sensors is divided by, so that its usual readings lie within about ±1.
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

/// The same for the sensors that SCR lacks.
const FURTHER: [(&str, Source, f32); 7] = [
    ("curvature", Source::Curvature, 0.05),
    ("width", Source::Width, 20.0),
    ("yawRate", Source::YawRate, 1.0),
    ("acceleration", Source::Acceleration, 20.0),
    ("slip", Source::Slip, 1.0),
    ("slipAngle", Source::SlipAngle, 0.5),
    ("lidar", Source::Lidar, 200.0),
];

#[derive(Clone, Copy)]
enum Source {
    /// With its place in [`Sensors::named`].
    Scr(usize),
    Curvature,
    Width,
    YawRate,
    Acceleration,
    Slip,
    SlipAngle,
    Lidar,
}

pub struct Layout {
    /// The chosen sensors, each with its scale.
    pub parts: Vec<Part>,
    /// Where curvature and width are measured, in metres ahead.
    pub look_ahead: Vec<f32>,
    pub fan: Fan,
    /// Width and height.
    pub camera: Option<[usize; 2]>,
}

pub struct Part(&'static str, Source, f32);

impl Part {
    /// `example` is any reading.
    pub fn named(wanted: &str, example: &Sensors) -> Result<Part, String> {
        let of_scr = SCALES.iter().filter_map(|&(name, scale)| {
            let index = example.named().iter().position(|&(each, _)| each == name)?;
            Some((name, Source::Scr(index), scale))
        });
        let all: Vec<_> = of_scr.chain(FURTHER).collect();
        let found = all.iter().find(|&&(name, ..)| name == wanted);
        found.map(|&(name, source, scale)| Part(name, source, scale)).ok_or_else(|| {
            let known: Vec<_> = all.iter().map(|&(name, ..)| name).collect();
            format!("there is no sensor \"{wanted}\"; there are {}", known.join(", "))
        })
    }
}

impl Layout {
    pub fn observe(&self, venue: &Venue, reading: &Reading, observation: &mut Vec<f32>) {
        observation.clear();
        for &Part(_, source, scale) in &self.parts {
            let values = self.measure(source, venue, reading);
            observation.extend(values.iter().map(|it| (it / scale).clamp(-BOUND, BOUND)));
        }
    }

    /// All of SCR's sensors and the chosen others, unscaled.
    pub fn named(&self, venue: &Venue, reading: &Reading) -> Vec<(&'static str, Vec<f32>)> {
        let of_scr = reading.report.sensors.named().map(|(name, values)| (name, values.to_vec()));
        let further = self.parts.iter().filter(|part| !matches!(part.1, Source::Scr(_)));
        let further = further.map(|part| (part.0, self.measure(part.1, venue, reading).into()));
        of_scr.into_iter().chain(further).collect()
    }

    fn measure<'a>(&self, source: Source, venue: &Venue, reading: &'a Reading) -> Cow<'a, [f32]> {
        match source {
            Source::Scr(index) => reading.report.sensors.named()[index].1.into(),
            Source::Curvature => venue.curvatures(reading, &self.look_ahead).into(),
            Source::Width => venue.widths(reading, &self.look_ahead).into(),
            Source::YawRate => std::slice::from_ref(&reading.yaw_rate).into(),
            Source::Acceleration => (&reading.acceleration).into(),
            Source::Slip => (&reading.slip).into(),
            Source::SlipAngle => (&reading.slip_angle).into(),
            Source::Lidar => venue.ranges(reading, &self.fan).into(),
        }
    }
}
