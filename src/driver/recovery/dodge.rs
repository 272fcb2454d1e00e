//! Getting out of the way. A driver who has spun does not look where the car goes next, so standing
//! still is not always safe. Each way to move off is followed for two seconds with the kinematic
//! model, against every car going on as it does now, and the one that leaves the most room is taken.

use super::Surroundings;
use super::chassis::Direction;
use super::leg::Roll;
use crate::driver::world::{AT_REST_M_S, Neighbour, World};
use crate::geometry::Rectangle;

/// A faster car is left to the planner, unless it is dodging already.
const SLOW_M_S: f32 = 3.0;
/// It looks this many steps of this time ahead, at the cars within this distance.
const STEPS: u32 = 10;
const STEP_S: f32 = 0.2;
const NEAR_M: f32 = 30.0;
/// It moves off if standing would leave less than the first room, and goes on until that leaves the second.
const HIT_M: f32 = 0.1;
const CLEAR_M: f32 = 0.7;
/// Another way has to leave this much more room than the present one.
const WORTHWHILE_M: f32 = 0.25;
/// A touch that comes a second later is worth this much room, since its driver may yet stop.
const REPRIEVE_M_S: f32 = 1.0;
/// The time until the gear is in and the clutch bites, and the most that it counts on after that.
const MOVING_OFF_S: f32 = 0.25;
const MOST_ACCELERATION_M_S2: f32 = 4.0;
/// It goes no faster and no further than this at a time, and keeps this far from walls and standing cars.
const FASTEST_M_S: f32 = 5.0;
const LONGEST_RUN_M: f32 = 8.0;
const MARGIN_M: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Way {
    direction: Direction,
    /// As a share of full lock, positive to the left.
    lock: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Dodge {
    way: Option<Way>,
}

impl Dodge {
    /// How to move in this tick; none if the car need not, or would gain nothing.
    pub fn roll(&mut self, around: &Surroundings, world: &World) -> Option<Roll> {
        let before = self.way.take();
        let is_slow = around.now.car.velocity.length() < SLOW_M_S;
        if !is_slow && before.is_none() {
            return None;
        }
        let enough = if before.is_some() { CLEAR_M } else { HIT_M };
        let heedless = near(world).filter(|other| is_heedless(other));
        let body = around.chassis.footprint(around.axle);
        if least_room(heedless, |_| body) >= enough {
            return None;
        }

        let mut to_beat = least_room(near(world), |_| body) + WORTHWHILE_M;
        let mut best = None;
        for way in Way::all() {
            let free_run = way.free_run(around);
            let mut room = way.room(around, world, free_run);
            if Some(way) == before {
                room += WORTHWHILE_M;
            }
            if room > to_beat && free_run > MARGIN_M {
                to_beat = room;
                best = Some((way, free_run));
            }
        }
        let (way, stop_in) = best?;
        self.way = Some(way);
        let curvature = way.curvature(around);
        Some(Roll { direction: way.direction, curvature, speed: FASTEST_M_S, stop_in })
    }
}

impl Way {
    fn all() -> impl Iterator<Item = Way> {
        let locks = |direction| [0.0, -1.0, 1.0].map(|lock| Way { direction, lock });
        Direction::BOTH.into_iter().flat_map(locks)
    }

    fn curvature(self, around: &Surroundings) -> f32 {
        self.lock * around.chassis.tightest
    }

    /// The metres that walls and standing cars leave it.
    fn free_run(self, around: &Surroundings) -> f32 {
        let steer = |_| self.curvature(around);
        let run = around.obstruction(around.axle, self.direction, LONGEST_RUN_M, MARGIN_M, steer);
        run.unwrap_or(LONGEST_RUN_M)
    }

    fn room(self, around: &Surroundings, world: &World, free_run: f32) -> f32 {
        let speed = self.direction.sign() * around.now.car.velocity.x;
        let acceleration = around.spare(self.direction).clamp(0.0, MOST_ACCELERATION_M_S2);
        let delay = if speed > AT_REST_M_S { 0.0 } else { MOVING_OFF_S };
        least_room(near(world), |seconds| {
            let driven_s = (seconds - delay).max(0.0);
            let unhindered = speed * seconds + 0.5 * acceleration * driven_s * driven_s;
            let run = unhindered.min(FASTEST_M_S * seconds).min(free_run);
            let axle = around.axle.advanced(self.direction.sign() * run, self.curvature(around));
            around.chassis.footprint(axle)
        })
    }
}

/// The cars nearby that move.
fn near(world: &World) -> impl Iterator<Item = &Neighbour> + Clone {
    world.neighbours().iter().filter(|it| it.gap.abs() < NEAR_M && it.speed() > AT_REST_M_S)
}

/// A car that drives forwards down the road can be trusted to stop for ours, or go round it.
fn is_heedless(other: &Neighbour) -> bool {
    !other.faces_down_the_road() || other.velocity.x < 0.0
}

/// The least gap between some cars and `ours` at each time, up to what is clear. A touch counts as
/// less than none, and the more so the sooner it comes.
fn least_room<'a>(
    others: impl Iterator<Item = &'a Neighbour> + Clone,
    ours: impl Fn(f32) -> Rectangle,
) -> f32 {
    let mut least = CLEAR_M;
    for step in 1..=STEPS {
        let seconds = step as f32 * STEP_S;
        let body = ours(seconds);
        for other in others.clone() {
            least = least.min(body.gap_to(&other.body_after(seconds)));
        }
        if least < 0.0 {
            return -REPRIEVE_M_S * (STEPS + 1 - step) as f32 * STEP_S;
        }
    }
    least
}
