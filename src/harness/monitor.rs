//! Follows every car of a race, for what the games' own results leave out.

use super::camera;
use super::job::{CarReport, Job, REPORT, Report, Retirement};
use super::stopwatch::Stopwatch;
use crate::plugin::memory::Identity;
use crate::plugin::race::{Race, RaceCar, state};
use crate::telemetry::footage::{Sighting, Status};

/// The bits of a car's state for wrecked, out of fuel and eliminated.
const RETIRED: i32 = 0xe02;
/// The bit for each of those.
const RETIREMENTS: [(i32, Retirement); 3] =
    [(0x200, Retirement::Wrecked), (0x400, Retirement::OutOfFuel), (0x800, Retirement::Eliminated)];
pub const HIT_BARRIER: i32 = 0x2;
/// The games flag a pit wall as a car.
pub const HIT_CAR_OR_PIT_WALL: i32 = 0x4;

#[derive(Default)]
pub struct Monitor {
    /// In the order of the grid.
    cars: Vec<Watched>,
    pub physics: Stopwatch,
}

#[derive(Default)]
struct Watched {
    report: CarReport,
    lap: i32,
    lap_is_valid: bool,
    damage: i32,
    penalty: Identity,
    is_done: bool,
    collisions: i32,
}

impl Monitor {
    /// `collisions` gives a car's collision flags.
    pub fn observe(&mut self, race: Race, collisions: impl Fn(RaceCar) -> i32) {
        camera::observe(race.time(), race.cars().map(|it| (it.index(), sight(it, collisions(it)))));
        let in_contact = race.cars().filter(|&car| collisions(car) & HIT_CAR_OR_PIT_WALL != 0);
        let has_partner = in_contact.count() > 1;
        for car in race.cars() {
            if self.cars.len() <= car.index() {
                self.cars.resize_with(car.index() + 1, Watched::default);
            }
            let watched = &mut self.cars[car.index()];
            if !watched.is_done {
                watched.note_contact(collisions(car), has_partner);
                watched.note_progress(car, race.time());
            }
        }
    }

    pub fn deliver(&self, job: &Job) {
        camera::deliver(job);
        let cars = self.cars.iter().map(|car| car.report.clone()).collect();
        let report = Report { cars, physics: self.physics };
        job.deliver(REPORT, serde_json::to_vec(&report).map_err(Into::into));
    }
}

fn sight(car: RaceCar, collisions: i32) -> Sighting {
    let seen = car.seen_by_team(&[]);
    Sighting {
        pose: seen.pose,
        velocity: seen.velocity,
        size: seen.size,
        raced: seen.raced,
        damage: car.block().get(car.release().layout.car_damage) as f32,
        status: match seen.is_in_pit {
            true => Status::InPit,
            _ if car.is(RETIRED) => Status::Retired,
            _ if car.is(state::FINISHED) => Status::Finished,
            _ => Status::Racing,
        },
        touches_wall: collisions & HIT_BARRIER != 0,
        touches_car: collisions & HIT_CAR_OR_PIT_WALL != 0,
    }
}

impl Watched {
    fn note_contact(&mut self, collisions: i32, has_partner: bool) {
        let new = collisions & !std::mem::replace(&mut self.collisions, collisions);
        let hit_something = new & HIT_CAR_OR_PIT_WALL != 0;
        self.report.touched_wall |= new & HIT_BARRIER != 0 || (hit_something && !has_partner);
        self.report.touched_car |= hit_something && has_partner;
    }

    fn note_progress(&mut self, car: RaceCar, time: f64) {
        let (block, at, report) = (car.block(), &car.release().layout, &mut self.report);
        let (lap, damage) = (block.get(at.car_lap), block.get(at.car_damage));
        let (crossed_line, penalty) = (lap > self.lap, block.get(at.car_penalty));
        if crossed_line && lap > 1 {
            report.laps.push((block.get(at.car_last_lap), self.lap_is_valid));
        }
        self.lap_is_valid = block.get(at.car_lap_is_valid) != 0;
        report.best_lap_s = Some(block.get(at.car_best_lap)).filter(|&best| best > 0.0);
        report.cut_s = block.get_if_present(at.car_penalty_time).unwrap_or(0.0).into();
        report.damage += (damage - self.damage).max(0) as u32;
        report.pit_stops = block.get(at.car_pit_stops) as u32;
        report.penalties += u32::from(!penalty.is_null() && penalty.identity() != self.penalty);
        let flagged = RETIREMENTS.into_iter().find(|&(bit, _)| car.is(bit));
        report.retirement = report.retirement.or(flagged.map(|(_, why)| why));
        // In the end the games flag every car as finished, wherever it stands.
        self.is_done = car.is(state::FINISHED);
        if self.is_done && crossed_line && !car.is(RETIRED) {
            report.finish_s = Some(time);
        }
        (self.lap, self.damage, self.penalty) = (lap, damage, penalty.identity());
    }
}
