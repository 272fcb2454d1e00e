//! Driving a path in thought, among the forecast cars, to see what it costs in seconds.

use std::cell::OnceCell;

use super::course::{Bearing, Slice, stretch};
use super::forecast::Forecast;
use super::path::Path;
use super::rivals::STANDING;
use super::{Frame, MOST_FORECASTS, STEPS};
use crate::driver::Situation;
use crate::driver::envelope::{Envelope, Spot};
use crate::geometry::{lerp, ramp};

/// The points ahead at which paths are compared.
pub const NODES: usize = 26;
/// No path is slower than this, in m/s.
const CRAWL: f32 = 3.0;
/// Over this distance from the route, in metres, its grip falls to that off the line.
const OFF_LINE: [f32; 2] = [0.2, 1.5];
/// The car is back on its path after about this many seconds.
const MISS_LASTS: f32 = 0.8;
/// The metres that it keeps behind a moving car beyond the headway, and behind a standing one,
/// where it needs room to steer round.
const LEAST_GAP: [f32; 2] = [2.0, 5.0];
/// To drop behind a car it goes slower than that car by at most this, in m/s.
const DROP_BACK: f32 = 4.0;
/// Of the car's braking: the share that it plans with in traffic, and how much of that it keeps
/// for a leader that brakes unexpectedly, for so many seconds.
const BRAKING_SHARE: f32 = 0.8;
const SURPRISE: (f32, f32) = (0.4, 1.2);
/// The room that it wants at the side grows by this many metres a second into the forecast, up to
/// the second figure, and by the third per m/s of difference in speed.
const DOUBT: (f32, f32, f32) = (0.15, 0.2, 0.015);
/// Team-mates get this many metres more.
const COURTESY: f32 = 0.2;
/// With less than this share of the room that it wants, it stays behind.
const TOO_TIGHT: f32 = 0.6;
/// At the limit of grip the car slides and strays, and wants this many metres more.
const SLIDING_ROOM: f32 = 0.7;
/// If staying behind carries this much risk, it may be too late for that.
const TOO_LATE: f32 = 0.2;

/// What things other than time cost, in seconds.
mod price {
    /// A second without any room beside another car, now; later ones cost less.
    pub const CROWDING: f32 = 6.0;
    /// A metre beyond the room of the course, at one node.
    pub const OFF_COURSE: f32 = 3.0;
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
    /// Being still behind a slower car at the end of the forecast.
    pub const STILL_BEHIND: f32 = 0.5;
    /// Lacking all of the usual speed at the end of the forecast.
    pub const SLOW_END: f32 = 1.5;
}

/// The stretch of the course that lies ahead, at evenly spaced nodes.
pub struct Outlook<'a> {
    now: &'a Situation<'a>,
    frame: &'a Frame<'a>,
    forecasts: &'a [Forecast],
    slices: [Slice; NODES],
    spacing: f32,
    /// When a flying lap of the route reaches each node.
    times: [f32; NODES],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// In seconds.
    pub cost: f32,
    /// The part of it that comes of being too near to other cars.
    pub risk: f32,
    /// If the car has to stay behind another: the speed that allows that now, and how it changes.
    pub limit: Option<(f32, f32)>,
}

/// A path at the nodes.
struct Trace {
    bearings: [Bearing; NODES],
    ceilings: [f32; NODES],
    /// The curvature that the change of lane adds.
    swerves: [f32; NODES],
    /// The sum of the decelerations that the car can reach at the nodes before each.
    braking: OnceCell<[f32; NODES]>,
}

