//! All that happens before the race: setup, line and speeds, each refined with the others.

mod checks;
mod flying_lap;
mod garage;
mod handicap;
mod ideal;
mod notebook;
mod pit_rehearsal;
mod rehearsal;
mod side_rehearsal;
mod snapshot;
#[cfg(test)]
mod tests;
mod trials;

use std::sync::Arc;

use flying_lap::flying_lap;
use garage::Garage;
pub use ideal::Gap;
pub use notebook::{Groundwork, Notebook};
use rehearsal::{Budget, Effort, Rehearsal};
use snapshot::Disturbance;
use trials::Trial;

use super::Briefing;
use super::plan::{Corridor, LineSearch, Plan};
use super::state::State;
use crate::car::{Adjustment, Component, Setting};

/// Until a rehearsal has measured them: litres, and m/s.
const GUESSED_FUEL_PER_METRE: f32 = 7e-4;
const GUESSED_SPEED: f32 = 50.0;
/// Ground that meets the road at less than this slope is no kerb.
const FLAT: f32 = 0.01;
/// Rounds of the line search before the setup.
const ROUGH_ROUNDS: usize = 3;
/// After it, the search works on this many gates in all, within these numbers of rounds.
const GATE_ROUNDS: usize = 50_000;
const FEWEST_ROUNDS: usize = 9;
const MOST_ROUNDS: usize = 60;
/// What is spent on making the lap quicker.
const GAINS: Budget = Budget { laps: 12.0, most_ticks: 40_000 };

/// The plan at full pace, and the driver on the grid. It fails on a car whose figures make no sense.
fn prepare(briefing: &Briefing) -> Result<(Plan, State), String> {
    let mut plan = plan(briefing)?;
    let mut state = State::new(briefing, &plan);
    let fuel = Setting(Component::Car, Adjustment::Fuel);
    if !pit_rehearsal::find_way(briefing, &plan, &mut state)
        && briefing.tuning.setup.get(fuel).is_none()
    {
        // With no stop to be had, it takes all that it can for the whole race.
        let laps = briefing.event.expected_laps(plan.route.lap_time());
        let spec = Arc::make_mut(&mut plan.envelope.spec);
        let litres = (laps * plan.fuel_per_lap).clamp(spec.starting_fuel, spec.tank);
        spec.starting_fuel =
            plan.setup.set(&briefing.car, fuel, litres).unwrap_or(spec.starting_fuel);
    }
    Ok((plan, state))
}

fn plan(briefing: &Briefing) -> Result<Plan, String> {
    let track = &*briefing.track;
    let mut garage = Garage::new(briefing);
    garage.fill_up(track.length() * GUESSED_FUEL_PER_METRE, track.length() / GUESSED_SPEED);

    // A rough line is enough to choose wings and gears by, and those then shape the line.
    let envelope = garage.envelope()?;
    let mut limits = briefing.tuning.line.clone();
    if envelope.is_top_heavy() {
        // A kerb sets it rocking from wheel to wheel.
        limits.steepest_kerb = limits.steepest_kerb.min(FLAT);
    }
    let mut search = LineSearch::new(track, Corridor::new(track, &envelope.spec, &limits));
    let rough = search.refine(&envelope, ROUGH_ROUNDS);
    garage.fit_tyres(&rough, track.length() * GUESSED_FUEL_PER_METRE)?;
    garage = garage.sprung(0.0, &rough)?;
    garage.fit(&rough)?;
    let rounds = (GATE_ROUNDS / search.corridor.gates.len()).clamp(FEWEST_ROUNDS, MOST_ROUNDS);
    let line = search.refine(&garage.envelope()?, rounds);
    garage.fit(&line)?;

    // Trial laps settle what the envelope cannot foresee.
    let Trial { mut garage, rehearsal, .. } = trials::best(&garage, &search, &line)?;
    garage.fill_up(rehearsal.fuel_per_lap, rehearsal.route.lap_time());

    // One lap seeks time.
    let effort = Effort { cures: 12.0, gains: GAINS.ticks(&rehearsal.route) };
    let halfway = Disturbance { fuel: 0.6, ..Disturbance::NONE };
    let rehearsal = rehearsal.lap(briefing, &garage.envelope()?, halfway, effort);
    garage.fill_up(rehearsal.fuel_per_lap, rehearsal.route.lap_time());
    let (envelope, fuel_per_lap) = (garage.envelope()?, rehearsal.fuel_per_lap);
    let has_bottomed = rehearsal.findings.has_bottomed;
    let rehearsal = checks::checked(briefing, &envelope, rehearsal);
    let Rehearsal { route, search, .. } = checks::or_plain(briefing, &envelope, rehearsal);
    let corridor = search.corridor;
    let side_lines = side_rehearsal::side_lines(briefing, &envelope, &corridor, &route).into();
    let gentle_speeds =
        if has_bottomed { checks::gentle_speeds(briefing, &envelope, &route) } else { None };
    Ok(Plan {
        setup: garage.setup,
        envelope,
        corridor,
        route,
        gentle_speeds,
        side_lines,
        fuel_per_lap,
    })
}
