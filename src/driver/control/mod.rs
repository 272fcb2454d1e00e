//! From a reference to the controls that hold it, up to the limit of the tyres.

mod gearbox;
mod pedals;
mod steering;
mod tyres;

use gearbox::{Gearbox, Thrift};
use pedals::{Demand, Pedals};
pub use tyres::Tyres;

use super::envelope::PathPoint;
use super::{Reference, Situation};
use crate::car::{Controls, GRAVITY};
use crate::geometry::{lerp, ramp};

/// The share of the limiter's speed at which the engine waits to move off.
const START_REVS: f32 = 0.7;
/// Below this speed, in m/s, the car counts as standing.
const STANDING: f32 = 0.3;
/// The pedals leave grip for the path's own curvature and this share of the correction towards it.
const CORRECTION_SHARE: f32 = 0.35;
/// They may ask for this multiple of the grip, since traction control and ABS stand behind them.
const GRIP_ALLOWANCE: f32 = 1.1;
/// Between these shares of the rear axle's usual load, the brakes come off as the tail lifts.
const LIFTING_TAIL: [f32; 2] = [-0.1, 0.3];
/// Integral action: the throttle of a car that is held grows by the first figure in a second, and falls
/// again above the second, in m/s.
const BOOST: f32 = 1.5;
const UNDER_WAY: f32 = 0.4;
/// Wheelspin is a slip above this. It matters where it leaves less than this share of the grip; on
/// other tyres it is a quick way to bring up the revs.
const WHEELSPIN: f32 = 0.3;
const GRIP_LEFT: f32 = 0.75;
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
    /// The throttle that is added to get the car moving.
    boost: f32,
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

    /// The curvature beyond its path's that [`Control::follow`] would ask for with these errors.
    pub fn correction(&self, now: &Situation, cross_track_error: f32, course_error: f32) -> f32 {
        steering::correction(now, &self.tyres, cross_track_error, course_error)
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
        let demand = self.wanted_force(now, reference, curvature);
        let thrift = reference.rev_cap.map(|rev_cap| Thrift { rev_cap, force: demand.force });
        let (gear, clutch) = self.gearbox.shift(now, false, self.is_flat_out(), thrift);
        if now.view.time < 0.0 {
            return ready_to_launch(now, Controls { steer, gear, ..Controls::PARKED });
        }
        if reference.speed < STANDING && now.car.velocity.x < STANDING {
            return Controls { steer, gear, ..Controls::PARKED };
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
        let is_stopping = speed == 0.0 || along < -STANDING;
        let is_braking = is_stopping || force < 0.0;
        let in_gear = if is_braking { 0 } else { gear };
        let Pedals { throttle, brake, wheel_brakes } = if is_stopping {
            // With the pedal alone, Speed Dreams' ABS can leave a car rolling at a walk for ever.
            let wheel_brakes = now.spec.features.wheel_brakes.then_some([1.0; 4]);
            Pedals { throttle: 0.0, brake: 1.0, wheel_brakes }
        } else {
            pedals::press(now, &self.tyres, in_gear, Demand { force, resistance: loss })
        };
        // A wheel in the air, or the game's traction control, may take all that the tyres should bear.
        let boost = self.boost + BOOST * (1.0 - along.abs() / UNDER_WAY) * now.view.dt;
        let is_spinning = now.spec.drivetrain.driven_wheels().all(|wheel| {
            let tyre = &self.tyres.each[wheel];
            let spin = -speed.signum() * tyre.slip.x;
            // At a walk, Speed Dreams takes a slip of 1 for each m/s of sliding.
            spin > WHEELSPIN && now.spec.wheels[wheel].tyre.shape(spin * tyre.speed) < GRIP_LEFT
        });
        self.boost = if is_braking || is_spinning { 0.0 } else { boost.clamp(0.0, 1.0) };
        let throttle = (throttle + self.boost).min(1.0);
        let controls =
            Controls { steer, throttle, brake, wheel_brakes, clutch, gear, ..Controls::default() };
        if is_braking { ready_to_launch(now, controls) } else { controls }
    }

    /// Turns the front wheels to a multiple of their best slip, positive to the left, and brakes with a
    /// share of the grip. With less than none it drives.
    pub fn swerve(&mut self, now: &Situation, slip: f32, braking: f32) -> Controls {
        let angle = steering::front_course(now) + slip * now.envelope.best_slip;
        let (steer, (gear, clutch)) =
            (steering::command(now.spec, angle), self.gearbox.shift(now, false, false, None));
        let force = -braking * (self.tyres.grip(0) + self.tyres.grip(1));
        let Pedals { throttle, brake, wheel_brakes } =
            pedals::press(now, &self.tyres, gear, Demand { force, resistance: 0.0 });
        Controls { steer, throttle, brake, wheel_brakes, clutch, gear, ..Controls::default() }
    }

    /// The force ahead that holds the reference's speed, and leaves the tyres enough for the turn.
    fn wanted_force(&self, now: &Situation, reference: &Reference, curvature: f32) -> Demand {
        let (envelope, speed) =
            (now.envelope, now.car.velocity.length().copysign(now.car.velocity.x));
        let point = PathPoint {
            curvature: lerp([reference.point.curvature, curvature], CORRECTION_SHARE),
            friction: reference.point.friction.min(GRIP_ALLOWANCE * self.tyres.friction),
            ..reference.point
        };
        let operating_point = envelope.operating_point(&point, speed.abs());
        let feedback = now.briefing.tuning.control.speed_gain * (reference.speed - speed);
        let to_hold = envelope.mass
            * (reference.acceleration + reference.feedforward.braking + feedback)
            + operating_point.resistance();
        let traction = envelope
            .operating_point(
                &PathPoint { friction: GRIP_ALLOWANCE * point.friction, ..point },
                speed.abs(),
            )
            .traction();
        let easing = HARDEST_EASING * ramp(operating_point.cornering_share(), TOO_TIGHT);
        let mut force =
            to_hold.min(traction + envelope.mass * (reference.feedforward.traction - easing));
        if force < 0.0 {
            force = force.max(-self.most_braking(now, point, speed / reference.speed));
        } else if envelope.power < 1.0 {
            force = force.min(operating_point.thrust());
        }
        Demand { force, resistance: operating_point.resistance() }
    }

    /// The braking that leaves the tyres enough for the turn, at a multiple of the wanted speed.
    fn most_braking(&self, now: &Situation, point: PathPoint, overspeed: f32) -> f32 {
        let (envelope, speed) = (now.envelope, now.car.velocity.length());
        let friction = GRIP_ALLOWANCE * self.tyres.friction / envelope.effort;
        let full = envelope.operating_point(&PathPoint { friction, ..point }, speed);
        let share = (GRIP_ALLOWANCE * full.cornering_share()).max(overspeed * overspeed);
        let tail: f32 = now.car.wheels[2..].iter().map(|wheel| wheel.load).sum();
        let is_on_its_nose = self.tyres.footing(0) > 0.5;
        let planted = ramp(tail / envelope.axle_loads(speed, 0.0)[1], LIFTING_TAIL);
        full.braking_force().max(full.overspeed_braking(share))
            * if is_on_its_nose { planted } else { 1.0 }
    }
}

/// Keeps the engine's revs up behind an open clutch.
fn ready_to_launch(now: &Situation, controls: Controls) -> Controls {
    let throttle = f32::from(now.car.engine_speed < START_REVS * now.spec.engine.limiter);
    Controls { throttle, clutch: 1.0, ..controls }
}
