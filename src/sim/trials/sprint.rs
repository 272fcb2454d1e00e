//! A sprint: from last place on a grid that is set down anywhere on the lap, until ours is clear of
//! the field. It counts the passes, and what they cost.

use std::sync::Arc;

use super::erring::ErringRival;
use crate::car::Controls;
use crate::driver::{Briefing, Driver, Notebook};
use crate::geometry::lerp;
use crate::physics::Vehicle;
use crate::race::View;
use crate::sim::{Pilot, Race};
use crate::track::Track;

/// The games' robots lap between these shares slower than ours.
const SLOWER: [f32; 2] = [0.15, 0.22];
/// Planning a pace takes time, so the rivals share this many.
const PACES: usize = 3;
const GRID_STEP_M: f32 = 10.0;
/// A car has been passed once ours is this far ahead, and the sprint ends this far ahead of all.
const PASSED_BY_M: f32 = 8.0;
const CLEAR_BY_M: f32 = 50.0;
const LONGEST_S: f64 = 100.0;
const CLOSE_CALL_M: f32 = 0.25;
/// A touch counts as another after this time.
const NEW_EVENT_AFTER_S: f64 = 2.0;

/// What some sprints come to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub passes: u32,
    /// Against the same start alone.
    pub lost_s: f64,
    pub touches: u32,
    /// The touches that began with the other car ahead.
    pub ran_into: u32,
    /// The times that it came within a quarter of a metre of a car, touches included.
    pub close_calls: u32,
    pub walls: u32,
}

impl Tally {
    #[must_use]
    pub fn plus(self, other: Tally) -> Tally {
        Tally {
            passes: self.passes + other.passes,
            lost_s: self.lost_s + other.lost_s,
            touches: self.touches + other.touches,
            ran_into: self.ran_into + other.ran_into,
            close_calls: self.close_calls + other.close_calls,
            walls: self.walls + other.walls,
        }
    }
}

/// The rivals on one track.
pub struct Field {
    briefing: Briefing,
    paces: Vec<Driver>,
    rivals: usize,
    errs: bool,
}

#[derive(Clone)]
enum Runner {
    Ours(Driver),
    Rival(ErringRival),
}

impl Pilot for Runner {
    fn drive(&mut self, view: &View) -> Controls {
        match self {
            Runner::Ours(driver) => driver.drive(view),
            Runner::Rival(rival) => rival.drive(view),
        }
    }
}

impl Field {
    pub fn new(
        briefing: &Briefing,
        notebook: &Notebook,
        rivals: usize,
        errs: bool,
    ) -> Result<Field, String> {
        let at_pace = |index: usize| {
            let mut briefing = briefing.clone();
            briefing.tuning.driver.slower = lerp(SLOWER, index as f32 / (PACES - 1) as f32);
            Driver::sharing(briefing, notebook)
        };
        let paces = (0..PACES).map(at_pace).collect::<Result<_, _>>()?;
        Ok(Field { briefing: briefing.clone(), paces, rivals, errs })
    }

    /// The seed deals the place of the grid, and the rivals' paces, lines and mistakes.
    pub fn sprint(&self, ours: &Driver, seed: u64) -> Tally {
        let (track, mut dice) = (&self.briefing.track, fastrand::Rng::with_seed(seed));
        let front = place_for_grid(track, GRID_STEP_M * self.rivals as f32, &mut dice);
        let on_grid = |slot: usize, driver: &Driver| {
            let mut place = track.place(front - GRID_STEP_M * slot as f32, 0.0);
            let side = if slot.is_multiple_of(2) { -1.0 } else { 1.0 };
            place.offset = side * (track.segment(place).half_width() / 3.0).min(3.0);
            Vehicle::new(driver.spec(), track, place, 0.0)
        };
        let mut race = Race::new(Arc::clone(track), self.briefing.event);
        race.enter_at(Runner::Ours(ours.clone()), on_grid(self.rivals, ours));
        let alone = race.clone();
        for slot in 0..self.rivals {
            let driver = &self.paces[dice.usize(..PACES)];
            let rival = ErringRival::new(driver.clone(), track, self.errs, dice.fork());
            race.enter_at(Runner::Rival(rival), on_grid(slot, driver));
        }
        let mut tally = watch(&mut race);
        tally.lost_s = race.time() - time_to_get(alone, race.raced(0));
        tally
    }
}

