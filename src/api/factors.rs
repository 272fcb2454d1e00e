//! A car that is not quite the one that was planned for.

use crate::car::{Curve, Spec};

/// What a car's figures are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factors {
    /// Of the tyres, on any ground.
    pub friction: f32,
    /// With the moments of inertia, and without the fuel.
    pub mass: f32,
    /// The engine's torque at full throttle.
    pub power: f32,
    pub brakes: f32,
    /// Of the body, without the wings.
    pub drag: f32,
}

impl Factors {
    pub(super) fn applied_to(self, usual: &Spec) -> Spec {
        let mut spec = usual.clone();
        spec.mass *= self.mass;
        spec.inertia *= self.mass;
        spec.aero.body_drag *= self.drag;
        let torque = |speed| self.power * usual.engine.full_torque.at(speed);
        spec.engine.full_torque = Curve::sample(0.0..=usual.engine.top_speed, torque);
        for wheel in &mut spec.wheels {
            wheel.brake_torque *= self.brakes;
            wheel.own_brake_torque *= self.brakes;
            wheel.tyre.compound.mu *= self.friction;
            wheel.tyre.compound.wet_bonus *= self.friction;
        }
        spec
    }
}
