//! A track's barriers and pit walls as straight edges, in the order in which a car passes them.

use std::sync::Arc;

use crate::geometry::{Edge, Side};
use crate::track::{Place, Track};

/// No edge is longer along the road than this, in metres, or further than this from a curved wall.
const LONGEST_EDGE: f32 = 8.0;
const MOST_BULGE: f32 = 0.02;
/// The list runs this far beyond both ends of the lap, so that any stretch is one slice of it.
const OVERLAP: f32 = 300.0;

#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub edge: Edge,
    /// From the start line.
    distance: f32,
}

#[derive(Clone, Debug)]
pub struct Walls(Arc<[Wall]>);

impl Walls {
    pub fn new(track: &Track) -> Walls {
        let mut lap = Vec::new();
        for segment in 0..track.segments().len() {
            for side in Side::BOTH {
                add_barrier(track, segment, side, &mut lap);
                add_pit_wall(track, segment, side, &mut lap);
            }
        }
        lap.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let laps = [-track.length(), 0.0, track.length()].into_iter().flat_map(|shift| {
            lap.iter().map(move |wall| Wall { distance: wall.distance + shift, ..*wall })
        });
        let kept = -OVERLAP..track.length() + OVERLAP;
        Walls(laps.filter(|wall| kept.contains(&wall.distance)).collect())
    }

    /// The walls beside a stretch of the centre line.
    pub fn between(&self, from: f32, to: f32) -> &[Wall] {
        let index = |distance: f32| self.0.partition_point(|wall| wall.distance < distance);
        &self.0[index(from - 0.5 * LONGEST_EDGE)..index(to + 0.5 * LONGEST_EDGE)]
    }
}

fn add_barrier(track: &Track, segment: usize, side: Side, walls: &mut Vec<Wall>) {
    const LEAST_STEP: f32 = 0.3;
    let each = &track.segments()[segment];
    let point = |segment: usize, along: f32| {
        let place = Place { segment, along, offset: 0.0 };
        let offset = side.sign() * track.to_barrier(place, side);
        track.pose(Place { offset, ..place }).position
    };
    // A verge that is wider than its curve's radius has no barrier of its own. Its neighbours' cross.
    let is_folded = |segment: usize| {
        let (place, curvature) =
            (Place { segment, ..Place::default() }, track.segments()[segment].curvature);
        side.sign() * curvature * track.to_barrier(place, side) > 1.0
    };
    if is_folded(segment) {
        return;
    }
    let start = track.distance(Place { segment, ..Place::default() });
    let stretch = 1.0 + each.curvature.abs() * track.to_barrier(track.place(start, 0.0), side);
    let longest = (8.0 * MOST_BULGE / (each.curvature.abs() * stretch)).sqrt().min(LONGEST_EDGE);
    let count = (each.length / longest).ceil();
    for piece in 0..count as usize {
        let [from, to] = [piece, piece + 1].map(|end| end as f32 * each.length / count);
        let edge = Edge { from: point(segment, from), to: point(segment, to) };
        walls.push(Wall { edge, distance: start + 0.5 * (from + to) });
    }
    // Where the verge's width jumps, the step is a wall across the way.
    let next = (segment + 1) % track.segments().len();
    let step = Edge { from: point(segment, each.length), to: point(next, 0.0) };
    if step.span().length() > LEAST_STEP && !is_folded(next) {
        walls.push(Wall { edge: step, distance: start + each.length });
    }
}

fn add_pit_wall(track: &Track, segment: usize, side: Side, walls: &mut Vec<Wall>) {
    let Some(outline) = track.pit_wall(segment, side) else { return };
    let [front, left, rear, right] = outline.edges();
    let (segments, start) =
        (track.segments(), track.distance(Place { segment, ..Place::default() }));
    let length = segments[segment].length;
    let count = (length / LONGEST_EDGE).ceil();
    for piece in 0..count as usize {
        let [from, to] = [piece, piece + 1].map(|end| end as f32 / count);
        for face in [right, Edge { from: left.to, to: left.from }] {
            let edge = Edge { from: face.at(from), to: face.at(to) };
            walls.push(Wall { edge, distance: start + 0.5 * (from + to) * length });
        }
    }
    let ends = [(rear, segment + segments.len() - 1, start), (front, segment + 1, start + length)];
    for (edge, neighbour, distance) in ends {
        if !segments[neighbour % segments.len()].has_pit_wall(side) {
            walls.push(Wall { edge, distance });
        }
    }
}
