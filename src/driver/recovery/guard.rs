//! Wall-aware steering and braking, for a car that has left its path at speed.

use super::Surroundings;
use super::chassis::Direction;
use super::feeler::{Feeler, Response, Touch};
use super::senses::fan;
use crate::driver::{Aim, Control};
use crate::geometry::{Pose, Side, wrap_angle};

/// A car follows its path while it is this near it, in metres, and strays from it no faster than
/// this, in m/s. The path is known to be safe.
const ON_PATH: (f32, f32) = (2.0, 4.0);
/// The fan reaches as far as the car goes in this time, in seconds, and at most this far, in metres.
const REACH: (f32, f32) = (1.5, 40.0);

/// The direction in which the car moves, or would if it is slow.
pub fn course(around: &Surroundings) -> f32 {
    const WALKING: f32 = 2.0;
    let car = around.now.car;
    car.pose.heading
        + car.velocity.y.atan2(car.velocity.x.abs().max(WALKING)) * car.velocity.x.signum()
}

/// Bends the aim away from a wall that the feeler touches, and slows the car to the speed at which
/// it can turn in time. Returns that wall's side. Once it has `begun` on a side, it goes on there until
/// the feeler is free.
pub fn steer_clear(
    around: &Surroundings,
    aim: &mut Aim,
    control: &Control,
    begun: Option<Side>,
) -> Option<Side> {
    let speed = around.now.car.velocity.length();
    let astray = wrap_angle(course(around) - aim.heading);
    let strays_to = Some(Side::of(astray))
        .filter(|side| speed * astray.abs() >= ON_PATH.1 || side.sign() * aim.miss >= ON_PATH.0);
    let touch_on = |side| Some((side, feel(around, control, Direction::Forward, side)?));
    let (side, (feeler, touch)) = begun.and_then(touch_on).or_else(|| touch_on(strays_to?))?;
    let grip = speed * speed / feeler.radius;
    if side.sign() * wrap_angle(touch.course - aim.heading) < 0.0 {
        aim.heading = touch.course;
    }
    aim.miss = side.sign() * (side.sign() * aim.miss).max(0.0);
    aim.spot.curvature =
        -side.sign() * (-side.sign() * aim.spot.curvature).max(feeler.radius.recip());
    aim.slow_for(0.0, (grip * touch.radius).sqrt().max(super::detect::CRAWL), 0.0);
    Some(side)
}

/// The first wall in the fan that the feeler touches, on one side of the car's motion.
pub fn feel(
    around: &Surroundings,
    control: &Control,
    direction: Direction,
    side: Side,
) -> Option<(Feeler, Touch)> {
    let (tuning, speed) = (&around.now.briefing.tuning.recovery, around.now.car.velocity.length());
    let backwards = if direction == Direction::Reverse { std::f32::consts::PI } else { 0.0 };
    let motion = Pose { heading: course(around) + backwards, ..around.axle };
    let grip = tuning.wall_effort * around.chassis.grip * control.tyres().friction;
    let response = Response { grip, lag: tuning.wall_lag, margin: tuning.wall_margin };
    let feeler = Feeler::new(&around.chassis, motion, direction, side, speed, response);
    let reach = (REACH.0 * speed).min(REACH.1) + 2.0 * around.chassis.half_size.x;
    let walls = || around.walls(reach).iter().map(|wall| wall.edge);
    if !walls().any(|wall| feeler.sweeps(wall)) {
        return None;
    }
    fan(motion, side, reach, walls)
        .find_map(|hit| feeler.touch(hit.surface))
        .map(|touch| (feeler, touch))
}
