//! Our best lap against the best by any of the rivals, each alone in the same car in the real
//! game; against our best lap in the offline model; and against the reference lap.

mod sweep;

use anyhow::Result;

use crate::car::Level;
use crate::catalogue::Sources;
use crate::catalogue::builtin;
use crate::cli::entry::Entry;
use crate::cli::game::{Choice, Entrant, Installation, Race};
use crate::cli::offline;
use crate::cli::progress::in_parallel;
use crate::cli::results::CarResult;
use crate::driver::Gap;
use crate::race::Rain;
use crate::sim::Pilot;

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
    #[arg(long, value_name = "ROBOT", value_delimiter = ',', required_unless_present_any = ["offline", "sweep"])]
    against: Vec<String>,
    /// Use only the offline model of the game
    #[arg(long, conflicts_with_all = ["against", "prefix", "headers"])]
    offline: bool,
    /// Only plan, for this many pairs of an installed car and track, and list the furthest from their reference laps
    #[arg(long, value_name = "PAIRS", conflicts_with_all = ["against", "offline", "car"])]
    sweep: Option<usize>,
    /// The same seed gives the same pairs [default: 1]
    #[arg(long, value_name = "N", requires = "sweep")]
    seed: Option<u64>,
}

struct Row {
    ours: CarResult,
    /// The best valid lap by a rival, and its robot.
    record: Option<(f64, String)>,
    offline: CarResult,
    gap: Gap,
}

pub fn run(args: &Args) -> Result<()> {
    let installed = (!args.offline).then(|| args.choice.find()).transpose()?;
    let car = args.car.as_deref().unwrap_or(builtin::default_car(args.choice.game));
    let tracks = match &installed {
        Some(installed) => installed.select_tracks(&args.track)?,
        None => builtin::expand_all(&args.track).into_iter().map(str::to_owned).collect(),
    };
    if let (Some(count), Some(installed)) = (args.sweep, &installed) {
        let cars = installed.cars();
        let pairs = sweep::draw(&cars, &tracks, count, args.seed.unwrap_or(1));
        return sweep::run(&pairs, LAPS, |car| entry(args, Some(installed), car));
    }
    let rows = in_parallel(&tracks, |track| measure(args, installed.as_ref(), track, car))?;
    println!(
        "{:<14}{:>9}{:>9}  {:<10}{:>6}{:>9}{:>11}",
        "track", "ours (s)", "rival", "by", "ratio", "offline", "reference"
    );
    for (track, row) in tracks.iter().zip(&rows) {
        let (record, holder) = row.record.clone().unzip();
        let [ours, record, offline, ideal] =
            [row.ours.best_lap_s, record, row.offline.best_lap_s, Some(row.gap.ideal.into())]
                .map(|seconds| figure(seconds, 2));
        let (holder, ratio) = (holder.unwrap_or_default(), figure(row.ratio(), 3));
        println!("{track:<14}{ours:>9}{record:>9}  {holder:<10}{ratio:>6}{offline:>9}{ideal:>11}");
    }
    summarise(&rows);
    if !args.offline {
        compare(&rows);
    }
    split_gap(&rows);
    Ok(())
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| format!("{value:.decimals$}"))
}

fn measure(args: &Args, installed: Option<&Installation>, track: &str, car: &str) -> Result<Row> {
    let (offline, gap) = race_offline(args, installed, track, car)?;
    let Some(installed) = installed else {
        return Ok(Row { ours: offline.clone(), record: None, offline, gap });
    };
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
    Ok(Row { ours: alone(Entrant::ours(car))?, record, offline, gap })
}

fn entry(args: &Args, installed: Option<&Installation>, car: &str) -> Entry {
    Entry {
        car: Some(car.to_owned()),
        game: Some(args.choice.game),
        rain: Rain::None,
        params: None,
        level: args.level,
        sources: Sources {
            data: installed.map(|it| it.data.clone()),
            prefix: args.choice.prefix.clone(),
        },
    }
}

fn race_offline(
    args: &Args,
    installed: Option<&Installation>,
    track: &str,
    car: &str,
) -> Result<(CarResult, Gap)> {
    let briefing = &entry(args, installed, car).briefings(&[track.to_owned()], LAPS)?[0];
    let mut race = offline::line_up(briefing, 1)?;
    race.run();
    let gap = race.entrants[0].pilot.driver().expect("our driver drives").gap();
    Ok((offline::result(&race, car).ours, gap))
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

fn summarise(rows: &[Row]) {
    let count = |holds: fn(&Row) -> bool| rows.iter().filter(|row| holds(row)).count();
    println!("\nOf {} tracks:", rows.len());
    println!("  finished {}", count(|row| row.ours.finished));
    println!("  with a valid lap {}", count(|row| row.ours.best_lap_s.is_some()));
    println!("  with no wall touched {}", count(|row| row.ours.touched_wall == Some(false)));
}

/// With the rivals, and with the offline model.
fn compare(rows: &[Row]) {
    let ratios: Vec<f64> = rows.iter().filter_map(Row::ratio).collect();
    let mean = geometric_mean(&ratios);
    println!("  ahead of every rival {}", ratios.iter().filter(|&&ratio| ratio < 1.0).count());
    let differences: Vec<f64> = rows
        .iter()
        .filter_map(|row| Some((row.offline.best_lap_s? / row.ours.best_lap_s? - 1.0).abs()))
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

fn split_gap(rows: &[Row]) {
    let loss = |ratio: fn(&Gap) -> f32| {
        let ratios: Vec<f64> = rows.iter().map(|row| ratio(&row.gap).into()).collect();
        100.0 * (geometric_mean(&ratios) - 1.0)
    };
    println!(
        "The planned lap is {:.1} % from the quasi-steady reference lap: setup {:.1}, line {:.1}, margins {:.1}, tracking {:.1}.",
        loss(|gap| gap.driven / gap.ideal),
        loss(|gap| gap.with_setup / gap.ideal),
        loss(|gap| gap.with_line / gap.with_setup),
        loss(|gap| gap.with_margins / gap.with_line),
        loss(|gap| gap.driven / gap.with_margins),
    );
}

impl Row {
    fn ratio(&self) -> Option<f64> {
        Some(self.ours.best_lap_s? / self.record.as_ref()?.0)
    }
}
