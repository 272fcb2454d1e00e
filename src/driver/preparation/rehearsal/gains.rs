//! Making a clean stretch quicker. Each kind of change is tried in turn, and again while it pays. The
//! feedforward is iterative learning control, with a low-pass filter Q and a lead:
//!
//! ```text
//! steering(s) ← steering(s) + gain · Q[the feedback's curvature, a little after s]
//! braking(s)  ← braking(s)  + gain · Q[the speed's error, a little after s]
//! ```

use std::ops::Range;

use super::lap::{Candidate, Lap};
use crate::driver::envelope::SPEED_OF_NO_LIMIT;
use crate::driver::estimate::Observation;
use crate::driver::plan::{Correction, blur};

#[derive(Clone, Copy, Debug)]
enum Change {
    /// By a share: through the whole corner, and from just before its slowest point.
    Grip(f32),
    ExitGrip(f32),
    /// Raises the speed caps by a share.
    Relax(f32),
    /// With a lead in seconds.
    LearnSteering(f32),
    LearnBraking(f32),
    /// More throttle from the slowest point on, in m/s².
    Traction(f32),
    /// Moves the line by a share of the way to where the car really goes.
    Line(f32),
}

/// Those that saved the most time for the work, over both games' cars and tracks, come first.
const CHANGES: [Change; 10] = [
    Change::Relax(0.03),
    Change::Grip(-0.025),
    Change::LearnSteering(0.8),
    Change::LearnSteering(0.15),
    Change::ExitGrip(0.025),
    Change::Traction(1.5),
    Change::LearnBraking(0.2),
    Change::Grip(0.025),
    Change::ExitGrip(-0.025),
    Change::Line(0.6),
];
const MOST_REPEATS: usize = 3;
/// The share of the steering's feedback that one round of learning takes over.
const STEERING_GAIN: f32 = 0.6;
/// The m/s² of braking that it learns from each m/s of error.
const BRAKING_GAIN: f32 = 4.0;
/// In m/s². More would hold the car above its speed limit wherever it comes in faster than it learnt.
const LATEST_BRAKING: f32 = 1.5;
/// A car that is further below its speed limit than this, in m/s, is not braking.
const BRAKING_WITHIN: f32 = 2.0;
/// The rounds of blurring that make Q, which spreads an error over about 6 m either way.
const FILTER: usize = 12;
/// The stations by which a change begins before its corner, and over which it fades in and out.
const LEAD_IN: usize = 4;
/// A corner is where the turn takes this share of the grip.
const CORNERING: f32 = 0.7;
/// The seconds after a corner at which a change is judged.
const SETTLING: f32 = 1.0;

/// The steps at which the car is at its limit.
#[derive(Clone, Copy)]
struct Corner {
    first: usize,
    last: usize,
}

/// Works on a stretch until the lap has taken `budget` ticks.
pub fn seek(lap: &mut Lap, stretch: Range<usize>, budget: u32) {
    let Some(corner) = corner_in(lap, stretch) else { return };
    let end = lap.step_after(corner.last, SETTLING);
    for change in CHANGES {
        for _ in 0..MOST_REPEATS {
            lap.drive_to(end);
            if lap.best.is_lost() || lap.ticks > budget {
                return;
            }
            let Some(candidate) = candidate(lap, change, corner) else { break };
            if !lap.attempt(candidate, end, f32::INFINITY) {
                break;
            }
        }
    }
}

fn corner_in(lap: &Lap, mut stretch: Range<usize>) -> Option<Corner> {
    let is_at_limit = |step: &usize| {
        let (station, profile) = (lap.station(*step), &lap.route.profile);
        let (point, speed) = (profile.point(&lap.route.line, station), profile.expected[station]);
        speed >= profile.speed_limit[station]
            || lap.envelope.operating_point(&point, speed).cornering_share() > CORNERING
    };
    Some(Corner { first: stretch.clone().find(is_at_limit)?, last: stretch.rfind(is_at_limit)? })
}

