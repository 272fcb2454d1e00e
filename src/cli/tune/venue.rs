//! Where a candidate races, and what its races cost.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::car::Car;
use crate::cli::distance::USUAL_LAPS;
use crate::cli::entry::Entry;
use crate::cli::game::{Installation, Length, Race};
use crate::cli::interrupt::Temporary;
use crate::cli::offline;
use crate::cli::results::{CarResult, RaceResult};
use crate::driver::{Briefing, Tuning};
use crate::harness::job::{self, Task};
use crate::params::Document;
use crate::race::Event;
use crate::recording::Recorded;
use crate::track::Track;

/// What each of these adds to a race's cost, as a share of the lap time.
const PER_VOID_LAP: f64 = 0.03;
const FOR_TOUCHING_A_WALL: f64 = 0.01;
const PER_DAMAGE_POINT: f64 = 2e-5;
/// Slower than any lap that the games allow.
const UNFINISHED_S: f64 = 1e5;

pub enum Venue {
    /// One briefing for each track.
    Offline(Vec<Briefing>),
    /// One race for each track.
    Game(Installation, Vec<Race>),
}

impl Venue {
    pub fn in_game(
        game: Installation,
        tracks: &[String],
        entry: &Entry,
        length: Length,
    ) -> Result<Venue> {
        let (car, level, rain) = (entry.car_name(game.game), entry.level, entry.rain);
        game.vet_car(car)?;
        let race = |track: &String| Race { length, level, rain, ..Race::alone(track, car, 1) };
        let races = game.select_tracks(tracks)?.iter().map(race).collect();
        Ok(Venue::Game(game, races))
    }

    pub fn name(&self) -> String {
        match self {
            Venue::Offline(_) => "offline".to_owned(),
            Venue::Game(installed, _) => installed.game.to_string(),
        }
    }

    /// The first race as the driver is told of it, with the built-in tuning in a game.
    pub fn first_briefing(&self) -> Result<Briefing> {
        let (installed, race) = match self {
            Venue::Offline(briefings) => return Ok(briefings[0].clone()),
            Venue::Game(installed, races) => (installed, &races[0]),
        };
        let scratch = installed.run(&Race { task: Task::Record, ..race.clone() })?;
        let (game, source) = (installed.game, Path::new(&race.track));
        Ok(Briefing {
            track: Arc::new(Track::from_recording(&scratch.delivered(job::TRACK)?, source)?),
            car: Car::from_recording(&scratch.delivered(job::CAR)?, source)?,
            conditions: game.conditions(race.level, race.rain.on_a_summer_afternoon()),
            event: Event::race(USUAL_LAPS, game.rules()),
            tuning: Tuning::default(),
        })
    }

    /// Races a tuning file on every track.
    pub fn race(&self, xml: &[u8]) -> Result<Vec<RaceResult>> {
        match self {
            Venue::Offline(briefings) => briefings.iter().map(|it| race_offline(it, xml)).collect(),
            Venue::Game(installed, races) => {
                let folder = Temporary::folder()?;
                let file = folder.path().join("candidate.xml");
                std::fs::write(&file, xml)?;
                let tuning = Some(file);
                races
                    .iter()
                    .map(|it| installed.race(&Race { tuning: tuning.clone(), ..it.clone() }))
                    .collect()
            }
        }
    }
}

fn race_offline(briefing: &Briefing, xml: &[u8]) -> Result<RaceResult> {
    let mut briefing = Briefing { tuning: Tuning::default(), ..briefing.clone() };
    let document = Document::parse(xml, Path::new("a candidate"))?;
    if let Some(problem) = briefing.tuning.apply(&document, Some(&briefing.car)).pop() {
        bail!(problem);
    }
    let mut race = offline::line_up(&briefing, 1)?;
    race.run();
    Ok(offline::result(&race, &briefing.car.name))
}

/// The mean of the races' logarithmic costs, so that 0.01 is 1 % on tracks of any length.
pub fn cost(results: &[RaceResult]) -> f64 {
    results.iter().map(|result| race_cost(&result.ours)).sum::<f64>() / results.len() as f64
}

fn race_cost(car: &CarResult) -> f64 {
    let quickest = car.laps.iter().map(|lap| lap.time_s).fold(UNFINISHED_S, f64::min);
    let seconds = if car.finished { car.best_lap_s.unwrap_or(quickest) } else { UNFINISHED_S };
    let void_laps = car.laps.iter().filter(|lap| !lap.valid).count();
    seconds.ln()
        + PER_VOID_LAP * void_laps as f64
        + FOR_TOUCHING_A_WALL * f64::from(car.touched_wall == Some(true))
        + PER_DAMAGE_POINT * f64::from(car.damage)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::results::LapResult;

    #[test]
    fn a_quicker_lap_does_not_make_up_for_a_void_one_or_for_damage() {
        let lap = |time_s, valid| LapResult { time_s, valid };
        let race = |best: f64, is_valid, damage, finished| {
            let laps = vec![lap(best, true), lap(best + 1.0, is_valid)];
            race_cost(&CarResult {
                finished,
                best_lap_s: Some(best),
                laps,
                damage,
                ..CarResult::default()
            })
        };
        let clean = race(60.0, true, 0.0, true);
        assert!(race(59.0, true, 0.0, true) < clean);
        assert!(race(59.0, false, 0.0, true) > clean);
        assert!(race(59.0, true, 1000.0, true) > clean);
        assert!(race(30.0, true, 0.0, false) > clean);
    }
}
