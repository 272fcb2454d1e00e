//! The planning horizon: our own car in a route's Frenet frame, and the road ahead at evenly spaced nodes.

use super::frenet::{CrossSection, Way, stretch};
use super::path::{Offset, Path, SPANS};
use crate::driver::Situation;
use crate::driver::envelope::PathPoint;
use crate::driver::plan::Mark;
use crate::geometry::{lerp, wrap_angle};

/// Two nodes to each span of a path, and the steps of time in which it plans.
pub const NODES: usize = 2 * SPANS + 1;
pub const STEPS: usize = 20;
/// The shortest and the longest horizon, in seconds. Between them it follows the braking time.
const SECONDS: [f32; 2] = [4.5, 8.0];
/// The share of its braking that a path is planned with, since no rehearsal has tried it.
const OFF_LINE_BRAKING: f32 = 0.92;
/// No path is slower than this, in m/s.
pub const CRAWL: f32 = 3.0;

/// The car on a way, in one tick.
#[derive(Clone, Copy)]
pub struct Ego<'a> {
    pub now: &'a Situation<'a>,
    pub way: Way<'a>,
    pub mark: Mark,
    pub along: f32,
    pub lateral: f32,
    /// From the route's direction to that in which the car moves.
    pub heading_error: f32,
    pub speed: f32,
    /// The deceleration that the car reaches in a straight line.
    pub braking: f32,
}

pub struct Horizon<'a> {
    pub ego: Ego<'a>,
    pub sections: [CrossSection; NODES],
    /// The metres between two nodes, and the seconds of a step.
    pub spacing: f32,
    pub step: f32,
    /// When a flying lap of the route reaches each node.
    times: [f32; NODES],
}

/// A path at the nodes.
pub struct Trace {
    pub laterals: [f32; NODES],
    pub points: [PathPoint; NODES],
    pub speed_limits: [f32; NODES],
    /// The sum of the decelerations that the car can reach at the nodes before each.
    brakings: [f32; NODES],
}

impl<'a> Ego<'a> {
    pub fn new(now: &'a Situation, way: Way<'a>) -> Ego<'a> {
        let (car, line) = (now.car, &way.route.line);
        let (mark, lateral) = line.nearest(car.pose.position, car.distance);
        let speed = car.velocity.x.max(0.0);
        let course = car.pose.heading + car.velocity.y.atan2(speed.max(5.0));
        Ego {
            now,
            way,
            mark,
            along: way.frenet.along(line, mark),
            lateral,
            heading_error: wrap_angle(course - line.heading(mark)),
            speed,
            braking: straight_braking(now, &line.stations[mark.index].point, speed),
        }
    }

    /// The metres since a path began.
    pub fn driven(&self, path: &Path) -> f32 {
        self.way.frenet.gap(path.from, self.along).max(0.0)
    }

    /// How far it looks ahead.
    pub fn seconds(&self) -> f32 {
        (0.8 * self.speed / self.braking).clamp(SECONDS[0], SECONDS[1])
    }

    /// Where the car is, and how it moves, as the start of a path that bends like `planned`.
    pub fn offset(&self, planned: Offset) -> Offset {
        let curvature = self.way.route.line.stations[self.mark.index].point.curvature;
        let slope = self.heading_error.tan() * stretch(curvature, self.lateral);
        Offset { lateral: self.lateral, slope, ..planned }
    }
}

