//! The simple move, from the TORCS robot tutorial: reverse, and steer the nose towards the road.

use super::{Case, Move, Step};
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::recovery::{Surroundings, detect};
use crate::driver::{Control, Mode};
use crate::geometry::{Pose, wrap_angle};

/// It is tried for these lengths, in metres.
const LENGTHS: [f32; 6] = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0];
/// Where it ends, the car has to be able to turn down the road with this much room, in metres.
const ROOM: f32 = 0.6;
/// Within this many metres of another car it is not enough.
const ALONE: f32 = 20.0;

#[derive(Clone, Debug)]
struct Reverse {
    left_to_roll: f32,
}

/// Offers itself where the tutorial's rule holds and reversing once is seen to be enough.
pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let around = case.around;
    let is_simple = case.tries == 0
        && detect::is_candidate(around.now)
        && detect::points_outwards(around.now)
        && around.spare(Direction::Reverse) > 0.0
        && around.obstacles(ALONE).next().is_none();
    let length =
        LENGTHS.into_iter().filter(|_| is_simple).find(|&length| is_enough(around, length))?;
    Some(Box::new(Reverse { left_to_roll: length }))
}

fn is_enough(around: &Surroundings, length: f32) -> bool {
    const PIECES: u32 = 4;
    let back = |axle| steer(around, axle, Direction::Reverse);
    let end =
        (0..PIECES).fold(around.axle, |axle, _| axle.advanced(-length / PIECES as f32, back(axle)));
    let turn =
        angle_to_road(around, end).abs() / around.chassis.tightest + around.chassis.half_size.x;
    let onwards = |axle| steer(around, axle, Direction::Forward);
    angle_to_road(around, end).abs() < 0.9 * detect::WRONG_WAY_WHEN_SLOW_RAD
        && around.room(end) > ROOM
        && around.obstruction(end, Direction::Forward, turn, ROOM, onwards).is_none()
        && around.obstruction(around.axle, Direction::Reverse, length, ROOM, back).is_none()
}

fn angle_to_road(around: &Surroundings, axle: Pose) -> f32 {
    wrap_angle(around.now.track.heading(around.now.place) - axle.heading)
}

/// The front wheels turn by the angle to the road, and in reverse against it.
fn steer(around: &Surroundings, axle: Pose, direction: Direction) -> f32 {
    let lock = (angle_to_road(around, axle) / around.now.spec.steer_lock).clamp(-1.0, 1.0);
    direction.sign() * lock * around.chassis.tightest
}

impl Move for Reverse {
    fn mode(&self) -> Mode {
        Mode::Reverse
    }

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step {
        let (direction, speed) = (Direction::Reverse, around.now.car.velocity.x);
        let back = |axle| steer(around, axle, direction);
        self.left_to_roll += speed * around.now.view.dt;
        let roll = Roll {
            direction,
            curvature: back(around.axle),
            speed: f32::INFINITY,
            stop_in: self.left_to_roll,
        };
        match roll.short_of_obstacles(
            around.least_room(around.axle, 0.3 * ROOM),
            around,
            control,
            back,
        ) {
            Some(roll) => Step::Roll(roll),
            None => Step::Done,
        }
    }
}
