//! The search for a way out: weighted Hybrid A* over position, heading and gear, with arcs as motion
//! primitives. It advances by a count of steps, so that it can span ticks, and smooths its result.
//!
//! ```text
//! g = the time of the drive, at the speeds that grade and grip allow + gear changes + grazing   (seconds)
//! f = g + the time yet to be lost in gaining speed + w₁ · the flood's distance + w₂ · the turn onto its way
//! ```

mod field;
mod flood;
mod smooth;

use std::cmp::Reverse;
use std::collections::hash_map::{DefaultHasher, Entry};
use std::collections::{BinaryHeap, HashMap};
use std::f32::consts::{FRAC_PI_2, TAU};
use std::hash::{BuildHasherDefault, Hash, Hasher};

pub use field::Field;
use flood::Flood;
use glam::IVec2;

use super::chassis::Direction;
use super::lane::Goal;
use super::leg::{Leg, Waypoint};
use super::surroundings::AMPLE_ROOM;
use super::traction::Footing;
use crate::geometry::{Pose, Rectangle, wrap_angle};
use crate::track::{Place, Track};

/// The estimate counts on these speeds on a good road, in m/s: straight on, and at full lock.
const CRUISING: f32 = 20.0;
const TURNING: f32 = 8.0;
/// In m/s², and the metres of good road over which a car's speed is judged.
const MOST_ACCELERATION: f32 = 10.0;
const GETTING_AWAY: f32 = 30.0;
/// The seconds that it costs to change gear, and to turn the wheel from straight to full lock.
const GEAR_CHANGE: f32 = 0.3;
const STEERING: f32 = 0.07;
/// The seconds per metre that it costs to graze something, and the room in metres from which that is free.
const GRAZING: f32 = 0.4;
const COMFORTABLE_ROOM: f32 = 0.7;
/// Trusting the estimate more than it deserves finds a nearly best plan much sooner. The estimate
/// knows nothing of shunting, so a search that drags on starts again, and sets more store by turning.
const ROUNDS: [Round; 3] = [
    Round { steps: 3_000, greed: 1.2, turning_greed: 1.2 },
    Round { steps: 5_000, greed: 1.5, turning_greed: 3.0 },
    Round { steps: 25_000, greed: 2.0, turning_greed: 8.0 },
];
/// The share of full lock that plans use; the rest is for correcting.
const LOCK_SHARE: f32 = 0.94;
/// Cells are as fine as the steps from them are short, so that every step leaves its cell.
const IN_A_TIGHT_SPOT: Resolution = Resolution { step_m: 0.35, cell_m: 0.18, headings: 240.0 };
const IN_THE_OPEN: Resolution = Resolution { step_m: 1.4, cell_m: 0.9, headings: 72.0 };
/// A step into something is cut short to within this.
const SHORTEST_STEP: f32 = 0.04;
/// The flood fills this many cells in the time that one pose takes.
const CELLS_PER_STEP: usize = 8;

struct Resolution {
    step_m: f32,
    cell_m: f32,
    /// In a whole turn.
    headings: f32,
}

struct Round {
    steps: usize,
    greed: f32,
    turning_greed: f32,
}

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
    /// In seconds, and in m/s.
    cost: f32,
    speed: f32,
    /// The seconds that it will lose against a car that sets off from here.
    lag: f32,
    /// How it was reached; none for the start.
    arrival: Option<Arc>,
}

#[derive(Clone, Copy, Debug)]
struct Arc {
    from: usize,
    direction: Direction,
    curvature: f32,
    length: f32,
    friction: f32,
    /// Whether it ends where the car can go no further.
    is_cut_short: bool,
}

/// Poses that count as the same: of each, only the cheapest is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cell {
    position: IVec2,
    heading: u8,
    /// The gear, and whether the step was cut short.
    arrival: Option<(Direction, bool)>,
    is_in_the_open: bool,
}

#[derive(Clone, Debug)]
pub struct Search {
    field: Field,
    flood: Flood,
    goal: Goal,
    nodes: Vec<Node>,
    /// By estimated total cost in milliseconds.
    open: BinaryHeap<Reverse<(u32, usize)>>,
    cheapest: HashMap<Cell, f32, BuildHasherDefault<DefaultHasher>>,
    /// An index into [`ROUNDS`], and the poses tried in it.
    round: usize,
    steps: usize,
    /// What lies near the pose that is being expanded.
    nearby: Vec<Rectangle>,
}

