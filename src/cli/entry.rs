//! The options that the offline commands share: the car that is entered, its game and its tuning.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::game::Length;
use super::{arguments, tuning_file};
use crate::car::{Car, Conditions, Level};
use crate::catalogue::{self, Sources, builtin};
use crate::driver::{Briefing, Tuning};
use crate::race::{Event, Game, Rain};
use crate::track::Track;
use crate::tuning_files;

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Entry {
    /// A built-in or installed car, an XML file or a recording [default: the game's usual one]
    #[arg(long, value_name = "NAME|FILE")]
    pub car: Option<String>,
    /// The game whose physics and rules apply [default: the one that car and track were made for]
    #[arg(long)]
    pub game: Option<Game>,
    /// Speed Dreams only
    #[arg(long, value_enum, default_value_t)]
    pub rain: Rain,
    /// A tuning file to lay over the defaults
    #[arg(long, value_name = "FILE")]
    pub params: Option<PathBuf>,
    /// The game's skill level, which changes grip, damage and the pit rules
    #[arg(long, value_enum, default_value_t)]
    pub level: Level,
    #[command(flatten)]
    pub sources: Sources,
}

impl Entry {
    /// The game, as named or as the files tell, and the car.
    pub fn game_and_car(&self, tracks: &[String]) -> Result<(Game, Car)> {
        let load = |name: &str| catalogue::car(name, Some(&self.sources));
        let car = self.car.as_deref().map(load).transpose()?;
        let game = self
            .game
            .unwrap_or_else(|| catalogue::game_of(car.as_ref(), tracks, Some(&self.sources)));
        ensure!(game == Game::SpeedDreams || self.rain == Rain::None, "TORCS has no rain");
        Ok((game, car.map_or_else(|| load(builtin::default_car(game)), Ok)?))
    }

    /// One entry for each car in a list, all in one game: Speed Dreams, if any of them is its.
    pub fn classes(&self, tracks: &[String]) -> Result<Vec<Entry>> {
        let cars = self.car.as_deref().map(arguments::items).unwrap_or_default();
        if cars.len() < 2 {
            return Ok(vec![self.clone()]);
        }
        let mut game = Game::Torcs;
        let entry = |car: &String| Entry { car: Some(car.clone()), ..self.clone() };
        for car in &cars {
            if (Entry { rain: Rain::None, ..entry(car) }).game_and_car(tracks)?.0
                == Game::SpeedDreams
            {
                game = Game::SpeedDreams;
            }
        }
        Ok(cars.iter().map(|car| Entry { game: Some(game), ..entry(car) }).collect())
    }

    pub fn car_name(&self, game: Game) -> &str {
        self.car.as_deref().unwrap_or(builtin::default_car(game))
    }

    pub fn conditions(&self, game: Game) -> Conditions {
        game.conditions(self.level, self.rain.on_a_summer_afternoon())
    }

    /// With a game, a name means its edition of the track.
    fn track(&self, name_or_file: &str, game: Option<Game>) -> Result<Arc<Track>> {
        let dry = match game {
            Some(game) => catalogue::track_in(game, name_or_file, Some(&self.sources))?,
            None => catalogue::track(name_or_file, Some(&self.sources))?,
        };
        self.rain.soak(&dry).map(Arc::new).map_err(|cause| anyhow!("{name_or_file}: {cause}"))
    }

    /// Anything wrong with the tuning file is an error.
    pub fn tuning(&self, car: &Car) -> Result<Tuning> {
        let file = self.params.as_deref();
        tuning_files::load_strictly(file, car)
            .map_err(|error| tuning_file::suggest_import(error, file))
    }

    /// One briefing for each of the tracks.
    pub fn briefings(&self, tracks: &[String], length: impl Into<Length>) -> Result<Vec<Briefing>> {
        let length = length.into();
        let (game, car) = self.game_and_car(tracks)?;
        let tuning = self.tuning(&car)?;
        let brief = |name| {
            // `all` means the same tracks on every machine.
            let is_named = tracks.iter().any(|it| it == name);
            let track = self.track(name, is_named.then_some(game))?;
            Ok(Briefing {
                event: Event::race(length.laps_of(&track), game.rules()),
                track,
                car: catalogue::car_for_track(
                    &car,
                    self.car_name(game),
                    name,
                    Some(&self.sources),
                )?,
                conditions: self.conditions(game),
                tuning: tuning.clone(),
            })
        };
        builtin::expand_all(tracks).into_iter().map(brief).collect()
    }
}
