//! A track as coloured faces, in short slices across it.

use std::ops::Range;

use glam::Vec3;

use super::canvas::{Colour, Face};
use crate::geometry::{Edge, Side, lerp};
use crate::track::{Place, Strip, Style, Track};

pub const SKY: Colour = [150, 195, 240];
/// All that lies beyond the barriers.
pub const LAND: Colour = [40, 84, 48];
pub const ROAD: Colour = [84, 86, 92];
const WALL: Colour = [255, 245, 235];
const GRASS: Colour = [86, 150, 66];
const SAND: Colour = [205, 180, 120];
const DIRT_ROAD: Colour = [130, 96, 66];
const PAVED_VERGE: Colour = [122, 126, 136];
const KERB: [Colour; 2] = [[210, 50, 45], [245, 245, 245]];

/// A track's layout does not tell how high its barriers are. In metres.
const BARRIER_HEIGHT: f32 = 1.0;
/// A slice is at most this many metres long, and turns by at most this many radians.
const LONGEST_SLICE: f32 = 8.0;
const MOST_TURN: f32 = 0.08;
/// A narrower gap in a barrier, in metres, is not worth drawing.
const LEAST_GAP: f32 = 0.05;

#[derive(Debug)]
pub struct Scenery {
    /// In driving order.
    slices: Vec<Slice>,
    /// Those of each segment.
    of_segment: Vec<Range<usize>>,
}

#[derive(Debug, Default)]
pub struct Slice {
    /// Of a ball that holds all its ground.
    pub centre: Vec3,
    pub radius: f32,
    pub faces: Vec<Face>,
    /// The feet of all its walls, seen from above.
    pub walls: Vec<Edge>,
    /// Right, then left.
    barriers: [Line; 2],
}

/// Cuts one slice.
struct Cutter<'a> {
    track: &'a Track,
    segment: usize,
    /// How far along the segment it begins and ends, from 0 to 1.
    shares: [f32; 2],
    kerb: Colour,
}

/// A line along a slice.
type Line = [Vec3; 2];

impl Scenery {
    pub fn new(track: &Track) -> Scenery {
        let levels = track.segments().iter().map(|segment| segment.road.height[0]);
        let lowest = levels.fold(f32::INFINITY, f32::min);
        let (mut slices, mut of_segment) = (Vec::new(), Vec::new());
        for (segment, each) in track.segments().iter().enumerate() {
            let per_metre = LONGEST_SLICE.recip().max(each.curvature.abs() / MOST_TURN);
            let count = (each.length * per_metre).ceil().max(1.0) as usize;
            of_segment.push(slices.len()..slices.len() + count);
            for index in 0..count {
                let shares = [index, index + 1].map(|end| end as f32 / count as f32);
                let kerb = KERB[slices.len() % 2];
                slices.push(Cutter { track, segment, shares, kerb }.slice(lowest));
            }
        }
        for index in 0..slices.len() {
            let next = slices[(index + 1) % slices.len()].barriers;
            slices[index].close_gaps_to(next);
        }
        Scenery { slices, of_segment }
    }

    /// The slices within `reach` metres of a distance, along the centre line. Another part of the lap
    /// may cross this one on the same level, and its walls do not stand in the way.
    pub fn near(&self, track: &Track, distance: f32, reach: f32) -> impl Iterator<Item = &Slice> {
        let segments = track.segments_near(track.place(distance, 0.0), reach);
        segments.flat_map(|segment| &self.slices[self.of_segment[segment].clone()])
    }
}

impl Slice {
    /// Where a verge suddenly changes its width, the barrier runs across.
    fn close_gaps_to(&mut self, next: [Line; 2]) {
        for (own, next) in self.barriers.into_iter().zip(next) {
            self.walls.push(from_above([own[1], next[0]]));
            if own[1].distance(next[0]) > LEAST_GAP {
                self.faces.push(upright([own[1], next[0]], BARRIER_HEIGHT));
            }
        }
    }

    fn add_wall(&mut self, foot: Line, height: f32) {
        self.faces.push(upright(foot, height));
        self.walls.push(from_above(foot));
    }
}

