//! How torque divides between two shafts, and how fast they turn a step later.

use crate::car::Coupling;
use crate::physics::shaft::{Shaft, early_viscous_grip};

/// The spins of a differential's two shafts after a step.
#[inline]
pub fn turn(coupling: Coupling, mut shafts: [Shaft; 2], torque: f32) -> [f32; 2] {
    let locked = || [Shaft::joined(shafts).turned(torque); 2];
    // The gears pass the difference in resistance from one shaft to the other.
    let through_gears = 0.5 * (shafts[0].ground_torque - shafts[1].ground_torque);
    let lead = shafts[0].spin - shafts[1].spin;
    let on_first = match coupling {
        Coupling::Spool => return locked(),
        Coupling::Free | Coupling::TorqueSensing { .. } => 0.5 * torque - through_gears,
        Coupling::EarlyFree => 0.5 * torque - 2.0 * through_gears,
        Coupling::LimitedSlip { most_slip, driving_lock, braking_lock } => {
            let locking = torque.abs() / if torque >= 0.0 { driving_lock } else { braking_lock };
            if locking > 1.0 {
                return locked();
            }
            let sum = (shafts[0].spin.abs() + shafts[1].spin.abs()).max(f32::EPSILON);
            let excess = (lead.abs() / sum - most_slip * (1.0 - locking)).max(0.0).copysign(lead);
            shafts[0].spin -= 0.5 * excess * sum;
            shafts[1].spin += 0.5 * excess * sum;
            0.5 * (torque - excess * torque.abs()) - through_gears
        }
        Coupling::Biased { driving_lock, .. } if torque > driving_lock => return locked(),
        Coupling::Biased { most_slip, driving_lock, bias } => {
            let allowed =
                most_slip * (1.0 - torque / driving_lock) * (shafts[0].spin + shafts[1].spin).abs();
            let excess = (lead.abs() - allowed).max(0.0).copysign(lead);
            shafts[0].spin -= 0.5 * excess;
            shafts[1].spin += 0.5 * excess;
            torque * if lead > 0.0 { 0.5 - bias } else { 0.5 + bias }
        }
        Coupling::Viscous { least_share, most_share, viscosity } => {
            torque * (most_share - (most_share - least_share) * (viscosity * lead.min(0.0)).exp())
        }
        Coupling::EarlyViscous { least_share, most_share, viscosity } => {
            let grip = early_viscous_grip(shafts, viscosity);
            torque * (least_share + (most_share - least_share) * grip)
        }
    };
    [shafts[0].turned(on_first), shafts[1].turned(torque - on_first)]
}
