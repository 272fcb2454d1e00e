//! A race in TORCS's console mode, with the harness standing in for its physics module.

use std::env::consts::DLL_SUFFIX;

use anyhow::{Context, Result, ensure};

use super::outcome;
use super::race::{Entrant, Race, SESSION, Starter, our_starter};
use super::scratch::Scratch;
use crate::catalogue::installation::Installation;
use crate::cli::results::CarResult;
use crate::cli::robot;
use crate::harness::job::{Job, PHYSICS_PROXY};
use crate::params::xml::Section;
use crate::plugin::bindings::TORCS_SLOTS;
use crate::plugin::{Game, roster};
use crate::race::Rain;

pub fn run(installed: &Installation, race: &Race, scratch: &Scratch) -> Result<Vec<Starter>> {
    ensure!(race.rain == Rain::None, "TORCS has no rain");
    let starters = starters(installed, race, scratch)?;
    let track = scratch.lay_track(&race.track)?;
    scratch.lay_car_files(race, "data/cars", "data/categories")?;
    for folder in ["cars", "categories"] {
        scratch.link_all_but(&format!("data/{folder}"), &installed.data.join(folder), &[])?;
    }
    let manager = race.manager(track, Section::new(SESSION), &starters);
    scratch.write("home/race.xml", &manager.into_file("1.0"))?;
    let mut game = scratch.command(race)?;
    if scratch.is_in_one_folder() {
        // See the harness's stand-ins.
        for module in ["track/track", "simu/simuv2"] {
            scratch.write(&format!("data/modules/{module}{DLL_SUFFIX}"), &robot::harness()?)?;
        }
        game.args(["-r", "../home/race.xml"]);
    } else {
        let modules = Section::new("Modules").text("track", "track").text("simu", PHYSICS_PROXY);
        let engine = Section::new("Race Engine").with(modules);
        scratch.write("home/config/raceengine.xml", &engine.into_file("1.0"))?;
        let proxy = format!("lib/modules/simu/{PHYSICS_PROXY}{DLL_SUFFIX}");
        scratch.link(&proxy, &scratch.path(&scratch.library()))?;
        for (option, path) in
            [("-l", "home"), ("-L", "lib"), ("-D", "data"), ("-r", "home/race.xml")]
        {
            game.arg(option).arg(scratch.path(path));
        }
        game.env("LD_LIBRARY_PATH", installed.lib.join("lib"));
    }
    let job = Job {
        task: race.task.clone(),
        modules: installed.lib.join("modules"),
        level: Game::Torcs.level_number(race.level),
        ..Job::default()
    };
    scratch.play(game, &job, race)?;
    Ok(starters)
}

pub fn results(scratch: &Scratch, starters: &[Starter]) -> Result<Vec<CarResult>> {
    let reports = scratch.report()?.cars;
    ensure!(reports.len() == starters.len(), "not all cars started. {}", scratch.last_words());
    let mut cars: Vec<_> =
        starters.iter().zip(&reports).map(|(it, report)| outcome::car_result(it, report)).collect();
    outcome::rank(&mut cars);
    Ok(cars)
}

fn starters(installed: &Installation, race: &Race, scratch: &Scratch) -> Result<Vec<Starter>> {
    let (ours, guests) = (race.entries(Game::Torcs), race.guest_entries(Game::Torcs));
    ensure!(
        ours.len().max(guests.len()) <= TORCS_SLOTS as usize,
        "TORCS takes {TORCS_SLOTS} cars of one robot at most"
    );
    let mut starters: Vec<Starter> = Vec::new();
    for entrant in &race.grid {
        let slot = starters.iter().filter(|it| it.robot == entrant.robot).count();
        starters.push(if entrant.is_ours() {
            our_starter(slot, &ours[slot])
        } else if race.is_guest(entrant) {
            Starter { robot: entrant.robot.clone(), ..our_starter(slot, &guests[slot]) }
        } else {
            stock_starter(installed, entrant, &starters, scratch)?
        });
    }
    Ok(starters)
}

/// A stock robot's setups belong to its slots, so it starts in a slot that has the car, if it can.
fn stock_starter(
    installed: &Installation,
    entrant: &Entrant,
    before: &[Starter],
    scratch: &Scratch,
) -> Result<Starter> {
    let (robot, car) = (&entrant.robot, entrant.car_name());
    installed.robot(robot)?;
    let folder = format!("drivers/{robot}");
    scratch.link(&format!("{}/{folder}", scratch.lib()), &installed.lib.join(&folder))?;
    scratch.link(&format!("data/{folder}"), &installed.data.join(&folder))?;
    let mut slots = roster::read(&installed.data.join(format!("{folder}/{robot}.xml")))?;
    slots.retain(|slot| !before.iter().any(|it| it.robot == *robot && it.slot == slot.index));
    // Debian leaves out some of the cars that the stock robots list.
    let cars = installed.cars();
    slots.retain(|slot| cars.contains(&slot.car));
    let slot = slots.into_iter().min_by_key(|slot| slot.car != car);
    let slot =
        slot.with_context(|| format!("{robot} has too few drivers with an installed car"))?;
    Ok(Starter { robot: robot.clone(), slot: slot.index, name: slot.name, car: slot.car })
}
