//! Trial laps in the full physics, which choose among setups and lines by the cost of a lap.

use super::garage::{Garage, Tweak};
use super::rehearsal::{Budget, Effort, Rehearsal};
use super::snapshot::Disturbance;
use crate::driver::plan::{Correction, Line, LineSearch};

/// The suspensions to try, from the one that grips best to the one that lands best.
const FIRMNESSES: [f32; 4] = [0.0, 0.25, 0.55, 1.0];
/// Tweaks are tried while all trials stay within this, and each so often while it pays.
const TRIALS: Budget = Budget { laps: 15.0, most_ticks: 50_000 };
const MOST_REPEATS: usize = 2;
const EFFORT: Effort = Effort { cures: 10.0, gains: 0 };
/// A wider line is the quickest for this share of the grip, after so many rounds.
const WARY_GRIP: f32 = 0.8;
const WARY_ROUNDS: usize = 25;
/// A lap is flat out if this share of it is below the speed limit.
const FLAT_OUT: f32 = 0.8;

pub struct Trial<'a> {
    pub garage: Garage<'a>,
    pub rehearsal: Rehearsal<'a>,
}

pub fn best<'a>(
    garage: &Garage<'a>,
    search: &LineSearch<'a>,
    line: &Line,
) -> Result<Trial<'a>, String> {
    let mut best = Trial::new(garage.sprung(FIRMNESSES[0], line)?, search.clone())?;
    let (mut findings, mut ticks) = (best.rehearsal.findings, best.rehearsal.ticks);
    for &firmness in &FIRMNESSES[1..] {
        let firmer = garage.sprung(firmness, line)?;
        if findings.has_bottomed && firmer.setup != best.garage.setup {
            let next = Trial::new(firmer, search.clone())?;
            (findings, ticks) = (next.rehearsal.findings, ticks + next.rehearsal.ticks);
            best.yield_to(next);
        }
    }
    let (is_flat_out, mut search) = (best.is_flat_out(), search.clone());
    if is_flat_out {
        // Near their limit tyres drag much more than on a smooth road, so on an oval a longer way can pay.
        let (mut wary, mut wider) = (best.garage.envelope()?, search.clone());
        wary.grip = [WARY_GRIP; 2];
        wider.start_afresh();
        wider.refine(&wary, WARY_ROUNDS);
        if best.yield_to(Trial::new(best.garage.clone(), wider.clone())?) {
            search = wider;
        }
    }
    // Passing on a flat-out lap takes a tow, and that takes revs to spare.
    for tweak in Tweak::ALL.into_iter().filter(|&it| !is_flat_out || it != Tweak::ShorterGears) {
        for _ in 0..MOST_REPEATS {
            let Some(garage) =
                best.garage.tweaked(tweak).filter(|_| ticks < TRIALS.ticks(&best.rehearsal.route))
            else {
                break;
            };
            let next = Trial::new(garage, search.clone())?;
            ticks += next.rehearsal.ticks;
            if !best.yield_to(next) {
                break;
            }
        }
    }
    Ok(best)
}

impl<'a> Trial<'a> {
    fn new(garage: Garage<'a>, search: LineSearch<'a>) -> Result<Trial<'a>, String> {
        let (briefing, envelope) = (garage.briefing, garage.envelope()?);
        let untried = Correction::new(briefing.tuning.learning.boldness);
        let untried = vec![untried; search.corridor.gates.len()];
        let rehearsal = Rehearsal::new(&envelope, search, untried);
        Ok(Trial {
            garage,
            rehearsal: rehearsal.lap(briefing, &envelope, Disturbance::NONE, EFFORT),
        })
    }

    fn is_flat_out(&self) -> bool {
        let profile = &self.rehearsal.route.profile;
        let speeds = profile.expected.iter().zip(&profile.speed_limit);
        speeds.filter(|(speed, limit)| speed < limit).count() as f32
            > FLAT_OUT * profile.expected.len() as f32
    }

    /// Becomes the other if that is better, and says whether it was.
    fn yield_to(&mut self, other: Trial<'a>) -> bool {
        let is_better = other.rehearsal.cost < self.rehearsal.cost;
        if is_better {
            *self = other;
        }
        is_better
    }
}
