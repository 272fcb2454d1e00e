//! Where a car is once it is out of the race. SCR's `opponents` goes on seeing it.

use glam::Vec2;

use crate::geometry::Side;
use crate::physics::Vehicle;
use crate::track::{Place, Track};

/// The games lift it, and carry it over the nearer barrier.
const LIFT_M: f32 = 3.0;
const BEYOND_BARRIER_M: f32 = 3.0;
const SPEED_M_S: f32 = 0.5;

/// So many seconds after it has retired.
pub fn position(vehicle: &Vehicle, track: &Track, seconds: f32) -> Vec2 {
    let (place, side) = (vehicle.place(), Side::of(vehicle.place().offset));
    let furthest = track.to_barrier(place, side) + BEYOND_BARRIER_M;
    let carried = (SPEED_M_S * seconds - LIFT_M).max(0.0);
    let offset = side.sign() * furthest.min(place.offset.abs() + carried);
    track.pose(Place { offset, ..place }).position
}
