//! The games' own XML files, and the data folders that they refer to.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::sources::{Sources, is_data_folder};
use super::{builtin, contents};
use crate::car::{self, Car};
use crate::params::{Document, Inspector, Problem};
use crate::track::{self, Imported, Track};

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
    pub fn read(file: &Path, sources: &Sources) -> Result<GameFile> {
        sources.check()?;
        let whole_path = file.canonicalize().unwrap_or_default();
        let around = whole_path.ancestors().skip(1).take(MOST_LEVELS).find(|it| is_data_folder(it));
        let mut data_folders: Vec<PathBuf> =
            sources.data.as_deref().into_iter().chain(around).map(PathBuf::from).collect();
        if data_folders.is_empty() {
            let mut installed = sources.games();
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
        // TORCS's source tree has that folder too, but with a folder for each category.
        let categories = self.data_folders.first().map(|data| data.join("cars/categories"));
        let is_speed_dreams =
            categories.is_some_and(|it| it.is_dir() && contents::modules_in(&it, "xml").is_empty());
        track::import(self.document, is_speed_dreams, inspector)
    }

    /// The track, unless its ends lie too far apart for a lap to be driven.
    pub fn circuit(self, inspector: &Inspector) -> Result<Track, Problem> {
        let Imported { track, is_circuit, .. } = self.track(inspector)?;
        inspector.first_error().filter(|_| !is_circuit).map_or(Ok(track), Err)
    }

    /// Of a car: its category's name and file.
    #[cfg(feature = "cli")]
    pub fn category(&self) -> Option<(String, PathBuf)> {
        let name = &self.document.root.section("Car")?.attribute("category")?.value;
        Some((name.clone(), car::find_category(name, &self.document, &self.data_folders)?))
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
    let mut findings = if is_own { inspector.into_findings() } else { Vec::new() };
    findings.retain(|finding| outcome.as_ref().err() != Some(&finding.problem));
    for finding in findings.iter().take(MOST_SHOWN) {
        let _ = writeln!(io::stderr(), "warning: {}", finding.problem);
    }
    if findings.len() > MOST_SHOWN {
        let _ = writeln!(io::stderr(), "warning: there is more, which `unstuck check` lists");
    }
    Ok(outcome?)
}
