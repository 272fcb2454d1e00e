//! A race in Speed Dreams' text-only mode, with season, weather and skill pinned so that it repeats.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::outcome::car_result;
use super::race::{Entrant, Length, Race, SESSION, Starter, our_starter};
use super::scratch::Scratch;
use crate::car::Level;
use crate::catalogue::contents::names_in;
use crate::catalogue::installation::Installation;
use crate::cli::results::{CarResult, LapResult, to_ms};
use crate::cli::robot::{self, DRIVERS_PER_CATEGORY, Entry};
use crate::harness::job::{self, CarReport, Job};
use crate::params::xml::Section;
use crate::params::{self, Document};
use crate::plugin::{Game, MODULE};

/// The game replaces a user's file whose version is below its own in either part.
const NEWER_THAN_ANY: &str = "99.99";
pub fn run(installed: &Installation, race: &Race, scratch: &Scratch) -> Result<Vec<Starter>> {
    let starters = enter_drivers(installed, race, scratch)?;
    let track = scratch.lay_track(&race.track)?;
    lay_cars(installed, race, scratch)?;
    let rain = race.rain.to_possible_value().context("every kind of rain has a name")?;
    // Any other `weather` would take the date's, or fetch the real weather from the network.
    let session = Section::new(SESSION)
        .text("weather", "config")
        .text("rain", rain.get_name())
        .text("clouds", "scarce clouds")
        .text("time of day", "afternoon")
        .text("season", "summer")
        .number("sessiontime", 0);
    let manager = race.manager(track, session, &starters);
    scratch.write("home/config/raceman/quickrace.xml", &manager.into_file(NEWER_THAN_ANY))?;
    scratch.write("home/config/raceman/extra/skill.xml", &full_skill())?;
    // Release 2.3 does not copy these by itself.
    for file in ["config/raceengine.xml", "config/logging.xml"] {
        if let Ok(contents) = fs::read(installed.data.join(file)) {
            scratch.write(&format!("home/{file}"), &contents)?;
        }
    }
    let mut game = scratch.command(race)?;
    game.args(["-x", "-s", "quickrace", "-nr"]);
    for (option, path) in [("-lc", "home/"), ("-ld", "lib/"), ("-dd", "data/")] {
        game.arg(option).arg(scratch.path(path));
    }
    let guest = race.guest.as_ref().map(|guest| job::Guest {
        library: scratch.path(&scratch.guest_library(guest)),
        first_slot: race.entries(Game::SpeedDreams).len() as i32,
    });
    scratch.play(game, &Job { task: race.task.clone(), guest, ..Job::default() }, race)?;
    Ok(starters)
}

fn cars_of(race: &Race) -> BTreeSet<String> {
    race.grid.iter().map(Entrant::car_name).collect()
}

/// The game is shown only the cars that race, whether they are its own or downloaded.
fn lay_cars(installed: &Installation, race: &Race, scratch: &Scratch) -> Result<()> {
    scratch.lay_car_files(race, "data/cars/models", "data/cars/categories")?;
    for entrant in &race.grid {
        let car = installed.car_or_file(&entrant.car)?;
        scratch.link_all_but(&format!("data/cars/models/{}", car.name), car.folder(), &[])?;
    }
    for root in installed.roots() {
        scratch.link_all_but("data/cars/categories", &root.join("cars/categories"), &[])?;
    }
    Ok(())
}

/// Lists each robot's drivers where the release looks for them.
fn enter_drivers(installed: &Installation, race: &Race, scratch: &Scratch) -> Result<Vec<Starter>> {
    let mut ours = race.entries(Game::SpeedDreams);
    let mut stock: BTreeMap<&str, Vec<Entry>> = BTreeMap::new();
    // The harness lends the guest the slots after our own.
    let (mut our_slots, mut guest_slots) = (0.., ours.len()..);
    ours.extend(race.guest_entries(Game::SpeedDreams));
    let mut starters = Vec::new();
    for entrant in &race.grid {
        if entrant.is_ours() || race.is_guest(entrant) {
            let slots = if entrant.is_ours() { &mut our_slots } else { &mut guest_slots };
            starters.extend(slots.next().map(|slot| our_starter(slot, &ours[slot])));
            continue;
        }
        installed.robot(&entrant.robot)?;
        ensure!(race.level == Level::SemiPro, "Speed Dreams' own robots race only at semi-pro");
        let entries = stock.entry(&entrant.robot).or_default();
        let (name, car) = (format!("{} {}", entrant.robot, entries.len() + 1), entrant.car_name());
        let entry = Entry { team: name.clone(), name, car, ..robot::entry(Game::SpeedDreams, 0) };
        starters
            .push(Starter { robot: entrant.robot.clone(), ..our_starter(entries.len(), &entry) });
        entries.push(entry);
    }
    // Drivers that never race keep the game from making up its own.
    for car in cars_of(race) {
        for _ in 0..DRIVERS_PER_CATEGORY {
            ours.push(Entry { car: car.clone(), ..robot::entry(Game::SpeedDreams, ours.len()) });
        }
    }
    let list = robot::list(Game::SpeedDreams, MODULE, &ours);
    scratch.write(&format!("data/drivers/{MODULE}/{MODULE}.xml"), &list)?;
    stock.iter().try_for_each(|(robot, entries)| list_stock(installed, robot, entries, scratch))?;
    Ok(starters)
}

