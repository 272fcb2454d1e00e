//! Gear ratios: a first gear to launch with, a top gear for the fastest straight, and even steps between.

use super::Garage;
use crate::car::{Drive, gear_section};
use crate::driver::envelope::{Envelope, Spot};
use crate::driver::plan::{Line, Speeds};

/// The top gear reaches this much more than the highest planned speed, for slipstreams and wheelspin.
const TOP_SPEED_MARGIN: f32 = 1.045;
/// Neighbouring gears differ by at least this factor.
const LEAST_STEP: f32 = 1.06;

pub fn fit(garage: &mut Garage, envelope: &Envelope, line: &Line, speeds: &Speeds) {
    let spec = &*envelope.spec;
    let (engine, gears) = (&spec.engine, spec.drivetrain.top_gear());
    let (slowest, fastest) =
        speeds.expected.iter().fold((f32::MAX, 0f32), |(low, high), &v| (low.min(v), high.max(v)));
    let ratio_for = |speed: f32, revs: f32| revs * spec.driven_radius() / speed;
    let best_revs = engine.speed_of_most_power();
    let top = ratio_for(fastest * 1.045, engine.limiter).min(ratio_for(fastest * 1.0, best_revs));

    // First gear can just spin the wheels on the best ground of the lap; any shorter would be wasted.
    let friction = line.stations.iter().map(|station| station.spot.friction).fold(0.0, f32::max);
    let traction = envelope.passage(&Spot { friction, ..Spot::default() }, 0.0).traction();
    let stock_first = spec.drivetrain.gear(1).ratio;
    let first = (stock_first * 1.15 * traction / spec.thrust(1, 0.0)).min(stock_first * 1.2);
    let first = first.max(top * LEAST_STEP.powi(gears - 1));
    // Where no corner is slow, the other gears crowd at the top.
    let even_second = first * (top / first).powf(1.0 / (gears - 1).max(1) as f32);
    let second = ratio_for(slowest, best_revs)
        .max(top * LEAST_STEP.powi(gears - 2))
        .max(0.55 * first)
        .min(even_second);
    let wanted = |gear: i32| match gear {
        _ if gear == gears => top,
        1 => first,
        _ => second * (top / second).powf((gear - 2) as f32 / (gears - 2) as f32),
    };

    let differential = match spec.drivetrain.drive {
        Drive::Front(_) => "Front Differential",
        Drive::Rear(_) => "Rear Differential",
        // The central ratio also decides how much of the torque arrives, so it stays.
        Drive::All { .. } => "",
    };
    let stock_final = stock_first / garage.get(&gear_section(1), "ratio").unwrap_or(1.0);
    garage.set(&gear_section(gears), "ratio", top / stock_final);
    let top_in_box = garage.get(&gear_section(gears), "ratio").unwrap_or(1.0);
    garage.set(differential, "ratio", top / top_in_box);
    let final_ratio = garage.get(differential, "ratio").unwrap_or(stock_final);
    for gear in 1..gears {
        garage.set(&gear_section(gear), "ratio", wanted(gear) / final_ratio);
    }
}
