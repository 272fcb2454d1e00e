//! The files that bear on one driver: its tuning, and Speed Dreams' skill settings.

use std::path::{Path, PathBuf};

use super::roster::{self, Slot};
use super::{Game, MODULE};
use crate::car::Car;
use crate::driver::Tuning;
use crate::params::Document;
use crate::tuning_files::{self, Layer};

/// The global skill setting of the easiest difficulty, and the share by which that lengthens a lap.
const ARCADE: f32 = 30.0;
const ARCADE_HANDICAP: f32 = 0.42;
/// The share of pace that a driver's slowest skill setting, 1, takes away.
const DRIVER_HANDICAP: f32 = 0.08;

/// The tuning of a driver, from the game's data folder and the user's. Problems are logged.
pub fn tuning(game: Game, folders: &[PathBuf; 2], slot: &Slot, car: &Car, track: &str) -> Tuning {
    let (mut tuning, problems) = tuning_files::load(&layers(folders, slot, track), car);
    for problem in problems {
        log::warn!("{problem}");
    }
    if game == Game::SpeedDreams {
        let global = folders.clone().map(|folder| folder.join("config/raceman/extra/skill.xml"));
        let own = slot_folders(folders, slot).map(|folder| Some(folder?.join("skill.xml")));
        tuning.handicap = ARCADE_HANDICAP * handicap(global.map(Some), ARCADE);
        tuning.driver.pace *= 1.0 - DRIVER_HANDICAP * handicap(own, 1.0);
    }
    tuning
}

/// The tuning files of a driver that exist, lowest layer first.
fn layers(folders: &[PathBuf; 2], slot: &Slot, track: &str) -> Vec<Layer> {
    let robot = folders.clone().map(|folder| robot_folder(&folder));
    let mut layers = tuning_files::layers(&robot, &slot.car, track, &slot.index.to_string());
    layers.retain(|layer| !layer.is_slot);
    let own = slot_folders(folders, slot).into_iter().flatten().map(|it| it.join("default.xml"));
    layers.extend(own.filter(|file| file.exists()).map(|file| Layer { file, is_slot: true }));
    layers.dedup_by_key(|layer| layer.file.canonicalize().ok());
    layers
}

/// A driver's installed folder and the user's. Speed Dreams renumbers the user's drivers and adds
/// to them, so the installed one, if there is one, must be found by name.
fn slot_folders([data, user]: &[PathBuf; 2], slot: &Slot) -> [Option<PathBuf>; 2] {
    let list = roster::read(&robot_folder(data).join(format!("{MODULE}.xml"))).unwrap_or_default();
    let installed = list.iter().find(|each| each.name == slot.name).map(|each| (data, each.index));
    [installed, Some((user, slot.index))]
        .map(|found| found.map(|(folder, index)| robot_folder(folder).join(index.to_string())))
}

fn robot_folder(folder: &Path) -> PathBuf {
    folder.join("drivers").join(MODULE)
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
