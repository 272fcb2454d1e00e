//! The command line: one file for each command, and what they share.

// First, since its macros replace the standard ones in all that follow.
#[macro_use]
mod console;

mod arguments;
mod bench;
mod check;
mod circuit_file;
mod convert;
mod distance;
mod doctor;
mod entry;
mod export_setup;
mod field;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod game;
mod guest;
mod import_setup;
mod install;
mod interrupt;
mod layout;
mod list;
#[cfg(test)]
mod manual_tests;
mod offline;
mod output;
mod pace;
mod package;
mod page;
mod picture;
mod pit_trial;
mod plan;
mod platform;
mod progress;
mod race;
mod record;
mod replay;
mod report;
mod results;
mod robot;
mod script;
mod serve;
mod sim;
mod telemetry;
mod tune;
mod tuning_file;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A driver robot for TORCS and Speed Dreams, and an offline model to test and tune it in.
#[derive(Parser)]
#[command(name = "unstuck", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Race in the offline model, with no game
    Sim(sim::Args),
    /// Race in the real game, without a display
    Race(race::Args),
    /// Show the setup, line and corner speeds that the robot chooses, and what limits them
    Plan(plan::Args),
    /// Serve SCR clients, such as snakeoil and gym_torcs, from the offline model
    Serve(serve::Args),
    /// Find what is wrong in track, car and tuning files
    Check(check::Args),
    /// Make a track for the games from a circuit's centre line
    Convert(convert::Args),
    /// Turn one or two runs' telemetry into a page of HTML, or coach its driver
    Report(report::Args),
    /// Search for the constants and setup that lap quickest
    Tune(tune::Args),
    /// Make a tuning file of the garage's figures in another robot's setup
    ImportSetup(import_setup::Args),
    /// Give the player our setup for a car and track, where the game reads it
    ExportSetup(export_setup::Args),
    /// Capture tracks, cars or a scripted drive from the real game
    Record(record::Args),
    /// Write the robot's folder for a game
    Package(package::Args),
    /// Put the robot where the game looks for it
    Install(install::Args),
    /// Remove what `install` wrote
    Uninstall(install::Removal),
    /// Show the games, tracks, cars and robots that are found
    List(list::Args),
    /// Say which games, drivers and tuning files are found, and what is wrong with them
    Doctor(doctor::Args),
    /// Run a benchmark
    #[command(subcommand)]
    Bench(bench::Benchmark),
}

/// Runs the `unstuck` program.
#[doc(hidden)]
pub fn cli_main() -> ExitCode {
    let filter = env_logger::Env::new().filter_or("UNSTUCK_LOG", "warn");
    env_logger::Builder::from_env(filter).init();
    let outcome = match Cli::try_parse_from(arguments::split_tracks(std::env::args_os())) {
        Ok(cli) => run(cli.command),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => {
            console::note(help.print());
            Ok(())
        }
    };
    console::carry_on(outcome);
    let errors = console::finish();
    errors.iter().for_each(|error| eprintln!("error: {error}"));
    ExitCode::from(u8::from(!errors.is_empty()))
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Sim(args) => sim::run(&args),
        Command::Race(args) => race::run(&args),
        Command::Plan(args) => plan::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::ImportSetup(args) => import_setup::run(&args),
        Command::ExportSetup(args) => export_setup::run(&args),
        Command::Record(args) => record::run(&args),
        Command::Package(args) => package::run(&args),
        Command::Install(args) => install::install(&args),
        Command::Uninstall(args) => install::uninstall(&args),
        Command::List(args) => list::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Bench(benchmark) => bench::run(&benchmark),
    }
}
