//! `unstuck record`: captures tracks, cars and scripted drives as the game hands them to the robot.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::game::{Choice, Installation, Race, expand_all};
use super::progress::in_parallel;
use super::{console, output, robot, script};
use crate::harness::job::{self, Task};
use crate::harness::script::TRACE_COLUMNS;

const TRACE_HEADING: &str = "# unstuck trace 1";
/// A script ends the race long before these do.
const LAPS: u32 = 100;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Installed tracks, track files, or `all`: each is written to DIR/tracks/NAME.json.gz
    #[arg(long, value_name = "NAME|FILE", num_args = 1..)]
    track: Vec<String>,
    /// Installed cars, car files, or `all`: each is written to DIR/cars/NAME.json.gz
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., value_delimiter = ',')]
    car: Vec<String>,
    /// Drive by a script instead, and write DIR/traces/CAR-SCRIPT.csv for each car
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

/// One run of the game, and the file to keep of it.
struct Capture {
    race: Race,
    delivered: &'static str,
    heading: String,
    path: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let installed = args.choice.find()?;
    args.car.iter().try_for_each(|car| installed.vet_car(car))?;
    let captures = match &args.script {
        Some(file) => traces(args, &installed, file)?,
        None => recordings(args, &installed)?,
    };
    captures.iter().try_for_each(|capture| output::claim_with_folders(&capture.path))?;
    let written = in_parallel(&captures, |Capture { race, delivered, heading, path }| {
        let contents = installed.run(race)?.delivered(delivered);
        let contents =
            contents.with_context(|| format!("nothing was recorded on {}", race.track))?;
        Ok(output::write(path, [heading.as_bytes(), &contents].concat()).map(|()| path.clone()))
    })?;
    for path in written {
        console::carry_on(path.map(|path| println!("{}", path.display())));
    }
    Ok(())
}

/// With neither a track nor a car named, the usual one of each.
fn recordings(args: &Args, installed: &Installation) -> Result<Vec<Capture>> {
    let (tracks, cars) = (installed.select_tracks(&args.track)?, cars(args, installed));
    let capture = |track: &str, car: &str, delivered, folder: &str, name: &str| Capture {
        race: Race { task: Task::Record, ..Race::alone(track, car, LAPS) },
        delivered,
        heading: String::new(),
        path: args.out.join(folder).join(format!("{name}.json.gz")),
    };
    let mut captures = Vec::new();
    if args.car.is_empty() || !args.track.is_empty() {
        captures
            .extend(tracks.iter().map(|it| capture(it, &cars[0], job::TRACK, "tracks", &stem(it))));
    }
    if args.track.is_empty() || !args.car.is_empty() {
        captures.extend(cars.iter().map(|it| capture(&tracks[0], it, job::CAR, "cars", &stem(it))));
    }
    Ok(captures)
}

fn traces(args: &Args, installed: &Installation, file: &Path) -> Result<Vec<Capture>> {
    let script = script::read(file)?;
    let [track] = &installed.select_tracks(&args.track)?[..] else {
        anyhow::bail!("a script is driven on one track")
    };
    let each = cars(args, installed).into_iter().map(|car| Capture {
        race: Race { task: Task::Trace(script.clone()), ..Race::alone(track, &car, LAPS) },
        delivered: job::TRACE,
        heading: format!(
            "{TRACE_HEADING} track={} car={}\n{TRACE_COLUMNS}\n",
            stem(track),
            stem(&car)
        ),
        path: args.out.join("traces").join(format!("{}-{}.csv", stem(&car), stem(file))),
    });
    Ok(each.collect())
}

fn cars(args: &Args, installed: &Installation) -> Vec<String> {
    let cars = expand_all(&args.car, &installed.cars());
    if cars.is_empty() { vec![robot::entry(installed.game, 0).car] } else { cars }
}

fn stem(path: impl AsRef<Path>) -> String {
    let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".xml").trim_end_matches(".csv").to_owned()
}
