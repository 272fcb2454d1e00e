//! The corners in a lap's steps. These count on beyond the lap's end and below 0, as if the same lap
//! were driven again and again, so a corner may lie across the start line.

use crate::cli::plan::bends::Bend;
use crate::cli::report::lap::{Lap, STEPS};
use crate::geometry::Side;
use crate::telemetry::Tick;

pub const LAP: i32 = STEPS as i32;

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub number: u32,
    pub side: Side,
    pub from_m: f32,
    pub entry: i32,
    pub middle: i32,
    pub exit: i32,
}

/// A corner with the one before it and the one after.
#[derive(Clone, Copy)]
pub struct Neighbours {
    pub before: Corner,
    pub this: Corner,
    pub after: Corner,
}

impl Neighbours {
    /// About the bend of that index, which may lie in the lap before or after.
    pub fn new(bends: &[Bend], index: i32, step_m: f32) -> Neighbours {
        let count = bends.len() as i32;
        let [before, this, after] = [index - 1, index, index + 1].map(|index| {
            let (laps, within) = (index.div_euclid(count), index.rem_euclid(count));
            let Bend { side, from_m, middle_m, to_m, .. } = bends[within as usize];
            let [entry, middle, exit] =
                [from_m, middle_m, to_m].map(|m| (m / step_m).round() as i32 + laps * LAP);
            Corner { number: within as u32 + 1, side, from_m, entry, middle, exit }
        });
        Neighbours { before, this, after }
    }
}

/// Of a whole lap.
pub fn tick(lap: &Lap, step: i32) -> &Tick {
    &lap.samples[step.rem_euclid(LAP) as usize].tick
}

/// When a whole lap gets to a step, rounded as the page's charts have it.
pub fn milliseconds(lap: &Lap, step: i32) -> i64 {
    let at = |step: i32| (1e3 * lap.samples[step as usize].time).round() as i64;
    i64::from(step.div_euclid(LAP)) * at(LAP) + at(step.rem_euclid(LAP))
}
