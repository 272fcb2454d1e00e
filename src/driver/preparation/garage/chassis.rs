//! Wheels, springs, brakes and differential.

use std::f32::consts::TAU;

use super::Garage;
use crate::car::Adjustment::*;
use crate::car::Component::{AntiRollBar, Axle, Brakes, Differential, Steer, Suspension, Wheel};
use crate::car::{Adjustment, End, GRAVITY, Setting};
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Line, VelocityProfile};
use crate::geometry::lerp;

/// The camber at which the games' tyres grip best.
const BEST_CAMBER: f32 = -5f32.to_radians();
/// More lock than this only scrubs the tyres.
const MOST_LOCK: f32 = 45f32.to_radians();
/// The driven wheels' speeds may differ by this share, which all but the slowest corners stay within.
const DIFFERENTIAL_SLIP: f32 = 0.05;

/// A torque-sensing differential moves up to this share of the torque to the slower wheel.
const DIFFERENTIAL_BIAS: f32 = 0.5;

/// Each damper as a share of critical damping, at its most supple and its firmest. Soft dampers
/// keep the tyres on rough ground; fast bump damping takes a landing.
const DAMPING: [(Adjustment, [f32; 2]); 4] = [
    (SlowBump, [0.35, 0.6]),
    (FastBump, [0.21, 0.68]),
    (SlowRebound, [0.2, 0.5]),
    (FastRebound, [0.15, 0.3]),
];
/// A car that its tyres can roll over rocks from side to side on anything less than this.
const TOP_HEAVY_DAMPING: f32 = 1.5;
/// From supple to firm: the bellcrank as a multiple of the car's own, and where in its range the bump stop bears.
const BELLCRANK: [f32; 2] = [1.0, 1.2];
const BUMP_STOP: [f32; 2] = [0.6, 1.0];
/// The lap's heaviest load may take this share of the wheel's travel, of which so many metres count.
const SAG_SHARE: f32 = 0.195;
const USEFUL_TRAVEL: f32 = 0.2;
/// The front springs are this much stiffer again, which laps quicker in both games.
const SPRING_BIAS: [f32; 2] = [1.2, 1.0];
/// The car rides no higher than this share of that travel, so that a wheel can follow a hollow.
const HIGHEST_RIDE: f32 = 0.8;
/// The share of a dip's load that the ride height allows for; dampers and bump stop take the rest.
const DIP_SHARE: f32 = 0.24;

/// Stability control drags one side's brakes in reverse, by a share of their pressure. So a car that has
/// it gets only what its tyres bear at a speed, in m/s.
pub fn ease_brakes(garage: &mut Garage, envelope: &Envelope, friction: f32, speed: f32) {
    /// A wheel may come to carry this share of the car's whole load, with some to spare.
    const LOAD_SHARES: [f32; 2] = [0.45, 0.25];
    let (spec, pressure) = (&*envelope.spec, Setting(Brakes, BrakePressure));
    let load: f32 = envelope.axle_loads(speed, 0.0).iter().sum();
    let [front, rear] = [0, 1].map(|axle| {
        let wheel = &spec.wheels[2 * axle];
        let torque =
            if spec.features.wheel_brakes { wheel.own_brake_torque } else { wheel.brake_torque };
        friction * wheel.tyre.grip(LOAD_SHARES[axle] * load) * wheel.radius / torque
    });
    if let Some(now) = garage.get(pressure).filter(|_| spec.features.stability_control) {
        garage.set(pressure, now * front.max(rear));
    }
}

/// What is best on every track.
pub fn prepare(garage: &mut Garage) {
    garage.set(Setting(Steer, SteerLock), MOST_LOCK);
    // The pedal is metered, so more pressure costs nothing; but see `ease_brakes`.
    garage.set_share(Setting(Brakes, BrakePressure), 1.0);
    for (wheel, suspension) in (0..4).map(|index| (Wheel(index), Suspension(index))) {
        garage.set(Setting(wheel, Camber), BEST_CAMBER);
        garage.set(Setting(wheel, Toe), 0.0);
        garage.set_share(Setting(wheel, RideHeight), 0.0);
        garage.set_share(Setting(suspension, Packers), 0.0);
        garage.set_share(Setting(suspension, Course), 1.0);
    }
    // A bar passes one wheel's bump to the other, and so costs grip on any real road.
    for bar in End::BOTH.map(AntiRollBar) {
        garage.set_share(Setting(bar, Spring), 0.0);
    }
    let senses_torque = garage.envelope().is_ok_and(|it| it.spec.drivetrain.senses_torque());
    for differential in End::BOTH.map(Differential) {
        if senses_torque {
            garage.set(Setting(differential, SlipBias), DIFFERENTIAL_BIAS);
            garage.set_share(Setting(differential, DrivingLock), 0.0);
        } else {
            garage.set(Setting(differential, SlipBias), DIFFERENTIAL_SLIP);
            // A locked differential fights the steering.
            garage.set_share(Setting(differential, DrivingLock), 1.0);
            garage.set_share(Setting(differential, BrakingLock), 1.0);
        }
    }
}

