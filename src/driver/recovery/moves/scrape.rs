//! For a car with its nose at a wall and too little grip to back away, as on a grass bank: it
//! drives on at full lock, and the wall turns it down the road.

use super::{Case, Move, Step};
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::recovery::{Surroundings, detect};
use crate::driver::{Control, Mode};

/// It is tried from up to the first angle to the road, and has worked at the second.
const STEEPEST: f32 = 1.35;
const ALIGNED: f32 = 0.15;
/// The wall is within this many metres ahead, and no car within the second figure.
const REACH: f32 = 1.0;
const ALONE: f32 = 4.0;
/// In m/s: slow enough to do next to no damage.
const SPEED: f32 = 1.5;
/// It gives up after this many seconds without turning by this angle.
const PATIENCE: f32 = 2.0;
const HEADWAY: f32 = 0.04;
const MOST_TRIES: usize = 2;

#[derive(Clone, Debug)]
struct Scrape {
    /// The angle to the road at which it last made headway, and the seconds since.
    angle: f32,
    idle_for: f32,
}

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let (around, now) = (case.around, case.around.now);
    let angle = now.angle_to_road().abs();
    let is_due = case.tries < MOST_TRIES
        && (around.spare(Direction::Reverse) < 0.0
            || case.snags.iter().any(|snag| around.axle.to_local(snag.centre).x < 0.0))
        && detect::points_outwards(now)
        && (2.0 * ALIGNED..STEEPEST).contains(&angle)
        && around.obstacles(ALONE).next().is_none()
        && around.room(around.axle.advanced(REACH, 0.0)) < 0.0;
    is_due.then(|| Box::new(Scrape { angle, idle_for: 0.0 }) as _)
}

impl Move for Scrape {
    fn mode(&self) -> Mode {
        Mode::Scrape
    }

    fn step(&mut self, around: &Surroundings, _control: &Control) -> Step {
        let angle = around.now.angle_to_road();
        if angle.abs() < self.angle - HEADWAY {
            *self = Scrape { angle: angle.abs(), idle_for: 0.0 };
        }
        self.idle_for += around.now.view.dt;
        let roll = Roll {
            direction: Direction::Forward,
            curvature: around.chassis.tightest.copysign(angle),
            speed: SPEED,
            stop_in: f32::INFINITY,
        };
        match (angle.abs() < ALIGNED, self.idle_for > PATIENCE) {
            (true, _) => Step::Done,
            (_, true) => Step::Failed,
            _ if around.now.car.velocity.x < 0.5 * SPEED => Step::Push(roll),
            _ => Step::Roll(roll),
        }
    }
}
