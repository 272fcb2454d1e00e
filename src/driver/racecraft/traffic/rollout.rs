//! The rollout of one path among the forecast cars, as a point mass on the g-g-v envelope:
//!
//! ```text
//! v′ = max(v − deceleration·dt, min(v + (acceleration + tow)·dt, path's limit, following limit))
//! ```
//!
//! If following is risky it also tries pressing on, and braking to let the other car go first.

use std::cell::OnceCell;

use super::ego::{MOST_FORECASTS, STEPS};
use super::encounter::{Encounter, Stance};
use super::forecast::Forecast;
use super::frenet::{CrossSection, FrenetState, stretch};
use super::horizon::{Horizon, NODES, Trace, price};
use super::path::{Lane, Path};
use crate::driver::Situation;
use crate::driver::envelope::{Envelope, PathPoint};
use crate::geometry::{lerp, ramp};
/// No path is slower than this, in m/s.
const CRAWL: f32 = 3.0;
/// Over this distance from the route, in metres, its grip falls to that off the line.
const OFF_LINE: [f32; 2] = [0.2, 1.5];
/// If staying behind carries this much risk, it may be too late for that.
const TOO_LATE: f32 = 0.2;
/// To let another car go first it brakes with this share of its grip, for so many seconds.
const YIELDING: f32 = 0.6;
const YIELDING_LASTS: f32 = 0.9;
/// Beside a car that is this much slower, in m/s, braking would only keep the two abreast.
const OVERTAKING: f32 = 2.0;
/// The seconds of a refuge that have to lie on the road.
const REFUGE_LASTS: f32 = 1.3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// In seconds.
    pub cost: f32,
    /// The part of it that comes of being too near to other cars.
    pub risk: f32,
    /// If the car has to stay behind another: the speed that allows that now, and how it changes.
    pub limit: Option<(f32, f32)>,
    /// The seconds until a car ahead first holds it back, if one does.
    pub held_in: Option<f32>,
}

