//! Wheels, springs, brakes and differential.

use super::Garage;
use crate::car::Adjustment::*;
use crate::car::Component::{Axle, Brakes, Differential, Steer, Suspension, Wheel};
use crate::car::{Adjustment, End, Setting};
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Line, VelocityProfile};
use crate::geometry::lerp;

/// The camber at which the games' tyres grip best.
const BEST_CAMBER: f32 = -5f32.to_radians();
/// More lock than this only scrubs the tyres.
const MOST_LOCK: f32 = 45f32.to_radians();
/// The driven wheels' speeds may differ by this share, which all but the slowest corners stay within.
const DIFFERENTIAL_SLIP: f32 = 0.05;

/// Each figure of the suspension as a multiple of the car's own, at its most supple and its firmest.
/// Soft dampers keep the tyres on rough ground; fast bump damping takes a landing.
const SUPPLE_TO_FIRM: [(Adjustment, [f32; 2]); 5] = [
    (Spring, [1.0, 2.0]),
    (SlowBump, [0.35, 1.0]),
    (SlowRebound, [0.35, 1.0]),
    (FastBump, [1.0, 3.0]),
    (Bellcrank, [1.0, 1.2]),
];
/// Likewise: where in its range the bump stop begins to bear, and the metres left under the floor.
const BUMP_STOP: [f32; 2] = [0.6, 1.0];
const CLEARANCE: [f32; 2] = [0.015, 0.115];
/// The share of a dip's load that the ride height allows for; dampers and bump stop take the rest.
const DIP_SHARE: f32 = 0.3;

/// What is best on every track.
pub fn prepare(garage: &mut Garage) {
    garage.set(Setting(Steer, SteerLock), MOST_LOCK);
    // The pedal is metered, so more pressure costs nothing.
    garage.set_share(Setting(Brakes, BrakePressure), 1.0);
    for (wheel, suspension) in (0..4).map(|index| (Wheel(index), Suspension(index))) {
        garage.set(Setting(wheel, Camber), BEST_CAMBER);
        garage.set(Setting(wheel, Toe), 0.0);
        garage.set_share(Setting(wheel, RideHeight), 0.0);
        garage.set_share(Setting(suspension, Packers), 0.0);
        garage.set_share(Setting(suspension, Course), 1.0);
    }
    for differential in End::BOTH.map(Differential) {
        garage.set(Setting(differential, SlipBias), DIFFERENTIAL_SLIP);
        // A locked differential fights the steering.
        garage.set_share(Setting(differential, DrivingLock), 1.0);
        garage.set_share(Setting(differential, BrakingLock), 1.0);
    }
}

/// Sets springs, dampers and ride heights; see [`Garage::sprung`].
pub fn spring(garage: &mut Garage, firmness: f32, line: &Line) -> Result<(), String> {
    for suspension in (0..4).map(Suspension) {
        for (key, factors) in SUPPLE_TO_FIRM {
            let own = garage.briefing.car.value_of(Setting(suspension, key)).unwrap_or(0.0);
            garage.set(Setting(suspension, key), own * lerp(factors, firmness));
        }
    }
    // An axle's own spring only bears when the car is nearly down, so it serves as a bump stop.
    for axle in End::BOTH.map(Axle) {
        garage.set_share(Setting(axle, Spring), 1.0);
        garage.set_share(Setting(axle, SlowBump), 1.0);
        garage.set_share(Setting(axle, Course), lerp(BUMP_STOP, firmness));
    }
    lower(garage, lerp(CLEARANCE, firmness), &garage.envelope()?, line);
    Ok(())
}

/// Sets each end so low that `clearance` is left where the lap presses it down hardest.
fn lower(garage: &mut Garage, clearance: f32, envelope: &Envelope, line: &Line) {
    let at_rest = envelope.axle_loads(0.0, 0.0);
    let mut heaviest = at_rest;
    for (station, speed) in line.stations.iter().zip(VelocityProfile::new(line, envelope).expected)
    {
        let loads = envelope.axle_loads(speed, DIP_SHARE * station.point.dip);
        heaviest = [heaviest[0].max(loads[0]), heaviest[1].max(loads[1])];
    }
    for index in 0..4 {
        let spring = &envelope.spec.wheels[index].suspension;
        let sag = 0.5 * (heaviest[index / 2] - at_rest[index / 2]) / spring.wheel_rate();
        garage.set(Setting(Wheel(index), RideHeight), spring.packers + sag + clearance);
    }
}
