//! The games' own XML files, and the data folders that they refer to.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::builtin;
use super::installation;
use crate::car::{self, Car};
use crate::params::{Document, Inspector, Problem};
use crate::track::{self, Imported};

/// How far above a track's or car's file its game's data folder may lie.
const MOST_LEVELS: usize = 4;
/// The findings that any command but `check` prints.
const MOST_SHOWN: usize = 10;

/// A file, read with the help of the data folders that bear on it.
pub struct GameFile {
    pub document: Document,
    /// The one asked for and the one that the file lies in, or else those of the installed games.
    data_folders: Vec<PathBuf>,
}

impl GameFile {
    pub fn read(file: &Path, asked: Option<&Path>) -> Result<GameFile> {
        asked.map(check_data_folder).transpose()?;
        let whole_path = file.canonicalize().unwrap_or_default();
        let around = whole_path.ancestors().skip(1).take(MOST_LEVELS).find(|it| is_data_folder(it));
        let mut data_folders: Vec<PathBuf> =
            asked.into_iter().chain(around).map(PathBuf::from).collect();
        if data_folders.is_empty() {
            let mut installed = installation::everywhere();
            installed
                .sort_by_key(|game| !game.is_downloaded(file) && !game.is_downloaded(&whole_path));
            data_folders.extend(installed.into_iter().map(|game| game.data));
        }
        // A downloaded car may bring its own category.
        let above = whole_path
            .ancestors()
            .nth(MOST_LEVELS)
            .filter(|it| it.join("cars/categories").is_dir());
        data_folders.extend(above.map(PathBuf::from));
        GameFile::read_with(file, data_folders)
    }

    pub fn read_with(file: &Path, data_folders: Vec<PathBuf>) -> Result<GameFile> {
        Ok(GameFile { document: Document::read_with_data(file, &data_folders)?, data_folders })
    }

    pub fn track(self, inspector: &Inspector) -> Result<Imported, Problem> {
        let is_speed_dreams =
            self.data_folders.first().is_some_and(|it| it.join("cars/categories").is_dir());
        track::import(self.document, is_speed_dreams, inspector)
    }

    pub fn car(self, inspector: &Inspector) -> Result<Car, Problem> {
        car::import(self.document, &self.data_folders, &builtin::cars(), inspector)
    }
}

/// Reads something, and warns of what was found on the way, whether or not it could be read. The
/// slips in what is installed are seldom the user's own, and are left to `check`.
pub fn with_warnings<T>(
    is_own: bool,
    read: impl FnOnce(&Inspector) -> Result<T, Problem>,
) -> Result<T> {
    let inspector = Inspector::default();
    let outcome = read(&inspector);
    let findings = if is_own { inspector.into_findings() } else { Vec::new() };
    for finding in findings.iter().take(MOST_SHOWN) {
        let _ = writeln!(io::stderr(), "warning: {}", finding.problem);
    }
    if findings.len() > MOST_SHOWN {
        let _ = writeln!(io::stderr(), "warning: there is more, which `unstuck check` lists");
    }
    Ok(outcome?)
}

pub fn check_data_folder(folder: &Path) -> Result<()> {
    let name = folder.display();
    ensure!(
        is_data_folder(folder),
        "{name} is no game's data folder: it has no data/tracks/surfaces.xml"
    );
    Ok(())
}

fn is_data_folder(folder: &Path) -> bool {
    folder.join("data/tracks/surfaces.xml").is_file()
}
