use std::sync::Arc;

use super::{Line, Mark, VelocityProfile};
use crate::car::CarState;
use crate::driver::Reference;
use crate::driver::envelope::PathPoint;

/// An answer holds for a whole tick, so the car aims this many seconds ahead.
const LOOK_AHEAD: f32 = 0.02;
/// The change of speed is taken over at least this many metres.
const LEAST_REACH: f32 = 0.5;

/// A line, and the speeds along it.
#[derive(Clone, Debug)]
pub struct Route {
    pub line: Arc<Line>,
    pub profile: VelocityProfile,
}

impl Route {
    pub fn lap_time(&self) -> f32 {
        self.profile.lap_time(&self.line)
    }

    /// The station that a flying lap passes some seconds later, or earlier; at most a third of a lap away.
    pub fn station_after(&self, mut station: usize, seconds: f32) -> usize {
        let mut left = seconds.abs();
        for _ in 0..self.line.stations.len() / 3 {
            left -= self.line.stations[station].length / self.profile.expected[station];
            if left < 0.0 {
                break;
            }
            station =
                if seconds > 0.0 { self.line.next(station) } else { self.line.previous(station) };
        }
        station
    }

    /// What a car has to do now to follow this route.
    pub fn reference(&self, car: &CarState) -> Reference {
        let (line, profile, speed) = (&self.line, &self.profile, car.velocity.length());
        let (mark, cross_track_error) = line.nearest(car.pose.position, car.distance);
        let point = line.point(line.advance(mark, LOOK_AHEAD * speed));
        let squared = |mark: Mark| line.between(mark, |index| profile.speed_limit[index].powi(2));
        let reach = (2.0 * LOOK_AHEAD * speed).max(LEAST_REACH);
        Reference {
            cross_track_error,
            heading: line.heading(mark),
            point: PathPoint {
                friction: point.friction * profile.corrections[mark.index].grip,
                ..point
            },
            speed: squared(mark).sqrt(),
            acceleration: (squared(line.advance(mark, reach)) - squared(mark)) / (2.0 * reach),
            feedforward: profile.corrections[mark.index].feedforward,
            ..Reference::default()
        }
    }
}
