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
const LONGEST_SWING: usize = STEPS / 6;

pub struct Lap {
    pub number: u32,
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

/// What one car gained on the other over a stretch.
pub struct Swing {
    pub steps: Range<usize>,
    /// Positive where the second car lost.
    pub seconds: f64,
}

impl Lap {
    pub fn all(run: &Run) -> impl Iterator<Item = Lap> {
        let laps = run.ticks.chunk_by(|a, b| a.lap == b.lap).filter(|ticks| ticks[0].lap > 0);
        // A lap of the shortest track takes more ticks than this.
        laps.filter(|ticks| ticks.len() > 10).map(|ticks| Lap::new(ticks, run.lap_length))
    }

    /// The quickest whole lap, or else the longest part of one.
    pub fn best(run: &Run) -> Lap {
        let seconds = |lap: &Lap| lap.seconds.unwrap_or(f64::INFINITY);
        let best = Lap::all(run).min_by(|a, b| {
            seconds(a).total_cmp(&seconds(b)).then(b.samples.len().cmp(&a.samples.len()))
        });
        best.unwrap_or(Lap { number: 0, seconds: None, samples: Vec::new() })
    }

    fn new(ticks: &[Tick], length: f32) -> Lap {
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
        Lap { number: ticks[0].lap, seconds, samples }
    }

    /// How far another lap is behind this one at each step that both reached, in seconds.
    pub fn lead_over(&self, other: &Lap) -> Vec<f64> {
        self.samples.iter().zip(&other.samples).map(|(own, other)| other.time - own.time).collect()
    }

    /// The gains from each braking point to the next, so that a corner has its exit's with it.
    pub fn swings(&self, other: &Lap) -> Vec<Swing> {
        let lead = self.lead_over(other);
        let speeds = self.samples.iter().take(lead.len()).map(|sample| sample.tick.speed);
        let mut ends = peaks(speeds, LEAST_SLOWING);
        ends.push(lead.len().saturating_sub(1));
        let (mut swings, mut start) = (Vec::new(), 0);
        for end in ends {
            let pieces = (end - start).div_ceil(LONGEST_SWING);
            for piece in 0..pieces {
                let [from, to] = [piece, piece + 1].map(|it| start + (end - start) * it / pieces);
                swings.push(Swing { steps: from..to, seconds: lead[to] - lead[from] });
            }
            start = end;
        }
        swings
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
