//! From a reference to the controls that hold it, up to the limit of the tyres.

mod filter;
mod gearbox;
mod pedals;
mod resistance;
mod speed;
mod steering;
#[cfg(test)]
mod tests;
mod tyres;

use gearbox::{Gearbox, Thrift};
pub use pedals::nominal_braking;
use pedals::{Demand, Pedals};
use resistance::ResistanceObserver;
use steering::Steering;
pub use tyres::{FRONT, REAR, Tyres};

use super::{Reference, Situation};
use crate::car::{Controls, GRAVITY};

/// The share of the limiter's speed at which the engine waits to move off.
const START_REVS: f32 = 0.7;
/// Below this speed, in m/s, the car counts as standing.
const STANDING: f32 = 0.3;
/// A stop ends on the full brakes from this speed, in m/s. A metered pedal would leave the car
/// creeping, against a slope or an idling engine.
const LAST_OF_A_STOP: f32 = 1.0;
/// Below this one it has stopped.
const AT_REST: f32 = 0.05;
/// Integral action: the throttle that a car which is held gains in a second.
const BOOST_RATE: f32 = 1.5;
/// Above this speed, in m/s, it loses that again.
const UNDER_WAY: f32 = 0.4;

/// The hands and feet of the driver.
#[derive(Clone, Debug, Default)]
pub struct Control {
    tyres: Tyres,
    steering: Steering,
    gearbox: Gearbox,
    resistance: ResistanceObserver,
    /// The throttle that is added to get the car moving.
    boost: f32,
    /// The speed of a car that a manoeuvre is stopping since it rolls the wrong way, in m/s.
    rolling_back: Option<f32>,
    answered: Controls,
    /// The curvature that the steering last asked for beyond its path's.
    pub feedback: f32,
}

impl Control {
    /// Feels the car. It comes first in every tick.
    pub fn observe(&mut self, now: &Situation) {
        let wheel_angle = self.steering.follow_command(now, self.answered.steer);
        self.tyres.observe(now, wheel_angle);
        self.steering.observe(now, &self.tyres);
        self.resistance.observe(now, &self.tyres, &self.answered);
    }

    /// Notes what was sent to the car in the end. It comes last in every tick.
    pub fn commit(&mut self, controls: &Controls) {
        self.answered = *controls;
    }

    /// The steering command that the wheels have reached.
    pub fn steered(&self) -> f32 {
        self.steering.reached
    }

    /// What was last sent to the car.
    pub fn answered(&self) -> &Controls {
        &self.answered
    }

    pub fn is_flat_out(&self) -> bool {
        self.answered.throttle >= 1.0
    }

    pub fn tyres(&self) -> &Tyres {
        &self.tyres
    }

    /// The curvature beyond its path's that [`Control::follow`] would ask for with these errors.
    pub fn correction(&self, now: &Situation, cross_track_error: f32, course_error: f32) -> f32 {
        steering::correction(now, &self.tyres, cross_track_error, course_error)
    }

    /// Drives forwards along a reference.
    pub fn follow(&mut self, now: &Situation, reference: &Reference) -> Controls {
        let curvature = steering::wanted_curvature(now, reference, &self.tyres);
        self.feedback = curvature - reference.point.curvature;
        let with_learnt = curvature + reference.learnt_curvature();
        let angle = self.steering.wheel_angle(now, reference, &self.tyres, with_learnt);
        let steer = steering::command(now.spec, angle);
        let demand = speed::demand(now, reference, &self.tyres, curvature, self.resistance.surplus);
        self.resistance.expect(now, demand.resistance);
        let thrift = reference.rev_cap.map(|rev_cap| Thrift { rev_cap, force: demand.force });
        let (gear, clutch) = self.gearbox.shift(now, false, self.is_flat_out(), thrift);
        if now.view.time < 0.0 {
            return ready_to_launch(now, Controls { steer, gear, ..Controls::PARKED });
        }
        if reference.speed < STANDING && now.car.velocity.x < LAST_OF_A_STOP {
            return Controls { steer, gear, wheel_brakes: locked_wheels(now), ..Controls::PARKED };
        }
        let Pedals { throttle, brake, wheel_brakes } =
            pedals::press(now, &self.tyres, gear, demand);
        Controls { steer, throttle, brake, wheel_brakes, clutch, gear, ..Controls::default() }
    }

