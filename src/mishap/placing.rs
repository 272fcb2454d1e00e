//! Where a mishap puts the cars.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::{Kind, Mishap};
use crate::car::GRAVITY;
use crate::geometry::{Side, lerp};
use crate::track::{Place, Track};

/// The car starts this many metres before the mishap; or before the pit entry, to decide on a stop.
const RUN_UP: f32 = 40.0;
const PIT_RUN_UP: f32 = 650.0;
/// A mishap in the pits may be this many metres past the box.
const PAST_BOX: f32 = 15.0;
const VEER_SPEED: f32 = 20.0;
/// A corner has at most this radius, in metres, and is taken on this multiple of the road's friction.
const CORNER_RADIUS: f32 = 200.0;
const CORNERING: f32 = 1.3;
/// From the body to the wall that it is set down beside, in metres.
const WALL_GAP: f32 = 0.25;
/// Half the width of the parked car, in metres.
const PARKED_HALF_WIDTH: f32 = 1.0;

/// How a car is set down.
#[derive(Clone, Copy, Debug)]
pub struct Placing {
    pub place: Place,
    /// From the road's direction.
    pub angle: f32,
    pub speed: f32,
}

impl Mishap {
    pub fn distance(&self, track: &Track) -> f32 {
        let distance = self.share * track.length();
        match (self.kind, track.pits()) {
            (Kind::Pit, Some(pits)) => {
                let first_box = pits.boxes.first().map_or(pits.start, |it| it.distance);
                pits.entry + self.share * (track.ahead(pits.entry, first_box) + PAST_BOX)
            }
            (Kind::Spin, _) => {
                let curvature = |at: &f32| track.segment(track.place(*at, 0.0)).curvature.abs();
                let mut onwards = (0..track.length() as u32).map(|metres| distance + metres as f32);
                onwards.find(|at| curvature(at) * CORNER_RADIUS > 1.0).unwrap_or(distance)
            }
            _ => distance,
        }
        .rem_euclid(track.length())
    }

    /// Where the tested car (0) and the parked car (1) start.
    pub fn start(&self, track: &Track, car: usize) -> Place {
        match track.pits().filter(|_| self.kind == Kind::Pit) {
            Some(pits) => track.place(pits.start - PIT_RUN_UP.min(0.7 * track.length()), 0.0),
            None => track.place(self.distance(track) - RUN_UP * (1 + car) as f32, 0.0),
        }
    }

    /// The tested car, of that length and width, and the parked car if there is one.
    pub fn placings(&self, track: &Track, size: Vec2) -> Vec<Placing> {
        let pits = track.pits().filter(|_| self.kind == Kind::Pit);
        let (distance, hand) = (self.distance(track), pits.map_or(self.side, |pits| pits.side));
        let (road, side) = (track.segment(track.place(distance, 0.0)), hand.sign());
        let angle = side * self.heading;
        let turned = Vec2::from_angle(angle).abs();
        let (ahead, across) = (0.5 * turned.dot(size), 0.5 * turned.dot(Vec2::new(size.y, size.x)));
        let offset = match self.kind {
            Kind::Wall | Kind::Boxed => room_beside(track, distance, self.side) - across - WALL_GAP,
            Kind::Pit | Kind::Anywhere => self.spot(track, distance, hand, across + WALL_GAP),
            _ => 0.5 * road.half_width(),
        };
        let place = track.place(distance, side * offset);
        let speed = match self.kind {
            Kind::Veer => VEER_SPEED,
            Kind::Spin => {
                let grip = CORNERING * GRAVITY * track.surface(road.road.surface).friction;
                (grip * road.curvature.abs().recip().min(CORNER_RADIUS)).sqrt()
            }
            _ => 0.0,
        };
        let parked = |from_car: Vec2, angle: f32| {
            let beside = track.locate(track.pose(place).to_world(from_car), place.segment);
            Placing {
                place: beside,
                angle: angle + track.heading(place) - track.heading(beside),
                speed: 0.0,
            }
        };
        let apart = self.gap + PARKED_HALF_WIDTH;
        let parked = match self.kind {
            Kind::Boxed => Some(parked(Vec2::new(0.0, -side * (across + apart)), 0.0)),
            Kind::Blocked => Some(parked(Vec2::new(ahead + apart, 0.0), FRAC_PI_2)),
            _ => None,
        };
        [Placing { place, angle, speed }].into_iter().chain(parked).collect()
    }

    /// The offset at a share of the way out to the barrier that keeps `reach` metres from every wall.
    fn spot(&self, track: &Track, distance: f32, side: Side, reach: f32) -> f32 {
        let in_front = room_beside(track, distance, side) - reach;
        let places = (-4..=4).map(|step: i8| track.place(distance + f32::from(step), 0.0));
        let barrier = room(track, distance, side, Track::to_barrier) - reach;
        let wall = places.map(|place| {
            let segment = track.segment(place);
            let wall = track.pit_wall(place.segment, side);
            segment.half_width() + wall.map_or(0.0, |wall| 2.0 * wall.half_size.y + reach)
        });
        let behind = wall.fold(0.0, f32::max);
        let from = if self.kind == Kind::Pit { behind.min(barrier) } else { 0.0 };
        let offset = lerp([from, barrier], self.gap.min(1.0));
        if offset < behind { offset.min(in_front) } else { offset }
    }
}

/// From the centre line to the first wall on one side, the least over a car's length.
fn room_beside(track: &Track, distance: f32, side: Side) -> f32 {
    room(track, distance, side, Track::to_wall)
}

fn room(track: &Track, distance: f32, side: Side, to: fn(&Track, Place, Side) -> f32) -> f32 {
    /// On the inside of a tight curve the car stays this far from its centre, in metres.
    const FROM_CENTRE: f32 = 3.0;
    let room = |step: i8| {
        let place = track.place(distance + f32::from(step), 0.0);
        let inwards = side.sign() * track.segment(place).curvature;
        let most = if inwards > 0.0 { inwards.recip() - FROM_CENTRE } else { f32::INFINITY };
        to(track, place, side).min(most)
    };
    (-4..=4).map(room).fold(f32::INFINITY, f32::min)
}
