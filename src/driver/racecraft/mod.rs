//! Racing among others, and over a distance: traffic and pit stops.

mod rules;

pub use rules::longest_lap;

use crate::params::tunables;

tunables! {
    pub struct RacecraftTuning {
        "Fuel" {
            /// The fuel to have left at the flag.
            reserve: "reserve" = 1.0 "l", 0.0..=20.0;
        }
    }
}

/// The fuel to start with, given the litres and the seconds that a lap takes.
pub fn starting_fuel(briefing: &super::Briefing, per_lap: f32, lap_time: f32) -> f32 {
    const MARGIN: f32 = 1.1;
    let timed_laps =
        briefing.event.duration.map_or(0.0, |duration| (duration / lap_time).ceil() + 1.0);
    MARGIN * per_lap * timed_laps.max(briefing.event.laps as f32)
        + briefing.tuning.racecraft.reserve
}
