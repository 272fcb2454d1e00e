//! The drivers in the user's folder of Speed Dreams, which the game renumbers and adds to.

use std::path::{Path, PathBuf};

use crate::MODULE;
use crate::catalogue::contents::names_in;
use crate::cli::robot::INSTALLED_AS;
use crate::params::Document;

/// The author that the game gives to the drivers that it makes up.
pub const MADE_UP: &str = "Automatically generated";
pub const FILE: &str = "driver.xml";

pub struct Driver {
    /// `ROBOT/NUMBER`, where it lies now.
    pub folder: PathBuf,
    pub name: String,
    /// The name that `install` gave it.
    first_name: Option<String>,
    pub car: String,
    pub is_made_up: bool,
}

/// Those of all robots, from the user's folder `drivers`. None has been set aside.
pub fn read_all(drivers: &Path) -> Vec<Driver> {
    let robots = names_in(drivers).into_iter().map(|robot| drivers.join(robot));
    let folders = robots.flat_map(|it| names_in(&it).into_iter().map(move |name| it.join(name)));
    folders.filter(|folder| folder.extension().is_none()).filter_map(read).collect()
}

fn read(folder: PathBuf) -> Option<Driver> {
    let document = Document::read(&folder.join(FILE)).ok()?;
    let text = |key| Some(document.root.section("driver")?.attribute(key)?.value.clone());
    // Earlier releases left only the code name to go by.
    let number = || text("code name")?.strip_prefix('U')?.parse::<u32>().ok();
    Some(Driver {
        name: text("name")?,
        first_name: text(INSTALLED_AS).or_else(|| Some(format!("{MODULE} {}", number()?))),
        car: text("car name").unwrap_or_default(),
        is_made_up: text("author").is_some_and(|author| author == MADE_UP),
        folder,
    })
}

/// Where a robot's driver lies now, whatever the user has renamed it to.
pub fn folder_of<'a>(known: &'a [Driver], robot: &Path, name: &str) -> Option<&'a PathBuf> {
    let own = || known.iter().filter(|it| it.folder.parent() == Some(robot));
    let renamed = || own().find(|it| it.first_name.as_deref() == Some(name));
    own().find(|it| it.name == name).or_else(renamed).map(|driver| &driver.folder)
}

/// A folder for each of a robot's drivers: its own, or else the next that no driver has.
pub fn folders_for<'a>(
    known: &[Driver],
    robot: &Path,
    names: impl Iterator<Item = &'a str>,
) -> Vec<PathBuf> {
    let mut free = numbered(robot).filter(|folder| !folder.join(FILE).exists());
    names
        .filter_map(|name| folder_of(known, robot, name).cloned().or_else(|| free.next()))
        .collect()
}

pub fn numbered(robot: &Path) -> impl Iterator<Item = PathBuf> {
    (0u32..).map(|number| robot.join(number.to_string()))
}
