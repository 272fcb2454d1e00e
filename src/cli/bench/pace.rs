//! Our best lap against the best by any of the rivals, each alone in the same car in the real
//! game; and in TORCS, against our best lap in the offline model.

use anyhow::Result;

use crate::car::{Conditions, Level};
use crate::catalogue::{self, builtin};
use crate::cli::game::{Choice, Entrant, Installation, Race};
use crate::cli::progress::in_parallel;
use crate::cli::results::CarResult;
use crate::cli::{entry, robot};
use crate::driver::{Briefing, Tuning};
use crate::plugin::Game;
use crate::race::{Event, Rules};

const LAPS: u32 = 3;
/// The offline model agrees with the game when their best laps differ by less than this share.
const AGREEMENT: f64 = 0.02;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Installed tracks, or `all`
    #[arg(long, value_name = "NAME", num_args = 1.., default_value = "all")]
    track: Vec<String>,
    /// An installed car [default: that of our first driver]
    #[arg(long, value_name = "NAME")]
    car: Option<String>,
    /// The skill level of every car
    #[arg(long, value_enum, default_value_t)]
    level: Level,
    /// The rivals. Those that have no driver for the car are left out
    #[arg(long, value_name = "ROBOT", value_delimiter = ',', required = true)]
    against: Vec<String>,
}

struct Row {
    ours: CarResult,
    /// The best valid lap by a rival, and its robot.
    record: Option<(f64, String)>,
    offline: Option<f64>,
}

pub fn run(args: &Args) -> Result<()> {
    let installed = args.choice.find()?;
    let car = args.car.clone().unwrap_or_else(|| robot::entry(installed.game, 0).car);
    let tracks = installed.select_tracks(&args.track)?;
    let rows = in_parallel(&tracks, |track| measure(args, &installed, track, &car))?;
    println!(
        "{:<14}{:>9}{:>9}  {:<10}{:>6}{:>9}",
        "track", "ours (s)", "rival", "by", "ratio", "offline"
    );
    for (track, row) in tracks.iter().zip(&rows) {
        let (record, holder) = row.record.clone().unzip();
        let [ours, record, offline] =
            [row.ours.best_lap_s, record, row.offline].map(|seconds| figure(seconds, 2));
        let (holder, ratio) = (holder.unwrap_or_default(), figure(row.ratio(), 3));
        println!("{track:<14}{ours:>9}{record:>9}  {holder:<10}{ratio:>6}{offline:>9}");
    }
    summarise(&rows);
    Ok(())
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| format!("{value:.decimals$}"))
}

fn measure(args: &Args, installed: &Installation, track: &str, car: &str) -> Result<Row> {
    let alone = |entrant| {
        let race = Race { grid: vec![entrant], level: args.level, ..Race::alone(track, car, LAPS) };
        installed.race(&race).map(|result| result.ours)
    };
    let mut record: Option<(f64, String)> = None;
    for robot in &args.against {
        let rival = alone(Entrant { robot: robot.clone(), car: car.to_owned() })?;
        let lap = rival
            .best_lap_s
            .filter(|&lap| rival.car == car && record.as_ref().is_none_or(|best| lap < best.0));
        record = lap.map(|lap| (lap, robot.clone())).or(record);
    }
    let is_recorded =
        installed.game == Game::Torcs && builtin::track_names().any(|name| name == track);
    let offline = if is_recorded { best_lap_offline(track, car, args.level)? } else { None };
    Ok(Row { ours: alone(Entrant::ours(car))?, record, offline })
}

fn best_lap_offline(track: &str, car: &str, level: Level) -> Result<Option<f64>> {
    let briefing = Briefing {
        track: catalogue::track(track, None)?.into(),
        car: catalogue::car(car, None)?,
        conditions: Conditions::torcs(level),
        event: Event::race(LAPS, Rules::TORCS),
        tuning: Tuning::default(),
    };
    let mut race = entry::line_up(&briefing, 1)?;
    race.run();
    Ok(race.entrants[0].timing.best_lap())
}

fn summarise(rows: &[Row]) {
    let count = |holds: fn(&Row) -> bool| rows.iter().filter(|row| holds(row)).count();
    let ratios: Vec<f64> = rows.iter().filter_map(Row::ratio).collect();
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("\nOf {} tracks:", rows.len());
    println!("  finished {}", count(|row| row.ours.finished));
    println!("  with a valid lap {}", count(|row| row.ours.best_lap_s.is_some()));
    println!("  with no wall touched {}", count(|row| row.ours.touched_wall == Some(false)));
    println!(
        "  ahead of every rival {}",
        count(|row| row.ratio().is_some_and(|ratio| ratio < 1.0))
    );
    let differences: Vec<f64> = rows
        .iter()
        .filter_map(|row| Some((row.offline? / row.ours.best_lap_s? - 1.0).abs()))
        .collect();
    if let Some(worst) = differences.iter().copied().reduce(f64::max) {
        let agreeing = differences.iter().filter(|&&difference| difference < AGREEMENT).count();
        println!(
            "  offline within {} % of the game {agreeing}, at worst {:.2} % off",
            100.0 * AGREEMENT,
            100.0 * worst
        );
    }
    match ratios.len() {
        0 => println!("There is no ratio: on no track did we and a rival both set a valid lap."),
        tracks => println!("The ratio is {mean:.3}, in the geometric mean over {tracks} tracks."),
    }
}

impl Row {
    fn ratio(&self) -> Option<f64> {
        Some(self.ours.best_lap_s? / self.record.as_ref()?.0)
    }
}
