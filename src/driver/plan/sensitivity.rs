//! What each bend and each metre of a line costs in lap time: the two speed passes, differentiated
//! backwards. All of it is in squared speeds, in which braking and cornering are nearly linear.

use super::{Line, VelocityProfile};
use crate::driver::envelope::{Envelope, OperatingPoint, PathPoint};

/// The share by which a speed or a curvature is eased to see what that changes.
const NUDGE: f32 = 0.02;
/// A straight counts as bent this much, in 1/m, so that bending it has a cost too.
const LEAST_CURVATURE: f32 = 4e-4;

/// The costs at one station, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// The cost of its curvature is half of this times its square.
    pub bending: f32,
    /// Per metre to the next station.
    pub length: f32,
}

pub fn costs(line: &Line, profile: &VelocityProfile, envelope: &Envelope) -> Vec<Cost> {
    let count = line.stations.len();
    let mut costs: Vec<Cost> =
        profile.expected.iter().map(|speed| Cost { bending: 0.0, length: speed.recip() }).collect();
    // The time that a unit of squared speed saves, at a station and at all that depend on it.
    let mut worth: Vec<f32> =
        (0..count).map(|i| 0.5 * line.stations[i].length / profile.expected[i].powi(3)).collect();
    let is_driven = |index: usize| profile.expected[index] < profile.speed_limit[index];
    let last = (0..count)
        .min_by(|&a, &b| profile.expected[a].total_cmp(&profile.expected[b]))
        .unwrap_or(0);

    for next in (1..=count).rev().map(|step| (last + step) % count).filter(|&next| is_driven(next))
    {
        let (index, passed_on) = (line.previous(next), std::mem::take(&mut worth[next]));
        let length = line.stations[index].length;
        let step =
            Step::new(envelope, profile.point(line, index), profile.expected[index], length, |p| {
                p.acceleration()
            });
        worth[index] += passed_on * step.carry;
        costs[index].bending += passed_on * step.bending;
        costs[index].length -= passed_on * 2.0 * step.rate;
    }

    for index in (1..=count).map(|step| (last + step) % count) {
        let (next, speed, length) =
            (line.next(index), profile.speed_limit[index], line.stations[index].length);
        let (point, passed_on) = (profile.point(line, index), worth[index]);
        if passed_on == 0.0 {
            continue;
        }
        if envelope.operating_point(&point, speed).cornering_share() > 0.998 {
            let eased = envelope.cornering_speed(&straightened(point), speed * (1.0 + 4.0 * NUDGE));
            costs[index].bending +=
                passed_on * (eased * eased - speed * speed).max(0.0) / bending_removed(&point);
        } else {
            let step = Step::new(
                envelope,
                profile.point(line, next),
                profile.speed_limit[next],
                length,
                |p| p.deceleration(),
            );
            worth[next] += passed_on * step.carry;
            costs[next].bending += passed_on * step.bending;
            costs[index].length -= passed_on * 2.0 * step.rate;
        }
    }
    costs
}

/// One step of a speed pass.
struct Step {
    /// The acceleration or deceleration.
    rate: f32,
    /// The squared speed gained at its end per unit at its start.
    carry: f32,
    /// The squared speed lost per half of the squared curvature.
    bending: f32,
}

impl Step {
    fn new(
        envelope: &Envelope,
        point: PathPoint,
        speed: f32,
        length: f32,
        rate_of: fn(OperatingPoint) -> f32,
    ) -> Step {
        let point = PathPoint {
            curvature: point.curvature.abs().max(LEAST_CURVATURE).copysign(point.curvature),
            ..point
        };
        let rate = rate_of(envelope.operating_point(&point, speed));
        let slower = rate_of(envelope.operating_point(&point, speed * (1.0 - NUDGE).sqrt()));
        let straighter = rate_of(envelope.operating_point(&straightened(point), speed));
        let fading = (2.0 * length * (slower - rate) / (NUDGE * speed * speed)).max(-0.05);
        // Near the limit the rate changes faster than a step is long; the division keeps that stable.
        let carry = (1.0 + fading).recip();
        Step {
            rate,
            carry,
            bending: carry * 2.0 * length * (straighter - rate).max(0.0) / bending_removed(&point),
        }
    }
}

fn straightened(point: PathPoint) -> PathPoint {
    PathPoint {
        curvature: point.curvature * (1.0 - NUDGE),
        tightening: point.tightening * (1.0 - NUDGE),
        ..point
    }
}

/// By how much [`straightened`] lowers half of the squared curvature.
fn bending_removed(point: &PathPoint) -> f32 {
    NUDGE * point.curvature.abs().max(LEAST_CURVATURE).powi(2)
}
