//! `unstuck doctor`: what is installed, which files apply, and why a driver would not be listed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::game::{Installation, Race};
use super::install::overview::{self, note};
use super::install::{self, Games, Site};
use super::{layout, robot};
use crate::catalogue::contents::names_in;
use crate::driver::Tuning;
use crate::harness::job::{self, Task};
use crate::params::Document;
use crate::plugin::bindings::TORCS_SLOTS;
use crate::plugin::{Game, MODULE, roster};
use crate::tuning_files::INSTALLED;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// The game's headers or source, for a release that is new to the robot [default: its own]
    #[arg(long, value_name = "DIR")]
    headers: Option<PathBuf>,
}

/// Prints what it finds, and counts the problems.
struct Examination<'a> {
    installed: &'a Installation,
    /// The robot's installed folder, then the user's.
    folders: Vec<PathBuf>,
    /// These are as `install` wrote them, and not worth a line each.
    unedited: BTreeSet<PathBuf>,
    problems: usize,
}

pub fn run(args: &Args) -> Result<()> {
    let (mut games, mut problems) = (args.games.find()?, 0);
    layout::measure_named(&mut games, args.headers.as_deref())?;
    for installed in &mut games {
        let measured = layout::measure_own(installed);
        let folders = install::tuning_folders(installed);
        let unedited = install::unedited_files(installed);
        let mut examination = Examination { installed, folders, unedited, problems: 0 };
        println!("{}", installed.game);
        note("program", installed.starter.display());
        note("data", installed.data.display());
        note("your files", installed.user.as_ref().unwrap_or(&installed.data).display());
        if let Err(error) = measured {
            note("headers", error);
        }
        examination.layout();
        examination.library()?;
        examination.drivers();
        if let Some(site) = Site::all(installed).iter().rfind(|site| site.library().exists()) {
            overview::print(site);
        }
        install::renumbering::faults(installed, MODULE)
            .iter()
            .for_each(|fault| examination.problem(fault));
        examination.tuning_files();
        problems += examination.problems;
    }
    ensure!(problems == 0, "{problems} problem{} found", if problems == 1 { "" } else { "s" });
    Ok(())
}

impl Examination<'_> {
    fn problem(&mut self, text: impl std::fmt::Display) {
        self.problems += 1;
        note("PROBLEM", text);
    }

    /// Only the running game can tell, so this starts a race and leaves it on the grid.
    fn layout(&mut self) {
        let identify = || -> Result<Vec<u8>> {
            let track = &self.installed.select_tracks(&[])?[0];
            let car = robot::entry(self.installed.game, 0).car;
            let cars = self.installed.cars();
            let car =
                cars.iter().find(|it| **it == car).or(cars.first()).context("it has no cars")?;
            let race = Race { task: Task::Identify, ..Race::alone(track, car, 1) };
            self.installed.run(&race)?.delivered(job::LAYOUT)
        };
        match identify() {
            Ok(name) => {
                note("layout", String::from_utf8_lossy(&name));
                self.store_layout();
            }
            Err(error) => self.problem(format!("this program's robot cannot start in it: {error}")),
        }
    }

    fn store_layout(&mut self) {
        let Some(table) = &self.installed.layout else { return };
        let lacks_it =
            |site: &Site| site.library().exists() && site.stored_layout().as_ref() != Some(table);
        for site in Site::all(self.installed).into_iter().filter(lacks_it) {
            match install::store_layout(&site, table) {
                Ok(()) => note("", format!("Its table is now beside {}", site.library().display())),
                Err(error) => note("", format!("Its table is not stored: {error:#}")),
            }
        }
    }

    fn library(&mut self) -> Result<()> {
        let mut sites = Site::all(self.installed);
        sites.retain(|site| site.library().exists());
        for site in &sites {
            let library = site.library();
            note("robot", library.display());
            if let Some(launcher) = &site.launcher {
                note(
                    "",
                    format!("The game loads it only when started with {}", launcher.display()),
                );
            }
            match fs::read(&library) {
                Ok(bytes) if bytes == *robot::library()? => {}
                Ok(_) => note("", "It is not this program's build; `unstuck install` replaces it"),
                Err(error) => self.problem(format!("it cannot be read: {error}")),
            }
        }
        if sites.is_empty() {
            self.problem("the robot is not in the game's library folder; run `unstuck install`");
            let copies = self.folders.iter().map(|folder| folder.join(robot::library_name()));
            for copy in copies.filter(|copy| copy.exists()) {
                note("", format!("The game never looks at {}", copy.display()));
            }
        }
        Ok(())
    }

    fn drivers(&mut self) {
        let (game, cars) = (self.installed.game, self.installed.cars());
        let mut lists = self.folders.iter().map(|folder| folder.join(format!("{MODULE}.xml")));
        let Some(list) = lists.rfind(|list| list.exists()) else {
            return self.problem(format!("there is no {MODULE}.xml to list its drivers"));
        };
        let slots = match roster::read(&list) {
            Ok(slots) => slots,
            Err(problem) => return self.problem(problem),
        };
        note("drivers", format!("{} in {}", slots.len(), list.display()));
        if slots.is_empty() {
            self.problem("it lists no driver with a name in its section Robots/index");
        }
        if game == Game::Torcs && slots.len() > TORCS_SLOTS as usize {
            self.problem(format!("TORCS shows only the first {TORCS_SLOTS}"));
        }
        for slot in slots.iter().filter(|slot| !cars.contains(&slot.car)) {
            self.problem(format!(
                "\"{}\" is hidden: the game has no car \"{}\"",
                slot.name, slot.car
            ));
        }
    }

    fn tuning_files(&mut self) {
        for folder in self.folders.clone() {
            self.tuning_file(&folder.join("default.xml"), Ok("all drivers".to_owned()));
            self.tuning_file(&folder.join(INSTALLED), Ok("all drivers".to_owned()));
            for name in names_in(&folder) {
                for file in names_in(&folder.join(&name)) {
                    if let Some(scope) =
                        file.strip_suffix(".xml").and_then(|it| self.scope(&name, it))
                    {
                        self.tuning_file(&folder.join(&name).join(file), scope);
                    }
                }
            }
        }
    }

    /// What FOLDER/STEM.xml applies to, or why it applies to nothing; none for the game's own files.
    fn scope(&self, folder: &str, stem: &str) -> Option<Result<String>> {
        // Such a folder has been set aside, or is a fault that has been told.
        if folder.contains(".old-") || folder.len() == install::renumbering::RANDOM_NAME_DIGITS {
            return None;
        }
        if folder.parse::<u32>().is_ok() {
            return (stem == "default").then(|| Ok(format!("slot {folder}")));
        }
        let scope = self.installed.car(folder).and_then(|_| match stem {
            "default" => Ok(folder.to_owned()),
            track => self.installed.track(track).map(|_| format!("{folder} on {track}")),
        });
        Some(scope)
    }

    fn tuning_file(&mut self, file: &Path, scope: Result<String>) {
        if !file.exists() || self.unedited.contains(file) {
            return;
        }
        match scope {
            Ok(scope) => note("tuning", format!("{}, for {scope}", file.display())),
            Err(error) => self.problem(format!("{} is never read: {error}", file.display())),
        }
        let problems = Document::read(file).map(|it| Tuning::default().apply(&it, None));
        for problem in problems.unwrap_or_else(|problem| vec![problem]) {
            self.problem(problem);
        }
    }
}
