//! A flood fill of the free space from the far end of the lane. It ignores heading, and tells the
//! search which way leads out and how long that is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};

use super::field::{BEHIND, BEYOND, Field};
use crate::driver::recovery::lane::Goal;
use crate::geometry::{Rectangle, Side};
use crate::track::{Place, Track};

/// The side of a cell, in metres.
const CELL: f32 = 1.0;
/// The grid reaches no further from the car than this, in metres.
const MOST_REACH: f32 = 160.0;
/// A cell is closed if a solid is this near its middle, in metres: about half a car's width, and
/// enough to keep the flood from slipping through a wall.
const BODY_RADIUS: f32 = 0.8;
/// The flood starts this far short of the field's end, and goes this far beyond the car.
const SHORT_OF_END: f32 = 10.0;
const BEYOND_CAR: f32 = 15.0;
/// The way from a cell points at the cell this many further on.
const LOOK_AHEAD: usize = 6;
const NEIGHBOURS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

#[derive(Clone, Copy, Debug)]
struct Cell {
    /// In metres of good road; negative where the body does not fit.
    distance: f32,
    next: u32,
    /// A segment of the track near it.
    segment: u32,
}

#[derive(Clone, Debug)]
pub struct Flood {
    corner: Vec2,
    size: IVec2,
    cells: Vec<Cell>,
    /// By distance in centimetres.
    front: BinaryHeap<Reverse<(u32, u32)>>,
    /// How far the front has come, and how far it had when it reached the car.
    level: f32,
    at_car: Option<f32>,
    car: Vec2,
    origin: f32,
}

/// How many times as long a metre of the ground at a place takes as one of its road.
pub fn slowness(track: &Track, place: Place) -> f32 {
    /// Sand, which drags with a tenth of the car's weight, takes half as long again.
    const PER_ROLLING_RESISTANCE: f32 = 5.0;
    let (ground, road) =
        (track.ground(place).surface, track.surface(track.segment(place).road.surface));
    let drag = (ground.rolling_resistance - road.rolling_resistance).max(0.0);
    (road.friction / ground.friction).clamp(1.0, 9.0).sqrt() + PER_ROLLING_RESISTANCE * drag
}

impl Flood {
    pub fn new(track: &Track, field: &Field, goal: &Goal, car: Vec2) -> Flood {
        let corners = field.solids.iter().flat_map(Rectangle::corners);
        let (least, most) =
            corners.fold((car, car), |(least, most), at| (least.min(at), most.max(at)));
        let (corner, far_corner) = (least.max(car - MOST_REACH), most.min(car + MOST_REACH));
        let size = ((far_corner - corner) / CELL).as_ivec2() + 1;
        let unreached = Cell { distance: f32::INFINITY, next: u32::MAX, segment: 0 };
        let mut flood = Flood {
            corner,
            size,
            cells: vec![unreached; size.element_product() as usize],
            front: BinaryHeap::new(),
            level: 0.0,
            at_car: None,
            car,
            origin: goal.origin,
        };
        field.solids.iter().for_each(|solid| flood.close_around(solid));
        flood.start(track, goal);
        flood
    }

    /// Fills up to `count` cells, and returns how many of them it did not need.
    pub fn advance(&mut self, track: &Track, mut count: usize) -> usize {
        while count > 0 && self.at_car.is_none_or(|at_car| self.level < at_car + BEYOND_CAR) {
            let Some(Reverse((centimetres, index))) = self.front.pop() else { break };
            if centimetres <= (100.0 * self.cells[index as usize].distance) as u32 {
                self.spread(track, index);
                count -= 1;
            }
        }
        count
    }

    pub fn has_reached_car(&self) -> bool {
        self.at_car.is_some()
    }

