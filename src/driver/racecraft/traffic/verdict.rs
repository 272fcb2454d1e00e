//! What a path comes to among the other cars. The car stays behind any other that leaves the path no
//! room, or no way out. What it can no longer stay clear of is risk, which outweighs any time:
//!
//! ```text
//! cost = time lost + being behind at the end + risk + leaving the road + bad manners   (seconds)
//! ```

use super::clearance::{Clearance, Clearances};
use super::horizon::{Horizon, NODES, Trace};
use super::manners::Keep;
use super::nearby::{Forecast, MOST_CARS, PerCar};
use super::run::Run;
use super::steps::{LAST_STEP, STEPS, StepSet};
use crate::driver::limits::SpeedLimit;
use crate::geometry::{Side, ramp};

/// What things other than time cost, in seconds.
mod price {
    /// A second with a metre too little room beside a car, squared, now; later ones cost less.
    pub const CROWDING: f32 = 8.0;
    /// The metre beyond the side room counts by this share, and so does each that a way out lacks.
    pub const UNEASE: f32 = 0.06;
    /// Crowding costs this share more for each m/s between the two cars.
    pub const VIOLENCE: f32 = 0.15;
    /// Beyond this the risk grows only by its logarithm.
    pub const WORST: f32 = 10.0;
    /// Being too fast to stay behind a car, by the square of each m/s.
    pub const LATE_BRAKING: f32 = 0.02;
    /// A metre beyond the room of the frame, at one node.
    pub const OFF_ROAD: f32 = 1.0;
    /// Coming too fast for the path, by the square of each per cent.
    pub const TOO_FAST: f32 = 0.2;
    /// A swerve, by the square of the share of the grip that it takes beyond a gentle one.
    pub const SWERVE: f32 = 1.5;
    /// Not keeping to the side that the rules of racing call for.
    pub const MANNERS: f32 = 1.5;
    /// Being still behind a car at the end, and lacking all of the usual speed then.
    pub const STILL_BEHIND: f32 = 0.8;
    pub const SLOW_END: f32 = 1.5;
}
/// It is this far past a car before it takes that car's line.
pub const CUT_IN_M: f32 = 2.6;
/// Bodies count as overlapping along the road until they are this far apart.
pub const ABREAST_MARGIN_M: f32 = 0.5;
/// A car behind is expected to react within this time.
pub const MINDED_FOR_S: f32 = 1.5;
/// Missing room counts half as much after this time, since the plan can still change by then.
const URGENCY_S: f32 = 0.7;
/// A path that crosses the route more steeply than this is too near to turning round.
const STEEPEST_SLOPE: f32 = 0.55;
/// With more risk than this, in seconds, it weighs dropping behind a car alongside that leaves it
/// less than this way out.
const WORRYING_RISK: f32 = 0.1;
const LEAST_WAY_OUT_M: f32 = 0.7;
/// The steps that it takes to drop behind a car, which is about two seconds.
const SOON_STEPS: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// In seconds; and the part of it that comes of being too near to other cars.
    pub cost: f32,
    pub risk: f32,
    /// As in [`Run::limit`].
    pub limit: Option<SpeedLimit>,
    /// The side on which it draws level with each car, if it does.
    pub sides: PerCar<Option<Side>>,
}

