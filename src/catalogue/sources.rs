//! Where names, surfaces and categories are sought, beyond what is built in.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::installation::{self, Installation};
use crate::race::Game;

/// What is named here comes before the games that are found unasked.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args), group(skip))]
pub struct Sources {
    /// A game's data folder, for the surfaces and categories that XML files refer to
    /// [default: that of an installed game]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub data: Option<PathBuf>,
    /// Where the game is installed, such as /usr/local, or its AppImage [default: looked for]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR|FILE"))]
    pub prefix: Option<PathBuf>,
}

pub static USUAL: Sources = Sources { data: None, prefix: None };

impl Sources {
    /// Fails unless each folder is what it is named as.
    pub fn check(&self) -> Result<()> {
        if let Some(folder) = &self.data {
            ensure!(
                is_data_folder(folder),
                "{} is no game's data folder: it has no data/tracks/surfaces.xml",
                folder.display()
            );
        }
        if let Some(prefix) = &self.prefix {
            ensure!(
                !self.named_games().is_empty(),
                "no game is installed under {}",
                prefix.display()
            );
        }
        Ok(())
    }

    /// Those under the prefix.
    pub fn named_games(&self) -> Vec<Installation> {
        let under = |game| Installation::all(game, Some(self.prefix.as_deref()?)).ok();
        [Game::Torcs, Game::SpeedDreams].into_iter().filter_map(under).flatten().collect()
    }

    pub fn games(&self) -> Vec<Installation> {
        [self.named_games(), installation::everywhere()].concat()
    }

    /// The folders that hold tracks and cars.
    pub fn roots(&self) -> Vec<PathBuf> {
        self.data.iter().cloned().chain(self.games().iter().flat_map(Installation::roots)).collect()
    }
}

pub fn is_data_folder(folder: &Path) -> bool {
    folder.join("data/tracks/surfaces.xml").is_file()
}
