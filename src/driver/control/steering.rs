//! From a path to a steering angle, by cascaded feedback linearisation of the bicycle model. With
//! cross-track error e, course error Δχ and rear slip α:
//!
//! ```text
//! path   κ* = κ + course gain · (−line gain · e / v − Δχ) / v
//! force  Fy = m·v²·κ* + m·g·bank
//! yaw    r* = v·κ* − slide gain · (α − the α that gives the rear's share of Fy)
//! front  Ff = its share of Fy + Iz · (yaw gain · (r* − r) + v²·κ′) / wheelbase
//! wheel  δ  = the front axle's course + the slip at which its tyres give Ff
//! ```

use glam::Vec2;

use super::Tyres;
use crate::car::{GRAVITY, Spec};
use crate::driver::{Reference, Situation};
use crate::geometry::{lerp, ramp, wrap_angle};

/// Between these speeds, in m/s, steering changes from geometry alone to the tyre model.
const GEOMETRY_TO_TYRES: [f32; 2] = [4.0, 9.0];
/// A slow car corrects its path as if it were this fast, so that it does so within a few metres.
const LEAST_CORRECTING_SPEED: f32 = 10.0;
/// The steepest angle at which the car heads back to its path.
const STEEPEST_RETURN: f32 = 0.5;
/// The share of the tyres' grip with which it plans to straighten out on reaching the path.
const RETURN_GRIP_SHARE: f32 = 0.25;
/// It never asks for more than this multiple of the tyres' rated grip.
const MOST_SIDE_FORCE: f32 = 1.12;
/// Near its peak a tyre's curve is so flat that its exact inverse would saw at the wheel. From this
/// share of its grip on, the slip asked for grows by no more than the second figure per share.
const KNEE: f32 = 0.85;
const SLIP_BEYOND_KNEE: f32 = 0.6;
/// A landing multiplies the load, and so turns any slip into a kick. In the air the front wheels
/// therefore keep only this share of theirs.
const SLIP_IN_AIR: f32 = 0.2;

const FRONT: usize = 0;
const REAR: usize = 1;

/// The curvature that brings the car onto its path and keeps it there.
pub fn wanted_curvature(now: &Situation, reference: &Reference, tyres: &Tyres) -> f32 {
    let velocity = now.car.velocity;
    let sideslip = velocity.y.atan2(velocity.x.abs().max(GEOMETRY_TO_TYRES[0]));
    let course_error = wrap_angle(now.car.pose.heading + sideslip - reference.heading);
    reference.point.curvature + correction(now, tyres, reference.cross_track_error, course_error)
}

/// The curvature beyond its path's that answers the car's errors.
pub fn correction(
    now: &Situation,
    tyres: &Tyres,
    cross_track_error: f32,
    course_error: f32,
) -> f32 {
    let (tuning, gap) = (&now.briefing.tuning.control, cross_track_error.abs());
    let speed = now.car.velocity.length().max(LEAST_CORRECTING_SPEED);
    let unhurried = (2.0 * RETURN_GRIP_SHARE * tyres.friction * GRAVITY * gap).sqrt();
    let closing = (gap * tuning.line_gain).min(unhurried);
    let return_angle = (closing / speed).min(STEEPEST_RETURN).copysign(-cross_track_error);
    tuning.course_gain * (return_angle - course_error) / speed
}

/// The mean angle of the front wheels that gives a curvature.
pub fn wheel_angle(now: &Situation, reference: &Reference, tyres: &Tyres, curvature: f32) -> f32 {
    let by_geometry = (curvature * now.spec.wheelbase()).atan();
    match ramp(now.car.velocity.x, GEOMETRY_TO_TYRES) {
        0.0 => by_geometry,
        share => lerp(
            [by_geometry, angle_for(now, tyres, front_force(now, reference, tyres, curvature))],
            share,
        ),
    }
}

