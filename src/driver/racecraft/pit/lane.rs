//! The route through the pit lane: the racing line, but from a fork before the entry to a join
//! after the exit. A stop swings from it into the box.

use crate::driver::envelope::Envelope;
use crate::driver::plan::{Corridor, Line, Route, Trust, quickest_offsets};
use crate::driver::preparation::Plan;
use crate::driver::racecraft::traffic::{Course, Way};
use crate::driver::{Briefing, Situation};
use crate::geometry::{Pose, lerp, ramp};
use crate::track::{Pits, Place, Track};

/// In metres: the route may leave the racing line so far before the entry, and rejoin it so far
/// after the exit.
const LEAD_IN: f32 = 150.0;
const LEAD_OUT: f32 = 120.0;
/// Braking for the speed limit may take this many metres.
const BRAKING_ZONE: f32 = 450.0;
/// The rules of the lane are kept this many metres beyond its ends.
const OVERLAP: f32 = 5.0;
/// For this many metres after the lane the car keeps to the edge of the road.
const BLEND_IN: f32 = 50.0;
/// In metres: the room between the body and a wall or a parked car, and how far inside the box's
/// limit the car stops.
const WALL_ROOM: f32 = 0.9;
const PASSING_ROOM: f32 = 1.6;
const INSIDE_BOX: f32 = 0.8;
/// How far to either side of the route the car may go round something, in metres.
const SWERVE: f32 = 4.0;
/// The route is not rehearsed, so off the racing line it counts on this share of the grip.
const GRIP: f32 = 0.85;

#[derive(Clone, Debug)]
pub struct PitLane {
    route: Route,
    course: Course,
    /// Where the driver makes up its mind, and where it is back on the racing line.
    pub fork: f32,
    pub join: f32,
    /// The seconds that a way through costs, with stopping and starting but without the service.
    pub loss: f32,
}

impl PitLane {
    pub fn new(briefing: &Briefing, pits: &Pits, plan: &Plan) -> PitLane {
        const STOPPING_AND_STARTING: f32 = 4.0;
        let (track, envelope) = (&*briefing.track, &plan.envelope);
        // On a very short lap the leads share what the lane leaves of it.
        let rest = track.length() - track.ahead(pits.entry, pits.exit);
        let to_start = track.ahead(pits.entry, pits.start);
        let fork = pits.entry - LEAD_IN.max(BRAKING_ZONE - to_start).min(0.55 * rest);
        let parting = pits.entry - LEAD_IN.min(0.5 * rest);
        let join = pits.exit + LEAD_OUT.min(0.3 * rest);

        let (mut legal, mut narrow) = (plan.corridor.clone(), plan.corridor.clone());
        let gates = legal.gates.iter_mut().zip(&mut narrow.gates);
        for ((legal, narrow), station) in gates.zip(&plan.route.line.stations) {
            let distance = track.distance(legal.place);
            if is_between(track, distance, parting, join) {
                [legal.limits, narrow.limits] =
                    limits(track, pits, envelope, distance, legal.limits);
            } else {
                narrow.limits = [station.offset - 1e-3, station.offset + 1e-3];
            }
        }
        let line = smoothest(track, &narrow, envelope);
        let course = Course::with_parallels(&line, &legal, SWERVE);
        let route = Route { speeds: plan.route.speeds.clone(), line };
        let mut lane = PitLane { route, course, fork, join, loss: 0.0 };
        lane.revise(briefing, pits, &plan.route, envelope);
        lane.route.speeds.plan(&lane.route.line, envelope);
        lane.loss = lane.route.lap_time() - plan.route.lap_time() + STOPPING_AND_STARTING;
        lane
    }

