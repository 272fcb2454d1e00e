//! A path in one gear, and rear-wheel feedback control of a slow car along it. With the cross-track
//! error e, the heading error θ and a settling distance L:
//!
//! ```text
//! κ = the path's κ − (2 / L) · (±θ + e / 2L)    (+ forwards, − in reverse; critically damped)
//! v ≤ min(√(grip / |κ|), √(2 · grip · distance to stop))
//! ```

use super::Surroundings;
use super::chassis::{Chassis, Direction};
use crate::car::{Controls, GRAVITY};
use crate::driver::Control;
use crate::geometry::{Pose, lerp, ramp, wrap_angle};

/// The steepest angle at which the car heads back to a path.
const STEEPEST_APPROACH: f32 = 0.7;
/// An error dies away over about this distance, in metres, plus what the car covers in this time.
const SETTLING_DISTANCE: f32 = 1.5;
const SETTLING_TIME: f32 = 0.25;
/// How long the car takes to answer the wheel, in seconds.
const STEERING_LAG: f32 = 0.1;
/// Within this many seconds of standing, a car covers too little ground for its steering to matter.
pub const CUSP: f32 = 0.25;

/// A pose of the rear axle, and the arc that leaves it.
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub pose: Pose,
    pub curvature: f32,
    pub length: f32,
    /// Of the ground there, where the plan knows it.
    pub friction: f32,
}

/// It goes on beyond both ends as its first and last arc do.
#[derive(Clone, Debug)]
pub struct Leg {
    pub direction: Direction,
    /// Never empty.
    pub waypoints: Vec<Waypoint>,
}

/// Where a car is on a leg.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fix {
    pub index: usize,
    /// Past that waypoint.
    pub along: f32,
    /// To the left of the leg, and turned anticlockwise from it.
    pub cross_track_error: f32,
    pub heading_error: f32,
}

impl Leg {
    /// The straight line that ends at a pose.
    pub fn straight_to(pose: Pose, direction: Direction) -> Leg {
        Leg {
            direction,
            waypoints: vec![Waypoint { pose, curvature: 0.0, length: 0.0, friction: f32::MAX }],
        }
    }

    pub fn end(&self) -> Pose {
        let last = self.waypoints[self.waypoints.len() - 1];
        last.pose.advanced(self.direction.sign() * last.length, last.curvature)
    }

    /// Finds a pose on the leg, at or after the waypoint `from`.
    pub fn fix(&self, axle: Pose, from: usize) -> Fix {
        let sign = self.direction.sign();
        let along = |index: usize| sign * self.waypoints[index].pose.to_local(axle.position).x;
        let last = self.waypoints.len() - 1;
        let index = (from..last).find(|&index| along(index + 1) < 0.0).unwrap_or(last);
        let Waypoint { pose, curvature, .. } = self.waypoints[index];
        let abreast = pose.advanced(sign * along(index), curvature);
        let local = abreast.to_local(axle.position);
        let heading_error = wrap_angle(axle.heading - abreast.heading);
        Fix {
            index,
            along: along(index) + sign * local.x,
            cross_track_error: local.y,
            heading_error,
        }
    }

    /// The waypoints from a fix on, each with how far ahead it lies.
    pub fn ahead(&self, fix: Fix) -> impl Iterator<Item = (f32, &Waypoint)> {
        self.waypoints[fix.index..].iter().scan(-fix.along, |run, waypoint| {
            Some((std::mem::replace(run, *run + waypoint.length), waypoint))
        })
    }

    /// From a fix to the end.
    pub fn remaining(&self, fix: Fix) -> f32 {
        self.waypoints[fix.index..].iter().map(|waypoint| waypoint.length).sum::<f32>() - fix.along
    }

    /// The curvature that brings a car onto the leg and keeps it there.
    pub fn steer(&self, fix: Fix, speed: f32, chassis: &Chassis) -> f32 {
        let soon = self.ahead(fix).take_while(|(run, _)| *run <= STEERING_LAG * speed).last();
        let curvature = soon.map_or(&self.waypoints[fix.index], |(_, waypoint)| waypoint).curvature;
        let settling = SETTLING_DISTANCE + SETTLING_TIME * speed;
        // It approaches no more steeply than it can straighten out from at half lock.
        let steepest =
            (chassis.tightest * fix.cross_track_error.abs()).sqrt().min(STEEPEST_APPROACH);
        let approach = (0.5 * fix.cross_track_error / settling).min(steepest).max(-steepest);
        curvature - 2.0 / settling * (self.direction.sign() * fix.heading_error + approach)
    }

    /// The highest speed at which the bends ahead can still be taken, given the grip on the ground here.
    pub fn bend_speed(&self, fix: Fix, grip: f32, friction: f32) -> f32 {
        let squared = |(run, waypoint): (f32, &Waypoint)| {
            let grip = grip * (waypoint.friction / friction).min(1.0);
            grip / waypoint.curvature.abs() + grip * run.max(0.0)
        };
        self.ahead(fix).map(squared).fold(f32::INFINITY, f32::min).sqrt()
    }
}

/// One tick's slow driving.
#[derive(Clone, Copy, Debug)]
pub struct Roll {
    pub direction: Direction,
    pub curvature: f32,
    /// Not to be exceeded.
    pub speed: f32,
    /// The distance within which to come to rest.
    pub stop_in: f32,
}

