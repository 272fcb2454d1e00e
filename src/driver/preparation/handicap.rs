//! An easier opponent: one that keeps to a longer lap, in its own way if it has a character.

use std::sync::Arc;

use super::checks::SLOWED_IN_COMPANY;
use super::flying_lap;
use super::rehearsal::cure_speeds;
use super::snapshot::Disturbance;
use crate::driver::Briefing;
use crate::driver::character::{Character, restyle};
use crate::driver::pacing::{Calibration, Ladder, Pacer, Rival, Rung};
use crate::driver::plan::{Plan, VelocityProfile};
use crate::driver::rollout::Rollout;
use crate::driver::state::State;
use crate::driver::tuning::CharacterTuning;
use crate::geometry::ramp;
use crate::physics::Vehicle;
use crate::race::{Event, Standing};

/// Its best lap is the best of this many, in which tyres that have heat come to their best.
const LAPS: u32 = 3;
/// It starts on its line, this many metres before the start line.
const GRID: f32 = 25.0;
/// Laps that take this multiple of the plan's have failed.
const PATIENCE: f32 = 1.5;
/// A rival who has never been seen is taken to need this multiple of our lap, as the games' robots do.
const GUESSED_PACE: f32 = 1.15;
/// A driver with this share of its lap in hand has all of its character, and one with less has less.
const WHOLE_CHARACTER: f32 = 0.06;

/// What a driver's lap is set against.
#[derive(Clone, Debug)]
pub struct Yardstick {
    ladder: Arc<Ladder>,
    pub best_lap: f32,
}

impl Yardstick {
    pub fn new(briefing: &Briefing, plan: &Plan, on_the_grid: State) -> Yardstick {
        let best_lap = best_lap(briefing, plan, on_the_grid).unwrap_or(plan.route.lap_time());
        let ladder = ladder(briefing, plan, &plan.route.profile, &CharacterTuning::default());
        Yardstick { ladder, best_lap }
    }
}

/// Whether a driver has a time to keep to, or a driver to match.
pub fn applies(Briefing { tuning, .. }: &Briefing) -> bool {
    let times = [tuning.handicap, tuning.driver.slower, tuning.driver.lap_time];
    tuning.rival.is_some() || times.iter().any(|&it| it > 0.0)
}

/// Slows the plan to the lap that the driver is set, and gives what keeps it to that in the race.
/// `remembered` is the lap of the driver whom it matches, as that would be in our car.
pub fn hold_back(
    briefing: &Briefing,
    plan: &mut Plan,
    yardstick: &Yardstick,
    remembered: Option<f32>,
) -> (Pacer, Option<Character>) {
    let (best_lap, tuning) = (yardstick.best_lap, &briefing.tuning);
    let given = Some(tuning.driver.lap_time).filter(|&it| it > 0.0);
    let set = given.unwrap_or(best_lap * (1.0 + tuning.handicap)) * (1.0 + tuning.driver.slower);
    let wanted = remembered.map_or(set, |lap| lap * (1.0 + tuning.driver.margin));
    let guess = remembered.unwrap_or(GUESSED_PACE * best_lap);

    let likely = if tuning.rival.is_some() { guess } else { wanted };
    let in_hand = ramp(likely / best_lap - 1.0, [0.0, WHOLE_CHARACTER]);
    let traits = tuning.character.scaled(tuning.driver.character * in_hand);
    let has_character = traits != CharacterTuning::default();
    let mut ladder = Arc::clone(&yardstick.ladder);
    if has_character {
        restyle(plan, &briefing.track, &traits);
        plan.route.profile.plan(&plan.route.line, &plan.envelope);
        ladder = self::ladder(briefing, plan, &plan.route.profile, &traits);
    }

    // A lap is driven a little slower or quicker than it is planned.
    let lag = best_lap / yardstick.ladder.lap_time(Rung::default());
    let wanted = Some(wanted).filter(|&it| it > best_lap);
    let mut in_company = None;
    if let Some(mut gentle) = plan.in_company() {
        let ladder = self::ladder(briefing, plan, &gentle.route.profile, &traits);
        let first_guess = Calibration { ladder, lag };
        in_company = Some(slow_to(briefing, &mut gentle, first_guess, wanted, &SLOWED_IN_COMPANY));
        plan.gentle_speeds = Some(gentle.route.profile);
    }
    let alone = slow_to(briefing, plan, Calibration { ladder, lag }, wanted, &[Disturbance::NONE]);
    let rival = Rival::new(&alone.ladder, guess, remembered.is_some());
    let character = has_character.then(|| Character::new(traits, tuning.seed, plan));
    (Pacer::new(alone, in_company, wanted, rival), character)
}

