//! The route through the pit lane: the racing line, but from a fork before the entry to a join
//! after the exit. A stop swings from it into the box.

use super::fold::unfold;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Correction, Corridor, Line, Plan, Route, quickest_offsets};
use crate::driver::racecraft::traffic::{FrenetFrame, Way, speed_below_a_jump};
use crate::driver::{Briefing, Situation};
use crate::geometry::{Pose, Side, lerp, ramp};
use crate::track::{Pits, Place, Strip, Style, Track};

/// In metres: the route may leave the racing line so far before the lane, which is enough to cross
/// the road and brake, and rejoin it so far after the lane; but the entry and exit lie within.
const LEAD_IN: f32 = 520.0;
const LEAD_OUT: f32 = 380.0;
const BEYOND_ENDS: f32 = 60.0;
/// The route is led to the lane and back by a funnel with these slopes.
const SLOPE_ON_ROAD: f32 = 0.09;
const SLOPE_OFF_ROAD: f32 = 0.2;
/// It may swing this many metres from the funnel's side, and from the racing line.
const FUNNEL_WIDTH: f32 = 5.0;
const LEEWAY: f32 = 0.5;
/// The choice for a lap is made within this many metres after the fork.
pub const FORK_LENGTH: f32 = 30.0;
/// The rules of the lane are kept this many metres beyond its ends.
const OVERLAP: f32 = 5.0;
/// It plans to be down to the speed limit this many metres early, as bumps lengthen braking.
const SLOW_EARLY: f32 = 15.0;
/// Off the racing line it crosses a kerb no faster than this, the usual limit of a pit lane.
const OVER_KERBS_M_S: f32 = 22.0;
/// The width, in metres, of a corridor that leaves no choice.
const PINNED: f32 = 0.002;
/// In metres: the room between the body and a wall or a parked car, and how far inside the box's
/// limit the car stops.
const WALL_ROOM: f32 = 0.9;
const PASSING_ROOM: f32 = 1.6;
const INSIDE_BOX: f32 = 0.8;

#[derive(Clone, Debug)]
pub struct PitLane {
    route: Route,
    frenet: FrenetFrame,
    /// Where the driver makes up its mind, and where it is back on the racing line.
    pub fork: f32,
    pub join: f32,
    /// The seconds that a way through costs, with stopping and starting but without the service.
    pub loss: f32,
    /// The share of the grip that it counts on off the racing line.
    grip: f32,
    /// The stations at which it crosses a kerb off the racing line.
    kerbs: Vec<usize>,
}

impl PitLane {
    pub fn new(briefing: &Briefing, pits: &Pits, plan: &Plan, grip: f32) -> PitLane {
        const STOPPING_AND_STARTING: f32 = 4.0;
        let (track, envelope) = (&*briefing.track, &plan.envelope);
        // On a very short lap the leads share what the lane leaves of it.
        let rest = track.length() - track.ahead(pits.entry, pits.exit);
        let to_start = track.ahead(pits.entry, pits.start);
        let fork = pits.entry - (LEAD_IN - to_start).max(BEYOND_ENDS).min(0.5 * rest);
        let from_end = track.ahead(pits.end, pits.exit);
        let join = pits.exit + (LEAD_OUT - from_end).max(BEYOND_ENDS).min(0.35 * rest);

        let [legal, narrow] = corridors(track, pits, plan, [fork + FORK_LENGTH, join]);
        let line = smoothest(track, narrow, envelope);
        let frenet = FrenetFrame::within(track, &line, &legal);
        let kerbs = kerbs_crossed(track, plan, &line);
        let route = Route { profile: plan.route.profile.clone(), line: line.into() };
        let mut lane = PitLane { route, frenet, fork, join, loss: 0.0, grip, kerbs };
        lane.revise(briefing, pits, &plan.route, envelope);
        lane.route.profile.plan(&lane.route.line, envelope);
        lane.loss = lane.route.lap_time() - plan.route.lap_time() + STOPPING_AND_STARTING;
        lane
    }

