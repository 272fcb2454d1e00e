//! The Frenet frame of a route. Positions in it are `along` (s), in metres of the route's own line,
//! and `lateral` (d), in metres to the left of that. Beside a route of curvature κ₀, a path d(s) has
//!
//! ```text
//! tan θ = d′ / (1 − κ₀·d)
//! κ     = (κ₀ + (d″ + (κ₀·d)′·tan θ) · cos²θ / (1 − κ₀·d)) · cos θ / (1 − κ₀·d)
//! ```

use glam::Vec2;

use super::path::Offset;
use crate::driver::envelope::{PathPoint, SPEED_OF_NO_LIMIT};
use crate::driver::plan::{Corridor, Line, Mark, Route, SideLines};
use crate::geometry::{Side, lerp, ramp};
use crate::track::Track;

/// Over this distance from the route, in metres, a path ceases to be the rehearsed one.
const OFF_LINE: [f32; 2] = [0.1, 0.8];
/// The metres that a path leaves at the outside of a turn, where a car at its limit runs wide.
const RUN_OFF: f32 = 0.5;

/// A route and its frame.
#[derive(Clone, Copy)]
pub struct Way<'a> {
    pub route: &'a Route,
    pub frenet: &'a FrenetFrame,
}

#[derive(Clone, Debug)]
pub struct FrenetFrame {
    /// At each station of the route: its `along`, and the right and left edge.
    posts: Vec<(f32, [Edge; 2])>,
    length: f32,
}

/// How far the centre of gravity may go to one side, and what a rehearsal found there.
#[derive(Clone, Copy, Debug, Default)]
struct Edge {
    lateral: f32,
    point: PathPoint,
    grip: f32,
    speed_cap: f32,
}

/// All that is known across the road at one point of the route.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrossSection {
    pub point: PathPoint,
    edges: [Edge; 2],
    /// The least and the greatest `lateral` for the centre of gravity.
    pub room: [f32; 2],
    /// The share of the ground's friction that has been found usable.
    grip: f32,
    /// The route's highest speed, and its usual one.
    pub speed_limit: f32,
    pub expected: f32,
}

impl FrenetFrame {
    /// With the ground that the side lines' rehearsals found.
    pub fn with_side_lines(track: &Track, line: &Line, side_lines: &SideLines) -> FrenetFrame {
        let mut frenet = FrenetFrame::within(track, line, &side_lines.corridor);
        for (index, (_, edges)) in frenet.posts.iter_mut().enumerate() {
            for (edge, side) in edges.iter_mut().zip(&side_lines.lines) {
                let beside = beside(line, index, edge.lateral);
                let at = side.line.nearest(beside, index as f32 * line.spacing).0.index;
                let point = side.line.stations[at].point;
                let outwards = -edge.lateral.signum() * point.curvature;
                edge.lateral -= edge.lateral.signum()
                    * (RUN_OFF * ramp(outwards, [0.0, 0.004])).min(edge.lateral.abs());
                (edge.point, edge.grip) = (point, side.grip[at].min(1.0));
                edge.speed_cap = side.speed_cap[at];
            }
        }
        frenet
    }

    /// With the route's own ground all across a corridor.
    pub fn within(track: &Track, line: &Line, corridor: &Corridor) -> FrenetFrame {
        /// In metres: the steps in which it feels for an edge, and how many it takes at the most.
        const STRIDE: f32 = 0.2;
        const MOST_STRIDES: usize = 100;
        let mut frenet = FrenetFrame { posts: Vec::new(), length: 0.0 };
        for (index, station) in line.stations.iter().enumerate() {
            let fits = |lateral: f32| {
                let place =
                    track.locate(beside(line, index, lateral), corridor.gates[index].place.segment);
                let [right, left] = corridor.gates[line.mark(track.distance(place)).index].limits;
                let is_within =
                    if lateral < 0.0 { place.offset > right } else { place.offset < left };
                // Near the centre of a turn the frame folds over.
                is_within && stretch(station.point.curvature, lateral) > 0.5
            };
            let edges = Side::BOTH.map(|side| {
                let strides = (1..MOST_STRIDES).map(|count| side.sign() * STRIDE * count as f32);
                let lateral = strides.take_while(|&it| fits(it)).last().unwrap_or(0.0);
                Edge { lateral, point: station.point, grip: 1.0, speed_cap: SPEED_OF_NO_LIMIT }
            });
            frenet.posts.push((frenet.length, edges));
            frenet.length += station.length;
        }
        frenet
    }