/// Sets springs, dampers and ride heights; see [`Garage::sprung`].
pub fn spring(garage: &mut Garage, firmness: f32, line: &Line) -> Result<(), String> {
    let (envelope, tuning) = (garage.envelope()?, &garage.briefing.tuning.garage);
    let least_damping = if envelope.is_top_heavy() { TOP_HEAVY_DAMPING } else { 0.0 };
    let (at_rest, pressed) = (envelope.axle_loads(0.0, 0.0), pressing_loads(&envelope, line));
    for (index, wheel) in envelope.spec.wheels.iter().enumerate() {
        let (end, suspension) = (index / 2, Suspension(index));
        let mass = 0.5 * at_rest[end] / GRAVITY;
        let own = garage.briefing.car.value_of(Setting(suspension, Bellcrank)).unwrap_or(1.0);
        garage.set(Setting(suspension, Bellcrank), own * lerp(BELLCRANK, firmness));
        let leverage = garage.get(Setting(suspension, Bellcrank)).unwrap_or(1.0).powi(2);
        let frequency = lerp([tuning.supple_frequency, tuning.firm_frequency], firmness);
        let by_sag = 0.5 * pressed[end] / (SAG_SHARE * wheel.suspension.highest.min(USEFUL_TRAVEL));
        let rate = SPRING_BIAS[end] * (mass * (TAU * frequency).powi(2)).max(by_sag);
        garage.set(Setting(suspension, Spring), rate / leverage);
        let rate = garage.get(Setting(suspension, Spring)).map_or(rate, |it| it * leverage);
        let critical = 2.0 * (rate * mass).sqrt() / leverage;
        for (damper, ratios) in DAMPING {
            garage.set(
                Setting(suspension, damper),
                critical * lerp(ratios, firmness).max(least_damping),
            );
        }
    }
    // An axle's own spring only bears when the car is nearly down, so it serves as a bump stop.
    for axle in End::BOTH.map(Axle) {
        garage.set_share(Setting(axle, Spring), 1.0);
        garage.set_share(Setting(axle, SlowBump), 1.0);
        garage.set_share(Setting(axle, Course), lerp(BUMP_STOP, firmness));
    }
    // Each end goes so low that the clearance is left where the lap presses it down hardest.
    let spec = garage.envelope()?.spec;
    for (index, wheel) in spec.wheels.iter().enumerate() {
        let (spring, sag) =
            (&wheel.suspension, pressed[index / 2] / spec.axles[index / 2].heave_rate);
        let height =
            spring.packers + sag + lerp([tuning.supple_clearance, tuning.firm_clearance], firmness);
        garage.set(Setting(Wheel(index), RideHeight), height.min(HIGHEST_RIDE * spring.highest));
    }
    Ok(())
}

/// Twice the most that downforce, dips and turns add to the load on a front and a rear wheel in a lap.
fn pressing_loads(envelope: &Envelope, line: &Line) -> [f32; 2] {
    let at_rest = envelope.axle_loads(0.0, 0.0);
    let speeds = line.stations.iter().zip(VelocityProfile::new(line, envelope).expected);
    speeds.fold([0.0; 2], |most, (station, speed)| {
        let loads = envelope.axle_loads(speed, DIP_SHARE * station.point.dip);
        let side_force = envelope.mass
            * (speed * speed * station.point.curvature + GRAVITY * station.point.bank);
        let outer =
            |end: usize| loads[end] + 2.0 * envelope.moved_across(end, side_force, loads[end]);
        [0, 1].map(|end| f32::max(most[end], outer(end) - at_rest[end]))
    })
}
