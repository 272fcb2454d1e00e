//! The search for the cheapest path. Each time it shapes the present choice afresh and tries a few
//! others in turn, so that the work is spread evenly over the ticks.

use super::choice::{Berth, Choice};
use super::gaps::Shaper;
use super::horizon::{Ego, Horizon, NODES, Trace, in_nodes};
use super::manners::Keep;
use super::nearby::{Forecast, PerCar};
use super::path::{Knot, Offset, Path, SPANS};
use super::verdict::Verdict;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::plan::Quadratic;
use crate::geometry::{Side, lerp};

/// It tries this many other choices at a time; or this many if it is alarmed.
const USUAL_TRIES: usize = 3;
const ALARMED_TRIES: usize = 13;
/// It is alarmed when the risk jumps by this much.
const ALARM_S: f32 = 0.5;
/// Another choice has to save this much: forecasts waver, and a car that weaves can neither brake
/// nor be foreseen.
const LEAST_SAVING_S: f32 = 0.1;
/// Once this share of a path has been driven it counts as costing more, so that it never runs out.
const STALE_SHARE: f32 = 0.25;
const STALE_S: f32 = 0.3;
/// A path that stays this near the route is the route.
const HOME_M: f32 = 0.05;
/// A car that is this far from its path needs a new one.
const LOST_M: f32 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct Planner {
    /// None while the car keeps to its route.
    pub path: Option<Path>,
    /// The path was set from outside, and only its speed is open to choice.
    pub is_pinned: bool,
    /// The next path is to begin where the car is.
    pub must_restart: bool,
    pub verdict: Verdict,
    /// What the path is for: the cars that it passes, and how generously.
    passes: PerCar<Option<Pass>>,
    berth: Berth,
    keep: Option<Keep>,
    profile: Option<Profile>,
    next_choice: usize,
    solver: Quadratic,
}

#[derive(Clone, Copy, Debug)]
struct Pass {
    id: usize,
    side: Side,
}

/// A path's highest speeds at the nodes of a horizon.
#[derive(Clone, Copy, Debug)]
struct Profile {
    speed_limits: [f32; NODES],
    /// Where along the frame the nodes begin, and the metres between two.
    from: f32,
    spacing: f32,
}

impl Planner {
    /// Goes back to the route.
    pub fn forget(&mut self) {
        self.path = None;
        self.is_pinned = false;
        self.must_restart = false;
        self.verdict = Verdict::default();
        self.keep = None;
        self.profile = None;
    }

    /// Moves over to `shift` metres left of the route within `length`, and stays there.
    pub fn pin(&mut self, ego: &Ego, shift: f32, length: f32) {
        /// The last spans run straight.
        const SWINGING_SPANS: usize = SPANS - 2;
        let knots = std::array::from_fn(|knot| {
            let leeway = if knot < SWINGING_SPANS { length } else { 0.0 };
            let bounds = [shift - leeway, shift + leeway];
            Knot { bounds, speed: length, curvature: 0.0, stiffness: 1.0 }
        });
        self.pin_through(ego, length / SWINGING_SPANS as f32, &knots);
    }

    /// Keeps to a path through some knots that are `span` metres apart.
    pub fn pin_through(&mut self, ego: &Ego, span: f32, knots: &[Knot; SPANS + 1]) {
        let start = self.on_path(ego).unwrap_or_else(|| self.at_the_car(ego));
        self.path = Some(Path::shaped(start, ego.along, span, knots, &mut self.solver));
        self.is_pinned = true;
        self.must_restart = false;
    }

    pub fn think(&mut self, ego: Ego, others: &[Forecast]) {
        self.solver.reset(SPANS);
        self.keep = Keep::revise(self.keep, &ego, others);
        self.drop_path_once_home(&ego);
        if others.is_empty() && self.path.is_none() && !self.must_restart {
            self.verdict = Verdict::default();
            return;
        }
        let horizon = Horizon::new(ego);
        let risk_before = self.verdict.risk;
        let trace = horizon.trace(&self.path.unwrap_or(Path::ROUTE));
        self.adopt(&horizon, &trace, horizon.judge(&trace, others, self.keep));

        let is_lost = self.on_path(&ego).is_none();
        let is_unhindered = self.verdict.limit.is_none() && self.verdict.risk == 0.0;
        let is_content = is_unhindered && self.path.is_none() && self.keep.is_none() && !is_lost;
        if !is_content && !self.is_pinned {
            let is_alarmed = is_lost || self.verdict.risk > risk_before + ALARM_S;
            self.search(&horizon, others, is_alarmed);
            self.drop_path_once_home(&ego);
        }
        self.must_restart = false;
    }

    /// The highest speed that the path allows where the car is.
    pub fn path_limit(&self, ego: &Ego) -> Option<SpeedLimit> {
        let Profile { speed_limits, from, spacing } = self.profile.as_ref()?;
        let nodes = in_nodes(ego.way.frenet.gap(*from, ego.along), *spacing);
        let [here, next] = [0, 1].map(|next| speed_limits[nodes as usize + next].powi(2));
        Some(SpeedLimit {
            name: Limit::Traffic,
            speed: lerp([here, next], nodes.fract()).sqrt(),
            acceleration: 0.5 * (next - here) / spacing,
        })
    }

