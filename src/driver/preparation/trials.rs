//! Trial laps in the full physics, which choose among setups and lines by the cost of a lap.

use super::garage::{Garage, Tweak};
use super::rehearsal::{Budget, Effort, Rehearsal};
use super::snapshot::Disturbance;
use crate::driver::plan::{Correction, Line, LineSearch};

/// The suspensions to try, from the one that grips best to the one that lands best.
const FIRMNESSES: [f32; 4] = [0.0, 0.25, 0.55, 1.0];
/// Tweaks are tried while all trials stay within this, and each up to this often.
const TRIALS: Budget = Budget { laps: 15.0, most_ticks: 50_000 };
const MOST_REPEATS: usize = 2;
/// The wider lines are the quickest for these shares of the grip.
const WIDER_LINES: [f32; 2] = [0.8, 0.6];
const WIDER_ROUNDS: usize = 25;
/// A lap is flat out if this share of it is below the speed limit.
const FLAT_OUT: f32 = 0.8;

/// A setup and a line, and the lap that they gave.
pub struct Trial<'a> {
    pub garage: Garage<'a>,
    pub rehearsal: Rehearsal<'a>,
    /// The line as it was before the lap's cures moved it.
    search: LineSearch<'a>,
}

/// The best trial so far, and the ticks that all have taken.
struct Contest<'a> {
    best: Trial<'a>,
    ticks: u32,
}

pub fn best<'a>(
    garage: &Garage<'a>,
    search: &LineSearch<'a>,
    line: &Line,
) -> Result<Trial<'a>, String> {
    let first = Trial::new(garage.sprung(FIRMNESSES[0], line)?, search.clone())?;
    let mut contest = Contest { ticks: first.rehearsal.ticks, best: first };
    contest.try_firmer_springs(garage, line)?;
    let is_flat_out = contest.best.is_flat_out();
    if is_flat_out {
        contest.try_wider_lines()?;
    }
    for tweak in Tweak::ALL {
        // Passing on a flat-out lap takes a tow, and that takes revs to spare.
        if !(is_flat_out && tweak == Tweak::ShorterGears) {
            contest.try_tweak(tweak)?;
        }
    }
    Ok(contest.best)
}

impl<'a> Contest<'a> {
    /// Keeps a trial if it costs less than the best, and says whether it did.
    fn enter(&mut self, trial: Trial<'a>) -> bool {
        self.ticks += trial.rehearsal.ticks;
        let is_better = trial.rehearsal.cost < self.best.rehearsal.cost;
        if is_better {
            self.best = trial;
        }
        is_better
    }

    /// For as long as the car bottoms.
    fn try_firmer_springs(&mut self, garage: &Garage<'a>, line: &Line) -> Result<(), String> {
        let mut has_bottomed = self.best.rehearsal.findings.has_bottomed;
        for &firmness in &FIRMNESSES[1..] {
            let firmer = garage.sprung(firmness, line)?;
            if has_bottomed && firmer.setup != self.best.garage.setup {
                let trial = Trial::new(firmer, self.best.search.clone())?;
                has_bottomed = trial.rehearsal.findings.has_bottomed;
                self.enter(trial);
            }
        }
        Ok(())
    }

    /// Near their limit tyres drag much more than the envelope says, so on an oval a longer way can pay.
    fn try_wider_lines(&mut self) -> Result<(), String> {
        for grip in WIDER_LINES {
            let (mut envelope, mut search) =
                (self.best.garage.envelope()?, self.best.search.clone());
            envelope.grip = [grip; 2];
            search.start_afresh();
            search.refine(&envelope, WIDER_ROUNDS);
            if !self.enter(Trial::new(self.best.garage.clone(), search)?) {
                break;
            }
        }
        Ok(())
    }

    /// Again and again, while it pays and there is time.
    fn try_tweak(&mut self, tweak: Tweak) -> Result<(), String> {
        for _ in 0..MOST_REPEATS {
            let has_time = self.ticks < TRIALS.ticks(&self.best.rehearsal.route);
            let Some(garage) = self.best.garage.tweaked(tweak).filter(|_| has_time) else { break };
            if !self.enter(Trial::new(garage, self.best.search.clone())?) {
                break;
            }
        }
        Ok(())
    }
}

impl<'a> Trial<'a> {
    fn new(garage: Garage<'a>, search: LineSearch<'a>) -> Result<Trial<'a>, String> {
        let (briefing, envelope) = (garage.briefing, garage.envelope()?);
        let untried = Correction::new(briefing.tuning.learning.boldness);
        let untried = vec![untried; search.corridor.gates.len()];
        let rehearsal = Rehearsal::new(&envelope, search.clone(), untried);
        let rehearsal = rehearsal.lap(briefing, &envelope, Disturbance::NONE, Effort::CURING);
        Ok(Trial { garage, rehearsal, search })
    }

    fn is_flat_out(&self) -> bool {
        let profile = &self.rehearsal.route.profile;
        let speeds = profile.expected.iter().zip(&profile.speed_limit);
        let below_limit = speeds.filter(|(speed, limit)| speed < limit).count();
        below_limit as f32 > FLAT_OUT * profile.expected.len() as f32
    }
}
