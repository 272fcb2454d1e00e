//! The Frenet frame of a route, with a smooth line along either side of the road. Positions in it are
//! `along` (s), in metres of the route's own line, and `lateral` (d), in metres to the left of that.
//! Beside a route of curvature κ a car covers (1 − κ·d) metres for each metre of s.

use glam::Vec2;

use crate::driver::envelope::{PathPoint, SPEED_OF_NO_LIMIT};
use crate::driver::plan::{Corridor, Line, Mark, Route, SideLine, SideLines};
use crate::geometry::{Side, lerp, wrap_angle};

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
    /// The highest speed that its rehearsal found safe.
    pub speed_cap: f32,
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
    /// With side lines that follow the edges of the road.
    pub fn with_side_lines(line: &Line, side_lines: &SideLines) -> FrenetFrame {
        FrenetFrame::new(line, |index| {
            let sides = side_lines.lines.each_ref().map(|side| state_of(side, line, index));
            let limits = side_lines.corridor.gates[index].limits;
            let [right, left] = limits.map(|limit| limit - line.stations[index].offset);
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
                let point = PathPoint { curvature, ..station.point };
                FrenetState { lateral, slope, point, speed_cap: SPEED_OF_NO_LIMIT }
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

impl CrossSection {
    /// The route itself.
    #[inline]
    pub fn route(&self) -> FrenetState {
        FrenetState { lateral: 0.0, slope: 0.0, point: self.point, speed_cap: self.speed_limit }
    }

    /// The blend of the route and a side line that passes through `lateral`, or nearest to it.
    #[inline]
    pub fn through(&self, lateral: f32) -> FrenetState {
        let side = &self.sides[Side::of(lateral) as usize];
        let is_beside = lateral * side.lateral > 0.0;
        self.route().towards(side, if is_beside { (lateral / side.lateral).min(1.0) } else { 0.0 })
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
            speed_cap: lerp([self.speed_cap, other.speed_cap], share),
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

/// Where a side line crosses the normal at one station of the route, by Newton's method.
fn state_of(side: &SideLine, route: &Line, index: usize) -> FrenetState {
    const ROUNDS: usize = 4;
    let (station, line) = (&route.stations[index], &side.line);
    let normal = Vec2::from_angle(station.heading).perp();
    let (mut mark, mut lateral, mut direction) = (Mark { index, share: 0.0 }, 0.0, Vec2::X);
    for _ in 0..ROUNDS {
        let distance = (mark.index as f32 + mark.share) * line.spacing;
        let (nearest, to_its_left) = line.nearest(station.position + lateral * normal, distance);
        let angle = wrap_angle(line.heading(nearest) - station.heading).clamp(-STEEPEST, STEEPEST);
        (mark, direction) = (nearest, Vec2::from_angle(angle));
        lateral -= to_its_left / direction.x;
    }
    let point = line.point(mark);
    FrenetState {
        lateral,
        slope: direction.y / direction.x,
        point: PathPoint { friction: point.friction * side.grip[mark.index].min(1.0), ..point },
        speed_cap: side.speed_cap[mark.index],
    }
}
