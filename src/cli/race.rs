//! `unstuck race`: races in the real game, without a display.

use super::replay::Replay;
use crate::plugin::Game;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::value_parser;

use super::distance::Distance;
use super::entry::Telemetry;
use super::field::Field;
use super::game::{Choice, Entrant, Race, Rain};
use super::progress::in_parallel;
use super::{import_setup, results, robot};
use crate::car::Level;
use crate::driver::Tuning;
use crate::harness::job::Task;
use crate::params::Document;

#[derive(clap::Args)]
#[command(mut_arg("replay", |it| it.visible_alias("out")))]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Installed tracks, XML or CSV files, random:SEED, or `all` [default: g-track-1 or jarama]
    #[arg(long, value_name = "NAME|FILE", num_args = 1..)]
    track: Vec<String>,
    /// Everyone's car: an installed one or an XML file [default: car1-trb1 or sc-cavallo-360]
    #[arg(long, value_name = "NAME|FILE")]
    car: Option<String>,
    #[command(flatten)]
    distance: Distance,
    /// The game's own robots, which start ahead of ours
    #[arg(long, value_name = "ROBOTS", value_delimiter = ',')]
    against: Vec<String>,
    /// How many of our drivers start, each at its own pace; 0 leaves the race to the others
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(..=40))]
    cars: u8,
    #[command(flatten)]
    field: Field,
    /// Every car's skill level, which changes grip, damage and the pit rules
    #[arg(long, default_value = "semi-pro")]
    level: Level,
    /// The weather, in Speed Dreams
    #[arg(long, default_value = "none")]
    rain: Rain,
    /// A tuning file for our drivers
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    #[command(flatten)]
    telemetry: Telemetry,
    #[command(flatten)]
    replay: Replay,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        args.cars > 0 || !(args.telemetry.is_asked_for() || args.params.is_some()),
        "--telemetry and --params are for our drivers, and --cars 0 starts none"
    );
    let cars = args.field.size(args.cars.into());
    ensure!(cars <= 40, "--slower has {cars} figures, and a race has at most 40 of our cars");
    let params = args.params.as_deref();
    params.map(check_tuning).transpose().map_err(|error| import_setup::suggest(error, params))?;
    let installed = args.choice.find()?;
    let car = args.car.clone().unwrap_or_else(|| robot::entry(installed.game, 0).car);
    installed.vet_car(&car)?;
    let stock = args.against.iter().map(|robot| Entrant { robot: robot.clone(), car: car.clone() });
    let grid: Vec<_> = stock.chain((0..cars).map(|_| Entrant::ours(&car))).collect();
    let tracks = installed.select_tracks(&args.track)?;
    let recording = args.telemetry.begin(tracks.len(), cars)?;
    let replay = args.replay.claim(tracks.len())?;
    let is_watched = installed.game == Game::Torcs || args.cars > 0;
    ensure!(
        replay.is_none() || is_watched,
        "in Speed Dreams, --replay needs one of our cars in the race"
    );
    let results = in_parallel(&tracks, |track| {
        installed.race(&Race {
            track: track.clone(),
            grid: grid.clone(),
            length: args.distance.into(),
            level: args.level,
            rain: args.rain,
            tuning: args.params.clone(),
            slower: args.field.slower.clone(),
            task: Task::Race,
            telemetry: recording.destination.clone(),
            replay: replay.map(Path::to_owned),
        })
    })?;
    recording.keep();
    Ok(results::print(&results, args.json)?)
}

/// Setup values can be held against the car only in the game, which reports those.
fn check_tuning(file: &Path) -> Result<()> {
    let problems = Tuning::default().apply(&Document::read(file)?, None);
    let lines: Vec<_> = problems.iter().map(ToString::to_string).collect();
    ensure!(lines.is_empty(), "{}", lines.join("\n"));
    Ok(())
}
