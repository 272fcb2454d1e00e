//! `installed.json`: what `install` wrote, so that its own files can be told from the user's.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::change::{Change, Content};
use super::line_up::{Group, LineUp};
use super::site::{MANIFEST, Place, Site, tuning_folders};
use super::switches::{Switch, Switches};

const VERSION: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    pub items: Vec<Item>,
    /// The folders that had to be made.
    pub folders: BTreeSet<PathBuf>,
    #[serde(flatten)]
    pub line_up: LineUp,
    #[serde(flatten)]
    pub switches: Switches,
    #[serde(flatten)]
    first_version: FirstVersion,
}

/// What version 1 had in place of the line-up and the switches.
#[derive(Default, Serialize, Deserialize)]
struct FirstVersion {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cars: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rival: Option<String>,
}

/// A file or a link, as it was written.
#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    #[serde(flatten)]
    pub place: Place,
    crc32: u32,
}

impl Manifest {
    pub fn path(site: &Site) -> PathBuf {
        site.library().with_file_name(MANIFEST)
    }

    /// An empty one where nothing has been installed.
    pub fn read(site: &Site) -> Result<Manifest> {
        let mut manifest = Manifest::read_file(&Manifest::path(site))?;
        if manifest.version == 1 {
            manifest.migrate(site);
        }
        Ok(manifest)
    }

    /// In the version that it has.
    pub fn read_file(path: &Path) -> Result<Manifest> {
        let read = || match fs::read(path) {
            Err(error)
                if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) =>
            {
                Ok(Manifest { version: VERSION, ..Manifest::default() })
            }
            json => {
                let manifest: Manifest = serde_json::from_slice(&json?)?;
                let version = manifest.version;
                ensure!(
                    (1..=VERSION).contains(&version),
                    "it has format version {version}, and this release reads up to {VERSION}"
                );
                Ok(manifest)
            }
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Version 1 wrote the rival into `default.xml`. It moves out only if it was in force and that
    /// file is unedited, so that nothing which the user has written changes its effect.
    fn migrate(&mut self, site: &Site) {
        let old = std::mem::take(&mut self.first_version);
        let file = site.data.join("default.xml");
        let is_unedited =
            self.items.iter().any(|it| it.place.path() == file && it.is_intact(&file));
        let in_force = Switch::Match.by_default(&tuning_folders(site.installed));
        self.switches.rival = old.rival.filter(|it| is_unedited && Some(it) == in_force.as_ref());
        self.line_up.added = old.cars.into_iter().map(Group::Pair).collect();
        self.version = VERSION;
    }

    pub fn write(&self, site: &Site) -> Result<Change> {
        self.write_file(Manifest::path(site))
    }

    pub fn write_file(&self, path: PathBuf) -> Result<Change> {
        let json = serde_json::to_vec_pretty(self)?;
        Ok(Change::Write(path, Content::File(json.into())))
    }
}

impl Item {
    pub fn new(place: Place, content: &Content) -> Item {
        let bytes = match content {
            Content::File(bytes) => bytes,
            Content::Script(text) => text.as_bytes(),
            Content::Link(target) => target.as_os_str().as_encoded_bytes(),
        };
        Item { place, crc32: crc32(bytes) }
    }

    /// Whether the path holds just what this item did.
    pub fn is_intact(&self, path: &Path) -> bool {
        let link = path.read_link().map(|target| target.as_os_str().as_encoded_bytes().to_vec());
        link.or_else(|_| fs::read(path)).is_ok_and(|bytes| crc32(&bytes) == self.crc32)
    }
}

fn crc32(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}
