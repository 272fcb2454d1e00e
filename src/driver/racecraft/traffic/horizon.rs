//! The planning horizon: the road ahead at evenly spaced nodes, and the weights of the cost function.

use std::cell::OnceCell;

use super::defence::Cover;
use super::ego::Ego;
use super::forecast::Forecast;
use super::frenet::{CrossSection, FrenetState};
use crate::driver::Situation;

/// The points ahead at which paths are compared.
pub const NODES: usize = 26;
/// The share of the car's braking that it plans with in traffic.
const BRAKING_SHARE: f32 = 0.72;

/// The stretch of the frame that lies ahead, at evenly spaced nodes.
pub struct Horizon<'a> {
    pub now: &'a Situation<'a>,
    pub ego: &'a Ego<'a>,
    pub forecasts: &'a [Forecast],
    pub sections: [CrossSection; NODES],
    pub spacing: f32,
    pub cover: Option<Cover>,
    /// When a flying lap of the route reaches each node.
    pub times: [f32; NODES],
}

/// A path at the nodes.
pub struct Trace {
    pub states: [FrenetState; NODES],
    pub speed_limits: [f32; NODES],
    /// The curvature that the change of lane adds.
    pub swerves: [f32; NODES],
    /// The sum of the decelerations that the car can reach at the nodes before each.
    pub braking: OnceCell<[f32; NODES]>,
}

/// What things other than time cost, in seconds.
pub mod price {
    /// A second without any room beside another car, now; later ones cost less.
    pub const CROWDING: f32 = 6.0;
    /// A metre beyond the room of the frame, at one node.
    pub const OFF_ROAD: f32 = 3.0;
    /// A second of swerving with all the car's grip, or of turning the wheel as fast as it goes.
    pub const SWERVING: f32 = 1.0;
    /// Being too fast to stay behind a car, by the square of each m/s.
    pub const LATE_BRAKING: f32 = 0.02;
    /// Coming too fast for the path, by the square of each per cent.
    pub const TOO_FAST: f32 = 0.04;
    /// Being a metre from the route all the way.
    pub const DETOUR: f32 = 0.012;
    /// Not keeping to one side, ahead of a car that is to be let by.
    pub const BLOCKING: f32 = 1.2;
    /// Going beyond a side line.
    pub const REFUGE: f32 = 0.5;
    /// Leaving the inside of a corner open to an attacker.
    pub const EXPOSED: f32 = 1.5;
    /// Being still behind a slower car at the end of the forecast.
    pub const STILL_BEHIND: f32 = 0.8;
    /// Lacking all of the usual speed at the end of the forecast.
    pub const SLOW_END: f32 = 1.5;
}

impl<'a> Horizon<'a> {
    pub fn new(
        now: &'a Situation,
        ego: &'a Ego,
        forecasts: &'a [Forecast],
        cover: Option<Cover>,
    ) -> Horizon<'a> {
        let spacing = ego.reach / (NODES - 1) as f32;
        let (mut sections, mut times) = ([CrossSection::default(); NODES], [0.0; NODES]);
        let (mut mark, mut time) = (ego.mark, 0.0);
        for (section, reached) in sections.iter_mut().zip(&mut times) {
            (*section, *reached) = (ego.frenet.section(ego.route, mark), time);
            time += spacing / section.expected;
            mark = ego.route.line.advance(mark, spacing);
        }
        Horizon { now, ego, forecasts, sections, spacing, cover, times }
    }

    /// Where the car is.
    pub fn here(&self) -> &CrossSection {
        &self.sections[0]
    }

    pub fn is_making_way(&self) -> bool {
        self.forecasts.iter().any(|other| other.has_right_of_way)
    }

    /// The mean deceleration that the car can count on between two distances ahead.
    pub fn braking(&self, trace: &Trace, from: f32, to: f32) -> f32 {
        /// It will be this much below its present speed, and the path's highest, as it brakes.
        const SLOWED: f32 = 0.9;
        let sums = trace.braking.get_or_init(|| {
            let mut sum = 0.0;
            std::array::from_fn(|node| {
                let speed = SLOWED * self.ego.speed.min(trace.speed_limits[node]);
                let operating_point =
                    self.now.envelope.operating_point(&trace.states[node].point, speed);
                let before = sum;
                sum +=
                    operating_point.deceleration().clamp(0.1 * self.ego.braking, self.ego.braking);
                before
            })
        });
        let first = self.node(from).0;
        let last = self.node(to).0.max(first) + 1;
        BRAKING_SHARE * (sums[last] - sums[first]) / (last - first) as f32
    }

    /// The node before a distance ahead, and the share of the way to the next.
    #[inline]
    pub fn node(&self, ahead: f32) -> (usize, f32) {
        let nodes = (ahead / self.spacing).clamp(0.0, NODES as f32 - 1.001);
        let node = nodes as usize;
        (node, nodes - node as f32)
    }
}
