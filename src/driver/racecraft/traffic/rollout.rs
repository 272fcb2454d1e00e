//! Driving a path among the forecast cars, as a point mass on the g-g-v envelope. It goes as fast as
//! the path allows, but always so that braking would keep it behind each car that is in its way:
//!
//! ```text
//! v·t − ½·braking·(t − reaction)² ≤ the rear of that car's set at t − gap,  for all t while it is in the way
//! ```

use super::forecast::{Forecast, MOST_FORECASTS, STANDING};
use super::frenet::stretch;
use super::horizon::{Horizon, STEPS, Trace};
use crate::geometry::{lerp, ramp};

/// The seconds until the brakes answer to what another car does: thinking, sensing and the pedal.
const REACTION: f32 = 0.12;
/// The share of its braking that it plans with behind a car. The rest mends a forecast that was wrong.
const BRAKING_SHARE: f32 = 0.72;
/// The multiple of the braking that its path takes from ours by which the car ahead may outbrake it, for a second.
const OUTBRAKED: f32 = 2.0;
/// The metres that it keeps behind a moving car beyond the headway, and behind a standing one,
/// where it needs room to steer round.
const LEAST_GAP: [f32; 2] = [1.8, 5.0];
/// A gap that is too short is opened at this many m/s.
const DROP_BACK: f32 = 2.0;

/// For each forecast car, some steps as a set of bits.
pub type Steps = [u32; MOST_FORECASTS];

/// How the car gets along a path.
#[derive(Clone, Copy, Default)]
pub struct Run {
    /// At each step.
    pub aheads: [f32; STEPS],
    pub speeds: [f32; STEPS],
    /// If it has to stay behind a car: the speed that allows that now, and how that changes.
    pub limit: Option<(f32, f32)>,
}

