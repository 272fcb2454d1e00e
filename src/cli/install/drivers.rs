//! The drivers in the user's folder of Speed Dreams, which the game renumbers and adds to.

use std::path::{Path, PathBuf};

use crate::catalogue::contents::names_in;
use crate::params::Document;

/// The author that the game gives to the drivers that it makes up.
pub const MADE_UP: &str = "Automatically generated";

pub struct Driver {
    /// `ROBOT/NUMBER`, where it lies now.
    pub folder: PathBuf,
    pub name: String,
    pub car: String,
    pub is_made_up: bool,
}

/// Those of all robots, from the user's folder `drivers`.
pub fn read_all(drivers: &Path) -> Vec<Driver> {
    let robots = names_in(drivers).into_iter().map(|robot| drivers.join(robot));
    let folders = robots.flat_map(|it| names_in(&it).into_iter().map(move |name| it.join(name)));
    folders.filter_map(read).collect()
}

fn read(folder: PathBuf) -> Option<Driver> {
    let document = Document::read(&folder.join("driver.xml")).ok()?;
    let text = |key| Some(document.root.section("driver")?.attribute(key)?.value.clone());
    Some(Driver {
        name: text("name")?,
        car: text("car name").unwrap_or_default(),
        is_made_up: text("author").is_some_and(|author| author == MADE_UP),
        folder,
    })
}

/// Where a robot's driver lies now.
pub fn folder_of<'a>(known: &'a [Driver], robot: &Path, name: &str) -> Option<&'a PathBuf> {
    let is_it = |it: &&Driver| it.name == name && it.folder.parent() == Some(robot);
    known.iter().find(is_it).map(|driver| &driver.folder)
}

/// A folder for each of a robot's drivers: its own, or else the next that no driver has.
pub fn folders_for<'a>(
    known: &[Driver],
    robot: &Path,
    names: impl Iterator<Item = &'a str>,
) -> Vec<PathBuf> {
    let numbered = (0u32..).map(|number| robot.join(number.to_string()));
    let mut free = numbered.filter(|folder| !folder.join("driver.xml").exists());
    names
        .filter_map(|name| folder_of(known, robot, name).cloned().or_else(|| free.next()))
        .collect()
}
