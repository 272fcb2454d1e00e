//! The saved races that list drivers who are gone. TORCS drops every car behind one whose robot is
//! missing, and Speed Dreams leaves the driver out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::drivers::Driver;
use crate::catalogue::contents::names_in;
use crate::catalogue::installation::Installation;
use crate::params::{Document, Section};
use crate::race::Game;

/// What to say of each race that lists a driver of the `robot`, or one of those `removed`.
pub fn remarks(installed: &Installation, robot: &str, removed: &[Driver]) -> Vec<String> {
    let is_gone = |listed: &Section| {
        let text = |key| listed.attribute(key).map_or("", |it| it.value.as_str());
        let is_it = |driver: &Driver| {
            driver.name == text("driver name")
                && driver.folder.parent().is_some_and(|it| it.ends_with(text("module")))
        };
        text("module") == robot || removed.iter().any(is_it)
    };
    let lists_any = |file: &Path| {
        let race = Document::read(file).ok();
        let drivers = race.as_ref().and_then(|it| it.root.section("Drivers"));
        drivers.is_some_and(|it| it.sections.iter().any(is_gone))
    };
    let remark = match installed.game {
        Game::Torcs => {
            "our drivers, and TORCS will start no car behind them. Open Configure Race for that \
             race in the game, and accept its drivers again"
        }
        Game::SpeedDreams => {
            "drivers that `install` had added, and will start without them. Choose others under \
             Configure in the game"
        }
    };
    let races = files(installed).into_values().filter(|file| lists_any(file));
    races.map(|race| format!("{} still lists {remark}.", race.display())).collect()
}

/// By name. A race in the user's folder hides the game's own of that name. TORCS 1.3.4 saves in
/// either, depending on whether it is run as administrator.
fn files(installed: &Installation) -> BTreeMap<String, PathBuf> {
    let mut files = BTreeMap::new();
    for root in std::iter::once(&installed.data).chain(&installed.user) {
        let folder = root.join("config/raceman");
        for name in names_in(&folder).into_iter().filter(|name| name.ends_with(".xml")) {
            files.insert(name.clone(), folder.join(name));
        }
    }
    files
}
