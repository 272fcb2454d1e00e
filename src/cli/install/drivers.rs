//! The drivers in the user's folder of Speed Dreams, which the game renumbers and adds to.

use std::path::{Path, PathBuf};

use crate::MODULE;
use crate::catalogue::contents::names_in;
use crate::cli::robot::INSTALLED_AS;
use crate::params::{Document, Kind};

/// The author that the game gives to the drivers that it makes up.
pub const MADE_UP: &str = "Automatically generated";
pub const FILE: &str = "driver.xml";
/// The game takes no driver that lacks one of these.
const REQUIRED: [&str; 7] =
    ["name", "short name", "code name", "nation", "team", "author", "car name"];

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
    folders.filter(|folder| folder.extension().is_none()).flat_map(read).collect()
}

/// Says why, if the game would not take the driver in a folder.
pub fn read(folder: PathBuf) -> Result<Driver, String> {
    let file =
        Some(folder.join(FILE)).filter(|it| it.exists()).ok_or(format!("it has no {FILE}"))?;
    let document = Document::read(&file).map_err(|problem| problem.to_string())?;
    // To the game, an empty text is as good as none, and so is a number in its place.
    let text = |key| {
        let attribute = document.root.section("driver")?.attribute(key)?;
        let is_text = attribute.kind == Kind::Text && !attribute.value.is_empty();
        is_text.then(|| attribute.value.clone())
    };
    if let Some(key) = REQUIRED.into_iter().find(|key| text(key).is_none()) {
        return Err(format!("its {FILE} has no text for \"{key}\""));
    }
    // Earlier releases left only the code name to go by.
    let number = || text("code name")?.strip_prefix('U')?.parse::<u32>().ok();
    Ok(Driver {
        name: text("name").unwrap_or_default(),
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
