//! What makes a varied field in Speed Dreams: liveries for our drivers, and rivals for them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::drivers::{Driver, MADE_UP};
use crate::catalogue::contents::{Item, names_in};
use crate::catalogue::installation::Installation;
use crate::cli::robot::{self, DRIVERS_PER_CATEGORY, Entry};
use crate::params::Document;
use crate::plugin::{MODULE, roster};

/// Pictures that are named like liveries, but are of the cockpit.
const NO_LIVERIES: [&str; 3] = ["int", "rpm", "speed"];

/// The files that give the `turn`th driver of a car its livery, by their names in the driver's
/// folder, where the game takes them for the car's standard ones.
pub fn livery(car: &Item, turn: usize) -> Vec<(String, PathBuf)> {
    let (name, files) = (&car.name, names_in(car.folder()));
    let skins = files
        .iter()
        .filter_map(|it| it.strip_prefix(name)?.strip_prefix('-')?.strip_suffix(".png"));
    let skins: Vec<&str> =
        skins.filter(|skin| !NO_LIVERIES.iter().any(|it| skin.starts_with(it))).collect();
    // The first driver keeps the standard one.
    let Some(skin) = (turn % (skins.len() + 1)).checked_sub(1).map(|index| skins[index]) else {
        return Vec::new();
    };
    let parts = [(name.as_str(), ".png"), (name, "-preview.jpg"), ("wheel3d", ".png")];
    let each = parts.map(|(stem, end)| {
        (format!("{stem}{end}"), car.folder().join(format!("{stem}-{skin}{end}")))
    });
    each.into_iter().filter(|(_, file)| file.is_file()).collect()
}

/// Drivers for the game's own robots, by robot. The game makes some up only for a category that has
/// too few, so ours would keep it from that, wherever it has not done so yet.
pub fn rivals(
    installed: &Installation,
    ours: &[Entry],
    known: &[Driver],
) -> BTreeMap<String, Vec<Entry>> {
    let list_of = |robot: &str| installed.data.join(format!("drivers/{robot}/{robot}.xml"));
    let (listed, robots): (Vec<_>, Vec<_>) =
        installed.robots().into_iter().partition(|robot| list_of(robot).exists());
    let is_rival =
        |driver: &&Driver| driver.folder.parent().is_some_and(|it| !it.ends_with(MODULE));
    let mut others: Vec<_> =
        known.iter().filter(is_rival).map(|it| (it.name.clone(), it.car.clone())).collect();
    let slots = listed.iter().flat_map(|robot| roster::read(&list_of(robot))).flatten();
    others.extend(slots.map(|slot| (slot.name, slot.car)));

    let mut rivals: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
    for (category, cars) in categories(installed) {
        let Some(model) = ours.iter().find(|entry| cars.contains(&entry.car)) else { continue };
        let turns = robots.iter().cycle().zip(cars.iter().cycle()).zip(1..=DRIVERS_PER_CATEGORY);
        let wanted: Vec<(&String, Entry)> = (turns.map(|((robot, car), number)| {
            let (name, team) = (format!("{robot} {category} {number}"), robot.clone());
            let (car, label) = (car.clone(), String::new());
            (robot, Entry { name, label, team, car, author: MADE_UP, ..model.clone() })
        }))
        .collect();
        let has_any = others.iter().any(|(_, car)| cars.contains(car));
        let has_these = others.iter().any(|(name, _)| wanted.iter().any(|it| it.1.name == *name));
        for (robot, entry) in wanted.into_iter().filter(|_| has_these || !has_any) {
            rivals.entry(robot.clone()).or_default().push(entry);
        }
    }
    rivals
}

/// The files of a rival's folder. Like the game's own, each is a little less skilled than the last.
pub fn rival_files(slot: usize, entry: &Entry) -> [(&'static str, Vec<u8>); 2] {
    let level = (slot % 3) as f32 / 4.0;
    [
        ("driver.xml", robot::driver_file(slot, entry)),
        ("skill.xml", robot::skill_file(level, "1.0")),
    ]
}

/// The installed cars by their categories.
fn categories(installed: &Installation) -> BTreeMap<String, BTreeSet<String>> {
    let mut categories: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for Item { name, file } in installed.car_items() {
        let Ok(car) = Document::read(&file) else { continue };
        if let Some(category) = car.root.section("Car").and_then(|it| it.attribute("category")) {
            categories.entry(category.value.clone()).or_default().insert(name);
        }
    }
    categories
}
