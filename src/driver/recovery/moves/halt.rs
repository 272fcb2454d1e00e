//! Stops a car that spins, rolls backwards or drives the wrong way, before anything else is tried.

use super::{Case, Move, Step};
use crate::driver::Control;
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::recovery::{Surroundings, guard};
use crate::geometry::Side;

/// The speed, in m/s, from which the other moves can begin.
const SLOW_ENOUGH: f32 = 1.0;

#[derive(Clone, Debug)]
struct Halt;

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    (case.around.now.car.velocity.length() > SLOW_ENOUGH).then(|| Box::new(Halt) as _)
}

impl Move for Halt {
    fn name(&self) -> &'static str {
        "halt"
    }

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step {
        let velocity = around.now.car.velocity;
        if velocity.length() <= SLOW_ENOUGH {
            return Step::Failed;
        }
        // Locked wheels stop soonest. They are left to roll only where steering clears a wall that
        // stopping would not.
        let direction = if velocity.x < 0.0 { Direction::Reverse } else { Direction::Forward };
        let stopping =
            0.5 * velocity.length_squared() / (around.chassis.grip * control.tyres().friction);
        let is_rolling = velocity.y.abs() < 0.3 * velocity.x.abs();
        let swerve = Side::BOTH.into_iter().filter(|_| is_rolling).find_map(|side| {
            let (feeler, touch) = guard::feel(around, control, direction, side)?;
            let hits = around.obstruction(around.axle, direction, stopping, 0.0, |_| 0.0).is_some();
            (hits && touch.radius > 0.5 * feeler.radius)
                .then(|| -side.sign() * direction.sign() / feeler.radius)
        });
        Step::Roll(match swerve {
            Some(curvature) => Roll { direction, curvature, speed: 0.0, stop_in: stopping },
            None => Roll::stand(direction, 0.0),
        })
    }
}
