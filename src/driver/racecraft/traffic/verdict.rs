//! What a path comes to among the other cars. The car stays behind any other that leaves the path no
//! room, or no way out. What it can no longer stay clear of is risk, which outweighs any time:
//!
//! ```text
//! cost = time lost + being behind at the end + risk + leaving the road + bad manners   (seconds)
//! ```

use super::forecast::{Forecast, MOST_FORECASTS};
use super::horizon::{Horizon, NODES, STEPS, Trace};
use super::manners::Keep;
use super::path::Path;
use super::rollout::{Run, Steps};
use crate::geometry::{Side, ramp};

/// What things other than time cost, in seconds.
mod price {
    /// A second with a metre too little room beside a car, squared, now; later ones cost less.
    pub const CROWDING: f32 = 16.0;
    /// The metre beyond the side room counts by this share, and so does each that a way out lacks.
    pub const UNEASE: f32 = 0.2;
    /// Beyond this the risk grows only by its logarithm.
    pub const WORST: f32 = 10.0;
    /// Being too fast to stay behind a car, by the square of each m/s.
    pub const LATE_BRAKING: f32 = 0.02;
    /// A metre beyond the room of the frame, at one node.
    pub const OFF_ROAD: f32 = 1.0;
    /// Coming too fast for the path, by the square of each per cent.
    pub const TOO_FAST: f32 = 0.2;
    /// Not keeping to the side that the rules of racing call for.
    pub const MANNERS: f32 = 1.5;
    /// Being still behind a car at the end, and lacking all of the usual speed then.
    pub const STILL_BEHIND: f32 = 0.8;
    pub const SLOW_END: f32 = 1.5;
}
/// With less than this share of the side room, a car is in the way.
const TOO_TIGHT: f32 = 0.5;
/// The metres that it is past a car before it takes that car's line.
pub const CUT_IN: f32 = 1.2;
/// A path that crosses the route more steeply than this is too near to turning round.
const STEEPEST: f32 = 0.55;
/// Each second abreast of a car needs this multiple of its forecasts' error as a way out.
const ERROR_PER_SECOND: f32 = 1.0;
/// The car is back on its path after about this many seconds.
const ERROR_LASTS: f32 = 0.8;
/// A car behind is expected to react within this many seconds.
pub const MINDED_FOR: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// In seconds; and the part of it that comes of being too near to other cars.
    pub cost: f32,
    pub risk: f32,
    /// As in [`Run::limit`].
    pub limit: Option<(f32, f32)>,
    /// The side on which it draws level with each car, if it does.
    pub sides: [Option<Side>; MOST_FORECASTS],
}

/// Between a path and another car at one step, if the two were abreast.
#[derive(Clone, Copy)]
struct Clearance {
    /// To that car's set; and to all that it could reach, if ours gave way to the edge of the road.
    room: f32,
    way_out: f32,
    /// Of that car, where the path lies.
    side: Side,
}

