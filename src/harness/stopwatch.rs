//! Times the steps of a physics model, in the same way in the game and offline.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// A piece of work that took longer was interrupted by another process, and is left out.
const LONGEST: Duration = Duration::from_micros(500);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Stopwatch {
    /// The race time that the timed work covered.
    pub simulated_s: f64,
    pub spent_s: f64,
}

impl Stopwatch {
    /// Does some work, which gives the race time that it covered.
    pub fn time(&mut self, work: impl FnOnce() -> f64) {
        let start = Instant::now();
        let (simulated_s, spent) = (work(), start.elapsed());
        if spent < LONGEST {
            self.simulated_s += simulated_s;
            self.spent_s += spent.as_secs_f64();
        }
    }
}
