//! Offline: how closely our driver keeps to a lap that it is set, and to a driver whom it matches.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use crate::cli::entry::Entry;
use crate::driver::{Briefing, Driver, Notebook};
use crate::sim::Race;

const LAPS: u32 = 3;
const MATCHED_LAPS: u32 = 10;
/// The rival's lap is one of these shares slower than our best until half way, and then the other: 5 % apart.
const RIVAL: [f32; 2] = [0.12, 0.176];
/// What counts as a hit: in per cent of the lap, and in seconds at the flag.
const NEAR: f64 = 0.5;
const CLOSE: f64 = 3.0;

#[derive(clap::Args)]
pub struct Args {
    /// Built-in tracks, track files, or `all`
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = "all")]
    track: Vec<String>,
    /// How many per cent slower it is asked to lap
    #[arg(long, value_name = "PER_CENT,…", value_delimiter = ',', default_value = "2,10,25", value_parser = crate::cli::pace::per_cent)]
    slower: Vec<f32>,
    /// Instead, match a driver who slows by 5 % in mid-race, and then one who quickens
    #[arg(long = "match", conflicts_with = "slower")]
    matching: bool,
    #[command(flatten)]
    entry: Entry,
}

/// How far it was off, and whether it touched a wall. It is not a number if there was no result.
type Miss = (f64, bool);

pub fn run(args: &Args) -> Result<()> {
    let (laps, bar, unit) =
        if args.matching { (MATCHED_LAPS, CLOSE, "s") } else { (LAPS, NEAR, "%") };
    let briefings = args.entry.briefings(&args.track, laps)?;
    let measure = |it| if args.matching { gaps(it) } else { errors(it, &args.slower) };
    let rows: Vec<Vec<Miss>> = briefings.par_iter().map(measure).collect::<Result<_>>()?;
    for (briefing, row) in briefings.iter().zip(&rows) {
        let cell = |&(miss, wall): &Miss| {
            format!("{miss:>+8.2} {unit} {:<4}", if wall { "wall" } else { "" })
        };
        let cells: String = row.iter().map(cell).collect();
        println!("{:<14}{}", briefing.track.name(), cells.trim_end());
    }
    let all = rows.concat();
    let hits = all.iter().filter(|(miss, _)| miss.abs() <= bar).count();
    let worst = all.iter().map(|(miss, _)| miss.abs()).fold(0.0, f64::max);
    let walls = all.iter().filter(|&&(_, wall)| wall).count();
    println!(
        "Of {} races, {hits} were within {bar} {unit}, the worst was {worst:.2} {unit} off, and {walls} touched a wall.",
        all.len()
    );
    Ok(())
}

fn driver(briefing: &Briefing, notebook: &Notebook, slower: f32, rival: bool) -> Result<Driver> {
    let mut briefing = briefing.clone();
    (briefing.tuning.driver.slower, briefing.tuning.rival) = (slower, rival.then(String::new));
    Driver::sharing(briefing, notebook)
        .map_err(|cause| anyhow!("the car cannot be driven: {cause}"))
}

fn grid(briefing: &Briefing, drivers: &[&Driver]) -> Race<Driver> {
    let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
    drivers.iter().for_each(|&driver| race.enter(driver.clone(), driver.spec()));
    race
}

/// Of its best lap against its best at full pace.
fn errors(briefing: &Briefing, per_cents: &[f32]) -> Result<Vec<Miss>> {
    let notebook = Notebook::default();
    let best_lap = |driver: &Driver| {
        let mut race = grid(briefing, &[driver]);
        race.run();
        let timing = &race.entrants[0].timing;
        (timing.best_lap().unwrap_or(f64::NAN), timing.touched_wall)
    };
    let quickest = driver(briefing, &notebook, 0.0, false)?;
    let best = best_lap(&quickest).0;
    let error = |&asked: &f32| {
        let (lap, wall) = best_lap(&driver(briefing, &notebook, 0.01 * asked, false)?);
        Ok((100.0 * (lap / best - 1.0) - f64::from(asked), wall))
    };
    per_cents.iter().map(error).collect()
}

/// How long after the rival it finishes, from behind it on the grid.
fn gaps(briefing: &Briefing) -> Result<Vec<Miss>> {
    let notebook = Notebook::default();
    let mut ours = driver(briefing, &notebook, 0.0, true)?;
    ours.match_with(0);
    let [quick, slow] = RIVAL.map(|slower| driver(briefing, &notebook, slower, false));
    let (quick, slow) = (quick?, slow?);
    let gap = |[first, then]: [&Driver; 2]| {
        let mut race = grid(briefing, &[first, &ours]);
        while !race.is_over() && race.entrants[0].timing.lap() <= MATCHED_LAPS / 2 {
            race.tick();
        }
        race.entrants[0].pilot = then.clone();
        race.run();
        let [rival, ours] = [0, 1].map(|car| &race.entrants[car].timing);
        let is_level = rival.laps.len() == ours.laps.len();
        (
            if is_level { ours.total_time() - rival.total_time() } else { f64::NAN },
            ours.touched_wall,
        )
    };
    Ok([[&quick, &slow], [&slow, &quick]].map(gap).into())
}
