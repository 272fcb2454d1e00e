//! The reachable set of a car that slides, spins or comes back from beside the road. Across the
//! road it may slide on as it moves, or its tyres may bite and take it where it points:
//!
//! ```text
//! sliding   d(t) = d + v·sin(course)·t − ¼·κ·(v·t)²
//! biting    d(t) = d + v·sin(heading)·t − sign(d)·½·a·t²,  with a > 0 only beside the road
//! ```

use glam::Vec2;

use crate::geometry::{Side, lerp, ramp, wrap_angle};
use crate::track::{Place, Track};

// Over each of these ranges a car comes to be out of control.
const MOVING_M_S: [f32; 2] = [0.5, 2.0];
const SIDESLIP_RAD: [f32; 2] = [0.2, 0.42];
const ACROSS_THE_ROAD_RAD: [f32; 2] = [0.7, 1.0];
const BEYOND_THE_ROAD_M: [f32; 2] = [0.8, 2.0];
/// With more sideslip than this it rolls backwards, and goes on as it moves.
const BACKWARDS_RAD: f32 = 2.0;
/// A car that points this near to straight up the road, and moves as it points, holds its line.
const WRONG_WAY_RAD: [f32; 2] = [2.6, 2.85];
/// The share of the road's turn that a sliding car fails to make.
const UNTURNED_SHARE: f32 = 0.5;
/// How hard a car steers back to the road.
const REJOINING_M_S2: f32 = 3.0;
/// After this time the car has stopped, or is under control again.
const LASTS_S: f32 = 1.6;

/// Where a car that is out of shape could get to.
#[derive(Clone, Copy, Debug)]
pub struct Excursion {
    /// From 0 for a car under control to 1 for one that is not.
    pub share: f32,
    sliding: Drift,
    biting: Drift,
}

/// A move to the left of the road's direction, in m/s and m/s².
#[derive(Clone, Copy, Debug)]
struct Drift {
    speed: f32,
    acceleration: f32,
}

impl Drift {
    fn after(self, seconds: f32) -> f32 {
        (self.speed + 0.5 * self.acceleration * seconds) * seconds
    }
}

impl Excursion {
    /// `velocity` and `heading` are in the frame of the road at the car's place.
    pub fn new(track: &Track, place: Place, velocity: Vec2, heading: f32) -> Excursion {
        let segment = track.segment(place);
        let speed = velocity.length();
        let sideslip = wrap_angle(heading - velocity.to_angle()).abs();
        let beyond_the_road = place.offset.abs() - segment.half_width();
        let mut off_road = ramp(beyond_the_road, BEYOND_THE_ROAD_M);
        if off_road > 0.0 && track.is_by_pit_lane(place, Side::of(place.offset)) {
            off_road = 0.0;
        }
        let across = ramp(heading.abs(), ACROSS_THE_ROAD_RAD);
        let across = across * (1.0 - ramp(heading.abs(), WRONG_WAY_RAD));
        let out_of_shape = ramp(sideslip, SIDESLIP_RAD).max(across);

        let running_wide = -UNTURNED_SHARE * segment.curvature * velocity.x * velocity.x;
        // On the road it goes on across as it has begun. Beside the road it comes back.
        let way = lerp([velocity.y.signum() * across, -place.offset.signum()], off_road);
        let as_it_points =
            if sideslip < BACKWARDS_RAD { speed * heading.sin() } else { velocity.y };
        Excursion {
            share: ramp(speed, MOVING_M_S) * out_of_shape.max(off_road),
            sliding: Drift { speed: velocity.y, acceleration: running_wide },
            biting: Drift { speed: as_it_points, acceleration: REJOINING_M_S2 * way },
        }
    }

    /// How far it may have moved across the road after some seconds: to the right, which is
    /// negative, and to the left.
    #[inline]
    pub fn reach(&self, seconds: f32) -> [f32; 2] {
        let seconds = seconds.min(LASTS_S);
        let (sliding, biting) = (self.sliding.after(seconds), self.biting.after(seconds));
        [sliding.min(biting).min(0.0), sliding.max(biting).max(0.0)]
    }
}
