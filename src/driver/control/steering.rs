//! From a path to a steering angle: the side force that the path needs, and the slip that gives it.

use glam::Vec2;

use super::Tyres;
use crate::car::{GRAVITY, Spec};
use crate::driver::{Aim, Situation};
use crate::geometry::{lerp, ramp, wrap_angle};

/// Between these speeds, in m/s, steering changes from geometry alone to the tyre model.
const GEOMETRY_TO_TYRES: [f32; 2] = [4.0, 9.0];
/// A slow car corrects its path as if it were this fast, so that it does so within a few metres.
const LEAST_CORRECTING_SPEED: f32 = 10.0;
/// The steepest angle at which the car heads back to its path.
const STEEPEST_RETURN: f32 = 0.5;
/// The share of the tyres' grip with which it plans to straighten out on reaching the path.
const RETURN_GRIP_SHARE: f32 = 0.25;

/// The curvature that brings the car onto its path and keeps it there.
pub fn wanted_curvature(now: &Situation, aim: &Aim, tyres: &Tyres) -> f32 {
    let tuning = &now.briefing.tuning.control;
    let (velocity, speed) =
        (now.car.velocity, now.car.velocity.length().max(LEAST_CORRECTING_SPEED));
    let sideslip = velocity.y.atan2(velocity.x.abs().max(GEOMETRY_TO_TYRES[0]));
    let course_error = wrap_angle(now.car.pose.heading + sideslip - aim.heading);
    let gap = aim.miss.abs();
    let unhurried = (2.0 * RETURN_GRIP_SHARE * tyres.friction * GRAVITY * gap).sqrt();
    let closing = (gap * tuning.line_gain).min(unhurried);
    let return_angle = (closing / speed).min(STEEPEST_RETURN).copysign(-aim.miss);
    aim.spot.curvature + tuning.course_gain * (return_angle - course_error) / speed
}

/// The mean angle of the front wheels that gives a curvature.
pub fn wheel_angle(now: &Situation, aim: &Aim, tyres: &Tyres, curvature: f32) -> f32 {
    let by_geometry = (curvature * now.spec.wheelbase()).atan();
    match ramp(now.car.velocity.x, GEOMETRY_TO_TYRES) {
        0.0 => by_geometry,
        share => lerp([by_geometry, angle_by_tyres(now, aim, tyres, curvature)], share),
    }
}

fn angle_by_tyres(now: &Situation, aim: &Aim, tyres: &Tyres, curvature: f32) -> f32 {
    let (spec, car, envelope, tuning) =
        (now.spec, now.car, now.envelope, &now.briefing.tuning.control);
    let (speed, wheelbase) = (car.velocity.length(), spec.wheelbase());
    let (to_front, to_rear) = (spec.axles[0].ahead, -spec.axles[1].ahead);
    let grips = [0, 1].map(|axle| tyres.axle(axle).iter().map(|tyre| tyre.grip).sum::<f32>());
    let pushes = [0, 1].map(|axle| tyres.axle(axle).iter().map(|tyre| tyre.force.x).sum::<f32>());
    // The sideways slip at which an axle gives a side force beside its push.
    let slip_for = |axle: usize, side_force: f32| {
        let force = Vec2::new(pushes[axle], side_force).length().max(1.0);
        let share = force / grips[axle];
        // Near its peak a tyre's curve is so flat that the exact answer would saw at the wheel.
        let gentle = envelope.slip_for(axle, 0.85) + (share - 0.85).max(0.0) * 0.6;
        envelope.slip_for(axle, share).min(gentle) * side_force / force
    };

    let most = 1.12 * (grips[0] + grips[1]);
    let from_bank = envelope.mass * GRAVITY * tyres.bank;
    let side_force = (envelope.mass * speed * speed * curvature + from_bank).clamp(-most, most);
    let rear_slip = -0.5 * (tyres.each[2].slip.y + tyres.each[3].slip.y);
    let rear_slip_wanted = slip_for(1, side_force * to_front / wheelbase);
    let footing = |axle: usize| {
        ramp(tyres.axle(axle)[0].contact.max(tyres.axle(axle)[1].contact), [0.1, 0.7])
    };
    let yaw_rate = lerp([0.0, 1.0], footing(1)) * (side_force - from_bank)
        / (envelope.mass * speed)
        + tuning.slide_gain * (lerp([0.0, 1.0], footing(1)) * rear_slip_wanted - rear_slip);
    let yaw_acceleration =
        tuning.yaw_gain * (yaw_rate - car.yaw_rate) + speed * speed * aim.spot.tightening;
    let uneven_push: f32 = tyres
        .each
        .iter()
        .zip(&spec.wheels)
        .map(|(tyre, wheel)| -tyre.force.x * wheel.position.y)
        .sum();
    let front_force = lerp([0.0, 1.0], footing(1)) * side_force * to_rear / wheelbase
        + (spec.inertia.z * yaw_acceleration - 1.0 * uneven_push) / wheelbase;

    let front_course = (car.velocity.y + to_front * car.yaw_rate).atan2(car.velocity.x);
    let turned = Vec2::from_angle(front_course);
    // A landing multiplies the load, and with it any slip into a kick, so in the air the wheels point along the course.
    front_course
        + lerp([0.2, 1.0], footing(0))
            * slip_for(0, (front_force - pushes[0] * turned.y) / turned.x.max(0.5))
}

/// The steering command for a mean wheel angle. It sets the inner wheel, which turns further.
pub fn command(spec: &Spec, wheel_angle: f32) -> f32 {
    let tangent = wheel_angle.clamp(-1.4, 1.4).tan();
    (tangent.atan2(1.0 - tangent.abs() * spread(spec)) / spec.steer_lock).clamp(-1.0, 1.0)
}

/// The mean wheel angle for a steering command: [`command`] undone.
pub fn angle_of(spec: &Spec, command: f32) -> f32 {
    let tangent = (command * spec.steer_lock).tan();
    tangent.atan2(1.0 + tangent.abs() * spread(spec))
}

fn spread(spec: &Spec) -> f32 {
    0.5 * spec.track_width() / spec.wheelbase()
}
