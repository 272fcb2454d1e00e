//! What the program asks of the harness in a game that it has started, and what it gets back.
//! Both come from one build, so these files are no stored format.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use super::script::Script;
use super::stopwatch::Stopwatch;
use crate::mishap::Mishap;
use crate::plugin::guard::lock;
use crate::plugin::os;
use crate::telemetry::Destination;

/// The environment variable that names the job's folder. A user's race has none.
pub const VARIABLE: &str = "UNSTUCK_JOB";
/// The name under which TORCS must load the library for it to stand in for its physics.
#[cfg(any(feature = "cli", windows))]
pub const PHYSICS_PROXY: &str = "unstuck_physics";

const JOB: &str = "job.json";
pub const REPORT: &str = "report.json";
pub const TRACK: &str = "track.json.gz";
pub const CAR: &str = "car.json.gz";
pub const REEL: &str = "reel.json";
pub const LAYOUT: &str = "layout.txt";
pub const VERDICT: &str = "verdict.json";
pub const TRACE: &str = "trace.csv";
/// What the game is doing, in words that follow "while".
pub const PROGRESS: &str = "progress.txt";

const BETWEEN_SIGNS_OF_LIFE: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Job {
    #[serde(skip)]
    pub folder: PathBuf,
    pub task: Task,
    /// TORCS's own folder of modules, whose physics the physics proxy wraps.
    pub modules: PathBuf,
    /// The skill level that the physics proxy gives every car, by the game's number.
    pub level: i32,
    /// Its folder stands in for the one in the user's game folder.
    pub telemetry: Destination,
    /// Of the drivers' form and mistakes.
    pub seed: u64,
    /// Whether to write [`TRACK`] and [`REEL`] as well.
    pub wants_replay: bool,
    /// In Speed Dreams.
    pub guest: Option<Guest>,
}

/// A robot of the user's own, which has our slots from that one on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guest {
    pub library: PathBuf,
    pub first_slot: i32,
}

/// What our robot does in the race.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    #[default]
    Race,
    /// Writes [`TRACK`] and [`CAR`], and ends the game.
    Record,
    /// Writes the name of the game's layout to [`LAYOUT`], and ends the game.
    Identify,
    /// Follows a script in the car as it comes, writes [`TRACE`], and ends the game.
    Trace(Script),
    /// Races, while the physics proxy stages a mishap for the first car, writes [`VERDICT`] and ends the game.
    Mishap(Mishap),
    /// Races, but writes [`TRACK`] and lets the program drive the last cars on the grid.
    Clients(Clients),
    /// Races, but panics once at this time, to show that the game and the car survive that.
    PanicAt(f64),
    /// Likewise, but whenever it plans.
    PanicInPlanning,
}

/// Which cars belong to SCR clients: ours from that slot on, and so all from that place on the grid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Clients {
    pub first_slot: usize,
    pub first_car: usize,
    pub keep_stock_setup: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// In the order of the grid.
    pub cars: Vec<CarReport>,
    /// The time spent in the physics module, where the physics proxy ran.
    pub physics: Stopwatch,
}

/// How one car's race went, up to the flag.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CarReport {
    /// When it took the flag.
    pub finish_s: Option<f64>,
    pub retirement: Option<Retirement>,
    /// The time that it owes for cutting corners.
    pub cut_s: f64,
    /// Each lap's time, and whether the game counts it as valid.
    pub laps: Vec<(f64, bool)>,
    /// Of the laps that the game counts as valid.
    pub best_lap_s: Option<f64>,
    /// All that it took, repaired or not.
    pub damage: u32,
    pub pit_stops: u32,
    pub penalties: u32,
    pub touched_wall: bool,
    pub touched_car: bool,
}

/// Why the game took a car out.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Retirement {
    Wrecked,
    OutOfFuel,
    Eliminated,
}

impl Job {
    /// The job that this game was started for.
    pub fn current() -> Option<Job> {
        let folder = PathBuf::from(env::var_os(VARIABLE)?);
        let job = fs::read(folder.join(JOB)).and_then(|json| Ok(serde_json::from_slice(&json)?));
        let job = job.inspect_err(|error| log::error!("{VARIABLE} names no job: {error}")).ok()?;
        Some(Job { folder, ..job })
    }

    #[cfg(feature = "cli")]
    pub fn save(&self, folder: &std::path::Path) -> io::Result<()> {
        fs::write(folder.join(JOB), serde_json::to_vec(self)?)
    }

    /// Leaves a result for the program, which will notice if it is missing.
    pub fn deliver(&self, name: &str, contents: io::Result<Vec<u8>>) {
        if let Err(error) = contents.and_then(|bytes| fs::write(self.folder.join(name), bytes)) {
            log::error!("cannot write {name}: {error}");
        }
    }

    /// Tells the program what the game does next.
    pub fn announce(&self, activity: String) {
        self.deliver(PROGRESS, Ok(activity.into_bytes()));
    }

    /// Now and then shows the program that the race goes on.
    pub fn announce_time(&self, race_time_s: f64) {
        static LAST: Mutex<Option<Instant>> = Mutex::new(None);
        let mut last = lock(&LAST);
        if last.is_none_or(|last| last.elapsed() > BETWEEN_SIGNS_OF_LIFE) {
            *last = Some(Instant::now());
            self.announce(format!("racing, {:.2} s or more after the start", race_time_s.max(0.0)));
        }
    }

    /// Ends the game, without the exit handlers that expect it to have wound down.
    pub fn end_game(&self) -> ! {
        os::exit_at_once()
    }
}
