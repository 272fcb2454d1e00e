//! One lap over distance, so that two can be compared.

use std::ops::Range;

use crate::geometry::ramp;
use crate::telemetry::{Run, Tick};

/// A lap is sampled at this many even steps.
pub const STEPS: usize = 1000;
/// A car that covers more in one tick has crossed the line backwards, or was put elsewhere.
const LONGEST_TICK_M: f32 = 25.0;
/// The longest time between two ticks.
const TICK_S: f32 = 0.022;
/// In m/s: less is no corner.
const LEAST_SLOWING: f32 = 3.0;
/// In steps, for tracks with few corners to brake for.
const LONGEST_SECTOR: usize = STEPS / 6;

pub struct Lap {
    pub number: u32,
    /// Indices into its run's. Each lap begins with the last tick of the one before, and the first
    /// on the grid, so that all fuel and damage is some lap's.
    pub ticks: Range<usize>,
    /// None for a part of a lap.
    pub seconds: Option<f64>,
    /// From the start line on, for as far as the car came.
    pub samples: Vec<Sample>,
}

/// The car as it first reached a step.
pub struct Sample {
    /// Since it crossed the line.
    pub time: f64,
    pub tick: Tick,
}

impl Lap {
    /// Each has at least one sample.
    pub fn all(run: &Run) -> Vec<Lap> {
        let (mut laps, mut start) = (Vec::new(), 0);
        for ticks in run.ticks.chunk_by(|a, b| a.lap == b.lap) {
            // A lap of the shortest track takes more ticks than this.
            if ticks[0].lap > 0 && ticks.len() > 10 {
                laps.push(Lap::new(run, start..start + ticks.len()));
            }
            start += ticks.len();
        }
        laps.retain(|lap| !lap.samples.is_empty());
        let mut start = 0;
        for lap in &mut laps {
            lap.ticks.start = std::mem::replace(&mut start, lap.ticks.end - 1);
        }
        if let Some(last) = laps.last_mut() {
            last.ticks.end = run.ticks.len();
        }
        laps
    }

    fn new(run: &Run, span: Range<usize>) -> Lap {
        let (ticks, length) = (&run.ticks[span.clone()], run.lap_length);
        // Only ticks on new ground count, so time spent reversing shows as a jump.
        let mut reached = 0.0;
        let mut forward: Vec<&Tick> = Vec::new();
        for tick in ticks {
            if (reached..reached + LONGEST_TICK_M).contains(&tick.distance) {
                reached = tick.distance.next_up();
                forward.push(tick);
            }
        }
        let is_whole =
            forward.last().is_some_and(|last| length - reached < last.speed * TICK_S * 1.5);
        let mut samples: Vec<Sample> = (0..=STEPS)
            .map(|step| length * step as f32 / STEPS as f32)
            .take_while(|&distance| is_whole || distance < reached)
            .filter_map(|distance| sample(&forward, distance))
            .collect();
        let began = samples.first().map_or(0.0, |first| first.time);
        samples.iter_mut().for_each(|sample| sample.time -= began);
        let seconds = samples.last().filter(|_| is_whole).map(|last| last.time);
        Lap { number: ticks[0].lap, ticks: span, seconds, samples }
    }

    pub fn time_text(&self) -> String {
        self.seconds.map_or("part of a lap".to_owned(), |seconds| format!("{seconds:.2} s"))
    }

    /// The steps at which its sectors end. Each runs from one braking point to the next, so that a
    /// corner has its exit with it.
    pub fn sectors(&self) -> Vec<usize> {
        let speeds = self.samples.iter().map(|sample| sample.tick.speed);
        let (mut ends, mut start) = (Vec::new(), 0);
        for end in peaks(speeds, LEAST_SLOWING).into_iter().chain([self.samples.len() - 1]) {
            let pieces = (end - start).div_ceil(LONGEST_SECTOR);
            ends.extend((1..=pieces).map(|piece| start + (end - start) * piece / pieces));
            start = end;
        }
        ends
    }
}

fn sample(ticks: &[&Tick], distance: f32) -> Option<Sample> {
    let next = ticks.partition_point(|tick| tick.distance < distance);
    let (before, after) = (ticks.get(next.saturating_sub(1))?, ticks.get(next).or(ticks.last())?);
    let share = ramp(distance, [before.distance, after.distance]);
    let time = if before.distance < after.distance {
        before.time + (after.time - before.time) * f64::from(share)
    } else {
        // The line lies between two ticks, of which only one is in this lap.
        after.time + f64::from((distance - after.distance) / after.speed.max(1.0))
    };
    Some(Sample { time, tick: Tick::clone(if share < 0.5 { before } else { after }) })
}

/// The steps at which a speed peaks: it rises by `least` before, and falls by as much after.
fn peaks(speeds: impl Iterator<Item = f32>, least: f32) -> Vec<usize> {
    let (mut peaks, mut lowest, mut highest) = (Vec::new(), f32::INFINITY, None);
    for (step, speed) in speeds.enumerate() {
        lowest = lowest.min(speed);
        match highest {
            Some((peak, top)) if speed <= top - least => {
                peaks.push(peak);
                (lowest, highest) = (speed, None);
            }
            Some((_, top)) if speed <= top => {}
            _ => highest = (speed >= lowest + least).then_some((step, speed)),
        }
    }
    peaks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_marked_peaks_count() {
        let speeds = [50.0, 40.0, 60.0, 59.0, 61.0, 30.0, 31.0, 29.0, 45.0, 20.0, 70.0];
        assert_eq!(peaks(speeds.into_iter(), 3.0), [4, 8]);
    }
}