impl<'a> Horizon<'a> {
    pub fn new(ego: Ego<'a>) -> Horizon<'a> {
        let (Way { route, frenet }, step) = (ego.way, ego.seconds() / (STEPS - 1) as f32);
        // As far as the car could get on the route.
        let (mut mark, mut speed, mut reach) = (ego.mark, ego.speed, 0.0);
        for _ in 1..STEPS {
            let point = route.profile.point(&route.line, mark.index);
            let push = ego.now.envelope.operating_point(&point, speed).acceleration().max(0.0);
            speed = (speed + step * push).min(route.profile.speed_limit[mark.index]).max(CRAWL);
            (mark, reach) = (route.line.advance(mark, speed * step), reach + speed * step);
        }
        let spacing = (1.03 * reach).min(0.4 * ego.now.track.length()) / (NODES - 1) as f32;
        let (mut sections, mut times) = ([CrossSection::default(); NODES], [0.0; NODES]);
        let (mut mark, mut time) = (ego.mark, 0.0);
        for (section, reached) in sections.iter_mut().zip(&mut times) {
            (*section, *reached) = (frenet.section(route, mark), time);
            time += spacing / section.expected;
            mark = route.line.advance(mark, spacing);
        }
        Horizon { ego, sections, spacing, step, times }
    }

    /// The node before a distance ahead, and the share of the way to the next.
    #[inline]
    pub fn node(&self, ahead: f32) -> (usize, f32) {
        let nodes = (ahead / self.spacing).clamp(0.0, NODES as f32 - 1.001);
        (nodes as usize, nodes.fract())
    }

    /// Something that is known at each node, a distance ahead.
    #[inline]
    pub fn between(&self, values: &[f32; NODES], ahead: f32) -> f32 {
        let (node, share) = self.node(ahead);
        lerp([values[node], values[node + 1]], share)
    }

    /// When a flying lap of the route gets a distance ahead.
    pub fn time_at(&self, ahead: f32) -> f32 {
        let node = self.node(ahead).0;
        self.times[node] + (ahead - node as f32 * self.spacing) / self.sections[node].expected
    }

    /// The speeds that a path allows, by the backward pass of a velocity profile.
    pub fn trace(&self, path: &Path) -> Trace {
        /// It will be this much below its present speed, and the path's highest, as it brakes.
        const SLOWED: f32 = 0.85;
        let Ego { now, speed, braking, .. } = self.ego;
        let (envelope, driven) = (now.envelope, self.ego.driven(path));
        let mut trace = Trace {
            laterals: [0.0; NODES],
            points: [PathPoint::default(); NODES],
            speed_limits: [0.0; NODES],
            brakings: [0.0; NODES],
        };
        let mut limit = f32::INFINITY;
        for (node, section) in self.sections.iter().enumerate().rev() {
            let offset = path.at(driven + node as f32 * self.spacing);
            let (point, mut enough) =
                section.point_at(offset, now.briefing.tuning.racecraft.off_line_grip);
            // On the route itself, its own finer profile is the better one.
            let is_route = offset.lateral.abs() < 0.05 && offset.bend.abs() * enough * enough < 0.1;
            if limit < enough && !(is_route && limit >= self.sections[node + 1].speed_limit) {
                let metres = self.spacing * stretch(section.point.curvature, offset.lateral);
                let before = |speed: f32| {
                    let slowing = envelope.operating_point(&point, speed).deceleration().max(0.0);
                    (limit * limit + 2.0 * OFF_LINE_BRAKING * slowing * metres).sqrt()
                };
                // At the limit a turn leaves nothing to brake with, but the car is slower only there.
                enough = enough.min(before(limit.midpoint(before(limit))));
            }
            limit =
                if is_route { enough } else { envelope.cornering_speed(&point, enough).max(CRAWL) };
            (trace.laterals[node], trace.points[node]) = (offset.lateral, point);
            trace.speed_limits[node] = limit;
        }
        for node in 1..NODES {
            let slowed = SLOWED * speed.min(trace.speed_limits[node - 1]);
            let slowing = envelope.operating_point(&trace.points[node - 1], slowed).deceleration();
            trace.brakings[node] = trace.brakings[node - 1] + slowing.clamp(0.1 * braking, braking);
        }
        trace
    }

    /// The mean deceleration that a path leaves between two distances ahead.
    #[inline]
    pub fn braking(&self, trace: &Trace, from: f32, to: f32) -> f32 {
        let first = self.node(from).0;
        let last = self.node(to).0.max(first) + 1;
        (trace.brakings[last] - trace.brakings[first]) / (last - first) as f32
    }
}

/// The mean deceleration of a stop in a straight line from a speed, on a point's ground.
pub fn straight_braking(now: &Situation, point: &PathPoint, speed: f32) -> f32 {
    let straight = PathPoint { friction: point.friction, ..PathPoint::default() };
    now.envelope.operating_point(&straight, 0.7 * speed).deceleration().max(1.0)
}
