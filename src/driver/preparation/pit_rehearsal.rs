//! A stop at the first box and one at the last, driven before the race in the full physics by the
//! whole driver. The way through the pits gets slower until both are clean.

use std::sync::Arc;

use super::snapshot::put_on_line;
use crate::driver::plan::Plan;
use crate::driver::state::State;
use crate::driver::{Briefing, Mode};
use crate::physics::{STEP, TICK_STEPS, Vehicle};
use crate::race::{Standing, View, stands_in_box};

/// The shares of the grip that the way is tried with.
const GRIPS: [f32; 3] = [0.8, 0.6, 0.4];
/// A visit that takes longer, in seconds, has failed.
const PATIENCE: f32 = 150.0;
/// It sets off at this share of the planned speed, since it is put down on the fork with no time to settle.
const FIRST_SPEED: f32 = 0.9;
/// Kerbs and bumps may do this much damage.
const TRIFLE: f32 = 10.0;

/// From the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Visit {
    Unserved,
    Rough,
    Clean,
}

/// Gives the driver the best way through the pits that was found, and says whether there is one.
pub fn find_way(briefing: &Briefing, plan: &Plan, state: &mut State) -> bool {
    let Some(last_box) = briefing.track.pits().and_then(|pits| pits.boxes.len().checked_sub(1))
    else {
        return false;
    };
    let (mut best, mut trial) = ([Visit::Unserved; 2], state.clone());
    for grip in GRIPS {
        trial.racecraft.plan_pits(briefing, plan, grip);
        let mut visits = [0, last_box].map(|pit_box| visit(briefing, plan, trial.clone(), pit_box));
        visits.sort();
        if visits > best {
            (best, *state) = (visits, trial.clone());
        }
        if best[0] == Visit::Clean {
            break;
        }
    }
    best[1] > Visit::Unserved
}

fn visit(briefing: &Briefing, plan: &Plan, mut state: State, pit_box: usize) -> Visit {
    let (track, spec) = (&*briefing.track, Arc::new(plan.envelope.spec.with_ideal_tyres()));
    let (Some(fork), Some(pits)) = (state.racecraft.call_in(), track.pits()) else {
        return Visit::Unserved;
    };
    let mut vehicle = Vehicle::new(Arc::clone(&spec), track, track.place(0.0, 0.0), 0.0);
    put_on_line(&mut vehicle, track, &plan.route, plan.route.line.mark(fork).index, FIRST_SPEED);
    let standing = Standing { pit_box: Some(pit_box), ..Standing::default() };
    let (dt, mut is_served, mut is_rough) = (TICK_STEPS as f32 * STEP, false, false);
    for tick in 1..(PATIENCE / dt) as u32 {
        vehicle.fuel = spec.starting_fuel;
        let car = vehicle.state(track);
        let view = View { time: f64::from(tick as f32 * dt), dt, car, standing, others: &[] };
        let controls = state.drive(briefing, &view);
        if controls.wants_pit
            && stands_in_box(track, pit_box, spec.size, vehicle.place(), car.velocity)
        {
            state.pit_service(briefing, &view);
            is_served = true;
        }
        if state.racecraft.mode() != Some(Mode::Pit) {
            return match (is_served, is_rough || vehicle.damage > TRIFLE) {
                (false, _) => Visit::Unserved,
                (true, true) => Visit::Rough,
                (true, false) => Visit::Clean,
            };
        }
        let is_in_lane = track.ahead(pits.start, car.distance) <= track.ahead(pits.start, pits.end);
        is_rough |= is_in_lane && car.velocity.x > pits.speed_limit;
        for _ in 0..TICK_STEPS {
            vehicle.step(track, &controls, 1.0);
            is_rough |= vehicle.touches.wall();
        }
    }
    Visit::Unserved
}
