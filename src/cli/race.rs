//! `unstuck race`: races in the real game, without a display.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::value_parser;
use serde::Serialize;

use super::game::{Choice, Entrant, Length, Outcome, Race, Rain};
use super::progress::in_parallel;
use super::robot;
use crate::car::Level;
use crate::driver::Tuning;
use crate::params::Document;
use crate::plugin::MODULE;
use crate::plugin::job::Task;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Installed tracks, track files, or `all` [default: g-track-1 or jarama]
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., value_delimiter = ',')]
    track: Vec<String>,
    /// The car that everyone drives [default: car1-trb1 or sc-cavallo-360]
    #[arg(long, value_name = "NAME")]
    car: Option<String>,
    /// The length of the race
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..=100_000))]
    laps: u32,
    /// The length of the race in kilometres, rounded up to whole laps
    #[arg(long, value_name = "N", conflicts_with = "laps", value_parser = value_parser!(u32).range(1..=100_000))]
    km: Option<u32>,
    /// The game's own robots, which start ahead of ours
    #[arg(long, value_name = "ROBOTS", value_delimiter = ',')]
    against: Vec<String>,
    /// How many of our drivers start, each at its own pace; 0 leaves the race to the others
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(..=40))]
    cars: u8,
    /// Every car's skill level, which changes grip, damage and the pit rules
    #[arg(long, default_value = "semi-pro")]
    level: Level,
    /// The weather, in Speed Dreams
    #[arg(long, default_value = "none")]
    rain: Rain,
    /// A tuning file for our drivers
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct TrackResult {
    track: String,
    /// Of our first car, or else of the first on the grid.
    #[serde(flatten)]
    first: Outcome,
    /// Every car, by rank.
    field: Vec<Outcome>,
}

pub fn run(args: &Args) -> Result<()> {
    args.params.as_deref().map(check_tuning).transpose()?;
    let installed = args.choice.find()?;
    let car = args.car.clone().unwrap_or_else(|| robot::entry(installed.game, 0).car);
    let stock = args.against.iter().map(|robot| Entrant { robot: robot.clone(), car: car.clone() });
    let grid: Vec<_> = stock.chain((0..args.cars).map(|_| Entrant::ours(&car))).collect();
    let results = in_parallel(&installed.select_tracks(&args.track)?, |track| {
        let outcomes = installed.race(&Race {
            track: track.clone(),
            grid: grid.clone(),
            length: args.km.map_or(Length::Laps(args.laps), Length::Km),
            level: args.level,
            rain: args.rain,
            tuning: args.params.clone(),
            task: Task::Race,
        })?;
        Ok(TrackResult::new(track, outcomes))
    })?;
    if args.json {
        println!("{}", serde_json::to_string_pretty(&results)?);
    } else {
        print_table(&results);
    }
    Ok(())
}

/// Setup values can be held against the car only in the game, which reports those.
fn check_tuning(file: &Path) -> Result<()> {
    let problems = Tuning::default().apply(&Document::read(file)?, None);
    let lines: Vec<_> = problems.iter().map(ToString::to_string).collect();
    anyhow::ensure!(lines.is_empty(), "{}", lines.join("\n"));
    Ok(())
}

impl TrackResult {
    fn new(track: &str, mut field: Vec<Outcome>) -> TrackResult {
        let first = field.iter().find(|it| it.robot == MODULE).unwrap_or(&field[0]).clone();
        field.sort_by_key(|outcome| outcome.rank);
        let name = track.rsplit('/').next().unwrap_or(track).trim_end_matches(".xml");
        TrackResult { track: name.to_owned(), first, field }
    }
}

fn print_table(results: &[TrackResult]) {
    let seconds = |time: Option<f64>| time.map_or("-".to_owned(), |time| format!("{time:.2}"));
    println!(
        "track           rank  driver        laps    time s  best lap s  damage  stops  notes"
    );
    for TrackResult { track, field, .. } in results {
        for car in field {
            let Outcome { rank, driver, laps, damage, pit_stops, .. } = car;
            let (time, best) = (seconds(car.time_s), seconds(car.best_lap_s));
            let row = format!(
                "{track:<15} {rank:>4}  {driver:<13} {laps:>4} {time:>9} {best:>11} {damage:>7} \
                 {pit_stops:>6}  {}",
                notes(car)
            );
            println!("{}", row.trim_end());
        }
    }
}

fn notes(car: &Outcome) -> String {
    let notes = [
        (!car.finished, "did not finish"),
        (car.touched_wall == Some(true), "wall"),
        (car.touched_car == Some(true), "contact"),
        (car.penalties > Some(0), "penalty"),
    ];
    notes
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, note)| *note)
        .collect::<Vec<_>>()
        .join(", ")
}
