//! Runs the real games without a display. Each race has a scratch folder of its own, so races
//! can run side by side, need no root, and never touch the user's settings.
//!
//! Find an [`Installation`], describe a [`Race`], and call [`Installation::race`].

mod installation;
mod outcome;
mod scratch;
mod speed_dreams;
mod torcs;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
pub use installation::{Choice, Installation, expand_all, folder_name, names_in};
pub use scratch::Scratch;

use super::results::RaceResult;
use super::robot::{self, Entry};
use super::xml::Section;
use crate::car::Level;
use crate::plugin::job::Task;
use crate::plugin::{Game, MODULE};
use crate::telemetry::Destination;

#[derive(Clone, Debug)]
pub struct Race {
    /// The name of an installed track, or the path of a track's XML file.
    pub track: String,
    /// From pole position backwards.
    pub grid: Vec<Entrant>,
    pub length: Length,
    /// The same for every car, since it changes grip and damage.
    pub level: Level,
    pub rain: Rain,
    /// A tuning file for our cars.
    pub tuning: Option<PathBuf>,
    pub task: Task,
    /// With absolute paths, since the game works in another folder.
    pub telemetry: Destination,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    /// An installed robot's name, or [`MODULE`]: our cars take our slots in turn.
    pub robot: String,
    /// A TORCS robot that has no driver for this car takes one of its own.
    pub car: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Length {
    Laps(u32),
    /// The games round it up to whole laps.
    Km(u32),
}

/// Only Speed Dreams has weather.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Rain {
    #[default]
    None,
    Little,
    Medium,
    Heavy,
}

/// An entrant as the game knows it.
struct Starter {
    robot: String,
    slot: i32,
    name: String,
    car: String,
}

impl Entrant {
    pub fn ours(car: &str) -> Entrant {
        Entrant { robot: MODULE.to_owned(), car: car.to_owned() }
    }

    fn is_ours(&self) -> bool {
        self.robot == MODULE
    }
}

impl Race {
    /// Our first driver alone, in the dry and at the games' usual level.
    pub fn alone(track: &str, car: &str, laps: u32) -> Race {
        Race {
            track: track.to_owned(),
            grid: vec![Entrant::ours(car)],
            length: Length::Laps(laps),
            level: Level::default(),
            rain: Rain::None,
            tuning: None,
            task: Task::Race,
            telemetry: Destination::default(),
        }
    }

    pub fn track_name(&self) -> &str {
        self.track.rsplit('/').next().unwrap_or(&self.track).trim_end_matches(".xml")
    }

    /// Our drivers in this race.
    fn entries(&self, game: Game) -> Vec<Entry> {
        let level = game.level_names()[game.level_number(self.level) as usize];
        let ours = self.grid.iter().filter(|entrant| entrant.is_ours()).enumerate();
        ours.map(|(slot, it)| Entry { car: it.car.clone(), level, ..robot::entry(game, slot) })
            .collect()
    }

    /// The race manager's file. `session` is the section of the race itself, with the settings
    /// that only one game has.
    fn manager(&self, track: Section, session: Section, starters: &[Starter]) -> Section {
        let (laps, km) = match self.length {
            Length::Laps(laps) => (laps, 0),
            Length::Km(km) => (0, km),
        };
        // As in both games' quick race.
        let grid = Section::new("Starting Grid")
            .number("rows", 2)
            .number("distance to start", 25)
            .number("distance between columns", 20)
            .number("offset within a column", 10)
            .number("initial speed", 0)
            .number("initial height", 0.2);
        let session = session
            .text("type", "race")
            .text("starting order", "drivers list")
            .number("laps", laps)
            .quantity("distance", km, "km")
            .with(grid);
        let drivers = starters.iter().zip(1..).map(|(starter, place)| {
            let driver = Section::new(place).text("module", &starter.robot);
            driver.number("idx", starter.slot).text("driver name", &starter.name)
        });
        Section::new(SESSION)
            .with(Section::new("Header").text("name", SESSION).text("type", "Quick"))
            .with(Section::new("Tracks").number("maximum number", 1).with(track))
            .with(Section::new("Races").with(Section::new(1).text("name", SESSION)))
            .with(session)
            .with(
                Section::new("Drivers").number("maximum number", starters.len()).with_all(drivers),
            )
    }
}

/// The name of the race in the games' files.
const SESSION: &str = "Quick Race";

impl Installation {
    /// Runs a race to its end.
    pub fn race(&self, race: &Race) -> Result<RaceResult> {
        let (scratch, starters) = self.start(race)?;
        let cars = match self.game {
            Game::Torcs => torcs::results(&scratch, &starters),
            Game::SpeedDreams => speed_dreams::results(race, &scratch, &starters),
        };
        let cars = cars.with_context(|| format!("the race on {} gave no result", race.track))?;
        Ok(outcome::race_result(race, cars))
    }

    /// Runs the game for a task that leaves its own files; see [`Scratch::delivered`].
    pub fn run(&self, race: &Race) -> Result<Scratch> {
        Ok(self.start(race)?.0)
    }

    fn start(&self, race: &Race) -> Result<(Scratch, Vec<Starter>)> {
        ensure!(!race.grid.is_empty(), "a race needs a car");
        race.grid.iter().try_for_each(|entrant| self.check_car(&entrant.car))?;
        let scratch = Scratch::new(self, race)?;
        let starters = match self.game {
            Game::Torcs => torcs::run(self, race, &scratch),
            Game::SpeedDreams => speed_dreams::run(self, race, &scratch),
        }?;
        Ok((scratch, starters))
    }
}

/// The starter for one of our entries.
fn our_starter(slot: usize, entry: &Entry) -> Starter {
    let (name, car) = (entry.name.clone(), entry.car.clone());
    Starter { robot: MODULE.to_owned(), slot: slot as i32, name, car }
}
