//! From a path to a steering angle, by cascaded feedback linearisation of the bicycle model. With
//! cross-track error e, course error Δχ and rear slip α:
//!
//! ```text
//! path   κ* = κ + course gain · (−line gain · e / v − Δχ) / v
//! force  Fy = m·v²·κ* + m·g·bank
//! yaw    r* = v·κ* − slide gain · (α − the α that gives the rear's share of Fy)
//! front  Ff = its share of Fy + Iz · (yaw gain · (r* − r) + v²·κ′) / wheelbase
//! wheel  δ  = the front axle's course + the slip at which its tyres give Ff
//! ```
//!
//! Near its peak a tyre's curve is so flat that its exact inverse turns every bump into degrees of
//! steering, which change the force by next to nothing. So the inverse is taken of the grip that the
//! tyres have over many bumps, quick changes pass through a steeper curve than the real one, and the
//! wheel is left where it is while that gives nearly the wanted force.

use glam::Vec2;

use super::filter::low_pass;
use super::tyres::{FRONT, REAR, Tyres};
use crate::car::{GRAVITY, Spec};
use crate::driver::{Reference, Situation};
use crate::geometry::{lerp, ramp, wrap_angle};

/// Between these speeds, in m/s, steering changes from geometry alone to the tyre model.
const GEOMETRY_TO_TYRES: [f32; 2] = [4.0, 9.0];
/// A slow car corrects its path as if it were this fast, so that it does so within a few metres.
const LEAST_CORRECTING_SPEED: f32 = 10.0;
/// The steepest angle at which the car heads back to its path.
const STEEPEST_RETURN: f32 = 0.5;
/// The share of the tyres' grip with which it plans to straighten out on reaching the path.
const RETURN_GRIP_SHARE: f32 = 0.25;
/// It never asks for more than this multiple of the tyres' rated grip.
const MOST_SIDE_FORCE: f32 = 1.12;
/// The seconds over which an axle's grip and its slip near the peak are averaged: several bounces of
/// the body. The pedals' force and the banking change for a reason, and are followed sooner.
const SLOW_MEMORY: f32 = 0.4;
const QUICK_MEMORY: f32 = 0.22;
/// The share of its grip from which a tyre's curve counts as flat.
const KNEE: f32 = 0.85;
/// Beyond that, the slip that is asked for at once, for each further share of the grip.
const SLIP_BEYOND_KNEE: f32 = 0.3;
/// The wheel stays still while that costs less than this share of the front tyres' grip.
const FORCE_TOLERANCE: f32 = 0.025;
/// However flat the curve, it stays no further than this from the wanted angle, in radians.
const MOST_PLAY: f32 = 0.04;
/// Slip beyond the limit is a slide and no bump, so it counts this many times more.
const SLIDE_URGENCY: f32 = 2.0;

/// What the hands remember from tick to tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    /// The command that the wheels have reached.
    pub reached: f32,
    axles: [SteadyAxle; 2],
    /// The ground's rise per metre to the left.
    bank: f32,
}

/// An axle with the bumps averaged out.
#[derive(Clone, Copy, Debug, Default)]
struct SteadyAxle {
    /// In newtons: what its tyres are rated for, and their force ahead.
    grip: f32,
    push: f32,
    /// The slip to the left that the flat of the curve takes, beyond that which is asked for at once.
    extra_slip: f32,
}

impl Steering {
    /// Moves the wheels towards the last command, as fast as the car's steering goes. Returns their
    /// mean angle.
    pub fn follow_command(&mut self, now: &Situation, command: f32) -> f32 {
        let most = now.spec.steer_rate / now.spec.steer_lock * now.view.dt;
        self.reached += (command - self.reached).min(most).max(-most);
        angle_of(now.spec, self.reached)
    }

    pub fn observe(&mut self, now: &Situation, tyres: &Tyres) {
        let dt = now.view.dt;
        for (index, axle) in self.axles.iter_mut().enumerate() {
            if axle.grip == 0.0 {
                (axle.grip, self.bank) = (tyres.grip(index), tyres.bank);
            }
            low_pass(&mut axle.grip, tyres.grip(index), dt, SLOW_MEMORY);
            low_pass(&mut axle.push, tyres.push(index), dt, QUICK_MEMORY);
        }
        low_pass(&mut self.bank, tyres.bank, dt, QUICK_MEMORY);
    }

    /// The mean angle of the front wheels that gives a curvature.
    pub fn wheel_angle(
        &mut self,
        now: &Situation,
        reference: &Reference,
        tyres: &Tyres,
        curvature: f32,
    ) -> f32 {
        /// The cosine of the course beyond which the tyres can do little for it.
        const SIDEWAYS: f32 = 0.5;
        let by_geometry = (curvature * now.spec.wheelbase()).atan();
        let tyres_share = ramp(now.car.velocity.x, GEOMETRY_TO_TYRES);
        if tyres_share == 0.0 {
            self.axles.iter_mut().for_each(|axle| axle.extra_slip = 0.0);
            return by_geometry;
        }
        let across_the_car = self.front_force(now, reference, tyres, curvature);
        let course = front_course(now);
        let from_push = self.axles[FRONT].push * course.sin();
        let across_the_wheels = (across_the_car - from_push) / course.cos().max(SIDEWAYS);
        let slip = self.slip_for(now, FRONT, across_the_wheels);
        let (wanted, play) = (course + slip, play(now, tyres, slip));
        let by_tyres = angle_of(now.spec, self.reached).max(wanted - play).min(wanted + play);
        lerp([by_geometry, by_tyres], tyres_share)
    }

