//! A whole field of our own drivers, dealt by a seed, with something to put up with.

use std::f32::consts::FRAC_PI_2;
use std::fmt;
use std::sync::Arc;

use crate::car::Controls;
use crate::driver::{Briefing, Driver, Notebook};
use crate::geometry::lerp;
use crate::physics::Vehicle;
use crate::sim::{Outcome, Race, Seat};

const FEWEST_CARS: usize = 10;
const MOST_CARS: usize = 40;
/// How much slower the drivers of a spread field are. They line up in any order.
const SPREAD: [f32; 3] = [0.0, 0.08, 0.2];
/// Wrecks close the road but for a gap this much wider than a car.
const SPARE_WIDTH_M: f32 = 1.6;
/// Cars that are to stop together have fuel for this many laps. The first fork may lie on the grid.
const LAPS_OF_FUEL: f32 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ordeal {
    None,
    BlockedRoad,
    StopsOnOneLap,
}

#[derive(Clone, Copy, Debug)]
pub struct Crowd {
    cars: usize,
    is_spread: bool,
    ordeal: Ordeal,
    seed: u64,
}

/// Counts of cars, but for the last.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrowdOutcome {
    pub cars: usize,
    pub stranded: usize,
    pub touched: usize,
    pub penalised: usize,
    pub mean_damage: f32,
}

impl Crowd {
    pub fn draw(seed: u64) -> Crowd {
        let mut dice = fastrand::Rng::with_seed(seed);
        let ordeals = [Ordeal::None, Ordeal::BlockedRoad, Ordeal::StopsOnOneLap];
        let ordeal = ordeals[seed as usize % ordeals.len()];
        Crowd { cars: dice.usize(FEWEST_CARS..=MOST_CARS), is_spread: dice.bool(), ordeal, seed }
    }

    /// The same with no more cars than that.
    #[must_use]
    pub fn of_at_most(self, cars: usize) -> Crowd {
        Crowd { cars: self.cars.min(cars), ..self }
    }

    /// The briefing has to be for at least two laps.
    pub fn race(self, briefing: &Briefing, notebook: &Notebook) -> Result<CrowdOutcome, String> {
        let mut dice = fastrand::Rng::with_seed(!self.seed);
        let at_pace = |&slower: &f32| {
            let mut briefing = briefing.clone();
            briefing.tuning.driver.slower = slower;
            Driver::sharing(briefing, notebook)
        };
        let paces = if self.is_spread { &SPREAD[..] } else { &SPREAD[..1] };
        let drivers = paces.iter().map(at_pace).collect::<Result<Vec<_>, _>>()?;
        let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
        for _ in 0..self.cars {
            let driver = &drivers[dice.usize(..drivers.len())];
            race.enter(Seat::Ours(Box::new(driver.clone())), driver.spec());
        }
        match self.ordeal {
            Ordeal::None => {}
            Ordeal::BlockedRoad => block_road(&mut race, &drivers[0], &mut dice),
            Ordeal::StopsOnOneLap => drain_tanks(&mut race, &drivers[0]),
        }
        while race.entrants[..self.cars].iter().any(|it| it.timing.outcome.is_none()) {
            race.tick();
        }
        let field = &race.entrants[..self.cars];
        let has_finished = |outcome: Option<Outcome>| outcome == Some(Outcome::Finished);
        Ok(CrowdOutcome {
            cars: self.cars,
            stranded: field.iter().filter(|it| !has_finished(it.timing.outcome)).count(),
            touched: field.iter().filter(|it| it.timing.touched_car).count(),
            penalised: field.iter().filter(|it| it.pits.penalties > 0).count(),
            mean_damage: field.iter().map(|it| it.timing.damage).sum::<f32>() / self.cars as f32,
        })
    }
}

/// Parks cars across the road from one edge, somewhere beyond the grid's first sprint.
fn block_road(race: &mut Race<Seat>, driver: &Driver, dice: &mut fastrand::Rng) {
    const LAP_SHARES: [f32; 2] = [0.15, 0.4];
    let (track, size) = (Arc::clone(&race.track), driver.spec().size);
    let distance = lerp(LAP_SHARES, dice.f32()) * track.length();
    let edge = track.segment(track.place(distance, 0.0)).half_width();
    let side = if dice.bool() { 1.0 } else { -1.0 };
    let mut offset = -edge + size.y + SPARE_WIDTH_M + 0.5 * size.x;
    while offset + 0.5 * size.x < edge {
        let place = track.place(distance, side * offset);
        race.enter_at(
            Seat::Held(Controls::PARKED),
            Vehicle::new(driver.spec(), &track, place, FRAC_PI_2),
        );
        offset += size.x + 0.5 * size.y;
    }
}

/// Leaves each car that has a box too little fuel for the race.
fn drain_tanks(race: &mut Race<Seat>, driver: &Driver) {
    for entrant in race.entrants.iter_mut().filter(|it| it.pits.own_box.is_some()) {
        entrant.vehicle.fuel = entrant.vehicle.fuel.min(LAPS_OF_FUEL * driver.fuel_per_lap());
    }
}

impl fmt::Display for Crowd {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let paces = if self.is_spread { "spread" } else { "equal" };
        let ordeal = match self.ordeal {
            Ordeal::None => "",
            Ordeal::BlockedRoad => ", a blocked road",
            Ordeal::StopsOnOneLap => ", stops on one lap",
        };
        write!(out, "{} cars, {paces} paces{ordeal}", self.cars)
    }
}
