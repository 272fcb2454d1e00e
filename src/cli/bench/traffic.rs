//! The time that a driver takes for a tick in a full field, whose slowest cars start in front.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow};
use clap::value_parser;

use crate::car::Controls;
use crate::cli::entry::Entry;
use crate::driver::{Briefing, Driver};
use crate::race::{Service, View};
use crate::sim::{Outcome, Pilot, Race};

/// From the front of the grid to its back, so that there is passing all race long.
const PACES: [f32; 4] = [0.7, 0.8, 0.9, 1.0];

#[derive(clap::Args)]
pub struct Args {
    /// Built-in tracks, track files, or `all`
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = "g-track-2")]
    track: Vec<String>,
    /// The size of the field
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u32).range(1..=100))]
    cars: u32,
    /// The length of the race
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..=1000))]
    laps: u32,
    #[command(flatten)]
    entry: Entry,
}

struct Timed {
    driver: Driver,
    /// Of each tick, in microseconds.
    ticks: Vec<f32>,
}

impl Pilot for Timed {
    fn drive(&mut self, view: &View) -> Controls {
        let start = Instant::now();
        let controls = self.driver.drive(view);
        self.ticks.push(1e6 * start.elapsed().as_secs_f32());
        controls
    }

    fn pit_service(&mut self, view: &View) -> Service {
        self.driver.pit_service(view)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let briefings = args.entry.briefings(&args.track, args.laps)?;
    println!(
        "{:<14}{:>5}{:>10}{:>13}{:>14}{:>13}",
        "track", "cars", "finished", "mean damage", "mean tick µs", "99 % tick µs"
    );
    for briefing in briefings {
        let mut race = line_up(&briefing, args.cars as usize)?;
        race.run();
        let (cars, field) = (args.cars, &race.entrants);
        let finished =
            field.iter().filter(|it| it.timing.outcome == Some(Outcome::Finished)).count();
        let damage = field.iter().map(|it| it.vehicle.damage).sum::<f32>() / cars as f32;
        let mut ticks: Vec<f32> = field.iter().flat_map(|it| &it.pilot.ticks).copied().collect();
        ticks.sort_unstable_by(f32::total_cmp);
        let mean = ticks.iter().copied().map(f64::from).sum::<f64>() / ticks.len() as f64;
        let (track, slow) = (briefing.track.name(), ticks[ticks.len() * 99 / 100]);
        println!("{track:<14}{cars:>5}{finished:>10}{damage:>13.0}{mean:>14.1}{slow:>13.1}");
    }
    Ok(())
}

fn line_up(briefing: &Briefing, cars: usize) -> Result<Race<Timed>> {
    let at_pace = |pace: &f32| {
        let mut briefing = briefing.clone();
        briefing.tuning.driver.pace *= pace;
        Driver::new(briefing).map_err(|cause| anyhow!(cause))
    };
    let drivers = PACES.iter().map(at_pace).collect::<Result<Vec<_>>>()?;
    let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
    for from_back in (0..cars).rev() {
        let driver = &drivers[drivers.len() - 1 - from_back * drivers.len() / cars];
        race.enter(Timed { driver: driver.clone(), ticks: Vec::new() }, driver.spec());
    }
    Ok(race)
}
