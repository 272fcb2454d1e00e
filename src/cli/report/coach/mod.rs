//! `report --coach`: our lap, driven offline in the pupil's car, and what differs in each corner.

mod advice;
mod corner;
mod lesson;
mod passage;
#[cfg(test)]
mod sentence_tests;
#[cfg(test)]
mod tests;

use std::slice;

use anyhow::{Context, Result, ensure};

use super::subject::{COLOURS, Subject};
use crate::car::{Level, Model};
use crate::catalogue::{self, Sources};
use crate::cli::entry::Entry;
use crate::cli::interrupt::Temporary;
use crate::cli::offline;
use crate::cli::plan::bends;
use crate::driver::Briefing;
use crate::race::{Game, Rain};
use crate::telemetry::{Destination, Recorder, Run};
pub use advice::Advice;
use advice::Setting;
pub use lesson::Lesson;

const LAPS: u32 = 3;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Drive our lap offline in the same car, and say where the time goes in each corner
    #[arg(long, conflicts_with = "second")]
    pub coach: bool,
    /// The track's name or file [default: the one that the telemetry names]
    #[arg(long, value_name = "NAME|FILE", requires = "coach")]
    track: Option<String>,
    /// The car's name or file [default: the one that the telemetry names]
    #[arg(long, value_name = "NAME|FILE", requires = "coach")]
    car: Option<String>,
    /// The game whose physics apply [default: that in the telemetry, or else the car's]
    #[arg(long, requires = "coach")]
    game: Option<Game>,
    /// The skill level [default: that in the telemetry, or else semi-pro]
    #[arg(long, requires = "coach")]
    level: Option<Level>,
    #[command(flatten)]
    sources: Sources,
}

impl Options {
    /// Our race in the pupil's car and conditions.
    pub fn drive(&self, pupil: &Subject) -> Result<(Subject, Setting)> {
        let Subject { run, file, .. } = pupil;
        ensure!(pupil.best_whole().is_some(), "{file} has no whole lap to coach");
        let briefing = self.briefing(run).with_context(|| {
            format!("cannot drive the lap of {file}; --track and --car name their files")
        })?;

        let folder = Temporary::folder()?;
        let ours = folder.path().join("our lap");
        let destination = Destination { files: vec![ours.clone()], ..Destination::default() };
        let mut race = offline::line_up(&briefing, 1)?;
        race.entrants[0].pilot.recorder = Recorder::start(&destination, &briefing, 0, "unstuck")?;
        race.run();
        race.entrants[0].pilot.recorder.take().map(Recorder::finish).transpose()?;
        let bends = bends::find(&briefing.track);
        let setting = Setting { bends, assumptions: self.assumptions(run, &briefing) };
        Ok((Subject::read(&ours, 'B', COLOURS[1])?, setting))
    }

    fn briefing(&self, run: &Run) -> Result<Briefing> {
        let rain = Rain::nearest(run.rain);
        // Only Speed Dreams has rain.
        let by_rain = (rain != Rain::None).then_some(Game::SpeedDreams);
        let entry = Entry {
            car: Some(self.car.clone().unwrap_or_else(|| run.car.clone())),
            game: self.game.or(run.model.map(game_of)).or(by_rain),
            rain,
            params: None,
            level: self.level.or(run.level).unwrap_or_default(),
            sources: self.sources.clone(),
        };
        let track = self.track.clone().unwrap_or_else(|| self.track_called(&run.track));
        let mut briefings = entry.briefings(slice::from_ref(&track), LAPS)?;
        ensure!(briefings.len() == 1, "--coach takes one track");
        let mut briefing = briefings.remove(0);
        // The releases of one game may differ in their physics.
        if let (None, Some(model)) = (self.game, run.model) {
            briefing.conditions.model = model;
        }
        Ok(briefing)
    }

    /// Telemetry calls the circuit `random:5` "random-5", as it would a track installed under that name.
    fn track_called(&self, name: &str) -> String {
        let seed = name.strip_prefix("random-").and_then(|seed| seed.parse::<u64>().ok());
        match seed {
            Some(seed) if catalogue::installed_file(name, &self.sources).is_err() => {
                format!("random:{seed}")
            }
            _ => name.to_owned(),
        }
    }

    /// A sentence for each condition that neither the telemetry nor an option gives.
    fn assumptions(&self, run: &Run, briefing: &Briefing) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.game.is_none() && run.model.is_none() {
            let game = game_of(briefing.conditions.model);
            sentences.push(format!(
                "The telemetry does not name its game, so {game} is assumed; --game changes that."
            ));
        }
        if self.level.is_none() && run.level.is_none() {
            let level = briefing.conditions.level.name();
            sentences.push(format!(
                "The telemetry does not name its skill level, so {level} is assumed; --level changes that."
            ));
        }
        sentences
    }
}

fn game_of(model: Model) -> Game {
    match model {
        Model::Simuv2 | Model::EarlySimuv2 => Game::Torcs,
        Model::Simuv5 => Game::SpeedDreams,
    }
}
