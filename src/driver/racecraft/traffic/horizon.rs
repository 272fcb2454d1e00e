//! The planning horizon: our own car in a route's Frenet frame, and the road ahead at evenly spaced nodes.

use super::frenet::{CrossSection, Way};
use super::path::{Path, SPANS};
use super::steps::{LAST_STEP, STEPS};
use crate::driver::Situation;
use crate::driver::envelope::PathPoint;
use crate::driver::plan::Mark;
use crate::geometry::{lerp, stretch, wrap_angle};

/// Two nodes to each span of a path.
pub const NODES: usize = 2 * SPANS + 1;
/// The horizon lasts this share of the time that a stop takes, within these bounds.
const STOPPING_TIME_SHARE: f32 = 0.8;
const SHORTEST_S: f32 = 4.5;
const LONGEST_S: f32 = 8.0;
/// The share of its braking that a path is planned with, since no rehearsal has tried it.
const OFF_LINE_BRAKING: f32 = 0.92;
/// No path is slower than this.
const CRAWL_M_S: f32 = 3.0;

/// Our car on a way, in one tick.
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
    /// The metres between two nodes.
    pub spacing: f32,
    pub step_s: f32,
    /// When a flying lap of the route reaches each node.
    times: [f32; NODES],
}

/// A path at the nodes.
pub struct Trace {
    pub laterals: [f32; NODES],
    pub points: [PathPoint; NODES],
    pub speed_limits: [f32; NODES],
    /// The most side acceleration beyond the route's own, in m/s².
    pub hardest_swerve: f32,
    /// The sum of the decelerations that the car can reach at the nodes before each.
    braking_sums: [f32; NODES],
}

impl<'a> Ego<'a> {
    pub fn new(now: &'a Situation, way: Way<'a>) -> Ego<'a> {
        /// At a lower speed sideslip says little of where the car is going.
        const ROLLING_M_S: f32 = 5.0;
        let (car, line) = (now.car, &way.route.line);
        let (mark, lateral) = line.nearest(car.pose.position, car.distance);
        let speed = car.velocity.x.max(0.0);
        let course = car.pose.heading + car.velocity.y.atan2(speed.max(ROLLING_M_S));
        Ego {
            now,
            way,
            mark,
            along: way.frenet.along(line, mark),
            lateral,
            heading_error: wrap_angle(course - line.heading(mark)),
            speed,
            braking: now.straight_braking(&line.stations[mark.index].point, speed),
        }
    }

    /// The metres since a path began.
    pub fn driven(&self, path: &Path) -> f32 {
        self.way.frenet.gap(path.from, self.along).max(0.0)
    }

    /// How far it looks ahead.
    pub fn seconds(&self) -> f32 {
        (STOPPING_TIME_SHARE * self.speed / self.braking).clamp(SHORTEST_S, LONGEST_S)
    }

    pub fn step_s(&self) -> f32 {
        self.seconds() / LAST_STEP as f32
    }

    /// How far it moves to the left for each metre along the route.
    pub fn slope(&self) -> f32 {
        let curvature = self.way.route.line.stations[self.mark.index].point.curvature;
        self.heading_error.tan() * stretch(curvature, self.lateral)
    }

    /// The metres that it could cover on the route within the horizon.
    fn reach(&self) -> f32 {
        let (route, dt) = (self.way.route, self.step_s());
        let (mut mark, mut speed, mut reach) = (self.mark, self.speed, 0.0);
        for _ in 1..STEPS {
            let point = route.profile.point(&route.line, mark.index);
            let push = self.now.envelope.operating_point(&point, speed).acceleration().max(0.0);
            speed = (speed + dt * push).min(route.profile.speed_limit[mark.index]).max(CRAWL_M_S);
            mark = route.line.advance(mark, speed * dt);
            reach += speed * dt;
        }
        reach
    }
}

