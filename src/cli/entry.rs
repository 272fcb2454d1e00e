//! What the offline commands share: the car that is entered, its tuning, and the race itself.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::builtin;
use super::results::{CarResult, LapResult, RaceResult, to_ms};
use crate::car::{Car, Conditions, Level};
use crate::driver::{Briefing, Driver, Event, Tuning};
use crate::sim::{Entrant, Outcome, Race};
use crate::track::Track;
use crate::tuning_files::{self, Layer};

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Entry {
    /// A built-in car, a car's XML file or a recording
    #[arg(long, value_name = "NAME|FILE", default_value = builtin::DEFAULT_CAR)]
    pub car: String,
    /// A tuning file to lay over the defaults
    #[arg(long, value_name = "FILE")]
    pub params: Option<PathBuf>,
    /// The game's skill level, which changes grip, damage and the pit rules
    #[arg(long, value_enum, default_value_t)]
    pub level: Level,
    /// A game's data folder, for the surfaces and categories that XML files refer to
    /// [default: that of an installed game]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
}

impl Entry {
    pub fn car(&self) -> Result<Car> {
        builtin::car(&self.car, self.data.as_deref())
    }

    pub fn track(&self, name_or_file: &str) -> Result<Arc<Track>> {
        builtin::track(name_or_file, self.data.as_deref()).map(Arc::new)
    }

    /// Anything wrong with the tuning file is an error.
    pub fn tuning(&self, car: &Car) -> Result<Tuning> {
        let layer = self.params.clone().map(|file| Layer { file, is_slot: false });
        let (tuning, problems) = tuning_files::load(layer.as_slice(), car);
        if !problems.is_empty() {
            bail!(problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
        }
        Ok(tuning)
    }

    /// One briefing for each of the tracks.
    pub fn briefings(&self, tracks: &[String], laps: u32) -> Result<Vec<Briefing>> {
        let car = self.car()?;
        let tuning = self.tuning(&car)?;
        let brief = |name| {
            Ok(Briefing {
                track: self.track(name)?,
                car: car.clone(),
                conditions: Conditions::torcs(self.level),
                event: Event::race(laps),
                tuning: tuning.clone(),
            })
        };
        builtin::expand_all(tracks).into_iter().map(brief).collect()
    }
}

/// A grid of our drivers, all alike.
pub fn line_up(briefing: &Briefing, cars: u32) -> Result<Race<Driver>> {
    let driver = Driver::new(briefing.clone())
        .map_err(|cause| anyhow!("{} cannot be driven: {cause}", briefing.car.name))?;
    let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
    for _ in 0..cars {
        race.enter(driver.clone(), driver.spec());
    }
    Ok(race)
}

/// The result of the car that started from pole position, and of the field if there is one.
pub fn result(race: &Race<Driver>, car: &str) -> RaceResult {
    let mut field: Vec<CarResult> = (race.entrants.iter().enumerate())
        .map(|(index, Entrant { timing, vehicle, pits, .. })| CarResult {
            driver: format!("unstuck {}", index + 1),
            car: car.to_owned(),
            position: 0,
            finished: timing.outcome == Some(Outcome::Finished),
            best_lap_s: timing.best_lap().map(to_ms),
            time_s: (timing.outcome == Some(Outcome::Finished)).then(|| to_ms(timing.total_time())),
            pit_stops: pits.stops.len() as u32,
            penalties: Some(pits.penalties),
            touched_wall: Some(timing.touched_wall),
            touched_car: Some(timing.touched_car),
            damage: vehicle.damage.round(),
            laps: (timing.laps.iter())
                .map(|lap| LapResult { time_s: to_ms(lap.seconds), valid: lap.is_valid })
                .collect(),
        })
        .collect();
    for (place, index) in race.ranking().into_iter().enumerate() {
        field[index].position = place + 1;
    }
    RaceResult::new(race.track.name(), field, 0)
}
