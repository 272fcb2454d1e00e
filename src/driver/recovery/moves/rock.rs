//! The last resort, for a car that is wedged, bogged down or hemmed in: full throttle to and fro,
//! whatever is in the way, and differently every time.

use super::{Case, Move, Step};
use crate::driver::recovery::Surroundings;
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::{Control, Mode};

/// Steps by this share of a range never meet the same value twice, and soon cover the range.
const GOLDEN_SHARE: f32 = 0.618_034;
const DURATION_S: Growth = Growth { first: 1.0, per_try: 0.2, most: 3.0 };
/// It ends at this speed, so that what it hits is at first only nudged.
const SPEED_M_S: Growth = Growth { first: 2.0, per_try: 0.25, most: 5.0 };

struct Growth {
    first: f32,
    per_try: f32,
    most: f32,
}

impl Growth {
    fn after(&self, tries: f32) -> f32 {
        (self.first + self.per_try * tries).min(self.most)
    }
}

#[derive(Clone, Debug)]
struct Rock {
    roll: Roll,
    seconds: f32,
}

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let (around, tries) = (case.around, case.tries as f32);
    let is_roomier_ahead =
        around.room(around.axle.advanced(1.0, 0.0)) > around.room(around.axle.advanced(-1.0, 0.0));
    let first = if is_roomier_ahead { Direction::Forward } else { Direction::Reverse };
    let direction = if case.tries.is_multiple_of(2) { first } else { first.opposite() };
    let lock = 2.0 * (0.5 + tries * GOLDEN_SHARE).fract() - 1.0;
    let roll = Roll {
        direction,
        curvature: lock * around.chassis.tightest,
        speed: SPEED_M_S.after(tries),
        stop_in: f32::INFINITY,
    };
    Some(Box::new(Rock { roll, seconds: DURATION_S.after(tries) }))
}

impl Move for Rock {
    fn mode(&self) -> Mode {
        Mode::Rock
    }

    fn step(&mut self, around: &Surroundings, _control: &Control) -> Step {
        self.seconds -= around.now.view.dt;
        let is_free = self.roll.direction.sign() * around.now.car.velocity.x > self.roll.speed;
        if self.seconds < 0.0 || is_free { Step::Failed } else { Step::Push(self.roll) }
    }
}
