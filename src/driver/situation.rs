//! One tick as the parts of the driver share it.

use super::envelope::{Envelope, Spot};
use super::plan::Route;
use super::{Briefing, View};
use crate::car::{CarState, Spec};
use crate::geometry::wrap_angle;
use crate::track::{Place, Track};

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
}

/// The path and speed that the controller is to hold. It starts as the racing line's; traffic, the
/// pit lane and walls may then change it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aim {
    /// How far the car is to the left of the path.
    pub miss: f32,
    /// The path's direction beside the car.
    pub heading: f32,
    /// The path and its ground just ahead.
    pub spot: Spot,
    /// The speed not to exceed. Below it the car gains speed as fast as it can.
    pub speed: f32,
    /// How fast `speed` changes for a car that holds it.
    pub acceleration: f32,
}

impl Aim {
    /// Slows for something `distance` ahead that is to be reached at no more than `speed`, braking
    /// at `deceleration`.
    pub fn slow_for(&mut self, distance: f32, speed: f32, deceleration: f32) {
        let allowed = (speed * speed + 2.0 * deceleration * distance.max(0.0)).sqrt();
        if allowed < self.speed {
            (self.speed, self.acceleration) =
                (allowed, if distance > 0.0 { -deceleration } else { 0.0 });
        }
    }
}
