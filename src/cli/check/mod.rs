//! `unstuck check`: finds what is wrong in a track, car or tuning file, without a race.

mod corners;

use crate::physics;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::Serialize;

use crate::car::{Car, Conditions, Level, Spec};
use crate::catalogue::import::GameFile;
use crate::catalogue::{self, Sources, builtin, circuits};
use crate::driver::Tuning;
use crate::params::{Document, Finding, Inspector, Problem, Severity, squash};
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
        if let Err(error) = check(file, args, &car, &inspector) {
            // Only a fault of the file is a finding.
            inspector.fault(error.downcast::<Problem>()?);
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

fn check(path: &Path, args: &Args, car: &Car, inspector: &Inspector) -> Result<()> {
    if let Some(track) = path.to_str().filter(|it| circuits::is_circuit(it)) {
        let found = circuits::read(track, Remedies::default()).map_err(|error| {
            error.downcast().unwrap_or_else(|it| Problem::in_file(path, it.root_cause()))
        })?;
        found.remarks.into_iter().for_each(|remark| inspector.warn(remark));
        return Ok(());
    }
    let is_name =
        (!path.exists() || path.is_dir()) && path.extension().is_none_or(|it| it != "xml");
    let installed =
        is_name.then(|| catalogue::installed_file(&path.to_string_lossy(), &args.sources));
    let installed = installed.transpose().map_err(|cause| Problem::in_file(path, cause))?;
    let path = installed.as_deref().unwrap_or(path);
    let file = GameFile::read(path, &args.sources)?;
    let has = |name| file.document.root.sections.iter().any(|it| squash(&it.name).eq(squash(name)));
    if has("Main Track") || has("Header") {
        let spec = spec(car).map_err(|cause| anyhow!("{}: {cause}", car.name))?;
        corners::inspect(&file.track(inspector)?, &spec, &car.name, inspector);
    } else if has("Engine") || has("Drivetrain") {
        spec(&file.car(inspector)?).map_err(|cause| Problem::in_file(path, cause))?;
    } else {
        // A tuning file may include less than a track may.
        let problems = tuning_problems(&Document::read(path)?, car, args.car.is_some());
        problems.into_iter().for_each(|problem| inspector.fault(problem));
    }
    Ok(())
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
