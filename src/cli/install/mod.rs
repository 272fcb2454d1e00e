//! `unstuck install` and `unstuck uninstall`.

mod change;
mod drivers;
mod field;
mod launcher;
mod manifest;
mod plan;
pub mod renumbering;
mod saved_races;
mod site;

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use change::Change;
use manifest::Manifest;
pub use site::{Site, stored_layout};

use super::guest::Guest;
use super::{console, interrupt, layout, robot};
use crate::catalogue::installation::{Installation, expand_all};
use crate::catalogue::packages::{self, Package};
use crate::plugin::MODULE;
use crate::race::Game;
use crate::tuning_files;

/// The options by which a command picks among the installed games.
#[derive(clap::Args)]
pub struct Games {
    /// The game [default: each one that is installed]
    #[arg(long)]
    game: Option<Game>,
    /// Where the game is installed, such as /usr/local, or its AppImage [default: looked for]
    #[arg(long, value_name = "DIR|FILE")]
    prefix: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// A library of your own, built with `unstuck::robot!`, to install beside unstuck
    #[arg(long, value_name = "FILE", conflicts_with_all = ["car", "rival"])]
    robot: Option<PathBuf>,
    /// Add two drivers for each of these cars of Speed Dreams, or for `all`
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    car: Vec<String>,
    /// Make all our drivers match the pace of `human`, of a named driver, or again of `nobody`
    #[arg(long = "match", value_name = "DRIVER", value_parser = driver_name)]
    rival: Option<String>,
    /// The game's headers or source, for a release that is new to the robot [default: its own]
    #[arg(long, value_name = "DIR")]
    headers: Option<PathBuf>,
    /// Say what would be done, and do nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub struct Removal {
    #[command(flatten)]
    games: Games,
    /// Remove this robot of your own, and not unstuck
    #[arg(long, value_name = "NAME|FILE")]
    robot: Option<PathBuf>,
    /// Say what would be done, and do nothing
    #[arg(long)]
    dry_run: bool,
}

impl Games {
    pub fn are_named(&self) -> bool {
        self.game.is_some() || self.prefix.is_some()
    }

    pub fn find(&self) -> Result<Vec<Installation>> {
        let games = self.game.map_or(vec![Game::Torcs, Game::SpeedDreams], |game| vec![game]);
        let (mut found, mut errors) = (Vec::new(), Vec::new());
        for game in games {
            match Installation::all(game, self.prefix.as_deref()) {
                Ok(installed) => found.extend(installed),
                Err(error) => errors.push(format!("{error:#}")),
            }
        }
        ensure!(!found.is_empty(), "{}", errors.join("\n"));
        Ok(found)
    }
}

pub fn install(args: &Args) -> Result<()> {
    let guest = args.robot.as_deref().map(Guest::read).transpose()?;
    let mut games = args.games.find()?;
    let cars = cars_to_add(&games, &args.car)?;
    layout::measure_named(&mut games, args.headers.as_deref())?;
    games
        .iter()
        .try_for_each(|installed| Site::for_installing(installed, guest.as_ref()).map(drop))?;
    for installed in &mut games {
        if let Err(error) = layout::measure_own(installed) {
            println!("The built-in layouts apply, as {error}");
        }
        let site = Site::for_installing(installed, guest.as_ref())?;
        let _lock = site.lock();
        let (changes, added) = plan::installation(&site, &cars, args.rival.as_deref())?;
        carry_out(&changes, args.dry_run)?;
        if !args.dry_run {
            println!("\n{}", how_to_race(&site, &added));
        }
        let tuning = site.data.join("default.xml");
        let is_kept = changes.iter().any(|it| matches!(it, Change::Keep(file) if *file == tuning));
        if let Some(rival) = args.rival.as_ref().filter(|_| is_kept) {
            console::carry_on(Err(anyhow!(
                "--match has no effect, since {} has your edits. Put {} in its section \"Driver\"",
                tuning.display(),
                tuning_files::match_line(rival)
            )));
        }
    }
    Ok(())
}

fn driver_name(text: &str) -> Result<String, &'static str> {
    let is_name = |it: &&str| !it.is_empty() && !it.contains(char::is_control);
    Some(text.trim())
        .filter(is_name)
        .map(str::to_owned)
        .ok_or("it takes human, nobody or a driver's name")
}

/// Puts the table that has just been measured beside an installed library.
pub fn store_layout(site: &Site, table: &str) -> Result<()> {
    let _lock = site.lock();
    interrupt::held_off(|| change::apply(&plan::new_layout(site, table)?))
}

