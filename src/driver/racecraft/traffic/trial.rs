//! Driving a path in thought, among the forecast cars, to see what it costs in seconds.

use std::cell::OnceCell;

use super::course::{Bearing, Slice, stretch};
use super::ego::{MOST_FORECASTS, STEPS};
use super::encounter::{Encounter, Stance};
use super::horizon::{NODES, Outlook, Trace, price};
use super::path::Path;
use crate::driver::Situation;
use crate::driver::envelope::{Envelope, Spot};
use crate::geometry::{lerp, ramp};
/// No path is slower than this, in m/s.
const CRAWL: f32 = 3.0;
/// Over this distance from the route, in metres, its grip falls to that off the line.
const OFF_LINE: [f32; 2] = [0.2, 1.5];
/// If staying behind carries this much risk, it may be too late for that.
const TOO_LATE: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// In seconds.
    pub cost: f32,
    /// The part of it that comes of being too near to other cars.
    pub risk: f32,
    /// If the car has to stay behind another: the speed that allows that now, and how it changes.
    pub limit: Option<(f32, f32)>,
}

impl Outlook<'_> {
    /// `miss` is how far the car is to the left of the path. None if it costs more than `bar`.
    pub fn judge(&self, path: &Path, miss: f32, bar: f32) -> Option<Verdict> {
        let trace = self.trace(path);
        let is_blocking = !path.lane.is_side_line() && self.is_making_way();
        let fixed = self.cost_of_shape(&trace) + if is_blocking { price::BLOCKING } else { 0.0 };
        if fixed > bar {
            return None;
        }
        let mut encounters = [Encounter::default(); MOST_FORECASTS];
        for (encounter, forecast) in encounters.iter_mut().zip(self.forecasts) {
            self.measure_room(&trace, miss, forecast, encounter);
        }
        let mut verdict = self.settle(&trace, encounters);
        if verdict.risk > TOO_LATE {
            let mut is_different = false;
            for (encounter, other) in encounters.iter_mut().zip(self.forecasts) {
                let (seen, length) = (&other.steps[0], other.reach.x);
                if seen.ahead < 2.0 * length
                    && seen.speed < self.frame.speed
                    && encounter.room[0] > 0.0
                {
                    (encounter.stance, is_different) = (Stance::PressOn, true);
                }
            }
            let bolder = is_different.then(|| self.settle(&trace, encounters));
            verdict = bolder.filter(|bolder| bolder.cost < verdict.cost).unwrap_or(verdict);
        }
        let cost = verdict.cost + fixed;
        (cost <= bar).then_some(Verdict { cost, ..verdict })
    }

    /// Drives a path, and follows every car that turns out to be in the way.
    fn settle(&self, trace: &Trace, mut encounters: [Encounter; MOST_FORECASTS]) -> Verdict {
        // Each attempt that fails leaves one car fewer open, so this ends.
        loop {
            match self.drive(trace, &encounters) {
                Ok(verdict) => return verdict,
                Err(blocker) => encounters[blocker].stance = Stance::Follow,
            }
        }
    }

    fn trace(&self, path: &Path) -> Trace {
        let driven = self.frame.driven(path);
        let mut trace = Trace {
            bearings: [Bearing::default(); NODES],
            ceilings: [0.0; NODES],
            swerves: [0.0; NODES],
            braking: OnceCell::new(),
        };
        let mut ceiling = f32::INFINITY;
        for (node, slice) in self.slices.iter().enumerate().rev() {
            let driven = driven + node as f32 * self.spacing;
            trace.bearings[node] = trusted(self.now, slice, path.bearing(slice, driven));
            trace.swerves[node] = path.swerve(driven);
            ceiling = if path.is_route(driven) {
                slice.ceiling
            } else {
                ceiling_before(
                    self.now.envelope,
                    slice,
                    &trace.bearings[node],
                    self.spacing,
                    ceiling,
                )
            };
            trace.ceilings[node] = ceiling;
        }
        trace
    }

    /// What the path costs whatever the traffic does.
    fn cost_of_shape(&self, trace: &Trace) -> f32 {
        let tightest = self.now.spec.tightest_curvature();
        let at_node = |(bearing, slice): (&Bearing, &Slice)| {
            let beyond =
                (slice.room[0] - bearing.aside).max(bearing.aside - slice.room[1]).max(0.0);
            let too_tight = bearing.spot.curvature.abs() / tightest.max(slice.spot.curvature.abs());
            price::OFF_COURSE * (beyond + (too_tight - 1.0).max(0.0)) * (1.0 + beyond)
                + price::DETOUR * bearing.aside.abs() / NODES as f32
        };
        let too_fast = 100.0 * (self.frame.speed / trace.ceilings[0] - 1.0).max(0.0);
        trace.bearings.iter().zip(&self.slices).map(at_node).sum::<f32>()
            + price::TOO_FAST * too_fast * too_fast
            + price::SWERVING * self.swerving(trace)
    }

    /// The seconds of a change of lane, weighted by the squared shares that it takes of the car's
    /// grip and of the speed of its steering.
    fn swerving(&self, trace: &Trace) -> f32 {
        let (spec, speed) = (self.now.spec, self.frame.speed.max(CRAWL));
        let seconds = self.spacing / speed;
        let of_grip = speed * speed / self.frame.braking;
        let of_steering = spec.wheelbase() / (spec.steer_rate * seconds);
        let effort = |pair: &[f32]| {
            (pair[0] * of_grip).powi(2) + ((pair[1] - pair[0]) * of_steering).powi(2)
        };
        seconds * trace.swerves.windows(2).map(effort).sum::<f32>()
    }

    /// Drives as fast as the path and the followed cars allow. It fails on meeting a car that it
    /// could stay behind, and does not follow yet.
    fn drive(&self, trace: &Trace, encounters: &[Encounter]) -> Result<Verdict, usize> {
        let (dt, mut verdict) = (self.frame.step, Verdict::default());
        let (mut ahead, mut speed) = (0.0, self.frame.speed);
        let mut flanks = [None; MOST_FORECASTS];
        for step in 0..STEPS - 1 {
            let (node, _) = self.node(ahead);
            let bearing = &trace.bearings[node];
            let stretch = stretch(self.slices[node].spot.curvature, bearing.aside);
            let passage = self.now.envelope.passage(&bearing.spot, speed);
            let braking = passage.deceleration().max(0.2 * self.frame.braking);
            let limit = stretch * self.limit(trace, encounters, step, ahead, speed);
            match (step, &mut verdict.limit) {
                (0, first) if limit.is_finite() => *first = Some((limit, 0.0)),
                (1, Some((first, change))) => {
                    *change = ((limit - *first) / dt).clamp(-braking, 0.0)
                }
                _ => {}
            }
            let (next, share) = self.node(ahead + speed * dt / stretch);
            let ceiling = lerp([trace.ceilings[next], trace.ceilings[next + 1]], share);
            let push = passage.acceleration() + self.tow(encounters, step, ahead, speed);
            let reached =
                (speed + dt * push).min(ceiling).min(limit).max(speed - dt * braking).max(0.0);
            let moved = 0.5 * (speed + reached) * dt / stretch;
            verdict.risk += self.crowding(encounters, &mut flanks, step, [ahead, ahead + moved])?;

            (ahead, speed) = (ahead + moved, reached);
        }
        for other in self.forecasts.iter().filter(|other| other.steps[0].ahead > -other.reach.x) {
            let lead = other.steps[STEPS - 1].ahead - ahead;
            verdict.cost += price::STILL_BEHIND * ramp(lead / other.reach.x, [-1.0, 3.0]);
        }
        let late = verdict.limit.map_or(0.0, |(limit, _)| (self.frame.speed - limit).max(0.0));
        verdict.cost += price::LATE_BRAKING * late * late;
        let (node, _) = self.node(ahead);
        let expected = self.slices[node].expected;
        let gained = self.times[node] + (ahead - node as f32 * self.spacing) / expected;
        verdict.cost += verdict.risk
            + (self.frame.horizon() - gained).max(0.0)
            + price::SLOW_END * (1.0 - speed / expected).max(0.0);
        Ok(verdict)
    }
}

/// A bearing with the friction that the car counts on there.
#[inline]
pub fn trusted(now: &Situation, slice: &Slice, bearing: Bearing) -> Bearing {
    let off_line = now.briefing.tuning.racecraft.off_line_grip;
    let share = lerp([1.0, off_line], ramp(bearing.aside.abs(), OFF_LINE)) * slice.trust;
    Bearing { spot: Spot { friction: share * bearing.spot.friction, ..bearing.spot }, ..bearing }
}

/// The highest speed on a bearing, given that `spacing` further along the course.
#[inline]
pub fn ceiling_before(
    envelope: &Envelope,
    slice: &Slice,
    bearing: &Bearing,
    spacing: f32,
    next: f32,
) -> f32 {
    let mut enough = slice.ceiling;
    if next < enough {
        let metres = spacing * stretch(slice.spot.curvature, bearing.aside);
        let braking = envelope.passage(&bearing.spot, next).deceleration().max(0.0);
        enough = enough.min((next * next + 2.0 * braking * metres).sqrt());
    }
    envelope.cornering_speed(&bearing.spot, enough).max(CRAWL)
}
