//! `unstuck check`: finds what is wrong in a track, car or tuning file.

mod corners;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use serde::Serialize;

use super::pit_trial::{self, PitTrial};
use crate::car::{Car, Conditions, Level, Spec};
use crate::catalogue::import::GameFile;
use crate::catalogue::{self, Sources, builtin, circuits};
use crate::driver::{Briefing, Driver, Tuning};
use crate::params::{Document, Finding, Inspector, Problem, Severity, squash};
use crate::physics;
use crate::race::{Event, Rain};
use crate::track::Track;
use crate::track::circuit::Remedies;

#[derive(clap::Args)]
pub struct Args {
    /// Track, car or tuning files in the games' XML, centre lines in CSV, or installed tracks and cars
    #[arg(value_name = "NAME|FILE", required = true)]
    files: Vec<PathBuf>,
    /// The car that must get round a track, or that a tuning file is for
    /// [default: car1-trb1 for a track, any built-in car for a tuning file]
    #[arg(long, value_name = "NAME|FILE")]
    car: Option<String>,
    #[command(flatten)]
    sources: Sources,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print a JSON list with one object per finding
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    file: String,
    line: Option<u32>,
    severity: &'static str,
    message: String,
}

pub fn run(args: &Args) -> Result<()> {
    let car =
        catalogue::car(args.car.as_deref().unwrap_or(builtin::DEFAULT_CAR), Some(&args.sources))?;
    let mut entries = Vec::new();
    for file in &args.files {
        let inspector = Inspector::default();
        match check(file, args, &car, &inspector) {
            Ok(Some(pits)) if !args.json => println!("{}: {}", file.display(), pits.sentence()),
            Ok(_) => {}
            // Only a fault of the file is a finding.
            Err(error) => inspector.fault(error.downcast::<Problem>()?),
        }
        let found: Vec<Entry> = inspector.into_findings().into_iter().map(Entry::from).collect();
        if !args.json {
            print(file, &found);
        }
        entries.extend(found);
    }
    if args.json {
        println!("{}", serde_json::to_string_pretty(&entries)?);
    }
    let count = |severity| entries.iter().filter(|entry| entry.severity == severity).count();
    for severity in ["error"].into_iter().chain(args.strict.then_some("warning")) {
        let count = count(severity);
        ensure!(count == 0, "found {count} {severity}{}", if count == 1 { "" } else { "s" });
    }
    Ok(())
}

fn print(file: &Path, found: &[Entry]) {
    for Entry { file, line, severity, message } in found {
        let line = line.map_or(String::new(), |line| format!(":{line}"));
        println!("{file}{line}: {severity}: {message}");
    }
    if found.is_empty() {
        println!("{}: fine", file.display());
    }
}

/// Of a track whose pits are not at fault, it also gives how they fared.
fn check(path: &Path, args: &Args, car: &Car, inspector: &Inspector) -> Result<Option<PitTrial>> {
    if let Some(track) = path.to_str().filter(|it| circuits::is_circuit(it)) {
        let found = circuits::read(track, Remedies::default()).map_err(|error| {
            error.downcast().unwrap_or_else(|it| Problem::in_file(path, it.root_cause()))
        })?;
        found.remarks.into_iter().for_each(|remark| inspector.warn(remark));
        return Ok(None);
    }
    let is_name =
        (!path.exists() || path.is_dir()) && path.extension().is_none_or(|it| it != "xml");
    let installed =
        is_name.then(|| catalogue::installed_file(&path.to_string_lossy(), &args.sources));
    let installed = installed.transpose().map_err(|cause| Problem::in_file(path, cause))?;
    let path = installed.as_deref().unwrap_or(path);
    let file = GameFile::read(path, &args.sources)?;
    let has = |name| file.document.root.sections.iter().any(|it| squash(&it.name).eq(squash(name)));
    let has_category =
        file.document.root.section("Car").and_then(|it| it.attribute("category")).is_some();
    if has("Main Track") || has("Header") {
        let spec = spec(car).map_err(|cause| anyhow!("{}: {cause}", car.name))?;
        let pits = file.document.root.section("Main Track/Pits").cloned();
        let imported = file.track(inspector)?;
        corners::inspect(&imported, &spec, &car.name, inspector);
        let Some(pits) = pits.filter(|_| inspector.first_error().is_none()) else {
            return Ok(None);
        };
        match try_pits(imported.track, car)? {
            Some(trial) if trial.has_failed() => inspector.warn(pits.problem(trial.sentence())),
            trial => return Ok(trial),
        }
    } else if has("Engine") || has("Drivetrain") || has_category {
        spec(&file.car(inspector)?).map_err(|cause| Problem::in_file(path, cause))?;
    } else {
        // A tuning file may include less than a track may.
        let problems = tuning_problems(&Document::read(path)?, car, args.car.is_some());
        problems.into_iter().for_each(|problem| inspector.fault(problem));
    }
    Ok(None)
}

/// Under the rules of the car's own game.
fn try_pits(track: Track, car: &Car) -> Result<Option<PitTrial>> {
    if track.pits().is_none() {
        return Ok(None);
    }
    let game = catalogue::game_of(Some(car), &[track.name()], None);
    let briefing = Briefing {
        track: Arc::new(track),
        car: car.clone(),
        conditions: game.conditions(Level::default(), Rain::None.on_a_summer_afternoon()),
        event: Event::race(pit_trial::LAPS, game.rules()),
        tuning: Tuning::default(),
    };
    let driver = Driver::new(briefing.clone()).map_err(|cause| anyhow!("{}: {cause}", car.name))?;
    Ok(PitTrial::run(&briefing, &driver))
}

fn spec(car: &Car) -> Result<Spec, String> {
    physics::spec(car, Conditions::torcs(Level::default()))
}

/// Unless a car was asked for, the file is for the one that its folder is named after, or else for
/// whichever it suits.
fn tuning_problems(document: &Document, car: &Car, is_asked_for: bool) -> Vec<Problem> {
    let with = |car: &Car| Tuning::default().apply(document, Some(car));
    if is_asked_for {
        return with(car);
    }
    let cars = builtin::cars();
    let folder = document.file.parent().and_then(Path::file_name).unwrap_or_default();
    if let Some(named) = cars.iter().find(|car| *car.name == *folder) {
        return with(named);
    }
    std::iter::once(car).chain(&cars).map(with).min_by_key(Vec::len).unwrap_or_default()
}

impl From<Finding> for Entry {
    fn from(Finding { severity, problem }: Finding) -> Entry {
        Entry {
            file: problem.file.display().to_string(),
            line: problem.line,
            severity: if severity == Severity::Error { "error" } else { "warning" },
            message: problem.cause,
        }
    }
}
