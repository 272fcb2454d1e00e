//! Single file in the pit lane. Nobody passes there: a car follows the one ahead until that has
//! turned into its box, and a car that has been served waits for a gap.

use super::lane::is_between;
use crate::driver::Situation;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::plan::Line;
use crate::driver::world::{Neighbour, World};
use crate::track::Pits;

/// It keeps this far behind the car ahead, and this time more, so that that car can turn in.
const LEAST_GAP_M: f32 = 3.5;
const HEADWAY_S: f32 = 0.25;
/// A car has left the file once its side is this far from the fast lane's cars.
const CLEAR_M: f32 = 0.7;
/// A car that moves towards the fast lane faster than this is pulling out.
const PULLING_OUT_M_S: f32 = 0.15;
/// Pulling out takes this long.
const PULLING_OUT_S: f32 = 2.0;

/// The cars in the lane, as one car there sees them.
pub struct File<'a> {
    pub now: &'a Situation<'a>,
    pub world: &'a World,
    pub pits: &'a Pits,
    pub fast_lane: &'a Line,
}

impl File<'_> {
    /// Whether a car is in the lane, or on the way into or out of it.
    pub fn has_left_the_road(&self, other: &Neighbour) -> bool {
        let (track, car) = (self.now.track, &other.car);
        let place = track.place(car.distance, car.offset);
        let is_beside_road = self.pits.side.sign() * car.offset > track.segment(place).half_width();
        is_beside_road && is_between(track, car.distance, self.pits.entry, self.pits.exit)
    }

    /// Whether a car is in the fast lane or about to be, and is not going nowhere.
    pub fn is_member(&self, other: &Neighbour) -> bool {
        if !self.has_left_the_road(other) {
            return false;
        }
        let patience = self.now.briefing.tuning.recovery.queue_patience;
        let has_stalled = other.at_rest_for > patience && self.world.queue().at_rest_for > patience;
        let width = other.contact(self.now.spec.size, other.car.pose.heading - other.heading).y;
        let (_, lateral) = self.fast_lane.nearest(other.car.pose.position, other.car.distance);
        let is_by_the_boxes = self.pits.side.sign() * lateral > width + CLEAR_M;
        let is_pulling_out = -self.pits.side.sign() * other.velocity.y > PULLING_OUT_M_S;
        !has_stalled && (!is_by_the_boxes || is_pulling_out)
    }

    /// The speed that keeps ours behind the next car in the file. `braking` is in m/s².
    pub fn limit(&self, braking: f32) -> Option<SpeedLimit> {
        let next = self.world.ahead().iter().find(|other| self.is_member(other))?;
        let its_speed = next.velocity.x.max(0.0);
        let lengths = next.car.size.x.midpoint(self.now.spec.size.x);
        let free = next.gap - lengths - LEAST_GAP_M - HEADWAY_S * its_speed;
        let squared = its_speed * its_speed + 2.0 * braking * free;
        // A gap that is too short is opened by a metre in a second for each that it lacks.
        let dropping_back = if free < 0.0 { its_speed + free } else { f32::INFINITY };
        let speed = squared.max(0.0).sqrt().min(dropping_back).max(0.0);
        let closing = (speed - its_speed).max(0.0);
        let acceleration = -braking * closing / speed.max(1.0);
        Some(SpeedLimit { name: Limit::Pit, speed, acceleration })
    }

    /// Whether a car that has been served can pull out. The fast lane has the right of way.
    pub fn has_gap(&self) -> bool {
        !self.world.neighbours().iter().any(|other| {
            let lengths = other.car.size.x.midpoint(self.now.spec.size.x);
            let reach = lengths + 0.5 * LEAST_GAP_M + PULLING_OUT_S * other.velocity.x.max(0.0);
            let is_near = (-reach..lengths).contains(&other.gap);
            is_near && self.is_member(other)
        })
    }
}
