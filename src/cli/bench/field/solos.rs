//! Each driver alone: its pace against the one that it is set, its scatter, its throttle and its line.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::venue::{Heat, Venue};
use crate::cli::interrupt::Temporary;
use crate::cli::pace::Pace;
use crate::cli::progress::in_parallel;
use crate::cli::results::CarResult;
use crate::telemetry::{Destination, Run};

/// Lines are compared at this many points of the lap.
const POINTS: usize = 500;
const FULL_THROTTLE: f32 = 0.99;

/// One driver's race, from its second lap on.
struct Solo {
    /// In per cent: how much slower than our best its mean lap was, and its laps' standard deviation.
    slower: f64,
    scatter: f64,
    /// Only the first race on each track is recorded.
    recorded: Option<Recorded>,
}

struct Recorded {
    /// The share of the time.
    full_throttle: f64,
    /// The mean offset from the centre line at each point.
    line: Vec<f64>,
}

pub fn run(venue: &Venue, heats: &[Heat], paces: &[Pace]) -> Result<()> {
    let mut seen = BTreeSet::new();
    let firsts: Vec<&Heat> = heats.iter().filter(|it| seen.insert(&it.track)).collect();
    let best_laps = in_parallel(&firsts, |heat| {
        let laps = flying_laps(&venue.race(heat, &[Pace::exact(0.0)], Default::default())?.ours)?;
        // A set pace is added to the best of three laps.
        Ok(laps[0].min(laps[1]))
    })?;
    let mut by_driver = Vec::new();
    for (slot, &pace) in paces.iter().enumerate() {
        by_driver.push(in_parallel(heats, |heat| {
            let track = firsts.iter().position(|it| it.track == heat.track).unwrap_or_default();
            // Alone, each has the first slot, and would so have the same luck as the others.
            let own = Heat { seed: heat.seed * paces.len() as u64 + slot as u64, ..heat.clone() };
            solo(venue, &own, pace, best_laps[track], firsts[track].seed == heat.seed)
        })?);
    }
    println!("driver  set, %  mean, %  scatter, %  full throttle, %");
    for (slot, (pace, solos)) in paces.iter().zip(&by_driver).enumerate() {
        let slower = mean(solos.iter().map(|it| it.slower));
        let scatter = mean(solos.iter().map(|it| it.scatter.powi(2))).sqrt();
        let throttle = 100.0 * mean(recordings(solos).map(|it| it.full_throttle));
        println!("{:>6}{:>8.1}{slower:>9.2}{scatter:>12.2}{throttle:>18.0}", slot + 1, pace.slower);
    }
    let pairs = (0..paces.len()).flat_map(|one| (0..one).map(move |other| [one, other]));
    let apart = mean(pairs.map(|[one, other]| apart(&by_driver[one], &by_driver[other])));
    println!("Two drivers' lines lie {apart:.2} m apart on average.");
    Ok(())
}

fn solo(venue: &Venue, heat: &Heat, pace: Pace, best_lap: f64, is_recorded: bool) -> Result<Solo> {
    let folder = Temporary::folder()?;
    let file = is_recorded.then(|| folder.path().join("solo.csv"));
    let telemetry = Destination { files: Vec::from_iter(file.clone()), ..Destination::default() };
    let laps = flying_laps(&venue.race(heat, &[pace], telemetry)?.ours)?;
    let mean_lap = mean(laps.iter().copied());
    let squares: f64 = laps.iter().map(|lap| (lap / mean_lap - 1.0).powi(2)).sum();
    Ok(Solo {
        slower: 100.0 * (mean_lap / best_lap - 1.0),
        scatter: 100.0 * (squares / (laps.len() - 1) as f64).sqrt(),
        recorded: file.map(|it| Run::read(&it)).transpose()?.as_ref().map(Recorded::of),
    })
}

fn flying_laps(car: &CarResult) -> Result<Vec<f64>> {
    ensure!(car.finished && car.laps.len() >= 3, "a driver did not finish a race alone");
    Ok(car.laps[1..].iter().map(|lap| lap.time_s).collect())
}

impl Recorded {
    fn of(run: &Run) -> Recorded {
        let flying = || run.ticks.iter().filter(|tick| tick.lap > 1);
        let mut offsets = vec![Vec::new(); POINTS];
        for tick in flying() {
            let point = (tick.distance / run.lap_length * POINTS as f32) as usize % POINTS;
            let offset = tick.road.forward().perp_dot(tick.pose.position - tick.road.position);
            offsets[point].push(f64::from(offset));
        }
        Recorded {
            full_throttle: mean(flying().map(|tick| f64::from(tick.throttle >= FULL_THROTTLE))),
            line: offsets.into_iter().map(|it| mean(it.into_iter())).collect(),
        }
    }
}

fn recordings(solos: &[Solo]) -> impl Iterator<Item = &Recorded> {
    solos.iter().filter_map(|it| it.recorded.as_ref())
}

/// The mean distance between two drivers' lines, over all tracks.
fn apart(one: &[Solo], other: &[Solo]) -> f64 {
    let points =
        recordings(one).zip(recordings(other)).flat_map(|(a, b)| a.line.iter().zip(&b.line));
    // On a short track, a fast car may have skipped a point in every lap.
    mean(points.map(|(a, b)| (a - b).abs()).filter(|it| it.is_finite()))
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum / count
}
