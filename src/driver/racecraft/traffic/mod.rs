//! Driving among other cars, on a receding horizon in the Frenet frame of the route. It forecasts a
//! set of places for each car nearby, shapes a path through each of some gaps between them, drives
//! those paths in the mind, and keeps to the cheapest. Passing, following, giving room, making way,
//! defending and steering round a wreck all come of that one choice.

mod excursion;
mod forecast;
mod frenet;
mod gaps;
mod horizon;
mod manners;
mod path;
mod rivals;
mod rollout;
mod trails;
mod verdict;

use forecast::{Forecast, MOST_FORECASTS};
pub use frenet::{FrenetFrame, Way};
use gaps::Choice;
use glam::Vec2;
pub use horizon::straight_braking;
use horizon::{Ego, Horizon, NODES};
use manners::Keep;
use path::{Knot, Offset, Path, SPANS};
pub use rivals::ForecastRecord;
use rivals::Rivals;
use verdict::Verdict;

use crate::driver::plan::Quadratic;
use crate::driver::{Reference, Situation};
use crate::geometry::{Side, lerp, wrap_angle};

/// It thinks in every so many ticks, and then tries so many other choices; or so many if the risk has jumped.
const THINK_EVERY: u32 = 4;
const CHOICES_AT_A_TIME: [usize; 2] = [3, 13];
/// Another choice is taken if it saves this many seconds: forecasts waver, and a car that weaves can
/// neither brake nor be foreseen.
const LEAST_SAVING: f32 = 0.2;
/// In seconds: a jump in the risk, and what a path that is running out counts as costing more.
const ALARM: f32 = 0.5;
const STALE: f32 = 0.3;
/// In metres: a path that stays this near the route is the route, and a car that runs this wide of a
/// path eases off. One that is this far from its path needs a new one.
const HOME: f32 = 0.05;
const WIDE: f32 = 0.5;
const LOST: f32 = 1.5;
/// A car that points further than this from the route is recovery's affair.
const MOST_HEADING_ERROR: f32 = 0.8;
/// The car answers the wheel after this many seconds, so it aims that far ahead.
const STEERING_LAG: f32 = 0.04;

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    rivals: Rivals,
    /// None while the car keeps to its route.
    path: Option<Path>,
    /// The path was set from outside, and only its speed is open to choice.
    is_pinned: bool,
    /// The next path is to begin where the car is.
    must_restart: bool,
    /// What the path is for: by their ids, the cars that it passes; and its [`Choice::berth`].
    passing: Vec<(usize, Side)>,
    berth: usize,
    keep: Option<Keep>,
    verdict: Verdict,
    /// The path's highest speeds at the nodes of the last horizon: where those began, and their spacing.
    speed_limits: Option<([f32; NODES], f32, f32)>,
    thought_at: f64,
    ticks: u32,
    next_choice: usize,
    solver: Quadratic,
}

impl Traffic {
    /// Changes the route's reference to suit the traffic, and says whether it did.
    pub fn steer(&mut self, now: &Situation, way: Way, reference: &mut Reference) -> bool {
        if now.view.others.is_empty() && self.path.is_none() && !self.must_restart {
            self.verdict = Verdict::default();
            return false;
        }
        let ego = Ego::new(now, way);
        if ego.heading_error.abs() > MOST_HEADING_ERROR {
            self.forget();
            return false;
        }
        if self.ticks.is_multiple_of(THINK_EVERY) || self.must_restart {
            self.think(ego);
        }
        self.ticks += 1;
        if let Some(path) = self.path {
            self.follow(&ego, &path, reference);
        }
        self.slow(&ego, reference) || self.path.is_some()
    }

    /// On changing to another way: a car that is off its route begins afresh from where it is.
    pub fn restart(&mut self) {
        let was_off_route = self.path.is_some();
        self.forget();
        self.must_restart = was_off_route;
    }

    /// Goes back to the route, while something else drives the car.
    pub fn forget(&mut self) {
        (self.path, self.is_pinned, self.must_restart) = (None, false, false);
        (self.verdict, self.keep, self.speed_limits) = (Verdict::default(), None, None);
    }

