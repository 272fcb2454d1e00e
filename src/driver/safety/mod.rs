//! The safety check, which has the last word in every tick. From what is measured now, and with no
//! learnt habits, it asks: can the car still keep clear of each car ahead, if that brakes or slides?
//! If not it slows, whatever the planner, the pit stop or recovery wanted.

mod following;
mod manoeuvre;
#[cfg(test)]
mod tests;

use glam::Vec2;
pub use manoeuvre::check_manoeuvre;

use following::{Lead, REACTION_S};

use super::control::Tyres;
use super::envelope::PathPoint;
use super::limits::{Limit, SpeedLimit};
use super::world::{Neighbour, STANDING_M_S, World};
use super::{Reference, Situation};
use crate::car::Controls;
use crate::geometry::lerp;

/// A car under control is taken to keep its drift across our path for this long, and one that is
/// out of control for this long.
const DRIFT_LASTS_S: f32 = 0.6;
const SLIDE_LASTS_S: f32 = 1.2;
/// Our own drift from the path lasts this long, and half of our error is left after this time.
const OWN_DRIFT_LASTS_S: f32 = 0.3;
const OWN_ERROR_LASTS_S: f32 = 1.0;
/// A car whose side comes nearer to ours is in the way.
const SIDE_MARGIN_M: f32 = 0.3;
/// The share of the braking that the turn leaves which it counts on. The rest is in hand.
const BRAKING_SHARE: f32 = 0.85;
/// Slowing frees grip, so even at the limit in a turn it has this share of its straight braking.
const LEAST_BRAKING_SHARE: f32 = 0.35;
/// A flight counts up to this length, and is remembered for about this time.
const LONGEST_FLIGHT_S: f32 = 0.6;
const FLIGHT_LASTS_S: f32 = 4.0;
/// No slower car takes off.
const TAKES_OFF_M_S: f32 = 10.0;
/// A car that is this much too fast stops on locked wheels, but only below a speed at which that
/// cannot spin it.
const ALARMING_EXCESS_M_S: f32 = 1.5;
const LOCKS_WHEELS_BELOW_M_S: f32 = 13.0;

/// Where a point lies, seen from the path that our car means to drive.
#[derive(Clone, Copy, Debug)]
pub struct Bearing {
    /// In metres along the path from our car, and to the left of the path.
    pub ahead: f32,
    pub lateral: f32,
    /// The path's direction there.
    pub heading: f32,
    /// And its ground.
    pub point: PathPoint,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Safety {
    /// The longest of its recent flights, in seconds. A car in the air cannot brake, and rough
    /// ground goes on.
    flight: f32,
    /// By how much the car was faster than is safe in this tick, in m/s.
    excess: f32,
}

impl Safety {
    /// Limits the reference to the speed that is safe. `bearing` takes a point, and about how far
    /// that is from the start line.
    pub fn check_path(
        &mut self,
        now: &Situation,
        world: &World,
        tyres: &Tyres,
        reference: &mut Reference,
        bearing: impl Fn(Vec2, f32) -> Bearing,
    ) {
        self.flight *= 1.0 - now.view.dt / FLIGHT_LASTS_S;
        // The games drop a car onto the grid, which says nothing of the road.
        if now.car.velocity.x > TAKES_OFF_M_S {
            self.flight = self.flight.max(tyres.flight);
        }
        self.excess = 0.0;
        if world.neighbours().is_empty() {
            return;
        }
        let own = bearing(now.car.pose.position, now.car.distance);
        let speed = now.car.velocity.x.max(0.0);
        let ours = Ours {
            now,
            point: reference.point,
            speed,
            braking: now.straight_braking(&reference.point, speed),
            reaction: REACTION_S + self.flight.min(LONGEST_FLIGHT_S),
            error: own.lateral,
            drift: Vec2::from_angle(now.car.pose.heading - own.heading).rotate(now.car.velocity).y,
        };
        for other in world.neighbours().iter().filter(|it| ours.could_reach(it)) {
            if let Some(limit) = ours.limit_for(other, &bearing) {
                reference.obey(limit);
                self.excess = self.excess.max(speed - limit.speed);
            }
        }
    }

    /// The controller shares the grip between the brakes and its path. If that is not enough to keep
    /// a slow car from another, the path is given up.
    pub fn check_following(
        &self,
        now: &Situation,
        world: &World,
        tyres: &Tyres,
        controls: Controls,
    ) -> Controls {
        if self.excess > ALARMING_EXCESS_M_S && now.car.velocity.length() < LOCKS_WHEELS_BELOW_M_S {
            return check_manoeuvre(now, world, tyres, controls);
        }
        controls
    }
}

/// Our car on its path.
struct Ours<'a> {
    now: &'a Situation<'a>,
    point: PathPoint,
    speed: f32,
    /// In a straight line, in m/s².
    braking: f32,
    reaction: f32,
    /// How far it is to the left of the path, and how fast that grows.
    error: f32,
    drift: f32,
}

/// Another car, in the frame of our path.
struct Encounter {
    /// From our nose to its tail; negative once the two overlap.
    gap: f32,
    /// How far apart the centres are when the bodies touch, along and across.
    contact: Vec2,
    lateral: f32,
    velocity: Vec2,
}

