//! What becomes of a race whose fuel does not last at racing speed, and that has no stop.

use std::sync::Arc;

use serde::Serialize;

use crate::cli::results::to_ms;
use crate::driver::{Briefing, Driver};
use crate::sim::{Outcome, Race};

#[derive(Debug, Serialize)]
pub struct Saving {
    has_pits: bool,
    finished: bool,
    laps: usize,
    mean_lap_s: Option<f64>,
}

impl Saving {
    /// Drives the race offline, since the driver decides lap by lap how much to save. The fuel
    /// limits how long that takes.
    pub fn race(briefing: &Briefing, driver: Driver) -> Saving {
        let (mut race, spec) =
            (Race::new(Arc::clone(&briefing.track), briefing.event), driver.spec());
        race.enter(driver, spec);
        race.run();
        let timing = &race.entrants[0].timing;
        let (laps, seconds) = (timing.laps.len(), timing.laps.iter().map(|lap| lap.seconds));
        Saving {
            has_pits: briefing.track.pits().is_some(),
            finished: timing.outcome == Some(Outcome::Finished),
            laps,
            mean_lap_s: (laps > 0).then(|| to_ms(seconds.sum::<f64>() / laps as f64)),
        }
    }

    pub fn sentence(&self) -> String {
        let cause =
            if self.has_pits { "That is too little, so" } else { "The track has no pits, so" };
        let outcome = match self.mean_lap_s {
            Some(lap) if self.finished => format!("Its mean lap is then {lap:.3} s."),
            _ => format!("Even so it does not finish: its race ends on lap {}.", self.laps + 1),
        };
        format!(" {cause} the car must save fuel. {outcome}")
    }
}
