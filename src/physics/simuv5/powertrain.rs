//! Engine, clutch and gearbox in motion.

use super::differential::{self, tanh};
use crate::car::{Controls, Cooling, Differential, Drive, Engine, Spec, ZERO_CELSIUS};
use crate::physics::STEP;
use crate::physics::shaft::Shaft;

/// While a shift lasts, a plain gearbox works the clutch for a driver who does not, and eases the
/// throttle to this.
const SHIFTING_THROTTLE: f32 = 0.1;
const CLUTCH_UNTOUCHED: f32 = 0.01;
/// The share of the shift time that a gearbox which passes through neutral spends there.
const NEUTRAL_SHARE: f32 = 0.67;

#[derive(Clone, Copy, Debug, Default)]
pub struct Powertrain {
    pub gear: i32,
    pub engine_speed: f32,
    /// Of the water, in °C. It drifts by less in a step than `f32` can hold.
    pub temperature: f64,
    pub is_broken: bool,
    /// The throttle, times the clutch's engagement.
    pub drive: f32,
    torque: f32,
    /// From 0, clutch open, to 1.
    engagement: f32,
    shift_time_left: f32,
    cut_time_left: f32,
    /// What engine and gearbox add to the wheels' inertia, and that figure a little delayed. While
    /// the two differ, engine and wheels trade momentum.
    inertia: f32,
    settled_inertia: f32,
}

impl Powertrain {
    pub fn new(spec: &Spec) -> Powertrain {
        Powertrain {
            engine_speed: spec.engine.idle,
            temperature: spec.engine.cooling.map_or(0.0, |_| Cooling::COLD.into()),
            settled_inertia: spec.engine.inertia,
            ..Powertrain::default()
        }
    }

    /// Is in a gear from now on, as if it had long been.
    pub fn adopt(&mut self, spec: &Spec, gear: i32, engine_speed: f32) {
        (self.gear, self.engine_speed) = (gear, engine_speed);
        let gear = spec.drivetrain.gear(gear);
        self.settled_inertia = gear.inertia + gear.engine_inertia;
    }

    /// Works the gearbox, and turns fuel into torque. Traction control leaves `power_share` of it.
    #[inline]
    pub fn burn(&mut self, spec: &Spec, controls: &Controls, power_share: f32, fuel: &mut f32) {
        let is_helped = self.shift(spec, controls.gear) && controls.clutch < CLUTCH_UNTOUCHED;
        let mut throttle =
            if is_helped { controls.throttle.min(SHIFTING_THROTTLE) } else { controls.throttle };
        let is_dead = *fuel <= 0.0 || self.is_broken;
        self.engagement = if is_helped || is_dead { 0.0 } else { 1.0 - controls.clutch };
        self.drive = throttle * self.engagement;
        let (engine, gear) = (&spec.engine, spec.drivetrain.gear(self.gear));
        self.inertia = gear.inertia + self.engagement * gear.engine_inertia;
        if is_dead || (self.engine_speed <= engine.idle && throttle < Engine::BARELY_OPEN) {
            self.torque = 0.0;
            return;
        }
        if self.engine_speed > engine.limiter {
            self.cut_time_left = engine.cut_time.max(0.5 * STEP);
        }
        if self.cut_time_left > 0.0 {
            (throttle, self.cut_time_left) = (0.0, self.cut_time_left - STEP);
        }
        let friction = engine.braking_torque.at(self.engine_speed);
        let burnt = throttle * (power_share * engine.full_torque.at(self.engine_speed) + friction);
        let closed = if throttle < Engine::BARELY_OPEN { engine.closed_friction } else { 0.0 };
        self.torque = burnt - friction - closed;
        *fuel = (*fuel - burnt * self.engine_speed * engine.thirst * STEP).max(0.0);
    }

    /// Returns whether a plain gearbox is in the middle of a shift.
    fn shift(&mut self, spec: &Spec, wanted: i32) -> bool {
        let gearbox = &spec.drivetrain;
        let is_asked = wanted != self.gear && (-1..=gearbox.top_gear()).contains(&wanted);
        if !gearbox.shifts_through_neutral {
            self.shift_time_left -= STEP;
            if is_asked {
                (self.gear, self.shift_time_left) = (wanted, gearbox.shift_time);
            }
            return !is_asked && self.shift_time_left > 0.0;
        }
        if is_asked && self.shift_time_left <= 0.0 {
            self.gear = 0;
            self.shift_time_left =
                if wanted == 0 { 0.0 } else { NEUTRAL_SHARE * gearbox.shift_time };
        }
        if self.shift_time_left > 0.0 {
            self.shift_time_left -= STEP;
            if self.shift_time_left <= 0.0 && is_asked {
                self.gear = wanted;
            }
        }
        false
    }

