//! The mishaps that no driver could save.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Kind, Mishap, Placing};
use crate::car::{GRAVITY, Spec};
use crate::track::{Place, Track};

impl Mishap {
    /// No crew serves a car that is longer than its box. A veer is lost if even a point mass hits
    /// the wall, whichever way it pushes, when it is as wide as the car and has all the grip of the
    /// better axle from the first instant. On a straight this is v²·sin²θ / 2μg > room.
    pub fn is_beyond_saving(&self, track: &Track, spec: &Spec) -> bool {
        const DIRECTIONS: u8 = 36;
        let start = self.placings(track, spec.size)[0];
        let push = |turn: u8| Vec2::from_angle(TAU * f32::from(turn) / f32::from(DIRECTIONS));
        match self.kind {
            Kind::Veer => {
                (0..DIRECTIONS).all(|turn| self.hits_wall(track, spec, start, push(turn)))
            }
            Kind::Pit => track.pits().is_some_and(|pits| pits.box_length <= spec.size.x),
            _ => false,
        }
    }

    /// Follows that point mass until it no longer moves towards the wall.
    fn hits_wall(&self, track: &Track, spec: &Spec, start: Placing, push: Vec2) -> bool {
        const STEP: f32 = 0.01;
        const MOST_STEPS: u32 = 1000;
        let (side, half_width, load) = (self.side, 0.5 * spec.size.y, 0.25 * spec.mass * GRAVITY);
        let grip = spec.wheels[0].tyre.grip(load).max(spec.wheels[2].tyre.grip(load)) / load;
        let (mut place, road) = (start.place, track.pose(start.place));
        let mut position = road.position;
        let mut velocity = start.speed * Vec2::from_angle(road.heading + start.angle);
        for _ in 0..MOST_STEPS {
            let outwards = side.sign() * Vec2::from_angle(track.heading(place)).perp();
            if side.sign() * place.offset + half_width > track.to_wall(place, side) {
                return true;
            } else if velocity.dot(outwards) <= 0.0 {
                return false;
            }
            let [inner, outer] = [-half_width, half_width].map(|across| {
                track.ground(Place { offset: place.offset + side.sign() * across, ..place })
            });
            let friction = inner.surface.friction.midpoint(outer.surface.friction);
            let drag = inner.surface.rolling_resistance.midpoint(outer.surface.rolling_resistance);
            let rise = (outer.level - inner.level) / spec.size.y;
            let force = grip * friction * push - drag * velocity.normalize() - rise * outwards;
            velocity += STEP * GRAVITY * force;
            position += STEP * velocity;
            place = track.locate(position, place.segment);
        }
        false
    }
}