/// The distance of the front of a grid that is straight and level enough; or else the track's own.
fn place_for_grid(track: &Track, length: f32, dice: &mut fastrand::Rng) -> f32 {
    const TRIES: usize = 200;
    const RUN_UP_M: f32 = 30.0;
    const LEAST_RADIUS_M: f32 = 80.0;
    const MOST_TILT: f32 = 0.1;
    const USUAL_FRONT_M: f32 = -25.0;
    let suits = |distance: f32| {
        let place = track.place(distance, 0.0);
        track.segment(place).curvature.abs() * LEAST_RADIUS_M < 1.0
            && track.normal(place).truncate().length() < MOST_TILT
    };
    // The whole grid lies on one side of the start line.
    let within = [length + GRID_STEP_M, track.length() - RUN_UP_M];
    let mut fronts = (0..TRIES).map(|_| lerp(within, dice.f32()));
    let suits_a_grid = |front: &f32| {
        let rear = front - length - GRID_STEP_M;
        (0..(front + RUN_UP_M - rear) as u32).step_by(2).all(|metres| suits(rear + metres as f32))
    };
    fronts.find(suits_a_grid).unwrap_or(USUAL_FRONT_M)
}

/// When an event was last going on.
#[derive(Clone, Copy, Default)]
struct Episode(Option<f64>);

impl Episode {
    /// True the first time, and again once it has not been so for a while.
    fn begins(&mut self, time: f64) -> bool {
        self.0.replace(time).is_none_or(|last| time - last > NEW_EVENT_AFTER_S)
    }
}

/// Runs a sprint in which ours is the first entrant.
fn watch(race: &mut Race<Runner>) -> Tally {
    let rivals = 1..race.entrants.len();
    let (mut tally, mut wall) = (Tally::default(), Episode::default());
    let mut close_calls = vec![Episode::default(); rivals.end];
    let mut touches = close_calls.clone();
    let lead = |race: &Race<Runner>, rival: usize| race.raced(0) - race.raced(rival);
    while race.time() < LONGEST_S
        && race.entrants[0].timing.outcome.is_none()
        && rivals.clone().any(|rival| lead(race, rival) < CLEAR_BY_M)
    {
        let before = race.time();
        race.tick();
        let (time, ours) = (race.time(), &race.entrants[0]);
        let is_fresh = |touch: Option<f64>| touch.is_some_and(|then| then >= before);
        if is_fresh(ours.timing.last_wall_touch) && wall.begins(time) {
            tally.walls += 1;
        }
        let body = ours.vehicle.spec().body(ours.vehicle.pose());
        for rival in rivals.clone().filter(|&rival| race.entrants[rival].is_running()) {
            let other = &race.entrants[rival].vehicle;
            if body.gap_to(&other.spec().body(other.pose())) > CLOSE_CALL_M {
                continue;
            }
            if close_calls[rival].begins(time) {
                tally.close_calls += 1;
            }
            if is_fresh(ours.timing.last_car_touch) && touches[rival].begins(time) {
                tally.touches += 1;
                let ahead = ours.vehicle.pose().to_local(other.pose().position).x;
                if ahead > 0.25 * ours.vehicle.spec().size.x {
                    tally.ran_into += 1;
                }
            }
        }
    }
    tally.passes = rivals.filter(|&rival| lead(race, rival) > PASSED_BY_M).count() as u32;
    tally
}

fn time_to_get(mut alone: Race<Runner>, raced: f32) -> f64 {
    while alone.raced(0) < raced && alone.time() < LONGEST_S {
        alone.tick();
    }
    alone.time()
}
