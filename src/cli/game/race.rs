//! A race as the program asks a game for it.

use crate::race::Rain;
use std::path::{PathBuf, is_separator};

use super::cars;
use crate::car::Level;
use crate::catalogue::circuits;
use crate::cli::guest::Guest;
use crate::cli::pace::Pace;
use crate::cli::robot::{self, Entry};
use crate::harness::job::{Clients, Task};
use crate::params::xml::Section;
use crate::plugin::{Game, MODULE};
use crate::telemetry::Destination;
use crate::track::Track;

#[derive(Clone, Debug)]
pub struct Race {
    /// The name of an installed track, the path of a track's XML file, or a circuit.
    pub track: String,
    /// From pole position backwards.
    pub grid: Vec<Entrant>,
    pub length: Length,
    /// The same for every car, since it changes grip and damage.
    pub level: Level,
    pub rain: Rain,
    /// A robot of the user's own. The tuning and the telemetry are then its, and not ours.
    pub guest: Option<Guest>,
    /// A tuning file for our cars.
    pub tuning: Option<PathBuf>,
    /// For each of our drivers. With none, each has the pace and character of its slot.
    pub paces: Vec<Pace>,
    /// Of their form and mistakes.
    pub seed: u64,
    pub task: Task,
    /// With absolute paths, since the game works in another folder.
    pub telemetry: Destination,
    /// The page that is to play it again.
    pub replay: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    /// An installed robot's name, the guest's, or [`MODULE`]. The last two take their slots in turn.
    pub robot: String,
    /// The name of an installed car, or the path of a car's XML file. A TORCS robot that has no
    /// driver for it takes one of its own.
    pub car: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Length {
    Laps(u32),
    /// The games round it up to whole laps.
    Km(u32),
}

/// An entrant as the game knows it.
pub struct Starter {
    pub robot: String,
    pub slot: i32,
    pub name: String,
    pub car: String,
}

impl Length {
    pub fn laps_of(self, track: &Track) -> u32 {
        match self {
            Length::Laps(laps) => laps,
            Length::Km(km) => (1e3 * km as f32 / track.length()).ceil() as u32,
        }
    }
}

impl From<u32> for Length {
    fn from(laps: u32) -> Length {
        Length::Laps(laps)
    }
}

impl Entrant {
    pub fn ours(car: &str) -> Entrant {
        Entrant { robot: MODULE.to_owned(), car: car.to_owned() }
    }

    /// What the game calls its car.
    pub(super) fn car_name(&self) -> String {
        cars::name(&self.car)
    }

    pub(super) fn is_ours(&self) -> bool {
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
            guest: None,
            tuning: None,
            paces: Vec::new(),
            seed: 0,
            task: Task::Race,
            telemetry: Destination::default(),
            replay: None,
        }
    }

    pub fn track_name(&self) -> String {
        if circuits::is_circuit(&self.track) {
            return circuits::name(&self.track);
        }
        let file = self.track.rsplit(is_separator).next().unwrap_or(&self.track);
        file.trim_end_matches(".xml").to_owned()
    }

    pub(super) fn clients(&self) -> Option<Clients> {
        if let Task::Clients(clients) = self.task { Some(clients) } else { None }
    }

    /// Our drivers in this race.
    pub(super) fn entries(&self, game: Game) -> Vec<Entry> {
        let level = self.level_name(game);
        let ours = self.grid.iter().filter(|entrant| entrant.is_ours()).enumerate();
        let entry = |(slot, it): (usize, &Entrant)| {
            if let Some(client) = self.clients().and_then(|it| slot.checked_sub(it.first_slot)) {
                let name = format!("client {}", client + 1);
                return Entry {
                    team: name.clone(),
                    name,
                    car: it.car_name(),
                    level,
                    ..robot::entry(game, 0)
                };
            }
            let usual = Entry { car: it.car_name(), level, ..robot::entry(game, slot) };
            Entry { pace: self.paces.get(slot).copied().unwrap_or(usual.pace), ..usual }
        };
        ours.map(entry).collect()
    }

    /// The guest's drivers in this race.
    pub(super) fn guest_entries(&self, game: Game) -> Vec<Entry> {
        let Some(guest) = &self.guest else { return Vec::new() };
        let level = self.level_name(game);
        let own = self.grid.iter().filter(|entrant| self.is_guest(entrant)).enumerate();
        own.map(|(slot, it)| Entry { car: it.car_name(), level, ..guest.entry(game, slot) })
            .collect()
    }

    pub(super) fn is_guest(&self, entrant: &Entrant) -> bool {
        self.guest.as_ref().is_some_and(|guest| guest.name == entrant.robot)
    }

    /// The robot that the race is run for.
    pub(super) fn subject(&self) -> &str {
        self.guest.as_ref().map_or(MODULE, |guest| &guest.name)
    }

    fn level_name(&self, game: Game) -> &'static str {
        game.level(game.level_number(self.level)).name()
    }

    /// The race manager's file. `session` is the section of the race itself, with the settings
    /// that only one game has.
    pub(super) fn manager(
        &self,
        track: Section,
        session: Section,
        starters: &[Starter],
    ) -> Section {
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
pub const SESSION: &str = "Quick Race";

/// The starter for one of our entries.
pub fn our_starter(slot: usize, entry: &Entry) -> Starter {
    let (name, car) = (entry.name.clone(), entry.car.clone());
    Starter { robot: MODULE.to_owned(), slot: slot as i32, name, car }
}
