//! `unstuck bench`: the measurements behind the published figures, one file each.

mod physics;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// The offline model's physics against TORCS's, over the same races
    Physics(physics::Args),
}

pub fn run(benchmark: &Benchmark) -> Result<()> {
    match benchmark {
        Benchmark::Physics(args) => physics::run(args),
    }
}