pub fn uninstall(args: &Removal) -> Result<()> {
    let guest = args.robot.as_deref().map(Guest::named_or_read).transpose()?;
    let robot = guest.as_ref().map_or(MODULE, |guest| &guest.name);
    let games = args.games.find()?;
    if !args.dry_run {
        games
            .iter()
            .flat_map(|it| sites_to_clear(it, guest.as_ref()))
            .try_for_each(|site| site.check_access())?;
    }
    // Backwards, since the first game's installation made the folders that all share.
    for installed in games.iter().rev() {
        let sites = sites_to_clear(installed, guest.as_ref());
        if sites.is_empty() {
            println!("{robot} was not installed for {} by `{MODULE} install`.", installed.game);
        }
        for site in sites {
            let _lock = site.lock();
            carry_out(&plan::removal(&site)?, args.dry_run)?;
        }
        for race in saved_races::with_drivers_of(installed, robot) {
            println!(
                "{} still lists our drivers, and TORCS will start no car behind them. \
                 Open Configure Race for that race in the game, and accept its drivers again.",
                race.display()
            );
        }
        let store = packages::app_image_store().filter(|store| installed.prefix.starts_with(store));
        let is_still_needed = Site::all(installed)
            .into_iter()
            .any(|site| site.for_guest(guest.as_ref()).co_tenant().is_some());
        let is_unpacked = installed.package == Package::AppImage;
        if let Some(store) = store.filter(|_| is_unpacked && !is_still_needed) {
            let above = Change::RemoveIfEmpty(store.with_file_name(""));
            carry_out(&[Change::RemoveFolder(store), above], args.dry_run)?;
        }
    }
    Ok(())
}

fn sites_to_clear<'a>(installed: &'a Installation, guest: Option<&'a Guest>) -> Vec<Site<'a>> {
    let mut sites: Vec<_> =
        Site::all(installed).into_iter().map(|it| it.for_guest(guest)).collect();
    sites.retain(|site| Manifest::path(site).exists());
    // Another user's installation is left alone, unless it is the only one.
    if sites.iter().any(Site::is_writable) {
        sites.retain(Site::is_writable);
    }
    sites
}

fn cars_to_add(games: &[Installation], asked: &[String]) -> Result<Vec<String>> {
    let games: Vec<_> = games.iter().filter(|it| it.game == Game::SpeedDreams).collect();
    ensure!(
        asked.is_empty() || !games.is_empty(),
        "--car is for Speed Dreams: TORCS takes ten drivers of a robot, whose cars {MODULE}.xml names"
    );
    let known: Vec<String> = games.iter().flat_map(|installed| installed.cars()).collect();
    let cars = expand_all(asked, &known);
    if let Some(unknown) = cars.iter().find(|car| !known.contains(car)) {
        games[0].car(unknown)?;
    }
    Ok(cars)
}

fn carry_out(changes: &[Change], dry_run: bool) -> Result<()> {
    if !dry_run {
        interrupt::held_off(|| change::apply(changes))?;
    }
    changes
        .iter()
        .filter_map(|change| change.describe(dry_run))
        .for_each(|line| println!("{line}"));
    Ok(())
}

fn how_to_race(site: &Site, cars: &[String]) -> String {
    let game = site.installed.game;
    let start = site.launcher.as_ref().map_or("as usual".to_owned(), |it| {
        format!("with {}, or as \"{game} with {MODULE}\" from your desktop", it.display())
    });
    let menu = match game {
        Game::Torcs => "Race > Quick Race > Configure Race, and accept a track",
        Game::SpeedDreams => "Race > Quick Race > Configure, and go past the track",
    };
    if let Some(Guest { name, .. }) = site.guest {
        return format!(
            "Start {game} {start}. Choose {menu}: the drivers are \"{name} 1\" and \"{name} 2\"."
        );
    }
    let added = robot::entries_with(game, cars).split_off(robot::entries(game).len());
    let teams = added.chunk_by(|a, b| a.car == b.car).map(|team| {
        let names: Vec<_> = team.iter().map(|entry| format!("\"{}\"", entry.name)).collect();
        format!("\n{} drive {}.", names.join(" and "), team[0].car)
    });
    format!(
        "Start {game} {start}. Choose {menu}: the drivers are \"{MODULE} 1\", the fastest, to \"{MODULE} 10\".{}",
        teams.collect::<String>()
    )
}
