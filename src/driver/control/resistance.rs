//! A disturbance observer for the force along the car. A slipstream takes away drag that the envelope
//! counts on, and proportional feedback alone would answer that by running above the wanted speed.
//!
//! ```text
//! surplus ← low-pass[engine − brakes − modelled resistance − mass · measured acceleration]
//! ```

use super::Tyres;
use super::filter::low_pass;
use super::pedals::nominal_braking;
use crate::car::Controls;
use crate::driver::Situation;

/// In seconds: long enough to average out bumps, and shorter than it takes to cross a slipstream.
const MEMORY: f32 = 0.4;
/// What it has found fades over this many seconds while it cannot measure.
const FADING: f32 = 1.0;
/// Below this speed, in m/s, the air hardly matters, and the clutch and the tyres hide the force.
const LEAST_SPEED: f32 = 10.0;
/// Above this slip, the wheels' own inertia and the games' ABS come between pedal and road.
const MOST_SLIP: f32 = 0.08;
/// A larger error, in m/s², is a knock or a landing.
const MOST_ERROR: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct ResistanceObserver {
    /// How much more than the model's resistance holds the car back, in newtons. Negative in a tow.
    pub surplus: f32,
    /// The speed in the last tick, and the resistance that the model gave.
    before: Option<(f32, f32)>,
}

impl ResistanceObserver {
    /// Notes the resistance that the model gives for the tick to come.
    pub fn expect(&mut self, now: &Situation, resistance: f32) {
        self.before = Some((now.car.velocity.length(), resistance));
    }

    /// Compares that with what the car did under the controls that it got.
    pub fn observe(&mut self, now: &Situation, tyres: &Tyres, controls: &Controls) {
        let dt = now.view.dt;
        let before = self.before.take().filter(|_| is_measurable(now, tyres, controls));
        let Some((speed_before, resistance)) = before else {
            low_pass(&mut self.surplus, 0.0, dt, FADING);
            return;
        };
        let (spec, car) = (now.spec, now.car);
        let torque = spec.engine.torque(car.engine_speed, controls.throttle);
        let by_engine = torque * spec.force_per_torque(car.gear);
        let by_brakes = now.envelope.brakes * nominal_braking(spec, controls);
        let mass = now.envelope.mass + spec.turning_mass(car.gear);
        let expected = (by_engine - by_brakes - resistance) / mass;
        let measured = (car.velocity.length() - speed_before) / dt;
        let error = (expected - measured).clamp(-MOST_ERROR, MOST_ERROR);
        low_pass(&mut self.surplus, mass * error, dt, MEMORY);
    }
}

/// Whether the pedals' force has reached the road unchanged.
fn is_measurable(now: &Situation, tyres: &Tyres, controls: &Controls) -> bool {
    let is_in_gear = controls.clutch == 0.0 && now.car.gear == controls.gear;
    let is_below_limiter = now.car.engine_speed < now.spec.engine.limiter;
    let is_rolling = tyres.each.iter().all(|tyre| tyre.slip.x.abs() < MOST_SLIP);
    let is_fast = now.car.velocity.x > LEAST_SPEED;
    is_in_gear && is_below_limiter && is_rolling && is_fast && now.view.dt > 0.0
}
