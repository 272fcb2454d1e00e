//! How one lap takes one corner. Places are a lap's steps, counted on beyond its end and below 0.

use std::ops::RangeInclusive;

use crate::cli::report::lap::{Lap, STEPS};
use crate::telemetry::Tick;

/// A pedal counts as pressed from the first share, and as fully so from the second.
const PRESSED: f32 = 0.05;
const FULL: f32 = 0.95;

pub struct Passage {
    /// None if it does not brake.
    pub braking: Option<i32>,
    pub slowest: i32,
    pub least_speed: f32,
    /// None if it is not back there before the next corner, or never left it.
    pub full_throttle: Option<i32>,
    pub is_flat_out: bool,
}

impl Passage {
    /// `around` runs from the apex before to the one after.
    pub fn new(lap: &Lap, corner: RangeInclusive<i32>, around: RangeInclusive<i32>) -> Passage {
        let by_speed = |a: &i32, b: &i32| tick(lap, *a).speed.total_cmp(&tick(lap, *b).speed);
        let slowest = corner.clone().min_by(by_speed).unwrap_or(*corner.start());
        let fastest = (*around.start()..=slowest).max_by(by_speed).unwrap_or(slowest);
        let is_full = |step: &i32| tick(lap, *step).throttle >= FULL;
        let is_flat_out = (fastest..=slowest).chain(corner).all(|step| is_full(&step));
        Passage {
            braking: (fastest..=slowest).find(|&step| tick(lap, step).brake >= PRESSED),
            full_throttle: (slowest..*around.end()).find(is_full).filter(|_| !is_flat_out),
            least_speed: tick(lap, slowest).speed,
            slowest,
            is_flat_out,
        }
    }
}

/// Of a whole lap.
pub fn tick(lap: &Lap, step: i32) -> &Tick {
    &lap.samples[step.rem_euclid(STEPS as i32) as usize].tick
}

/// The same lap, driven again and again, gets to a step at this time.
pub fn time(lap: &Lap, step: i32) -> f64 {
    let (laps, within) = (step.div_euclid(STEPS as i32), step.rem_euclid(STEPS as i32));
    f64::from(laps) * lap.samples[STEPS].time + lap.samples[within as usize].time
}