    /// The side force that the front axle must give: its share of the turn, and what it takes to bring
    /// the tail to the slip at which that gives its own share.
    fn front_force(
        &mut self,
        now: &Situation,
        reference: &Reference,
        tyres: &Tyres,
        curvature: f32,
    ) -> f32 {
        let (spec, mass, tuning) = (now.spec, now.envelope.mass, &now.briefing.tuning.control);
        let (speed, wheelbase) = (now.car.velocity.length(), spec.wheelbase());
        let load: f32 = now.envelope.axle_loads(speed, reference.point.dip).iter().sum();
        let grip = self.axles[FRONT].grip + self.axles[REAR].grip;
        let most = MOST_SIDE_FORCE * grip.min(now.envelope.tipping_force(load));
        let from_bank = mass * GRAVITY * self.bank;
        let side_force = (mass * speed * speed * curvature + from_bank).clamp(-most, most);
        let on_rear = side_force * spec.axles[FRONT].ahead / wheelbase;

        let rear_slip = -tyres.side_slip(REAR);
        let limit = now.envelope.best_slip;
        let beyond_limit = rear_slip - rear_slip.clamp(-limit, limit);
        let slide = rear_slip - self.slip_for(now, REAR, on_rear) + SLIDE_URGENCY * beyond_limit;
        let yaw_rate = (side_force - from_bank) / (mass * speed) - tuning.slide_gain * slide;
        let turning_in = speed * speed * reference.point.tightening;
        let yaw_acceleration = tuning.yaw_gain * (yaw_rate - now.car.yaw_rate) + turning_in;
        side_force - on_rear + spec.inertia.z * yaw_acceleration / wheelbase
    }

    /// The sideways slip at which an axle gives a side force beside its push. Call it once a tick.
    fn slip_for(&mut self, now: &Situation, index: usize, side_force: f32) -> f32 {
        let (axle, envelope) = (&mut self.axles[index], now.envelope);
        let force = Vec2::new(axle.push, side_force).length().max(1.0);
        let (used, sideways) = (force / axle.grip, side_force / force);
        let most = envelope.most_slip(index);
        let exact = envelope.slip_for(index, used).min(most);
        let beyond_knee = (used - KNEE).max(0.0) * SLIP_BEYOND_KNEE;
        let at_once = exact.min(envelope.slip_for(index, KNEE) + beyond_knee);
        low_pass(&mut axle.extra_slip, (exact - at_once) * sideways, now.view.dt, SLOW_MEMORY);
        (at_once * sideways + axle.extra_slip).clamp(-most, most)
    }
}

/// How far the front wheels may be from a sideways slip, and give nearly the same force. In radians.
fn play(now: &Situation, tyres: &Tyres, side_slip: f32) -> f32 {
    let slip = Vec2::new(tyres.slip_ahead(FRONT), side_slip).length();
    let slip = slip.min(now.envelope.most_slip(FRONT));
    let nearly_as_much = (now.spec.wheels[0].tyre.shape(slip) - FORCE_TOLERANCE).max(0.0);
    (slip - now.envelope.slip_for(FRONT, nearly_as_much)).clamp(0.0, MOST_PLAY)
}

/// The curvature that brings the car onto its path and keeps it there.
pub fn wanted_curvature(now: &Situation, reference: &Reference, tyres: &Tyres) -> f32 {
    let velocity = now.car.velocity;
    let sideslip = velocity.y.atan2(velocity.x.abs().max(GEOMETRY_TO_TYRES[0]));
    let course_error = wrap_angle(now.car.pose.heading + sideslip - reference.heading);
    reference.point.curvature + correction(now, tyres, reference.cross_track_error, course_error)
}

/// The curvature beyond its path's that answers the car's errors.
pub fn correction(
    now: &Situation,
    tyres: &Tyres,
    cross_track_error: f32,
    course_error: f32,
) -> f32 {
    let (tuning, gap) = (&now.briefing.tuning.control, cross_track_error.abs());
    let speed = now.car.velocity.length().max(LEAST_CORRECTING_SPEED);
    let unhurried = (2.0 * RETURN_GRIP_SHARE * tyres.friction * GRAVITY * gap).sqrt();
    let closing = (gap * tuning.line_gain).min(unhurried);
    let return_angle = (closing / speed).min(STEEPEST_RETURN).copysign(-cross_track_error);
    tuning.course_gain * (return_angle - course_error) / speed
}

/// The direction in which the front axle moves, in the car's frame.
pub fn front_course(now: &Situation) -> f32 {
    (now.car.velocity.y + now.spec.axles[FRONT].ahead * now.car.yaw_rate).atan2(now.car.velocity.x)
}

/// The steering command for a mean wheel angle. It sets the inner wheel, which turns further.
pub fn command(spec: &Spec, wheel_angle: f32) -> f32 {
    let Vec2 { x: cosine, y: sine } = Vec2::from_angle(wheel_angle);
    (sine.atan2(cosine - sine.abs() * spread(spec)) / spec.steer_lock).clamp(-1.0, 1.0)
}

/// The mean wheel angle for a steering command: [`command`] undone.
pub(super) fn angle_of(spec: &Spec, command: f32) -> f32 {
    let Vec2 { x: cosine, y: sine } = Vec2::from_angle(command * spec.steer_lock);
    sine.atan2(cosine + sine.abs() * spread(spec))
}

fn spread(spec: &Spec) -> f32 {
    0.5 * spec.track_width() / spec.wheelbase()
}
