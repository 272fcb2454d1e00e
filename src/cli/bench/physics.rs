//! Times the offline model's physics and TORCS's, with our driver alone in the same races. The
//! driver's own time is left out of both. The offline time includes the race rules, TORCS's does not.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::car::{Conditions, Level};
use crate::catalogue::{self, builtin};
use crate::cli::game::{Installation, Race};
use crate::cli::{offline, robot};
use crate::driver::{Briefing, Tuning};
use crate::harness::stopwatch::Stopwatch;
use crate::plugin::Game;
use crate::race::{Event, Rules};

const LAPS: u32 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Built-in tracks, or `all`
    #[arg(long, value_name = "NAME", num_args = 1..)]
    #[arg(default_values = ["g-track-1", "aalborg", "dirt-3", "michigan", "alpine-2"])]
    track: Vec<String>,
    /// Where TORCS is installed [default: looked for]
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let torcs = Installation::find(Game::Torcs, args.prefix.as_deref())?;
    let car = robot::entry(Game::Torcs, 0).car;
    let tracks = builtin::expand_all(&args.track);
    println!("Microseconds of physics per second of racing\n");
    println!("{:<14}{:>8}{:>9}{:>7}", "track", "TORCS", "offline", "ratio");
    let mut log_ratios = 0.0;
    // One race at a time, so that they do not compete for the cores.
    for track in &tracks {
        let in_game = torcs.run(&Race::alone(track, &car, LAPS))?.report()?.physics;
        let [in_game, offline] = [in_game, race_offline(track, &car)?].map(microseconds_per_second);
        println!("{track:<14}{in_game:>8.0}{offline:>9.0}{:>7.2}", in_game / offline);
        log_ratios += (in_game / offline).ln();
    }
    let mean = (log_ratios / tracks.len() as f64).exp();
    println!("\nThe offline physics is {mean:.2} times as fast, in the geometric mean.");
    Ok(())
}

fn race_offline(track: &str, car: &str) -> Result<Stopwatch> {
    let briefing = Briefing {
        track: Arc::new(catalogue::track(track, None)?),
        car: catalogue::car(car, None)?,
        conditions: Conditions::torcs(Level::default()),
        event: Event::race(LAPS, Rules::TORCS),
        tuning: Tuning::default(),
    };
    let mut race = offline::line_up(&briefing, 1)?;
    let mut stopwatch = Stopwatch::default();
    while !race.is_over() {
        race.ask_pilots();
        stopwatch.time(|| {
            let before = race.time();
            race.move_cars();
            race.time() - before
        });
    }
    Ok(stopwatch)
}

fn microseconds_per_second(stopwatch: Stopwatch) -> f64 {
    1e6 * stopwatch.spent_s / stopwatch.simulated_s
}
