//! One tick as the parts of the driver share it.

use super::envelope::{Envelope, PathPoint};
use super::plan::Route;
use super::{Briefing, Reference};
use crate::car::{CarState, GRAVITY, Spec};
use crate::geometry::wrap_angle;
use crate::race::View;
use crate::track::{Pits, Place, Track};

/// What the driver sees, set against what it knows.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub view: &'a View<'a>,
    pub car: &'a CarState,
    pub briefing: &'a Briefing,
    pub track: &'a Track,
    pub spec: &'a Spec,
    pub envelope: &'a Envelope,
    /// The racing line and its speeds.
    pub route: &'a Route,
    /// Of the centre of gravity.
    pub place: Place,
}

impl<'a> Situation<'a> {
    pub fn new(
        view: &'a View<'a>,
        briefing: &'a Briefing,
        envelope: &'a Envelope,
        route: &'a Route,
    ) -> Situation<'a> {
        let (track, car) = (&*briefing.track, &view.car);
        let place = track.locate(car.pose.position, track.place(car.distance, 0.0).segment);
        Situation { view, car, briefing, track, spec: &envelope.spec, envelope, route, place }
    }

    /// The road's heading less the car's: positive when the car has to turn left to face down the road.
    pub fn angle_to_road(&self) -> f32 {
        wrap_angle(self.track.heading(self.place) - self.car.pose.heading)
    }

    /// The mean deceleration of a stop in a straight line from a speed, on a point's ground.
    pub fn straight_braking(&self, point: &PathPoint, speed: f32) -> f32 {
        /// Half of the way to a stop is covered above this share of the speed.
        const MEDIAN_SPEED_SHARE: f32 = 0.7;
        let straight = PathPoint { friction: point.friction, ..PathPoint::default() };
        let forces = self.envelope.operating_point(&straight, MEDIAN_SPEED_SHARE * speed);
        forces.deceleration().max(1.0)
    }

    /// The speed below which a banked turn takes too much of the grip just to hold the car up.
    pub fn speed_for_bank(&self, point: &PathPoint) -> f32 {
        /// Holding it may take this share of the grip. The rest has to drive the car, and to steer it.
        const HOLDING_SHARE: f32 = 0.4;
        let inwards = -GRAVITY * point.bank * point.curvature.signum();
        if inwards < HOLDING_SHARE * GRAVITY {
            return 0.0;
        }
        let grip = self.straight_braking(point, 0.0) / self.envelope.effort;
        ((inwards - HOLDING_SHARE * grip).max(0.0) / point.curvature.abs()).sqrt()
    }

    /// The pits, if the car is in the part of their lane that has the speed limit.
    pub fn pit_lane(&self) -> Option<&'a Pits> {
        let track = self.track;
        let pits = track.pits()?;
        let edge = track.segment(self.place).half_width();
        let from_start = track.ahead(pits.start, self.car.distance);
        let is_along = from_start <= track.ahead(pits.start, pits.end);
        (is_along && pits.side.sign() * self.place.offset > edge).then_some(pits)
    }

    /// Slows a car that is further outside its path than any rehearsal was allowed to be.
    pub fn ease_if_wider_than_rehearsed(&self, reference: &mut Reference) {
        let rehearsed = self.briefing.tuning.learning.most_miss;
        if reference.cross_track_error.abs() > rehearsed {
            let grip = self.straight_braking(&reference.point, self.car.velocity.x);
            reference.ease_if_wide(self.car, grip, rehearsed);
        }
    }
}
