//! Wheels, springs, brakes and differential.

use super::Garage;
use crate::car::WHEEL_NAMES;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Line, Speeds};

/// The camber at which the games' tyres grip best.
const BEST_CAMBER: f32 = -5f32.to_radians();
/// More lock than this only scrubs the tyres.
const MOST_LOCK: f32 = 45f32.to_radians();

/// What is best on every track.
pub fn prepare(garage: &mut Garage) {
    garage.set("Steer", "steer lock", MOST_LOCK);
    // The pedal is metered, so more pressure costs nothing.
    garage.set_share("Brake System", "max pressure", 1.0);
    for name in WHEEL_NAMES {
        let wheel = format!("{name} Wheel");
        garage.set(&wheel, "camber", BEST_CAMBER);
        garage.set(&wheel, "toe", 0.0);
        garage.set_share(&wheel, "ride height", 0.0);
    }
    for end in ["Front", "Rear"] {
        let differential = format!("{end} Differential");
        garage.set(&differential, "max slip bias", 0.05);
        garage.set_share(&differential, "locking input torque", 1.0);
        garage.set_share(&differential, "locking brake input torque", 1.0);
    }
}

/// Sets springs, dampers and ride heights. A `firmness` of 0 is supple and as low as the lap's
/// downforce and dips allow, which grips best; 1 takes the hardest landings.
pub fn spring(garage: &mut Garage, firmness: f32, line: &Line) -> Result<(), String> {
    let stock = |garage: &Garage, section: &str, key: &str| {
        garage.briefing.car.number(section, key).unwrap_or(0.0)
    };
    for name in WHEEL_NAMES {
        let suspension = format!("{name} Suspension");
        for (key, supple, firm) in [
            ("spring", 1.0, 2.0),
            ("slow bump", 0.35, 1.0),
            ("slow rebound", 0.35, 1.0),
            ("fast bump", 1.0, 3.0),
            ("fast rebound", 1.0, 1.0),
            ("bellcrank", 1.0, 1.2),
        ] {
            garage.set(
                &suspension,
                key,
                stock(garage, &suspension, key) * (supple + firmness * (firm - supple)),
            );
        }
        garage.set_share(&suspension, "packers", 0.0);
        garage.set_share(&suspension, "suspension course", 1.0);
    }
    // An axle's own spring only bears when the car is nearly down, so it serves as a bump stop.
    for axle in ["Front Axle", "Rear Axle"] {
        garage.set_share(axle, "spring", 1.0);
        garage.set_share(axle, "slow bump", 1.0);
        garage.set_share(axle, "suspension course", 0.6 + firmness * (1.0 - 0.6));
    }
    lower(garage, firmness, &garage.envelope()?, line);
    Ok(())
}

fn lower(garage: &mut Garage, firmness: f32, envelope: &Envelope, line: &Line) {
    let at_rest = envelope.axle_loads(0.0, 0.0);
    let mut heaviest = at_rest;
    for (station, speed) in line.stations.iter().zip(Speeds::new(line, envelope).expected) {
        let loads = envelope.axle_loads(speed, 0.3 * station.spot.dip);
        heaviest = [heaviest[0].max(loads[0]), heaviest[1].max(loads[1])];
    }
    for (index, name) in WHEEL_NAMES.into_iter().enumerate() {
        let spring = &envelope.spec.wheels[index].suspension;
        let sag = 0.5 * (heaviest[index / 2] - at_rest[index / 2]) / spring.wheel_rate();
        let clearance = 0.015 + firmness * 0.1;
        garage.set(&format!("{name} Wheel"), "ride height", spring.packers + sag + clearance);
    }
}
