//! Who hit whom.

use glam::Vec2;

use super::sighting::Sighting;
use crate::geometry::{Overlap, Rectangle, Side};
use crate::track::Track;

/// Added to each car's length and width: they have bounced apart by the time that they are seen.
const REBOUND_M: Vec2 = Vec2::new(0.8, 0.5);
/// Cars further apart along the track are on different levels of it.
const SAME_LEVEL_M: f32 = 20.0;
/// A blow counts as a sideways one within 30° of square to the road.
const SIDEWAYS_SINE: f32 = 0.5;

/// A contact, as it is told.
#[derive(Debug, PartialEq)]
pub struct Blow {
    /// Whether it was the first car that hit the second.
    pub is_by_first: bool,
    /// The part of the other car that was hit.
    pub part: &'static str,
    pub closing_speed: f32,
}

/// How two cars lie against each other, if they are near enough to have just touched.
pub fn meeting(track: &Track, pair: [&Sighting; 2]) -> Option<Overlap> {
    let [one, other] = pair.map(|car| Rectangle::new(car.pose, car.size + REBOUND_M));
    one.overlap(&other).filter(|_| track.gap(pair[0].raced, pair[1].raced).abs() < SAME_LEVEL_M)
}

pub fn is_by_a_wall(track: &Track, car: &Sighting) -> bool {
    let place = car.place(track);
    let side = Side::of(place.offset);
    let reach = 0.5 * (car.size + REBOUND_M).length();
    [track.to_wall(place, side), track.to_barrier(place, side)]
        .iter()
        .any(|wall| (wall - place.offset.abs()).abs() < reach)
}

/// The car that hit is the one that was moving faster towards the other just `before`.
pub fn blow(track: &Track, before: [&Sighting; 2], meeting: &Overlap) -> Blow {
    let road = Vec2::from_angle(track.heading(before[0].place(track)));
    // Along the normal of either car's own flank, that car would never be seen to move.
    let towards_second = if meeting.normal.dot(road).abs() < SIDEWAYS_SINE {
        -road.perp() * meeting.normal.dot(road.perp()).signum()
    } else {
        -meeting.normal
    };
    let first = before[0].velocity.dot(towards_second);
    let second = -before[1].velocity.dot(towards_second);
    let is_by_first = first >= second;
    let (hit, towards_hitter) =
        if is_by_first { (before[1], meeting.normal) } else { (before[0], -meeting.normal) };
    let from = Vec2::from_angle(-hit.pose.heading).rotate(towards_hitter);
    let part = match (from.x.abs() > from.y.abs(), from.x > 0.0, from.y > 0.0) {
        (true, true, _) => "front",
        (true, false, _) => "rear",
        (false, _, true) => "left side",
        (false, _, false) => "right side",
    };
    Blow { is_by_first, part, closing_speed: (first + second).max(0.0) }
}
