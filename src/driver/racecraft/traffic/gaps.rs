//! Choosing the gap. A choice says on which side each car is to be passed, or that it is followed. It
//! becomes a path in two steps: when the car can be beside each of them, if it waits wherever that side
//! is closed or out of reach; and then the elastic band through the room that is left at those times.

use super::forecast::{Forecast, MOST_FORECASTS, STANDING};
use super::horizon::{Horizon, NODES, STEPS, Trace};
use super::manners::Keep;
use super::path::{Knot, Offset, Path, SPANS};
use super::rollout::{Run, Steps};
use super::verdict::{CUT_IN, MINDED_FOR};
use crate::driver::plan::Quadratic;
use crate::geometry::{Side, lerp};

/// For the nearest car ahead, the next and all further ones: pass on the first side, on the other, or not.
const PATTERNS: [[i8; 3]; 6] =
    [[1, 1, 1], [1, 0, 0], [1, -1, -1], [0, 1, 1], [1, 1, 0], [1, 1, -1]];
/// How generously a car is passed: the metres beyond the side room, and the m/s by which the pass may
/// take longer than it would on the route.
const BERTHS: [(f32, f32); 3] = [(0.7, 3.0), (0.18, 2.0), (0.42, 8.0)];
/// The share of the car's grip with which it counts on getting to a gap.
const SWERVING: f32 = 0.55;
/// A bend in the path costs this much more where the tyres are at their limit.
const STIFFENING: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choice {
    /// Where our car is to be, seen from each forecast car; none to stay behind it.
    pub sides: [Option<Side>; MOST_FORECASTS],
    /// An index into [`BERTHS`].
    pub berth: usize,
}

impl Choice {
    /// The choices for the cars that lie ahead, the nearest first. The first follows them all.
    pub fn all(others: &[Forecast]) -> impl Iterator<Item = Choice> + Clone {
        let is_ahead = |other: &&Forecast| other.steps[0].ahead > other.length;
        let count = others.iter().filter(is_ahead).count();
        let patterns = &PATTERNS[..[0, 1, 4, 6][count.min(3)]];
        // Going by a car that the nearest has yet to pass is safe only if that car stands.
        let has_obstacle = others.iter().filter(is_ahead).any(|it| it.steps[0].speed < STANDING);
        let choice = move |pattern: &[i8; 3], first: Side, berth: usize| {
            let mut choice = Choice { berth, ..Choice::default() };
            for (side, other) in choice.sides.iter_mut().zip(others).filter(|(_, it)| is_ahead(it))
            {
                let is_nearer = |it: &&Forecast| it.steps[0].ahead < other.steps[0].ahead;
                let way = pattern[others.iter().filter(is_ahead).filter(is_nearer).count().min(2)];
                *side = (way != 0).then(|| Side::of(f32::from(way) * first.sign()));
            }
            choice
        };
        let passes = (0..BERTHS.len()).flat_map(move |berth| {
            patterns
                .iter()
                .filter(move |it| it[0] != 0 || has_obstacle)
                .flat_map(move |it| Side::BOTH.map(|first| choice(it, first, berth)))
        });
        std::iter::once(Choice::default()).chain(passes)
    }
}

