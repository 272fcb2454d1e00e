//! `unstuck install` and `unstuck uninstall`.

mod change;
mod drivers;
mod field;
mod launcher;
mod line_up;
mod manifest;
pub mod overview;
mod plan;
pub mod renumbering;
mod saved_races;
mod site;
mod switches;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use change::Change;
use clap::builder::BoolishValueParser;
use manifest::Manifest;
use overview::note;
use plan::Wishes;
pub use site::{Site, stored_layout, tuning_folders};
use switches::Switches;

use super::guest::Guest;
use super::pace::Spread;
use super::{console, interrupt, layout, platform};
use crate::catalogue::contents;
use crate::catalogue::installation::{Installation, expand_all};
use crate::catalogue::packages::{self, Package};
use crate::plugin::MODULE;
use crate::race::Game;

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
    #[arg(long, value_name = "FILE", conflicts_with_all = ["car", "field", "rival", "telemetry"])]
    robot: Option<PathBuf>,
    /// One car, for a whole field of ten in it; or several, or `all`, for two drivers in each (Speed Dreams only)
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    car: Vec<String>,
    /// Spread the ten drivers over so many per cent slower than our best, such as 8..11. They come with 0..25
    #[arg(long, value_name = "FROM..TO")]
    field: Option<Spread>,
    /// Make all our drivers match the pace of `human`, of a named driver, or again of `nobody`
    #[arg(long = "match", value_name = "DRIVER", value_parser = driver_name)]
    rival: Option<String>,
    /// Record every race with our drivers, and your own laps in it for `report --coach`
    #[arg(long, value_name = "on|off", num_args = 0..=1, default_missing_value = "on", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    telemetry: Option<bool>,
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

/// A copy of a game that fails costs none of the others.
pub fn install(args: &Args) -> Result<()> {
    let guest = args.robot.as_deref().map(Guest::read).transpose()?;
    let mut games = usable(args.games.find()?)?;
    let wishes = wishes(args, &games)?;
    layout::measure_named(&mut games, args.headers.as_deref())?;
    for installed in &mut games {
        let outcome = install_in(installed, guest.as_ref(), &wishes, args.dry_run);
        console::carry_on(outcome.with_context(|| heading(installed)));
    }
    Ok(())
}

/// A copy that can never load the robot is an error only if there is no other.
fn usable(games: Vec<Installation>) -> Result<Vec<Installation>> {
    let (mut usable, mut refusals) = (Vec::new(), Vec::new());
    for installed in games {
        match platform::check_program(&installed.program) {
            Ok(()) => usable.push(installed),
            Err(error) => refusals.push(format!("{error:#}")),
        }
    }
    ensure!(!usable.is_empty(), "{}", refusals.join("\n"));
    refusals.iter().for_each(|refusal| eprintln!("warning: {refusal}"));
    Ok(usable)
}

fn install_in(
    installed: &mut Installation,
    guest: Option<&Guest>,
    wishes: &Wishes,
    dry_run: bool,
) -> Result<()> {
    let measured = layout::measure_own(installed);
    let site = Site::for_installing(installed, guest)?;
    let _lock = site.lock();
    carry_out(installed, &plan::installation(&site, wishes)?, dry_run)?;
    if let Err(error) = measured {
        note("layout", format!("the built-in ones apply, as {error}"));
    }
    if !dry_run {
        note("folder", site.data.display());
        match guest {
            Some(Guest { name, .. }) => note("field", format!("\"{name} 1\" and \"{name} 2\"")),
            None => overview::print(&site),
        }
        println!("{}\n", how_to_race(&site));
    }
    Ok(())
}

fn heading(installed: &Installation) -> String {
    format!("{}, {}", installed.game, installed.starter.display())
}

/// The files that are still as `install` wrote them.
pub fn unedited_files(installed: &Installation) -> BTreeSet<PathBuf> {
    Site::all(installed).iter().flat_map(plan::unedited_files).collect()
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
    // Backwards, since the first game's installation made the folders that all share.
    for installed in args.games.find()?.iter().rev() {
        console::carry_on(
            uninstall_from(installed, guest.as_ref(), args.dry_run)
                .with_context(|| heading(installed)),
        );
    }
    Ok(())
}

