//! Where TORCS 1.3.4 reads a car otherwise than 1.3.7. Its wheels and differentials have their own
//! branches in `corner` and `differential`.

use crate::car::{Coupling, Part, Suspension};

/// A damper turns fast at the usual speed whatever the car says, and then has no rate unless it is given one.
pub fn suspension(part: Part, ride_height: f32, load: f32) -> Suspension {
    Suspension::read(part, ride_height, load, |_| String::new(), 0.0)
}

/// Given what 1.3.7 makes of the differential.
pub fn coupling(part: Part, later: Coupling) -> Coupling {
    match later {
        Coupling::LimitedSlip { .. } => Coupling::Biased {
            most_slip: part.number("max slip bias", 0.2),
            driving_lock: part.number("locking input torque", 300.0),
            bias: part.number("bias", 0.1),
        },
        Coupling::Free => Coupling::EarlyFree,
        Coupling::Viscous { least_share, most_share, .. } => Coupling::EarlyViscous {
            least_share,
            most_share,
            viscosity: part.number("viscosity factor", 2.0),
        },
        other => other,
    }
}
