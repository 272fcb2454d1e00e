//! What a driver of one's own sees, and what it answers.

use crate::car::{self, Spec};
use crate::geometry::{Rectangle, Side, wrap_angle};
use crate::track::{Place, Track};

/// What a pilot does with its hands and feet. Start from the default, which is to roll in neutral.
/// Values beyond their range count as its end, and NaN as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// From -1, full right lock, to 1, full left lock.
    pub steer: f32,
    /// From 0 to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0, engaged, to 1, open. Left at 0, it is worked for you in a shift.
    pub clutch: f32,
    /// -1 is reverse and 0 neutral.
    pub gear: i32,
}

impl Controls {
    pub(super) fn inner(self) -> car::Controls {
        let Controls { steer, throttle, brake, clutch, gear } = self;
        car::Controls { steer, throttle, brake, clutch, gear, ..car::Controls::default() }
    }
}

/// The car, the road and the other cars in one tick.
///
/// Quantities are SI. Points and velocities are `[ahead, left]` in the car's own frame, from its
/// centre of gravity. Angles, offsets and curvatures are positive to the left.
#[derive(Clone, Copy)]
pub struct View<'a> {
    seen: crate::race::View<'a>,
    track: &'a Track,
    spec: &'a Spec,
    place: Place,
}

impl<'a> View<'a> {
    pub(super) fn new(seen: crate::race::View<'a>, track: &'a Track, spec: &'a Spec) -> View<'a> {
        let place =
            track.locate(seen.car.pose.position, track.place(seen.car.distance, 0.0).segment);
        View { seen, track, spec, place }
    }

    /// Seconds since the start, and negative before it.
    pub fn time(&self) -> f64 {
        self.seen.time
    }

    /// The car's velocity.
    pub fn velocity(&self) -> [f32; 2] {
        self.seen.car.velocity.into()
    }

    /// How fast the car turns, in rad/s.
    pub fn yaw_rate(&self) -> f32 {
        self.seen.car.yaw_rate
    }

    /// The gear that is in.
    pub fn gear(&self) -> i32 {
        self.seen.car.gear
    }

    /// The car's highest gear.
    pub fn top_gear(&self) -> i32 {
        self.spec.drivetrain.top_gear()
    }

    /// The engine's speed as a share of its limiter's.
    pub fn revs(&self) -> f32 {
        self.seen.car.engine_speed / self.spec.engine.limiter
    }

    /// The angle of the front wheels at full lock.
    pub fn steer_lock(&self) -> f32 {
        self.spec.steer_lock
    }

    /// How far the car is from the start line, along the centre line.
    pub fn distance(&self) -> f32 {
        self.seen.car.distance
    }

    /// How far the car is from the centre line.
    pub fn offset(&self) -> f32 {
        self.place.offset
    }

    /// How far the car has to turn to face down the road.
    pub fn angle_to_road(&self) -> f32 {
        wrap_angle(self.track.heading(self.place) - self.seen.car.pose.heading)
    }

    /// The point that lies `ahead` metres along the centre line, and `offset` metres beside it.
    pub fn road_point(&self, ahead: f32, offset: f32) -> [f32; 2] {
        let point = self.track.pose(Place { offset, ..self.place_ahead(ahead) }).position;
        self.seen.car.pose.to_local(point).into()
    }

    /// One over the radius of the centre line `ahead` metres on: 0 on a straight.
    pub fn road_curvature(&self, ahead: f32) -> f32 {
        self.track.segment(self.place_ahead(ahead)).curvature
    }

    /// The road's width `ahead` metres on.
    pub fn road_width(&self, ahead: f32) -> f32 {
        2.0 * self.track.segment(self.place_ahead(ahead)).half_width()
    }

    /// What the road multiplies the tyres' grip by, `ahead` metres on.
    pub fn road_friction(&self, ahead: f32) -> f32 {
        self.track.ground(self.place_ahead(ahead)).surface.friction
    }

    /// The same for the ground under the car, be it road or not.
    pub fn ground_friction(&self) -> f32 {
        self.track.ground(self.place).surface.friction
    }

    /// The offsets of the first wall on the right and on the left, `ahead` metres on.
    pub fn walls(&self, ahead: f32) -> [f32; 2] {
        Side::BOTH.map(|side| side.sign() * self.track.to_wall(self.place_ahead(ahead), side))
    }

    /// Where each of the other cars is.
    pub fn others(&self) -> impl Iterator<Item = [f32; 2]> {
        self.seen.others.iter().map(|other| self.seen.car.pose.to_local(other.pose.position).into())
    }

    /// The corners of the car's body, and then of each other car's, anticlockwise from front right.
    pub fn outlines(&self) -> impl Iterator<Item = [[f32; 2]; 4]> {
        let pose = self.seen.car.pose;
        let others = self.seen.others.iter().map(|other| Rectangle::new(other.pose, other.size));
        let bodies = [self.spec.body(pose)].into_iter().chain(others);
        bodies.map(move |body| body.corners().map(|corner| pose.to_local(corner).into()))
    }

    fn place_ahead(&self, ahead: f32) -> Place {
        self.track.place(self.seen.car.distance + ahead, 0.0)
    }
}
