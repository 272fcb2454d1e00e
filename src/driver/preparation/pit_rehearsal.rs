//! A stop at the first box and one at the last, driven before the race in the full physics by the
//! whole driver. The way through the pits gets slower until both are clean.

use std::sync::Arc;

use super::snapshot::put_on_line;
use crate::driver::plan::Plan;
use crate::driver::rollout::Rollout;
use crate::driver::state::State;
use crate::driver::{Briefing, Mode};
use crate::physics::Vehicle;
use crate::race::{Standing, stands_in_box};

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
    let mut rollout = Rollout::new(vehicle, track);
    let (mut is_served, mut has_sped) = (false, false);
    while rollout.seconds < PATIENCE {
        rollout.vehicle.fuel = spec.starting_fuel;
        let (view, car) = (rollout.view(standing), rollout.car);
        let controls = state.drive(briefing, &view);
        let place = rollout.vehicle.place();
        if controls.wants_pit && stands_in_box(track, pit_box, spec.size, place, car.velocity) {
            state.pit_service(briefing, &view);
            is_served = true;
        }
        if state.racecraft.mode() != Some(Mode::Pit) {
            let is_rough = has_sped || rollout.has_touched_wall || car.damage > TRIFLE;
            return match (is_served, is_rough) {
                (false, _) => Visit::Unserved,
                (true, true) => Visit::Rough,
                (true, false) => Visit::Clean,
            };
        }
        let is_in_lane = track.ahead(pits.start, car.distance) <= track.ahead(pits.start, pits.end);
        has_sped |= is_in_lane && car.velocity.x > pits.speed_limit;
        rollout.advance(track, controls);
    }
    Visit::Unserved
}
