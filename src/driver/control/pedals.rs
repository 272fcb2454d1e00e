//! From a wanted force to throttle and brake, with traction control and ABS that hold a slip.

use glam::Vec2;

use super::Tyres;
use super::tyres::TyreState;
use crate::car::Wheel;
use crate::driver::Situation;

/// A tyre that already slides sideways still gets this share of its slip for braking or driving.
const LEAST_SLIP_SHARE: f32 = 0.2;
/// The share of an error in wheel speed that one tick is to undo.
const SLIP_CORRECTION: f32 = 0.5;
/// Below this speed, in m/s, locked wheels do no harm.
const ABS_FROM: f32 = 2.0;
const TICK: f32 = 0.02;

/// Throttle and brake for a force along the direction in which `gear` drives.
pub fn press(now: &Situation, tyres: &Tyres, gear: i32, force: f32) -> (f32, f32) {
    let (spec, tuning) = (now.spec, &now.briefing.tuning.control);
    let direction = if gear < 0 { -1.0 } else { 1.0 };
    let driven = spec.drivetrain.driven_wheels();
    let per_torque = spec.force_per_torque(gear);
    let [closed, open] =
        [0.0, 1.0].map(|throttle| spec.engine.torque(now.car.engine_speed, throttle) * per_torque);
    let bearable = |index: usize, slip: f32| {
        bearable(&tyres.each[index], &spec.wheels[index], slip * now.envelope.best_slip)
    };

    let traction: f32 = driven
        .clone()
        .map(|index| direction * bearable(index, -direction * tuning.drive_slip))
        .sum();
    if force >= closed {
        return ((force.min(traction) - closed) / (open - closed).max(1.0), 0.0);
    }

    let full_force = |index: usize| spec.wheels[index].brake_torque / spec.wheels[index].radius;
    let mut brake = (closed - force) / (0..4).map(full_force).sum::<f32>();
    if now.car.velocity.x.abs() > ABS_FROM {
        let rolling = now.car.velocity.x.signum();
        for (axle, slip) in [(0, tuning.front_brake_slip), (1, tuning.rear_brake_slip)] {
            let [right, left] = [2 * axle, 2 * axle + 1].map(|index| {
                let from_engine =
                    if driven.contains(&index) { -closed / driven.len() as f32 } else { 0.0 };
                (-rolling * bearable(index, rolling * slip) - from_engine)
                    / full_force(index).max(1.0)
            });
            brake = brake.min(right.min(left) + 0.3 * (right - left).abs());
        }
    }
    // On slippery ground the engine alone may brake the driven wheels too hard.
    (
        if brake < 0.0 {
            -brake * full_force(driven.start) * driven.len() as f32 / (open - closed).max(1.0)
        } else {
            0.0
        }
        .min(-closed / (open - closed).max(1.0)),
        brake.max(0.0),
    )
}

/// The force ahead that takes a tyre to a combined slip, whose sign says which way.
fn bearable(tyre: &TyreState, wheel: &Wheel, slip: f32) -> f32 {
    let on_ground =
        crate::geometry::lerp([0.3, 1.0], crate::geometry::ramp(tyre.contact, [0.1, 0.6]));
    let ahead = on_ground
        * (slip * slip - tyre.slip.y * tyre.slip.y)
            .max((LEAST_SLIP_SHARE * slip).powi(2))
            .sqrt()
            .copysign(slip);
    let to_spin_up =
        wheel.inertia / (wheel.radius * wheel.radius) * tyre.speed * (tyre.slip.x - ahead) / TICK;
    wheel.tyre.force(Vec2::new(ahead, tyre.slip.y), tyre.grip).x * on_ground
        + SLIP_CORRECTION * to_spin_up
}
