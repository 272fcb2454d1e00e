//! Where the robot goes. The games load robots only from their library folder, so a user who may
//! not write there gets one of their own, made of links, and a launcher that names it.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::{Access, access};
use serde::{Deserialize, Serialize};

use super::change::Content;
use crate::cli::game::{Installation, folder_name, names_in};
use crate::cli::robot;
use crate::params::Document;
use crate::plugin::{Game, MODULE};

pub struct Site<'a> {
    pub installed: &'a Installation,
    /// The library folder that holds the robot.
    lib: PathBuf,
    /// The folder of the robot's XML files.
    pub data: PathBuf,
    /// How to start the game, where it is not the usual way.
    pub launcher: Option<PathBuf>,
}

/// Where a file belongs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Where it was written.
    path: PathBuf,
    /// Whose folder it lies in, if the game may have renumbered that since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    driver: Option<String>,
}

/// The folder of the user's settings for a game.
pub fn user_folder(game: Game) -> Option<PathBuf> {
    Some(home()?.join(format!(".{}", folder_name(game))))
}

fn home() -> Option<PathBuf> {
    env::home_dir().filter(|home| home.is_absolute())
}

impl<'a> Site<'a> {
    /// The game's own folders, then the user's.
    pub fn all(installed: &'a Installation) -> Vec<Site<'a>> {
        let data = installed.data.join("drivers").join(MODULE);
        let shared = Site { installed, lib: installed.lib.clone(), data, launcher: None };
        [Some(shared), Site::of_user(installed)].into_iter().flatten().collect()
    }

    pub fn for_installing(installed: &'a Installation) -> Result<Site<'a>> {
        let site = Site::all(installed).into_iter().find(Site::is_writable);
        site.context("the game's folders cannot be written to, and HOME names no folder")
    }

    fn of_user(installed: &'a Installation) -> Option<Site<'a>> {
        let (home, name) = (home()?, folder_name(installed.game));
        let data_home =
            env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        Some(Site {
            installed,
            lib: data_home.unwrap_or_else(|| home.join(".local/share")).join(MODULE).join(name),
            data: user_folder(installed.game)?.join("drivers").join(MODULE),
            launcher: Some(home.join(format!(".local/bin/{name}-{MODULE}"))),
        })
    }

    pub fn is_writable(&self) -> bool {
        let may_write = |folder: &PathBuf| access(folder.join("drivers"), Access::WRITE_OK).is_ok();
        self.launcher.is_some() || [&self.lib, &self.installed.data].into_iter().all(may_write)
    }

    pub fn library(&self) -> PathBuf {
        self.lib.join("drivers").join(MODULE).join(robot::library_name())
    }

    /// All that belongs here.
    pub(super) fn contents(&self) -> Result<Vec<(Place, Content)>> {
        let mut contents = vec![(Place::fixed(self.library()), Content::File(robot::library()?))];
        contents.extend(self.data_files());
        if let Some(launcher) = &self.launcher {
            contents.extend(self.links(""));
            contents.extend(self.links("drivers"));
            contents
                .push((Place::fixed(launcher.clone()), Content::Script(self.launcher_script())));
        }
        Ok(contents)
    }

    /// Where a file is now.
    pub(super) fn locate(&self, Place { path, driver }: &Place) -> PathBuf {
        let Some(driver) = driver else { return path.clone() };
        let file = path.file_name().unwrap_or_default();
        let folder = self.folder_of(driver).unwrap_or_else(|| self.free_folder(driver));
        self.data.join(folder).join(file)
    }

    /// The numbered folder that a driver's file lies in now.
    pub(super) fn driver_folder(&self, place: &Place) -> Option<PathBuf> {
        Some(self.data.join(self.folder_of(place.driver.as_ref()?)?))
    }

    fn data_files(&self) -> Vec<(Place, Content)> {
        let game = self.installed.game;
        let entries = robot::entries(game);
        let is_renumbered = game == Game::SpeedDreams && self.launcher.is_some();
        let files = robot::data_files(game, &entries).into_iter().map(|(path, bytes)| {
            let slot = path.parent().and_then(|folder| folder.to_str()?.parse::<usize>().ok());
            let driver = slot.filter(|_| is_renumbered).map(|slot| entries[slot].name.clone());
            (Place { path: self.data.join(path), driver }, Content::File(bytes))
        });
        files.collect()
    }

    fn folder_of(&self, driver: &str) -> Option<String> {
        names_in(&self.data)
            .into_iter()
            .find(|folder| self.driver_in(folder).as_deref() == Some(driver))
    }

    fn driver_in(&self, folder: &str) -> Option<String> {
        let document = Document::read(&self.data.join(folder).join("driver.xml")).ok()?;
        Some(document.root.section("driver")?.attribute("name")?.value.clone())
    }

    /// Those of our drivers that have no folder yet take the numbers that no driver has, in turn.
    fn free_folder(&self, driver: &str) -> String {
        let entries = robot::entries(self.installed.game);
        let before = entries.iter().take_while(|entry| entry.name != driver);
        let turn = before.filter(|entry| self.folder_of(&entry.name).is_none()).count();
        let numbers = (0u32..).map(|number| number.to_string());
        let mut free = numbers.filter(|folder| !self.data.join(folder).join("driver.xml").exists());
        free.nth(turn).unwrap_or_default()
    }

    fn links(&self, within: &str) -> Vec<(Place, Content)> {
        let stock = self.installed.lib.join(within);
        let names = names_in(&stock).into_iter().filter(|name| name != "drivers" && name != MODULE);
        let folders = names.filter(|name| stock.join(name).is_dir());
        let link = |name: String| {
            (Place::fixed(self.lib.join(within).join(&name)), Content::Link(stock.join(name)))
        };
        folders.map(link).collect()
    }

    fn launcher_script(&self) -> String {
        let option = match self.installed.game {
            Game::Torcs => "-L",
            Game::SpeedDreams => "--libdir",
        };
        format!(
            "#!/bin/sh\n# Starts {} with the {MODULE} robot.\nexec {} {option} {}/ \"$@\"\n",
            self.installed.game,
            quoted(&self.installed.starter),
            quoted(&self.lib)
        )
    }
}

impl Place {
    fn fixed(path: PathBuf) -> Place {
        Place { path, driver: None }
    }
}

fn quoted(path: &Path) -> String {
    format!("'{}'", path.display().to_string().replace('\'', r"'\''"))
}
