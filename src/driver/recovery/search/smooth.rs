//! Turns the search's chain of arcs into a curve that a steering wheel can follow.
//!
//! It blurs each leg's curvature and lays the legs out afresh. That keeps each leg's length and
//! turn, and never needs more lock, so only the room has to be tested again.

use super::Field;
use crate::driver::recovery::leg::Leg;

/// Rounds of blurring, tried in this order. The spread is about `rounds.sqrt()` × 0.7 waypoints.
const ROUNDS: [usize; 3] = [32, 8, 2];
/// Smoothing may use this share of the margin.
const MARGIN_SHARE: f32 = 0.25;

/// The smoothest version that keeps its room. Shunts are blurred less than the last leg.
pub fn smoothed(legs: Vec<Leg>, field: &Field) -> Vec<Leg> {
    let mut nearby = Vec::new();
    let mut room_along = |legs: &[Leg]| {
        const GATHER_EVERY: usize = 8;
        let mut rooms = Vec::new();
        for stretch in legs.iter().flat_map(|leg| leg.waypoints.chunks(GATHER_EVERY)) {
            let length = stretch.iter().map(|waypoint| waypoint.length).sum();
            field.gather_near(stretch[0].pose, length, &mut nearby);
            rooms.extend(stretch.iter().map(|waypoint| field.room(waypoint.pose, &nearby)));
        }
        rooms
    };
    let rough = room_along(&legs);
    let keeps_room = |smooth: &Vec<Leg>| {
        let least = |rough: f32| rough.min(2.0 * field.margin) - MARGIN_SHARE * field.margin;
        room_along(smooth).into_iter().zip(&rough).all(|(room, &rough)| room >= least(rough))
    };
    ROUNDS.into_iter().map(|rounds| blurred(&legs, rounds)).find(keeps_room).unwrap_or(legs)
}

fn blurred(legs: &[Leg], rounds: usize) -> Vec<Leg> {
    let (mut legs, mut pose) = (legs.to_vec(), legs[0].waypoints[0].pose);
    for leg in &mut legs {
        let rounds = if leg.waypoints.len() < rounds { rounds / 4 } else { rounds };
        for _ in 0..rounds {
            let mut before = leg.waypoints[0].curvature;
            for index in 0..leg.waypoints.len() {
                let here = leg.waypoints[index].curvature;
                let after = leg.waypoints.get(index + 1).map_or(here, |next| next.curvature);
                (leg.waypoints[index].curvature, before) =
                    (0.25 * (before + after) + 0.5 * here, here);
            }
        }
        for waypoint in &mut leg.waypoints {
            waypoint.pose = pose;
            pose = pose.advanced(leg.direction.sign() * waypoint.length, waypoint.curvature);
        }
    }
    legs
}
