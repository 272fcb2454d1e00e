//! With no plan: keeps a wall on one hand by the range sensors, and backs off where it cannot go on.

use super::{Case, Move, Step};
use crate::driver::recovery::Surroundings;
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::lane::Goal;
use crate::driver::recovery::leg::Roll;
use crate::driver::recovery::senses::{StallSensor, read_ranges};
use crate::driver::{Control, Mode};
use crate::geometry::Side;

const SPEED: f32 = 5.0;
/// The range that the sensor on the wall's side is to read, and the error that gives full lock, in metres.
const WALL_RANGE: f32 = 3.5;
const FULL_LOCK_ERROR: f32 = 2.0;
/// It backs off this many metres, and leaves this many to whatever it sees.
const BACK_OFF: f32 = 3.0;
const ROOM: f32 = 0.3;
/// It gives up after this many changes of gear without getting back to speed.
const MOST_SHUNTS: u32 = 10;
/// It goes on for this long for each try so far, until the search has another look; or for this
/// long, if the search is turned off.
const PER_TRY_S: f32 = 6.0;
const WITHOUT_SEARCH_S: f32 = 120.0;
/// It gives up this many metres down the road in the wrong direction.
const WRONG_WAY: f32 = 30.0;

#[derive(Clone, Debug)]
struct FollowWall {
    hand: Side,
    goal: Goal,
    /// What is left of backing off.
    backing: Option<f32>,
    stall: StallSensor,
    shunts: u32,
    seconds_left: f32,
}

/// Takes the hand that leads down the road, and the other one next time.
pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let nearer = case.around.now.place.offset;
    let hand = Side::of(if case.tries.is_multiple_of(2) { nearer } else { -nearer });
    let seconds_left = if case.around.now.briefing.tuning.recovery.search_steps < 1.0 {
        WITHOUT_SEARCH_S
    } else {
        PER_TRY_S * (case.tries + 1) as f32
    };
    let follow = FollowWall {
        hand,
        goal: case.goal,
        backing: None,
        stall: StallSensor::default(),
        shunts: 0,
        seconds_left,
    };
    (case.tries_here < 2).then(|| Box::new(follow) as _)
}

impl FollowWall {
    /// Whether the car is under way down the road, past the cars, with nothing ahead.
    fn is_out(&self, around: &Surroundings) -> bool {
        const CLEAR_M: f32 = 10.0;
        let now = around.now;
        now.car.velocity.x > 0.5 * SPEED
            && self.goal.is_passed(now.track, around.axle, now.place)
            && around.obstruction(around.axle, Direction::Forward, CLEAR_M, ROOM, |_| 0.0).is_none()
    }

    fn forwards(&self, around: &Surroundings, control: &Control) -> Option<Roll> {
        let [left, front, right, _] =
            read_ranges(around).map(|reading| reading.ray.span().length());
        let (near, far) = if self.hand == Side::Left { (left, right) } else { (right, left) };
        // A passage that is too narrow for the usual range is taken down its middle.
        let to_wall = (near - WALL_RANGE.min(0.5 * (near + far))) / FULL_LOCK_ERROR;
        let is_facing_wall = front < around.chassis.tightest.recip() + 0.5 * WALL_RANGE;
        let lock = if is_facing_wall { -1.0 } else { to_wall.clamp(-1.0, 1.0) };
        let roll = |lock: f32| {
            let curvature = self.hand.sign() * lock * around.chassis.tightest;
            let roll = Roll {
                direction: Direction::Forward,
                curvature,
                speed: SPEED,
                stop_in: f32::INFINITY,
            };
            roll.short_of_obstacles(around.least_room(around.axle, ROOM), around, control, |_| {
                curvature
            })
        };
        // It turns round a corner only once its flank would clear it.
        let is_free = |roll: &Roll| roll.stop_in.is_infinite();
        roll(lock)
            .filter(is_free)
            .or_else(|| roll(lock.min(0.0)).filter(is_free))
            .or_else(|| roll(-1.0))
    }

    fn backwards(&self, distance: f32, around: &Surroundings, control: &Control) -> Option<Roll> {
        let [.., rear] = read_ranges(around);
        let stop_in = rear.range.map_or(distance, |range| distance.min(range - ROOM));
        let curvature = self.hand.sign() * around.chassis.tightest;
        Roll { direction: Direction::Reverse, curvature, speed: SPEED, stop_in }.short_of_obstacles(
            around.least_room(around.axle, ROOM),
            around,
            control,
            |_| curvature,
        )
    }
}

impl Move for FollowWall {
    fn mode(&self) -> Mode {
        Mode::FollowWall
    }

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step {
        let (now, dt) = (around.now, around.now.view.dt);
        self.seconds_left -= dt;
        if now.car.velocity.x > 0.8 * SPEED {
            self.shunts = 0;
        }
        if self.seconds_left < 0.0
            || self.shunts > MOST_SHUNTS
            || now.track.gap(now.car.distance, self.goal.origin) > WRONG_WAY
        {
            return Step::Failed;
        }
        if self.is_out(around) {
            return Step::Done;
        }
        // It feels a stall sooner than the escape as a whole, which would end the move.
        let way = if self.backing.is_some() { -1.0 } else { 1.0 } * now.car.pose.forward();
        self.stall.feel(now.car.pose.position, way, true, 1.5 * dt);
        let mut is_stalled = self.stall.is_stalled(&now.briefing.tuning.recovery);
        for _ in Direction::BOTH {
            self.backing = self.backing.map(|left| left + now.car.velocity.x.min(0.0) * dt);
            let roll = match self.backing {
                None => self.forwards(around, control),
                Some(left) => self.backwards(left, around, control),
            };
            if let Some(roll) = roll.filter(|_| !std::mem::take(&mut is_stalled)) {
                return Step::Roll(roll);
            }
            self.shunts += 1;
            (self.backing, self.stall) = (self.backing.xor(Some(BACK_OFF)), StallSensor::default());
        }
        Step::Failed
    }
}
