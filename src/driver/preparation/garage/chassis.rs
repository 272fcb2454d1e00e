//! Wheels, springs, brakes and differential.

use super::Garage;
use crate::car::WHEEL_NAMES;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Line, Speeds};

/// The camber at which the games' tyres grip best.
const BEST_CAMBER: f32 = -5f32.to_radians();

/// What is best on every track.
pub fn prepare(garage: &mut Garage) {
    garage.set_share("Steer", "steer lock", 1.0);
    // The pedal is metered, so more pressure costs nothing.
    garage.set_share("Brake System", "max pressure", 1.0);
    for name in WHEEL_NAMES {
        let (wheel, suspension) = (format!("{name} Wheel"), format!("{name} Suspension"));
        garage.set(&wheel, "camber", BEST_CAMBER);
        garage.set(&wheel, "toe", 0.0);
        garage.set_share(&wheel, "ride height", 0.0);
        for (key, factor) in [
            ("spring", 1.0),
            ("slow bump", 1.0),
            ("slow rebound", 1.0),
            ("fast bump", 1.0),
            ("fast rebound", 1.0),
        ] {
            if let Some(value) = garage.get(&suspension, key) {
                garage.set(&suspension, key, value * factor);
            }
        }
    }
    for end in ["Front", "Rear"] {
        let differential = format!("{end} Differential");
        garage.set(&differential, "max slip bias", 0.1);
        garage.set_share(&differential, "locking input torque", 1.0);
        garage.set_share(&differential, "locking brake input torque", 1.0);
    }
}

/// Sets each end of the car as low as it can be without bottoming.
pub fn fit(garage: &mut Garage, envelope: &Envelope, line: &Line, speeds: &Speeds) {
    let at_rest = envelope.axle_loads(0.0, 0.0);
    let mut heaviest = at_rest;
    for (station, &speed) in line.stations.iter().zip(&speeds.expected) {
        let loads = envelope.axle_loads(speed, 0.5 * station.spot.dip);
        heaviest = [heaviest[0].max(loads[0]), heaviest[1].max(loads[1])];
    }
    for (index, name) in WHEEL_NAMES.into_iter().enumerate() {
        let spring = &envelope.spec.wheels[index].suspension;
        let sag = 0.5 * (heaviest[index / 2] - at_rest[index / 2]) / spring.wheel_rate();
        garage.set(&format!("{name} Wheel"), "ride height", spring.packers + sag + 0.015);
    }
}