    pub fn way(&self) -> Way<'_> {
        Way { route: &self.route, frenet: &self.frenet }
    }

    /// Brings the speeds up to date with the car, and with what the racing route has learnt.
    pub fn revise(
        &mut self,
        briefing: &Briefing,
        pits: &Pits,
        racing: &Route,
        envelope: &Envelope,
    ) {
        let (track, Route { line, profile }) = (&*briefing.track, &mut self.route);
        let [first, last] = [self.fork, self.join].map(|distance| line.mark(distance).index);
        let limit = (pits.speed_limit - briefing.tuning.racecraft.below_limit).max(1.0);
        for index in line.stretch(first, last) {
            let learnt = racing.profile.corrections[index];
            let apart = (line.stations[index].offset - racing.line.stations[index].offset).abs();
            let distance = index as f32 * line.spacing;
            let is_entering = is_between(track, distance, pits.entry, pits.start);
            let doubt = if is_entering { 1.0 } else { ramp(apart, [0.1, 1.0]) };
            let mut corrections = Correction::new(learnt.grip * lerp([1.0, self.grip], doubt));
            // A landing that is clean on the racing lap may not be from another line or speed.
            let (crest, usual) = (self.frenet.crest(index), racing.profile.expected[index]);
            corrections.speed_cap =
                learnt.speed_cap.min(speed_below_a_jump(envelope, crest, usual));
            if self.kerbs.contains(&index) {
                corrections.cap_speed(OVER_KERBS_M_S);
            }
            if is_between(track, distance, pits.start - SLOW_EARLY, pits.end + OVERLAP) {
                corrections.speed_cap = corrections.speed_cap.min(limit);
            }
            profile.corrections[index] = corrections;
        }
        profile.speed_limit.copy_from_slice(&racing.profile.speed_limit);
        profile.revise_stretch(line, envelope, first, last);
    }

    /// Where the car is to stand in the box at a distance, and how far that is to the left of the route.
    pub fn parking(&self, now: &Situation, pits: &Pits, distance: f32) -> (Pose, f32) {
        let place = now.track.place(distance, 0.0);
        let offset = pits.side.sign() * parking_row(now.track, pits, now.spec.size.y, place);
        let pose = now.track.pose(Place { offset, ..place });
        (pose, self.route.line.nearest(pose.position, distance).1)
    }
}

/// The stations at which a line has left the racing line, with a kerb under the car.
fn kerbs_crossed(track: &Track, plan: &Plan, line: &Line) -> Vec<usize> {
    let is_on_one = |&index: &usize| {
        let offset = line.stations[index].offset;
        let has_left = (offset - plan.route.line.stations[index].offset).abs() > LEEWAY + PINNED;
        let segment = track.segment(plan.corridor.gates[index].place);
        let beyond_edge = offset.abs() - segment.half_width();
        let is_under_car = |kerb: &Strip| {
            let width = kerb.width_at(0.5);
            (beyond_edge - 0.5 * width).abs() < 0.5 * (width + plan.envelope.spec.size.y)
        };
        let border = segment.verge(Side::of(offset)).strips.first();
        has_left && border.is_some_and(|it| matches!(it.style, Style::Kerb(_)) && is_under_car(it))
    };
    (0..line.stations.len()).filter(is_on_one).collect()
}

/// Where the rules and the walls let a car go on its way through the pits, and the narrower corridor
/// that the route is sought in. Only between two distances do they differ from the racing line's.
fn corridors(track: &Track, pits: &Pits, plan: &Plan, ends: [f32; 2]) -> [Corridor; 2] {
    // Until the end, offsets count towards the pits, and pairs run from the road outwards.
    let flip = |[a, b]: [f32; 2]| if pits.side.sign() > 0.0 { [a, b] } else { [-b, -a] };
    let (racing, mut legal, mut narrow) =
        (&plan.route.line, plan.corridor.clone(), plan.corridor.clone());
    for (gate, station) in narrow.gates.iter_mut().zip(&racing.stations) {
        gate.limits = [station.offset - PINNED, station.offset + PINNED];
    }
    let [first, last] = ends.map(|distance| racing.mark(distance).index);
    let gates: Vec<usize> = racing.stretch(first, last).collect();
    let at_gate = |&index: &usize| {
        let road = flip(plan.corridor.gates[index].limits);
        limits(track, pits, &plan.envelope, index as f32 * racing.spacing, road)
    };
    let bounds: Vec<Bounds> = gates.iter().map(at_gate).collect();
    let funnel = funnel(&bounds, racing.spacing);
    for (step, (&index, bounds)) in gates.iter().zip(&bounds).enumerate() {
        let on_line = pits.side.sign() * racing.stations[index].offset;
        let opening = SLOPE_OFF_ROAD * racing.spacing * step.min(gates.len() - 1 - step) as f32;
        let outer = (funnel[step] + FUNNEL_WIDTH).max(on_line + LEEWAY).min(on_line + opening);
        let outer = outer.max(bounds.least.unwrap_or(outer)).min(bounds.most);
        let inner = funnel[step].max(on_line - LEEWAY.min(opening)).max(bounds.legal[0]);
        narrow.gates[index].limits = flip([inner.min(outer - PINNED), outer]);
        legal.gates[index].limits = flip(bounds.legal);
    }
    [legal, narrow]
}