impl Horizon<'_> {
    /// `blocked` says when each car is in the path. It is waited for only until the car can get by.
    pub fn run(&self, trace: &Trace, others: &[Forecast], blocked: &Steps) -> Run {
        let mut waits = Steps::default();
        // Each round adds steps to wait at, so this ends.
        loop {
            let (run, before) = (self.drive(trace, others, blocked, &waits), waits);
            for ((other, &blocked), waits) in others.iter().zip(blocked).zip(&mut waits) {
                if let Some(step) = self.meeting(&run, other, blocked & !*waits) {
                    let clear_from = step + (blocked >> step).trailing_ones() as usize;
                    *waits |= blocked & ((1 << clear_from) - 1);
                }
            }
            if waits == before {
                return run;
            }
        }
    }

    /// The first of some steps at which a run has come up to a car, unless it is past it by then.
    fn meeting(&self, run: &Run, other: &Forecast, steps: u32) -> Option<usize> {
        let lead = |step: usize| other.steps[step].ahead - run.aheads[step];
        let is_past = |step: usize| lead(step) < -other.length - other.steps[step].lead;
        // Once braking would still leave ours level with it, backing out would only prolong the danger.
        let closing = (self.ego.speed - other.steps[0].speed).max(0.0);
        let is_beside = (self.ego.lateral - other.steps[0].lateral).abs() > other.width;
        let is_level = lead(0)
            < if is_beside {
                closing * (REACTION + 0.5 * closing / self.ego.braking).min(0.5)
            } else {
                0.0
            };
        let mut racing = (1..STEPS)
            .take_while(|&step| !(is_past(step - 1) || (is_level && lead(0) < other.length)));
        racing.find(|&step| {
            steps & 1 << step != 0 && lead(step) < other.length + self.gap(other, step)
        })
    }

    fn drive(&self, trace: &Trace, others: &[Forecast], blocked: &Steps, waits: &Steps) -> Run {
        let (dt, envelope, mut run) = (self.step, self.ego.now.envelope, Run::default());
        run.speeds[0] = self.ego.speed;
        for step in 0..STEPS - 1 {
            let (ahead, speed, node) =
                (run.aheads[step], run.speeds[step], self.node(run.aheads[step]).0);
            let stretch = stretch(self.sections[node].point.curvature, trace.laterals[node]);
            let forces = envelope.operating_point(&trace.points[node], speed);
            let braking = forces.deceleration().max(0.2 * self.ego.braking);
            let behind = |(other, &waits)| self.following_speed(trace, other, waits, step, ahead);
            let waited_for = others.iter().zip(waits).filter(|(_, waits)| *waits >> step != 0);
            let limit = stretch * waited_for.map(behind).fold(f32::INFINITY, f32::min);
            match (step, &mut run.limit) {
                (0, first) if limit.is_finite() => *first = Some((limit, 0.0)),
                (1, Some((first, change))) => {
                    *change = ((limit - *first) / dt).clamp(-braking, 0.0)
                }
                _ => {}
            }
            let push = forces.acceleration() + self.tow(others, blocked, step, ahead, speed);
            let on_path = self.between(&trace.speed_limits, ahead + speed * dt / stretch);
            let reached =
                (speed + dt * push).min(on_path).min(limit).max(speed - dt * braking).max(0.0);
            run.speeds[step + 1] = reached;
            run.aheads[step + 1] = ahead + 0.5 * (speed + reached) * dt / stretch;
        }
        run
    }

    /// The highest speed at a step and a distance ahead from which braking keeps the car behind
    /// another at the steps that it waits for it.
    fn following_speed(
        &self,
        trace: &Trace,
        other: &Forecast,
        waits: u32,
        step: usize,
        at: f32,
    ) -> f32 {
        let (mut allowed, gap_now) = (f32::INFINITY, other.steps[step].ahead - other.length - at);
        let first = (step + 2).min(STEPS - 1).max(waits.trailing_zeros() as usize);
        let end = (u32::BITS - waits.leading_zeros()) as usize;
        for later in (first..end).filter(|later| waits & 1 << later != 0) {
            let (seen, time) = (&other.steps[later], (later - step) as f32 * self.step);
            let gap = self.gap(other, later - step).min(gap_now.max(0.5) + DROP_BACK * time);
            let braking = self.braking(trace, at, seen.ahead - other.length);
            // In a turn ours has little grip to brake with, and a car that slides there has all of its own.
            let outbraked = OUTBRAKED
                * (self.ego.braking - braking)
                * (0.5 * time.min(1.0).powi(2)).min(seen.speed.max(0.0) / self.ego.braking);
            let free = seen.ahead - other.length - gap - at - outbraked;
            let braking = BRAKING_SHARE * braking;
            allowed = allowed.min(speed_to_cover(free, time, braking));
            // Beyond the forecast the car goes on as it ends.
            let beyond = free - seen.speed * time;
            if later == STEPS - 1 && 2.0 * beyond > braking * time * time {
                allowed = allowed.min(seen.speed + (2.0 * braking * beyond).sqrt());
            }
        }
        allowed.max(0.0)
    }

    /// The metres to keep behind where a car is forecast to be, so many steps before it is.
    pub fn gap(&self, other: &Forecast, steps: usize) -> f32 {
        let (seen, tuning) = (&other.steps[steps], &self.ego.now.briefing.tuning.racecraft);
        lerp([LEAST_GAP[0], LEAST_GAP[1]], 1.0 - ramp(seen.speed, [0.0, STANDING]))
            + tuning.headway * seen.speed.max(0.0)
            + seen.doubt.x
    }

    /// The acceleration that the slipstream of a car ahead adds.
    fn tow(&self, others: &[Forecast], blocked: &Steps, step: usize, at: f32, speed: f32) -> f32 {
        /// A wake reaches about this many seconds back.
        const WAKE: f32 = 0.7;
        let shelter = |(other, blocked): (&Forecast, &u32)| {
            let (gap, wake) = (other.steps[step].ahead - at, WAKE * other.steps[step].speed);
            if blocked & 1 << step != 0 && gap > 0.0 { 1.0 - gap / wake.max(1.0) } else { 0.0 }
        };
        let shelter = others.iter().zip(blocked).map(shelter).fold(0.0, f32::max);
        shelter * self.ego.now.spec.aero.body_drag * speed * speed / self.ego.now.envelope.mass
    }
}

/// The highest speed from which reacting and then braking covers no more than a distance within a time.
#[inline]
fn speed_to_cover(distance: f32, time: f32, braking: f32) -> f32 {
    let (lead, shed) = (braking * REACTION, braking * (time - REACTION));
    let moving = (distance + 0.5 * shed * (time - REACTION)) / time;
    if moving > shed {
        moving
    } else {
        (2.0 * braking * distance.max(0.0) + lead * lead).sqrt() - lead
    }
}
