//! Our own car in a route's Frenet frame, and how far it looks ahead.

use super::course::Course;
use super::path::Path;
use crate::driver::envelope::Spot;
use crate::driver::plan::{Mark, Route};
use crate::driver::{Aim, Situation};
use crate::geometry::wrap_angle;

/// It plans with this many other cars at the most, and in this many steps of time.
pub const MOST_FORECASTS: usize = 6;
pub const STEPS: usize = 18;
/// The shortest and the longest forecast, in seconds. Between them it follows the braking time.
const HORIZON: [f32; 2] = [3.4, 7.0];

/// A route and its course.
#[derive(Clone, Copy)]
pub struct Way<'a> {
    pub route: &'a Route,
    pub course: &'a Course,
}

/// The car on a way, in one tick.
pub struct Frame<'a> {
    pub route: &'a Route,
    pub course: &'a Course,
    pub mark: Mark,
    pub along: f32,
    pub aside: f32,
    /// From the route's direction to that in which the car moves.
    pub askew: f32,
    pub speed: f32,
    /// The deceleration that the car reaches in a straight line.
    pub braking: f32,
    /// The most that a change of lane may bend.
    pub sharpest_change: f32,
    /// The seconds in a step of the forecast, and the metres that it can cover in all.
    pub step: f32,
    pub reach: f32,
}

impl<'a> Frame<'a> {
    /// `aim` is the route's own.
    pub fn new(now: &Situation, Way { route, course }: Way<'a>, aim: &Aim) -> Frame<'a> {
        /// In m/s²: the speed that the car may gain within the forecast.
        const GAIN: f32 = 4.5;
        let (car, line) = (now.car, &route.line);
        let (mark, aside) = line.nearest(car.pose.position, car.distance);
        let speed = car.velocity.x.max(0.0);
        let sideslip = car.velocity.y.atan2(speed.max(5.0));
        let braking = straight_braking(now, &aim.spot, speed);
        let horizon = (0.7 * speed / braking).clamp(HORIZON[0], HORIZON[1]);
        Frame {
            route,
            course,
            mark,
            along: course.along(line, mark),
            aside,
            askew: wrap_angle(car.pose.heading + sideslip - aim.heading),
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
        self.course.gap(path.from, self.along).max(0.0)
    }
}

/// The mean deceleration of a stop in a straight line from a speed, on a spot's ground.
pub fn straight_braking(now: &Situation, spot: &Spot, speed: f32) -> f32 {
    let straight = Spot { friction: spot.friction, ..Spot::default() };
    now.envelope.passage(&straight, 0.7 * speed).deceleration().max(1.0)
}