impl Horizon<'_> {
    /// `cross_track_error` is how far the car is to the left of the path. None if it costs more than `bar`.
    pub fn judge(&self, path: &Path, cross_track_error: f32, bar: f32) -> Option<Verdict> {
        let trace = self.trace(path);
        let is_blocking = !path.lane.is_side_line() && self.is_making_way();
        let fixed = self.cost_of_shape(&trace, path.lane)
            + self.exposure(&trace)
            + if is_blocking { price::BLOCKING } else { 0.0 };
        if fixed > bar {
            return None;
        }
        let mut encounters = [Encounter::default(); MOST_FORECASTS];
        for (encounter, forecast) in encounters.iter_mut().zip(self.forecasts) {
            self.measure_room(&trace, cross_track_error, forecast, encounter);
        }
        let mut verdict = self.settle(&trace, encounters, 0.0);
        let following = encounters;
        if verdict.risk > TOO_LATE {
            let mut is_different = false;
            for (encounter, other) in encounters.iter_mut().zip(self.forecasts) {
                let (seen, length) = (&other.steps[0], other.reach.x);
                if seen.ahead < 2.0 * length
                    && seen.speed < self.ego.speed
                    && encounter.room[0] > 0.0
                {
                    (encounter.stance, is_different) = (Stance::PressOn, true);
                }
            }
            let bolder = is_different.then(|| self.settle(&trace, encounters, 0.0));
            verdict = bolder.filter(|bolder| bolder.cost < verdict.cost).unwrap_or(verdict);
        }
        let is_being_passed = |other: &Forecast| {
            let seen = &other.steps[0];
            seen.ahead.abs() < 1.5 * other.reach.x && seen.speed < self.ego.speed - OVERTAKING
        };
        if verdict.risk > TOO_LATE && !self.forecasts.iter().any(is_being_passed) {
            let yielding = self.settle(&trace, following, YIELDING * self.ego.braking);
            if yielding.cost < verdict.cost {
                verdict = yielding;
            }
        }
        let cost = verdict.cost + fixed;
        (cost <= bar).then_some(Verdict { cost, ..verdict })
    }

    /// Drives a path, and follows every car that turns out to be in the way. It begins by braking at
    /// `easing`, in m/s², unless that is 0.
    fn settle(
        &self,
        trace: &Trace,
        mut encounters: [Encounter; MOST_FORECASTS],
        easing: f32,
    ) -> Verdict {
        // Each attempt that fails leaves one car fewer open, so this ends.
        loop {
            match self.drive(trace, &encounters, easing) {
                Ok(verdict) => return verdict,
                Err(blocker) => encounters[blocker].stance = Stance::Follow,
            }
        }
    }

    fn trace(&self, path: &Path) -> Trace {
        let driven = self.ego.driven(path);
        let mut trace = Trace {
            states: [FrenetState::default(); NODES],
            speed_limits: [0.0; NODES],
            swerves: [0.0; NODES],
            braking: OnceCell::new(),
        };
        let mut speed_limit = f32::INFINITY;
        for (node, section) in self.sections.iter().enumerate().rev() {
            let driven = driven + node as f32 * self.spacing;
            trace.states[node] = trusted(self.now, section, path.state(section, driven));
            trace.swerves[node] = path.swerve(driven);
            speed_limit = if path.is_route(driven) {
                section.speed_limit
            } else {
                speed_limit_before(
                    self.now.envelope,
                    section,
                    &trace.states[node],
                    self.spacing,
                    speed_limit,
                )
            };
            trace.speed_limits[node] = speed_limit;
        }
        trace
    }

    /// What the path costs whatever the traffic does.
    fn cost_of_shape(&self, trace: &Trace, lane: Lane) -> f32 {
        let tightest = self.now.spec.tightest_curvature();
        let at_node = |(state, section): (&FrenetState, &CrossSection)| {
            let beyond =
                (section.room[0] - state.lateral).max(state.lateral - section.room[1]).max(0.0);
            let too_tight =
                state.point.curvature.abs() / tightest.max(section.point.curvature.abs());
            price::OFF_ROAD * (beyond + (too_tight - 1.0).max(0.0)) * (1.0 + beyond)
                + price::DETOUR * state.lateral.abs() / NODES as f32
        };
        let too_fast = 100.0 * (self.ego.speed / trace.speed_limits[0] - 1.0).max(0.0);
        // A refuge is left again at once, so only its first seconds have to be on the road.
        let (nodes, toll) = if lane.shift == 0.0 {
            (NODES, 0.0)
        } else {
            (self.node(REFUGE_LASTS * self.ego.speed).0 + 2, price::REFUGE)
        };
        trace.states.iter().zip(&self.sections).take(nodes).map(at_node).sum::<f32>()
            + toll
            + price::TOO_FAST * too_fast * too_fast
            + price::SWERVING * self.swerving(trace)
    }

    /// The price of not being on the inner half of the road at a corner that is to be covered.
    fn exposure(&self, trace: &Trace) -> f32 {
        let Some((cover, ahead)) = self.cover.and_then(|it| Some((it, it.ahead(self.ego)?))) else {
            return 0.0;
        };
        let node = self.node(ahead).0;
        let [right, left] = self.sections[node].sides.map(|side| side.lateral);
        let inwards = cover.side.sign() * (trace.states[node].lateral - right.midpoint(left));
        price::EXPOSED * (1.0 - ramp(inwards, [-1.0, 0.5]))
    }

    /// The seconds of a change of lane, weighted by the squared shares that it takes of the car's
    /// grip and of the speed of its steering.
    fn swerving(&self, trace: &Trace) -> f32 {
        let (spec, speed) = (self.now.spec, self.ego.speed.max(CRAWL));
        let seconds = self.spacing / speed;
        let of_grip = speed * speed / self.ego.braking;
        let of_steering = spec.wheelbase() / (spec.steer_rate * seconds);
        let effort = |pair: &[f32]| {
            (pair[0] * of_grip).powi(2) + ((pair[1] - pair[0]) * of_steering).powi(2)
        };
        seconds * trace.swerves.windows(2).map(effort).sum::<f32>()
    }

    /// Drives as fast as the path and the followed cars allow. It fails on meeting a car that it
    /// could stay behind, and does not follow yet.
    fn drive(
        &self,
        trace: &Trace,
        encounters: &[Encounter],
        easing: f32,
    ) -> Result<Verdict, usize> {
        let (dt, mut verdict) = (self.ego.step, Verdict::default());
        let (mut ahead, mut speed) = (0.0, self.ego.speed);
        let mut flanks = [None; MOST_FORECASTS];
        for step in 0..STEPS - 1 {
            let (node, _) = self.node(ahead);
            let state = &trace.states[node];
            let stretch = stretch(self.sections[node].point.curvature, state.lateral);
            let operating_point = self.now.envelope.operating_point(&state.point, speed);
            let braking = operating_point.deceleration().max(0.2 * self.ego.braking);
            let mut limit = stretch * self.limit(trace, encounters, step, ahead, speed);
            if easing > 0.0 && (step as f32 * dt) < YIELDING_LASTS {
                limit = limit.min((speed - dt * easing).max(CRAWL));
            }
            match (step, &mut verdict.limit) {
                (0, first) if limit.is_finite() => *first = Some((limit, 0.0)),
                (1, Some((first, change))) => {
                    *change = ((limit - *first) / dt).clamp(-braking, 0.0)
                }
                _ => {}
            }
            let (next, share) = self.node(ahead + speed * dt / stretch);
            let speed_limit = lerp([trace.speed_limits[next], trace.speed_limits[next + 1]], share);
            let push = operating_point.acceleration() + self.tow(encounters, step, ahead, speed);
            let reached =
                (speed + dt * push).min(speed_limit).min(limit).max(speed - dt * braking).max(0.0);
            if reached >= limit {
                verdict.held_in.get_or_insert(step as f32 * dt);
            }
            let moved = 0.5 * (speed + reached) * dt / stretch;
            verdict.risk += self.crowding(encounters, &mut flanks, step, [ahead, ahead + moved])?;

            (ahead, speed) = (ahead + moved, reached);
        }
        for other in self.forecasts.iter().filter(|other| other.steps[0].ahead > -other.reach.x) {
            let lead = other.steps[STEPS - 1].ahead - ahead;
            verdict.cost += price::STILL_BEHIND * ramp(lead / other.reach.x, [-1.0, 3.0]);
        }
        let late = verdict.limit.map_or(0.0, |(limit, _)| (self.ego.speed - limit).max(0.0));
        verdict.cost += price::LATE_BRAKING * late * late;
        let (node, _) = self.node(ahead);
        let expected = self.sections[node].expected;
        let gained = self.times[node] + (ahead - node as f32 * self.spacing) / expected;
        verdict.cost += verdict.risk
            + (self.ego.horizon() - gained).max(0.0)
            + price::SLOW_END * (1.0 - speed / expected).max(0.0);
        Ok(verdict)
    }
}

/// A Frenet state with the friction that the car counts on there.
#[inline]
pub fn trusted(now: &Situation, section: &CrossSection, state: FrenetState) -> FrenetState {
    let off_line = now.briefing.tuning.racecraft.off_line_grip;
    let share = lerp([1.0, off_line], ramp(state.lateral.abs(), OFF_LINE)) * section.grip_factor;
    FrenetState {
        point: PathPoint { friction: share * state.point.friction, ..state.point },
        ..state
    }
}

/// The highest speed on a Frenet state, given that `spacing` further along the frame.
#[inline]
pub fn speed_limit_before(
    envelope: &Envelope,
    section: &CrossSection,
    state: &FrenetState,
    spacing: f32,
    next: f32,
) -> f32 {
    let mut enough = section.speed_limit.min(state.speed_cap);
    if next < enough {
        let metres = spacing * stretch(section.point.curvature, state.lateral);
        let braking = envelope.operating_point(&state.point, next).deceleration().max(0.0);
        enough = enough.min((next * next + 2.0 * braking * metres).sqrt());
    }
    envelope.cornering_speed(&state.point, enough).max(CRAWL)
}
