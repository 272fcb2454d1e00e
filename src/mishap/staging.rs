//! Leading a mishap from the run-up to its verdict.

use serde::{Deserialize, Serialize};

use super::{Kind, Mishap};
use crate::car::CarState;
use crate::geometry::wrap_angle;
use crate::track::Track;

/// The car has this many seconds to get to the mishap.
const RUN_UP_TIME: f64 = 8.0;
/// A car that is set down at rest is held this long, in seconds, until its springs have settled.
const HOLD: f64 = 0.5;
/// A car that has not recovered after this many seconds is stuck.
pub const PATIENCE: f64 = 60.0;
/// The run-up and the recovery each get this many more where they take in the pit lane.
const FOR_THE_PITS: f64 = 120.0;
/// A car has recovered once it is this many metres on, on the road, faster than this and pointing
/// within this angle of the road's direction.
const RECOVERED_DISTANCE: f32 = 50.0;
const RECOVERED_SPEED: f32 = 5.0;
const RECOVERED_ANGLE: f32 = 0.555;

/// Whether a car is racing again, well beyond a distance from the start line.
pub fn has_recovered(track: &Track, car: &CarState, beyond: f32) -> bool {
    let place = track.locate(car.pose.position, track.place(car.distance, 0.0).segment);
    track.gap(beyond, car.distance) > RECOVERED_DISTANCE
        && place.offset.abs() < track.segment(place).half_width()
        && car.velocity.x > RECOVERED_SPEED
        && wrap_angle(track.heading(place) - car.pose.heading).abs() < RECOVERED_ANGLE
}

/// What the host has to do now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Drive,
    /// Set the cars down, on their brakes, and count damage and contact from here.
    SetDown,
    /// With the seconds that the recovery took; none if the car is stuck.
    Over(Option<f64>),
}

/// Leads one mishap from the run-up to its end.
#[derive(Clone, Debug)]
pub struct Staging {
    pub mishap: Mishap,
    /// When the car was, or will be, let go.
    released: Option<f64>,
}

impl Staging {
    pub fn new(mishap: Mishap) -> Staging {
        Staging { mishap, released: None }
    }

    /// The seconds after which the car counts as stuck.
    pub fn patience(&self) -> f64 {
        PATIENCE + if self.mishap.kind == Kind::Pit { FOR_THE_PITS } else { 0.0 }
    }

    pub fn cue(&mut self, track: &Track, time: f64, car: &CarState) -> Cue {
        let (distance, kind) = (self.mishap.distance(track), self.mishap.kind);
        let (more, to_go) = (self.patience() - PATIENCE, track.gap(car.distance, distance));
        let is_there = to_go <= 0.0 && (kind != Kind::Pit || to_go > -RECOVERED_DISTANCE);
        match self.released {
            None if time > RUN_UP_TIME + more || (time > 0.0 && is_there) => {
                self.released =
                    Some(time + if matches!(kind, Kind::Veer | Kind::Spin) { 0.0 } else { HOLD });
                Cue::SetDown
            }
            Some(released) if time < released => Cue::SetDown,
            Some(released) if has_recovered(track, car, distance) => {
                Cue::Over(Some(time - released))
            }
            Some(released) if time - released > self.patience() => Cue::Over(None),
            _ => Cue::Drive,
        }
    }
}

/// How one mishap ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// None if the car stayed stuck.
    pub seconds: Option<f64>,
    pub damage: f32,
    pub hit_wall: bool,
    pub hit_car: bool,
    /// The processor time of the robot's slowest tick, where it was measured.
    pub worst_tick_us: Option<f64>,
}
