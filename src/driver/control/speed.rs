//! From a wanted speed to the force along the car that holds it, as far as the turn leaves grip.

use super::Tyres;
use super::pedals::Demand;
use super::tyres::{FRONT, REAR};
use crate::driver::envelope::PathPoint;
use crate::driver::{Reference, Situation};
use crate::geometry::{lerp, ramp};

/// The pedals leave grip for the path's own curvature and this share of the correction towards it.
const CORRECTION_SHARE: f32 = 0.35;
/// They may ask for this multiple of the grip, since traction control and ABS stand behind them.
const GRIP_ALLOWANCE: f32 = 1.1;
/// Between these shares of the rear axle's usual load, the brakes come off as the tail lifts.
const LIFTING_TAIL: [f32; 2] = [-0.1, 0.3];
/// A turn that takes between these shares of the grip is met by slowing.
const TOO_TIGHT: [f32; 2] = [1.03, 1.33];
/// The hardest that it slows for that, in m/s².
const HARDEST_EASING: f32 = 3.6;

/// `curvature` is what the steering asks for, and `surplus` the resistance that the envelope lacks.
pub fn demand(
    now: &Situation,
    reference: &Reference,
    tyres: &Tyres,
    curvature: f32,
    surplus: f32,
) -> Demand {
    let (envelope, feedforward) = (now.envelope, reference.feedforward);
    let speed = now.car.velocity.length().copysign(now.car.velocity.x);
    let point = PathPoint {
        curvature: lerp([reference.point.curvature, curvature], CORRECTION_SHARE),
        friction: reference.point.friction.min(GRIP_ALLOWANCE * tyres.friction),
        ..reference.point
    };
    let forces = envelope.operating_point(&point, speed.abs());
    let resistance = forces.resistance();

    let feedback = now.briefing.tuning.control.speed_gain * (reference.speed - speed);
    let acceleration = reference.acceleration + feedforward.braking + feedback;
    let to_hold = envelope.mass * acceleration + resistance + surplus;

    let with_allowance = PathPoint { friction: GRIP_ALLOWANCE * point.friction, ..point };
    let traction = envelope.operating_point(&with_allowance, speed.abs()).traction();
    let easing = HARDEST_EASING * ramp(forces.cornering_share(), TOO_TIGHT);
    let most = traction + envelope.mass * (feedforward.traction - easing);

    let mut force = to_hold.min(most);
    if force < 0.0 {
        force = force.max(-most_braking(now, tyres, point, speed / reference.speed));
    }
    Demand { force, resistance }
}

/// The braking that leaves the tyres enough for the turn, at a multiple of the wanted speed. It
/// counts on all the grip that there is, whatever margin the plan or a lower pace keeps.
fn most_braking(now: &Situation, tyres: &Tyres, point: PathPoint, overspeed: f32) -> f32 {
    /// From this footing on, the front tyres are on the ground.
    const ON_THE_GROUND: f32 = 0.5;
    let (envelope, speed) = (now.envelope, now.car.velocity.length());
    let friction = GRIP_ALLOWANCE * tyres.friction / envelope.effort;
    let forces = envelope.operating_point(&PathPoint { friction, ..point }, speed);
    let grip_needed = (GRIP_ALLOWANCE * forces.cornering_share()).max(overspeed * overspeed);
    let braking = forces.braking_force().max(forces.overspeed_braking(grip_needed));
    if tyres.footing(FRONT) <= ON_THE_GROUND {
        return braking;
    }
    let on_tail: f32 = now.car.wheels[2 * REAR..].iter().map(|wheel| wheel.load).sum();
    braking * ramp(on_tail / envelope.axle_loads(speed, 0.0)[REAR], LIFTING_TAIL)
}
