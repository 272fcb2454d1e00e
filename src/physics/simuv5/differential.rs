//! How torque divides between two shafts, and how fast they turn a step later.

use crate::car::{Coupling, Differential};
use crate::physics::shaft::{Shaft, early_viscous_grip};

/// The spins of a differential's two shafts after a step.
#[inline]
pub fn turn(differential: &Differential, shafts: [Shaft; 2], torque: f32) -> [f32; 2] {
    let [first, second] = shafts;
    let torque = torque * differential.efficiency.min(1.0);
    // The gears pass the difference in resistance from one shaft to the other.
    let evenly = 0.5 * torque + second.ground_torque - first.ground_torque;
    let on_first = match differential.coupling {
        Coupling::Spool => {
            return [Shaft { spin: first.spin, ..Shaft::joined(shafts) }.turned(torque); 2];
        }
        _ if first.spin + second.spin == 0.0 => 0.5 * torque,
        Coupling::Free
        | Coupling::EarlyFree
        | Coupling::LimitedSlip { .. }
        | Coupling::Biased { .. } => evenly,
        Coupling::TorqueSensing { bias, coast_bias, preload } => {
            let engaged = 1.0 - (-(torque / preload).powi(2)).exp();
            let bias = if torque >= 0.0 { bias } else { coast_bias };
            evenly + 0.5 * torque * bias * tanh(engaged * (second.spin - first.spin))
        }
        Coupling::Viscous { least_share, most_share, viscosity }
        | Coupling::EarlyViscous { least_share, most_share, viscosity } => {
            torque * (least_share + most_share * early_viscous_grip(shafts, viscosity))
        }
    };
    [first.turned(on_first), second.turned(torque - on_first)]
}

/// A Padé approximant, which is within 0.03 and several times quicker.
#[inline]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-3.0, 3.0);
    x * (27.0 + x * x) / (27.0 + 9.0 * x * x)
}