    /// Moves over to `shift` metres left of the route within `length`, and stays there.
    pub fn pull_over(&mut self, now: &Situation, way: Way, shift: f32, length: f32) {
        let (ego, span) = (Ego::new(now, way), length / (SPANS - 2) as f32);
        let knots = std::array::from_fn(|knot| {
            let leeway = if knot < SPANS - 2 { length } else { 0.0 };
            Knot {
                bounds: [shift - leeway, shift + leeway],
                speed: length,
                curvature: 0.0,
                stiffness: 1.0,
            }
        });
        let start = self.start(&ego).0;
        self.path = Some(Path::shaped(start, ego.along, span, &knots, &mut self.solver));
        (self.is_pinned, self.must_restart, self.ticks) = (true, false, 0);
    }

    /// Where its path is some metres ahead.
    pub fn intended(&self, now: &Situation, Way { route, frenet }: Way, metres: f32) -> Vec2 {
        let line = &route.line;
        let mark = line.advance(line.nearest(now.car.pose.position, now.car.distance).0, metres);
        let on_path = |path: Path| path.at(frenet.gap(path.from, frenet.along(line, mark))).lateral;
        let [from, to] = [mark.index, line.next(mark.index)].map(|at| line.stations[at].position);
        let left = Vec2::from_angle(line.heading(mark)).perp();
        from.lerp(to, mark.share) + self.path.map_or(0.0, on_path) * left
    }

    pub fn is_pulling_over(&self) -> bool {
        self.is_pinned
    }

    pub fn forecast_record(&self) -> ForecastRecord {
        self.rivals.record
    }

    fn think(&mut self, ego: Ego) {
        let mut rivals = std::mem::take(&mut self.rivals);
        rivals.watch(&ego);
        self.solver.reset(SPANS);
        self.passing.reserve(MOST_FORECASTS - self.passing.len());
        self.keep = Keep::revise(self.keep, &ego, &rivals.forecasts);
        self.path = self.path.filter(|it| self.is_pinned || it.widest(ego.driven(it)) > HOME);
        if rivals.forecasts.is_empty() && self.path.is_none() && !self.must_restart {
            self.verdict = Verdict::default();
        } else {
            self.choose(&Horizon::new(ego), &rivals.forecasts);
        }
        (self.rivals, self.thought_at, self.must_restart) = (rivals, ego.now.view.time, false);
    }

    fn choose(&mut self, horizon: &Horizon, others: &[Forecast]) {
        let (ego, keep, risk_before) = (&horizon.ego, self.keep, self.verdict.risk);
        let (start, is_new) = self.start(ego);
        let mut best = horizon.judge(&self.path.unwrap_or(Path::ROUTE), others, keep);
        let is_content = self.path.is_none() && best.0.limit.is_none() && best.0.risk == 0.0;
        if !self.is_pinned && (is_new || keep.is_some() || !is_content) {
            let side_of = |id: usize| self.passing.iter().find(|it| it.0 == id).map(|it| it.1);
            let sides = std::array::from_fn(|index| side_of(others.get(index)?.id));
            let (present, route) =
                (Choice { sides, berth: self.berth }, horizon.trace(&Path::ROUTE));
            let (all, is_urgent) =
                (Choice::all(others), is_new || best.0.risk > risk_before + ALARM);
            let (count, known) = (CHOICES_AT_A_TIME[usize::from(is_urgent)], all.clone().count());
            let first = if is_urgent { 0 } else { self.next_choice % known };
            self.next_choice = first + count;
            let rest = all.cycle().skip(first).take(count.min(known)).filter(|&it| it != present);
            // The present choice is shaped afresh each time, and has to be before its path runs out.
            let is_stale = self.path.is_some_and(|path| ego.driven(&path) > 0.25 * path.length());
            let mut bar = if is_new {
                f32::INFINITY
            } else {
                best.0.cost + if is_stale { STALE } else { 0.0 }
            };
            let mut tried = [None::<Path>; 1 + CHOICES_AT_A_TIME[1]];
            for (index, choice) in std::iter::once(present).chain(rest).enumerate() {
                let path = horizon.path_for(choice, start, &route, others, keep, &mut self.solver);
                // Choices that differ only in cars that are out of reach come to one path.
                if tried.iter().flatten().any(|it| it.is_like(&path)) {
                    continue;
                }
                tried[index] = Some(path);
                let judged = horizon.judge(&path, others, keep);
                if judged.0.cost < bar {
                    (best, self.path, self.berth) = (judged, Some(path), choice.berth);
                    let sides = others.iter().zip(choice.sides).zip(best.0.sides);
                    self.passing.clear();
                    self.passing.extend(
                        sides.filter_map(|((it, meant), found)| Some((it.id, found.or(meant)?))),
                    );
                }
                bar = bar.min(best.0.cost - if choice == present { LEAST_SAVING } else { 0.0 });
            }
            self.path = self.path.filter(|path| path.widest(ego.driven(path)) > HOME);
        }
        (self.verdict, self.speed_limits) = (best.0, Some((best.1, ego.along, horizon.spacing)));
    }