    /// The spins of all four wheels a step later, under the engine, the brakes and the ground.
    #[inline]
    pub fn turn_wheels(&mut self, spec: &Spec, wheels: [Shaft; 4]) -> [f32; 4] {
        let gear = spec.drivetrain.gear(self.gear);
        let torque =
            self.torque * gear.ratio * gear.torque_share * (3.0 * self.engagement).min(1.0);
        let (front, rear) = ([wheels[0], wheels[1]], [wheels[2], wheels[3]]);
        let coasting = |shafts: [Shaft; 2]| shafts.map(|shaft| shaft.turned(0.0));
        let [front, rear] = match &spec.drivetrain.drive {
            Drive::Front(axle) => [self.turn(spec, axle, front, torque), coasting(rear)],
            Drive::Rear(axle) => [coasting(front), self.turn(spec, axle, rear, torque)],
            Drive::All { centre, axles } => {
                // The central differential feels neither the ground nor the brakes.
                let free = |wheels| Shaft {
                    ground_torque: 0.0,
                    brake_torque: 0.0,
                    ..Shaft::joined(wheels)
                };
                let shafts = [free(front), free(rear)];
                let spins = self.turn(spec, centre, shafts, torque);
                [0, 1].map(|end| {
                    let inertia = shafts[end].inertia + 0.5 * self.inertia;
                    let passed_on = (spins[end] - shafts[end].spin) * inertia / STEP;
                    differential::turn(
                        &axles[end],
                        self.geared([front, rear][end], 0.25),
                        passed_on,
                    )
                })
            }
        };
        [front[0], front[1], rear[0], rear[1]]
    }

    /// Turns the differential that the gearbox drives.
    #[inline]
    fn turn(
        &mut self,
        spec: &Spec,
        differential: &Differential,
        shafts: [Shaft; 2],
        torque: f32,
    ) -> [f32; 2] {
        let spins = differential::turn(differential, self.geared(shafts, 0.5), torque);
        let mean = 0.5 * (spins[0] + spins[1]);
        let held_to = self.follow_axle(spec, mean, shafts[0].inertia + shafts[1].inertia);
        if held_to != mean && spins[0] * spins[1] > 0.0 {
            spins.map(|spin| spin * held_to / mean)
        } else {
            spins
        }
    }

    /// Shafts with their share of the engine's and the gearbox's inertia.
    #[inline]
    fn geared(&self, shafts: [Shaft; 2], share: f32) -> [Shaft; 2] {
        shafts.map(|shaft| Shaft { inertia: shaft.inertia + share * self.inertia, ..shaft })
    }

    /// Moves the engine's speed on, and returns the spin that this leaves to wheels of some inertia.
    #[inline]
    pub fn follow_axle(&mut self, spec: &Spec, spin: f32, wheels_inertia: f32) -> f32 {
        let (engine, ratio) = (&spec.engine, spec.drivetrain.gear(self.gear).ratio);
        let unloaded = self.engine_speed + self.torque / engine.inertia * STEP;
        let unsettled = (self.inertia - self.settled_inertia).abs();
        // Decay is cut short, or it would end in denormal numbers, which are slow.
        self.settled_inertia = if unsettled < 1e-4 {
            self.inertia
        } else {
            self.settled_inertia + 0.1 * (self.inertia - self.settled_inertia)
        };
        if self.engagement <= CLUTCH_UNTOUCHED || self.gear == 0 {
            self.engine_speed = unloaded.clamp(engine.idle, engine.top_speed);
            return spin;
        }
        let target = unloaded + (spin * ratio - unloaded) * self.engagement.powi(4);
        let traded = 100.0 * unsettled * tanh(0.01 * (target - self.engine_speed));
        let slipping = unsettled.min(1.0);
        let speed =
            target + slipping * (self.engine_speed + traded * STEP / engine.inertia - target);
        self.engine_speed = speed.clamp(engine.idle, engine.top_speed);
        if speed > engine.top_speed {
            engine.top_speed / ratio
        } else {
            spin - slipping * traded * ratio * STEP / wheels_inertia
        }
    }

    /// Heats the water as if engine and car went on like this for some seconds.
    pub fn heat(&mut self, spec: &Spec, speed: f32, damage: f32, seconds: f32) {
        let Some(cooling) = &spec.engine.cooling else { return };
        let rate = if self.temperature < cooling.warm().into() {
            let air = spec.conditions.weather.air_temperature + ZERO_CELSIUS;
            (self.engine_speed * air * STEP * STEP).recip()
        } else {
            cooling.rate(self.engine_speed, speed, damage)
        };
        self.temperature += f64::from(rate * seconds);
        self.is_broken |= self.temperature > cooling.fatal().into();
    }
}
