//! `unstuck plan`: what the robot means to do on a track, and why it is no quicker.

pub mod bends;
mod corners;
mod line;
mod page;
mod saving;
pub mod setup;
mod summary;

use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Result, anyhow, bail, ensure};

use super::distance::Distance;
use super::entry::Entry;
use super::picture::Format;
use super::pit_trial::PitTrial;
use super::{console, output, tuning_file};
use crate::catalogue::builtin;
use crate::driver::Driver;
use saving::Saving;
use summary::Summary;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A track's name, its XML or CSV file, a recording, or random:SEED
    #[arg(long, value_name = "NAME|FILE", default_value = builtin::DEFAULT_TRACK)]
    track: String,
    #[command(flatten)]
    entry: Entry,
    #[command(flatten)]
    distance: Distance,
    /// Also write a page (.html), the map (.svg, .png), the line (.csv) or the setup as a tuning
    /// file (.xml); it may be given several times
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Print the plan as JSON
    #[arg(long)]
    json: bool,
}

/// What a file is to hold.
#[derive(Clone, Copy)]
enum Kind {
    Page,
    Map(Format),
    Line,
    Setup,
}

pub fn run(args: &Args) -> Result<()> {
    let kinds = args.out.iter().map(|file| Kind::of(file)).collect::<Result<Vec<_>>>()?;
    let mut briefings = args.entry.briefings(slice::from_ref(&args.track), args.distance)?;
    ensure!(briefings.len() == 1, "a plan is for one track, and {} are given", briefings.len());
    let briefing = briefings.remove(0);
    args.out.iter().try_for_each(|file| output::claim(file))?;

    let driver = Driver::new(briefing.clone())
        .map_err(|cause| anyhow!("{} cannot be driven: {cause}", briefing.car.name))?;
    let (mut outline, track) = (driver.outline(), &briefing.track);
    anyhow::ensure!(
        outline.planned_lap.is_finite(),
        "{} does not get round {} in the offline model, so there is no lap to plan",
        briefing.car.name,
        track.name()
    );
    let pits = PitTrial::run(&briefing, &driver);
    if pits.as_ref().is_some_and(PitTrial::has_failed) {
        outline.stops.clear();
    }
    let mut summary = Summary::new(&briefing, &outline);
    summary.pits = pits;
    summary.fuel_saving = summary.is_short_of_fuel().then(|| Saving::race(&briefing, driver));
    let sealed = |contents: Vec<u8>| output::sealed("plan", contents);
    for (file, kind) in args.out.iter().zip(kinds) {
        let contents = match kind {
            Kind::Page => sealed(page::html(track, &outline.stations, &summary).into_bytes()),
            Kind::Map(format) => {
                sealed(format.encode(page::map(track, &outline.stations, &summary).to_svg())?)
            }
            Kind::Line => line::csv(&outline.stations).into_bytes(),
            Kind::Setup => {
                sealed(tuning_file::of_setup(&outline.setup, args.entry.params.as_deref())?)
            }
        };
        console::carry_on(output::write(file, contents));
    }
    let text = if args.json { serde_json::to_string_pretty(&summary)? } else { summary.to_text() };
    println!("{text}");
    Ok(())
}

impl Kind {
    fn of(file: &Path) -> Result<Kind> {
        Ok(match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "html" | "htm" => Kind::Page,
            "svg" => Kind::Map(Format::Svg),
            "png" => Kind::Map(Format::Png),
            "csv" => Kind::Line,
            "xml" => Kind::Setup,
            _ => bail!("{}: --out ends in .html, .svg, .png, .csv or .xml", file.display()),
        })
    }
}