impl Horizon<'_> {
    /// The path's speed limits come with it.
    pub fn judge(
        &self,
        path: &Path,
        others: &[Forecast],
        keep: Option<Keep>,
    ) -> (Verdict, [f32; NODES]) {
        let trace = self.trace(path);
        let side_room = self.ego.now.briefing.tuning.racecraft.side_room;
        let mut clearances =
            [[Clearance { room: 0.0, way_out: 0.0, side: Side::Left }; STEPS]; MOST_FORECASTS];
        let mut blocked = Steps::default();
        for ((other, clearance), blocked) in others.iter().zip(&mut clearances).zip(&mut blocked) {
            *clearance = self.clearance(&trace, other);
            for step in 1..STEPS {
                let [from, to] = [clearance[step - 1], clearance[step]];
                let is_blocked = from.room.min(to.room) < TOO_TIGHT * side_room
                    || to.way_out < 0.0
                    || from.side != to.side;
                *blocked |= u32::from(is_blocked) << step;
            }
        }
        let mut run = self.run(&trace, others, &blocked);
        for _ in 0..2 {
            let before = blocked;
            (0..others.len())
                .for_each(|car| blocked[car] |= self.lingering(&run, car, others, &clearances));
            if blocked != before {
                run = self.run(&trace, others, &blocked);
            }
        }
        let mut verdict = self.weigh(&run, others, &clearances);
        // Braking can keep it beside a car that it would have been past in time.
        let is_being_passed = |&car: &usize| {
            others[car].steps[0].ahead < 2.0 * others[car].length && clearances[car][0].room > 0.0
        };
        if verdict.risk > 0.3 && (0..others.len()).any(|car| is_being_passed(&car)) {
            (0..others.len()).filter(is_being_passed).for_each(|car| blocked[car] = 0);
            let onwards = self.weigh(&self.run(&trace, others, &blocked), others, &clearances);
            verdict = if onwards.risk < verdict.risk { onwards } else { verdict };
        }
        verdict.cost += self.cost_of_shape(&trace, keep);
        (verdict, trace.speed_limits)
    }

    fn clearance(&self, trace: &Trace, other: &Forecast) -> [Clearance; STEPS] {
        let fading = ERROR_LASTS / (ERROR_LASTS + self.step);
        let mut error = (self.ego.lateral - trace.laterals[0]) / fading;
        other.steps.map(|seen| {
            error *= fading;
            // The band that our car sweeps, at the other's tail, middle and nose.
            let apart = [-0.25, 0.0, 0.25].map(|share| {
                let metres = 2.0 * share * other.length;
                let metres =
                    if seen.ahead + metres < 0.0 { -seen.ahead.max(-other.length) } else { metres };
                self.between(&trace.laterals, seen.ahead + metres) + error
                    - seen.lateral
                    - metres * seen.slope
            });
            let (side, node) = (Side::of(apart[1]), self.node(seen.ahead).0);
            let least = apart.map(|it| side.sign() * it).into_iter().fold(f32::INFINITY, f32::min);
            // There has to be a way out: road to give way on, if that car comes over.
            let spare = (side.sign()
                * (self.sections[node].room[side as usize]
                    - self.between(&trace.laterals, seen.ahead)))
            .max(0.0);
            let way_out = least - other.width + spare - seen.extents[side as usize];
            Clearance { room: least - other.width - seen.doubt.y, way_out, side }
        })
    }

    /// The steps that a run spends abreast of a car, if that is longer than the road beside it allows.
    /// There is no backing out of a pass, and all the while that car may come over.
    fn lingering(
        &self,
        run: &Run,
        car: usize,
        others: &[Forecast],
        clearances: &[[Clearance; STEPS]],
    ) -> u32 {
        let is_abreast = |car: usize, step: usize| {
            (others[car].steps[step].ahead - run.aheads[step]).abs() < others[car].length + 1.0
        };
        let Some(first) = (1..STEPS).find(|&step| is_abreast(car, step)) else { return 0 };
        let end = (first..STEPS).find(|&step| !is_abreast(car, step)).unwrap_or(STEPS);
        let way_out = |step: usize| {
            let Clearance { room, way_out, side } = clearances[car][step];
            let opposite = (0..others.len())
                .filter(|&it| is_abreast(it, step) && clearances[it][step].side != side);
            opposite.map(|it| room + clearances[it][step].room).fold(way_out, f32::min)
        };
        let seconds = (end - first) as f32 * self.step + if end == STEPS { 1.0 } else { 0.0 };
        let needed = ERROR_PER_SECOND * others[car].error * seconds;
        if (first..end).any(|step| way_out(step) < needed) { (1 << end) - (1 << first) } else { 0 }
    }

    fn weigh(&self, run: &Run, others: &[Forecast], clearances: &[[Clearance; STEPS]]) -> Verdict {
        let (ahead, speed) = (run.aheads[STEPS - 1], run.speeds[STEPS - 1]);
        let mut verdict = Verdict { limit: run.limit, ..Verdict::default() };
        for ((other, clearance), side) in others.iter().zip(clearances).zip(&mut verdict.sides) {
            verdict.risk += self.crowding(run, other, clearance, side);
            if other.steps[0].ahead > -other.length && !other.has_right_of_way {
                let lead = (other.steps[STEPS - 1].ahead - ahead) / other.length;
                verdict.cost += price::STILL_BEHIND * ramp(lead, [-1.0, 3.0]);
            }
        }
        // Stamping on the brakes in a pack is a risk of its own.
        let late = run.limit.map_or(0.0, |(limit, _)| (self.ego.speed - limit).max(0.0));
        verdict.risk += price::LATE_BRAKING * late * late;
        // Where every path is bad, leaving the road must still count.
        verdict.risk = price::WORST * (verdict.risk / price::WORST).ln_1p();
        let expected = self.sections[self.node(ahead).0].expected;
        verdict.cost += verdict.risk + self.ego.seconds() - self.time_at(ahead)
            + price::SLOW_END * (1.0 - speed / expected).max(0.0);
        verdict
    }

    /// The price of being too near a car while abreast of it. It notes the `flank` where that begins.
    fn crowding(
        &self,
        run: &Run,
        other: &Forecast,
        clearance: &[Clearance; STEPS],
        flank: &mut Option<Side>,
    ) -> f32 {
        let side_room = self.ego.now.briefing.tuning.racecraft.side_room;
        let (is_behind, mut cost) = (other.steps[0].ahead < -other.length, 0.0);
        for step in 1..STEPS {
            let [before, after] = [step - 1, step].map(|it| other.steps[it].ahead - run.aheads[it]);
            let time = (step - 1) as f32 * self.step;
            // How far the bodies overlap along the road, with a little in hand.
            let lead = CUT_IN + if is_behind { 0.0 } else { other.steps[step].lead };
            let overlap =
                other.length + 0.5 - before.min(after).max(-before.max(after) - lead).max(0.0);
            let is_its_affair = is_behind && (clearance[0].room < 0.0 || time > MINDED_FOR);
            if is_its_affair || (flank.is_some() && before < -2.0 * other.length - lead) {
                break;
            }
            if overlap > 0.0 {
                let Clearance { room, way_out, side } = clearance[step];
                let has_crossed = *flank.get_or_insert(clearance[step - 1].side) != side;
                let room =
                    if has_crossed { -other.width } else { room.min(clearance[step - 1].room) };
                let lack = (side_room - room).clamp(0.0, overlap + side_room);
                let unease =
                    price::UNEASE * ((side_room + 1.0 - room).clamp(0.0, 1.0) - way_out.min(0.0));
                let lack = lack + unease;
                let violence = 1.0 + 0.15 * (before - after).abs() / self.step;
                cost += price::CROWDING * self.step * violence * (lack / (0.7 + time)).powi(2);
            }
        }
        cost
    }

    /// What the path costs whatever the traffic does.
    fn cost_of_shape(&self, trace: &Trace, keep: Option<Keep>) -> f32 {
        let tightest = 0.9 * self.ego.now.spec.tightest_curvature();
        let at_node = |node: usize| {
            let (section, lateral) = (&self.sections[node], trace.laterals[node]);
            let beyond = (section.room[0] - lateral).max(lateral - section.room[1]) - 0.1;
            let lock = trace.points[node].curvature.abs()
                / tightest.max(1.1 * section.point.curvature.abs());
            let slope = (lateral - trace.laterals[node.saturating_sub(1)]).abs() / self.spacing;
            (beyond.max(0.0) + (lock.max(slope / STEEPEST) - 1.0).max(0.0))
                * (1.0 + beyond.max(0.0))
        };
        let too_fast = 100.0 * (self.ego.speed / trace.speed_limits[0] - 1.0).max(0.0);
        price::OFF_ROAD * (0..NODES).map(at_node).sum::<f32>()
            + price::TOO_FAST * too_fast * too_fast
            + keep.map_or(0.0, |keep| price::MANNERS * keep.breach(self, trace))
    }
}
