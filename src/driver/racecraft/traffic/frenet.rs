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
use crate::driver::plan::{Corridor, Gate, Line, Mark, Plan, Route, Station};
use crate::geometry::{Side, lerp, ramp, stretch};
use crate::track::{Place, Track};

/// Over this distance from the route a path ceases to be the rehearsed one.
const OFF_LINE_M: [f32; 2] = [0.1, 0.8];
/// What a path leaves at the outside of a turn, where a car at its limit runs wide; and the
/// curvatures over which a straight becomes such a turn.
const RUN_OFF_M: f32 = 0.5;
const TURN_PER_M: [f32; 2] = [0.0, 0.004];

/// A route and its frame.
#[derive(Clone, Copy)]
pub struct Way<'a> {
    pub route: &'a Route,
    pub frenet: &'a FrenetFrame,
}

#[derive(Clone, Debug)]
pub struct FrenetFrame {
    /// One for each station of the route.
    posts: Vec<Post>,
    length: f32,
}

#[derive(Clone, Copy, Debug)]
struct Post {
    along: f32,
    /// The curvature of the flattest flight from here that keeps the wheels on the ground.
    crest: f32,
    /// The right and the left.
    edges: [Edge; 2],
}

/// How far the centre of gravity may go to one side, and what a rehearsal found there.
#[derive(Clone, Copy, Debug, Default)]
struct Edge {
    lateral: f32,
    /// Further out. No plan goes there, but a car that is squeezed may.
    brink: f32,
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
    /// The sharpest crest just ahead, as a curvature.
    pub crest: f32,
}

impl FrenetFrame {
    /// With the ground that the side lines' rehearsals found.
    pub fn of_racing_line(track: &Track, plan: &Plan) -> FrenetFrame {
        let (line, side_lines) = (&*plan.route.line, &plan.side_lines);
        let mut frenet = FrenetFrame::within(track, line, &side_lines.corridor);
        let with_verges = with_verges(track, plan);
        for (index, post) in frenet.posts.iter_mut().enumerate() {
            for side in Side::BOTH {
                let edge = &mut post.edges[side as usize];
                let rehearsed = &side_lines.lines[side as usize];
                let at_edge = beside(line, index, edge.lateral);
                let (mark, _) = rehearsed.line.nearest(at_edge, index as f32 * line.spacing);
                edge.point = rehearsed.line.stations[mark.index].point;
                edge.grip = rehearsed.grip[mark.index].min(1.0);
                edge.speed_cap = rehearsed.speed_cap[mark.index];
                let outside = ramp(-side.sign() * edge.point.curvature, TURN_PER_M);
                edge.lateral -= side.sign() * (outside * RUN_OFF_M).min(edge.lateral.abs());
                let on_good_ground = furthest(track, line, &plan.corridor, index, side);
                let on_verge = furthest(track, line, &with_verges, index, side);
                // At the outside of a turn, wheels on the verge would not hold the car.
                let brink = lerp([on_verge, on_good_ground], outside).abs().min(on_verge.abs());
                edge.brink = side.sign() * brink.max(edge.lateral.abs());
            }
        }
        frenet
    }

