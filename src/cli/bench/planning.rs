//! The time and memory that one driver takes before the race, on ever longer tracks. They are made
//! of one recorded track's lap, repeated.

use std::fs;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};

use crate::car::{Conditions, Level};
use crate::catalogue::{self, builtin};
use crate::driver::{Briefing, Driver, Tuning};
use crate::race::{Event, Rules};
use crate::track::Track;

const LENGTHS_KM: [f32; 5] = [7.5, 15.0, 22.0, 45.0, 60.0];

#[derive(clap::Args)]
pub struct Args {
    /// The track whose lap is repeated
    #[arg(long, value_name = "NAME|FILE", default_value = "alpine-2")]
    track: String,
}

pub fn run(args: &Args) -> Result<()> {
    let (lap, car) =
        (catalogue::track(&args.track, None)?, catalogue::car(builtin::DEFAULT_CAR, None)?);
    let mut repeats =
        LENGTHS_KM.map(|km| (1e3 * km / lap.length()).round().max(1.0) as usize).to_vec();
    repeats.dedup();
    let resident = memory_mb("VmRSS")?;
    println!("{:>8}{:>9}{:>10}{:>9}{:>11}", "km", "seconds", "s per km", "peak MB", "MB per km");
    // From short to long, so that each run's peak is the process's too.
    for repeats in repeats {
        let briefing = Briefing {
            track: Arc::new(repeated(&lap, repeats)?),
            car: car.clone(),
            conditions: Conditions::torcs(Level::default()),
            event: Event::race(3, Rules::TORCS),
            tuning: Tuning::default(),
        };
        let (km, start) = (briefing.track.length() / 1e3, Instant::now());
        Driver::new(briefing).map_err(|cause| anyhow!(cause))?;
        let (seconds, peak) = (start.elapsed().as_secs_f32(), memory_mb("VmHWM")? - resident);
        println!("{km:>8.1}{seconds:>9.2}{:>10.3}{peak:>9.1}{:>11.2}", seconds / km, peak / km);
    }
    Ok(())
}

fn repeated(lap: &Track, times: usize) -> Result<Track> {
    let mut layout = lap.layout().clone();
    layout.segments = (0..times).flat_map(|_| lap.segments()).cloned().collect();
    layout.pits = layout.pits.map(|mut pits| {
        // A lane that runs over the start line belongs to the last lap and the first.
        let (entry, added) = (pits.entry, (times - 1) as f32 * lap.length());
        let spans_the_line = pits.exit < entry;
        let boxes = pits.boxes.iter_mut().map(|each| &mut each.distance);
        let distances = [&mut pits.entry, &mut pits.start, &mut pits.end].into_iter().chain(boxes);
        distances
            .filter(|distance| spans_the_line && **distance >= entry)
            .for_each(|distance| *distance += added);
        pits
    });
    Track::try_from(layout).map_err(|cause| anyhow!(cause))
}

/// One of the kernel's figures for this process.
fn memory_mb(name: &str) -> Result<f32> {
    const STATUS: &str = "/proc/self/status";
    let status = fs::read_to_string(STATUS).context("measuring memory takes Linux")?;
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix(name)?.split_whitespace().nth(1)?.parse::<f32>().ok());
    Ok(kilobytes.with_context(|| format!("{STATUS} has no {name}"))? / 1024.0)
}
