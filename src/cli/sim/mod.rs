//! `unstuck sim`: races in the offline model.

mod args;
mod drawings;
pub mod scene;

use std::sync::Arc;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::picture::Picture;
use super::results::{self, RaceResult};
use super::{console, offline};
use crate::driver::Briefing;
use crate::telemetry::footage::Footage;
use crate::telemetry::{Destination, Recorder};
pub use args::Args;
use drawings::Drawings;

pub fn run(args: &Args) -> Result<()> {
    if let Some(name) = &args.scene {
        return scene::run(name, args);
    }
    let grids = grids(args)?;
    let drawings = Drawings::claim(args, grids.len())?;
    let recording = args.telemetry.begin(grids.len(), grids[0].len())?;
    let telemetry = &recording.destination;
    let progress = ProgressBar::new(grids.iter().map(|it| u64::from(it[0].event.laps)).sum())
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} laps, {eta} left")?);
    let results: Result<Vec<_>> =
        grids.par_iter().map(|grid| race(grid, telemetry, &drawings, &progress)).collect();
    progress.finish_and_clear();
    results::print(&results?, args.json)?;
    recording.keep();
    Ok(())
}

/// For each track, each driver's briefing. The drivers take the cars in turn.
fn grids(args: &Args) -> Result<Vec<Vec<Briefing>>> {
    let entries = args.entry.classes(&args.track)?;
    let size = args.field.size(args.cars as usize, entries.len())?;
    let classes = entries.iter().map(|entry| entry.briefings(&args.track, args.distance));
    let classes = classes.collect::<Result<Vec<_>>>()?;
    let paces = args.field.paces(size);
    let briefing = |track: usize, place: usize| {
        let mut briefing: Briefing = classes[place % classes.len()][track].clone();
        if let Some(pace) = paces.get(place) {
            pace.apply(&mut briefing.tuning);
        }
        briefing.tuning.take_seed(args.seed, place);
        briefing
    };
    let grid = |track| (0..size).map(|place| briefing(track, place)).collect();
    Ok((0..classes[0].len()).map(grid).collect())
}

fn race(
    grid: &[Briefing],
    telemetry: &Destination,
    drawings: &Drawings,
    progress: &ProgressBar,
) -> Result<RaceResult> {
    let (briefing, mut race) = (&grid[0], offline::line_up_each(grid)?);
    let names: Vec<_> = (0..race.entrants.len()).map(offline::driver_name).collect();
    for (car, entrant) in race.entrants.iter_mut().enumerate() {
        entrant.pilot.recorder = Recorder::start(telemetry, &grid[car], car, &names[car])?;
    }
    let (mut trail, mut laps_shown) = (Vec::new(), 0);
    let mut footage = drawings.has_replay().then(|| Footage::new(Arc::clone(&briefing.track)));
    while !race.is_over() {
        race.tick();
        if let Some(footage) = &mut footage {
            race.film(footage);
        }
        let first = &race.entrants[0];
        if drawings.has_picture() {
            trail.push((first.vehicle.pose().position, first.vehicle.velocity().length()));
        }
        if first.timing.laps.len() > laps_shown {
            laps_shown += 1;
            progress.inc(1);
        }
    }
    for (name, entrant) in names.iter().zip(&race.entrants) {
        entrant
            .pilot
            .driver
            .pace_warning()
            .inspect(|warning| eprintln!("warning: {name} {warning}"));
    }
    let recorders = race.entrants.iter_mut().filter_map(|entrant| entrant.pilot.recorder.take());
    recorders.map(Recorder::finish).for_each(console::carry_on);
    let title = format!("{}, {}", briefing.track.name(), briefing.car.name);
    drawings.save_replay(&title, &briefing.track, &names, footage);
    drawings.save_pictures(|| {
        let mut picture = Picture::of(&briefing.track, &title);
        picture.trail(&trail);
        picture
    });
    Ok(offline::result_of_classes(&race, |car| grid[car].car.name.clone(), offline::driver_name))
}
