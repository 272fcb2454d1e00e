//! Staying out of the walls, and getting going again after a mishap.

use super::{Aim, Control, Situation};
use crate::car::Controls;
use crate::params::tunables;

tunables! {
    pub struct RecoveryTuning {
        "Stuck" {
            /// A car counts as stuck only while it points further than this from the road's direction.
            angle: "angle" = 20.0 "deg", 5.0..=30.0;
            /// And only while it is slower than this.
            speed: "speed" = 5.0 "m/s", 1.0..=10.0;
            /// And only while it is further than this from the centre line.
            offset: "offset" = 3.0 "m", 0.0..=10.0;
            /// And only once all that has lasted this long.
            patience: "patience" = 2.0 "s", 0.1..=10.0;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Recovery {
    candidate_for: f32,
}

impl Recovery {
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
