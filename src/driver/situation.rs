//! One tick as the parts of the driver share it.

use super::Briefing;
use super::envelope::Envelope;
use super::plan::Route;
use crate::car::{CarState, Spec};
use crate::geometry::wrap_angle;
use crate::race::View;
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
