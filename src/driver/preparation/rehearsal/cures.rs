//! Answering each incident on a stretch with the mildest cure that does away with some of its harm,
//! and takes less time than that is worth.

use std::ops::Range;

use super::lap::{Candidate, Lap};
use crate::driver::estimate::{Cause, Cure, Incident};
use crate::driver::plan::Route;

/// How strong a cure is: the shares of the grip or the speed that it takes away, tried in turn.
const DOSES: [f32; 5] = [0.015, 0.03, 0.06, 0.12, 0.24];
/// The metres that the line moves for a dose of 1.
const AWAY: f32 = 7.0;
/// A cure is judged this many seconds after the incident.
const JUDGED_AFTER: f32 = 1.2;
/// It has helped if it takes away this share of the harm up to there. Less may be luck.
const LEAST_RELIEF: f32 = 0.15;
/// One place gets no more cures than this in a row.
const MOST_REPEATS: usize = 15;
/// The share of its speed that a car can gain in a tow.
const TOW_GAIN: f32 = 0.05;
/// Bottoming that does less harm than this, in seconds, is no reason for firmer springs.
const TRIFLE: f32 = 0.045;

/// What was wrong with a stretch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings {
    pub has_bottomed: bool,
    pub was_changed: bool,
}

/// An incident in the best drive so far.
struct Case {
    incident: Incident,
    tick: usize,
    /// The steps at which it showed, and at which a cure is judged.
    steps: Range<usize>,
    is_near_miss: bool,
    /// In seconds, from the one to the other.
    harm: f32,
}

/// Drives a stretch until it is clean, or nothing helps. Once the lap has taken half of `budget`
/// ticks the doses get bolder, and once it has taken all, the car only goes on.
pub fn cure(lap: &mut Lap, stretch: Range<usize>, budget: u32, findings: &mut Findings) {
    let mut from = stretch.start;
    // The step of the last cure, and how many there have been in a row at that place.
    let (mut cured_at, mut repeats) = (0, 0);
    // Judging one incident may drive on into the next. A car that is never clean would go on for ever.
    let furthest = stretch.end + lap.route.line.stations.len();
    while let Some(case) = next_case(lap, from..stretch.end).filter(|it| it.steps.start < furthest)
    {
        let (step, span) = (case.steps.start, case.steps.len());
        repeats = if step.abs_diff(cured_at) < span { repeats + 1 } else { 0 };
        findings.has_bottomed |= case.incident.cause == Cause::Bottoming && case.harm > TRIFLE;

        let mut first_dose = repeats / 2;
        if case.incident.has_jumped && case.is_near_miss {
            first_dose += 2; // Landings are chaotic: a cure that only just works would work by luck.
        }
        if lap.ticks > budget / 2 {
            first_dose += 2; // Time is short.
        }
        let doses = &DOSES[first_dose.min(DOSES.len() - 1)..];
        let has_time = lap.ticks < budget && repeats < MOST_REPEATS;
        if has_time && doses.iter().any(|&dose| try_cures(lap, &case, dose)) {
            // The cure may have moved the incident to before it.
            from = step.saturating_sub(3 * span).max(from.min(step));
            (cured_at, findings.was_changed) = (step, true);
        } else {
            (from, repeats) = (step + span / 3 + 1, 0);
        }
    }
}

/// Drives on to the first incident from a step on, and to where its cure is judged.
fn next_case(lap: &mut Lap, steps: Range<usize>) -> Option<Case> {
    let tick = loop {
        lap.drive_to(steps.end);
        let found =
            lap.best.progress.iter().position(|it| it.step >= steps.start && it.is_incident);
        match found {
            Some(tick) => break tick,
            None if lap.best.is_lost() => lap.skip(),
            None => return None,
        }
    };
    let step = lap.best.progress[tick].step;
    let end = lap.step_after(step, JUDGED_AFTER).max(step + 2);
    lap.drive_to(end);
    let (drive, last) = (&lap.best, lap.tick_at(end));
    Some(Case {
        incident: Incident::at_end_of(&drive.seen[..=tick]),
        tick,
        steps: step..end,
        is_near_miss: drive.seen[tick..=last].iter().any(|it| it.is_near_miss()),
        harm: drive.progress[last].harm - drive.before(tick).harm,
    })
}

/// Tries each cure at a dose, the cheapest first, and says whether one was kept. A move of the line is
/// free in a corner, and dear in a chicane.
fn try_cures(lap: &mut Lap, case: &Case, dose: f32) -> bool {
    let priced = |cure: Cure| {
        let candidate = candidate(lap, case, cure, dose)?;
        Some((seconds_lost(&lap.route, &candidate.route), candidate))
    };
    let mut candidates: Vec<_> = case.incident.cures().filter_map(priced).collect();
    candidates.retain(|&(lost, _)| case.is_near_miss || lost < case.harm);
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

    let end = case.steps.end;
    let most_harm = if lap.best.is_lost() {
        f32::INFINITY // To get further is help enough.
    } else {
        lap.best.progress[lap.tick_at(end)].harm - LEAST_RELIEF * case.harm
    };
    candidates.into_iter().any(|(_, candidate)| lap.attempt(candidate, end, most_harm))
}

/// The least that a new route's speed limits take from the speeds on the old one.
fn seconds_lost(old: &Route, new: &Route) -> f32 {
    let speeds = old.profile.expected.iter().zip(&new.profile.speed_limit);
    let per_metre = speeds.map(|(usual, limit)| (limit.recip() - usual.recip()).max(0.0));
    per_metre.sum::<f32>() * old.line.spacing
}

fn candidate<'a>(lap: &Lap<'a, '_>, case: &Case, cure: Cure, dose: f32) -> Option<Candidate<'a>> {
    if let Cure::KeepAway(side) = cure {
        let mut search = lap.search.clone()?;
        let moved = search.keep_away(case.incident.station, side, AWAY * dose);
        return Some(Candidate::on_line(lap, search, moved));
    }
    let (mut route, seen) = (lap.route.clone(), &lap.best.seen[..=case.tick]);
    let first = case.incident.slow_down(cure, dose, seen, &mut route, lap.envelope);
    // If the speed of free air does not end a near miss, the tow was not its cause.
    if lap.is_towed && !(case.is_near_miss && dose > TOW_GAIN) {
        spare_free_air(&lap.route, &mut route);
        route.profile.revise_stretch(
            &route.line,
            lap.envelope,
            route.line.previous(first),
            case.incident.station,
        );
    }
    Some(Candidate { route, search: None, first })
}

/// A cure for a tow takes away only the speed that the tow adds. The profile is that of free air.
fn spare_free_air(old: &Route, new: &mut Route) {
    let stations = old.profile.corrections.iter().zip(&old.profile.expected);
    for (cured, (before, &expected)) in new.profile.corrections.iter_mut().zip(stations) {
        cured.speed_cap = cured.speed_cap.max(expected.min(before.speed_cap));
    }
}