fn list_stock(
    installed: &Installation,
    robot: &str,
    entries: &[Entry],
    scratch: &Scratch,
) -> Result<()> {
    let folder = format!("drivers/{robot}");
    scratch.link(&format!("lib/{folder}"), &installed.lib.join(&folder))?;
    let list = robot::list(Game::SpeedDreams, robot, entries);
    for root in ["data", "home"] {
        scratch.write(&format!("{root}/{folder}/{robot}.xml"), &list)?;
        for (slot, entry) in entries.iter().enumerate() {
            let own = format!("{root}/{folder}/{slot}");
            scratch.write(&format!("{own}/driver.xml"), &robot::driver_file(slot, entry))?;
            scratch.write(&format!("{own}/skill.xml"), &full_skill())?;
        }
    }
    // Some of them keep their setups in the folder of a sibling, such as `usr` for `usr_sc`.
    scratch.link_all_but(&format!("data/{folder}"), &installed.data.join(&folder), &[])?;
    let family = format!("drivers/{}", robot.split('_').next().unwrap_or(robot));
    scratch.link_all_but(&format!("data/{family}"), &installed.data.join(&family), &[])
}

fn full_skill() -> Vec<u8> {
    robot::skill_file(0.0, NEWER_THAN_ANY)
}

/// The game's own results, with what our robot saw of the race where it took part.
pub fn results(race: &Race, scratch: &Scratch, starters: &[Starter]) -> Result<Vec<CarResult>> {
    let folder = scratch.path("home/results/quickrace");
    let no_result = || scratch.last_words();
    let document = Document::read(&folder.join(names_in(&folder).pop().with_context(no_result)?))?;
    let mut tracks = document.root.sections.iter();
    let results = tracks.find_map(|track| track.section(&format!("Results/{SESSION}")));
    let ranks = results.and_then(|it| it.section("Rank")).with_context(no_result)?;
    let watched = scratch.report().unwrap_or_default().cars;
    let went_the_distance = |row: &&params::Section| match race.length {
        Length::Laps(laps) => number(row, "laps") == f64::from(laps),
        // The game does not say how many laps that made.
        Length::Km(_) => number(row, "laps") > 0.0,
    };
    let winner = ranks.sections.first().filter(went_the_distance);
    let each = starters.iter().enumerate().map(|(index, starter)| {
        let row = ranks.sections.iter().find(|row| number(row, "index") as usize == index);
        let row = row.with_context(|| format!("{} did not start", starter.name))?;
        Ok(result(starter, row, winner, watched.get(index)))
    });
    each.collect()
}

fn result(
    starter: &Starter,
    row: &params::Section,
    winner: Option<&params::Section>,
    watched: Option<&CarReport>,
) -> CarResult {
    let (laps, time) = (number(row, "laps"), number(row, "time"));
    let seen = car_result(starter, watched.unwrap_or(&CarReport::default()));
    // The results do not say who took the flag, but nobody does so before the winner.
    let outlasted = |winner| time >= number(winner, "time");
    let finished = watched.map_or(winner.is_some_and(outlasted), |_| seen.finished);
    // Laps that were driven after our last car had retired went unseen.
    let saw_all_laps = seen.laps.len() == laps as usize;
    let laps = if saw_all_laps { from_the_start(seen.laps, time) } else { Vec::new() };
    let best = if laps.is_empty() {
        Some(to_ms(number(row, "best lap time"))).filter(|&best| best > 0.0)
    } else {
        laps.iter().filter(|lap| lap.valid).map(|lap| lap.time_s).min_by(f64::total_cmp)
    };
    CarResult {
        position: row.name.parse().unwrap_or_default(),
        finished,
        time_s: finished.then_some(to_ms(time)),
        owed_s: 0.0,
        best_lap_s: best,
        damage: seen.damage.max(number(row, "damages") as f32),
        pit_stops: number(row, "pit stops") as u32,
        penalties: watched.and(seen.penalties),
        touched_wall: watched.and(seen.touched_wall),
        touched_car: watched.and(seen.touched_car),
        laps,
        ..seen
    }
}

/// The game times the first lap from the line, but the race from the start, as TORCS does both.
fn from_the_start(mut laps: Vec<LapResult>, total_s: f64) -> Vec<LapResult> {
    if let [first, others @ ..] = &mut laps[..] {
        first.time_s = to_ms(total_s - others.iter().map(|lap| lap.time_s).sum::<f64>());
    }
    laps
}

fn number(row: &params::Section, key: &str) -> f64 {
    row.attribute(key).and_then(|attribute| attribute.value.parse().ok()).unwrap_or(0.0)
}