    pub fn way(&self) -> Way<'_> {
        Way { route: &self.route, course: &self.course }
    }

    /// Brings the speeds up to date with the car, and with what the racing route has learnt.
    pub fn revise(
        &mut self,
        briefing: &Briefing,
        pits: &Pits,
        racing: &Route,
        envelope: &Envelope,
    ) {
        let (track, Route { line, speeds }) = (&*briefing.track, &mut self.route);
        let [first, last] = [self.fork, self.join].map(|distance| line.mark(distance).index);
        let limit = (pits.speed_limit - briefing.tuning.racecraft.below_limit).max(1.0);
        for index in line.stretch(first, last) {
            let learnt = racing.speeds.trust[index];
            let apart = (line.stations[index].offset - racing.line.stations[index].offset).abs();
            let mut trust = Trust::new(learnt.grip * lerp([1.0, GRIP], ramp(apart, [0.1, 1.0])));
            trust.speed_limit = learnt.speed_limit;
            let distance = index as f32 * line.spacing;
            if is_between(track, distance, pits.start - OVERLAP, pits.end + OVERLAP) {
                trust.speed_limit = trust.speed_limit.min(limit);
            }
            speeds.trust[index] = trust;
        }
        speeds.ceiling.copy_from_slice(&racing.speeds.ceiling);
        speeds.revise_stretch(line, envelope, first, last);
    }

    /// Where the car is to stand in the box at a distance, and how far that is to the left of the route.
    pub fn parking(&self, now: &Situation, pits: &Pits, distance: f32) -> (Pose, f32) {
        let place = now.track.place(distance, 0.0);
        let offset = pits.side.sign() * parking_row(now.track, pits, now.spec.size.y, place);
        let pose = now.track.pose(Place { offset, ..place });
        (pose, self.route.line.nearest(pose.position, distance).1)
    }
}

fn smoothest(track: &Track, corridor: &Corridor, envelope: &Envelope) -> Line {
    Line::new(track, &envelope.spec, corridor, &quickest_offsets(track, corridor, envelope, 2))
}

pub fn is_between(track: &Track, distance: f32, from: f32, to: f32) -> bool {
    track.ahead(from, distance) <= track.ahead(from, to)
}

/// How far from the centre line a car stands in a box.
fn parking_row(track: &Track, pits: &Pits, car_width: f32, place: Place) -> f32 {
    let from_barrier = (pits.box_width - 0.5 * car_width - INSIDE_BOX).max(0.5 * car_width + 0.3);
    track.to_barrier(place, pits.side) - from_barrier
}

/// The offsets that the rules and walls allow at a distance, and those that the route keeps within.
fn limits(
    track: &Track,
    pits: &Pits,
    envelope: &Envelope,
    distance: f32,
    road: [f32; 2],
) -> [[f32; 2]; 2] {
    // Until the end, offsets count towards the pits, and pairs run from the road outwards.
    let (side, width) = (pits.side, envelope.spec.overall_width.max(envelope.spec.size.y));
    let flip = |[a, b]: [f32; 2]| if side.sign() > 0.0 { [a, b] } else { [-b, -a] };
    let [mut inner, mut outer] = flip(road);
    let around =
        [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| track.place(distance + share * OVERLAP, 0.0));
    let edge = track.segment(around[2]).half_width();
    let is_in_lane = is_between(track, distance, pits.start - OVERLAP, pits.end + OVERLAP);
    if is_in_lane || is_between(track, distance, pits.entry + OVERLAP, pits.exit - OVERLAP) {
        let barrier = around.map(|place| track.to_barrier(place, side));
        outer =
            outer.max(barrier.into_iter().fold(f32::INFINITY, f32::min) - 0.5 * width - WALL_ROOM);
        for segment in around.map(|place| track.segment(place)) {
            if segment.has_pit_wall(side) {
                let wall = segment.verge(side).strips[0].width_at(0.0);
                inner = inner.max(edge + wall + 0.5 * width + WALL_ROOM);
            }
        }
    }
    if is_in_lane {
        inner = inner.max(edge + 0.5 * width);
    }
    let legal = [inner.min(outer - 0.02), outer];
    let mut narrow = legal;
    if is_between(track, distance, pits.start, pits.end) {
        let fast_lane = parking_row(track, pits, width, around[2]) - width - PASSING_ROOM;
        narrow[1] = fast_lane.clamp(legal[0] + 0.01, legal[1]);
        // Between the boxes and the road it may drift, which eases both ends.
        narrow[0] = (narrow[1] - 0.6).max(legal[0]);
    } else if is_between(track, distance, pits.end, pits.end + BLEND_IN) {
        narrow[0] = (edge - width).clamp(legal[0], legal[1] - 0.01);
    }
    [flip(legal), flip(narrow)]
}
