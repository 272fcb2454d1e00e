//! A robot of the user's own, which `--robot` names: its library, and its folder as the games want it.

use std::borrow::Cow;
use std::env::consts::DLL_SUFFIX;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::robot::{self, Entry, Files};
use crate::driver::FORMAT_VERSION;
use crate::input;
use crate::params::xml::Section;
use crate::pilot::SECTION;
use crate::plugin::guest::label;
use crate::plugin::{Game, table};

/// Many times a library with all its debugging information.
const MOST_BYTES: usize = 1 << 30;
/// One team.
const DRIVERS: usize = 2;

#[derive(Clone, Debug)]
pub struct Guest {
    pub name: String,
    library: Arc<[u8]>,
}

impl Guest {
    pub fn read(file: &Path) -> Result<Guest> {
        // The games are 32-bit on Windows, whatever the program is.
        let games_abi = if cfg!(windows) { "win32" } else { table::OWN_ABI };
        let library = input::read(file, MOST_BYTES)
            .with_context(|| format!("cannot read {}", file.display()))?;
        // Cargo leaves other files beside the library that hold the label too.
        let is_loadable = library.starts_with(b"\x7fELF") || library.starts_with(b"MZ");
        ensure!(is_loadable, "{}: it is not a library ({DLL_SUFFIX})", file.display());
        let name = label::name_in(&library, games_abi)
            .map_err(|cause| anyhow!("{}: {cause}", file.display()))?;
        Ok(Guest { name, library: library.into() })
    }

    /// For removing a robot, whose library may be gone.
    pub fn named_or_read(text: &Path) -> Result<Guest> {
        match text.to_str().filter(|name| label::is_name(name) && !text.is_file()) {
            Some(name) => Ok(Guest { name: name.to_owned(), library: Arc::default() }),
            None => Guest::read(text),
        }
    }

    pub fn library(&self) -> Cow<'static, [u8]> {
        self.library.to_vec().into()
    }

    pub fn library_name(&self) -> String {
        format!("{}{DLL_SUFFIX}", self.name)
    }

    /// Its driver in a slot.
    pub fn entry(&self, game: Game, slot: usize) -> Entry {
        Entry {
            name: format!("{} {}", self.name, slot + 1),
            team: format!("{} team {}", self.name, slot / 2 + 1),
            author: "Its own author",
            ..robot::entry(game, 0)
        }
    }

    /// The drivers that it is installed with.
    pub fn entries(&self, game: Game) -> Vec<Entry> {
        (0..DRIVERS).map(|slot| self.entry(game, slot)).collect()
    }

    /// All of its folder but the library.
    pub fn data_files(&self, game: Game, entries: &[Entry]) -> Files {
        let name = &self.name;
        let constants = Section::new(SECTION)
            .comment("The pilot's own constants, such as this one:")
            .quantity("pace", 80, "%")
            .commented_out();
        let tuning = Section::new(name).with(constants).into_file(FORMAT_VERSION);
        let mut files: Files = vec![
            (format!("{name}.xml").into(), robot::list(game, name, entries).into()),
            ("default.xml".into(), tuning.into()),
        ];
        for (slot, entry) in entries.iter().enumerate().filter(|_| game == Game::SpeedDreams) {
            files.push((
                format!("{slot}/driver.xml").into(),
                robot::driver_file(slot, entry).into(),
            ));
        }
        files
    }
}
