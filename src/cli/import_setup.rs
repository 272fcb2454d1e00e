//! `unstuck import-setup`: a tuning file with the garage's figures from another robot's setup.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{output, tuning_file};
use crate::car::{Adjustment, Car, Setting, Setup};
use crate::catalogue::{self, Sources};
use crate::params::{Attribute, Document, Inspector, Kind};

#[derive(clap::Args)]
pub struct Args {
    /// Another robot's setup file
    file: PathBuf,
    /// The car that it is for [default: the one that its folder or its params are named after]
    #[arg(long, value_name = "NAME|FILE")]
    car: Option<String>,
    #[command(flatten)]
    sources: Sources,
    /// The tuning file to write
    #[arg(long, value_name = "FILE", default_value = "setup.xml")]
    out: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let document = Document::read(&args.file)?.complete(&[])?;
    let car = car_for(&document, args)?;
    output::claim(&args.out)?;
    let (mut setup, mut seen) = (Setup::default(), HashSet::new());
    let inspector = Inspector::default();
    for (section, attribute) in document.root.flatten() {
        let path = format!("{section}/{}", attribute.name);
        let remark = if seen.insert(path.clone()) {
            take(&section, attribute, &car, &mut setup, &inspector)
        } else {
            Some("is left out: the first of that name counts".to_owned())
        };
        if let Some(remark) = remark {
            println!("{}", attribute.problem(format!("{path:?} {remark}")));
        }
    }
    inspector.verdict()?;
    inspector.into_findings().iter().for_each(|it| eprintln!("warning: {}", it.problem));
    let count = setup.iter().count();
    ensure!(count > 0, "{} sets nothing that a garage may change", args.file.display());
    let xml = tuning_file::of_setup(&setup, None)?;
    output::write(&args.out, output::sealed_from("import-setup", &args.file, xml))?;
    println!("wrote {}, with {count} of the figures, for {}", args.out.display(), car.name);
    Ok(())
}

fn car_for(document: &Document, args: &Args) -> Result<Car> {
    let load = |name: &str| catalogue::car(name, Some(&args.sources));
    if let Some(name) = &args.car {
        return load(name);
    }
    args.sources.check()?;
    let whole = args.file.canonicalize()?;
    let folder = whole.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let names = [&*folder, &document.root.name].into_iter();
    // These come from the file, and so may not lead to another.
    let found = names.filter(|name| !Path::new(name).is_file()).find_map(|name| load(name).ok());
    found.with_context(|| format!("{} does not tell its car; --car names it", args.file.display()))
}

/// Reads a figure as the games do. Says why if it is not taken as it stands.
fn take(
    section: &str,
    attribute: &Attribute,
    car: &Car,
    setup: &mut Setup,
    inspector: &Inspector,
) -> Option<String> {
    let setting = Setting::named(section, &attribute.name);
    let Some(setting) = setting.filter(|_| attribute.kind == Kind::Number) else {
        return Some("is left out: it is nothing that a garage may change".to_owned());
    };
    if setting.1 == Adjustment::Fuel {
        return Some("is left out: the robot works out the fuel for each race".to_owned());
    }
    inspector.check_number(attribute, &attribute.value);
    let wanted = attribute.as_the_games_read(&attribute.value);
    let Some(taken) = setup.set(car, setting, wanted) else {
        return Some(format!("is left out: {} has no such figure", car.name));
    };
    ((taken - wanted).abs() > 1e-5 * wanted.abs()).then(|| {
        let value = (setting.in_unit(taken) * 1e3).round() / 1e3;
        let quantity = format!("{value} {}", setting.unit());
        format!("becomes {}, the nearest that {} allows", quantity.trim_end(), car.name)
    })
}
