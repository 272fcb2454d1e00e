//! Runs a race in whichever game is installed.

use crate::cli::{console, replay};
use crate::harness::job;
use crate::recording::Recorded;
use crate::track::Track;
use anyhow::{Context, Result, ensure};

use super::race::{Race, Starter};
use super::scratch::Scratch;
use super::wire::Wire;
use super::{outcome, speed_dreams, torcs};
use crate::catalogue::installation::Installation;
use crate::cli::results::RaceResult;
use crate::plugin::Game;

impl Installation {
    /// Runs a race to its end.
    pub fn race(&self, race: &Race) -> Result<RaceResult> {
        self.race_by_wire(race, None)
    }

    /// The same, where the program drives the cars of [`job::Task::Clients`].
    pub(super) fn race_by_wire(&self, race: &Race, wire: Option<Wire>) -> Result<RaceResult> {
        let (scratch, starters) = self.start(race, wire)?;
        let cars = match self.game {
            Game::Torcs => torcs::results(&scratch, &starters),
            Game::SpeedDreams => speed_dreams::results(race, &scratch, &starters),
        };
        let cars = cars.with_context(|| format!("the race on {} gave no result", race.track))?;
        if let Some(file) = &race.replay {
            let track =
                Track::from_recording(&scratch.delivered(job::TRACK)?, job::TRACK.as_ref())?;
            let reel = serde_json::from_slice(&scratch.delivered(job::REEL)?)?;
            let names: Vec<_> = starters.into_iter().map(|starter| starter.name).collect();
            console::carry_on(replay::save("race", file, track.name(), &track, &names, reel));
        }
        Ok(outcome::race_result(race, cars))
    }

    /// Runs the game for a task that leaves its own files; see [`Scratch::delivered`].
    pub fn run(&self, race: &Race) -> Result<Scratch> {
        Ok(self.start(race, None)?.0)
    }

    fn start(&self, race: &Race, wire: Option<Wire>) -> Result<(Scratch, Vec<Starter>)> {
        ensure!(!race.grid.is_empty(), "a race needs a car");
        for entrant in &race.grid {
            crate::input::note(&self.car_or_file(&entrant.car)?.file);
        }
        let scratch = Scratch::new(self, race, wire)?;
        let starters = match self.game {
            Game::Torcs => torcs::run(self, race, &scratch),
            Game::SpeedDreams => speed_dreams::run(self, race, &scratch),
        }?;
        Ok((scratch, starters))
    }
}
