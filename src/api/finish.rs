use crate::sim::{Entrant, Outcome, Pilot, Race};

/// How one car's race went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// 1 for the winner.
    pub position: usize,
    /// Whether it took the flag. The rules take out a car that is wrecked, dry or too slow.
    pub finished: bool,
    /// How many laps it completed.
    pub laps: usize,
    /// Its best lap without hitting a barrier or cutting a corner.
    pub best_lap_s: Option<f64>,
    /// In the game's points: 10,000 wreck a car.
    pub damage: f32,
    /// How often its crew served it.
    pub pit_stops: usize,
}

impl Finish {
    pub(super) fn of(race: &Race<impl Pilot>, index: usize) -> Finish {
        let Entrant { timing, vehicle, pits, .. } = &race.entrants[index];
        Finish {
            position: race.position(index),
            finished: timing.outcome == Some(Outcome::Finished),
            laps: timing.laps.len(),
            best_lap_s: timing.best_lap(),
            damage: vehicle.damage,
            pit_stops: pits.stops.len(),
        }
    }
}
