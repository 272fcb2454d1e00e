//! Where the car belongs, which is the road or else the pit lane, and when it is back there.

use super::Surroundings;
use crate::driver::{Reference, Situation};
use crate::geometry::{Pose, Side, wrap_angle};
use crate::track::{Place, Track};

/// A car's middle keeps this far from a lane's edges, in metres.
const EDGE_MARGIN: f32 = 1.2;
/// A car behind a pit wall goes back round its end if that is within this many metres.
const WORTH_TURNING_BACK: f32 = 15.0;
/// Walls are looked for at this spacing along the road, in metres.
pub const WALL_PROBE_SPACING: f32 = 3.0;
/// A car that is back in its lane points no further than this from the road's direction.
const ALIGNED: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    Road,
    /// Between the barrier and the road or its pit wall. It leads onto the road where it ends.
    Verge(Side),
}

impl Lane {
    /// The least and the greatest offset in this lane, abreast of a place.
    pub fn bounds(self, track: &Track, place: Place) -> [f32; 2] {
        let half_width = track.segment(place).half_width();
        if let Lane::Verge(side) = self {
            let inner = half_width + pit_wall_thickness(track, place, side) + EDGE_MARGIN;
            let outer = track.to_barrier(place, side) - EDGE_MARGIN;
            if inner < outer {
                return if side == Side::Left { [inner, outer] } else { [-outer, -inner] };
            }
        }
        let room = (half_width - 0.5 * EDGE_MARGIN).max(0.5 * half_width);
        [-room, room]
    }
}

fn pit_wall_thickness(track: &Track, place: Place, side: Side) -> f32 {
    let segment = track.segment(place);
    if segment.has_pit_wall(side) { segment.verge(side).strips[0].width_at(0.0) } else { 0.0 }
}

/// Whether a pit wall stands between a place and the road.
pub fn is_behind_pit_wall(track: &Track, place: Place) -> bool {
    let (segment, side) = (track.segment(place), Side::of(place.offset));
    segment.has_pit_wall(side)
        && place.offset.abs() > segment.half_width() + 0.5 * pit_wall_thickness(track, place, side)
}

/// Where an escape ends: in a lane, facing down it, and past the cars that stand in it.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub lane: Lane,
    /// The distance from the start line at which the escape began.
    pub origin: f32,
    /// How far beyond that the last standing car has been passed; negative without one.
    pub past: f32,
}

impl Goal {
    pub fn new(around: &Surroundings, reference: &Reference) -> Goal {
        /// Cars this near each other along the road, in metres, are passed in one go.
        const CLUSTER: f32 = 25.0;
        const FURTHEST: f32 = 100.0;
        let (track, origin) = (around.now.track, around.now.car.distance);
        let lane = lane_for(around, reference);
        let mut goal = Goal { lane, origin, past: -CLUSTER };
        let ends = || {
            let in_lane = around.obstacles(FURTHEST).filter(|car| {
                let [right, left] = lane.bounds(track, track.place(car.distance, 0.0));
                (right - car.size.x..left + car.size.x).contains(&car.offset)
            });
            in_lane.map(|car| track.gap(origin, car.distance))
        };
        while let Some(further) =
            ends().find(|&end| end > goal.past && end < goal.past.max(0.0) + CLUSTER)
        {
            goal.past = further;
        }
        goal
    }

    /// Whether a car with its rear axle at that pose and place faces down the road, past the cars.
    pub fn is_passed(&self, track: &Track, axle: Pose, place: Place) -> bool {
        wrap_angle(axle.heading - track.heading(place)).abs() < ALIGNED
            && track.gap(self.origin, track.distance(place)) > self.past
    }

    /// Whether it is in the lane as well.
    pub fn holds(&self, track: &Track, axle: Pose, place: Place) -> bool {
        /// It has to stay in the lane for this many metres without steering.
        const RUN_OUT: f32 = 6.0;
        let [right, left] = self.lane.bounds(track, place);
        let askew = wrap_angle(axle.heading - track.heading(place));
        self.is_passed(track, axle, place)
            && [0.0, RUN_OUT]
                .iter()
                .all(|run| (right..left).contains(&(place.offset + run * askew)))
    }
}

/// Whether the car is at the foot of a bank that it is too slow to hold, and so has to gain speed there.
pub fn is_below_bank(now: &Situation, reference: &Reference) -> bool {
    /// Holding it may take this share of the grip. The rest has to drive the car.
    const HOLDING: f32 = 0.25;
    let share =
        |speed: f32| now.envelope.operating_point(&reference.point, speed).cornering_share();
    let speed = now.car.velocity.x.max(0.0);
    now.place.offset.abs() > now.track.segment(now.place).half_width() - now.spec.size.y
        && now.place.offset * reference.point.bank < 0.0
        && share(speed) > HOLDING.max(share(speed + 1.0))
}

fn lane_for(around: &Surroundings, reference: &Reference) -> Lane {
    let (track, place, distance) = (around.now.track, around.now.place, around.now.car.distance);
    let (side, half_width) = (Side::of(place.offset), track.segment(place).half_width());
    // From the road, a car that has only just got going might miss the way into the lane.
    let outermost =
        place.offset.abs().max(side.sign() * (place.offset - reference.cross_track_error));
    let is_pitting = reference.is_for_pits
        && track.is_by_pit_lane(place, side)
        && outermost > half_width + EDGE_MARGIN;
    let is_walled =
        |ahead: f32| track.segment(track.place(distance + ahead, 0.0)).has_pit_wall(side);
    let probes = |count: f32| (0..count as u32).map(|probe| probe as f32 * WALL_PROBE_SPACING);
    let is_far_in = probes(WORTH_TURNING_BACK / WALL_PROBE_SPACING).all(|back| is_walled(-back));
    let is_walled_in = is_far_in && is_behind_pit_wall(track, place);
    let is_pitting = is_pitting && (!is_far_in || place.offset.abs() > half_width);
    if is_pitting || is_walled_in || is_below_bank(around.now, reference) {
        Lane::Verge(side)
    } else {
        Lane::Road
    }
}