/// None if it would change nothing.
fn candidate<'a>(lap: &Lap<'a, '_>, change: Change, corner: Corner) -> Option<Candidate<'a>> {
    let speed = |step: usize| lap.seen_at(step).speed;
    let apex = (corner.first..=corner.last).min_by(|&a, &b| speed(a).total_cmp(&speed(b)))?;
    let (entry, exit) = (corner.first.saturating_sub(LEAD_IN), corner.last + 1);
    let before_apex = apex - (apex - corner.first) / 3;
    let (whole, braking) = (entry..exit, entry..apex);
    match change {
        Change::Grip(share) => corrected(lap, whole, |it, _| it.scale_grip(1.0 + share)),
        Change::ExitGrip(share) => {
            corrected(lap, before_apex..exit, |it, _| it.scale_grip(1.0 + share))
        }
        Change::Relax(share) => corrected(lap, whole, |it, _| {
            it.speed_cap = (it.speed_cap * (1.0 + share)).min(SPEED_OF_NO_LIMIT);
        }),
        Change::Traction(more) => {
            corrected(lap, apex..exit, |it, _| it.feedforward.traction += more)
        }
        Change::LearnSteering(lead) => {
            let feedback = filtered(lap, whole.clone(), lead, |seen| seen.feedback)?;
            corrected(lap, whole, |it, index| {
                it.feedforward.curvature += STEERING_GAIN * feedback[index];
            })
        }
        Change::LearnBraking(lead) => {
            let errors = filtered(lap, braking.clone(), lead, braking_error)?;
            corrected(lap, braking, |it, index| {
                let learnt = it.feedforward.braking + BRAKING_GAIN * errors[index];
                it.feedforward.braking = learnt.min(LATEST_BRAKING);
            })
        }
        Change::Line(share) => {
            let errors = filtered(lap, whole, 0.0, |seen| seen.cross_track_error)?;
            let moves: Vec<f32> = errors.iter().map(|error| share * error).collect();
            let mut search = lap.search.clone()?;
            let moved = search.shift(lap.station(entry), &moves);
            Some(Candidate::on_line(lap, search, moved))
        }
    }
}

fn braking_error(seen: &Observation) -> f32 {
    if seen.speed_error < BRAKING_WITHIN { seen.speed_error } else { 0.0 }
}

/// The lap's route with the correction changed at each of some steps, which are numbered from 0. None
/// if that changes nothing.
fn corrected<'a>(
    lap: &Lap<'a, '_>,
    steps: Range<usize>,
    change: impl Fn(&mut Correction, usize),
) -> Option<Candidate<'a>> {
    let (first, last) = (lap.station(steps.start), lap.station(steps.end));
    let mut route = lap.route.clone();
    for (index, step) in steps.enumerate() {
        change(&mut route.profile.corrections[lap.station(step)], index);
    }
    if route.profile.corrections == lap.route.profile.corrections {
        return None;
    }
    route.profile.revise_stretch(&route.line, lap.envelope, first, last);
    Some(Candidate { route, search: None, first })
}

/// Q[an error, `lead` seconds after each of some steps]. None if they are too few to filter.
fn filtered(
    lap: &Lap,
    steps: Range<usize>,
    lead: f32,
    error: fn(&Observation) -> f32,
) -> Option<Vec<f32>> {
    if steps.len() < LEAD_IN {
        return None;
    }
    let faded_error = |step: usize| {
        let later = step + (lead * lap.seen_at(step).speed / lap.route.line.spacing) as usize;
        let from_ends = (step - steps.start).min(steps.end - 1 - step);
        error(lap.seen_at(later)) * (from_ends as f32 / LEAD_IN as f32).min(1.0)
    };
    let mut errors: Vec<f32> = steps.clone().map(faded_error).collect();
    blur(&mut errors, FILTER);
    Some(errors)
}
