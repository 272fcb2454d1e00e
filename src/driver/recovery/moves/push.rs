//! For a car that a slope or a wall holds, or that another keeps driving into. It tries each arc in the
//! physics model, where it may scrape and slide, and drives the best as far as that left it best placed.

use super::{Case, Move, Step};
use crate::car::CarState;
use crate::driver::recovery::Surroundings;
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::recovery::surroundings::SQUEEZE;
use crate::driver::rollout::{Rollout, TICK};
use crate::driver::{Control, Mode, Situation};
use crate::geometry::Rectangle;
use crate::race::OtherCar;

/// An arc is tried for this long and this far at the most.
const LONGEST_S: f32 = 3.0;
const REACH_M: f32 = 10.0;
/// Slow enough to scrape with next to no damage; and brisk, to get out of a car's way.
const SCRAPING_M_S: f32 = 1.5;
const FLEEING_M_S: f32 = 6.0;
/// An arc has to leave the car better placed by this much.
const LEAST_GAIN: f32 = 0.05;

#[derive(Clone, Debug)]
struct Push {
    shover: Option<OtherCar>,
    /// The arcs that are left. The last is on trial, and has rolled this far.
    arcs: Vec<Roll>,
    trial: Rollout,
    rolled: f32,
    /// With its worth. Its `stop_in` is what is left of the way.
    best: (f32, Option<Roll>),
    seconds_left: f32,
}

/// It waits for no traffic: a hit from that is possible, and a wreck from standing is certain.
pub fn offer_if_shoved(case: &Case) -> Option<Box<dyn Move>> {
    case.shoved_by.map(|&shover| Box::new(Push::new(case, Some(shover))) as _)
}

pub fn offer_if_held(case: &Case) -> Option<Box<dyn Move>> {
    let (traction, footing) = (case.around.tried_traction(case.control), case.around.footing());
    let is_held = !case.snags.is_empty()
        || Direction::BOTH.into_iter().any(|way| traction.spare(footing, way, true) <= 0.0);
    (is_held && case.tries_here == 0).then(|| Box::new(Push::new(case, None)) as _)
}

impl Push {
    fn new(case: &Case, shover: Option<OtherCar>) -> Push {
        let around = case.around;
        let speed = if shover.is_some() { FLEEING_M_S } else { SCRAPING_M_S };
        let margin = around.now.briefing.tuning.recovery.margin;
        let arc = |direction: Direction, lock: f32| {
            let curvature = lock * around.chassis.tightest;
            // Only at a crawl may it scrape along a wall.
            let free = shover.and_then(|_| {
                around.obstruction(around.axle, direction, REACH_M, margin, |_| curvature)
            });
            Roll { direction, curvature, speed, stop_in: free.unwrap_or(REACH_M) }
        };
        let arcs = Direction::BOTH.map(|way| [-1.0, 0.0, 1.0].map(|lock| arc(way, lock))).concat();
        let trial = Rollout::from_now(around.now, case.control);
        let best = (worth(around, shover, around.now.car) + LEAST_GAIN, None);
        Push { shover, arcs, trial, rolled: 0.0, best, seconds_left: 2.0 * LONGEST_S }
    }

    fn try_further(&mut self, arc: Roll, around: &Surroundings, control: &Control) {
        let drive = |then: &Situation, control: &mut Control| arc.pushed(&around.at(then), control);
        for car in self.trial.ticks(around.now, drive) {
            self.rolled += arc.direction.sign() * car.velocity.x * TICK;
            if is_against_a_car(around, &car) {
                self.rolled = f32::INFINITY;
            }
            if self.rolled > arc.stop_in {
                break;
            }
            let worth = worth(around, self.shover, &car);
            if worth > self.best.0 {
                self.best = (worth, Some(Roll { stop_in: self.rolled, ..arc }));
            }
        }
        if self.rolled > arc.stop_in || self.trial.seconds > LONGEST_S {
            self.arcs.pop();
            (self.trial, self.rolled) = (Rollout::from_now(around.now, control), 0.0);
        }
    }
}

/// Whether an arc has brought the car as near to another as the safety check would let it.
fn is_against_a_car(around: &Surroundings, car: &CarState) -> bool {
    const LEAST_GAP_M: f32 = 0.15;
    let (now, body) = (around.now, around.now.spec.body(car.pose));
    around.cars(REACH_M + now.spec.size.x).any(|other| {
        let its_body = Rectangle::new(other.pose, other.size);
        let present_gap = now.spec.body(now.car.pose).gap_to(&its_body);
        body.gap_to(&its_body) < LEAST_GAP_M.min(present_gap - SQUEEZE)
    })
}

/// A held car does best along the road, where it runs beside the wall and across the slope. A shoved
/// one does best out of the other's path, and then near an edge, where it is least in the traffic.
fn worth(around: &Surroundings, shover: Option<OtherCar>, car: &CarState) -> f32 {
    /// Facing up the road is worth this share of facing down it.
    const WRONG_WAY: f32 = 0.6;
    /// Further than this from the other's path, in metres, is no better.
    const CLEAR: f32 = 0.5;
    let (track, chassis) = (around.now.track, &around.chassis);
    let place = track.locate(car.pose.position, around.now.place.segment);
    let Some(other) = shover else {
        let along = (car.pose.heading - track.heading(place)).cos();
        return along.max(-WRONG_WAY * along);
    };
    let body = chassis.footprint(chassis.axle(car.pose));
    let lateral = other.pose.to_local(body.centre).y.abs() - 0.5 * other.size.y;
    (lateral - body.reach(other.pose.forward().perp())).min(CLEAR) + LEAST_GAIN * place.offset.abs()
}

impl Move for Push {
    fn mode(&self) -> Mode {
        if self.shover.is_some() { Mode::GiveWay } else { Mode::Push }
    }

    fn heeds_traffic(&self) -> bool {
        self.shover.is_none()
    }

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step {
        if let Some(&arc) = self.arcs.last() {
            self.try_further(arc, around, control);
            return Step::Roll(Roll::stand(Direction::Forward, 0.0));
        }
        let (now, Some(roll)) = (around.now, &mut self.best.1) else { return Step::Failed };
        self.seconds_left -= now.view.dt;
        roll.stop_in -= roll.direction.sign() * now.car.velocity.x * now.view.dt;
        if self.seconds_left > 0.0 && roll.stop_in > 0.0 { Step::Push(*roll) } else { Step::Failed }
    }
}
