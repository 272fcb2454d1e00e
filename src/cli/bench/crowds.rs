//! The soak for whole fields: seeded offline races of 10 to 40 of our drivers, with equal or spread
//! paces, a blocked road or stops on one lap.

use anyhow::{Result, anyhow};
use clap::value_parser;
use rayon::prelude::*;

use crate::cli::entry::Entry;
use crate::driver::Notebook;
use crate::sim::trials::{Crowd, CrowdOutcome};

/// Enough for a stop, and for the flag to fall on a field that is still busy.
const LAPS: u32 = 2;

#[derive(clap::Args)]
pub struct Args {
    /// Built-in tracks, track files, or `all`. The races take them in turn
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = "all")]
    track: Vec<String>,
    /// How many races
    #[arg(long, value_name = "N", default_value_t = 38, value_parser = value_parser!(u32).range(1..=10_000))]
    races: u32,
    /// The seed of the first race. Each further one has the next
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// The most cars in a race
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u32).range(1..=40))]
    cars: u32,
    #[command(flatten)]
    entry: Entry,
}

pub fn run(args: &Args) -> Result<()> {
    let briefings = args.entry.briefings(&args.track, LAPS)?;
    println!(
        "{:<14}{:>5}{:>10}{:>9}{:>11}{:>8}",
        "track", "seed", "stranded", "touched", "penalised", "damage"
    );
    let race = |index: u32| -> Result<CrowdOutcome> {
        let briefing = &briefings[index as usize % briefings.len()];
        let seed = u64::from(args.seed) + u64::from(index);
        let crowd = Crowd::draw(seed).of_at_most(args.cars as usize);
        let outcome = crowd.race(briefing, &Notebook::default()).map_err(|cause| anyhow!(cause))?;
        let CrowdOutcome { stranded, touched, penalised, mean_damage, .. } = outcome;
        let track = briefing.track.name();
        println!(
            "{track:<14}{seed:>5}{stranded:>10}{touched:>9}{penalised:>11}{mean_damage:>8.0}  {crowd}"
        );
        Ok(outcome)
    };
    let outcomes = (0..args.races).into_par_iter().map(race).collect::<Result<Vec<_>>>()?;
    let total = |count: fn(&CrowdOutcome) -> usize| outcomes.iter().map(count).sum::<usize>();
    println!(
        "of {} cars, {} did not finish, {} touched another and {} had a penalty",
        total(|it| it.cars),
        total(|it| it.stranded),
        total(|it| it.touched),
        total(|it| it.penalised)
    );
    Ok(())
}
