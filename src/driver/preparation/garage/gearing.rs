//! Gear ratios: a first gear to launch with, a top gear for the fastest straight, and even steps between.

use super::Garage;
use crate::car::Adjustment::Ratio;
use crate::car::{Component, Drive, End, Setting};
use crate::driver::envelope::{Envelope, PathPoint};
use crate::driver::plan::{Line, VelocityProfile};
use crate::driver::tuning::GarageTuning;

/// First gear is at most this much shorter than the car's own, or a weak car would waste a gear on the start.
const SHORTEST_FIRST: f32 = 1.2;
/// Neighbouring gears differ by a factor within this range.
const STEPS: [f32; 2] = [1.06, 1.8];

/// Top gear keeps below `rev_cap`.
pub fn fit(garage: &mut Garage, envelope: &Envelope, line: &Line, rev_cap: f32) {
    let spec = &*envelope.spec;
    let ratios = wanted_ratios(envelope, line, rev_cap, &garage.briefing.tuning.garage);
    let (top_gear, top) = (spec.drivetrain.top_gear(), ratios[ratios.len() - 1]);
    let in_the_box = |garage: &Garage, gear: i32| {
        garage.get(Setting(Component::Gear(gear), Ratio)).unwrap_or(1.0)
    };
    let mut final_ratio = spec.drivetrain.gear(1).ratio / in_the_box(garage, 1);
    garage.set(Setting(Component::Gear(top_gear), Ratio), top / final_ratio);
    // The final drive makes up what top gear cannot. A central differential's ratio also decides
    // how much of the torque arrives, so that one stays.
    let differential = match spec.drivetrain.drive {
        Drive::Front(_) => Some(Setting(Component::Differential(End::Front), Ratio)),
        Drive::Rear(_) => Some(Setting(Component::Differential(End::Rear), Ratio)),
        Drive::All { .. } => None,
    };
    if let Some(differential) = differential {
        garage.set(differential, top / in_the_box(garage, top_gear));
        final_ratio = garage.get(differential).unwrap_or(final_ratio);
    }
    for (gear, ratio) in (1..top_gear).zip(ratios) {
        garage.set(Setting(Component::Gear(gear), Ratio), ratio / final_ratio);
    }
}

/// Engine turns per wheel turn, from first gear to top.
fn wanted_ratios(
    envelope: &Envelope,
    line: &Line,
    rev_cap: f32,
    tuning: &GarageTuning,
) -> Vec<f32> {
    let (spec, profile) = (&*envelope.spec, VelocityProfile::new(line, envelope).expected);
    let (gears, best_revs) = (spec.drivetrain.top_gear(), spec.engine.speed_of_most_power());
    let (slowest, fastest) = profile
        .iter()
        .fold((f32::MAX, 0f32), |(low, high), &speed| (low.min(speed), high.max(speed)));
    let ratio_for = |speed: f32, revs: f32| revs * spec.driven_radius() / speed;
    let top =
        ratio_for(fastest, best_revs.min(rev_cap).min(spec.engine.limiter / tuning.top_gear_reach));

    let friction = line.stations.iter().map(|station| station.point.friction).fold(0.0, f32::max);
    let traction =
        envelope.operating_point(&PathPoint { friction, ..PathPoint::default() }, 0.0).traction();
    let shortening = (tuning.first_gear_pull * traction / spec.thrust(1, 0.0)).min(SHORTEST_FIRST);
    let first = (spec.drivetrain.gear(1).ratio * shortening).max(top * STEPS[0].powi(gears - 1));

    // Where no corner is slow, all gears but the first crowd at the top.
    let even_second = first * (top / first).powf(((gears - 1).max(1) as f32).recip());
    let tallest_second = (top * STEPS[0].powi(gears - 2)).max(first / STEPS[1]);
    let second = ratio_for(slowest, best_revs).max(tallest_second).min(even_second);
    let ratio = |gear: i32| match gear {
        _ if gear == gears => top,
        1 => first,
        _ => second * (top / second).powf((gear - 2) as f32 / (gears - 2) as f32),
    };
    (1..=gears).map(ratio).collect()
}
