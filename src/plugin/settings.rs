//! The files that bear on one driver: its tuning, and Speed Dreams' skill settings.

use std::path::PathBuf;

use super::Game;
use super::library::Library;
use super::roster::{self, Slot};
use crate::car::Car;
use crate::driver::Tuning;
use crate::params::{Document, Section};
use crate::tuning_files::{self, Layer};

/// The global skill setting of the easiest difficulty, and the share by which that lengthens a lap.
const ARCADE: f32 = 30.0;
const ARCADE_HANDICAP: f32 = 0.42;
/// The share of pace that a driver's slowest skill setting, 1, takes away.
const DRIVER_HANDICAP: f32 = 0.08;

/// The tuning of a driver, from the game's data folder and the user's, and the library's own section
/// of each file. Problems are logged.
pub fn tuning(
    game: Game,
    library: &dyn Library,
    slot: &Slot,
    car: &Car,
    track: &str,
) -> (Tuning, Vec<Section>) {
    let (folders, robot) = (game.folders(), library.name());
    let robots = folders.clone().map(|folder| folder.join("drivers").join(robot));
    let slots = slot_folders(&robots, robot, slot);
    let layers = layers(&robots, &slots, slot, track);
    let (mut tuning, sections, problems) =
        tuning_files::load_apart(&layers, car, library.own_section());
    for problem in problems {
        log::warn!("{problem}");
    }
    if game == Game::SpeedDreams {
        let global = folders.map(|folder| folder.join("config/raceman/extra/skill.xml"));
        let own = slots.map(|folder| Some(folder?.join("skill.xml")));
        tuning.handicap = ARCADE_HANDICAP * handicap(global.map(Some), ARCADE);
        tuning.driver.pace *= 1.0 - DRIVER_HANDICAP * handicap(own, 1.0);
    }
    (tuning, sections)
}

/// The tuning files of a driver that exist, lowest layer first.
fn layers(robots: &[PathBuf], slots: &[Option<PathBuf>], slot: &Slot, track: &str) -> Vec<Layer> {
    let mut layers = tuning_files::layers(robots, &slot.car, track, &slot.index.to_string());
    layers.retain(|layer| !layer.is_slot);
    let own = slots.iter().flatten().map(|it| it.join("default.xml"));
    layers.extend(own.filter(|file| file.exists()).map(|file| Layer { file, is_slot: true }));
    layers.dedup_by_key(|layer| layer.file.canonicalize().ok());
    layers
}

/// A driver's installed folder and the user's. Speed Dreams renumbers the user's drivers and adds
/// to them, so the installed one, if there is one, must be found by name.
fn slot_folders([data, user]: &[PathBuf; 2], robot: &str, slot: &Slot) -> [Option<PathBuf>; 2] {
    let list = roster::read(&data.join(format!("{robot}.xml"))).unwrap_or_default();
    let installed = list.iter().find(|each| each.name == slot.name).map(|each| (data, each.index));
    [installed, Some((user, slot.index))]
        .map(|found| found.map(|(folder, index)| folder.join(index.to_string())))
}

/// From 0 to 1, by the last of these skill files that exists.
fn handicap(files: [Option<PathBuf>; 2], slowest: f32) -> f32 {
    let Some(file) = files.into_iter().flatten().rfind(|file| file.exists()) else { return 0.0 };
    log::info!("reading {}", file.display());
    let document = Document::read(&file).inspect_err(|problem| log::warn!("{problem}"));
    let level = document.ok().and_then(|document| {
        let level = document.root.section("skill")?.attribute("level")?;
        Some(level.as_the_games_read(&level.value)).filter(|level| level.is_finite())
    });
    (level.unwrap_or(0.0) / slowest).clamp(0.0, 1.0)
}