impl Horizon<'_> {
    /// `route` is the trace of the route itself.
    pub fn path_for(
        &self,
        mut choice: Choice,
        start: Offset,
        route: &Trace,
        others: &[Forecast],
        keep: Option<Keep>,
        problem: &mut Quadratic,
    ) -> Path {
        let mut closed = Steps::default();
        for ((other, side), closed) in others.iter().zip(&mut choice.sides).zip(&mut closed) {
            // A car that is beside ours, or coming up there, keeps its side.
            let (ahead, apart) = (other.steps[0].ahead, self.ego.lateral - other.steps[0].lateral);
            if ahead <= other.length {
                *side =
                    (ahead > -other.length || apart.abs() > other.width).then(|| Side::of(apart));
            }
            let is_open =
                |step: usize| side.is_some_and(|side| self.is_open(start, other, side, step));
            *closed = (1..STEPS).map(|step| u32::from(!is_open(step)) << step).sum();
        }
        let run = self.run(route, others, &closed);
        let knots: [Knot; SPANS + 1] = std::array::from_fn(|knot| {
            let (ahead, section) = (2.0 * knot as f32 * self.spacing, &self.sections[2 * knot]);
            let around = &self.sections[(2 * knot).saturating_sub(1)..(2 * knot + 2).min(NODES)];
            let [right, left] = around.iter().fold(section.room, |[right, left], section| {
                [right.max(section.room[0]), left.min(section.room[1])]
            });
            let mut bounds = [right, left];
            let near =
                [-2.0, 0.0, 2.0].map(|nodes| Passage::of(&run, ahead + nodes * self.spacing));
            let beside = others.iter().zip(choice.sides).filter_map(|(other, side)| {
                Some((side?, self.bound(near, other, side?, ahead, BERTHS[choice.berth])?))
            });
            for (side, lateral) in beside.chain(keep.and_then(|it| it.bound(self, start, ahead))) {
                // What is out of reach is made for with all the grip.
                let time = ahead / self.ego.speed.max(8.0);
                let reach = side.sign() * (start.lateral + start.slope * ahead)
                    + 0.5 * self.ego.braking * time * time;
                let lateral = side.sign() * reach.min(side.sign() * lateral);
                bounds[1 - side as usize] = match side {
                    Side::Left => lateral.clamp(bounds[0], bounds[1]),
                    Side::Right => lateral.min(bounds[1]).max(bounds[0]),
                };
            }
            let speed = run.speeds[near[1].step as usize].max(8.0);
            let load = (speed / section.speed_limit).min(1.0).powi(4)
                * (section.point.curvature.abs() * speed * speed / self.ego.braking).min(1.0);
            Knot {
                bounds,
                speed,
                curvature: section.point.curvature,
                stiffness: 1.0 + STIFFENING * load,
            }
        });
        Path::shaped(start, self.ego.along, 2.0 * self.spacing, &knots, problem)
    }

    /// Where our centre has to be to pass a car on one side at a step.
    fn beside(&self, other: &Forecast, side: Side, step: usize) -> f32 {
        let (seen, tuning) = (&other.steps[step], &self.ego.now.briefing.tuning);
        seen.lateral + side.sign() * (other.width + seen.doubt.y + tuning.racecraft.side_room)
    }

    fn is_open(&self, start: Offset, other: &Forecast, side: Side, step: usize) -> bool {
        let (sign, time) = (side.sign(), step as f32 * self.step);
        let edge = self.sections[self.node(other.steps[step].ahead).0].room[side as usize];
        let drift = start.slope * self.ego.speed * time.min(0.5);
        let reach =
            sign * (start.lateral + drift) + 0.5 * SWERVING * self.ego.braking * time * time;
        let slack = 0.3 * self.ego.now.briefing.tuning.racecraft.side_room;
        let seen = &other.steps[step];
        let has_way_out =
            sign * (edge - seen.lateral) - seen.extents[side as usize] > other.width + other.error;
        has_way_out && sign * self.beside(other, side, step) - slack < reach.min(sign * edge)
    }

    /// What a car that is passed on one side leaves of the road a distance ahead, if it is near then.
    fn bound(
        &self,
        [before, Passage { step, .. }, after]: [Passage; 3],
        other: &Forecast,
        side: Side,
        ahead: f32,
        (ease, slack): (f32, f32),
    ) -> Option<f32> {
        let [before, after] = [before, after].map(|Passage { step, ahead }| {
            let [from, to] = [0, 1].map(|next| other.steps[step as usize + next].ahead);
            lerp([from, to], step.fract()) - ahead
        });
        let time = step * self.step;
        let behind = other.length + self.gap(other, step as usize) + time;
        let past = other.length + CUT_IN + 0.5 + other.steps[step as usize].lead + slack * time;
        let is_near = before.min(after) < behind && before.max(after) > -past;
        let is_its_affair = other.steps[0].ahead < -other.length && time > MINDED_FOR;
        if !is_near || is_its_affair {
            return None;
        }
        // The path is judged where that car is, so it is that car's `lateral` at this place that counts.
        let there = other.steps.partition_point(|seen| seen.ahead < ahead).clamp(1, STEPS - 1);
        let [from, to] = [there - 1, there].map(|it| other.steps[it].ahead);
        let share = ((ahead - from) / (to - from).max(0.1)).clamp(0.0, 1.0);
        let lateral = lerp([there - 1, there].map(|it| self.beside(other, side, it)), share);
        Some(lateral + side.sign() * ease)
    }
}

/// When a run gets a distance ahead, in steps and a share of one; or else its end.
#[derive(Clone, Copy)]
struct Passage {
    step: f32,
    ahead: f32,
}

impl Passage {
    fn of(run: &Run, ahead: f32) -> Passage {
        let next = run.aheads.partition_point(|&it| it < ahead).clamp(1, STEPS - 1);
        let [from, to] = [run.aheads[next - 1], run.aheads[next]];
        let step = (next - 1) as f32 + ((ahead - from) / (to - from).max(0.01)).clamp(0.0, 0.999);
        Passage { step, ahead: ahead.min(run.aheads[STEPS - 1]) }
    }
}
