//! At each start Speed Dreams 2.4 gives a robot's numbered folders random names, and then numbers
//! again. A folder whose driver it cannot read keeps its number, which stops that half way, and the
//! game never looks at the drivers that it has left under random names.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::change::{self, Change};
use super::drivers::{self, FILE};
use crate::MODULE;
use crate::catalogue::contents::names_in;
use crate::catalogue::installation::Installation;
use crate::race::Game;

pub const RANDOM_NAME_DIGITS: usize = 64;

pub enum Fault {
    /// A numbered folder, and why the game cannot read its driver.
    InTheWay(PathBuf, String),
    Stranded(PathBuf),
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fault::InTheWay(folder, cause) => write!(
                out,
                "{} makes the game lose other drivers when it starts: {cause}. Mend it, or let \
                 `{MODULE} install` set it aside",
                folder.display()
            ),
            Fault::Stranded(folder) => write!(
                out,
                "the game has lost the driver in {}; `{MODULE} install` brings it back",
                folder.display()
            ),
        }
    }
}

/// The user's folder of drivers, if this release renumbers them.
fn folder(installed: &Installation) -> Option<PathBuf> {
    /// A function that came with that release.
    const MARK: &[u8] = b"GfParmReadFileBoth";
    let libraries =
        [installed.lib.join("lib/libtgf.so"), installed.program.with_file_name("libtgf.dll")];
    let has_mark = |bytes: Vec<u8>| bytes.windows(MARK.len()).any(|it| it == MARK);
    let renumbers =
        installed.game == Game::SpeedDreams && libraries.iter().flat_map(fs::read).any(has_mark);
    Some(installed.user.as_ref().filter(|_| renumbers)?.join("drivers"))
}

/// Those among a robot's folders.
pub fn faults(installed: &Installation, name: &str) -> Vec<Fault> {
    let Some(robot) = folder(installed).map(|it| it.join(name)) else { return Vec::new() };
    let fault = |name: String| {
        let folder = Some(robot.join(&name)).filter(|it| it.is_dir())?;
        let is_random =
            name.len() == RANDOM_NAME_DIGITS && name.chars().all(|it| it.is_ascii_hexdigit());
        match drivers::read(folder.clone()) {
            Ok(_) => is_random.then_some(Fault::Stranded(folder)),
            Err(cause) => name.parse::<u32>().is_ok().then_some(Fault::InTheWay(folder, cause)),
        }
    };
    names_in(&robot).into_iter().filter_map(fault).collect()
}

/// What mends the faults that an installation's other changes leave.
pub fn repairs(installed: &Installation, robot: &str, changes: &[Change]) -> Vec<Change> {
    let mut taken = change::missing_folders(changes);
    let gets_driver = |folder: &Path| {
        changes.iter().any(|it| matches!(it, Change::Write(file, _) if *file == folder.join(FILE)))
    };
    let repair = |fault| match fault {
        Fault::InTheWay(folder, cause) => (!gets_driver(&folder)).then(|| set_aside(folder, cause)),
        Fault::Stranded(from) => {
            let to = drivers::numbered(from.parent()?)
                .find(|it| !it.exists() && taken.insert(it.clone()))?;
            Some(Change::Move { from, to, why: "the game had lost that driver".to_owned() })
        }
    };
    faults(installed, robot).into_iter().filter_map(repair).collect()
}

/// What keeps the user's files out of the game's way, in folders whose drivers these changes remove.
pub fn clearances(installed: &Installation, changes: &[Change]) -> Vec<Change> {
    let Some(root) = folder(installed) else { return Vec::new() };
    let removed = changes.iter().filter_map(|change| match change {
        Change::Remove(file) if file.starts_with(&root) => Some(file),
        _ => None,
    });
    let removed: Vec<_> = removed.collect();
    let folders =
        removed.iter().filter(|file| file.ends_with(FILE)).filter_map(|file| file.parent());
    let keeps_files =
        |folder: &&Path| names_in(folder).iter().any(|it| !removed.contains(&&folder.join(it)));
    let clear = |folder: &Path| set_aside(folder.to_owned(), "its driver is gone".to_owned());
    folders.filter(keeps_files).map(clear).collect()
}

fn set_aside(folder: PathBuf, cause: String) -> Change {
    change::set_aside(folder, format!("it would make the game lose other drivers: {cause}"))
}