impl Search {
    pub fn new(track: &Track, field: Field, goal: Goal, axle: Pose, place: Place) -> Search {
        let start = Node {
            axle,
            place,
            room: field.room(axle, &field.solids),
            cost: 0.0,
            speed: 0.0,
            lag: 0.0,
            arrival: None,
        };
        Search {
            flood: Flood::new(track, &field, &goal, field.chassis.footprint(axle).centre),
            field,
            goal,
            nodes: vec![start],
            open: BinaryHeap::from([Reverse((0, 0))]),
            cheapest: HashMap::default(),
            round: 0,
            steps: 0,
            nearby: Vec::new(),
        }
    }

    /// Tries up to `steps` more poses.
    pub fn advance(&mut self, track: &Track, steps: usize) -> Outcome {
        let cells_left = self.flood.advance(track, steps * CELLS_PER_STEP);
        for _ in 0..cells_left / CELLS_PER_STEP {
            let is_hopeful = self.flood.has_reached_car() && self.count_step();
            let Some(Reverse((_, index))) = self.open.pop().filter(|_| is_hopeful) else {
                return Outcome::NoWay;
            };
            let node = self.nodes[index];
            if self.is_out(track, &node) {
                return Outcome::Found(smooth::smoothed(self.legs_to(index), &self.field));
            }
            if self.cheapest.get(&Cell::of(&node)).is_none_or(|&cost| node.cost + node.lag <= cost)
            {
                self.expand(track, index);
            }
        }
        Outcome::Unfinished
    }

    /// Returns whether there was a step left.
    fn count_step(&mut self) -> bool {
        self.steps += 1;
        if self.steps > ROUNDS[self.round].steps && self.round + 1 < ROUNDS.len() {
            (self.round, self.steps) = (self.round + 1, 0);
            self.nodes.truncate(1);
            self.cheapest.clear();
            self.open.clear();
            self.open.push(Reverse((0, 0)));
        }
        self.steps <= ROUNDS[self.round].steps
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
        let length = node.resolution().step_m;
        self.field.gather_near(node.axle, length, &mut self.nearby);
        let lock = LOCK_SHARE * self.field.chassis.tightest;
        let footing =
            self.field.traction.footing(track, &self.field.chassis, node.axle, node.place);
        for direction in Direction::BOTH {
            let is_cruising = direction == Direction::Forward && node.is_in_the_open();
            let shares: &[f32] =
                if is_cruising { &[1.0, 0.4, 0.0, -0.4, -1.0] } else { &[1.0, 0.0, -1.0] };
            for share in shares {
                let arc = Arc {
                    from,
                    direction,
                    curvature: share * lock,
                    length,
                    friction: footing.least_friction,
                    is_cut_short: false,
                };
                if let Some(next) = self.drive(track, &node, arc, footing) {
                    self.offer(next);
                }
            }
        }
    }

