//! Going along a path among the forecast cars, as a point mass on the g-g-v envelope. It goes as fast
//! as the path allows, but always so that braking would keep it behind each car that is in its way:
//!
//! ```text
//! v·t − ½·braking·(t − reaction)² ≤ the rear of that car's set at t − gap,  for all t while it is in the way
//! ```

use super::horizon::{Horizon, Trace};
use super::nearby::{Forecast, PerCar};
use super::steps::{LAST_STEP, STEPS, StepSet};
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::world::STANDING_M_S;
use crate::geometry::{lerp, ramp, stretch};

/// The time until the brakes answer to what another car does: thinking, sensing and the pedal.
const REACTION_S: f32 = 0.12;
/// The share of its braking that it plans with behind a car. The rest mends a forecast that was wrong.
const BRAKING_SHARE: f32 = 0.88;
/// Even in a turn at the limit it can shed speed with this share of its braking.
const LEAST_BRAKING_SHARE: f32 = 0.2;
/// What it keeps behind a moving car beyond the headway; behind a standing one, where it needs room
/// to steer round; and behind one that may reverse.
const MOVING_GAP_M: f32 = 1.8;
const STANDING_GAP_M: f32 = 5.0;
const REVERSING_GAP_M: f32 = 8.0;
/// A gap that is too short is opened at this speed, as if it were at least this long.
const DROP_BACK_M_S: f32 = 2.0;
const LEAST_GAP_M: f32 = 0.5;
/// What it lacks beyond this tolerance is opened within this time.
const GAP_TOLERANCE_M: f32 = 1.0;
const OPENING_S: f32 = 1.0;
/// To let a car alongside go ahead, it drives this much slower than that car.
const YIELDING_M_S: f32 = 7.0;

/// How the car gets along a path.
#[derive(Clone, Copy, Default)]
pub struct Run {
    /// At each step.
    pub aheads: [f32; STEPS],
    pub speeds: [f32; STEPS],
    /// The speed that keeps it behind the cars in its way, if there are any.
    pub limit: Option<SpeedLimit>,
}

impl Run {
    /// How far another car is ahead of ours at a step.
    #[inline]
    pub fn lead_of(&self, other: &Forecast, step: usize) -> f32 {
        other.steps[step].ahead - self.aheads[step]
    }
}

