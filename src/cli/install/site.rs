//! Where the robot goes. The games load robots only from their library folder, so a user who may
//! not write there gets one of their own, made of links, and a launcher that names it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::change::Content;
use super::drivers::{self, Driver};
use super::switches::Switches;
use super::{field, launcher};
use crate::catalogue::contents::names_in;
use crate::catalogue::installation::{Installation, folder_name};
use crate::catalogue::packages::{self, Package};
use crate::cli::guest::Guest;
use crate::cli::platform;
use crate::cli::robot::{self, Entry};
use crate::plugin::{MODULE, table};
use crate::race::Game;
use crate::tuning_files::INSTALLED;

/// The record of an installation, beside the library.
pub const MANIFEST: &str = "installed.json";

pub struct Site<'a> {
    pub installed: &'a Installation,
    /// The robot, where it is one of the user's own.
    pub guest: Option<&'a Guest>,
    /// The library folder that holds the robot.
    lib: PathBuf,
    /// The folder of the robot's XML files.
    pub data: PathBuf,
    /// How to start the game, where it is not the usual way.
    pub launcher: Option<PathBuf>,
}

/// Where a file belongs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Place {
    /// Where it was written.
    path: PathBuf,
    /// Whose folder it lies in, if the game may have renumbered that since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    driver: Option<String>,
}

type Contents = Vec<(Place, Content)>;

/// The measured table that an installation of the robot has beside its library.
pub fn stored_layout(installed: &Installation) -> Option<String> {
    Site::all(installed).iter().rev().find_map(Site::stored_layout)
}

/// Where the robot looks for tuning files: in the game's data, then in the user's folder.
pub fn tuning_folders(installed: &Installation) -> Vec<PathBuf> {
    let roots = std::iter::once(&installed.data).chain(&installed.user);
    roots.map(|root| root.join("drivers").join(MODULE)).collect()
}

impl<'a> Site<'a> {
    /// The game's own folders, unless they are a package's, then the user's.
    pub fn all(installed: &'a Installation) -> Vec<Site<'a>> {
        let data = installed.data.join("drivers").join(MODULE);
        let shared =
            Site { installed, guest: None, lib: installed.lib.clone(), data, launcher: None };
        let shared = (installed.package == Package::Plain).then_some(shared);
        [shared, Site::of_user(installed)].into_iter().flatten().collect()
    }

    /// The same place for another robot. All share the user's library folder and its launcher.
    pub fn for_guest(self, guest: Option<&'a Guest>) -> Site<'a> {
        let site = Site { guest, ..self };
        Site { data: site.data.with_file_name(site.robot()), ..site }
    }

    /// The robot's name.
    pub fn robot(&self) -> &'a str {
        self.guest.map_or(MODULE, |guest| &guest.name)
    }

    pub fn for_installing(
        installed: &'a Installation,
        guest: Option<&'a Guest>,
    ) -> Result<Site<'a>> {
        let site = Site::all(installed).into_iter().find(Site::is_writable);
        let site = site.with_context(|| no_access(installed))?.for_guest(guest);
        let namesake = installed.robot(site.robot());
        ensure!(
            guest.is_none() || !namesake.is_ok_and(|it| !it.file.with_file_name(MANIFEST).exists()),
            "{} has another robot named {}, so nothing was changed",
            installed.game,
            site.robot()
        );
        site.check_access().map(|()| site)
    }

    /// Fails, with the remedy, if a change here would.
    pub fn check_access(&self) -> Result<()> {
        ensure!(self.is_writable(), no_access(self.installed));
        ensure!(
            !platform::is_in_use(&self.library()),
            "{} is running, so nothing was changed. Close it, and try again",
            self.installed.game
        );
        Ok(())
    }

