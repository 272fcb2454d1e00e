//! From a wanted force to throttle and brake, with traction control and ABS that hold a slip.

use glam::Vec2;

use super::Tyres;
use crate::driver::Situation;
use crate::geometry::{lerp, ramp};

/// A tyre that already slides sideways still gets this share of its slip for braking or driving.
const LEAST_SLIP_SHARE: f32 = 0.2;
/// In the air a wheel keeps this share of its slip and of its force, so that it lands rolling.
const SHARE_IN_AIR: f32 = 0.3;
/// An error in a wheel's speed is to be undone in this many seconds: two ticks.
const SLIP_SETTLING: f32 = 0.04;
/// One pedal serves both wheels of an axle. This is how far it leans to the one with more grip.
const STRONGER_WHEEL_SHARE: f32 = 0.3;
/// Below this speed, in m/s, locked wheels do no harm.
const ABS_FROM: f32 = 2.0;

/// Throttle and brake for a force along the direction in which `gear` drives.
pub fn press(now: &Situation, tyres: &Tyres, gear: i32, force: f32) -> (f32, f32) {
    let spec = now.spec;
    let driven = spec.drivetrain.driven_wheels();
    let engine = [0.0, 1.0].map(|throttle| {
        spec.engine.torque(now.car.engine_speed, throttle) * spec.force_per_torque(gear)
    });
    let coasting = engine[0];
    if force >= coasting {
        let direction = if gear < 0 { -1.0 } else { 1.0 };
        let slip = -direction * now.briefing.tuning.control.drive_slip;
        let traction: f32 = driven.map(|wheel| direction * bearable(now, tyres, wheel, slip)).sum();
        return (ramp(force.min(traction), engine), 0.0);
    }
    let full_braking: f32 = (0..4).map(|wheel| brake_force(now, wheel)).sum();
    let brake = ((coasting - force) / full_braking).min(brake_limit(now, tyres, coasting));
    // On slippery ground the engine alone may hold the driven wheels back too hard.
    let relief = (-brake).max(0.0) * driven.map(|wheel| brake_force(now, wheel)).sum::<f32>();
    (ramp((coasting + relief).min(0.0), engine), brake.max(0.0))
}

/// ABS: the most pedal that both axles bear, beside the engine's force.
fn brake_limit(now: &Situation, tyres: &Tyres, from_engine: f32) -> f32 {
    if now.car.velocity.x.abs() < ABS_FROM {
        return 1.0;
    }
    let (tuning, driven) = (&now.briefing.tuning.control, now.spec.drivetrain.driven_wheels());
    let rolling = now.car.velocity.x.signum();
    let [front, rear] =
        [(0, tuning.front_brake_slip), (2, tuning.rear_brake_slip)].map(|(first, slip)| {
            let [right, left] = [first, first + 1].map(|wheel| {
                let engine_share =
                    if driven.contains(&wheel) { from_engine / driven.len() as f32 } else { 0.0 };
                (engine_share - rolling * bearable(now, tyres, wheel, rolling * slip))
                    / brake_force(now, wheel).max(1.0)
            });
            lerp([right.min(left), right.max(left)], STRONGER_WHEEL_SHARE)
        });
    front.min(rear)
}

/// A wheel's braking force at full pedal.
fn brake_force(now: &Situation, wheel: usize) -> f32 {
    now.spec.wheels[wheel].brake_torque / now.spec.wheels[wheel].radius
}

/// The force ahead that takes a tyre to a share of the slip at the limit; positive slip is braking.
fn bearable(now: &Situation, tyres: &Tyres, index: usize, slip_share: f32) -> f32 {
    let (tyre, wheel, slip) =
        (&tyres.each[index], &now.spec.wheels[index], slip_share * now.envelope.best_slip);
    let on_ground = lerp([SHARE_IN_AIR, 1.0], tyre.footing());
    let left_over =
        (slip * slip - tyre.slip.y * tyre.slip.y).max((LEAST_SLIP_SHARE * slip).powi(2)).sqrt();
    let ahead = on_ground * left_over.copysign(slip);
    let to_spin_up =
        wheel.inertia / (wheel.radius * wheel.radius) * tyre.speed * (tyre.slip.x - ahead)
            / SLIP_SETTLING;
    on_ground * wheel.tyre.force(Vec2::new(ahead, tyre.slip.y), tyre.grip).x + to_spin_up
}