    /// With the route's own ground all across a corridor.
    pub fn within(track: &Track, line: &Line, corridor: &Corridor) -> FrenetFrame {
        let mut frenet = FrenetFrame { posts: Vec::new(), length: 0.0 };
        let level = |(station, gate): (&Station, &Gate)| {
            track.ground(Place { offset: station.offset, ..gate.place }).level
        };
        let levels: Vec<f32> = line.stations.iter().zip(&corridor.gates).map(level).collect();
        for (index, station) in line.stations.iter().enumerate() {
            let edges = Side::BOTH.map(|side| {
                let lateral = furthest(track, line, corridor, index, side);
                let point = station.point;
                Edge { lateral, brink: lateral, point, grip: 1.0, speed_cap: SPEED_OF_NO_LIMIT }
            });
            frenet.posts.push(Post {
                along: frenet.length,
                crest: crest(line, &levels, index),
                edges,
            });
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
        self.posts[mark.index].edges.map(|edge| edge.lateral)
    }

    pub fn crest(&self, station: usize) -> f32 {
        self.posts[station].crest
    }

    /// The furthest `lateral` to which a car that is squeezed gives way on one side.
    pub fn brink(&self, mark: Mark, side: Side) -> f32 {
        self.posts[mark.index].edges[side as usize].brink
    }

    pub fn section(&self, Route { line, profile }: &Route, mark: Mark) -> CrossSection {
        CrossSection {
            point: line.point(mark),
            edges: self.posts[mark.index].edges,
            room: self.room(mark),
            grip: profile.corrections[mark.index].grip,
            speed_limit: line.between(mark, |index| profile.speed_limit[index]),
            expected: profile.expected[mark.index],
            crest: self.crest(mark.index).max(self.crest(line.next(mark.index))),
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
        let share = (lateral.abs() / edge.lateral.abs().max(2.0 * OFF_LINE_M[1])).min(1.0);
        let ground =
            |figure: fn(&PathPoint) -> f32| lerp([figure(route), figure(&edge.point)], share);
        let bank = ground(|it| it.bank);
        let off_line = off_line_grip * self.grip.min(1.0) * lerp([1.0, edge.grip], share);
        let trust = lerp([self.grip, off_line], novelty(lateral));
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
    ramp(lateral.abs(), OFF_LINE_M)
}

/// A car that leaves a station along the slope before it falls on a parabola. This is the least
/// curvature of that parabola at which its wheels still reach the ground.
fn crest(line: &Line, levels: &[f32], station: usize) -> f32 {
    /// The wheels reach this far down, and a flight is followed for this many stations.
    const DROOP_M: f32 = 0.15;
    const STATIONS: usize = 8;
    // A loop that does not quite close has a step at the line, which is no jump.
    if station == 0 {
        return 0.0;
    }
    let slope = (levels[station] - levels[station - 1]) / line.stations[station - 1].length;
    let (mut metres, mut crest) = (0.0, 0f32);
    for next in (station + 1..levels.len()).take(STATIONS) {
        metres += line.stations[next - 1].length;
        let above_ground = levels[station] + slope * metres - levels[next];
        crest = crest.max(2.0 * (above_ground - DROOP_M) / (metres * metres));
    }
    crest
}

/// The racing line's corridor, widened to let the outer wheels onto the verge. A car that swerves
/// overshoots, so beside a wall it is narrower.
fn with_verges(track: &Track, plan: &Plan) -> Corridor {
    /// The car's centre stays this far inside the road's edge, and its side this far from a wall.
    const INSIDE_M: f32 = 0.2;
    const WALL_MARGIN_M: f32 = 1.2;
    let mut corridor = plan.corridor.clone();
    for gate in &mut corridor.gates {
        for side in Side::BOTH {
            let by_edge = track.segment(gate.place).half_width() - INSIDE_M;
            let to_wall = track.open_width(gate.place, side) - 0.5 * plan.envelope.spec.size.y;
            let limit = &mut gate.limits[side as usize];
            *limit = side.sign() * (side.sign() * *limit).max(by_edge).min(to_wall - WALL_MARGIN_M);
        }
    }
    corridor
}

/// How far the centre of gravity can go to one side of a station, within a corridor.
fn furthest(track: &Track, line: &Line, corridor: &Corridor, index: usize, side: Side) -> f32 {
    const STRIDE_M: f32 = 0.2;
    const MOST_STRIDES: usize = 100;
    /// Nearer to the centre of a turn the frame folds over.
    const LEAST_STRETCH: f32 = 0.5;
    let fits = |&lateral: &f32| {
        let place = track.locate(beside(line, index, lateral), corridor.gates[index].place.segment);
        let limit = corridor.gates[line.mark(track.distance(place)).index].limits[side as usize];
        let is_within = side.sign() * place.offset < side.sign() * limit;
        is_within && stretch(line.stations[index].point.curvature, lateral) > LEAST_STRETCH
    };
    let strides = (1..MOST_STRIDES).map(|count| side.sign() * STRIDE_M * count as f32);
    strides.take_while(fits).last().unwrap_or(0.0)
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
