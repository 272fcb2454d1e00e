//! Single file on the way through the pits. From the fork on nobody passes: a car follows the one
//! ahead until that has turned into its box, and a car that has been served waits for a gap.

use super::lane::is_between;
use crate::driver::Situation;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::plan::Line;
use crate::driver::world::{AT_REST_M_S, Neighbour, World};
use crate::geometry::ramp;
use crate::track::Pits;

/// It keeps this far behind the car ahead, and this time more, so that that car can turn in.
const LEAST_GAP_M: f32 = 3.5;
const HEADWAY_S: f32 = 0.25;
/// Once that car is this far on its way to a box it gets more, in case it has to back up.
const TURNING_IN_M: [f32; 2] = [0.3, 1.2];
const RUN_UP_M: f32 = 4.0;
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
    /// Where the way to the pits leaves the racing line.
    pub fork: f32,
}

impl File<'_> {
    /// Whether a car is in the lane, or on the way into or out of it.
    pub fn has_left_the_road(&self, other: &Neighbour) -> bool {
        let (track, car) = (self.now.track, &other.car);
        let place = track.place(car.distance, car.offset);
        let is_beside_road = self.pits.side.sign() * car.offset > track.segment(place).half_width();
        is_beside_road && is_between(track, car.distance, self.pits.entry, self.pits.exit)
    }

    /// Whether a car has to be planned round, as none has that is followed or is turning into a box.
    pub fn is_traffic(&self, other: &Neighbour) -> bool {
        if self.has_left_the_road(other) {
            return other.speed() < AT_REST_M_S && !self.is_member(other);
        }
        let is_clear_ahead = other.gap > other.car.size.x;
        !(is_clear_ahead && self.is_member(other))
    }

    /// Whether a car is in the fast lane or may be about to be, and is not going nowhere.
    fn is_member(&self, other: &Neighbour) -> bool {
        if self.has_stalled(other) {
            return false;
        }
        if self.has_left_the_road(other) {
            let is_pulling_out = -self.pits.side.sign() * other.velocity.y > PULLING_OUT_M_S;
            return !self.is_by_the_boxes(other) || is_pulling_out;
        }
        // Whether a car on the road means to stop cannot be told. One that does not soon gets away.
        let is_under_control = other.faces_down_the_road() && other.excursion.share == 0.0;
        let is_on_approach =
            is_between(self.now.track, other.car.distance, self.fork, self.pits.start);
        other.gap > 0.0 && is_under_control && is_on_approach
    }

    fn has_stalled(&self, other: &Neighbour) -> bool {
        let patience = self.now.briefing.tuning.recovery.queue_patience;
        other.at_rest_for > patience && self.world.queue().at_rest_for > patience
    }

    fn is_by_the_boxes(&self, other: &Neighbour) -> bool {
        let width = other.contact(self.now.spec.size, other.car.pose.heading - other.heading).y;
        self.towards_the_boxes(other) > width + CLEAR_M
    }

    /// How far a car is from the fast lane.
    fn towards_the_boxes(&self, other: &Neighbour) -> f32 {
        let (_, lateral) = self.fast_lane.nearest(other.car.pose.position, other.car.distance);
        self.pits.side.sign() * lateral
    }

    /// The speed that keeps ours behind the next car in the file. `braking` is in m/s².
    pub fn limit(&self, braking: f32) -> Option<SpeedLimit> {
        let next = self.world.ahead().iter().find(|other| self.is_member(other))?;
        let its_speed = next.velocity.x.max(0.0);
        let lengths = next.car.size.x.midpoint(self.now.spec.size.x);
        let headway = HEADWAY_S * its_speed.min(self.pits.speed_limit);
        let run_up = RUN_UP_M * ramp(self.towards_the_boxes(next), TURNING_IN_M);
        let free = next.gap - lengths - LEAST_GAP_M - headway - run_up;
        Some(SpeedLimit::in_file(Limit::Pit, free, its_speed, braking))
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
