//! Our own car in a route's Frenet frame, and how far it looks ahead.

use super::frenet::FrenetFrame;
use super::path::Path;
use crate::driver::envelope::PathPoint;
use crate::driver::plan::{Mark, Route};
use crate::driver::{Reference, Situation};
use crate::geometry::wrap_angle;

/// It plans with this many other cars at the most, and in this many steps of time.
pub const MOST_FORECASTS: usize = 6;
pub const STEPS: usize = 18;
/// The shortest and the longest forecast, in seconds. Between them it follows the braking time.
const HORIZON: [f32; 2] = [3.4, 7.0];

/// A route and its frame.
#[derive(Clone, Copy)]
pub struct Way<'a> {
    pub route: &'a Route,
    pub frenet: &'a FrenetFrame,
}

/// The car on a way, in one tick.
pub struct Ego<'a> {
    pub route: &'a Route,
    pub frenet: &'a FrenetFrame,
    pub mark: Mark,
    pub along: f32,
    pub lateral: f32,
    /// From the route's direction to that in which the car moves.
    pub heading_error: f32,
    pub speed: f32,
    /// The deceleration that the car reaches in a straight line.
    pub braking: f32,
    /// The most that a change of lane may bend.
    pub sharpest_change: f32,
    /// The seconds in a step of the forecast, and the metres that it can cover in all.
    pub step: f32,
    pub reach: f32,
}

impl<'a> Ego<'a> {
    /// `reference` is the route's own.
    pub fn new(now: &Situation, Way { route, frenet }: Way<'a>, reference: &Reference) -> Ego<'a> {
        /// In m/s²: the speed that the car may gain within the forecast.
        const GAIN: f32 = 4.5;
        let (car, line) = (now.car, &route.line);
        let (mark, lateral) = line.nearest(car.pose.position, car.distance);
        let speed = car.velocity.x.max(0.0);
        let sideslip = car.velocity.y.atan2(speed.max(5.0));
        let braking = straight_braking(now, &reference.point, speed);
        let horizon = (0.7 * speed / braking).clamp(HORIZON[0], HORIZON[1]);
        Ego {
            route,
            frenet,
            mark,
            along: frenet.along(line, mark),
            lateral,
            heading_error: wrap_angle(car.pose.heading + sideslip - reference.heading),
            speed,
            braking,
            sharpest_change: 0.75 * now.spec.tightest_curvature(),
            step: horizon / (STEPS - 1) as f32,
            reach: (horizon * (speed + 0.5 * GAIN * horizon)).min(0.4 * now.track.length()),
        }
    }

    pub fn horizon(&self) -> f32 {
        self.step * (STEPS - 1) as f32
    }

    /// The metres since a path began.
    pub fn driven(&self, path: &Path) -> f32 {
        self.frenet.gap(path.from, self.along).max(0.0)
    }
}

/// The mean deceleration of a stop in a straight line from a speed, on a point's ground.
pub fn straight_braking(now: &Situation, point: &PathPoint, speed: f32) -> f32 {
    let straight = PathPoint { friction: point.friction, ..PathPoint::default() };
    now.envelope.operating_point(&straight, 0.7 * speed).deceleration().max(1.0)
}