    /// Drives slowly on an arc, whose curvature is positive when its centre lies to the car's left.
    /// A negative speed is in reverse. A car that rolls the wrong way is stopped first.
    pub fn manoeuvre(&mut self, now: &Situation, curvature: f32, speed: f32) -> Controls {
        let steer = steering::command(now.spec, (curvature * now.spec.wheelbase()).atan());
        let (gear, clutch) = self.gearbox.shift(now, speed < 0.0, self.is_flat_out(), None);
        let along = now.car.velocity.x * speed.signum();
        let loss =
            now.envelope.mass * GRAVITY * now.track.ground(now.place).surface.rolling_resistance;
        let force = loss
            + now.envelope.mass * now.briefing.tuning.control.speed_gain * (speed.abs() - along);
        let is_rolling_back = self.must_stop_first(-along, now.view.dt);
        let is_stopping = speed == 0.0 || is_rolling_back;
        let is_braking = is_stopping || force < 0.0;
        let in_gear = if is_braking { 0 } else { gear };
        let Pedals { throttle, brake, wheel_brakes } = if is_stopping {
            Pedals { throttle: 0.0, brake: 1.0, wheel_brakes: locked_wheels(now) }
        } else {
            pedals::press(now, &self.tyres, in_gear, Demand { force, resistance: loss })
        };
        // A wheel in the air, or the game's traction control, may take all that the tyres should bear.
        let boost = self.boost + BOOST_RATE * (1.0 - along.abs() / UNDER_WAY) * now.view.dt;
        let is_of_use = !is_braking && !pedals::is_past_peak(now, &self.tyres);
        self.boost = if is_of_use { boost.clamp(0.0, 1.0) } else { 0.0 };
        let throttle = (throttle + self.boost).min(1.0);
        let controls =
            Controls { steer, throttle, brake, wheel_brakes, clutch, gear, ..Controls::default() };
        if is_braking { ready_to_launch(now, controls) } else { controls }
    }

    /// On a slope, a car that set off before it had stopped would spin its wheels at once. But a
    /// braked car may creep for ever, so it waits only while the brakes still slow it.
    fn must_stop_first(&mut self, wrong_way_speed: f32, dt: f32) -> bool {
        const LEAST_SLOWING_M_S2: f32 = 0.1;
        let has_slowed = |before: f32| before - wrong_way_speed > LEAST_SLOWING_M_S2 * dt;
        let is_coming_to_rest =
            wrong_way_speed > AT_REST && self.rolling_back.is_some_and(has_slowed);
        let must_stop = wrong_way_speed > STANDING || is_coming_to_rest;
        self.rolling_back = must_stop.then_some(wrong_way_speed);
        must_stop
    }

    /// Turns the front wheels to a multiple of their best slip, positive to the left, and brakes with a
    /// share of the grip. With less than none it drives.
    pub fn swerve(&mut self, now: &Situation, slip: f32, braking: f32) -> Controls {
        let angle = steering::front_course(now) + slip * now.envelope.best_slip;
        let steer = steering::command(now.spec, angle);
        let (gear, clutch) = self.gearbox.shift(now, false, false, None);
        let force = -braking * (self.tyres.grip(FRONT) + self.tyres.grip(REAR));
        let Pedals { throttle, brake, wheel_brakes } =
            pedals::press(now, &self.tyres, gear, Demand { force, resistance: 0.0 });
        Controls { steer, throttle, brake, wheel_brakes, clutch, gear, ..Controls::default() }
    }
}

/// Each wheel's own brake, full on. With the pedal alone, Speed Dreams' ABS can leave a car rolling
/// at a walk for ever.
pub fn locked_wheels(now: &Situation) -> Option<[f32; 4]> {
    now.spec.features.wheel_brakes.then_some([1.0; 4])
}

/// Keeps the engine's revs up behind an open clutch.
fn ready_to_launch(now: &Situation, controls: Controls) -> Controls {
    let is_low = now.car.engine_speed < START_REVS * now.spec.engine.limiter;
    let throttle = if is_low { 1.0 } else { 0.0 };
    Controls { throttle, clutch: 1.0, ..controls }
}
