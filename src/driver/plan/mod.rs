//! Where to drive and how fast, worked out before the race.

mod banded;
mod corridor;
mod learning;
mod line;
mod optimise;
mod sensitivity;
mod speeds;
mod strain;
mod trust;

pub use corridor::Corridor;
pub use learning::{Learner, LearningTuning};
pub use line::{Line, Mark};
pub use optimise::{LineSearch, quickest_offsets};
pub use speeds::Speeds;
pub use strain::{Cause, Observation};
pub use trust::Trust;

use super::Aim;
use super::envelope::{Envelope, Spot};
use crate::car::CarState;
use crate::params::tunables;

tunables! {
    pub struct LineTuning {
        "Line" {
            /// The room that the line leaves between the body and a wall.
            wall_margin: "wall margin" = 0.7 "m", 0.0..=5.0;
            /// The room that it leaves between the wheels and poor ground.
            edge_margin: "edge margin" = 0.2 "m", -1.0..=5.0;
            /// The room that it leaves before the corner-cutting rule would void the lap.
            cutting_margin: "cutting margin" = 0.4 "m", 0.0..=5.0;
            /// A kerb or run-off is used if it has this share of the road's friction.
            least_verge_grip: "least verge grip" = 85.0 "%", 50.0..=200.0;
            /// A kerb or run-off is used if it is tilted against the road by no more than this.
            steepest_kerb: "steepest kerb" = 11.0 "%", 0.0..=50.0;
            /// How far the wheels may go beyond the edge of the road, however good the ground.
            most_run_off: "most run-off" = 4.0 "m", 0.0..=20.0;
        }
    }
}

/// An answer holds for a whole tick, so the car aims this many seconds ahead.
const LOOK_AHEAD: f32 = 0.02;
/// The change of speed is taken over at least this many metres.
const LEAST_REACH: f32 = 0.5;

/// A line, and the speeds along it.
#[derive(Clone, Debug)]
pub struct Route {
    pub line: Line,
    pub speeds: Speeds,
}

impl Route {
    pub fn new(line: Line, envelope: &Envelope) -> Route {
        Route { speeds: Speeds::new(&line, envelope), line }
    }

    pub fn lap_time(&self) -> f32 {
        self.speeds.lap_time(&self.line)
    }

    /// The station that a flying lap passes some seconds later, or earlier; at most a third of a lap away.
    pub fn station_after(&self, mut station: usize, seconds: f32) -> usize {
        let mut left = seconds.abs();
        for _ in 0..self.line.stations.len() / 3 {
            left -= self.line.stations[station].length / self.speeds.expected[station];
            if left < 0.0 {
                break;
            }
            station =
                if seconds > 0.0 { self.line.next(station) } else { self.line.previous(station) };
        }
        station
    }

    /// What a car has to do now to follow this route.
    pub fn aim(&self, car: &CarState) -> Aim {
        let (line, speeds, speed) = (&self.line, &self.speeds, car.velocity.length());
        let (mark, miss) = line.nearest(car.pose.position, car.distance);
        let spot = line.spot(line.advance(mark, LOOK_AHEAD * speed));
        let squared = |mark: Mark| line.between(mark, |index| speeds.ceiling[index].powi(2));
        let reach = (2.0 * LOOK_AHEAD * speed).max(LEAST_REACH);
        Aim {
            miss,
            heading: line.heading(mark),
            spot: Spot { friction: spot.friction * speeds.trust[mark.index].grip, ..spot },
            speed: squared(mark).sqrt(),
            acceleration: (squared(line.advance(mark, reach)) - squared(mark)) / (2.0 * reach),
        }
    }
}

/// Smooths values round a loop. The spread is about `rounds.sqrt()` × 0.7 places.
fn blur(values: &mut [f32], rounds: usize) {
    for _ in 0..rounds {
        let (first, mut before) = (values[0], values[values.len() - 1]);
        for index in 0..values.len() {
            let (here, after) = (values[index], values.get(index + 1).copied().unwrap_or(first));
            (values[index], before) = (0.25 * (before + after) + 0.5 * here, here);
        }
    }
}
