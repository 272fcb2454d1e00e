//! The search for a way out: Hybrid A* over position, heading and gear, guided by a flood fill of
//! the free space, and smoothed. It advances by a count of steps, so that it can span ticks.

mod field;
mod flood;
mod smooth;

use std::cmp::Reverse;
use std::collections::hash_map::{DefaultHasher, Entry};
use std::collections::{BinaryHeap, HashMap};
use std::f32::consts::{FRAC_PI_2, TAU};
use std::hash::BuildHasherDefault;

pub use field::{Field, Snag};
use flood::Flood;

use super::chassis::Direction;
use super::lane::Goal;
use super::leg::{Leg, Waypoint};
use super::surroundings::AMPLE_ROOM;
use crate::geometry::{Pose, Rectangle, wrap_angle};
use crate::track::{Place, Track};

/// Costs are seconds on a good road, at these speeds in m/s: straight on, at full lock, in reverse.
const CRUISING: f32 = 10.0;
const TURNING: f32 = 7.0;
const REVERSING: f32 = 5.5;
/// The seconds that it costs to change gear, and to turn the wheel from straight to full lock.
const GEAR_CHANGE: f32 = 0.9;
const STEERING: f32 = 0.04;
/// The seconds per metre that it costs to graze something, and the room in metres from which that is free.
const GRAZING: f32 = 0.3;
const COMFORTABLE_ROOM: f32 = 0.7;
/// Trusting the estimate more than it deserves finds a nearly best plan much sooner.
const GREED: f32 = 1.2;
/// The share of full lock that plans use; the rest is for correcting.
const LOCK_SHARE: f32 = 0.94;
/// The length of a step in metres, in a tight spot and in the open. Room is tested at the shorter.
const STEPS: [f32; 2] = [0.35, 1.4];
/// The search gives up after this many poses.
const MOST_STEPS: usize = 30_000;
/// The flood fills this many cells in the time that one pose takes.
const CELLS_PER_STEP: usize = 8;

pub enum Outcome {
    Unfinished,
    /// In driving order; the last goes forwards.
    Found(Vec<Leg>),
    NoWay,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    axle: Pose,
    place: Place,
    room: f32,
    cost: f32,
    /// How it was reached; none for the start.
    arrival: Option<Arc>,
}

#[derive(Clone, Copy, Debug)]
struct Arc {
    from: usize,
    direction: Direction,
    curvature: f32,
    length: f32,
}

/// Poses that count as the same: of each, only the cheapest is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cell(u64);

#[derive(Clone, Debug)]
pub struct Search {
    field: Field,
    flood: Flood,
    goal: Goal,
    nodes: Vec<Node>,
    /// By estimated total cost in milliseconds.
    open: BinaryHeap<Reverse<(u32, usize)>>,
    cheapest: HashMap<Cell, f32, BuildHasherDefault<DefaultHasher>>,
    steps: usize,
    /// What lies near the pose that is being expanded.
    nearby: Vec<Rectangle>,
}

impl Search {
    pub fn new(track: &Track, field: Field, goal: Goal, axle: Pose, place: Place) -> Search {
        let start =
            Node { axle, place, room: field.room(axle, &field.solids), cost: 0.0, arrival: None };
        Search {
            flood: Flood::new(track, &field, &goal, field.chassis.footprint(axle).centre),
            field,
            goal,
            nodes: vec![start],
            open: BinaryHeap::from([Reverse((0, 0))]),
            cheapest: HashMap::default(),
            steps: 0,
            nearby: Vec::new(),
        }
    }

    /// Tries up to `steps` more poses.
    pub fn advance(&mut self, track: &Track, steps: usize) -> Outcome {
        let cells_left = self.flood.advance(track, steps * CELLS_PER_STEP);
        for _ in 0..cells_left / CELLS_PER_STEP {
            self.steps += 1;
            let is_hopeful = self.steps < MOST_STEPS && self.flood.has_reached_car();
            let Some(Reverse((_, index))) = self.open.pop().filter(|_| is_hopeful) else {
                return Outcome::NoWay;
            };
            let node = self.nodes[index];
            if self.is_out(track, &node) {
                return Outcome::Found(smooth::smoothed(self.legs_to(index), &self.field));
            }
            if self.cheapest.get(&Cell::of(&node)).is_none_or(|&cost| node.cost <= cost) {
                self.expand(track, index);
            }
        }
        Outcome::Unfinished
    }

    fn is_out(&self, track: &Track, node: &Node) -> bool {
        /// The way straight on has to be free this far, in metres.
        const RUN_OUT: [f32; 3] = [3.0, 6.0, 9.0];
        let fits = |run: f32| {
            self.field.room(node.axle.advanced(run, 0.0), &self.field.solids) > self.field.margin
        };
        node.arrival.is_some_and(|arc| arc.direction == Direction::Forward)
            && self.goal.holds(track, node.axle, node.place)
            && RUN_OUT.into_iter().all(fits)
    }