impl Horizon<'_> {
    pub fn judge(&self, trace: &Trace, others: &[Forecast], keep: Option<Keep>) -> Verdict {
        let mut clearances = [[Clearance::NONE; STEPS]; MOST_CARS];
        let mut blocked = PerCar::<StepSet>::default();
        for (car, other) in others.iter().enumerate() {
            clearances[car] = self.clearances(trace, other);
            blocked[car] = self.blocked(&clearances[car]);
        }
        let run = self.run(trace, others, &blocked);
        let mut verdict = self.weigh(&run, others, &clearances);
        if verdict.risk > WORRYING_RISK
            && let Some(yielding) = self.yielding(trace, others, &clearances, &blocked)
            && yielding.cost < verdict.cost
        {
            verdict = yielding;
        }
        if verdict.risk > WORRYING_RISK
            && let Some(going_on) = self.going_on(trace, &run, others, &clearances, &blocked)
            && going_on.cost < verdict.cost
        {
            verdict = going_on;
        }
        verdict.cost += self.cost_of_shape(trace);
        if let Some(keep) = keep {
            verdict.cost += price::MANNERS * keep.breach(self, trace);
        }
        verdict
    }

    /// The verdict if it goes on past a car that it is too late to wait for. Braking would only
    /// leave ours beside that car for longer.
    fn going_on(
        &self,
        trace: &Trace,
        waiting: &Run,
        others: &[Forecast],
        clearances: &PerCar<Clearances>,
        blocked: &PerCar<StepSet>,
    ) -> Option<Verdict> {
        let is_too_late = |car: usize| {
            let other = &others[car];
            let is_level = |step| waiting.lead_of(other, step) < other.length + ABREAST_MARGIN_M;
            let is_in_next_lane = clearances[car][0].room > 0.0;
            is_in_next_lane
                && self.ego.speed > other.present().speed
                && (0..SOON_STEPS).any(is_level)
        };
        waiting.limit?;
        let mut heeded = *blocked;
        for car in (0..others.len()).filter(|&car| is_too_late(car)) {
            heeded[car] = StepSet::default();
        }
        (heeded != *blocked)
            .then(|| self.weigh(&self.run(trace, others, &heeded), others, clearances))
    }

    /// The verdict if it drops behind the car alongside that is likeliest to leave it no room.
    fn yielding(
        &self,
        trace: &Trace,
        others: &[Forecast],
        clearances: &PerCar<Clearances>,
        blocked: &PerCar<StepSet>,
    ) -> Option<Verdict> {
        let least_way_out = |car: usize| {
            clearances[car][..SOON_STEPS].iter().map(|it| it.way_out).fold(f32::INFINITY, f32::min)
        };
        let is_alongside = |&car: &usize| {
            others[car].present().ahead.abs() < others[car].length && clearances[car][0].room > 0.0
        };
        let alongside = (0..others.len()).filter(is_alongside);
        let car = alongside.min_by(|&a, &b| least_way_out(a).total_cmp(&least_way_out(b)))?;
        let weigh = || {
            let run = self.run_yielding(trace, others, blocked, Some(&others[car]));
            self.weigh(&run, others, clearances)
        };
        (least_way_out(car) < LEAST_WAY_OUT_M).then(weigh)
    }

    fn weigh(&self, run: &Run, others: &[Forecast], clearances: &PerCar<Clearances>) -> Verdict {
        /// A car's lead at the end, in lengths, over which it comes to count as not passed.
        const BEHIND_LENGTHS: [f32; 2] = [-1.0, 3.0];
        let (ahead, speed) = (run.aheads[LAST_STEP], run.speeds[LAST_STEP]);
        let mut cost = self.ego.seconds() - self.time_at(ahead);
        cost += price::SLOW_END * (1.0 - speed / self.section(ahead).expected).max(0.0);
        let mut risk = 0.0;
        let mut sides = PerCar::default();
        for (car, other) in others.iter().enumerate() {
            risk += self.crowding(run, other, &clearances[car], &mut sides[car]);
            if !other.is_behind() && !other.has_right_of_way {
                let lead = run.lead_of(other, LAST_STEP) / other.length;
                cost += price::STILL_BEHIND * ramp(lead, BEHIND_LENGTHS);
            }
        }
        if let Some(limit) = run.limit {
            // Stamping on the brakes in a pack is a risk of its own.
            risk += price::LATE_BRAKING * (self.ego.speed - limit.speed).max(0.0).powi(2);
        }
        // Where every path is bad, leaving the road must still count.
        let risk = price::WORST * (risk / price::WORST).ln_1p();
        Verdict { cost: cost + risk, risk, limit: run.limit, sides }
    }

    /// The price of being too near a car while abreast of it. It notes the `flank` where that begins.
    fn crowding(
        &self,
        run: &Run,
        other: &Forecast,
        clearances: &Clearances,
        flank: &mut Option<Side>,
    ) -> f32 {
        let is_straight_behind = other.is_behind() && clearances[0].room < 0.0;
        if is_straight_behind {
            return 0.0;
        }
        let mut cost = 0.0;
        for step in 1..STEPS {
            let (before, after) = (run.lead_of(other, step - 1), run.lead_of(other, step));
            let time = (step - 1) as f32 * self.step_s;
            let is_well_past = flank.is_some() && before < -2.0 * other.length - CUT_IN_M;
            if is_well_past || (other.is_behind() && time > MINDED_FOR_S) {
                break;
            }
            let (least_lead, least_lag) = (before.min(after), -before.max(after));
            let apart = least_lead.max(least_lag - CUT_IN_M).max(0.0);
            let overlap = other.length + ABREAST_MARGIN_M - apart;
            if overlap <= 0.0 {
                continue;
            }
            let (from, to) = (&clearances[step - 1], &clearances[step]);
            let has_crossed = *flank.get_or_insert(from.side) != to.side;
            let room = if has_crossed { -other.width } else { from.room.min(to.room) };
            let lack = self.lack_of_room(room, to.way_out, overlap);
            let violence = 1.0 + price::VIOLENCE * (before - after).abs() / self.step_s;
            cost += price::CROWDING * self.step_s * violence * (lack / (URGENCY_S + time)).powi(2);
        }
        cost
    }

    /// In metres. Cars that barely overlap can lack no more than that overlap.
    #[inline]
    fn lack_of_room(&self, room: f32, way_out: f32, overlap: f32) -> f32 {
        const COMFORT_M: f32 = 1.0;
        let side_room = self.ego.now.briefing.tuning.racecraft.side_room;
        let lack = (side_room - room).clamp(0.0, overlap + side_room);
        let discomfort = (side_room + COMFORT_M - room).clamp(0.0, COMFORT_M);
        lack + price::UNEASE * (discomfort + (-way_out).max(0.0))
    }

    /// What the path costs whatever the traffic does.
    fn cost_of_shape(&self, trace: &Trace) -> f32 {
        /// A spline overshoots its bounds by about this much.
        const OVERSHOOT_M: f32 = 0.1;
        /// A path may take this share of the lock, or this multiple of the route's own curvature.
        const LOCK_SHARE: f32 = 0.9;
        const ROUTE_MULTIPLE: f32 = 1.1;
        /// A swerve that takes less of the grip cannot unsettle the car.
        const GENTLE_SHARE: f32 = 0.5;
        let by_lock = LOCK_SHARE * self.ego.now.spec.tightest_curvature();
        let mut faults = 0.0;
        for (node, section) in self.sections.iter().enumerate().take(NODES) {
            let ([right, left], lateral) = (section.room, trace.laterals[node]);
            let off_road = ((right - lateral).max(lateral - left) - OVERSHOOT_M).max(0.0);
            let tightest = by_lock.max(ROUTE_MULTIPLE * section.point.curvature.abs());
            let tightness = trace.points[node].curvature.abs() / tightest;
            let slope = (lateral - trace.laterals[node.saturating_sub(1)]).abs() / self.spacing;
            let undrivable = (tightness.max(slope / STEEPEST_SLOPE) - 1.0).max(0.0);
            faults += (off_road + undrivable) * (1.0 + off_road);
        }
        let per_cent_too_fast = 100.0 * (self.ego.speed / trace.speed_limits[0] - 1.0).max(0.0);
        let harshness = (trace.hardest_swerve / self.ego.braking - GENTLE_SHARE).max(0.0);
        price::OFF_ROAD * faults
            + price::TOO_FAST * per_cent_too_fast.powi(2)
            + price::SWERVE * harshness.powi(2)
    }
}