    fn search(&mut self, horizon: &Horizon, others: &[Forecast], is_alarmed: bool) {
        let ego = &horizon.ego;
        let mut to_beat = self.cost_to_beat(ego);
        let start = self.on_path(ego).unwrap_or_else(|| self.at_the_car(ego));
        let route = horizon.trace(&Path::ROUTE);
        let shaper = Shaper { horizon, others, keep: self.keep, start, route };
        let present = self.present_choice(others);
        let rest = self.next_choices(others, is_alarmed).filter(|&choice| choice != present);
        let mut tried = [None::<Path>; 1 + ALARMED_TRIES];
        for (index, mut choice) in std::iter::once(present).chain(rest).enumerate() {
            keep_side_of_oncoming(ego, &mut choice, &present, others);
            let path = shaper.path_for(choice, &mut self.solver);
            // Choices that differ only in cars that are out of reach come to one path.
            if tried.iter().flatten().any(|earlier| earlier.is_like(&path)) {
                continue;
            }
            tried[index] = Some(path);
            let trace = horizon.trace(&path);
            let verdict = horizon.judge(&trace, others, self.keep);
            if verdict.cost < to_beat {
                self.path = Some(path);
                self.adopt(horizon, &trace, verdict);
                self.note_choice(&choice, others);
            }
            let saving = if index == 0 { LEAST_SAVING_S } else { 0.0 };
            to_beat = to_beat.min(self.verdict.cost - saving);
        }
    }

    fn cost_to_beat(&self, ego: &Ego) -> f32 {
        let is_stale = |path: Path| ego.driven(&path) > STALE_SHARE * path.length();
        if self.on_path(ego).is_none() {
            f32::INFINITY
        } else if self.path.is_some_and(is_stale) {
            self.verdict.cost + STALE_S
        } else {
            self.verdict.cost
        }
    }

    fn present_choice(&self, others: &[Forecast]) -> Choice {
        let mut sides = PerCar::default();
        for (side, other) in sides.iter_mut().zip(others) {
            let pass = self.passes.iter().flatten().find(|pass| pass.id == other.id);
            *side = pass.map(|pass| pass.side);
        }
        Choice { sides, berth: self.berth }
    }

    /// The choices whose turn it is.
    fn next_choices<'a>(
        &mut self,
        others: &'a [Forecast],
        is_alarmed: bool,
    ) -> impl Iterator<Item = Choice> + use<'a> {
        let all = Choice::all(others);
        let known = all.clone().count();
        let (first, count) =
            if is_alarmed { (0, ALARMED_TRIES) } else { (self.next_choice % known, USUAL_TRIES) };
        self.next_choice = first + count;
        all.cycle().skip(first).take(count.min(known))
    }

    fn adopt(&mut self, horizon: &Horizon, trace: &Trace, verdict: Verdict) {
        self.verdict = verdict;
        self.profile = Some(Profile {
            speed_limits: trace.speed_limits,
            from: horizon.ego.along,
            spacing: horizon.spacing,
        });
    }

    /// A path may draw level with a car on another side than was meant, and then that side counts.
    fn note_choice(&mut self, choice: &Choice, others: &[Forecast]) {
        self.berth = choice.berth;
        self.passes = PerCar::default();
        for (car, other) in others.iter().enumerate() {
            let side = self.verdict.sides[car].or(choice.sides[car]);
            self.passes[car] = side.map(|side| Pass { id: other.id, side });
        }
    }

    fn drop_path_once_home(&mut self, ego: &Ego) {
        if !self.is_pinned {
            self.path = self.path.filter(|path| path.widest(ego.driven(path)) > HOME_M);
        }
    }

    fn planned(&self, ego: &Ego) -> Offset {
        self.path.map_or(Offset::default(), |path| path.at(ego.driven(&path)))
    }

    /// Where a new path begins on the present one; none if the car has lost that.
    fn on_path(&self, ego: &Ego) -> Option<Offset> {
        let planned = self.planned(ego);
        let [right, left] = ego.way.frenet.room(ego.mark);
        let error = ego.lateral.clamp(right, left) - planned.lateral;
        (error.abs() < LOST_M && !self.must_restart).then_some(planned)
    }

    /// Where a new path begins at the car. One that began just as a sliding car moves would lead it
    /// off the road, so it is no steeper than a gentle turn can straighten before the edge.
    fn at_the_car(&self, ego: &Ego) -> Offset {
        const STRAIGHTENING_SHARE: f32 = 0.1;
        let [right, left] = ego.way.frenet.room(ego.mark);
        let lateral = ego.lateral.clamp(right, left);
        let steepest = |to_edge: f32| {
            (2.0 * STRAIGHTENING_SHARE * ego.braking * to_edge).sqrt() / ego.speed.max(1.0)
        };
        let slope = ego.slope().clamp(-steepest(lateral - right), steepest(left - lateral));
        Offset { lateral, slope, ..self.planned(ego) }
    }
}

/// Two cars that meet head-on miss each other only if neither changes its mind at the last.
fn keep_side_of_oncoming(ego: &Ego, choice: &mut Choice, present: &Choice, others: &[Forecast]) {
    const COMMITTED_S: f32 = 2.0;
    for (car, other) in others.iter().enumerate() {
        let seen = other.present();
        let is_close = seen.ahead < COMMITTED_S * (ego.speed - seen.speed);
        if other.is_oncoming && is_close && present.sides[car].is_some() {
            choice.sides[car] = present.sides[car];
        }
    }
}