fn ladder(
    briefing: &Briefing,
    plan: &Plan,
    top: &VelocityProfile,
    traits: &CharacterTuning,
) -> Arc<Ladder> {
    Arc::new(Ladder::new(plan, top, traits, briefing.event.rules.longest_lap(&briefing.track)))
}

/// Puts a plan on the rung for a lap, cures it there, and measures the lag on that rung.
fn slow_to(
    briefing: &Briefing,
    plan: &mut Plan,
    mut calibration: Calibration,
    lap_time: Option<f32>,
    disturbances: &[Disturbance],
) -> Calibration {
    let Some(lap_time) = lap_time else { return calibration };
    let first_try = aim_for(plan, &calibration, lap_time);
    plan.route = cure_speeds(briefing, &plan.envelope, plan.route.clone(), disturbances);
    if let Some(driven) = flying_lap(briefing, plan) {
        calibration.lag = driven / calibration.ladder.lap_time(first_try);
    }
    aim_for(plan, &calibration, lap_time);
    calibration
}

fn aim_for(plan: &mut Plan, calibration: &Calibration, lap_time: f32) -> Rung {
    let (Plan { envelope, route, .. }, ladder) = (plan, &calibration.ladder);
    let rung = calibration.rung_for(lap_time);
    ladder.limit(envelope, rung);
    (0..route.line.stations.len()).for_each(|station| ladder.revise(route, station, rung));
    route.profile.plan(&route.line, envelope);
    rung
}

/// Races the whole driver alone from the grid, with tyres that warm and wear.
fn best_lap(briefing: &Briefing, plan: &Plan, mut state: State) -> Option<f32> {
    let event = Event { laps: LAPS, duration: None, ..briefing.event };
    let (briefing, track) = (&Briefing { event, ..briefing.clone() }, &*briefing.track);
    let (spec, length) = (&plan.envelope.spec, track.length());
    let stations = &plan.route.line.stations;
    let offset = stations[plan.route.line.mark(length - GRID).index].offset;
    let mut vehicle =
        Vehicle::new(Arc::clone(spec), track, track.place(length - GRID, offset), 0.0);
    vehicle.fuel = spec.starting_fuel.max((LAPS as f32 + 0.2) * plan.fuel_per_lap).min(spec.tank);
    let mut rollout = Rollout::new(vehicle, track);
    let patience = PATIENCE * (LAPS + 1) as f32 * plan.route.lap_time();
    let mut crossings = Vec::new();
    while rollout.seconds < patience && crossings.len() <= LAPS as usize {
        let (lap, raced) = (crossings.len() as u32, rollout.driven - GRID);
        let standing = Standing { lap, laps_left: LAPS - lap, raced, ..Standing::default() };
        rollout.advance(track, state.drive(briefing, &rollout.view(standing)));
        let beyond_line = rollout.driven - GRID - lap as f32 * length;
        if beyond_line >= 0.0 {
            crossings.push(rollout.seconds - beyond_line / rollout.car.velocity.length());
        }
    }
    crossings.windows(2).skip(1).map(|it| it[1] - it[0]).reduce(f32::min)
}
