//! Offline meetings with a car that stands, reverses or drives the wrong way.

use anyhow::{Result, anyhow};
use clap::value_parser;
use rayon::prelude::*;

use crate::cli::entry::Entry;
use crate::driver::{Briefing, Driver};
use crate::sim::trials::{Meeting, Obstacle, meet_obstacles};

/// The meetings are spread over the first lap, and the last has to end before the flag.
const LAPS: u32 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Built-in tracks, track files, or `all`
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = "all")]
    track: Vec<String>,
    /// How many meetings on each track
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..=10_000))]
    cases: u32,
    /// Deals the places, lines and speeds
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    entry: Entry,
}

pub fn run(args: &Args) -> Result<()> {
    let briefings = args.entry.briefings(&args.track, LAPS)?;
    let meet = |briefing: &Briefing| -> Result<Vec<Meeting>> {
        let driver = Driver::new(briefing.clone()).map_err(|cause| anyhow!(cause))?;
        Ok(meet_obstacles(briefing, &driver, args.cases as usize, args.seed))
    };
    let by_track = briefings.par_iter().map(meet).collect::<Result<Vec<_>>>()?;
    for (briefing, meetings) in briefings.iter().zip(&by_track) {
        for meeting in meetings {
            let Some(fault) = meeting.fault() else { continue };
            let (track, kind) = (briefing.track.name(), meeting.obstacle.name());
            let (distance, offset) = (meeting.distance, meeting.offset);
            println!(
                "{track}: {kind} at {distance:.0} m, {offset:.1} m left of the middle: {fault}"
            );
        }
    }
    println!("{:<11}{:>6}{:>9}{:>10}{:>8}", "", "cases", "hit car", "hit wall", "got by");
    let meetings = by_track.concat();
    for obstacle in Obstacle::ALL {
        let count = |is_so: fn(&Meeting) -> bool| {
            meetings.iter().filter(|it| it.obstacle == obstacle && is_so(it)).count()
        };
        println!(
            "{:<11}{:>6}{:>9}{:>10}{:>8}",
            obstacle.name(),
            count(|_| true),
            count(|it| it.hit_car),
            count(|it| it.hit_wall),
            count(|it| it.got_by)
        );
    }
    Ok(())
}
