use std::sync::Arc;

use super::{Line, Mark, Speeds};
use crate::car::CarState;
use crate::driver::Aim;
use crate::driver::envelope::Spot;

/// An answer holds for a whole tick, so the car aims this many seconds ahead.
const LOOK_AHEAD: f32 = 0.02;
/// The change of speed is taken over at least this many metres.
const LEAST_REACH: f32 = 0.5;

/// A line, and the speeds along it.
#[derive(Clone, Debug)]
pub struct Route {
    pub line: Arc<Line>,
    pub speeds: Speeds,
}

impl Route {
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