fn uninstall_from(installed: &Installation, guest: Option<&Guest>, dry_run: bool) -> Result<()> {
    let robot = guest.map_or(MODULE, |guest| &guest.name);
    let sites = sites_to_clear(installed, guest);
    if sites.is_empty() {
        println!("{robot} was not installed for {} by `{MODULE} install`.", installed.game);
    }
    if !dry_run {
        sites.iter().try_for_each(Site::check_access)?;
    }
    let mut removed = Vec::new();
    for site in sites {
        let _lock = site.lock();
        let changes = plan::removal(&site)?;
        let is_removed = |driver: &drivers::Driver| {
            let own = driver.folder.join(drivers::FILE);
            changes.iter().any(|it| matches!(it, Change::Remove(file) if *file == own))
        };
        removed.extend(site.known_drivers().into_iter().filter(is_removed));
        carry_out(installed, &changes, dry_run)?;
    }
    saved_races::remarks(installed, robot, &removed).iter().for_each(|remark| println!("{remark}"));
    let store = packages::app_image_store().filter(|store| installed.prefix.starts_with(store));
    let is_still_needed =
        Site::all(installed).into_iter().any(|site| site.for_guest(guest).co_tenant().is_some());
    if let Some(store) =
        store.filter(|_| installed.package == Package::AppImage && !is_still_needed)
    {
        let above = Change::RemoveIfEmpty(store.with_file_name(""));
        carry_out(installed, &[Change::RemoveFolder(store), above], dry_run)?;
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

fn wishes(args: &Args, games: &[Installation]) -> Result<Wishes> {
    let field = match &args.car[..] {
        [car] if car != "all" => Some(car.clone()),
        _ => None,
    };
    let takes_cars = |it: &&Installation| field.is_some() || it.game == Game::SpeedDreams;
    let games: Vec<_> = games.iter().filter(takes_cars).collect();
    ensure!(
        args.car.is_empty() || !games.is_empty(),
        "several cars are for Speed Dreams; TORCS takes only ten of our drivers, so give it one"
    );
    let known: Vec<String> = games.iter().flat_map(|installed| installed.cars()).collect();
    let cars = expand_all(&args.car, &known);
    if let Some(unknown) = cars.iter().find(|car| !known.contains(car)) {
        let hint = contents::suggest(unknown, known.iter().map(String::as_str));
        bail!("no game here has a car \"{unknown}\"{hint}");
    }
    Ok(Wishes {
        pairs: if field.is_some() { Vec::new() } else { cars },
        field,
        spread: args.field,
        switches: Switches { rival: args.rival.clone(), telemetry: args.telemetry },
    })
}

/// A dry run lists every change. Otherwise only the user's own files are named.
fn carry_out(installed: &Installation, changes: &[Change], dry_run: bool) -> Result<()> {
    if !dry_run {
        interrupt::held_off(|| change::apply(changes))?;
    }
    println!("{}", heading(installed));
    if !dry_run {
        note("files", change::tally(changes));
    }
    let is_users = |change: &&Change| matches!(change, Change::Keep(_) | Change::Move { .. });
    let told = changes.iter().filter(|change| dry_run || is_users(change));
    told.filter_map(|change| change.describe(dry_run)).for_each(|line| println!("  {line}"));
    Ok(())
}

fn how_to_race(site: &Site) -> String {
    let game = site.installed.game;
    let start = site.launcher.as_ref().map_or("as usual".to_owned(), |it| {
        format!("with {}, or as \"{game} with {MODULE}\" from your desktop", it.display())
    });
    let menu = match game {
        Game::Torcs => "Race > Quick Race > Configure Race, and accept a track",
        Game::SpeedDreams => "Race > Quick Race > Configure, and go past the track",
    };
    format!("Start {game} {start}. Choose {menu} to pick the drivers.")
}
