//! Collision avoidance for a car that has left its path at speed. When the feeler touches a wall at
//! an angle θ, it turns on at least the feeler's circle and brakes with up to μ·g·sin θ. That points
//! the tyres' force away from the wall, and needs the least room: v²·sin²θ / (2·μ·g).

use super::Surroundings;
use super::chassis::Direction;
use super::feeler::{Feeler, Response, Touch};
use super::senses::fan;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::{Control, Reference};
use crate::geometry::{Pose, Side, wrap_angle};

/// A car follows its path while it is this near it, in metres, and strays from it no faster than
/// this, in m/s, without downforce. The path is known to be safe.
const MOST_PATH_ERROR: f32 = 2.0;
const MOST_DRIFT: f32 = 4.0;
/// A car that has turned this far beyond its path's direction, in radians, is clear of a wall.
const TURNED_AWAY: f32 = 0.15;
/// The fan reaches as far as the car goes in this time, in seconds, and at most this far, in metres.
const REACH_TIME: f32 = 1.5;
const MOST_REACH: f32 = 40.0;

/// A wall that the feeler touches.
#[derive(Clone, Copy, Debug)]
pub struct Threat {
    pub side: Side,
    /// Its direction.
    pub parallel: f32,
    /// Whether it takes a tighter turn than the feeler's circle.
    pub is_pressing: bool,
}

/// The direction in which the car moves, or would if it is slow.
pub fn course(around: &Surroundings) -> f32 {
    const WALKING: f32 = 2.0;
    let car = around.now.car;
    car.pose.heading
        + car.velocity.y.atan2(car.velocity.x.abs().max(WALKING)) * car.velocity.x.signum()
}

/// Bends the reference away from a wall that the feeler touches, and slows the car to the speed at which
/// it can turn in time. Once it has `begun` on a side, it goes on there until
/// the feeler is free or the car has turned away.
pub fn steer_clear(
    around: &Surroundings,
    reference: &mut Reference,
    control: &Control,
    begun: Option<Side>,
) -> Option<Threat> {
    let speed = around.now.car.velocity.length();
    let astray = wrap_angle(course(around) - reference.heading);
    let strays_to = Some(Side::of(astray)).filter(|side| {
        speed * astray.abs() >= most_drift(around, speed)
            || side.sign() * reference.cross_track_error >= MOST_PATH_ERROR
    });
    let touch_on = |side| Some((side, feel(around, control, Direction::Forward, side)?));
    let begun = begun.filter(|side| side.sign() * astray > -TURNED_AWAY);
    let (side, (feeler, touch)) = begun.and_then(touch_on).or_else(|| touch_on(strays_to?))?;
    let grip = speed * speed / feeler.radius;
    if side.sign() * wrap_angle(touch.course - reference.heading) < 0.0 {
        reference.heading = touch.course;
    }
    reference.cross_track_error =
        side.sign() * (side.sign() * reference.cross_track_error).max(0.0);
    reference.point.curvature =
        -side.sign() * (-side.sign() * reference.point.curvature).max(feeler.radius.recip());
    let approach = (side.sign() * wrap_angle(course(around) - touch.parallel)).max(0.0);
    let most = around.chassis.grip * control.tyres().friction;
    // The shortest way to stop closing on a wall is to push straight away from it.
    let braking = most * approach.sin() / around.now.briefing.tuning.control.speed_gain;
    let turning_speed = (grip * touch.radius).sqrt();
    let wanted = turning_speed.max(speed - braking).max(super::detect::CRAWL);
    reference.obey(SpeedLimit::steady(Limit::Recovery, wanted));
    Some(Threat { side, parallel: touch.parallel, is_pressing: touch.radius < feeler.radius })
}

/// The room that it takes to end a drift falls with the load on the tyres. A fast car with wings is
/// kicked sideways by bumps, and a needless swerve would spin it.
fn most_drift(around: &Surroundings, speed: f32) -> f32 {
    let load_at = |speed: f32| around.now.envelope.axle_loads(speed, 0.0).iter().sum::<f32>();
    let load_share = load_at(speed) / load_at(0.0);
    MOST_DRIFT * load_share.max(1.0).sqrt()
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
    let reach = (REACH_TIME * speed).min(MOST_REACH) + 2.0 * around.chassis.half_size.x;
    let walls = || around.walls(reach).iter().map(|wall| wall.edge);
    if !walls().any(|wall| feeler.sweeps(wall)) {
        return None;
    }
    fan(motion, side, reach, walls)
        .find_map(|hit| feeler.touch(hit.surface))
        .map(|touch| (feeler, touch))
}
