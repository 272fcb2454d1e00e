//! The options of `unstuck sim`.

use std::path::PathBuf;

use clap::builder::ArgPredicate;
use clap::value_parser;

use crate::catalogue::builtin;
use crate::cli::distance::Distance;
use crate::cli::entry::Entry;
use crate::cli::field::Field;
use crate::cli::replay::Replay;
use crate::cli::telemetry::Telemetry;

#[derive(Debug, clap::Args)]
#[command(mut_arg("car", |it| it.help(
    "A built-in or installed car, an XML file or a recording. With commas between several, the \
     drivers take them in turn [default: the game's usual one]"
)))]
#[command(mut_arg("cars", |it| it.default_value_if("field", ArgPredicate::IsPresent, "10")))]
pub struct Args {
    /// Built-in or installed tracks, XML or CSV files, recordings, or random:SEED; "all" is every built-in track
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = builtin::DEFAULT_TRACK)]
    pub track: Vec<String>,
    /// Play a scene of a car in trouble instead of a race, or "all"; an unknown name lists them
    #[arg(long, value_name = "NAME", conflicts_with_all = ["track", "cars", "slower", "field", "laps", "km"])]
    pub scene: Option<String>,
    #[command(flatten)]
    pub entry: Entry,
    #[command(flatten)]
    pub distance: Distance,
    /// How many of our drivers start
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100))]
    pub cars: u32,
    #[command(flatten)]
    pub field: Field,
    /// The same seed gives the drivers the same form and mistakes
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Draw the track, its walls and the first car's trail, coloured by speed
    #[arg(long, value_name = "FILE.svg|png")]
    pub picture: Option<PathBuf>,
    #[command(flatten)]
    pub telemetry: Telemetry,
    #[command(flatten)]
    pub replay: Replay,
    /// Write the picture (.svg, .png) or the replay (.html); it may be given several times
    #[arg(long, value_name = "FILE")]
    pub out: Vec<PathBuf>,
    /// Print a JSON list with one object per track
    #[arg(long)]
    pub json: bool,
}