    /// Where a new path begins: on the present one, or else, with `true`, at the car.
    fn start(&self, ego: &Ego) -> (Offset, bool) {
        let planned = self.path.map_or(Offset::default(), |path| path.at(ego.driven(&path)));
        let [right, left] = ego.way.frenet.room(ego.mark);
        let lateral = ego.lateral.clamp(right, left);
        if (lateral - planned.lateral).abs() < LOST && !self.must_restart {
            return (planned, false);
        }
        // A path that began just as a sliding car moves would lead it off the road.
        let [outwards, inwards] = [right, left]
            .map(|edge| (0.2 * ego.braking * (edge - lateral).abs()).sqrt() / ego.speed.max(1.0));
        let slope = ego.offset(planned).slope.clamp(-outwards, inwards);
        (Offset { lateral, slope, ..planned }, true)
    }

    /// Puts the reference on the path.
    fn follow(&self, ego: &Ego, path: &Path, reference: &mut Reference) {
        let (Way { route, frenet }, now) = (ego.way, ego.now);
        let (driven, lead) = (ego.driven(path), STEERING_LAG * ego.speed);
        let (here, section) =
            (path.at(driven), frenet.section(route, route.line.advance(ego.mark, lead)));
        let tangent = here.slope / frenet::stretch(section.point.curvature, here.lateral);
        reference.cross_track_error = (ego.lateral - here.lateral) / tangent.hypot(1.0);
        reference.heading = wrap_angle(reference.heading + tangent.atan());
        let off_line_grip = now.briefing.tuning.racecraft.off_line_grip;
        reference.point = section.point_at(path.at(driven + lead), off_line_grip).0;
        if let Some((limits, from, spacing)) = &self.speed_limits {
            let nodes = (frenet.gap(*from, ego.along) / spacing).clamp(0.0, NODES as f32 - 2.0);
            let squared = [0, 1].map(|next| limits[nodes as usize + next].powi(2));
            let speed = lerp(squared, nodes.fract()).sqrt();
            if speed < reference.speed {
                (reference.speed, reference.acceleration) =
                    (speed, 0.5 * (squared[1] - squared[0]) / spacing);
            }
        }
        reference.feedforward = reference.feedforward.scaled(1.0 - frenet::novelty(here.lateral));
        if frenet::novelty(here.lateral) > 0.0 {
            reference.ease_if_wide(now.car, ego.braking, WIDE);
        }
    }

    /// Slows for a car ahead, or for one that is being let by, and says whether that holds the car back.
    fn slow(&self, ego: &Ego, reference: &mut Reference) -> bool {
        /// A car that is let by passes this much faster, in m/s, but ours keeps this share of its speed.
        const PASSING_SPEED: f32 = 4.0;
        const LEAST_SPEED_SHARE: f32 = 0.7;
        let before = reference.speed;
        if let Some((limit, change)) = self.verdict.limit {
            let limit = (limit + change * (ego.now.view.time - self.thought_at) as f32).max(0.0);
            if limit < reference.speed {
                (reference.speed, reference.acceleration) = (limit, change);
                reference.feedforward.braking = 0.0;
            }
        }
        for other in self.rivals.forecasts.iter().filter(|other| other.has_right_of_way) {
            let seen = &other.steps[0];
            if (seen.lateral - ego.lateral).abs() > 0.5 * other.width {
                let least = LEAST_SPEED_SHARE * ego.way.route.profile.expected[ego.mark.index];
                let speed = (seen.speed - PASSING_SPEED).max(ego.speed - 0.5).max(least);
                reference.slow_for(0.0, speed, 0.0);
            }
        }
        reference.speed < before.min(ego.speed + PASSING_SPEED)
    }
}
