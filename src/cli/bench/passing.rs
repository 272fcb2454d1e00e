//! Offline sprints from the back of a slower field: what each pass costs, with the uncertainty of
//! that, and whether one tuning file does better than another on the same seeds.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::value_parser;
use rayon::prelude::*;

use super::bootstrap;
use crate::cli::distance::Distance;
use crate::cli::entry::Entry;
use crate::driver::{Briefing, Driver, Notebook};
use crate::sim::trials::{Field, Tally};

#[derive(clap::Args)]
pub struct Args {
    /// Built-in tracks, track files, or `all`
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = "all")]
    track: Vec<String>,
    /// How many cars start ahead of ours
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u32).range(1..=39))]
    rivals: u32,
    /// The rivals also brake early, cross the road, spin and reverse, as people do
    #[arg(long)]
    mistakes: bool,
    /// How many sprints on each track
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..=1000))]
    sprints: u32,
    /// Deals the grids, and the rivals' paces, lines and mistakes
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Another tuning file, to compare with on the same seeds
    #[arg(long, value_name = "FILE")]
    versus: Option<PathBuf>,
    #[command(flatten)]
    distance: Distance,
    #[command(flatten)]
    entry: Entry,
}

/// A figure of a sprint, and for how many passes it is given.
struct Rate {
    name: &'static str,
    passes: f64,
    of: fn(&Tally) -> f64,
}

const RATES: [Rate; 5] = [
    Rate { name: "lost_s", passes: 1.0, of: |it| it.lost_s },
    Rate { name: "touches", passes: 100.0, of: |it| it.touches.into() },
    Rate { name: "ran_into", passes: 100.0, of: |it| it.ran_into.into() },
    Rate { name: "close_calls", passes: 100.0, of: |it| it.close_calls.into() },
    Rate { name: "walls", passes: 100.0, of: |it| it.walls.into() },
];

/// One seed, driven with our tuning and with the other.
#[derive(Clone, Copy)]
struct Pair {
    ours: Tally,
    theirs: Tally,
}

impl Rate {
    fn over(&self, sprints: impl Iterator<Item = Tally>) -> f64 {
        let total = sprints.fold(Tally::default(), Tally::plus);
        self.passes * (self.of)(&total) / f64::from(total.passes.max(1))
    }
}

pub fn run(args: &Args) -> Result<()> {
    let briefings = args.entry.briefings(&args.track, args.distance)?;
    let by_track = briefings.par_iter().map(|it| sprints(it, args)).collect::<Result<Vec<_>>>()?;
    println!(
        "{:<14}{:>7}{:>8}{:>9}{:>10}{:>7}",
        "track", "passes", "lost s", "touches", "ran into", "walls"
    );
    for (briefing, pairs) in briefings.iter().zip(&by_track) {
        let Tally { passes, lost_s, touches, ran_into, walls, .. } =
            pairs.iter().map(|pair| pair.ours).fold(Tally::default(), Tally::plus);
        let track = briefing.track.name();
        println!("{track:<14}{passes:>7}{lost_s:>8.1}{touches:>9}{ran_into:>10}{walls:>7}");
    }
    let pairs = by_track.concat();
    println!("\n{} sprints, with 95 % intervals:", pairs.len());
    for rate in &RATES {
        let ours = |pairs: &[Pair]| rate.over(pairs.iter().map(|pair| pair.ours));
        let [least, most] = bootstrap::interval(&pairs, ours);
        let (name, passes) = (rate.name, rate.passes);
        print!("{name:<12}{:>7.2} ({least:.2} to {most:.2}) in {passes:>3} passes", ours(&pairs));
        if args.versus.is_some() {
            let change = |pairs: &[Pair]| ours(pairs) - rate.over(pairs.iter().map(|it| it.theirs));
            let [least, most] = bootstrap::interval(&pairs, change);
            print!("  change {least:+.2} to {most:+.2}: {}", verdict(least, most));
        }
        println!();
    }
    Ok(())
}

fn verdict(least: f64, most: f64) -> &'static str {
    if most < 0.0 {
        "better"
    } else if least > 0.0 {
        "worse"
    } else {
        "no difference shown"
    }
}

fn sprints(briefing: &Briefing, args: &Args) -> Result<Vec<Pair>> {
    let notebook = Notebook::default();
    let with_tuning = |params: Option<PathBuf>| -> Result<Briefing> {
        let tuning = Entry { params, ..args.entry.clone() }.tuning(&briefing.car)?;
        Ok(Briefing { tuning, ..briefing.clone() })
    };
    let plan = |briefing| Driver::sharing(briefing, &notebook).map_err(|cause| anyhow!(cause));
    let ours = plan(briefing.clone())?;
    let theirs = args.versus.clone().map(|file| plan(with_tuning(Some(file))?)).transpose()?;
    // The rivals are the same whatever the tuning.
    let field = Field::new(&with_tuning(None)?, &notebook, args.rivals as usize, args.mistakes);
    let field = field.map_err(|cause| anyhow!(cause))?;
    let mut dice =
        fastrand::Rng::with_seed(args.seed ^ u64::from(briefing.track.length().to_bits()));
    let pair = |seed: u64| Pair {
        ours: field.sprint(&ours, seed),
        theirs: theirs.as_ref().map(|theirs| field.sprint(theirs, seed)).unwrap_or_default(),
    };
    Ok((0..args.sprints).map(|_| pair(dice.u64(..))).collect())
}