    fn of_user(installed: &'a Installation) -> Option<Site<'a>> {
        let user = installed.user.as_ref().filter(|_| platform::HAS_LINKS)?;
        let game = folder_name(installed.game);
        let name = match installed.package {
            Package::Plain => game.to_owned(),
            Package::Flatpak => format!("{game}-flatpak"),
            Package::AppImage => format!("{game}-appimage"),
        };
        let lib = match installed.package {
            // It sees nothing else of the home folder.
            Package::Flatpak => user.join(format!("{MODULE}-lib")),
            _ => packages::data_home()?.join(MODULE).join(&name),
        };
        let launcher = Some(packages::home()?.join(format!(".local/bin/{name}-{MODULE}")));
        Some(Site {
            installed,
            guest: None,
            lib,
            data: user.join("drivers").join(MODULE),
            launcher,
        })
    }

    pub fn is_writable(&self) -> bool {
        let may_write = |folder: &PathBuf| platform::may_write(&folder.join("drivers"));
        self.launcher.is_some() || [&self.lib, &self.installed.data].into_iter().all(may_write)
    }

    /// Keeps other runs of the program from changing this site until the result is dropped.
    pub fn lock(&self) -> Option<File> {
        let home = self.launcher.as_ref().and_then(|_| packages::home());
        platform::lock(home.as_ref().unwrap_or(&self.lib))
    }

    pub fn library(&self) -> PathBuf {
        let file = self.guest.map_or_else(robot::library_name, Guest::library_name);
        self.lib.join("drivers").join(self.robot()).join(file)
    }

    /// The manifest of another robot that needs this site's launcher and links.
    pub(super) fn co_tenant(&self) -> Option<PathBuf> {
        let drivers = self.launcher.as_ref().map(|_| self.lib.join("drivers"))?;
        let others = names_in(&drivers).into_iter().filter(|name| name != self.robot());
        let folders = others.map(|name| drivers.join(name)).filter(|folder| !folder.is_symlink());
        folders.map(|folder| folder.join(MANIFEST)).find(|file| file.exists())
    }

    pub(super) fn switches_file(&self) -> PathBuf {
        self.data.join(INSTALLED)
    }

    pub fn stored_layout(&self) -> Option<String> {
        let text = fs::read_to_string(self.layout_place().path).ok()?;
        table::Release::unseal(&text).is_ok().then_some(text)
    }

    pub(super) fn layout_place(&self) -> Place {
        Place::fixed(self.library().with_file_name(table::FILE))
    }

    /// Where Speed Dreams keeps the user's drivers. Under `sudo` that may be someone else's folder,
    /// in which root's files would be in the game's way.
    pub(super) fn user_drivers(&self) -> Option<PathBuf> {
        let is_own = platform::is_own(&packages::home()?);
        let applies =
            self.installed.game == Game::SpeedDreams && (is_own || self.launcher.is_some());
        Some(self.installed.user.as_ref()?.join("drivers")).filter(|_| applies)
    }

    pub(super) fn known_drivers(&self) -> Vec<Driver> {
        self.user_drivers().map(|folder| drivers::read_all(&folder)).unwrap_or_default()
    }

    /// All that belongs here, each where it lies now.
    pub(super) fn contents(
        &self,
        entries: &[Entry],
        known: &[Driver],
        switches: &Switches,
    ) -> Result<Contents> {
        let library = self.guest.map_or_else(robot::library, |guest| Ok(guest.library()))?;
        let mut contents = vec![(Place::fixed(self.library()), Content::File(library))];
        let layout = self.installed.layout.clone().or_else(|| self.stored_layout());
        contents.extend(layout.map(|text| (self.layout_place(), Content::text(text))));
        contents.extend(self.data_files(entries, known)?);
        if self.guest.is_none() {
            contents.push((
                Place::fixed(self.switches_file()),
                Content::File(switches.to_xml().into()),
            ));
        }
        contents.extend(self.rivals(entries, known));
        if let Some((script, data_home)) = self.launcher.as_ref().zip(packages::data_home()) {
            contents.extend(self.links(""));
            contents.extend(self.links("drivers"));
            let text = launcher::script(self.installed, &self.lib);
            contents.push((Place::fixed(script.clone()), Content::Script(text)));
            let name = script.file_name().unwrap_or_default().display();
            let entry = Place::fixed(data_home.join(format!("applications/{name}.desktop")));
            contents.push((entry, Content::text(launcher::desktop_entry(self.installed, script))));
        }
        Ok(contents)
    }

    fn data_files(&self, entries: &[Entry], known: &[Driver]) -> Result<Contents> {
        let game = self.installed.game;
        let is_renumbered = game == Game::SpeedDreams && self.launcher.is_some();
        let folders = drivers::folders_for(known, &self.data, entries.iter().map(|it| &*it.name));
        let place = |slot: usize, file: &Path| match is_renumbered {
            true => Place::of_driver(folders[slot].join(file), &entries[slot]),
            false => Place::fixed(self.data.join(slot.to_string()).join(file)),
        };
        let mut contents = Contents::new();
        let files = match self.guest {
            Some(guest) => guest.data_files(game, entries),
            None => robot::data_files(game, entries),
        };
        for (path, bytes) in files {
            let slot = path.parent().and_then(|folder| folder.to_str()?.parse().ok());
            let own = slot.zip(path.file_name()).map(|(slot, file)| place(slot, file.as_ref()));
            contents
                .push((own.unwrap_or(Place::fixed(self.data.join(&path))), Content::File(bytes)));
        }
        for car in self.installed.car_items().iter().filter(|_| game == Game::SpeedDreams) {
            let slots = (0..entries.len()).filter(|&slot| entries[slot].car == car.name);
            for (turn, slot) in slots.enumerate() {
                // Copies, so that repainting a driver leaves the game's own car alone.
                for (name, file) in field::livery(car, turn) {
                    let bytes = fs::read(&file)
                        .with_context(|| format!("cannot read {}", file.display()))?;
                    contents.push((place(slot, name.as_ref()), Content::File(bytes.into())));
                }
            }
        }
        Ok(contents)
    }

    fn rivals(&self, ours: &[Entry], known: &[Driver]) -> Contents {
        // A guest has too few drivers to keep the game from making up others.
        let Some(root) = self.user_drivers().filter(|_| self.guest.is_none()) else {
            return Vec::new();
        };
        let mut contents = Contents::new();
        for (robot, entries) in field::rivals(self.installed, ours, known) {
            let folders =
                drivers::folders_for(known, &root.join(robot), entries.iter().map(|it| &*it.name));
            for (slot, (entry, folder)) in entries.iter().zip(folders).enumerate() {
                contents.extend(field::rival_files(slot, entry).map(|(name, bytes)| {
                    (Place::of_driver(folder.join(name), entry), Content::File(bytes.into()))
                }));
            }
        }
        contents
    }

    fn links(&self, within: &str) -> Contents {
        let stock = self.installed.lib.join(within);
        let names = names_in(&stock)
            .into_iter()
            .filter(|name| !["drivers", MODULE, self.robot()].contains(&&**name));
        let folders = names.filter(|name| stock.join(name).is_dir());
        let link = |name| {
            let target = self.installed.inside(&stock.join(&name));
            (Place::fixed(self.lib.join(within).join(name)), Content::Link(target))
        };
        folders.map(link).collect()
    }
}

fn no_access(installed: &Installation) -> String {
    let folder = installed.lib.display();
    format!(
        "you may not write to {folder}, so nothing was changed there. {}",
        platform::TO_GAIN_ACCESS
    )
}

impl Place {
    fn fixed(path: PathBuf) -> Place {
        Place { path, driver: None }
    }

    fn of_driver(path: PathBuf, entry: &Entry) -> Place {
        Place { path, driver: Some(entry.name.clone()) }
    }

    /// Where the file is now; none if its driver is gone and another has the folder.
    pub(super) fn locate(&self, known: &[Driver]) -> Option<PathBuf> {
        let Some(driver) = &self.driver else { return Some(self.path.clone()) };
        let folder = self.path.parent()?;
        match drivers::folder_of(known, folder.parent()?, driver) {
            Some(now) => Some(now.join(self.path.file_name()?)),
            None => known.iter().all(|it| it.folder != folder).then(|| self.path.clone()),
        }
    }

    pub(super) fn is_a_drivers(&self) -> bool {
        self.driver.is_some()
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}