/// The side force that the front axle must give: its share of the turn, and what it takes to bring
/// the tail to the slip at which that gives its own share.
fn front_force(now: &Situation, reference: &Reference, tyres: &Tyres, curvature: f32) -> f32 {
    let (spec, mass, tuning) = (now.spec, now.envelope.mass, &now.briefing.tuning.control);
    let (speed, wheelbase) = (now.car.velocity.length(), spec.wheelbase());
    let on_rear = spec.axles[FRONT].ahead / wheelbase;
    let most = MOST_SIDE_FORCE * (tyres.grip(FRONT) + tyres.grip(REAR));
    let [front, rear] = now.envelope.axle_loads(speed, reference.point.dip);
    let most = most.min(MOST_SIDE_FORCE * now.envelope.tipping_force(front + rear));
    let from_bank = mass * GRAVITY * tyres.bank;
    let side_force = (mass * speed * speed * curvature + from_bank).clamp(-most, most);

    // With its tail in the air a car cannot turn, only spin.
    let footing = tyres.footing(REAR);
    let slide = -tyres.side_slip(REAR) - footing * slip_for(now, tyres, REAR, side_force * on_rear);
    let yaw_rate = footing * (side_force - from_bank) / (mass * speed) - tuning.slide_gain * slide;
    let yaw_acceleration = tuning.yaw_gain * (yaw_rate - now.car.yaw_rate)
        + speed * speed * reference.point.tightening;
    let uneven_push: f32 = tyres
        .each
        .iter()
        .zip(&spec.wheels)
        .map(|(tyre, wheel)| -tyre.force.x * wheel.position.y)
        .sum();
    footing * side_force * (1.0 - on_rear)
        + (spec.inertia.z * yaw_acceleration - uneven_push) / wheelbase
}

/// The direction in which the front axle moves, in the car's frame.
pub fn front_course(now: &Situation) -> f32 {
    (now.car.velocity.y + now.spec.axles[FRONT].ahead * now.car.yaw_rate).atan2(now.car.velocity.x)
}

/// The wheel angle at which the front axle gives a force across the car.
fn angle_for(now: &Situation, tyres: &Tyres, force: f32) -> f32 {
    /// The cosine of the course beyond which the tyres can do little for it.
    const SIDEWAYS: f32 = 0.5;
    let course = front_course(now);
    let turned = Vec2::from_angle(course);
    let across_the_wheels = (force - tyres.push(FRONT) * turned.y) / turned.x.max(SIDEWAYS);
    course
        + lerp([SLIP_IN_AIR, 1.0], tyres.footing(FRONT))
            * slip_for(now, tyres, FRONT, across_the_wheels)
}

/// The sideways slip at which an axle gives a side force beside its push.
fn slip_for(now: &Situation, tyres: &Tyres, axle: usize, side_force: f32) -> f32 {
    let force = Vec2::new(tyres.push(axle), side_force).length().max(1.0);
    let share = force / tyres.grip(axle);
    let gentle = now.envelope.slip_for(axle, KNEE) + (share - KNEE).max(0.0) * SLIP_BEYOND_KNEE;
    now.envelope.slip_for(axle, share).min(gentle).min(now.envelope.most_slip(axle)) * side_force
        / force
}

/// The steering command for a mean wheel angle. It sets the inner wheel, which turns further.
pub fn command(spec: &Spec, wheel_angle: f32) -> f32 {
    let Vec2 { x: cosine, y: sine } = Vec2::from_angle(wheel_angle);
    (sine.atan2(cosine - sine.abs() * spread(spec)) / spec.steer_lock).clamp(-1.0, 1.0)
}

/// The mean wheel angle for a steering command: [`command`] undone.
pub fn angle_of(spec: &Spec, command: f32) -> f32 {
    let Vec2 { x: cosine, y: sine } = Vec2::from_angle(command * spec.steer_lock);
    sine.atan2(cosine + sine.abs() * spread(spec))
}

fn spread(spec: &Spec) -> f32 {
    0.5 * spec.track_width() / spec.wheelbase()
}