    pub fn along(&self, line: &Line, mark: Mark) -> f32 {
        self.posts[mark.index].0 + mark.share * line.stations[mark.index].length
    }

    /// The shorter way from one `along` to another: negative when it lies behind.
    pub fn gap(&self, from: f32, to: f32) -> f32 {
        (to - from + 0.5 * self.length).rem_euclid(self.length) - 0.5 * self.length
    }

    pub fn room(&self, mark: Mark) -> [f32; 2] {
        self.posts[mark.index].1.map(|edge| edge.lateral)
    }

    pub fn section(&self, Route { line, profile }: &Route, mark: Mark) -> CrossSection {
        CrossSection {
            point: line.point(mark),
            edges: self.posts[mark.index].1,
            room: self.room(mark),
            grip: profile.corrections[mark.index].grip,
            speed_limit: line.between(mark, |index| profile.speed_limit[index]),
            expected: profile.expected[mark.index],
        }
    }
}

impl CrossSection {
    /// A path's point, with the friction that the car counts on there; and its speed cap.
    #[inline]
    pub fn point_at(&self, offset: Offset, off_line_grip: f32) -> (PathPoint, f32) {
        let (route, Offset { lateral, slope, bend, jerk }) = (&self.point, offset);
        let per_stretch = stretch(route.curvature, lateral).recip();
        let tangent = slope * per_stretch;
        let squared_cosine = (1.0 + tangent * tangent).recip();
        let turning = bend + (route.tightening * lateral + route.curvature * slope) * tangent;
        let curvature = (route.curvature + turning * squared_cosine * per_stretch)
            * squared_cosine.sqrt()
            * per_stretch;

        let edge = &self.edges[Side::of(lateral) as usize];
        let share = (lateral.abs() / edge.lateral.abs().max(2.0 * OFF_LINE[1])).min(1.0);
        let ground =
            |figure: fn(&PathPoint) -> f32| lerp([figure(route), figure(&edge.point)], share);
        let (bank, trust) = (
            ground(|it| it.bank),
            lerp([self.grip, off_line_grip * self.grip.min(1.0) * edge.grip], novelty(lateral)),
        );
        let point = PathPoint {
            curvature,
            tightening: (route.tightening + jerk) * per_stretch.powi(3),
            // Turning down a bank is going over a crest.
            dip: ground(|it| it.dip) + bank * (curvature - ground(|it| it.curvature)),
            bank,
            friction: ground(|it| it.friction) * trust,
            ..*route
        };
        (point, lerp([self.speed_limit, edge.speed_cap.min(self.speed_limit)], share))
    }
}

/// From 0 on the route to 1 where nothing that was learnt on it holds.
#[inline]
pub fn novelty(lateral: f32) -> f32 {
    ramp(lateral.abs(), OFF_LINE)
}

/// The metres driven, `lateral` of a line with some curvature, for each metre of that line.
#[inline]
pub fn stretch(curvature: f32, lateral: f32) -> f32 {
    (1.0 - curvature * lateral).clamp(0.4, 2.5)
}

fn beside(line: &Line, index: usize, lateral: f32) -> Vec2 {
    let station = &line.stations[index];
    station.position + lateral * Vec2::from_angle(station.heading).perp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straight_line_across_a_curved_frame_has_no_curvature() {
        // A tangent to a circle of radius R lies R·(1 − 1/cos(s/R)) to its left.
        let (radius, angle) = (30.0, 0.5f32);
        let (secant, tangent) = (angle.cos().recip(), angle.tan());
        let offset = Offset {
            lateral: radius * (1.0 - secant),
            slope: -secant * tangent,
            bend: -secant * (tangent * tangent + secant * secant) / radius,
            jerk: 0.0,
        };
        let point = PathPoint { curvature: radius.recip(), ..PathPoint::default() };
        let section = CrossSection { point, ..CrossSection::default() };
        assert!(section.point_at(offset, 1.0).0.curvature.abs() < 1e-6);
    }

    #[test]
    fn the_dip_of_a_change_of_lane_on_a_bank_is_that_of_its_height() {
        let point = PathPoint { bank: -0.3, ..PathPoint::default() };
        let section = CrossSection { point, ..CrossSection::default() };
        let offset = Offset { bend: 0.002, ..Offset::default() };
        assert!((section.point_at(offset, 1.0).0.dip - -0.3 * 0.002).abs() < 1e-7);
    }
}
