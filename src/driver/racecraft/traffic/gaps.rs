//! From a choice of gaps to a path, in two steps. First: when can our car be beside each other car,
//! if it waits wherever that side is closed or out of reach? Then an elastic band is laid through
//! the room that is left at those times.

use super::choice::{Berth, Choice};
use super::horizon::{Horizon, NODES, Trace};
use super::jumps;
use super::manners::Keep;
use super::nearby::{Forecast, PerCar};
use super::path::{Knot, Offset, Path, SPANS};
use super::run::Run;
use super::steps::{LAST_STEP, StepSet};
use super::verdict::{ABREAST_MARGIN_M, CUT_IN_M, MINDED_FOR_S};
use crate::driver::plan::Quadratic;
use crate::geometry::{Side, lerp};

/// The share of the car's grip with which it counts on getting to a gap.
const SWERVING_SHARE: f32 = 0.55;
/// Its present drift across the road counts for this long.
const DRIFT_LASTS_S: f32 = 0.5;
/// A gap is open if it lacks no more than this share of the side room.
const SQUEEZE_SHARE: f32 = 0.3;
/// A bend in the path costs this much more where the tyres are at their limit, and over a jump.
const STIFFENING: f32 = 8.0;
const STIFFENING_IN_THE_AIR: f32 = 30.0;
/// A slower car shapes its path as if it had this speed.
const LEAST_SHAPING_M_S: f32 = 8.0;
/// For each second until it gets there, it pulls out this much sooner.
const EARLY_M_S: f32 = 1.0;
/// It stays in a car's tow for as long as it would gain less than this on it.
const LEAST_GAIN_M: f32 = 1.0;

/// What all the paths of one plan have in common.
pub struct Shaper<'a> {
    pub horizon: &'a Horizon<'a>,
    pub others: &'a [Forecast],
    pub keep: Option<Keep>,
    pub start: Offset,
    /// The trace of the route itself.
    pub route: Trace,
}

