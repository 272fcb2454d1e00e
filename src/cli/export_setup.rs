//! `unstuck export-setup`: our setup for a car and track, where the game reads a player's.

use std::collections::BTreeMap;
use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Context, Result, anyhow, ensure};
use clap::value_parser;

use super::distance::Distance;
use super::entry::Entry;
use super::output;
use super::page::rounded;
use crate::car::{Adjustment, Car, Setting, Setup};
use crate::catalogue::installation::Installation;
use crate::driver::Driver;
use crate::params::Document;
use crate::params::xml::Section;
use crate::race::Game;

const COMMAND: &str = "export-setup";

#[derive(clap::Args)]
#[command(mut_arg("car", |it| it.required(true).value_name("NAME").help("An installed car")))]
pub struct Args {
    /// An installed track
    #[arg(long, value_name = "NAME")]
    track: String,
    #[command(flatten)]
    entry: Entry,
    #[command(flatten)]
    distance: Distance,
    /// Which of TORCS's players it is for
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=10))]
    player: u8,
    /// Move the player's own setup for this car and track aside
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let tracks = slice::from_ref(&args.track);
    let game = args.entry.game_and_car(tracks)?.0;
    let installed = Installation::find(game, args.entry.sources.prefix.as_deref())?;
    let (car, track) = (installed.car(args.entry.car_name(game))?, installed.track(&args.track)?);
    let human = installed.user.as_ref().unwrap_or(&installed.data).join("drivers/human");
    let mut files = places(&installed, &human, &car.name, &track.name, args.player);
    let first = files.remove(0);
    files.retain(|file| file.exists());
    files.insert(0, first);
    for file in files.iter().filter(|file| file.exists() && !args.force) {
        ensure!(
            output::is_sealed_by(COMMAND, file),
            "{} is a setup of your own, so nothing was written. --force moves it aside",
            file.display()
        );
    }
    let briefing = args.entry.briefings(tracks, args.distance)?.remove(0);
    files.iter().try_for_each(|file| output::claim_with_folders(file))?;
    let driver = Driver::new(briefing.clone())
        .map_err(|cause| anyhow!("{} cannot be driven: {cause}", car.name))?;
    let contents = output::sealed(COMMAND, to_xml(driver.setup(), &briefing.car));
    for file in &files {
        output::write(file, &contents)?;
        println!("wrote {}", file.display());
    }
    print_changes(driver.setup(), &briefing.car);
    if game == Game::SpeedDreams {
        let below = [human.join("car.xml"), human.join(format!("cars/{}/default.xml", car.name))];
        below.iter().try_for_each(|file| warn_if_it_interferes(file))?;
    }
    Ok(())
}

/// One line for each section that differs from the car's own.
fn print_changes(setup: &Setup, car: &Car) {
    let mut sections: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (setting, value) in setup.iter().filter(|(setting, _)| setting.1 != Adjustment::Fuel) {
        let shown = |si: f32| {
            let value = setting.in_unit(si);
            let decimals = (3 - value.abs().max(1.0).log10() as i32).max(0);
            rounded(value, decimals).to_string()
        };
        let (own, ours) = (car.value_of(setting).map_or("none".to_owned(), shown), shown(value));
        if own != ours {
            let change = format!("{} {own} -> {ours} {}", setting.key(), setting.unit());
            sections.entry(setting.section()).or_default().push(change.trim_end().to_owned());
        }
    }
    if sections.is_empty() {
        return println!("It is the car's own setup.");
    }
    println!("It changes these of the car's own figures:");
    for (section, changes) in sections {
        println!("  {section}: {}", changes.join(", "));
    }
}

/// Where to write, and then the files that the game would take in its place.
fn places(
    installed: &Installation,
    human: &Path,
    car: &str,
    track: &str,
    player: u8,
) -> Vec<PathBuf> {
    /// Until its garage came, TORCS looked here.
    const EARLY: &[u8] = b"drivers/human/tracks/";
    let module = fs::read(installed.lib.join(format!("drivers/human/human{DLL_SUFFIX}")));
    let is_early = module.is_ok_and(|bytes| bytes.windows(EARLY.len()).any(|it| it == EARLY));
    let names = match installed.game {
        Game::SpeedDreams => vec![format!("cars/{car}/{track}")],
        Game::Torcs if is_early => {
            vec![format!("tracks/{track}/car-{car}"), format!("tracks/{track}/car-{car}-{player}")]
        }
        // A race falls back on the setup for qualifying, and that on the one for practice.
        Game::Torcs => ["practice", "qualifying", "race"]
            .map(|session| format!("setups/{car}_{track}_{player}_{session}"))
            .into(),
    };
    names.into_iter().map(|name| human.join(name + ".xml")).collect()
}

/// In SI, since a conversion could round a figure out of its range, and TORCS then refuses the car.
/// A figure without a range would be fixed in the game's garage. The fuel is left to the game.
fn to_xml(setup: &Setup, car: &Car) -> Vec<u8> {
    let figures = setup.iter().filter(|(setting, _)| setting.1 != Adjustment::Fuel);
    let figures: Vec<_> =
        figures.map(|(setting, value)| (setting.section(), setting, value)).collect();
    section(Section::new(&car.name), "", &figures, car).into_file("1.0")
}

/// Fills the section at a path, which is empty or ends in `/`.
fn section(mut own: Section, path: &str, figures: &[(String, Setting, f32)], car: &Car) -> Section {
    let mut children = Vec::new();
    for (at, setting, value) in figures {
        match format!("{at}/").strip_prefix(path).map(|rest| rest.split_once('/')) {
            Some(Some((child, _))) => children.push(child.to_owned()),
            Some(None) => {
                own = own.ranged(
                    setting.key(),
                    *value,
                    car.range_of(*setting).unwrap_or(*value..=*value),
                );
            }
            None => {}
        }
    }
    children.sort();
    children.dedup();
    own.with_all(
        children.iter().map(|it| section(Section::new(it), &format!("{path}{it}/"), figures, car)),
    )
}

/// Speed Dreams lays the track's setup over these files, and holds it to their ranges.
fn warn_if_it_interferes(file: &Path) -> Result<()> {
    if file.exists() {
        let document = Document::read(file).context("the game reads this with the setup")?;
        let all = document.root.flatten();
        let is_setting = |at: &str, key: &str| {
            Setting::named(at, key).is_some_and(|it| it.1 != Adjustment::Fuel)
        };
        if let Some((_, first)) = all.iter().find(|(at, it)| is_setting(at, &it.name)) {
            let cause = "the game mixes this file's figures into the setup; move it away to have ours alone";
            eprintln!("warning: {}", first.problem(cause));
        }
    }
    Ok(())
}