    fn expand(&mut self, track: &Track, from: usize) {
        let node = self.nodes[from];
        let length = STEPS[usize::from(node.is_in_the_open())];
        self.field.gather_near(node.axle, length, &mut self.nearby);
        let lock = LOCK_SHARE * self.field.chassis.tightest;
        for direction in Direction::BOTH {
            let is_cruising = direction == Direction::Forward && node.is_in_the_open();
            let shares: &[f32] =
                if is_cruising { &[1.0, 0.4, 0.0, -0.4, -1.0] } else { &[1.0, 0.0, -1.0] };
            for share in shares {
                let arc = Arc { from, direction, curvature: share * lock, length };
                if let Some(next) = self.drive(track, &node, arc) {
                    self.offer(next);
                }
            }
        }
    }

    /// Where an arc leads, if the car fits all along it.
    fn drive(&self, track: &Track, node: &Node, arc: Arc) -> Option<Node> {
        let Arc { direction, curvature, length, .. } = arc;
        let tests = if node.room < AMPLE_ROOM { (0.5 * length / STEPS[0]).ceil() } else { 1.0 };
        let (mut axle, mut room) = (node.axle, node.room);
        for _ in 0..tests as u32 {
            axle = axle.advanced(direction.sign() * length / tests, curvature);
            room = self.field.room_after(room, axle, &self.nearby)?;
        }
        let place = track.locate(axle.position, node.place.segment);
        let lock = curvature.abs() / self.field.chassis.tightest;
        let pace = match direction {
            Direction::Forward => 1.0 / CRUISING + lock * (1.0 / TURNING - 1.0 / CRUISING),
            Direction::Reverse => 1.0 / REVERSING,
        };
        let grazing = GRAZING * (1.0 - room / COMFORTABLE_ROOM).max(0.0);
        let change = node.arrival.map_or(0.0, |before| {
            if before.direction == direction {
                STEERING * (before.curvature - curvature).abs() / self.field.chassis.tightest
            } else {
                GEAR_CHANGE
            }
        });
        let cost = node.cost
            + length * (pace * flood::slowness(track, place) + grazing)
            + change
            + self.field.snag_cost(node.axle, direction, curvature);
        Some(Node { axle, place, room, cost, arrival: Some(arc) })
    }

    fn offer(&mut self, node: Node) {
        match self.cheapest.entry(Cell::of(&node)) {
            Entry::Occupied(known) if *known.get() <= node.cost => return,
            entry => drop(entry.insert_entry(node.cost)),
        }
        let total = node.cost + GREED * self.estimate(&node);
        self.open.push(Reverse(((1000.0 * total) as u32, self.nodes.len())));
        self.nodes.push(node);
    }

    /// The time still to go: the flood's way, and the turn onto it.
    fn estimate(&self, node: &Node) -> f32 {
        let (distance, way) = self.flood.way_from(self.field.chassis.footprint(node.axle).centre);
        let turn = way.map_or(0.0, |way| wrap_angle(way - node.axle.heading).abs());
        let turning =
            (turn / TURNING - turn.min(FRAC_PI_2).sin() / CRUISING) / self.field.chassis.tightest;
        let is_reversing = node.arrival.is_some_and(|arc| arc.direction == Direction::Reverse);
        distance / CRUISING + turning + if is_reversing { GEAR_CHANGE / GREED } else { 0.0 }
    }

    fn legs_to(&self, mut index: usize) -> Vec<Leg> {
        let mut arcs = Vec::new();
        while let Some(arc) = self.nodes[index].arrival {
            arcs.push(arc);
            index = arc.from;
        }
        arcs.reverse();
        let waypoints = |&Arc { from, direction, curvature, length }: &Arc| {
            let start = self.nodes[from].axle;
            (0..(length / STEPS[0]).round() as u32).map(move |step| {
                let pose = start.advanced(direction.sign() * step as f32 * STEPS[0], curvature);
                Waypoint { pose, curvature, length: STEPS[0] }
            })
        };
        arcs.chunk_by(|a, b| a.direction == b.direction)
            .map(|arcs| Leg {
                direction: arcs[0].direction,
                waypoints: arcs.iter().flat_map(waypoints).collect(),
            })
            .collect()
    }
}

impl Node {
    fn is_in_the_open(&self) -> bool {
        self.room > COMFORTABLE_ROOM
    }
}

impl Cell {
    /// Cells are as fine as the steps from them are short, so that every step leaves its cell.
    fn of(node: &Node) -> Cell {
        const HEADINGS: [f32; 2] = [120.0, 60.0];
        let scale = usize::from(node.is_in_the_open());
        let at = (node.axle.position / (0.7 * STEPS[scale])).floor().as_i64vec2() & 0xff_ffff;
        let heading = (node.axle.heading.rem_euclid(TAU) / TAU * HEADINGS[scale]) as u64;
        let gear = node.arrival.map_or(2, |arc| arc.direction as u64);
        Cell((at.x as u64) << 40 | (at.y as u64) << 16 | heading << 3 | gear << 1 | scale as u64)
    }
}
