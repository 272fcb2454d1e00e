//! Where the car belongs, which is the road or else the pit lane, and when it is back there.

use super::Surroundings;
use super::surroundings::SLOW;
use crate::driver::world::World;
use crate::driver::{Reference, Situation};
use crate::geometry::{Edge, Pose, Rectangle, Side, wrap_angle};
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

/// For a car that is to stay in the pit lane: a fence along the lane's side, as far from the road's
/// edge as keeps the car's centre from crossing that, which the rules forbid.
pub fn pit_lane_fence(around: &Surroundings, lane: Lane, reach: f32) -> Vec<Rectangle> {
    let (now, track) = (around.now, around.now.track);
    let Some(pits) = now.pit_lane().filter(|pits| lane == Lane::Verge(pits.side)) else {
        return Vec::new();
    };
    let from = -track.ahead(pits.start, now.car.distance).min(reach);
    let to = track.ahead(now.car.distance, pits.end).min(reach);
    let post = |count: u32| {
        let ahead = (from + count as f32 * WALL_PROBE_SPACING).min(to);
        let place = track.place(now.car.distance + ahead, 0.0);
        let offset = track.segment(place).half_width() - around.chassis.half_size.y;
        track.pose(Place { offset: pits.side.sign() * offset, ..place }).position
    };
    let panels = ((to - from) / WALL_PROBE_SPACING) as u32;
    let body = around.chassis.footprint(around.axle);
    let fence = (0..panels).map(|it| Edge { from: post(it), to: post(it + 1) }.outline());
    // A car that has spun across it has to be able to move at all.
    fence.filter(|panel| body.gap_to(panel) > 0.0).collect()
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
    pub fn new(around: &Surroundings, world: &World, reference: &Reference) -> Goal {
        /// Cars this near each other along the road, in metres, are passed in one go.
        const CLUSTER: f32 = 25.0;
        const FURTHEST: f32 = 100.0;
        let (track, origin) = (around.now.track, around.now.car.distance);
        let lane = lane_for(around, reference);
        let mut goal = Goal { lane, origin, past: -CLUSTER };
        // A queue that makes its way is joined at its end, and not passed.
        let queue = world.queue();
        let is_queue_moving = queue.waiting > 0 && queue.at_rest_for == 0.0;
        for other in world.neighbours().iter().filter(|it| it.speed() < SLOW && it.gap < FURTHEST) {
            let car = &other.car;
            let [right, left] = lane.bounds(track, track.place(car.distance, 0.0));
            let is_in_lane = (right - car.size.x..left + car.size.x).contains(&car.offset);
            let is_next = other.gap > goal.past && other.gap < goal.past.max(0.0) + CLUSTER;
            if is_in_lane && is_next && !is_queue_moving {
                goal.past = other.gap;
            }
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
        let heading_error = wrap_angle(axle.heading - track.heading(place));
        self.is_passed(track, axle, place)
            && [0.0, RUN_OUT]
                .iter()
                .all(|run| (right..left).contains(&(place.offset + run * heading_error)))
    }
}

/// Whether the car is at the foot of a bank that it is too slow to hold, and so has to gain speed there.
pub fn is_below_bank(now: &Situation, reference: &Reference) -> bool {
    /// Holding it may take this share of the grip. The rest has to drive the car.
    const HOLDING: f32 = 0.25;
    let share =
        |speed: f32| now.envelope.operating_point(&reference.point, speed).cornering_share();
    let speed = now.car.velocity.x.max(0.0);
    // With its lower wheels on the verge.
    let foot = now.track.segment(now.place).half_width() - 0.25 * now.spec.size.y;
    now.place.offset.abs() > foot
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
    let is_in_pit_lane = reference.is_for_pits && around.now.pit_lane().is_some();
    if is_pitting || is_in_pit_lane || is_walled_in || is_below_bank(around.now, reference) {
        Lane::Verge(side)
    } else {
        Lane::Road
    }
}
