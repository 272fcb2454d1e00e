//! Stops a car that spins, rolls backwards or drives the wrong way, before anything else is tried.

use super::{Case, Move, Step};
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::recovery::{Surroundings, guard};
use crate::driver::{Control, Mode};
use crate::geometry::Side;

/// The speed, in m/s, from which the other moves can begin.
const SLOW_ENOUGH: f32 = 1.0;

/// A car can be steered while it slides sideways at less than this share of its speed.
const ROLLING: f32 = 0.3;
/// It swerves on no less than this share of the feeler's radius, and answers an error in its
/// curvature this many times over.
const TIGHTEST_SHARE: f32 = 0.5;
const YAW_DAMPING: f32 = 3.0;

#[derive(Clone, Debug)]
struct Halt;

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    (case.around.now.car.velocity.length() > SLOW_ENOUGH).then(|| Box::new(Halt) as _)
}

impl Move for Halt {
    fn mode(&self) -> Mode {
        Mode::Halt
    }

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step {
        let velocity = around.now.car.velocity;
        if velocity.length() <= SLOW_ENOUGH {
            return Step::Failed;
        }
        let direction = if velocity.x < 0.0 { Direction::Reverse } else { Direction::Forward };
        // Locked wheels stop soonest.
        Step::Roll(swerve(around, control, direction).unwrap_or(Roll::stand(direction, 0.0)))
    }
}

/// Steering, for a car that still rolls and could not stop short of the wall that its feeler touches.
fn swerve(around: &Surroundings, control: &Control, direction: Direction) -> Option<Roll> {
    let (velocity, yaw_rate) = (around.now.car.velocity, around.now.car.yaw_rate);
    let stopping =
        0.5 * velocity.length_squared() / (around.chassis.grip * control.tyres().friction);
    if velocity.y.abs() > ROLLING * velocity.x.abs() {
        return None;
    }
    around.obstruction(around.axle, direction, stopping, 0.0, |_| 0.0)?;
    let (feeler, touch) =
        Side::BOTH.into_iter().find_map(|side| guard::feel(around, control, direction, side))?;
    let radius = touch.radius.clamp(TIGHTEST_SHARE * feeler.radius, feeler.radius);
    let wanted = -feeler.side.sign() * direction.sign() / radius;
    // Backwards a car tightens a turn by itself, so the wheel answers the rate of turn.
    let curvature = wanted + YAW_DAMPING * (wanted - yaw_rate / velocity.x);
    Some(Roll { direction, curvature, speed: 0.0, stop_in: stopping })
}