impl Shaper<'_> {
    pub fn path_for(&self, mut choice: Choice, solver: &mut Quadratic) -> Path {
        let mut closed = PerCar::default();
        for (car, other) in self.others.iter().enumerate() {
            if !other.is_ahead() {
                choice.sides[car] = self.present_side(other);
            }
            let side = choice.sides[car];
            let is_open = |step: usize| side.is_some_and(|side| self.is_open(other, side, step));
            closed[car] = StepSet::later_where(|step| !is_open(step));
        }
        let run = self.horizon.run(&self.route, self.others, &closed);
        let knots: [Knot; SPANS + 1] = std::array::from_fn(|it| self.knot(2 * it, &choice, &run));
        Path::shaped(self.start, self.horizon.ego.along, 2.0 * self.horizon.spacing, &knots, solver)
    }

    /// A car that is beside ours, or coming up there, keeps its side.
    fn present_side(&self, other: &Forecast) -> Option<Side> {
        let apart = self.horizon.ego.lateral - other.present().lateral;
        let is_straight_behind = other.is_behind() && apart.abs() <= other.width;
        (!is_straight_behind).then(|| Side::of(apart))
    }

    /// Whether our car can be on one side of another at a step, with a way out.
    fn is_open(&self, other: &Forecast, side: Side, step: usize) -> bool {
        let (ego, seen, sign) = (&self.horizon.ego, &other.steps[step], side.sign());
        // All of these count towards that side.
        let edge = sign * self.horizon.section(seen.ahead).room[side as usize];
        let its_furthest = sign * seen.lateral + seen.extents[side as usize];
        let time = step as f32 * self.horizon.step_s;
        let drifted = self.start.lateral + self.start.slope * ego.speed * time.min(DRIFT_LASTS_S);
        let within_reach = sign * drifted + 0.5 * SWERVING_SHARE * ego.braking * time * time;
        let squeeze = SQUEEZE_SHARE * ego.now.briefing.tuning.racecraft.side_room;
        let needed = sign * self.beside(other, side, step) - squeeze;

        let has_way_out = edge - its_furthest > other.width + other.error;
        has_way_out && needed < within_reach.min(edge)
    }

    /// Where our centre has to be to pass a car on one side at a step.
    fn beside(&self, other: &Forecast, side: Side, step: usize) -> f32 {
        let seen = &other.steps[step];
        let side_room = self.horizon.ego.now.briefing.tuning.racecraft.side_room;
        // In a turn at the limit ours could not give way later, so it keeps out of that car's reach.
        let room = (seen.doubt + side_room).max(seen.extents[side as usize]);
        seen.lateral + side.sign() * (other.width + room)
    }

    fn knot(&self, node: usize, choice: &Choice, run: &Run) -> Knot {
        let (horizon, section) = (self.horizon, &self.horizon.sections[node]);
        let ahead = node as f32 * horizon.spacing;
        let passage = Passage::through(run, ahead, 2.0 * horizon.spacing);
        let mut bounds = self.room_around(node);
        for (other, side) in self.others.iter().zip(choice.sides) {
            if let Some(side) = side
                && self.is_near(other, &passage, choice.berth)
            {
                let lateral = self.beside_at(other, side, ahead);
                self.narrow(&mut bounds, side, lateral + side.sign() * choice.berth.extra_m, ahead);
            }
        }
        if let Some(keep) = self.keep
            && let Some((side, lateral)) = keep.bound(horizon, self.start, ahead)
        {
            self.narrow(&mut bounds, side, lateral, ahead);
        }
        let speed = run.speeds[passage.middle.step].max(LEAST_SHAPING_M_S);
        let curvature = section.point.curvature;
        let turning = (curvature.abs() * speed * speed / horizon.ego.braking).min(1.0);
        let at_the_limit = (speed / section.speed_limit).min(1.0).powi(4);
        let in_the_air = jumps::size(section.crest, speed);
        let stiffness =
            1.0 + STIFFENING * turning * at_the_limit + STIFFENING_IN_THE_AIR * in_the_air;
        Knot { bounds, speed, curvature, stiffness }
    }

    /// The room at a node and at those beside it.
    fn room_around(&self, node: usize) -> [f32; 2] {
        let [mut right, mut left] = self.horizon.sections[node].room;
        for section in &self.horizon.sections[node.saturating_sub(1)..(node + 2).min(NODES)] {
            right = right.max(section.room[0]);
            left = left.min(section.room[1]);
        }
        [right, left]
    }

    /// Keeps the path on one side of a `lateral`. What is out of reach is made for with all the grip.
    fn narrow(&self, [right, left]: &mut [f32; 2], side: Side, lateral: f32, ahead: f32) {
        let ego = &self.horizon.ego;
        let time = ahead / ego.speed.max(LEAST_SHAPING_M_S);
        let straight_on = self.start.lateral + self.start.slope * ahead;
        let swerve = 0.5 * ego.braking * time * time;
        match side {
            Side::Left => *right = lateral.min(straight_on + swerve).max(*right).min(*left),
            Side::Right => *left = lateral.max(straight_on - swerve).min(*left).max(*right),
        }
    }

    /// Whether a car that is being passed has to be given room during a passage.
    fn is_near(&self, other: &Forecast, passage: &Passage, berth: Berth) -> bool {
        let step = passage.middle.step;
        let time = (step as f32 + passage.middle.share) * self.horizon.step_s;
        if other.is_behind() && time > MINDED_FOR_S {
            return false;
        }
        let (before, after) = (passage.entry.lead_of(other), passage.exit.lead_of(other));
        let cut_in = other.length + CUT_IN_M + ABREAST_MARGIN_M;
        let passed_by = cut_in + berth.slack_m_s * time;
        let mut pull_out = other.length + self.horizon.gap(other, step) + EARLY_M_S * time;
        if other.is_ahead() {
            pull_out = pull_out.min(other.present().ahead - LEAST_GAIN_M);
        }
        // The lane of an oncoming car is left at once, wherever the two will meet.
        let is_reached = other.is_oncoming || before.min(after) < pull_out;
        is_reached && before.max(after) > -passed_by
    }

    /// The path is judged where that car is, so it is that car's `lateral` at this place that counts.
    fn beside_at(&self, other: &Forecast, side: Side, ahead: f32) -> f32 {
        let (step, share) = other.passes(ahead);
        lerp([self.beside(other, side, step), self.beside(other, side, step + 1)], share)
    }
}

/// A run's way through the stretch of road that one knot shapes.
struct Passage {
    entry: Arrival,
    middle: Arrival,
    exit: Arrival,
}

/// When a run gets to a place, or else its end.
struct Arrival {
    step: usize,
    /// Of the way to the next step.
    share: f32,
    ahead: f32,
}

impl Passage {
    fn through(run: &Run, ahead: f32, reach: f32) -> Passage {
        Passage {
            entry: Arrival::at(run, ahead - reach),
            middle: Arrival::at(run, ahead),
            exit: Arrival::at(run, ahead + reach),
        }
    }
}

impl Arrival {
    fn at(run: &Run, ahead: f32) -> Arrival {
        let step = run.aheads.partition_point(|&it| it < ahead).clamp(1, LAST_STEP) - 1;
        let (from, to) = (run.aheads[step], run.aheads[step + 1]);
        let share = ((ahead - from) / (to - from).max(0.01)).clamp(0.0, 1.0);
        Arrival { step, share, ahead: ahead.min(run.aheads[LAST_STEP]) }
    }

    /// How far another car is ahead of ours then.
    fn lead_of(&self, other: &Forecast) -> f32 {
        let (from, to) = (other.steps[self.step].ahead, other.steps[self.step + 1].ahead);
        lerp([from, to], self.share) - self.ahead
    }
}
