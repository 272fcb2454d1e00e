//! `unstuck race`: races in the real game, without a display.

use super::replay::Replay;
use crate::plugin::{Game, MODULE};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::builder::ArgPredicate;
use clap::{ArgGroup, value_parser};

use super::distance::Distance;
use super::field::Field;
use super::game::{Choice, Entrant, Race, Rain};
use super::guest::Guest;
use super::progress::in_parallel;
use super::telemetry::Telemetry;
use super::{arguments, results, robot, serve, tuning_file};
use crate::car::Level;
use crate::driver::Tuning;
use crate::harness::job::{Clients, Task};
use crate::params::Document;
use crate::pilot;

#[derive(clap::Args)]
#[command(mut_arg("replay", |it| it.visible_alias("out")))]
#[command(mut_arg("cars", |it| it.default_value_if("field", ArgPredicate::IsPresent, "10")))]
#[command(mut_arg("cars", |it| it.default_value_if("clients", ArgPredicate::IsPresent, "0")))]
#[command(mut_arg("seed", |it| it.help_heading(None).help(
    "The same seed gives our drivers the same form and mistakes, and SCR clients the same noise"
)))]
#[command(mut_group("serving", only_with_clients))]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Installed tracks, XML or CSV files, random:SEED, or `all` [default: g-track-1 or jarama]
    #[arg(long, value_name = "NAME|FILE", num_args = 1..)]
    track: Vec<String>,
    /// Everyone's car: an installed one or an XML file. With commas between several, the drivers take
    /// them in turn [default: car1-trb1 or sc-cavallo-360]
    #[arg(long, value_name = "NAME|FILE")]
    car: Option<String>,
    #[command(flatten)]
    distance: Distance,
    /// The game's own robots, which start ahead of ours
    #[arg(long, value_name = "ROBOTS", value_delimiter = ',')]
    against: Vec<String>,
    /// A library of your own, built with `unstuck::robot!`, whose drivers start in place of ours.
    /// `--against unstuck` then adds one of ours
    #[arg(long, value_name = "FILE", conflicts_with_all = ["slower", "field", "clients"])]
    robot: Option<PathBuf>,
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
    /// Record the other robots' cars too, in FILE.DRIVER.csv
    #[arg(long, requires = "telemetry")]
    everyone: bool,
    #[command(flatten)]
    replay: Replay,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// How many SCR clients start behind all others, each on its own UDP port of the loopback.
    /// With them, --cars is 0 unless it is given
    #[arg(long, help_heading = SCR, value_name = "N", value_parser = value_parser!(u8).range(1..=40))]
    clients: Option<u8>,
    /// The setup of the clients' cars
    #[arg(long, help_heading = SCR, value_enum, default_value_t, requires = "clients")]
    setup: ClientSetup,
    #[command(flatten, next_help_heading = SCR)]
    serving: serve::Options,
}

const SCR: &str = "SCR clients";

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum ClientSetup {
    /// The car as it comes, as under SCR
    #[default]
    Stock,
    /// The one that unstuck chooses for the race
    Unstuck,
}

/// The seed is our drivers' as well.
fn only_with_clients(serving: ArgGroup) -> ArgGroup {
    let options = serving.get_args().filter(|&id| id != "seed");
    ArgGroup::new(serving.get_id()).multiple(true).args(options).requires("clients")
}

pub fn run(args: &Args) -> Result<()> {
    let mut classes = args.car.as_deref().map(arguments::items).unwrap_or_default();
    let own = args.field.size(args.cars.into(), classes.len())?;
    let cars = own + usize::from(args.clients.unwrap_or(0));
    ensure!(
        cars > 0 || !(args.telemetry.is_asked_for() || args.params.is_some()),
        "--telemetry and --params are for our drivers, and --cars 0 starts none"
    );
    ensure!(own <= 40, "--slower has {own} figures, and a race has at most 40 of our cars");
    ensure!(cars <= 40, "a race has at most 40 of our cars and clients together");
    let guest = args.robot.as_deref().map(Guest::read).transpose()?;
    let subject = guest.as_ref().map_or(MODULE, |guest| &guest.name);
    if guest.is_some() {
        ensure!(cars > 0, "--cars 0 starts no driver of --robot");
        ensure!(
            args.against.iter().all(|robot| robot != subject),
            "--robot and --against both name {subject}; --cars starts more of its drivers"
        );
    }
    let params = args.params.as_deref();
    let checked = params.map(|file| check_tuning(file, guest.is_some())).transpose();
    checked.map_err(|error| tuning_file::suggest_import(error, params))?;
    let installed = args.choice.find()?;
    if classes.is_empty() {
        classes.push(robot::entry(installed.game, 0).car);
    }
    classes.iter().try_for_each(|car| installed.vet_car(car))?;
    let rivals = args.against.iter().map(String::as_str).zip(classes.iter().cycle());
    let ours = std::iter::repeat_n(subject, cars).zip(classes.iter().cycle());
    let entrant = |(robot, car): (&str, &String)| Entrant { robot: robot.into(), car: car.clone() };
    let grid: Vec<_> = rivals.chain(ours).map(entrant).collect();
    let tracks = installed.select_tracks(&args.track)?;
    let mut recording = args.telemetry.begin_for(subject, tracks.len(), cars)?;
    if args.everyone {
        recording.include_others()?;
    }
    let replay = args.replay.claim(tracks.len())?;
    let is_watched = installed.game == Game::Torcs || cars > 0;
    ensure!(
        replay.is_none() || is_watched,
        "in Speed Dreams, --replay needs one of our cars in the race"
    );
    let clients = args.clients.map(|_| Clients {
        first_slot: own + args.against.iter().filter(|robot| *robot == MODULE).count(),
        first_car: args.against.len() + own,
        keep_stock_setup: args.setup == ClientSetup::Stock,
    });
    let race = |track: &String| Race {
        track: track.clone(),
        grid: grid.clone(),
        length: args.distance.into(),
        level: args.level,
        rain: args.rain,
        guest: guest.clone(),
        tuning: args.params.clone(),
        paces: args.field.paces(own),
        seed: args.serving.seed,
        task: clients.map_or(Task::Race, Task::Clients),
        telemetry: recording.destination.clone(),
        replay: replay.map(Path::to_owned),
    };
    let results = match (clients, &tracks[..]) {
        (None, _) => in_parallel(&tracks, |track| installed.race(&race(track)))?,
        (Some(_), [track]) => vec![serve::in_game::race(&installed, &race(track), &args.serving)?],
        _ => bail!("--clients takes one track, and {} are given", tracks.len()),
    };
    recording.keep();
    Ok(results::print(&results, args.json)?)
}

/// Setup values can be held against the car only in the game, and a guest's constants against its
/// pilot. The game reports those.
fn check_tuning(file: &Path, is_for_guest: bool) -> Result<()> {
    let mut document = Document::read(file)?;
    document.root.sections.retain(|it| !(is_for_guest && it.name == pilot::SECTION));
    let problems = Tuning::default().apply(&document, None);
    let lines: Vec<_> = problems.iter().map(ToString::to_string).collect();
    ensure!(lines.is_empty(), "{}", lines.join("\n"));
    Ok(())
}
