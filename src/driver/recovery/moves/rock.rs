//! The last resort, for a car that is wedged, bogged down or hemmed in: full throttle to and fro,
//! whatever is in the way, and differently every time.

use super::{Case, Move, Step};
use crate::driver::recovery::Surroundings;
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::{Control, Mode};

/// Steps by this share of a range never meet the same value twice, and soon cover the range.
const GOLDEN_SHARE: f32 = 0.618_034;
/// It lasts this many seconds at first, and this many more with each try, up to the last.
const SECONDS: [f32; 3] = [1.0, 0.2, 3.0];
/// It ends at this speed in m/s, which grows in the same way, so that what it hits is at first only nudged.
const SPEEDS: [f32; 3] = [2.0, 0.25, 5.0];

#[derive(Clone, Debug)]
struct Rock {
    roll: Roll,
    seconds: f32,
}

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let (around, tries) = (case.around, case.tries as f32);
    let is_roomier_ahead =
        around.room(around.axle.advanced(1.0, 0.0)) > around.room(around.axle.advanced(-1.0, 0.0));
    let direction = Direction::BOTH[(case.tries + usize::from(!is_roomier_ahead)) % 2];
    let grown = |[first, step, last]: [f32; 3]| (first + step * tries).min(last);
    let lock = 2.0 * (0.5 + tries * GOLDEN_SHARE).fract() - 1.0;
    let roll = Roll {
        direction,
        curvature: lock * around.chassis.tightest,
        speed: grown(SPEEDS),
        stop_in: f32::INFINITY,
    };
    Some(Box::new(Rock { roll, seconds: grown(SECONDS) }))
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