impl<'a> Horizon<'a> {
    pub fn new(ego: Ego<'a>) -> Horizon<'a> {
        /// A tow may take the car this multiple of the way that it would get alone.
        const IN_A_TOW: f32 = 1.03;
        /// Within half a lap, ahead and behind can be told apart.
        const MOST_LAP_SHARE: f32 = 0.4;
        let Way { route, frenet } = ego.way;
        let length = (IN_A_TOW * ego.reach()).min(MOST_LAP_SHARE * ego.now.track.length());
        let spacing = length / (NODES - 1) as f32;
        let mut sections = [CrossSection::default(); NODES];
        let mut times = [0.0; NODES];
        let (mut mark, mut time) = (ego.mark, 0.0);
        for node in 0..NODES {
            sections[node] = frenet.section(route, mark);
            times[node] = time;
            time += spacing / sections[node].expected;
            mark = route.line.advance(mark, spacing);
        }
        Horizon { ego, sections, spacing, step_s: ego.step_s(), times }
    }

    /// The node before a distance ahead.
    #[inline]
    pub fn node(&self, ahead: f32) -> usize {
        in_nodes(ahead, self.spacing) as usize
    }

    #[inline]
    pub fn section(&self, ahead: f32) -> &CrossSection {
        &self.sections[self.node(ahead)]
    }

    /// Something that is known at each node, a distance ahead.
    #[inline]
    pub fn between(&self, values: &[f32; NODES], ahead: f32) -> f32 {
        let nodes = in_nodes(ahead, self.spacing);
        let node = nodes as usize;
        lerp([values[node], values[node + 1]], nodes - node as f32)
    }

    /// When a flying lap of the route gets a distance ahead.
    pub fn time_at(&self, ahead: f32) -> f32 {
        let node = self.node(ahead);
        self.times[node] + (ahead - node as f32 * self.spacing) / self.sections[node].expected
    }

    /// The speeds that a path allows, by the backward pass of a velocity profile.
    pub fn trace(&self, path: &Path) -> Trace {
        /// A path that is this near the route, and takes this little more grip, is the route.
        const ON_ROUTE_M: f32 = 0.05;
        const ON_ROUTE_M_S2: f32 = 0.1;
        let (now, driven) = (self.ego.now, self.ego.driven(path));
        let off_line_grip = now.briefing.tuning.racecraft.off_line_grip;
        let mut trace = Trace {
            laterals: [0.0; NODES],
            points: [PathPoint::default(); NODES],
            speed_limits: [0.0; NODES],
            hardest_swerve: 0.0,
            braking_sums: [0.0; NODES],
        };
        let mut next_limit = f32::INFINITY;
        for (node, section) in self.sections.iter().enumerate().rev() {
            let offset = path.at(driven + node as f32 * self.spacing);
            let (point, mut limit) = section.point_at(offset, off_line_grip);
            let swerving = offset.bend.abs() * limit * limit;
            // On the route itself, its own finer profile is the better one.
            let is_route = offset.lateral.abs() < ON_ROUTE_M && swerving < ON_ROUTE_M_S2;
            if next_limit < limit
                && !(is_route && next_limit >= self.sections[node + 1].speed_limit)
            {
                let metres = self.spacing * stretch(section.point.curvature, offset.lateral);
                limit = limit.min(self.speed_before(&point, metres, next_limit));
            }
            if !is_route {
                limit = now.envelope.cornering_speed(&point, limit).max(CRAWL_M_S);
            }
            trace.laterals[node] = offset.lateral;
            trace.points[node] = point;
            trace.speed_limits[node] = limit;
            let swerve = offset.bend.abs() * limit.min(self.ego.speed).powi(2);
            trace.hardest_swerve = trace.hardest_swerve.max(swerve);
            next_limit = limit;
        }
        self.sum_braking(&mut trace);
        trace
    }

    /// The speed from which braking for some metres leaves `arrival`.
    fn speed_before(&self, point: &PathPoint, metres: f32, arrival: f32) -> f32 {
        let braking_as_at = |speed: f32| {
            let slowing = self.ego.now.envelope.operating_point(point, speed).deceleration();
            (arrival * arrival + 2.0 * OFF_LINE_BRAKING * slowing.max(0.0) * metres).sqrt()
        };
        // At the limit a turn leaves nothing to brake with, but the car is slower only there.
        let first_guess = braking_as_at(arrival);
        braking_as_at(arrival.midpoint(first_guess))
    }

    fn sum_braking(&self, trace: &mut Trace) {
        /// As it brakes, it will have this share of its present speed and of the path's highest.
        const SLOWED_SHARE: f32 = 0.85;
        const LEAST_BRAKING_SHARE: f32 = 0.1;
        let Ego { now, speed, braking, .. } = self.ego;
        for node in 0..NODES - 1 {
            let slowed = SLOWED_SHARE * speed.min(trace.speed_limits[node]);
            let slowing = now.envelope.operating_point(&trace.points[node], slowed).deceleration();
            let slowing = slowing.clamp(LEAST_BRAKING_SHARE * braking, braking);
            trace.braking_sums[node + 1] = trace.braking_sums[node] + slowing;
        }
    }

    /// The mean deceleration that a path leaves between two distances ahead.
    #[inline]
    pub fn braking(&self, trace: &Trace, from: f32, to: f32) -> f32 {
        let first = self.node(from);
        let end = self.node(to).max(first) + 1;
        (trace.braking_sums[end] - trace.braking_sums[first]) / (end - first) as f32
    }
}

/// A distance ahead counted in nodes, and short of the last.
#[inline]
pub fn in_nodes(ahead: f32, spacing: f32) -> f32 {
    (ahead / spacing).clamp(0.0, NODES as f32 - 1.001)
}
