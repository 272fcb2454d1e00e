//! A driver's own line, and the corners that it is weak in.

use std::sync::Arc;

use crate::driver::plan::{Line, Plan, Route, VelocityProfile, blur};
use crate::driver::tuning::CharacterTuning;
use crate::geometry::ramp;
use crate::track::Track;

/// The way into a corner and the way out lie about this far from its middle.
const TURN_IN_M: f32 = 30.0;
/// The shift from the best line is blurred and put back into the corridor in turns, which leaves
/// it smooth where it meets an edge.
const FITTING_ROUNDS: usize = 24;
const BLUR_PER_ROUND: usize = 4;
/// In the corners that it is weakest in, a driver leaves up to this share of its grip unused.
const MOST_WEAKNESS: f32 = 0.12;

/// Changes the plan's line and grip. Its speeds have to be planned again.
pub fn restyle(plan: &mut Plan, track: &Track, traits: &CharacterTuning) {
    let stations = plan.route.line.stations.iter().zip(shifts(plan, traits));
    let offsets: Vec<f64> = stations.map(|(it, shift)| f64::from(it.offset + shift)).collect();
    plan.route.line = Arc::new(Line::new(track, &plan.envelope.spec, &plan.corridor, &offsets));
    weaken_corners(&mut plan.route.profile, traits.fast_corners);
    if let Some(gentle) = &mut plan.gentle_speeds {
        weaken_corners(gentle, traits.fast_corners);
    }
}

/// For each station, in metres to the left of the best line.
fn shifts(Plan { route, corridor, .. }: &Plan, traits: &CharacterTuning) -> Vec<f32> {
    let (stations, turning) = (&route.line.stations, turning(route));
    let turning_at = |index: usize, metres_on: f32| {
        turning[route.line.mark(index as f32 * route.line.spacing + metres_on).index]
    };
    let wanted = |index: usize| {
        let [right, left] = corridor.gates[index].limits;
        let to_left_edge = 2.0 * ramp(stations[index].offset, [right, left]) - 1.0;
        let turning_in = turning_at(index, TURN_IN_M) - turning_at(index, -TURN_IN_M);
        -traits.unused_road * to_left_edge - traits.late_apex * turning_in
    };
    let mut shifts: Vec<f32> = (0..stations.len()).map(wanted).collect();
    for _ in 0..FITTING_ROUNDS {
        for ((shift, station), gate) in shifts.iter_mut().zip(stations).zip(&corridor.gates) {
            let [right, left] = gate.limits.map(|limit| limit - station.offset);
            *shift = shift.max(right.min(0.0)).min(left.max(0.0));
        }
        blur(&mut shifts, BLUR_PER_ROUND);
    }
    shifts
}

/// At each station, from -1 in the lap's hardest turn to the right to 1 in one to the left.
fn turning(Route { line, profile }: &Route) -> Vec<f32> {
    let stations = line.stations.iter().zip(&profile.expected);
    let sideways: Vec<f32> =
        stations.map(|(it, speed)| it.point.curvature * speed * speed).collect();
    let hardest = sideways.iter().fold(f32::EPSILON, |most, it| most.max(it.abs()));
    sideways.into_iter().map(|it| it / hardest).collect()
}

/// A corner is fast if it is taken at the lap's mean speed.
fn weaken_corners(profile: &mut VelocityProfile, fast_corners: f32) {
    let speeds = &profile.expected;
    let mean = speeds.iter().sum::<f32>() / speeds.len() as f32;
    for (correction, &speed) in profile.corrections.iter_mut().zip(speeds) {
        let fastness = ramp(speed / mean, [0.6, 1.0]);
        let weakness = if fast_corners > 0.0 {
            fast_corners * (1.0 - fastness)
        } else {
            -fast_corners * fastness
        };
        correction.scale_grip(1.0 - MOST_WEAKNESS * weakness);
    }
}