impl Horizon<'_> {
    /// `blocked` says when each car is in the path. Ours is level or clear: if it has to wait for
    /// a car, it stays behind that car all the time until it can get by.
    pub fn run(&self, trace: &Trace, others: &[Forecast], blocked: &PerCar<StepSet>) -> Run {
        self.run_yielding(trace, others, blocked, None)
    }

    /// The same, but it also drops behind one car that is alongside.
    pub fn run_yielding(
        &self,
        trace: &Trace,
        others: &[Forecast],
        blocked: &PerCar<StepSet>,
        yields_to: Option<&Forecast>,
    ) -> Run {
        let mut waits = PerCar::<StepSet>::default();
        // Each round adds steps to wait at, so this ends.
        loop {
            let run = self.drive(trace, others, blocked, &waits, yields_to);
            let before = waits;
            for (car, other) in others.iter().enumerate() {
                if let Some(step) = self.meeting(&run, other, blocked[car].without(waits[car])) {
                    waits[car] = waits[car].union(blocked[car].through_the_run_at(step));
                }
            }
            if waits == before {
                return run;
            }
        }
    }

    /// The first of some steps at which a run has come up to a car, unless it is past it by then.
    fn meeting(&self, run: &Run, other: &Forecast, steps: StepSet) -> Option<usize> {
        if self.is_committed(other) {
            return None;
        }
        for step in 1..STEPS {
            if run.lead_of(other, step - 1) < -other.length {
                return None;
            }
            let has_come_up = run.lead_of(other, step) < other.length + self.gap(other, step);
            if has_come_up && steps.contains(step) {
                return Some(step);
            }
        }
        None
    }

    /// Whether braking would still leave ours level with a car. Backing out would then only
    /// prolong the danger.
    fn is_committed(&self, other: &Forecast) -> bool {
        const LONGEST_S: f32 = 0.5;
        let (ego, seen) = (&self.ego, other.present());
        let is_beside = (ego.lateral - seen.lateral).abs() > other.width;
        let closing = if is_beside { (ego.speed - seen.speed).max(0.0) } else { 0.0 };
        let gained = closing * (REACTION_S + 0.5 * closing / ego.braking).min(LONGEST_S);
        seen.ahead < gained.min(other.length)
    }

    fn drive(
        &self,
        trace: &Trace,
        others: &[Forecast],
        blocked: &PerCar<StepSet>,
        waits: &PerCar<StepSet>,
        yields_to: Option<&Forecast>,
    ) -> Run {
        let (dt, mut run) = (self.step_s, Run::default());
        run.speeds[0] = self.ego.speed;
        for step in 0..LAST_STEP {
            let (ahead, speed) = (run.aheads[step], run.speeds[step]);
            let node = self.node(ahead);
            let stretch = stretch(self.sections[node].point.curvature, trace.laterals[node]);
            let forces = self.ego.now.envelope.operating_point(&trace.points[node], speed);
            let braking = forces.deceleration().max(LEAST_BRAKING_SHARE * self.ego.braking);

            let mut following = f32::INFINITY;
            for (other, &waits) in others.iter().zip(waits) {
                let behind_it = stretch * self.following_speed(trace, other, waits, step, ahead);
                following = following.min(behind_it);
            }
            if let Some(other) = yields_to {
                let is_clear = run.lead_of(other, step) > other.length + MOVING_GAP_M;
                let slower_by = if is_clear { 0.0 } else { YIELDING_M_S };
                let behind_it = stretch * other.steps[step + 1].speed - slower_by;
                // It asks for no more braking than its path leaves.
                following = following.min(behind_it.max(speed - dt * braking).max(0.0));
            }
            if step == 0 && following.is_finite() {
                run.limit = Some(SpeedLimit::steady(Limit::Traffic, following));
            } else if let (1, Some(limit)) = (step, &mut run.limit) {
                limit.acceleration = ((following - limit.speed) / dt).clamp(-braking, 0.0);
            }

            let push = forces.acceleration() + self.tow(others, blocked, step, ahead, speed);
            let on_path = self.between(&trace.speed_limits, ahead + speed * dt / stretch);
            let wanted = (speed + dt * push).min(on_path).min(following);
            let reached = wanted.max(speed - dt * braking).max(0.0);
            run.speeds[step + 1] = reached;
            run.aheads[step + 1] = ahead + speed.midpoint(reached) * dt / stretch;
        }
        run
    }

    /// The highest speed at a step and a distance ahead from which braking keeps the car behind
    /// another at the steps that it waits for it.
    #[inline]
    fn following_speed(
        &self,
        trace: &Trace,
        other: &Forecast,
        waits: StepSet,
        step: usize,
        ahead: f32,
    ) -> f32 {
        let present_gap = (other.steps[step].ahead - other.length - ahead).max(LEAST_GAP_M);
        let mut allowed = f32::INFINITY;
        // The next step is too soon for the brakes to change anything.
        for later in waits.from((step + 2).min(LAST_STEP)) {
            let (seen, time) = (&other.steps[later], (later - step) as f32 * self.step_s);
            let its_tail = seen.ahead - other.length;
            let gap = self.gap(other, later - step).min(present_gap + DROP_BACK_M_S * time);
            let free = its_tail - gap - ahead;
            let braking = BRAKING_SHARE * self.braking(trace, ahead, its_tail);
            allowed = allowed.min(speed_to_cover(free, time, braking));
            // Beyond the forecast the car goes on as it ends.
            let beyond = free - seen.speed * time;
            if later == LAST_STEP && 2.0 * beyond > braking * time * time {
                allowed = allowed.min(seen.speed + (2.0 * braking * beyond).sqrt());
            }
        }
        // Braking could always open the gap later, so by that alone the car would creep ever closer.
        let lacking = self.gap(other, 0) - GAP_TOLERANCE_M - present_gap;
        if lacking > 0.0 && waits.contains(step + 1) {
            let dropping_back = (lacking / OPENING_S).min(DROP_BACK_M_S);
            allowed = allowed.min(other.steps[step].speed - dropping_back);
        }
        allowed.max(0.0)
    }

    /// The metres to keep behind where a car is forecast to be, some steps before it is.
    #[inline]
    pub fn gap(&self, other: &Forecast, steps: usize) -> f32 {
        let (seen, tuning) = (&other.steps[steps], &self.ego.now.briefing.tuning.racecraft);
        let standing = if other.may_reverse { REVERSING_GAP_M } else { STANDING_GAP_M };
        let least = lerp([standing, MOVING_GAP_M], ramp(seen.speed, [0.0, STANDING_M_S]));
        least + tuning.headway * seen.speed.max(0.0)
    }

    /// The acceleration that the slipstream of a car ahead adds.
    fn tow(
        &self,
        others: &[Forecast],
        blocked: &PerCar<StepSet>,
        step: usize,
        ahead: f32,
        speed: f32,
    ) -> f32 {
        /// A wake reaches about this far back.
        const WAKE_S: f32 = 0.7;
        let mut shelter = 0f32;
        for (other, blocked) in others.iter().zip(blocked) {
            let gap = other.steps[step].ahead - ahead;
            if blocked.contains(step) && gap > 0.0 {
                let wake = (WAKE_S * other.steps[step].speed).max(1.0);
                shelter = shelter.max(1.0 - gap / wake);
            }
        }
        let now = self.ego.now;
        shelter * now.spec.aero.body_drag * speed * speed / now.envelope.mass
    }
}

/// The highest speed from which reacting and then braking covers no more than a distance within a time.
#[inline]
fn speed_to_cover(distance: f32, time: f32, braking: f32) -> f32 {
    let braking_time = time - REACTION_S;
    let shed = braking * braking_time;
    let still_moving = (distance + 0.5 * shed * braking_time) / time;
    if still_moving > shed {
        return still_moving;
    }
    // It comes to rest within that time.
    let lag = braking * REACTION_S;
    (2.0 * braking * distance.max(0.0) + lag * lag).sqrt() - lag
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn from_the_speed_that_is_allowed_braking_covers_just_the_distance() {
        const DT: f32 = 1e-4;
        for (distance, time) in [(100.0, 2.0), (10.0, 4.0), (30.0, 0.5)] {
            let (mut speed, mut covered) = (speed_to_cover(distance, time, 12.0), 0.0);
            for step in 0..(time / DT) as u32 {
                covered += f64::from(speed * DT);
                if step as f32 * DT > REACTION_S {
                    speed = (speed - 12.0 * DT).max(0.0);
                }
            }
            assert!((covered as f32 - distance).abs() < 0.1, "{covered} for {distance}");
        }
    }
}
