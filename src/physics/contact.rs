//! Hitting things: barriers, pit walls and other cars. The rules are the game's
//! rather than nature's, since they are what the driver has to live with.

use std::f32::consts::FRAC_PI_3;

use glam::Vec2;

use super::Vehicle;
use crate::geometry::{Overlap, Side};
use crate::track::{Place, Track};

/// Radians per second of yaw, per metre of lever and m/s of friction against a barrier.
const BARRIER_KICK: f32 = 0.1;
const FASTEST_SPIN_OFF_BARRIER: f32 = 6.0;
/// How far, in metres, one step moves a car out of another or out of a pit wall.
const LEAST_PIT_WALL_PUSH: f32 = 0.02;
const MOST_PUSH: f32 = 0.05;
#[cfg(feature = "sim")]
const DAMAGE_PER_CAR_IMPULSE: f32 = 0.1;
const DAMAGE_PER_PIT_WALL_IMPULSE_SQUARED: f32 = 2e-6;
const FRONTAL_DAMAGE_FACTOR: f32 = 1.5;

impl Vehicle {
    pub(super) fn touch_walls(&mut self, track: &Track) {
        let place = self.body.place;
        let reach = 0.5 * (self.spec.size.x + self.spec.overall_width);
        let is_near =
            |side: &Side| side.sign() * place.offset + reach > track.open_width(place, *side);
        if !Side::BOTH.iter().any(is_near) {
            return;
        }
        for corner in self.spec.barrier_outline(self.pose()).corners() {
            self.touch_barrier(track, corner);
        }
        for side in Side::BOTH.into_iter().filter(is_near) {
            track
                .segments_near(place, reach)
                .for_each(|segment| self.touch_pit_wall(track, segment, side));
        }
    }

    fn touch_barrier(&mut self, track: &Track, corner: Vec2) {
        let place = track.locate(corner, self.body.place.segment);
        let side = Side::of(place.offset);
        let depth = place.offset.abs() - track.to_barrier(place, side);
        if depth <= 0.0 {
            return;
        }
        let normal = barrier_normal(track, place, side);
        let surface = track.surface(track.segment(place).verge(side).barrier);
        let body = &mut self.body;
        let lever = corner - body.position;
        let closing = -normal.dot(body.velocity + body.turn_rates.z * lever.perp());
        let speed = body.velocity.length().max(1.0);
        let head_on = normal.dot(body.velocity) / speed;
        body.position += normal * depth;
        body.velocity += normal * (closing * surface.friction + closing.max(0.0) * surface.rebound);
        let kick = BARRIER_KICK * normal.dot(lever) * closing * surface.friction;
        body.turn_rates.z =
            (body.turn_rates.z + kick).clamp(-FASTEST_SPIN_OFF_BARRIER, FASTEST_SPIN_OFF_BARRIER);
        if closing > 0.0 {
            self.touches.barrier = true;
            let scrape = self.running_gear().contact_law().scrape * (1.0 - head_on) * speed;
            let damage = surface.damage * (0.5 * (head_on * head_on * speed).powi(2) + scrape);
            self.damage += (damage * self.spec.damage_factor).floor();
        }
    }

    fn touch_pit_wall(&mut self, track: &Track, segment: usize, side: Side) {
        let Some(wall) = track.pit_wall(segment, side) else { return };
        let Some(Overlap { normal, depth, point }) = self.spec.body(self.pose()).overlap(&wall)
        else {
            return;
        };
        let (count, lengthwise) = (track.segments().len(), normal.dot(wall.forward));
        let neighbour = if lengthwise > 0.0 { segment + 1 } else { segment + count - 1 } % count;
        let is_a_seam = lengthwise.abs() > 0.7 && track.segments()[neighbour].has_pit_wall(side);
        if is_a_seam || self.touches.pit_wall {
            return;
        }
        self.touches.pit_wall = true;
        self.body.position += normal * depth.clamp(LEAST_PIT_WALL_PUSH, MOST_PUSH);
        let closing = -normal.dot(self.velocity_at(point));
        if closing > 0.0 {
            let impulse = 2.0 * closing / self.give(point, normal);
            self.bounce(point, normal, impulse, 0.5);
            self.damage += self
                .severity(point, DAMAGE_PER_PIT_WALL_IMPULSE_SQUARED * impulse * impulse)
                .floor();
        }
    }

    fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.body.velocity + self.body.turn_rates.z * (point - self.body.position).perp()
    }

    /// The speed that a point gains along `normal` per unit of impulse.
    fn give(&self, point: Vec2, normal: Vec2) -> f32 {
        self.spec.mass.recip()
            + normal.dot(point - self.body.position).powi(2) / self.spec.inertia.z
    }

    fn bounce(&mut self, point: Vec2, normal: Vec2, impulse: f32, spin_share: f32) {
        let fastest = self.running_gear().contact_law().fastest_spin;
        let (lever, body) = (point - self.body.position, &mut self.body);
        body.velocity += normal * impulse / self.spec.mass;
        let kick =
            spin_share * impulse * normal.dot(lever) * normal.perp_dot(lever) / self.spec.inertia.z;
        body.turn_rates.z = (body.turn_rates.z + kick).clamp(-fastest, fastest);
    }

    /// The points that a hit at a point is worth, at this skill level.
    fn severity(&self, point: Vec2, damage: f32) -> f32 {
        let is_frontal = self.pose().to_local(point).to_angle().abs() < FRAC_PI_3;
        self.spec.damage_factor * if is_frontal { FRONTAL_DAMAGE_FACTOR * damage } else { damage }
    }
}

/// Lets two cars bounce off each other, if they overlap.
#[cfg(feature = "sim")]
pub fn collide(one: &mut Vehicle, other: &mut Vehicle) {
    /// More than the height of a car, and less than that of a bridge, in metres.
    const OTHER_LEVEL: f32 = 1.5;
    let reach = 0.5 * (one.spec.size.element_sum() + other.spec.size.element_sum());
    let is_near = one.body.position.distance_squared(other.body.position) < reach * reach;
    if !is_near || (one.body.height - other.body.height).abs() > OTHER_LEVEL {
        return;
    }
    let overlap = one.spec.body(one.pose()).overlap(&other.spec.body(other.pose()));
    let Some(Overlap { normal, depth, point }) = overlap else { return };
    let closing = normal.dot(other.velocity_at(point) - one.velocity_at(point)).max(0.0);
    let impulse = 2.0 * closing / (one.give(point, normal) + other.give(point, normal));
    for (car, away) in [(one, normal), (other, -normal)] {
        car.touches.car = true;
        car.bounce(point, away, impulse, 1.0);
        let severity = car.severity(point, DAMAGE_PER_CAR_IMPULSE * impulse);
        car.damage += (car.running_gear().contact_law().car_damage)(severity).floor();
        if !car.touches.wall() {
            car.body.position += away * depth.min(MOST_PUSH);
        }
    }
}

/// Points from a barrier into the track. The game takes each segment's barrier as straight.
fn barrier_normal(track: &Track, place: Place, side: Side) -> Vec2 {
    let [from, to] = [0.0, track.segment(place).length].map(|along| {
        let end = Place { along, ..place };
        track.pose(Place { offset: side.sign() * track.to_barrier(end, side), ..end }).position
    });
    -side.sign() * (to - from).normalize_or(Vec2::from_angle(track.heading(place))).perp()
}
