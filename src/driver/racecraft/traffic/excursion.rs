//! The reachable set of a car that slides, spins or comes back from beside the road. Across the
//! road it may slide on as it moves, or its tyres may bite and take it where it points:
//!
//! ```text
//! sliding   d(t) = d + v·sin(course)·t − ¼·κ·(v·t)²
//! biting    d(t) = d + v·sin(heading)·t − sign(d)·½·a·t²,  with a > 0 only beside the road
//! ```

use glam::Vec2;

use crate::driver::Situation;
use crate::geometry::{Side, lerp, ramp, wrap_angle};
use crate::race::OtherCar;

/// Between these a car comes to be out of control: in m/s, in radians of sideslip and of heading
/// from the road's, and in metres beyond the road.
const MOVING: [f32; 2] = [0.5, 2.0];
const SIDESLIP: [f32; 2] = [0.2, 0.45];
const ACROSS: [f32; 2] = [0.7, 1.0];
const OFF_ROAD: [f32; 2] = [0.8, 2.0];
/// With more sideslip than this it rolls backwards, and goes on as it moves.
const BACKWARDS: f32 = 2.0;
/// The share of the road's turn that a sliding car fails to make.
const UNTURNED: f32 = 0.5;
/// How hard a car steers back to the road, in m/s², and for how many seconds any of this lasts.
const REJOINING: f32 = 3.0;
const LASTS: f32 = 1.6;

/// Where a car that is out of shape could get to.
#[derive(Clone, Copy, Debug)]
pub struct Excursion {
    /// From 0 for a car under control to 1 for one that is not.
    pub share: f32,
    offset: f32,
    /// Down the road, and to the left.
    pub velocity: Vec2,
    /// To the left, in m/s.
    biting: f32,
    /// To the left, in m/s².
    running_wide: f32,
    rejoining: f32,
}

impl Excursion {
    pub fn of(now: &Situation, car: &OtherCar) -> Excursion {
        let place = now.track.place(car.distance, car.offset);
        let (segment, road) = (now.track.segment(place), now.track.heading(place));
        let velocity = Vec2::from_angle(-road).rotate(car.velocity);
        let (speed, heading) = (velocity.length(), wrap_angle(car.pose.heading - road));
        let sideslip = wrap_angle(heading - velocity.to_angle()).abs();
        let is_by_pits = now.track.is_by_pit_lane(place, Side::of(car.offset));
        let beyond = if is_by_pits { 0.0 } else { car.offset.abs() - segment.half_width() };
        let off_road = ramp(beyond, OFF_ROAD);
        let out_of_shape = ramp(sideslip, SIDESLIP).max(ramp(heading.abs(), ACROSS));
        Excursion {
            share: ramp(speed, MOVING) * out_of_shape.max(off_road),
            offset: car.offset,
            velocity,
            biting: if sideslip < BACKWARDS { speed * heading.sin() } else { velocity.y },
            running_wide: -UNTURNED * segment.curvature * velocity.x * velocity.x,
            rejoining: REJOINING
                * lerp(
                    [velocity.y.signum() * ramp(heading.abs(), ACROSS), -car.offset.signum()],
                    off_road,
                ),
        }
    }

    /// The least and the greatest offset after some seconds.
    #[inline]
    pub fn reach(&self, seconds: f32) -> [f32; 2] {
        let time = seconds.min(LASTS);
        let half_squared = 0.5 * time * time;
        let sliding = self.velocity.y * time + self.running_wide * half_squared;
        let biting = self.biting * time + self.rejoining * half_squared;
        [sliding.min(biting).min(0.0), sliding.max(biting).max(0.0)]
            .map(|moved| self.offset + moved)
    }
}
