//! The brakes, and the driving aids that work through them: ABS, traction and stability control.

use super::corner::Corner;
use crate::car::{Controls, Spec};
use crate::physics::TICK_STEPS;
use crate::physics::body::Body;

/// ABS acts from this slip.
const LOCKING: f32 = 0.1;
/// Traction control acts from this wheelspin, with so many N·m per unit of it, up to the last figure.
pub const SPINNING: f32 = 1.0;
const TRACTION_TORQUE: f32 = 125.0;
const MOST_TRACTION_TORQUE: f32 = 5000.0;
/// Stability control acts from this sideslip. For each multiple of it, it moves this share of the
/// pressure across the car; and it takes the last share off the rear.
const SLIDING: f32 = 7.5f32.to_radians();
const ACROSS: f32 = 0.0025;
const OFF_THE_REAR: f32 = 0.005;

#[derive(Clone, Copy, Debug, Default)]
pub struct Brakes {
    /// Stability control changes the wheel brakes' commands where they lie, so its changes add up
    /// until the driver writes them again, a tick later.
    commanded: [f32; 4],
    trimmed: [f32; 4],
    steps: u32,
}

impl Brakes {
    /// Each wheel's braking torque, given its slip in the step before.
    #[inline]
    pub fn torques(
        &mut self,
        spec: &Spec,
        controls: &Controls,
        body: &Body,
        corners: &[Corner; 4],
    ) -> [f32; 4] {
        let has_esp = spec.features.stability_control;
        let trim = if has_esp { stability_trim(body) } else { [0.0; 4] };
        if let Some(shares) = controls.wheel_brakes {
            if shares != self.commanded || self.steps == TICK_STEPS {
                (self.commanded, self.trimmed, self.steps) = (shares, shares, 0);
            }
            self.steps += 1;
            self.trimmed = std::array::from_fn(|i| (self.trimmed[i] + trim[i]).clamp(0.0, 1.0));
            if has_esp {
                self.trimmed[3] = self.trimmed[2];
            }
        }
        let most_spin = corners.iter().map(|corner| -corner.slip.x).fold(0.0, f32::max);
        std::array::from_fn(|index| {
            let (wheel, slip) = (&spec.wheels[index], corners[index].slip.x);
            let mut torque = match controls.wheel_brakes {
                Some(_) => self.trimmed[index] * wheel.own_brake_torque,
                None => (controls.brake + trim[index]).clamp(0.0, 1.0) * wheel.brake_torque,
            };
            if wheel.has_abs && slip > LOCKING {
                torque *= (1.0 - slip).max(0.0);
            }
            if spec.features.traction_brake && most_spin > SPINNING && -slip == most_spin {
                torque += (TRACTION_TORQUE * most_spin).min(MOST_TRACTION_TORQUE);
            }
            torque
        })
    }
}

/// To the game a car in reverse slides by 180°, so it drags the brakes on one side.
#[inline]
fn stability_trim(body: &Body) -> [f32; 4] {
    let velocity = body.local_velocity;
    if velocity.y.abs() <= SLIDING * velocity.x {
        return [0.0; 4];
    }
    let left = ACROSS * velocity.to_angle() / SLIDING;
    [-left, left, -left - OFF_THE_REAR, left - OFF_THE_REAR]
}