/// It plans to stop on this share of what it counts on in a bend, since it stops for walls.
const STOPPING_SHARE: f32 = 0.8;
/// Recovery keeps to this share of the pit lane's speed limit.
pub const PIT_LIMIT_SHARE: f32 = 0.9;
/// A stop this near its mark, in metres, is on it.
const ON_THE_MARK: f32 = 0.04;

impl Roll {
    /// On the brakes, with gear and wheel made ready.
    pub fn stand(direction: Direction, curvature: f32) -> Roll {
        Roll { direction, curvature, speed: 0.0, stop_in: 0.0 }
    }

    /// The same, stopping where the way that `steer` takes leaves only the `least_room`; none once it cannot go on.
    pub fn short_of_obstacles(
        self,
        least_room: f32,
        around: &Surroundings,
        control: &Control,
        mut steer: impl FnMut(Pose) -> f32,
    ) -> Option<Roll> {
        let horizon = Roll::horizon(around, control).min(self.stop_in);
        let (speed, yaw_rate) = (around.now.car.velocity.x, around.now.car.yaw_rate);
        // Until it answers the wheel, the car goes on turning as it does now.
        let free =
            around.run_until_room(around.axle, self.direction, horizon, least_room, |axle| {
                let is_too_soon = axle.position.distance(around.axle.position)
                    < STEERING_LAG * (speed.abs() - 1.0);
                if is_too_soon { yaw_rate / speed } else { steer(axle) }
            });
        let stop_in = free.unwrap_or(self.stop_in);
        (stop_in > ON_THE_MARK).then_some(Roll { stop_in, ..self })
    }

    /// The acceleration that a manoeuvre counts on, on the ground under the car.
    pub fn grip(around: &Surroundings, control: &Control) -> f32 {
        let effort = around.now.briefing.tuning.recovery.effort;
        effort * around.chassis.grip * control.tyres().friction
    }

    /// How far ahead the car has to look to be able to stop.
    pub fn horizon(around: &Surroundings, control: &Control) -> f32 {
        const SPARE_M: f32 = 1.0;
        SPARE_M + around.now.car.velocity.length_squared() / Roll::grip(around, control)
    }

    /// As [`Roll::controls`], with full throttle below half its speed.
    pub fn pushed(self, around: &Surroundings, control: &mut Control) -> Controls {
        let controls = self.controls(around, control);
        let is_held = self.direction.sign() * around.now.car.velocity.x < 0.5 * self.speed;
        let throttle = if is_held && controls.brake == 0.0 { 1.0 } else { controls.throttle };
        Controls { throttle, ..controls }
    }

    pub fn controls(self, around: &Surroundings, control: &mut Control) -> Controls {
        const CREEP: f32 = 0.3;
        /// Between these speeds the car gets under way, and it adds this acceleration to get there.
        const ROLLING_M_S: [f32; 2] = [0.15, 0.6];
        const BREAKAWAY_M_S2: f32 = 2.5;
        let (now, sign) = (around.now, self.direction.sign());
        let (tuning, grip) = (&now.briefing.tuning, Roll::grip(around, control));
        let (uphill, along) = (sign * GRAVITY * around.footing().grade, sign * now.car.velocity.x);
        // Until the car turns, its steered wheels scrub with all their grip.
        let scrubbing = control.tyres().grip(0) / now.envelope.mass;
        // The game's traction control stops one of the two driven wheels.
        let share = if now.spec.features.traction_brake { 0.5 } else { 0.9 };
        let lock = (around.spare(self.direction) * share / scrubbing).clamp(0.0, 0.9).asin().tan();
        let is_sticky = now.spec.features.static_friction || now.spec.features.traction_brake;
        let rolling = if is_sticky { ramp(along, ROLLING_M_S) } else { 1.0 };
        let sharpest = lerp([lock / around.chassis.wheelbase, around.chassis.tightest], rolling);
        let curvature = around.chassis.steerable(self.curvature).clamp(-sharpest, sharpest);
        // Setting off before the wheels have turned would waste the little room that a shunt has.
        let to_turn = (curvature / around.chassis.tightest - control.steered()).abs();
        let is_early = to_turn * now.spec.steer_lock > CUSP * now.spec.steer_rate
            && along.abs() < ROLLING_M_S[0];
        if self.stop_in <= 0.0 || is_early {
            let standing = control.manoeuvre(now, curvature, 0.0);
            return Controls { gear: if sign < 0.0 { -1 } else { standing.gear }, ..standing };
        }
        let most = match self.direction {
            Direction::Forward => tuning.recovery.forward_speed,
            Direction::Reverse => tuning.recovery.reverse_speed,
        };
        let most = now.pit_lane().map_or(most, |pits| most.min(PIT_LIMIT_SHARE * pits.speed_limit));
        let braking = (STOPPING_SHARE * grip + uphill.min(0.0)).max(0.25 * grip);
        // The speed control answers an error, so the speed asked for has to lead by that error.
        let lead = braking / tuning.control.speed_gain;
        let stopping = (2.0 * braking * self.stop_in + lead * lead).sqrt() - lead;
        let speed = self.speed.min(most).min((grip / curvature.abs()).sqrt()).min(stopping);
        let breakaway = if now.spec.features.static_friction && along < ROLLING_M_S[0] {
            BREAKAWAY_M_S2
        } else {
            0.0
        };
        let speed = speed.max(CREEP) + (uphill + breakaway) / tuning.control.speed_gain;
        control.manoeuvre(now, curvature, sign * speed.max(f32::EPSILON))
    }
}
