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
use crate::driver::plan::blur;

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
/// The share of the feedback that one round of learning takes over, and its m/s² per m/s of error.
const STEERING_GAIN: f32 = 0.6;
const BRAKING_GAIN: f32 = 4.0;
/// In m/s². More would hold the car above its speed limit wherever it comes in faster than it learnt.
const LATEST_BRAKING: f32 = 1.5;
/// The rounds of blurring that make Q, which spreads an error over about 6 m either way.
const FILTER: usize = 12;
/// A corner is where the turn takes this share of the grip, and the car has settled so many seconds on.
const CORNERING: f32 = 0.7;
const SETTLING: f32 = 1.0;

/// Works on a stretch until the lap has taken `budget` ticks.
pub fn seek(lap: &mut Lap, stretch: Range<usize>, budget: u32) {
    let is_busy = |step: &usize| {
        let (station, profile) = (lap.station(*step), &lap.route.profile);
        let (point, speed) = (profile.point(&lap.route.line, station), profile.expected[station]);
        speed >= profile.speed_limit[station]
            || lap.envelope.operating_point(&point, speed).cornering_share() > CORNERING
    };
    let (Some(first), Some(last)) = (stretch.clone().find(is_busy), stretch.clone().rfind(is_busy))
    else {
        return;
    };
    let end = lap.step_after(last, SETTLING);
    for change in CHANGES {
        for _ in 0..MOST_REPEATS {
            lap.drive_to(end);
            if lap.is_lost() || lap.ticks > budget {
                return;
            }
            if !candidate(lap, change, first..last + 1).is_some_and(|it| lap.attempt(it, end)) {
                break;
            }
        }
    }
}

/// None if it would change nothing.
fn candidate<'a>(lap: &Lap<'a, '_>, change: Change, corner: Range<usize>) -> Option<Candidate<'a>> {
    let seen = |step: usize| &lap.best.seen[lap.tick_at(step)];
    let apex = corner.clone().min_by(|&a, &b| seen(a).speed.total_cmp(&seen(b).speed))?;
    let entry = corner.start.saturating_sub(4);
    let steps = match change {
        Change::ExitGrip(_) => (corner.start + 2 * apex) / 3..corner.end,
        Change::Traction(_) => apex..corner.end,
        Change::LearnBraking(_) => entry..apex,
        _ => entry..corner.end,
    };
    let filtered = |lead: f32, error: fn(&Observation) -> f32| {
        let after =
            |step: usize| step + (lead * seen(step).speed / lap.route.line.spacing) as usize;
        let fade =
            |step: usize| ((step - steps.start).min(steps.end - 1 - step) as f32 / 4.0).min(1.0);
        let mut errors: Vec<f32> =
            steps.clone().map(|it| fade(it) * error(seen(after(it)))).collect();
        blur(&mut errors, FILTER);
        errors
    };
    let errors = match change {
        _ if steps.len() < 3 => return None,
        Change::LearnSteering(lead) => filtered(lead, |it| it.feedback),
        // Far below its limit, the car is not braking.
        Change::LearnBraking(lead) => {
            filtered(lead, |it| if it.speed_error < 2.0 { it.speed_error } else { 0.0 })
        }
        Change::Line(_) => filtered(0.0, |it| it.cross_track_error),
        _ => vec![0.0; steps.len()],
    };
    let (first, last) = (lap.station(steps.start), lap.station(steps.end));
    if let Change::Line(share) = change {
        let mut search = lap.search.clone();
        let moved = search.shift(first, &errors.iter().map(|it| share * it).collect::<Vec<_>>());
        return Some(Candidate::on_line(lap, search, moved));
    }
    let mut route = lap.route.clone();
    for (step, error) in steps.zip(errors) {
        let correction = &mut route.profile.corrections[lap.station(step)];
        match change {
            Change::Grip(share) | Change::ExitGrip(share) => correction.scale_grip(1.0 + share),
            Change::Relax(share) => {
                correction.speed_cap = (correction.speed_cap * (1.0 + share)).min(SPEED_OF_NO_LIMIT)
            }
            Change::LearnSteering(_) => correction.feedforward.curvature += STEERING_GAIN * error,
            Change::LearnBraking(_) => {
                let braking = &mut correction.feedforward.braking;
                *braking = (*braking + BRAKING_GAIN * error).min(LATEST_BRAKING);
            }
            Change::Traction(more) => correction.feedforward.traction += more,
            Change::Line(_) => {}
        }
    }
    (route.profile.corrections != lap.route.profile.corrections).then(|| {
        route.profile.revise_stretch(&route.line, lap.envelope, first, last);
        Candidate { route, search: None, first }
    })
}
