//! Answering each near miss or knock on a stretch with the mildest cure that lowers the lap's cost.

use std::ops::Range;

use super::lap::{Candidate, Lap};
use crate::driver::estimate::{Cause, Cure, Trouble};

/// The shares of the grip or the speed that are tried in turn.
const DOSES: [f32; 5] = [0.015, 0.03, 0.06, 0.12, 0.24];
/// The metres that the line moves for a whole dose.
const AWAY: f32 = 7.0;
/// A cure is judged this many seconds after the trouble.
const JUDGED_AFTER: f32 = 1.2;
/// A dose costs about this many seconds for each unit, so a knock that costs less is put up with.
const DOSE_PRICE: f32 = 3.0;

/// What was wrong with a stretch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings {
    pub has_bottomed: bool,
    pub was_changed: bool,
}

/// Drives a stretch until it is clean, or nothing helps. Once the lap has taken half of `budget`
/// ticks the doses get bolder, and once it has taken all, the car only goes on.
pub fn cure(lap: &mut Lap, stretch: Range<usize>, budget: u32, findings: &mut Findings) {
    // The step to look for trouble from; and that of the last cure, and how many it has had in a row.
    let (mut from, mut cured_at, mut repeats) = (stretch.start, 0, 0);
    loop {
        lap.drive_to(stretch.end);
        let is_wrong = |&tick: &usize| {
            let seen = &lap.best.seen[tick];
            lap.best.marks[tick].0 >= from && (seen.severity > 1.0 || seen.damage > 0.0)
        };
        let Some(tick) = (lap.tick_at(from)..lap.best.seen.len()).find(is_wrong) else {
            if !lap.is_lost() {
                return;
            }
            lap.skip();
            continue;
        };
        let (trouble, step) = (Trouble::at_end_of(&lap.best.seen[..=tick]), lap.best.marks[tick].0);
        let end = lap.step_after(step, JUDGED_AFTER).max(step + 2);
        lap.drive_to(end);
        repeats = if step.abs_diff(cured_at) < end - step { repeats + 1 } else { 0 };
        let worth = dearest_dose(lap, tick..lap.tick_at(end) + 1);
        findings.has_bottomed |= trouble.cause == Cause::Bottoming && worth > DOSES[0];
        // Of a jump that has gone wrong, a cure that only just works would work by luck.
        let boldness = repeats / 2
            + usize::from(trouble.is_chancy() && worth == 1.0) * 2
            + 2 * usize::from(2 * lap.ticks > budget);
        let has_time = lap.ticks < budget && repeats < 3 * DOSES.len();
        let mut doses = DOSES[boldness.min(DOSES.len() - 1)..].iter().filter(|&&it| it < worth);
        let helps = |&dose: &f32| {
            let candidates = cheapest_first(lap, &trouble, tick, dose);
            candidates.into_iter().any(|candidate| lap.attempt(candidate, end))
        };
        if has_time && doses.any(helps) {
            // The cure may have moved the trouble to before it.
            from = step.saturating_sub(3 * (end - step)).max(from.min(step));
            (cured_at, findings.was_changed) = (step, true);
        } else {
            (from, repeats) = (step + (end - step) / 3 + 1, 0);
        }
    }
}

/// The largest dose that could pay for the trouble in some ticks.
fn dearest_dose(lap: &Lap, ticks: Range<usize>) -> f32 {
    let seen = &lap.best.seen[ticks];
    if seen.iter().any(|it| it.severity > 1.0) {
        return 1.0;
    }
    lap.damage_price * seen.iter().map(|it| it.damage).sum::<f32>() / DOSE_PRICE
}

/// By the time that their speed limits take. A move of the line is free in a corner, and dear in a chicane.
fn cheapest_first<'a>(
    lap: &Lap<'a, '_>,
    trouble: &Trouble,
    tick: usize,
    dose: f32,
) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<_> =
        trouble.cures().map(|cure| candidate(lap, trouble, tick, cure, dose)).collect();
    candidates.sort_by_cached_key(|it| {
        let speeds = lap.route.profile.expected.iter().zip(&it.route.profile.speed_limit);
        let lost: f32 = speeds.map(|(usual, limit)| (limit.recip() - usual.recip()).max(0.0)).sum();
        lost.to_bits()
    });
    candidates
}

fn candidate<'a>(
    lap: &Lap<'a, '_>,
    trouble: &Trouble,
    tick: usize,
    cure: Cure,
    dose: f32,
) -> Candidate<'a> {
    if let Cure::KeepAway(side) = cure {
        let mut search = lap.search.clone();
        let moved = search.keep_away(trouble.station, side, AWAY * dose);
        return Candidate::on_line(lap, search, moved);
    }
    let mut route = lap.route.clone();
    let first = trouble.slow_down(cure, dose, &lap.best.seen[..=tick], &mut route, lap.envelope);
    Candidate { route, search: None, first }
}
