//! When a crew serves a car.

use glam::Vec2;

use crate::track::{Place, Track};

/// In m/s.
const AT_REST: f32 = 1.0;

/// Whether a car of a length and width, at a place and a velocity, stands in a box.
pub fn stands_in_box(
    track: &Track,
    index: usize,
    size: Vec2,
    place: Place,
    velocity: Vec2,
) -> bool {
    let Some((pits, own)) = track.pits().and_then(|pits| Some((pits, pits.boxes.get(index)?)))
    else {
        return false;
    };
    let from_barrier = track.to_barrier(place, pits.side) - pits.side.sign() * place.offset;
    track.gap(track.distance(place), own.distance).abs() < 0.5 * (pits.box_length - size.x)
        && from_barrier < pits.box_width - 0.5 * size.y
        && velocity.abs().max_element() < AT_REST
}