/// The least offset at each gate from which the lane is reached without a swerve.
fn funnel(bounds: &[Bounds], spacing: f32) -> Vec<f32> {
    let mut funnel: Vec<f32> =
        bounds.iter().map(|it| it.least.unwrap_or(f32::NEG_INFINITY)).collect();
    let forwards = (1..bounds.len()).map(|to| (to - 1, to));
    for (from, to) in forwards.clone().chain(forwards.rev().map(|(a, b)| (b, a))) {
        let slope = if funnel[from] > bounds[from].edge { SLOPE_OFF_ROAD } else { SLOPE_ON_ROAD };
        funnel[to] = funnel[to].max((funnel[from] - slope * spacing).min(bounds[to].most));
    }
    funnel
}

fn smoothest(track: &Track, mut corridor: Corridor, envelope: &Envelope) -> Line {
    /// A multiple of the car's tightest radius.
    const EASY_TURN: f32 = 2.0;
    let offsets = quickest_offsets(track, &corridor, envelope, 2);
    unfold(&mut corridor, &offsets, (EASY_TURN / envelope.spec.tightest_curvature()).into());
    Line::new(track, &envelope.spec, &corridor, &offsets)
}

pub fn is_between(track: &Track, distance: f32, from: f32, to: f32) -> bool {
    track.ahead(from, distance) <= track.ahead(from, to)
}

/// How far from the centre line a car stands in a box.
fn parking_row(track: &Track, pits: &Pits, car_width: f32, place: Place) -> f32 {
    let from_barrier = (pits.box_width - 0.5 * car_width - INSIDE_BOX).max(0.5 * car_width + 0.3);
    track.to_barrier(place, pits.side) - from_barrier
}

/// Offsets at one gate, counted towards the pits.
struct Bounds {
    /// What the rules and the walls allow.
    legal: [f32; 2],
    /// What the route keeps within.
    least: Option<f32>,
    most: f32,
    /// Of the road.
    edge: f32,
}

fn limits(
    track: &Track,
    pits: &Pits,
    envelope: &Envelope,
    distance: f32,
    road: [f32; 2],
) -> Bounds {
    let (side, width) = (pits.side, envelope.spec.overall_width.max(envelope.spec.size.y));
    let around =
        [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| track.place(distance + share * OVERLAP, 0.0));
    let (edge, mut most) = (track.segment(around[2]).half_width(), road[1]);
    let is_in_lane = is_between(track, distance, pits.start - OVERLAP, pits.end + OVERLAP);
    let mut least = is_in_lane.then_some(edge + 0.5 * width);
    if is_in_lane || is_between(track, distance, pits.entry + OVERLAP, pits.exit - OVERLAP) {
        let barriers = around.map(|place| track.to_barrier(place, side));
        most =
            most.max(barriers.into_iter().fold(f32::INFINITY, f32::min) - 0.5 * width - WALL_ROOM);
        let mut segments = around.into_iter().map(|place| track.segment(place));
        if let Some(walled) = segments.find(|segment| segment.has_pit_wall(side)) {
            least =
                Some(edge + walled.verge(side).strips[0].width_at(0.0) + 0.5 * width + WALL_ROOM);
        }
    }
    let legal = [least.unwrap_or(road[0]).min(most), most];
    if is_between(track, distance, pits.start, pits.end) {
        let fast_lane = parking_row(track, pits, width, around[2]) - width - PASSING_ROOM;
        most = fast_lane.clamp(legal[0], legal[1]);
        least = Some((most - LEEWAY).max(legal[0]));
    }
    Bounds { legal, least, most, edge }
}
