//! The robot's folder as the games want it: the library, the list of drivers and their tuning.

use std::borrow::Cow;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use super::pace::{Pace, Spread};
use crate::driver::FORMAT_VERSION;
use crate::params::xml::Section;
use crate::plugin::{Game, MODULE, roster};
use crate::tuning_files;

/// The drivers that the robot comes with.
pub const DRIVERS: usize = 10;
/// When all match one driver, each has this share of its `slower` as its margin, so that they do not bunch.
const MARGIN_SHARE: f32 = 0.08;

/// All have one car, or their laps would be spread by their cars.
const TORCS_CAR: &str = "car1-trb1";

/// The one car that every installation of Speed Dreams has. It hides a driver whose car it lacks.
const SPEED_DREAMS_CAR: &str = "sc-cavallo-360";

/// Release 2.4 makes up drivers, at random, until each category of cars has this many.
pub const DRIVERS_PER_CATEGORY: usize = 5;

/// The key by which `install` knows a driver that the user has renamed.
pub const INSTALLED_AS: &str = "installed as";

/// Each team's red, green and blue, for the games' maps and lists.
const COLOURS: [[f32; 3]; 5] =
    [[0.9, 0.35, 0.1], [0.95, 0.8, 0.1], [0.2, 0.7, 0.3], [0.2, 0.5, 0.95], [0.7, 0.3, 0.8]];

/// Paths within a folder, each with its contents.
pub type Files = Vec<(PathBuf, Cow<'static, [u8]>)>;

/// One driver in a robot's list.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// What follows the name in the game's list, if anything.
    pub label: String,
    pub team: String,
    pub car: String,
    /// The name of a skill level.
    pub level: &'static str,
    pub pace: Pace,
    pub author: &'static str,
}

impl Entry {
    pub fn listed_name(&self) -> String {
        format!("{} {}", self.name, self.label).trim_end().to_owned()
    }
}

/// Our driver in a slot. Two make a team, which shares a pit box where a race's rules allow.
pub fn entry(game: Game, slot: usize) -> Entry {
    let car = match game {
        Game::Torcs => TORCS_CAR,
        Game::SpeedDreams => SPEED_DREAMS_CAR,
    };
    Entry {
        name: format!("{MODULE} {}", slot + 1),
        label: String::new(),
        team: format!("{MODULE} team {}", slot / 2 + 1),
        car: car.to_owned(),
        level: "semi-pro",
        pace: Spread::USUAL.pace(slot, DRIVERS),
        author: "The unstuck project",
    }
}

/// The drivers that the robot comes with.
pub fn entries(game: Game) -> Vec<Entry> {
    (0..DRIVERS).map(|slot| entry(game, slot)).collect()
}

pub fn library_name() -> String {
    format!("{MODULE}{DLL_SUFFIX}")
}

/// The library that players get.
pub fn library() -> Result<Cow<'static, [u8]>> {
    embedded_or_beside(include_bytes!(concat!(env!("OUT_DIR"), "/robot.bin")))
}

/// The library for the games that the program starts itself.
pub fn harness() -> Result<Cow<'static, [u8]>> {
    embedded_or_beside(include_bytes!(concat!(env!("OUT_DIR"), "/harness.bin")))
}

fn embedded_or_beside(embedded: &'static [u8]) -> Result<Cow<'static, [u8]>> {
    if !embedded.is_empty() {
        return Ok(embedded.into());
    }
    if let Some(cause) = option_env!("UNSTUCK_NO_ROBOT") {
        bail!("this build carries no robot: {cause}");
    }
    let name = format!("deps/{DLL_PREFIX}{}", library_name());
    let beside = env::current_exe()?.with_file_name(name);
    let missing = || format!("this build carries no robot, and there is no {}", beside.display());
    Ok(fs::read(&beside).with_context(missing)?.into())
}

/// All of the robot's folder but the library.
pub fn data_files(game: Game, entries: &[Entry]) -> Files {
    let mut files: Files = vec![
        (format!("{MODULE}.xml").into(), list(game, MODULE, entries).into()),
        ("default.xml".into(), tuning_files::default_xml().into_bytes().into()),
    ];
    for (slot, entry) in entries.iter().enumerate() {
        let pace = Section::new("Driver").quantity("slower", entry.pace.slower, "%");
        let pace =
            pace.quantity("match margin", format!("{:.1}", MARGIN_SHARE * entry.pace.slower), "%");
        let tuning = Section::new(&entry.name).with(pace).with_all(entry.pace.character_section());
        let tuning = tuning.into_file(FORMAT_VERSION);
        files.push((format!("{slot}/default.xml").into(), tuning.into()));
        if game == Game::SpeedDreams {
            files.push((format!("{slot}/driver.xml").into(), driver_file(slot, entry).into()));
        }
    }
    files
}

/// A robot's list of drivers.
pub fn list(game: Game, module: &str, entries: &[Entry]) -> Vec<u8> {
    let each = entries.iter().enumerate();
    let drivers = each.map(|(slot, entry)| describe(game, Section::new(slot), slot, entry));
    let robots = Section::new("Robots").with(Section::new("index").with_all(drivers));
    Section::new(module).with(robots).into_file("1.0")
}

/// One driver's own file, from which Speed Dreams 2.4 rebuilds the list in the user's folder.
pub fn driver_file(slot: usize, entry: &Entry) -> Vec<u8> {
    let driver = describe(Game::SpeedDreams, Section::new("driver"), slot, entry);
    Section::new("driver").with(driver.text(INSTALLED_AS, &entry.name)).into_file("1.0")
}

/// One of Speed Dreams' skill files, in which 0 is the best.
pub fn skill_file(level: f32, version: &str) -> Vec<u8> {
    Section::new("Skill").with(Section::new("skill").number("level", level)).into_file(version)
}

fn describe(game: Game, section: Section, slot: usize, entry: &Entry) -> Section {
    let [red, green, blue] = COLOURS[slot / 2 % COLOURS.len()];
    let section = section
        .text("name", &entry.listed_name())
        .text("team", &entry.team)
        .text("author", entry.author)
        .text("car name", &entry.car)
        .text("skill level", entry.level)
        .number("race number", slot + 1)
        .number("red", red)
        .number("green", green)
        .number("blue", blue);
    match game {
        Game::Torcs => section,
        Game::SpeedDreams => section
            .text("short name", &entry.name)
            .text("code name", &format!("U{:02}", (slot + 1) % 100))
            .text("nation", "EU")
            .text("features", roster::FEATURES),
    }
}
