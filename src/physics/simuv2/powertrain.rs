//! Engine, clutch and gearbox in motion.

use super::corner::Corner;
use super::differential;
use crate::car::{Controls, Differential, Drive, Gear, Spec};
use crate::physics::STEP;
use crate::physics::shaft::Shaft;

/// While a shift lasts, the game works the clutch for a driver who does not, and eases the throttle to this.
const SHIFTING_THROTTLE: f32 = 0.1;
const CLUTCH_UNTOUCHED: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Powertrain {
    pub gear: i32,
    pub engine_speed: f32,
    torque: f32,
    /// From 0, clutch open, to 1.
    engagement: f32,
    shift_time_left: f32,
}

impl Powertrain {
    pub fn new(spec: &Spec) -> Powertrain {
        Powertrain {
            gear: 0,
            engine_speed: spec.engine.idle,
            torque: 0.0,
            engagement: 0.0,
            shift_time_left: 0.0,
        }
    }

    /// Works the gearbox, and turns fuel into torque.
    #[inline]
    pub fn burn(&mut self, spec: &Spec, controls: &Controls, fuel: &mut f32) {
        let is_helped = self.shift(spec, controls.gear) && controls.clutch < CLUTCH_UNTOUCHED;
        let throttle =
            if is_helped { controls.throttle.min(SHIFTING_THROTTLE) } else { controls.throttle };
        self.engagement = if is_helped || *fuel <= 0.0 { 0.0 } else { 1.0 - controls.clutch };
        let engine = &spec.engine;
        let is_cut = *fuel <= 0.0 || self.engine_speed > engine.limiter;
        self.engine_speed = self.engine_speed.min(engine.limiter);
        self.torque = if is_cut { 0.0 } else { engine.torque(self.engine_speed, throttle) };
        *fuel = (*fuel - self.torque.abs() * self.engine_speed * engine.thirst * STEP).max(0.0);
    }

    /// The game eases the throttle in the driver's own controls, so that it stays eased for the rest
    /// of the tick in which a shift ends.
    pub fn throttle_limit(&self, controls: &Controls) -> f32 {
        let is_helped = self.shift_time_left > STEP && controls.clutch < CLUTCH_UNTOUCHED;
        if is_helped { SHIFTING_THROTTLE } else { 1.0 }
    }

    /// Returns whether a shift is under way. In its first step the clutch is still closed, which
    /// takes the engine to the new gear's speed at once.
    fn shift(&mut self, spec: &Spec, wanted: i32) -> bool {
        let gearbox = &spec.drivetrain;
        let exists = (-1..=gearbox.top_gear()).contains(&wanted);
        if self.shift_time_left > 0.0 {
            self.shift_time_left -= STEP;
            return self.shift_time_left > 0.0;
        }
        if wanted != self.gear && exists {
            (self.gear, self.shift_time_left) =
                (wanted, if wanted == 0 { 0.0 } else { gearbox.shift_time });
        }
        false
    }

    /// Spins all four wheels on by a step, under the engine, the brakes and the ground.
    #[inline]
    pub fn turn_wheels(&mut self, spec: &Spec, corners: &mut [Corner; 4], brake: f32) {
        let gear = spec.drivetrain.gear(self.gear);
        let torque = self.torque * gear.ratio * (3.0 * self.engagement).min(1.0);
        let wheel = |index: usize| Shaft {
            spin: corners[index].spin,
            ground_torque: corners[index].ground_torque,
            brake_torque: brake * spec.wheels[index].brake_torque,
            inertia: spec.wheels[index].inertia,
        };
        let (front, rear) = ([wheel(0), wheel(1)], [wheel(2), wheel(3)]);
        let coasting = |shafts: [Shaft; 2]| shafts.map(|shaft| shaft.turned(0.0));
        let [front, rear] = match &spec.drivetrain.drive {
            Drive::Front(axle) => {
                [self.drive(spec, axle, geared(front, gear, 0.5), torque), coasting(rear)]
            }
            Drive::Rear(axle) => {
                [coasting(front), self.drive(spec, axle, geared(rear, gear, 0.5), torque)]
            }
            Drive::All { centre, axles } => {
                let wheels = [front, rear];
                let shafts =
                    geared([0, 1].map(|i| axle_shaft(wheels[i], &axles[i], centre)), gear, 0.5);
                let spins = self.drive(spec, centre, shafts, torque);
                [0, 1].map(|i| {
                    let passed_on = (spins[i] - shafts[i].spin) * shafts[i].inertia / STEP;
                    differential::turn(axles[i].coupling, geared(wheels[i], gear, 0.25), passed_on)
                })
            }
        };
        for (corner, spin) in corners.iter_mut().zip([front[0], front[1], rear[0], rear[1]]) {
            corner.set_spin(spin);
        }
    }

    /// Turns the differential that the gearbox drives.
    #[inline]
    fn drive(
        &mut self,
        spec: &Spec,
        differential: &Differential,
        shafts: [Shaft; 2],
        torque: f32,
    ) -> [f32; 2] {
        let spins = differential::turn(differential.coupling, shafts, torque);
        let held_to = self.follow_axle(spec, 0.5 * (spins[0] + spins[1]));
        spins.map(|spin| spin * held_to)
    }

    /// Moves the engine's speed on, and returns the share of the axle's spin that it can bear.
    #[inline]
    pub fn follow_axle(&mut self, spec: &Spec, spin: f32) -> f32 {
        let engine = &spec.engine;
        let unloaded = self.engine_speed + self.torque / engine.inertia * STEP;
        if self.engagement <= CLUTCH_UNTOUCHED || self.gear == 0 {
            self.engine_speed = unloaded;
            return 1.0;
        }
        let geared = spin * spec.drivetrain.gear(self.gear).ratio;
        let speed = unloaded + (geared - unloaded) * self.engagement.powi(4);
        self.engine_speed = speed.clamp(engine.idle, engine.top_speed);
        if speed > engine.top_speed { engine.top_speed / geared.max(engine.top_speed) } else { 1.0 }
    }
}

/// Shafts with their share of the gearbox's inertia.
#[inline]
fn geared(shafts: [Shaft; 2], gear: &Gear, share: f32) -> [Shaft; 2] {
    shafts.map(|shaft| Shaft {
        inertia: shaft.inertia * gear.inertia_factor + share * gear.inertia,
        ..shaft
    })
}

/// An axle as the central differential feels it.
fn axle_shaft(wheels: [Shaft; 2], axle: &Differential, centre: &Differential) -> Shaft {
    let both = Shaft::joined(wheels);
    Shaft {
        spin: both.spin,
        ground_torque: both.ground_torque / centre.ratio,
        brake_torque: both.brake_torque / centre.ratio,
        inertia: axle.inertia * axle.ratio * axle.ratio + both.inertia / axle.efficiency,
    }
}
