//! Wheels, springs, brakes and differential.

use super::Garage;
use crate::car::WHEEL_NAMES;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Line, Speeds};
use crate::geometry::lerp;

/// The camber at which the games' tyres grip best.
const BEST_CAMBER: f32 = -5f32.to_radians();
/// More lock than this only scrubs the tyres.
const MOST_LOCK: f32 = 45f32.to_radians();
/// The driven wheels' speeds may differ by this share, which all but the slowest corners stay within.
const DIFFERENTIAL_SLIP: f32 = 0.05;

/// Each figure of the suspension as a multiple of the car's own, at its most supple and its firmest.
/// Soft dampers keep the tyres on rough ground; fast bump damping takes a landing.
const SUPPLE_TO_FIRM: [(&str, [f32; 2]); 5] = [
    ("spring", [1.0, 2.0]),
    ("slow bump", [0.35, 1.0]),
    ("slow rebound", [0.35, 1.0]),
    ("fast bump", [1.0, 3.0]),
    ("bellcrank", [1.0, 1.2]),
];
/// Likewise: where in its range the bump stop begins to bear, and the metres left under the floor.
const BUMP_STOP: [f32; 2] = [0.6, 1.0];
const CLEARANCE: [f32; 2] = [0.015, 0.115];
/// The share of a dip's load that the ride height allows for; dampers and bump stop take the rest.
const DIP_SHARE: f32 = 0.3;

/// What is best on every track.
pub fn prepare(garage: &mut Garage) {
    garage.set("Steer", "steer lock", MOST_LOCK);
    // The pedal is metered, so more pressure costs nothing.
    garage.set_share("Brake System", "max pressure", 1.0);
    for name in WHEEL_NAMES {
        let (wheel, suspension) = (format!("{name} Wheel"), format!("{name} Suspension"));
        garage.set(&wheel, "camber", BEST_CAMBER);
        garage.set(&wheel, "toe", 0.0);
        garage.set_share(&wheel, "ride height", 0.0);
        garage.set_share(&suspension, "packers", 0.0);
        garage.set_share(&suspension, "suspension course", 1.0);
    }
    for differential in ["Front Differential", "Rear Differential"] {
        garage.set(differential, "max slip bias", DIFFERENTIAL_SLIP);
        // A locked differential fights the steering.
        garage.set_share(differential, "locking input torque", 1.0);
        garage.set_share(differential, "locking brake input torque", 1.0);
    }
}

/// Sets springs, dampers and ride heights; see [`Garage::sprung`].
pub fn spring(garage: &mut Garage, firmness: f32, line: &Line) -> Result<(), String> {
    for suspension in WHEEL_NAMES.map(|name| format!("{name} Suspension")) {
        for (key, factors) in SUPPLE_TO_FIRM {
            let own = garage.briefing.car.number(&suspension, key).unwrap_or(0.0);
            garage.set(&suspension, key, own * lerp(factors, firmness));
        }
    }
    // An axle's own spring only bears when the car is nearly down, so it serves as a bump stop.
    for axle in ["Front Axle", "Rear Axle"] {
        garage.set_share(axle, "spring", 1.0);
        garage.set_share(axle, "slow bump", 1.0);
        garage.set_share(axle, "suspension course", lerp(BUMP_STOP, firmness));
    }
    lower(garage, lerp(CLEARANCE, firmness), &garage.envelope()?, line);
    Ok(())
}

/// Sets each end so low that `clearance` is left where the lap presses it down hardest.
fn lower(garage: &mut Garage, clearance: f32, envelope: &Envelope, line: &Line) {
    let at_rest = envelope.axle_loads(0.0, 0.0);
    let mut heaviest = at_rest;
    for (station, speed) in line.stations.iter().zip(Speeds::new(line, envelope).expected) {
        let loads = envelope.axle_loads(speed, DIP_SHARE * station.spot.dip);
        heaviest = [heaviest[0].max(loads[0]), heaviest[1].max(loads[1])];
    }
    for (index, name) in WHEEL_NAMES.into_iter().enumerate() {
        let spring = &envelope.spec.wheels[index].suspension;
        let sag = 0.5 * (heaviest[index / 2] - at_rest[index / 2]) / spring.wheel_rate();
        garage.set(&format!("{name} Wheel"), "ride height", spring.packers + sag + clearance);
    }
}
