//! `unstuck bench field`: whether a close field of characters makes a race, offline or in a game.

mod races;
mod solos;
mod venue;

use anyhow::Result;
use clap::value_parser;

use crate::catalogue::builtin;
use crate::cli::entry::Entry;
use crate::cli::pace::Spread;
use venue::{Heat, Venue};

#[derive(clap::Args)]
pub struct Args {
    /// The races take these tracks in turn
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = "all")]
    track: Vec<String>,
    /// How many races
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=10_000))]
    races: u32,
    /// The seed of the first race. Each further one has the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// The laps of each race
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(3..=1000))]
    laps: u32,
    /// How many per cent slower the first and the last driver are
    #[arg(long, value_name = "FROM..TO", default_value = "8..11")]
    field: Spread,
    /// How many drivers
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(2..=10))]
    cars: u32,
    /// Instead, let each driver drive each race alone, for its pace, its scatter and its line
    #[arg(long)]
    alone: bool,
    /// In the offline model, with no game
    #[arg(long)]
    offline: bool,
    #[command(flatten)]
    entry: Entry,
}

pub fn run(args: &Args) -> Result<()> {
    let venue = Venue::new(&args.entry, &args.track, args.laps, args.offline)?;
    let tracks = match &venue.installed {
        Some(installed) => installed.select_tracks(&args.track)?,
        None => builtin::expand_all(&args.track).into_iter().map(str::to_owned).collect(),
    };
    let seeds = (u64::from(args.seed)..).take(args.races as usize);
    let heat = |(seed, track): (u64, &String)| Heat { track: track.clone(), seed };
    let heats: Vec<Heat> = seeds.zip(tracks.iter().cycle()).map(heat).collect();
    let paces = args.field.paces(args.cars as usize);
    if args.alone { solos::run(&venue, &heats, &paces) } else { races::run(&venue, &heats, &paces) }
}
