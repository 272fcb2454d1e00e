//! One race of some of our drivers, in the offline model or in a game.

use std::sync::Mutex;

use anyhow::Result;

use crate::cli::entry::Entry;
use crate::cli::game::{Entrant, Installation, Race};
use crate::cli::offline;
use crate::cli::pace::Pace;
use crate::cli::results::RaceResult;
use crate::driver::{Driver, Notebook};
use crate::telemetry::{Destination, Recorder};

/// One of the seeded races.
#[derive(Clone)]
pub struct Heat {
    pub track: String,
    pub seed: u64,
}

pub struct Venue<'a> {
    entry: &'a Entry,
    car: String,
    laps: u32,
    /// None for the offline model.
    pub installed: Option<Installation>,
    /// Offline, each track is planned once. A driver from each race keeps that in the notebook.
    notebook: Notebook,
    planners: Mutex<Vec<Driver>>,
}

impl<'a> Venue<'a> {
    pub fn new(entry: &'a Entry, tracks: &[String], laps: u32, offline: bool) -> Result<Venue<'a>> {
        let (game, _) = entry.game_and_car(tracks)?;
        let find = || Installation::find(game, entry.sources.prefix.as_deref());
        Ok(Venue {
            entry,
            car: entry.car_name(game).to_owned(),
            laps,
            installed: (!offline).then(find).transpose()?,
            notebook: Notebook::default(),
            planners: Mutex::default(),
        })
    }

    /// The drivers start in their order.
    pub fn race(&self, heat: &Heat, paces: &[Pace], telemetry: Destination) -> Result<RaceResult> {
        let Some(installed) = &self.installed else {
            return self.race_offline(heat, paces, &telemetry);
        };
        installed.race(&Race {
            grid: vec![Entrant::ours(&self.car); paces.len()],
            level: self.entry.level,
            rain: self.entry.rain,
            tuning: self.entry.params.clone(),
            paces: paces.to_vec(),
            seed: heat.seed,
            telemetry,
            ..Race::alone(&heat.track, &self.car, self.laps)
        })
    }

    fn race_offline(
        &self,
        heat: &Heat,
        paces: &[Pace],
        telemetry: &Destination,
    ) -> Result<RaceResult> {
        let usual = self.entry.briefings(std::slice::from_ref(&heat.track), self.laps)?.remove(0);
        let briefing = |(slot, pace): (usize, &Pace)| {
            let mut briefing = usual.clone();
            pace.apply(&mut briefing.tuning);
            briefing.tuning.take_seed(heat.seed, slot);
            briefing
        };
        let grid: Vec<_> = paces.iter().enumerate().map(briefing).collect();
        let mut race = offline::line_up_sharing(&grid, &self.notebook)?;
        let first = &mut race.entrants[0].pilot;
        crate::plugin::guard::lock(&self.planners).push(first.driver.clone());
        first.recorder = Recorder::start(telemetry, &grid[0], 0, &offline::driver_name(0))?;
        race.run();
        race.entrants[0].pilot.recorder.take().map(Recorder::finish).transpose()?;
        Ok(offline::result(&race, &usual.car.name))
    }
}