impl Ours<'_> {
    /// A quick test that leaves out no car that could bound the speed.
    fn could_reach(&self, other: &Neighbour) -> bool {
        const SPARE_M: f32 = 25.0;
        let stopping_s = self.speed / (LEAST_BRAKING_SHARE * self.braking) + 2.0 * self.reaction;
        let closing = 0.5 * self.speed + (-other.velocity.x).max(0.0);
        other.gap > -other.car.size.x && other.gap < closing * stopping_s + SPARE_M
    }

    fn limit_for(
        &self,
        other: &Neighbour,
        bearing: impl Fn(Vec2, f32) -> Bearing,
    ) -> Option<SpeedLimit> {
        let seen = bearing(other.car.pose.position, other.car.distance);
        // Of two cars, the one whose centre is behind keeps clear.
        if seen.ahead <= 0.0 {
            return None;
        }
        let contact = other.contact(self.now.spec.size, seen.heading);
        let mut it = Encounter {
            gap: seen.ahead - contact.x,
            contact,
            lateral: seen.lateral,
            velocity: Vec2::from_angle(-seen.heading).rotate(other.car.velocity),
        };
        if other.is_oncoming() {
            it.lateral = self.lateral_on_meeting(other, seen.ahead, bearing);
            it.velocity.y = 0.0;
        }
        if !self.is_in_the_way(other, &it) {
            return None;
        }
        let lead = self.lead(other, &it, &seen.point);
        let is_beside = (it.lateral - self.error).abs() > it.contact.y;
        if is_beside && lead.is_sooner_passed(self.speed, it.contact.x) {
            return None;
        }
        let (mut speed, mut acceleration) = lead.safe_speed(self.speed);
        if is_beside && speed < self.speed {
            // Asking for more than the turn leaves would make ours run wide, perhaps into that car.
            let response = self.now.briefing.tuning.control.speed_gain;
            acceleration = (acceleration - response * (self.speed - speed)).max(-self.braking);
            speed = self.speed;
        }
        Some(SpeedLimit { name: Limit::Safety, speed, acceleration })
    }

    /// A car that comes the wrong way counts where the two will meet, if it keeps to its lane.
    fn lateral_on_meeting(
        &self,
        other: &Neighbour,
        ahead: f32,
        bearing: impl Fn(Vec2, f32) -> Bearing,
    ) -> f32 {
        let seconds = ahead / (self.speed - other.velocity.x);
        let distance = other.car.distance + other.velocity.x * seconds;
        let offset = other.car.offset + other.velocity.y * seconds.min(DRIFT_LASTS_S);
        let track = self.now.track;
        bearing(track.pose(track.place(distance, offset)).position, distance).lateral
    }

    /// Whether its body could overlap our lane at a time when we could have reached it.
    fn is_in_the_way(&self, other: &Neighbour, it: &Encounter) -> bool {
        let closing = self.speed - it.velocity.x;
        let soonest = following::soonest_contact(it.gap, closing, self.braking);
        let until_past = (it.gap + 2.0 * it.contact.x) / closing.max(f32::EPSILON);
        // If it brakes, it drifts for no more than half the time that it takes to stop.
        let stopped_after = 0.5 * it.velocity.length() / self.braking;
        let last = DRIFT_LASTS_S.min(until_past);
        let first = soonest.min(stopped_after).min(last);
        let early = it.lateral + it.velocity.y * first - self.error_after(soonest);
        let late = it.lateral + it.velocity.y * last - self.error_after(soonest.max(last));
        let (mut right, mut left) = (early.min(late), early.max(late));
        if other.excursion.share > 0.0 {
            let here = it.lateral - self.error_after(soonest);
            let reach = other.excursion.reach(SLIDE_LASTS_S.min(until_past));
            right = right.min(here + other.excursion.share * reach[0]);
            left = left.max(here + other.excursion.share * reach[1]);
        }
        let lane = it.contact.y + SIDE_MARGIN_M;
        right < lane && left > -lane
    }

    /// How far our car will be to the left of its path.
    fn error_after(&self, seconds: f32) -> f32 {
        let unchecked = self.error + self.drift * seconds.min(OWN_DRIFT_LASTS_S);
        unchecked / (1.0 + (seconds / OWN_ERROR_LASTS_S).powi(2))
    }

    fn lead(&self, other: &Neighbour, it: &Encounter, there: &PathPoint) -> Lead {
        // A car under control brakes as ours can, so only the difference in speed has to be shed.
        // One that slides has all of its grip to brake with, and ours has to be able to stop.
        let sliding = other.excursion.share;
        let its_speed = it.velocity.x.clamp(0.0, self.speed);
        let slowed_to = lerp([its_speed, 0.0], sliding);
        let mean_speed = (self.speed * self.speed).midpoint(slowed_to * slowed_to).sqrt();
        let envelope = self.now.envelope;
        let here = envelope.operating_point(&self.point, mean_speed).deceleration();
        // The braking ends on that car's ground, which may fall away.
        let ground = PathPoint { curvature: 0.0, tightening: 0.0, ..*there };
        let there = envelope.operating_point(&ground, mean_speed).deceleration();
        let braking = BRAKING_SHARE * here.min(there).max(LEAST_BRAKING_SHARE * self.braking);
        let is_moving = it.velocity.x > STANDING_M_S;
        Lead {
            gap: it.gap,
            speed: it.velocity.x,
            acceleration: if is_moving { other.acceleration.x } else { 0.0 },
            its_braking: lerp([braking, self.braking.max(braking)], sliding),
            our_braking: braking,
            reaction: self.reaction,
        }
    }
}
