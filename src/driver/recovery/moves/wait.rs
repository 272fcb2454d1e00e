//! Gives the cars that close every way some time to move on.

use super::{Case, Move, Step};
use crate::driver::recovery::Surroundings;
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::world::AT_REST_M_S;
use crate::driver::{Control, Mode};

/// Cars within this many metres may be the cause.
const NEAR: f32 = 15.0;

#[derive(Clone, Debug)]
struct Wait {
    seconds: f32,
}

/// It comes once before any pushing; and again and again once pushing could wreck the car.
pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let (now, seconds) = (case.around.now, case.around.now.briefing.tuning.recovery.queue_patience);
    let is_frail =
        now.briefing.event.damage_limit.is_some_and(|limit| now.car.damage > 0.5 * limit);
    let is_due = case.tries == 0 || is_frail;
    (is_due && case.around.cars(NEAR).next().is_some()).then(|| Box::new(Wait { seconds }) as _)
}

impl Move for Wait {
    fn mode(&self) -> Mode {
        Mode::Wait
    }

    fn step(&mut self, around: &Surroundings, _control: &Control) -> Step {
        self.seconds -= around.now.view.dt;
        if self.seconds > 0.0 {
            Step::Roll(Roll::stand(Direction::Forward, 0.0))
        } else if around.cars(NEAR).any(|car| car.velocity.length() > AT_REST_M_S) {
            Step::Done
        } else {
            Step::Failed
        }
    }
}