    /// How far it is from a point, and in which direction the way leads, if the flood has been there.
    pub fn way_from(&self, point: Vec2) -> (f32, Option<f32>) {
        let here = self.cell_of(point);
        let is_wet =
            |&index: &u32| (0.0..f32::INFINITY).contains(&self.cells[index as usize].distance);
        let near = std::iter::once((0, 0)).chain(NEIGHBOURS);
        let Some(index) = near.filter_map(|step| self.index(here + IVec2::from(step))).find(is_wet)
        else {
            return (self.level + BEYOND_CAR, None);
        };
        let onwards =
            |&index: &u32| Some(self.cells[index as usize].next).filter(|&next| next != u32::MAX);
        let ahead =
            std::iter::successors(Some(index), onwards).take(LOOK_AHEAD).last().unwrap_or(index);
        let way = (self.middle(ahead) - self.middle(index)).normalize_or_zero();
        let distance = self.cells[index as usize].distance + way.dot(self.middle(index) - point);
        (distance, (ahead != index).then(|| way.to_angle()))
    }

    fn close_around(&mut self, solid: &Rectangle) {
        let reach = Vec2::new(solid.reach(Vec2::X), solid.reach(Vec2::Y)) + BODY_RADIUS;
        let (from, to) = (self.cell_of(solid.centre - reach), self.cell_of(solid.centre + reach));
        for at in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| IVec2::new(x, y))) {
            let middle = self.corner + CELL * (at.as_vec2() + 0.5);
            if let Some(index) = self.index(at)
                && solid.nearest(middle).distance_squared(middle) < BODY_RADIUS * BODY_RADIUS
            {
                self.cells[index as usize].distance = -1.0;
            }
        }
    }

    fn start(&mut self, track: &Track, goal: &Goal) {
        let place = track.place(goal.origin + goal.past.max(0.0) + BEYOND - SHORT_OF_END, 0.0);
        let [right, left] = goal.lane.bounds(track, place);
        for step in 0..=(2.0 * (left - right) / CELL) as u32 {
            let point =
                track.pose(Place { offset: right + 0.5 * CELL * step as f32, ..place }).position;
            if let Some(index) = self.index(self.cell_of(point)) {
                self.wet(
                    index,
                    Cell { distance: 0.0, next: u32::MAX, segment: place.segment as u32 },
                );
            }
        }
    }

    fn spread(&mut self, track: &Track, index: u32) {
        let (cell, middle) = (self.cells[index as usize], self.middle(index));
        let place = track.locate(middle, cell.segment as usize);
        self.level = cell.distance;
        if self.at_car.is_none() && middle.distance(self.car) < 1.5 * CELL {
            self.at_car = Some(cell.distance);
        }
        // The field's walls end somewhere, and the flood must not run round their ends.
        let is_outside = place.offset.abs() > track.to_barrier(place, Side::of(place.offset));
        if is_outside || track.gap(self.origin, track.distance(place)) < -BEHIND {
            return;
        }
        let (here, per_cell) = (self.cell_of(middle), CELL * slowness(track, place));
        for step in NEIGHBOURS.map(IVec2::from) {
            if let Some(neighbour) = self.index(here + step) {
                let distance = cell.distance + per_cell * step.as_vec2().length();
                self.wet(neighbour, Cell { distance, next: index, segment: place.segment as u32 });
            }
        }
    }

    fn wet(&mut self, index: u32, cell: Cell) {
        if cell.distance < self.cells[index as usize].distance {
            self.cells[index as usize] = cell;
            self.front.push(Reverse(((100.0 * cell.distance) as u32, index)));
        }
    }

    fn cell_of(&self, point: Vec2) -> IVec2 {
        ((point - self.corner) / CELL).floor().as_ivec2()
    }

    fn index(&self, at: IVec2) -> Option<u32> {
        (at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all())
            .then(|| (at.y * self.size.x + at.x) as u32)
    }

    fn middle(&self, index: u32) -> Vec2 {
        let at = IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x);
        self.corner + CELL * (at.as_vec2() + 0.5)
    }
}