/// Another car, as it bears on one path.
#[derive(Clone, Copy, Default)]
struct Encounter {
    /// At each step: the room between the bodies if they were abreast, as a share of that wanted.
    room: [f32; STEPS],
    /// At each step: whether the path lies to its left.
    is_left: [bool; STEPS],
    stance: Stance,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stance {
    /// It has not been in the way so far.
    #[default]
    Open,
    Follow,
    /// It is passed, however tight that is.
    PressOn,
}

impl<'a> Outlook<'a> {
    pub fn new(now: &'a Situation, frame: &'a Frame, forecasts: &'a [Forecast]) -> Outlook<'a> {
        let spacing = frame.reach / (NODES - 1) as f32;
        let (mut slices, mut times) = ([Slice::default(); NODES], [0.0; NODES]);
        let (mut mark, mut time) = (frame.mark, 0.0);
        for (slice, reached) in slices.iter_mut().zip(&mut times) {
            (*slice, *reached) = (frame.course.slice(frame.route, mark), time);
            time += spacing / slice.expected;
            mark = frame.route.line.advance(mark, spacing);
        }
        Outlook { now, frame, forecasts, slices, spacing, times }
    }

    /// The slice about `ahead` metres on.
    pub fn slice(&self, ahead: f32) -> &Slice {
        &self.slices[self.node(ahead).0]
    }

    /// `miss` is how far the car is to the left of the path. None if it costs more than `bar`.
    pub fn judge(&self, path: &Path, miss: f32, bar: f32) -> Option<Verdict> {
        let trace = self.trace(path);
        let is_blocking =
            !path.lane.is_side_line() && self.forecasts.iter().any(|other| other.has_right_of_way);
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

    /// The mean deceleration that the car can count on between two distances ahead.
    fn braking(&self, trace: &Trace, from: f32, to: f32) -> f32 {
        /// It will be this much below its present speed, and the path's highest, as it brakes.
        const SLOWED: f32 = 0.9;
        let sums = trace.braking.get_or_init(|| {
            let mut sum = 0.0;
            std::array::from_fn(|node| {
                let speed = SLOWED * self.frame.speed.min(trace.ceilings[node]);
                let passage = self.now.envelope.passage(&trace.bearings[node].spot, speed);
                let before = sum;
                sum += passage.deceleration().clamp(0.1 * self.frame.braking, self.frame.braking);
                before
            })
        });
        let first = self.node(from).0;
        let last = self.node(to).0.max(first) + 1;
        BRAKING_SHARE * (sums[last] - sums[first]) / (last - first) as f32
    }

    fn measure_room(&self, trace: &Trace, miss: f32, other: &Forecast, encounter: &mut Encounter) {
        let wanted = self.now.briefing.tuning.racecraft.side_room
            + DOUBT.2 * (self.frame.speed - other.steps[0].speed).abs()
            + if other.is_team_mate { COURTESY } else { 0.0 };
        let (mut miss, fading) = (miss, MISS_LASTS / (MISS_LASTS + self.frame.step));
        for (step, seen) in other.steps.iter().enumerate() {
            let (node, share) = self.node(seen.ahead);
            let (from, to) = (&trace.bearings[node], &trace.bearings[node + 1]);
            let behind = seen.ahead.min(0.0).max(-other.reach.x) * from.slope;
            let apart = lerp([from.aside, to.aside], share) + behind + miss - seen.aside;
            encounter.is_left[step] = apart > 0.0;
            let crossing = (lerp([from.slope, to.slope], share) - seen.slope).abs().min(0.4);
            let doubt = (DOUBT.0 * step as f32 * self.frame.step).min(DOUBT.1);
            let speed = trace.ceilings[node].min(self.frame.speed);
            let sliding = SLIDING_ROOM
                * (from.spot.curvature * speed * speed / self.frame.braking).powi(2).min(1.0);
            let bodies = other.reach.y + 0.5 * crossing * other.reach.x;
            encounter.room[step] =
                (apart.abs() - seen.spread - bodies) / (wanted + doubt + sliding);
            miss *= fading;
        }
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

    /// The price of being near other cars while moving over `span` in one step. `flanks` remembers
    /// on which side of each the car drew level.
    fn crowding(
        &self,
        encounters: &[Encounter],
        flanks: &mut [Option<bool>],
        step: usize,
        span: [f32; 2],
    ) -> Result<f32, usize> {
        /// A car behind is expected to react within this many seconds.
        const REACTION: f32 = 1.6;
        /// The room of a path that goes through a car is less than any other's.
        const THROUGH: f32 = -2.5;
        let (dt, mut cost) = (self.frame.step, 0.0);
        let time = step as f32 * dt;
        for (index, (encounter, other)) in encounters.iter().zip(self.forecasts).enumerate() {
            let [before, after] = [0, 1].map(|end| other.steps[step + end].ahead - span[end]);
            let (first, length) = (other.steps[0].ahead, other.reach.x);
            let (nearest, furthest) = (before.min(after), before.max(after));
            let mut room = encounter.room[step].min(encounter.room[step + 1]).max(THROUGH);
            let can_follow = first > -0.25 * length && encounter.stance == Stance::Open;
            let is_closing_up =
                nearest < length + self.gap_behind(other, step) && furthest > -length;
            if can_follow && is_closing_up && room < TOO_TIGHT {
                return Err(index);
            }
            if nearest > length + 0.5 || furthest < -length - 1.0 {
                flanks[index] = None;
                continue;
            }
            if *flanks[index].get_or_insert(encounter.is_left[step]) != encounter.is_left[step + 1]
            {
                room = THROUGH;
            }
            let is_its_affair = first < -length && (encounter.room[0] < 0.0 || time > REACTION);
            if room < 1.0 && !is_its_affair {
                let violence = 1.0 + 0.15 * (before - after).abs() / dt;
                cost += price::CROWDING * dt * violence * ((1.0 - room) / (0.7 + time)).powi(2);
            }
        }
        Ok(cost)
    }

    /// The highest speed from which braking keeps the car behind all that it follows, for as long
    /// as they are in its way.
    fn limit(
        &self,
        trace: &Trace,
        encounters: &[Encounter],
        step: usize,
        at: f32,
        speed: f32,
    ) -> f32 {
        let mut limit = f32::INFINITY;
        for (encounter, other) in encounters.iter().zip(self.forecasts) {
            if encounter.stance != Stance::Follow {
                continue;
            }
            let behind = at + other.reach.x + self.gap_behind(other, step);
            let mut allowed = f32::INFINITY;
            let steps = (step + 2).min(STEPS - 1)..STEPS;
            for later in steps.filter(|&k| encounter.room[k].min(encounter.room[k - 1]) < TOO_TIGHT)
            {
                let (seen, time) = (&other.steps[later], (later - step) as f32 * self.frame.step);
                let braking = self.braking(trace, at, seen.ahead - other.reach.x);
                let surprise = 0.5 * SURPRISE.0 * braking * time.min(SURPRISE.1).powi(2);
                let free = seen.ahead - behind - surprise.min(0.5 * seen.speed.max(0.0) * time);
                allowed = allowed.min(speed_to_cover(free, time, braking));
                // Beyond the forecast the car goes on as it ends.
                let beyond = free - seen.speed * time;
                if later == STEPS - 1 && 2.0 * beyond > braking * time * time {
                    allowed = allowed.min(seen.speed + (2.0 * braking * beyond).sqrt());
                }
            }
            limit =
                limit.min(allowed.max(other.steps[step].speed.min(speed + DROP_BACK) - DROP_BACK));
        }
        limit.max(0.0)
    }

    fn gap_behind(&self, other: &Forecast, step: usize) -> f32 {
        let speed = other.steps[step].speed;
        lerp(LEAST_GAP, 1.0 - ramp(speed, [0.0, STANDING]))
            + self.now.briefing.tuning.racecraft.headway * speed.max(0.0)
    }

    /// The acceleration that the slipstream of a car ahead adds.
    fn tow(&self, encounters: &[Encounter], step: usize, at: f32, speed: f32) -> f32 {
        /// A wake reaches about this many seconds back.
        const WAKE: f32 = 0.7;
        let shelter = |(encounter, other): (&Encounter, &Forecast)| {
            let (seen, is_in_line) = (&other.steps[step], encounter.room[step] < 0.0);
            let gap = seen.ahead - at;
            if is_in_line && gap > 0.0 { 1.0 - gap / (WAKE * seen.speed).max(1.0) } else { 0.0 }
        };
        let shelter = encounters.iter().zip(self.forecasts).map(shelter).fold(0.0, f32::max);
        shelter * self.now.spec.aero.body_drag * speed * speed / self.now.envelope.mass
    }

    /// The node before a distance ahead, and the share of the way to the next.
    #[inline]
    fn node(&self, ahead: f32) -> (usize, f32) {
        let nodes = (ahead / self.spacing).clamp(0.0, NODES as f32 - 1.001);
        (nodes as usize, nodes.fract())
    }
}

/// The highest speed from which braking covers no more than a distance within a time.
#[inline]
fn speed_to_cover(distance: f32, time: f32, braking: f32) -> f32 {
    if 2.0 * distance > braking * time * time {
        distance / time + 0.5 * braking * time
    } else {
        (2.0 * braking * distance.max(0.0)).sqrt()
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
