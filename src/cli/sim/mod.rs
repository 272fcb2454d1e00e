//! `unstuck sim`: races in the offline model.

mod args;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::entry;
use super::picture::{self, Picture};
use super::replay;
use super::results::{self, RaceResult};

use crate::driver::Briefing;
use crate::telemetry::footage::Footage;
use crate::telemetry::{Destination, Recorder};
pub use args::Args;

pub fn run(args: &Args) -> Result<()> {
    if let Some(name) = &args.scene {
        return super::scene::run(name, args);
    }
    let briefings = args.entry.briefings(&args.track, args.laps)?;
    ensure!(
        briefings.len() == 1 || args.picture.is_none(),
        "--picture takes one track, and {} are given",
        briefings.len()
    );
    args.picture.as_deref().map(picture::claim).transpose()?;
    let recording = args.telemetry.begin(briefings.len(), args.cars as usize)?;
    let telemetry = &recording.destination;
    let replay = args.replay.claim(briefings.len())?;
    let progress = ProgressBar::new(briefings.len() as u64 * u64::from(args.laps))
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} laps, {eta} left")?);
    let results: Result<Vec<_>> = briefings
        .par_iter()
        .map(|briefing| race(briefing, args, telemetry, replay, &progress))
        .collect();
    progress.finish_and_clear();
    results::print(&results?, args.json)?;
    recording.keep()
}

fn race(
    briefing: &Briefing,
    args: &Args,
    telemetry: &Destination,
    replay: Option<&Path>,
    progress: &ProgressBar,
) -> Result<RaceResult> {
    let mut race = entry::line_up(briefing, args.cars)?;
    let names: Vec<_> = (0..race.entrants.len()).map(entry::driver_name).collect();
    for (car, entrant) in race.entrants.iter_mut().enumerate() {
        entrant.pilot.recorder = Recorder::start(telemetry, briefing, car, &names[car])?;
    }
    let (mut trail, mut laps_shown) = (Vec::new(), 0);
    let mut footage = replay.map(|_| Footage::new(Arc::clone(&briefing.track)));
    while !race.is_over() {
        race.tick();
        if let Some(footage) = &mut footage {
            race.film(footage);
        }
        let first = &race.entrants[0];
        if args.picture.is_some() {
            trail.push((first.vehicle.pose().position, first.vehicle.velocity().length()));
        }
        if first.timing.laps.len() > laps_shown {
            laps_shown += 1;
            progress.inc(1);
        }
    }
    for entrant in &mut race.entrants {
        entrant.pilot.recorder.take().map(Recorder::finish).transpose()?;
    }
    let title = format!("{}, {}", briefing.track.name(), briefing.car.name);
    if let Some((file, footage)) = replay.zip(footage) {
        replay::save(file, &title, &briefing.track, &names, footage.into_reel())?;
    }
    if let Some(file) = &args.picture {
        let mut picture = Picture::of(&briefing.track, &title);
        picture.trail(&trail);
        picture.save(file)?;
    }
    Ok(entry::result(&race, &briefing.car.name))
}
