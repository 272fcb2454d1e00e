//! An offline race of our own drivers: its grid, and its result.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::results::{CarResult, LapResult, RaceResult, retirement, to_ms};
use crate::car::Controls;
use crate::driver::{Briefing, Driver, Notebook};
use crate::race::{Service, View};
use crate::sim::{Entrant, Outcome, Pilot, Race};
use crate::telemetry::Recorder;

/// Our driver, with whatever records it.
pub struct Logged {
    pub driver: Driver,
    pub recorder: Option<Recorder>,
}

impl Pilot for Logged {
    fn drive(&mut self, view: &View) -> Controls {
        let controls = self.driver.drive(view);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(view, &self.driver, &controls);
        }
        controls
    }

    fn pit_service(&mut self, view: &View) -> Service {
        self.driver.pit_service(view)
    }

    fn driver(&self) -> Option<&Driver> {
        Some(&self.driver)
    }
}

/// Of our driver in that place on the grid, from 0.
pub fn driver_name(index: usize) -> String {
    format!("unstuck {}", index + 1)
}

/// A grid of our drivers, all alike.
pub fn line_up(briefing: &Briefing, cars: u32) -> Result<Race<Logged>> {
    line_up_each(&vec![briefing.clone(); cars as usize])
}

/// A grid with one of our drivers for each briefing. There is at least one, and all are for one race.
pub fn line_up_each(briefings: &[Briefing]) -> Result<Race<Logged>> {
    line_up_sharing(briefings, &Notebook::default())
}

/// The same, sooner if the notebook knows that race.
pub fn line_up_sharing(briefings: &[Briefing], notebook: &Notebook) -> Result<Race<Logged>> {
    let briefing = &briefings[0];
    let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
    for alike in briefings.chunk_by(|a, b| a == b) {
        let driver = Driver::sharing(alike[0].clone(), notebook)
            .map_err(|cause| anyhow!("{} cannot be driven: {cause}", alike[0].car.name))?;
        for _ in alike {
            race.enter(Logged { driver: driver.clone(), recorder: None }, driver.spec());
        }
    }
    let names: Vec<_> = (0..briefings.len()).map(|car| (driver_name(car), false)).collect();
    if let Some(rival) = briefing.tuning.rival_among(&names) {
        let others = race.entrants.iter_mut().enumerate().filter(|&(car, _)| car != rival);
        for (_, Entrant { pilot, .. }) in others {
            pilot.driver.match_with(rival);
            pilot.driver.match_class(&briefings[rival].car).map_err(|cause| anyhow!(cause))?;
        }
    }
    Ok(race)
}

/// The result of the car that started from pole position, and of the field if there is one.
pub fn result(race: &Race<impl Pilot>, car: &str) -> RaceResult {
    result_of(race, car, driver_name)
}

/// The same of the first entrant, where each has a name of its own.
pub fn result_of(race: &Race<impl Pilot>, car: &str, name: impl Fn(usize) -> String) -> RaceResult {
    result_of_classes(race, |_| car.to_owned(), name)
}

/// The same, where each also has a car of its own.
pub fn result_of_classes(
    race: &Race<impl Pilot>,
    car: impl Fn(usize) -> String,
    name: impl Fn(usize) -> String,
) -> RaceResult {
    let mut field: Vec<CarResult> = (race.entrants.iter().enumerate())
        .map(|(index, Entrant { timing, pits, .. })| CarResult {
            driver: name(index),
            car: car(index),
            position: 0,
            finished: timing.outcome == Some(Outcome::Finished),
            retired: timing.outcome.and_then(|outcome| match outcome {
                Outcome::Finished => None,
                Outcome::Wrecked => Some(retirement::WRECKED),
                Outcome::OutOfFuel => Some(retirement::OUT_OF_FUEL),
                Outcome::Eliminated => Some(retirement::ELIMINATED),
            }),
            best_lap_s: timing.best_lap().map(to_ms),
            time_s: (timing.outcome == Some(Outcome::Finished)).then(|| to_ms(timing.total_time())),
            owed_s: 0.0,
            pit_stops: pits.stops.len() as u32,
            penalties: Some(pits.penalties),
            touched_wall: Some(timing.touched_wall),
            touched_car: Some(timing.touched_car),
            damage: timing.damage.round(),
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
