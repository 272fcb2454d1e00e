//! Finds an installed game, and what it has.

use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::contents::{self, Item};
use super::packages::{self, FLATPAK_ID, FLATPAK_PREFIX, Package};
use crate::MODULE;
use crate::race::Game;

/// Its paths are as we see them; [`Installation::inside`] gives the game's view.
#[derive(Clone, Debug)]
pub struct Installation {
    pub game: Game,
    pub package: Package,
    /// The folder above its `lib` and `share`, or the one folder of TORCS for Windows.
    pub prefix: PathBuf,
    /// What a user runs, which for TORCS is a script.
    pub starter: PathBuf,
    /// What runs a race.
    pub program: PathBuf,
    /// The folder of its modules and robots.
    pub lib: PathBuf,
    pub data: PathBuf,
    /// The folder of the user's settings and downloads, if it is not the data folder.
    pub user: Option<PathBuf>,
    /// A layout table that has just been measured from its headers.
    pub layout: Option<String>,
}

impl Installation {
    pub fn find(game: Game, prefix: Option<&Path>) -> Result<Installation> {
        Ok(Installation::all(game, prefix)?.remove(0))
    }

    /// The game in each form in which it is installed; an error if in none.
    pub fn all(game: Game, prefix: Option<&Path>) -> Result<Vec<Installation>> {
        let whole = prefix.map(std::path::absolute).transpose()?;
        let found = Installation::search(game, whole)?;
        (!found.is_empty()).then_some(found).ok_or_else(|| {
            let place = prefix.map_or(String::new(), |it| format!(" under {}", it.display()));
            anyhow!("{game} is not installed{place}. {}", Installation::how_to_get(game))
        })
    }

    /// The path by which the running game finds one of ours.
    pub fn inside(&self, path: &Path) -> PathBuf {
        let moved = |from: &Path, to: &Path| Some(to.join(path.strip_prefix(from).ok()?));
        let in_sandbox = || {
            moved(&self.prefix, Path::new(FLATPAK_PREFIX))
                .or_else(|| moved(&packages::flatpak_home()?, &packages::home()?))
        };
        (self.package == Package::Flatpak).then(in_sandbox).flatten().unwrap_or(path.to_owned())
    }

    /// The command line that starts one of its programs. `sandbox` has options for `flatpak run`.
    pub fn command_line(&self, program: &Path, sandbox: Vec<OsString>) -> Vec<OsString> {
        if self.package != Package::Flatpak {
            return vec![program.into()];
        }
        // The Flatpak's usual command is a script that splits arguments at their spaces.
        let command = format!("--command={}", self.inside(program).display());
        let start = ["flatpak", "run", &command].map(OsString::from);
        start.into_iter().chain(sandbox).chain([FLATPAK_ID.into()]).collect()
    }

    /// The folders that hold its tracks and cars. Only Speed Dreams has downloads, and it takes
    /// one in place of its own of that name.
    pub fn roots(&self) -> Vec<PathBuf> {
        let downloads = self.user.clone().filter(|_| self.game == Game::SpeedDreams);
        downloads.into_iter().chain([self.data.clone()]).collect()
    }

    pub fn is_downloaded(&self, file: &Path) -> bool {
        self.user.as_ref().is_some_and(|user| file.starts_with(user))
    }

    pub fn tracks(&self) -> Vec<Item> {
        contents::tracks_in(&self.roots())
    }

    pub fn car_items(&self) -> Vec<Item> {
        contents::cars_in(&self.roots())
    }

    pub fn cars(&self) -> Vec<String> {
        self.car_items().into_iter().map(|car| car.name).collect()
    }

    /// Its robots, without ours.
    pub fn robots(&self) -> Vec<String> {
        let names = self.robot_items().into_iter().map(|robot| robot.name);
        names.collect()
    }

    pub fn track(&self, name: &str) -> Result<Item> {
        self.pick("track", name, self.tracks())
    }

    pub fn car(&self, name: &str) -> Result<Item> {
        self.pick("car", name, self.car_items())
    }

    pub fn robot(&self, name: &str) -> Result<Item> {
        self.pick("robot", name, self.robot_items())
    }

    fn robot_items(&self) -> Vec<Item> {
        let mut robots = contents::modules_in(&self.lib.join("drivers"), DLL_EXTENSION);
        robots.retain(|robot| !robot.name.ends_with("human") && robot.name != MODULE);
        robots
    }

    fn pick(&self, kind: &str, name: &str, known: Vec<Item>) -> Result<Item> {
        known.iter().find(|item| item.name == name).cloned().ok_or_else(|| {
            let hint = contents::suggest(name, known.iter().map(|item| item.name.as_str()));
            anyhow!("{} has no {kind} \"{name}\"{hint}", self.game)
        })
    }
}

/// The names, with every known one in place of `all`.
pub fn expand_all(asked: &[String], known: &[String]) -> Vec<String> {
    let meant =
        asked.iter().flat_map(|it| if it == "all" { known } else { std::slice::from_ref(it) });
    meant.cloned().collect()
}

/// What the game calls its own folders.
pub fn folder_name(game: Game) -> &'static str {
    match game {
        Game::Torcs => "torcs",
        Game::SpeedDreams => "speed-dreams-2",
    }
}

/// Every installation that is found unasked.
pub fn everywhere() -> Vec<Installation> {
    let each = [Game::Torcs, Game::SpeedDreams].map(|game| Installation::all(game, None));
    each.into_iter().flatten().flatten().collect()
}
