//! Staying out of the walls, and getting going again after a mishap.

mod chassis;
mod go_to_pose;
mod leg;
mod senses;
mod surroundings;
mod tuning;
mod walls;

pub use chassis::Direction;
pub use go_to_pose::{GoToPose, Report, Tolerance};
pub use senses::{RANGE_SENSORS, Reading};
pub use surroundings::Surroundings;
pub use tuning::RecoveryTuning;
use walls::Walls;

use super::{Aim, Control, Situation};
use crate::car::Controls;
use crate::geometry::Pose;
use crate::track::Track;

#[derive(Clone, Debug, Default)]
pub struct Recovery {
    walls: Walls,
    candidate_for: f32,
}

impl Recovery {
    pub fn new(track: &Track) -> Recovery {
        Recovery { walls: Walls::new(track), ..Recovery::default() }
    }

    pub fn surroundings<'a>(&'a self, now: &'a Situation<'a>) -> Surroundings<'a> {
        Surroundings::new(now, &self.walls)
    }

    /// What each of [`RANGE_SENSORS`] sees.
    pub fn ranges(&self, now: &Situation) -> [Reading; 4] {
        senses::read_ranges(&self.surroundings(now))
    }

    /// What it did in the last tick, in a word; none if it left the car alone.
    pub fn mode(&self) -> Option<&'static str> {
        self.is_active().then_some("reverse")
    }

    /// The poses of the rear axle along the escape plan that it follows, if any.
    pub fn plan(&self) -> Vec<Pose> {
        Vec::new()
    }

    /// Takes over the controls, or else bends the aim away from a wall where that is needed.
    pub fn drive(
        &mut self,
        now: &Situation,
        _aim: &mut Aim,
        control: &mut Control,
    ) -> Option<Controls> {
        let (tuning, angle, offset) =
            (&now.briefing.tuning.recovery, now.angle_to_road(), now.place.offset);
        let is_candidate = angle.abs() > tuning.angle
            && now.car.velocity.x < tuning.speed
            && offset.abs() > tuning.offset;
        self.candidate_for = if is_candidate { self.candidate_for + now.view.dt } else { 0.0 };
        (self.candidate_for > tuning.patience && offset * angle < 0.0)
            .then(|| control.manoeuvre(now, -angle / now.spec.wheelbase(), -tuning.speed))
    }

    /// Whether it has the controls.
    pub fn is_active(&self) -> bool {
        self.candidate_for > 0.0
    }
}
