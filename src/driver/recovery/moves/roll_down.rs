//! For a car on a bank that it cannot climb, with no plan: it rolls downhill at full lock until it
//! stands across the slope, and nudges aside a car that is in the way.

use super::{Case, Move, Step};
use crate::driver::recovery::Surroundings;
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::{Control, Mode};
use crate::geometry::Pose;

/// In m/s: slow enough to do next to no damage.
const SPEED: f32 = 1.5;
/// It has worked at this share of the grade that it began on, and gives up after so many seconds.
const LEVEL_SHARE: f32 = 0.3;
const PATIENCE: f32 = 6.0;
/// The car is imagined turned by this angle, to see which way is more level.
const TRIAL_TURN: f32 = 0.3;

#[derive(Clone, Debug)]
struct RollDown {
    roll: Roll,
    level: f32,
    seconds: f32,
}

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let (around, now, footing) = (case.around, case.around.now, case.around.footing());
    let (traction, grade) = (around.tried_traction(case.control), footing.grade);
    let uphill =
        Direction::BOTH.into_iter().find(|&it| traction.spare(footing, it, true) <= 0.0)?;
    let direction = uphill.opposite();
    let [right, left] = [-TRIAL_TURN, TRIAL_TURN].map(|turn| {
        let turned = Pose { heading: around.axle.heading + turn, ..around.axle };
        traction.footing(now.track, &around.chassis, turned, now.place).grade.abs()
    });
    let curvature = direction.sign() * around.chassis.tightest.copysign(right - left);
    let roll = Roll { direction, curvature, speed: SPEED, stop_in: f32::INFINITY };
    let level = LEVEL_SHARE * grade.abs();
    (case.tries_here == 0).then(|| Box::new(RollDown { roll, level, seconds: PATIENCE }) as _)
}

impl Move for RollDown {
    fn mode(&self) -> Mode {
        Mode::RollDown
    }

    fn step(&mut self, around: &Surroundings, _control: &Control) -> Step {
        self.seconds -= around.now.view.dt;
        if self.seconds < 0.0 || around.footing().grade.abs() < self.level {
            Step::Failed
        } else if around.now.car.velocity.x.abs() < 0.5 * SPEED {
            Step::Push(self.roll)
        } else {
            Step::Roll(self.roll)
        }
    }
}
