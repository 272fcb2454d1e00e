//! The Frenet frame of a route, with a smooth line along either side of the road. Positions in it are
//! `along` (s), in metres of the route's own line, and `lateral` (d), in metres to the left of that.
//! Beside a route of curvature κ a car covers (1 − κ·d) metres for each metre of s.

use glam::Vec2;

use crate::driver::envelope::{Envelope, PathPoint};
use crate::driver::plan::{Corridor, Line, Mark, Route, quickest_offsets};
use crate::geometry::{Side, lerp, wrap_angle};
use crate::track::Track;

/// A side line may swing over this share of the road, but at least over so many metres.
const BAND_SHARE: f32 = 0.12;
const LEAST_BAND: f32 = 1.1;
/// Side lines are not rehearsed, so they stay this much further from the edges, in metres.
const EDGE_MARGIN: f32 = 0.3;
/// A path may go this many metres beyond the outermost of the three lines.
const LEEWAY: f32 = 0.1;
/// The steepest angle that a side line is taken to make with the route.
const STEEPEST: f32 = 0.8;

/// Where a line is, abreast of a point of the route.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrenetState {
    pub lateral: f32,
    /// The tangent of its angle to the route.
    pub slope: f32,
    pub point: PathPoint,
}

/// All that is known across the road at one point of the route.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrossSection {
    /// The route's own point, and the right and left side line.
    pub point: PathPoint,
    pub sides: [FrenetState; 2],
    /// The least and the greatest `lateral` for the centre of gravity.
    pub room: [f32; 2],
    /// The share of the ground's friction that has been found usable.
    pub grip_factor: f32,
    /// The route's highest speed, and its usual one.
    pub speed_limit: f32,
    pub expected: f32,
}

#[derive(Clone, Debug)]
pub struct FrenetFrame {
    posts: Vec<Post>,
    length: f32,
}

/// What a frame adds to one station of its route.
#[derive(Clone, Copy, Debug)]
struct Post {
    along: f32,
    sides: [FrenetState; 2],
    room: [f32; 2],
}

impl FrenetFrame {
    /// With side lines that follow the edges of the road as smoothly as they can.
    pub fn with_side_lines(
        track: &Track,
        line: &Line,
        corridor: &Corridor,
        envelope: &Envelope,
    ) -> FrenetFrame {
        let sides = Side::BOTH.map(|side| {
            let band = side_band(track, corridor, side, envelope.spec.size.y);
            Line::new(track, &envelope.spec, &band, &quickest_offsets(track, &band, envelope, 0))
        });
        FrenetFrame::new(line, |index| {
            let sides = sides.each_ref().map(|side| state_of(side, line, index));
            let [right, left] =
                corridor.gates[index].limits.map(|limit| limit - line.stations[index].offset);
            let lines = [sides[0].lateral.min(0.0) - LEEWAY, sides[1].lateral.max(0.0) + LEEWAY];
            (sides, [lines[0].min(right), lines[1].max(left)])
        })
    }

    /// With side lines that run parallel to the route, as far as the corridor has room for them.
    pub fn with_parallels(line: &Line, corridor: &Corridor, apart: f32) -> FrenetFrame {
        let room = |index: usize| {
            let [right, left] =
                corridor.gates[index].limits.map(|limit| limit - line.stations[index].offset);
            [right.min(0.0), left.max(0.0)]
        };
        let widths = [0, 1].map(|side| taper(line, |index| room(index)[side].abs().min(apart)));
        FrenetFrame::new(line, |index| {
            let (station, around) =
                (&line.stations[index], [line.previous(index), index, line.next(index)]);
            let sides = Side::BOTH.map(|side| {
                let [before, lateral, after] =
                    around.map(|at| side.sign() * widths[side as usize][at]);
                let curvature = station.point.curvature / stretch(station.point.curvature, lateral)
                    + (before - 2.0 * lateral + after) / station.length.powi(2);
                let slope = 0.5 * (after - before) / station.length;
                FrenetState { lateral, slope, point: PathPoint { curvature, ..station.point } }
            });
            let [right, left] = room(index);
            (sides, [right.min(sides[0].lateral), left.max(sides[1].lateral)])
        })
    }

    /// `across` gives the side lines and the room at each station.
    fn new(line: &Line, across: impl Fn(usize) -> ([FrenetState; 2], [f32; 2])) -> FrenetFrame {
        let mut frenet =
            FrenetFrame { posts: Vec::with_capacity(line.stations.len()), length: 0.0 };
        for (index, station) in line.stations.iter().enumerate() {
            let (sides, room) = across(index);
            frenet.posts.push(Post { along: frenet.length, sides, room });
            frenet.length += station.length;
        }
        frenet
    }