    /// Where an arc leads, cut short where the car no longer fits.
    fn drive(&self, track: &Track, node: &Node, mut arc: Arc, footing: Footing) -> Option<Node> {
        let Arc { direction, curvature, .. } = arc;
        let (mut axle, mut room, mut length) = (node.axle, node.room, 0.0);
        let mut stride = if room < AMPLE_ROOM {
            arc.length.min(2.0 * IN_A_TIGHT_SPOT.step_m)
        } else {
            arc.length
        };
        while length + stride < arc.length + SHORTEST_STEP && stride > SHORTEST_STEP {
            let next = axle.advanced(direction.sign() * stride, curvature);
            match self.field.room_after(room, next, &self.nearby) {
                Some(left) => (axle, room, length) = (next, left, length + stride),
                None => arc.is_cut_short = true,
            }
            stride *= if arc.is_cut_short { 0.5 } else { 1.0 };
        }
        arc.length = Some(length).filter(|&length| length > 0.0)?;
        let place = track.locate(axle.position, node.place.segment);
        let (chassis, slowness) = (&self.field.chassis, flood::slowness(track, place));
        let grip = self.field.effort * chassis.grip * footing.least_friction;
        let before = node.arrival.filter(|before| before.direction == direction);
        let (entry, change) = match before {
            Some(it) => {
                (node.speed, STEERING * (it.curvature - curvature).abs() / chassis.tightest)
            }
            None => (0.0, GEAR_CHANGE + 0.5 * node.speed / grip),
        };
        let spare = self.field.traction.spare(footing, direction, before.is_none());
        let gained = entry * entry + 2.0 * length * spare.min(MOST_ACCELERATION);
        let most =
            if direction == Direction::Reverse { self.field.reverse_speed } else { f32::MAX };
        let speed = (gained > 0.0).then(|| gained.min(grip / curvature.abs()).sqrt().min(most))?;
        let grazing = GRAZING * (1.0 - room / COMFORTABLE_ROOM).max(0.0);
        let cost = node.cost + length * (2.0 / (entry.min(speed) + speed) + grazing) + change;
        let to_get_away = |speed: f32| {
            let squared = speed * speed + 2.0 * MOST_ACCELERATION * GETTING_AWAY / slowness;
            (squared.sqrt() - speed) * slowness / MOST_ACCELERATION
        };
        let lag = match direction {
            Direction::Forward => to_get_away(speed) - to_get_away(0.0),
            Direction::Reverse => GEAR_CHANGE + 0.5 * speed / grip,
        };
        Some(Node { axle, place, room, cost, speed, lag, arrival: Some(arc) })
    }

    fn offer(&mut self, node: Node) {
        match self.cheapest.entry(Cell::of(&node)) {
            Entry::Occupied(known) if *known.get() <= node.cost + node.lag => return,
            entry => drop(entry.insert_entry(node.cost + node.lag)),
        }
        let total = node.cost + node.lag + self.estimate(&node);
        self.open.push(Reverse(((1000.0 * total) as u32, self.nodes.len())));
        self.nodes.push(node);
    }

    /// The time still to go: the flood's way, and the turn onto it.
    fn estimate(&self, node: &Node) -> f32 {
        let (distance, way) = self.flood.way_from(self.field.chassis.footprint(node.axle).centre);
        let turn = way.map_or(0.0, |way| wrap_angle(way - node.axle.heading).abs());
        let turning =
            (turn / TURNING - turn.min(FRAC_PI_2).sin() / CRUISING) / self.field.chassis.tightest;
        let Round { greed, turning_greed, .. } = ROUNDS[self.round];
        greed * distance / CRUISING + turning_greed * turning
    }

    fn legs_to(&self, mut index: usize) -> Vec<Leg> {
        let mut arcs = Vec::new();
        while let Some(arc) = self.nodes[index].arrival {
            arcs.push(arc);
            index = arc.from;
        }
        arcs.reverse();
        let waypoints = |&Arc { from, direction, curvature, length, friction, .. }: &Arc| {
            let start = self.nodes[from].axle;
            let count = (length / IN_A_TIGHT_SPOT.step_m).round().max(1.0);
            let length = length / count;
            (0..count as u32).map(move |step| {
                let pose = start.advanced(direction.sign() * step as f32 * length, curvature);
                Waypoint { pose, curvature, length, friction }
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
    fn resolution(&self) -> Resolution {
        if self.is_in_the_open() { IN_THE_OPEN } else { IN_A_TIGHT_SPOT }
    }

    fn is_in_the_open(&self) -> bool {
        self.room > COMFORTABLE_ROOM
    }
}

impl Cell {
    fn of(node: &Node) -> Cell {
        let Resolution { cell_m, headings, .. } = node.resolution();
        Cell {
            position: (node.axle.position / cell_m).floor().as_ivec2(),
            heading: (node.axle.heading.rem_euclid(TAU) / TAU * headings) as u8,
            arrival: node.arrival.map(|arc| (arc.direction, arc.is_cut_short)),
            is_in_the_open: node.is_in_the_open(),
        }
    }
}

impl Hash for Cell {
    /// One word hashes much sooner than several, and the rest seldom tells two cells apart.
    fn hash<H: Hasher>(&self, state: &mut H) {
        let IVec2 { x, y } = self.position;
        state.write_i64(i64::from(x) << 36 ^ i64::from(y) << 8 ^ i64::from(self.heading));
    }
}