impl Cutter<'_> {
    /// The land falls from the barriers to the level of `lowest`, which makes the hills.
    fn slice(&self, lowest: f32) -> Slice {
        let segment = &self.track.segments()[self.segment];
        let (half, mut slice) = (segment.half_width(), Slice::default());
        let is_dirt = self.track.surface(segment.road.surface).name.contains("dirt");
        let road = self.edges(&segment.road, [[-half; 2], [half; 2]]);
        slice.faces.push(between(road[0], road[1], if is_dirt { DIRT_ROAD } else { ROAD }));
        slice.barriers = Side::BOTH.map(|side| {
            let (mut inner, mut foot) = ([side.sign() * half; 2], road[side as usize]);
            for strip in &segment.verge(side).strips {
                let outer =
                    [0, 1].map(|end| inner[end] + side.sign() * strip.width_at(self.shares[end]));
                let offsets = if side == Side::Left { [inner, outer] } else { [outer, inner] };
                let edges = self.edges(strip, offsets);
                foot = edges[side as usize];
                self.add_strip(strip, edges[1 - side as usize], foot, &mut slice);
                inner = outer;
            }
            slice.add_wall(foot, BARRIER_HEIGHT);
            if foot[0].z > lowest + BARRIER_HEIGHT {
                slice.faces.push(between(foot, foot.map(|it| it.with_z(lowest)), LAND));
            }
            foot
        });
        slice.centre = road[0][0].midpoint(road[1][1]);
        let reaches = slice.barriers.as_flattened().iter().map(|it| it.distance(slice.centre));
        slice.radius = reaches.fold(0.0, f32::max);
        slice
    }

    fn add_strip(&self, strip: &Strip, inner: Line, outer: Line, slice: &mut Slice) {
        let top = match strip.style {
            Style::Flat => between(inner, outer, self.verge_colour(strip)),
            Style::Kerb(height) => between(inner, raised(outer, height), self.kerb),
            Style::Wall(height) => {
                for foot in [inner, outer, [inner[0], outer[0]], [inner[1], outer[1]]] {
                    slice.add_wall(foot, height);
                }
                between(raised(inner, height), raised(outer, height), WALL)
            }
        };
        slice.faces.push(top);
    }

    /// A strip's right and left edge, from their offsets at the slice's two ends.
    fn edges(&self, strip: &Strip, offsets: [[f32; 2]; 2]) -> [Line; 2] {
        let (segment, length) = (self.segment, self.track.segments()[self.segment].length);
        offsets.map(|edge| {
            [0, 1].map(|end| {
                let (share, offset) = (self.shares[end], edge[end]);
                let across = offset - offsets[0][end];
                let level = lerp(strip.height, share) + across * lerp(strip.slope, share);
                let place = Place { segment, along: share * length, offset };
                self.track.pose(place).position.extend(level)
            })
        })
    }

    fn verge_colour(&self, strip: &Strip) -> Colour {
        let name = self.track.surface(strip.surface).name.to_lowercase();
        if name.contains("grass") {
            GRASS
        } else if ["sand", "dirt", "gravel"].iter().any(|loose| name.contains(loose)) {
            SAND
        } else {
            PAVED_VERGE
        }
    }
}

/// A wall that stands on a line, shaded by its direction so that its bends show.
fn upright(foot: Line, height: f32) -> Face {
    let run = (foot[1] - foot[0]).normalize_or_zero();
    between(foot, raised(foot, height), shaded(WALL, 0.9 - 0.2 * run.x.abs()))
}

pub fn between(one: Line, other: Line, colour: Colour) -> Face {
    Face::new([one[0], one[1], other[1], other[0]], colour)
}

pub fn shaded(colour: Colour, light: f32) -> Colour {
    colour.map(|part| (f32::from(part) * light) as u8)
}

fn from_above([from, to]: Line) -> Edge {
    Edge { from: from.truncate(), to: to.truncate() }
}

fn raised(line: Line, height: f32) -> Line {
    line.map(|end| end + height * Vec3::Z)
}