    pub fn along(&self, line: &Line, mark: Mark) -> f32 {
        self.posts[mark.index].along + mark.share * line.stations[mark.index].length
    }

    /// The shorter way from one `along` to another: negative when it lies behind.
    pub fn gap(&self, from: f32, to: f32) -> f32 {
        (to - from + 0.5 * self.length).rem_euclid(self.length) - 0.5 * self.length
    }

    pub fn room(&self, mark: Mark) -> [f32; 2] {
        self.posts[mark.index].room
    }

    pub fn section(&self, route: &Route, mark: Mark) -> CrossSection {
        let Route { line, profile } = route;
        let (here, next) = (&self.posts[mark.index], &self.posts[line.next(mark.index)]);
        CrossSection {
            point: line.point(mark),
            sides: [0, 1].map(|side| here.sides[side].towards(&next.sides[side], mark.share)),
            room: [0, 1].map(|side| lerp([here.room[side], next.room[side]], mark.share)),
            grip_factor: profile.corrections[mark.index].grip,
            speed_limit: line.between(mark, |index| profile.speed_limit[index]),
            expected: profile.expected[mark.index],
        }
    }
}

impl FrenetState {
    /// The line that lies a share of the way from this one to another.
    #[inline]
    pub fn towards(&self, other: &FrenetState, share: f32) -> FrenetState {
        let mix = |figure: fn(&PathPoint) -> f32| {
            lerp([figure(&self.point), figure(&other.point)], share)
        };
        FrenetState {
            lateral: lerp([self.lateral, other.lateral], share),
            slope: lerp([self.slope, other.slope], share),
            point: PathPoint {
                curvature: mix(|point| point.curvature),
                tightening: mix(|point| point.tightening),
                dip: mix(|point| point.dip),
                bank: mix(|point| point.bank),
                friction: mix(|point| point.friction),
                ..self.point
            },
        }
    }
}

/// The metres driven, `lateral` of a line with some curvature, for each metre of that line.
#[inline]
pub fn stretch(curvature: f32, lateral: f32) -> f32 {
    (1.0 - curvature * lateral).clamp(0.4, 2.5)
}

/// A width at each station that stays about within `most`, and changes gently.
fn taper(line: &Line, most: impl Fn(usize) -> f32) -> Vec<f32> {
    const SLOPE: f32 = 0.2;
    const SMOOTHING_ROUNDS: usize = 8;
    let count = line.stations.len();
    let mut widths: Vec<f32> = (0..count).map(most).collect();
    // Twice round the lap each way, so that the start line is no seam.
    for index in (0..2 * count).chain((0..2 * count).rev()).map(|index| index % count) {
        let beside = widths[line.previous(index)].min(widths[line.next(index)]);
        widths[index] = widths[index].min(beside + SLOPE * line.spacing);
    }
    for _ in 0..SMOOTHING_ROUNDS {
        let mean = |at: usize| {
            0.25 * (widths[line.previous(at)] + widths[line.next(at)]) + 0.5 * widths[at]
        };
        widths = (0..count).map(mean).collect();
    }
    widths
}

/// The strip of a corridor along one edge of the road.
fn side_band(track: &Track, corridor: &Corridor, side: Side, car_width: f32) -> Corridor {
    let mut band = corridor.clone();
    for gate in &mut band.gates {
        let half_width = track.segment(gate.place).half_width();
        let [near, far] = match side {
            Side::Left => [gate.limits[1], gate.limits[0]],
            Side::Right => [-gate.limits[0], -gate.limits[1]],
        };
        let outer = (near - EDGE_MARGIN).min(half_width - 0.5 * car_width).max(far);
        let inner = (outer - (2.0 * BAND_SHARE * half_width).max(LEAST_BAND)).max(far) - 0.01;
        gate.limits = if side == Side::Left { [inner, outer] } else { [-outer, -inner] };
    }
    band
}

fn state_of(side: &Line, route: &Line, index: usize) -> FrenetState {
    let station = &route.stations[index];
    let (mark, cross_track_error) = side.nearest(station.position, index as f32 * route.spacing);
    let angle = wrap_angle(side.heading(mark) - station.heading).clamp(-STEEPEST, STEEPEST);
    let direction = Vec2::from_angle(angle);
    FrenetState {
        lateral: -cross_track_error / direction.x,
        slope: direction.y / direction.x,
        point: side.point(mark),
    }
}
