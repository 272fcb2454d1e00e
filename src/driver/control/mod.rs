//! From a reference to the controls that hold it, up to the limit of the tyres.

mod gearbox;
mod pedals;
mod steering;
mod tyres;

use gearbox::{Gearbox, Thrift};
use pedals::Pedals;
pub use tyres::Tyres;

use super::envelope::PathPoint;
use super::{Reference, Situation};
use crate::car::{Controls, GRAVITY};
use crate::geometry::{lerp, ramp};

/// The share of the limiter's speed at which the engine waits for the start.
const START_REVS: f32 = 0.7;
/// Below this speed, in m/s, the car counts as standing.
const STANDING: f32 = 0.3;
/// The pedals leave grip for the path's own curvature and this share of the correction towards it.
const CORRECTION_SHARE: f32 = 0.35;
/// They count on at most this multiple of the friction that is under the wheels now.
const PATCH_ALLOWANCE: f32 = 1.1;
/// The throttle may ask for this multiple of the planned grip, since traction control stands behind it.
const TRACTION_ALLOWANCE: f32 = 1.1;
/// A turn that takes between these shares of the grip is met by slowing, at up to this many m/s².
const TOO_TIGHT: [f32; 2] = [1.03, 1.33];
const HARDEST_EASING: f32 = 3.6;

/// The hands and feet of the driver.
#[derive(Clone, Debug, Default)]
pub struct Control {
    tyres: Tyres,
    gearbox: Gearbox,
    /// The steering command that the wheels have reached.
    steered: f32,

    answered: Controls,
    /// The curvature that the steering last asked for beyond its path's.
    pub feedback: f32,
}

impl Control {
    /// Feels the car. It comes first in every tick.
    pub fn observe(&mut self, now: &Situation) {
        let most = now.spec.steer_rate / now.spec.steer_lock * now.view.dt;
        self.steered += (self.answered.steer - self.steered).min(most).max(-most);
        self.tyres.observe(now, steering::angle_of(now.spec, self.steered));
    }

    /// Notes what was sent to the car in the end. It comes last in every tick.
    pub fn commit(&mut self, controls: &Controls) {
        self.answered = *controls;
    }

    /// The steering command that the wheels have reached.
    pub fn steered(&self) -> f32 {
        self.steered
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

    /// Drives forwards along a reference.
    pub fn follow(&mut self, now: &Situation, reference: &Reference) -> Controls {
        let curvature = steering::wanted_curvature(now, reference, &self.tyres);
        self.feedback = curvature - reference.point.curvature;
        let steer = steering::command(
            now.spec,
            steering::wheel_angle(
                now,
                reference,
                &self.tyres,
                curvature + reference.learnt_curvature(),
            ),
        );
        let force = self.wanted_force(now, reference, curvature);
        let thrift = reference.rev_cap.map(|rev_cap| Thrift { rev_cap, force });
        let (gear, clutch) = self.gearbox.shift(now, false, thrift);
        if now.view.time < 0.0 {
            let throttle =
                if now.car.engine_speed < START_REVS * now.spec.engine.limiter { 1.0 } else { 0.0 };
            return Controls { steer, throttle, gear, ..Controls::PARKED };
        }
        if reference.speed < STANDING && now.car.velocity.x < STANDING {
            return Controls { steer, gear, ..Controls::PARKED };
        }
        let Pedals { throttle, brake, wheel_brakes } = pedals::press(now, &self.tyres, gear, force);
        Controls { steer, throttle, brake, wheel_brakes, clutch, gear, ..Controls::default() }
    }

    /// Drives slowly on an arc, whose curvature is positive when its centre lies to the car's left.
    /// A negative speed is in reverse. A car that rolls the wrong way is stopped first.
    pub fn manoeuvre(&mut self, now: &Situation, curvature: f32, speed: f32) -> Controls {
        let steer = steering::command(now.spec, (curvature * now.spec.wheelbase()).atan());
        let (gear, clutch) = self.gearbox.shift(now, speed < 0.0, None);
        let along = now.car.velocity.x * speed.signum();
        if speed == 0.0 || along < -STANDING {
            return Controls { steer, gear, ..Controls::PARKED };
        }
        let loss =
            now.envelope.mass * GRAVITY * now.track.ground(now.place).surface.rolling_resistance;
        let force = loss
            + now.envelope.mass * now.briefing.tuning.control.speed_gain * (speed.abs() - along);
        let Pedals { throttle, brake, wheel_brakes } = pedals::press(now, &self.tyres, gear, force);
        Controls { steer, throttle, brake, wheel_brakes, clutch, gear, ..Controls::default() }
    }

    /// The force ahead that holds the reference's speed, and leaves the tyres enough for the turn.
    fn wanted_force(&self, now: &Situation, reference: &Reference, curvature: f32) -> f32 {
        let (envelope, speed) =
            (now.envelope, now.car.velocity.length().copysign(now.car.velocity.x));
        let point = PathPoint {
            curvature: lerp([reference.point.curvature, curvature], CORRECTION_SHARE),
            friction: reference.point.friction.min(PATCH_ALLOWANCE * self.tyres.friction),
            ..reference.point
        };
        let operating_point = envelope.operating_point(&point, speed.abs());
        let feedback = now.briefing.tuning.control.speed_gain * (reference.speed - speed);
        let to_hold = envelope.mass
            * (reference.acceleration + reference.feedforward.braking + feedback)
            + operating_point.resistance();
        let traction = envelope
            .operating_point(
                &PathPoint { friction: TRACTION_ALLOWANCE * point.friction, ..point },
                speed.abs(),
            )
            .traction();
        let easing = HARDEST_EASING * ramp(operating_point.cornering_share(), TOO_TIGHT);
        let force =
            to_hold.min(traction + envelope.mass * (reference.feedforward.traction - easing));
        if envelope.power < 1.0 { force.min(operating_point.thrust()) } else { force }
    }
}
