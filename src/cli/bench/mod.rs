//! `unstuck bench`: the measurements behind the published figures, one file each.

mod bootstrap;
mod crowds;
mod field;
mod mishaps;
mod obstacles;
mod pace;
mod pacing;
mod passing;
mod physics;
mod planning;
mod traffic;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// Whether whole fields finish, and what they touch, in seeded offline races
    Crowds(crowds::Args),
    /// Whether a close field of characters makes a race, in a game or offline
    Field(field::Args),
    /// How well a robot gets out of seeded mishaps, in a game or offline
    Mishaps(mishaps::Args),
    /// Whether it misses a car that stands, reverses or drives the wrong way, offline
    Obstacles(obstacles::Args),
    /// The offline model's physics against TORCS's, over the same races
    Physics(physics::Args),
    /// Our best laps against other robots' in the real game, and against the offline model's
    Pace(pace::Args),
    /// How closely it keeps to a lap that it is set, or to a driver whom it matches, offline
    Pacing(pacing::Args),
    /// The time lost and the touches for each pass, in offline sprints from the back of a slower field
    Passing(passing::Args),
    /// The time and memory that planning takes, by the length of the track
    Planning(planning::Args),
    /// The time that a driver takes for a tick in a full offline field
    Traffic(traffic::Args),
}

pub fn run(benchmark: &Benchmark) -> Result<()> {
    match benchmark {
        Benchmark::Crowds(args) => crowds::run(args),
        Benchmark::Field(args) => field::run(args),
        Benchmark::Obstacles(args) => obstacles::run(args),
        Benchmark::Mishaps(args) => mishaps::run(args),
        Benchmark::Physics(args) => physics::run(args),
        Benchmark::Pace(args) => pace::run(args),
        Benchmark::Pacing(args) => pacing::run(args),
        Benchmark::Passing(args) => passing::run(args),
        Benchmark::Planning(args) => planning::run(args),
        Benchmark::Traffic(args) => traffic::run(args),
    }
}
