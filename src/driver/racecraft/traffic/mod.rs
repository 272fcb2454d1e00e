//! Driving among other cars, by a sampling-based Frenet-frame planner on a receding horizon. It
//! forecasts the cars nearby, rolls out candidate paths among them, and keeps to the cheapest:
//!
//! ```text
//! cost = time lost + crowding + swerving + late braking + leaving the road   (seconds)
//! ```
//!
//! Passing, following, giving room, making way, defending and steering round a wreck all come of
//! that one choice.

mod choice;
mod defence;
mod ego;
mod encounter;
mod excursion;
mod forecast;
mod frenet;
mod horizon;
mod path;
mod rivals;
mod rollout;
mod slipstream;
mod trails;

use defence::Cover;
use ego::Ego;
pub use ego::{Way, straight_braking};
pub use frenet::FrenetFrame;
use frenet::{CrossSection, FrenetState};
use glam::Vec2;
use horizon::Horizon;
use path::{Lane, Path};
use rivals::Rivals;
use rollout::Verdict;

use crate::driver::{Reference, Situation};
use crate::geometry::{lerp, wrap_angle};

/// It thinks in every so many ticks, and then tries so many other paths.
const THINK_EVERY: u32 = 4;
const OPTIONS_AT_A_TIME: usize = 5;
/// Another path is taken if it saves this many seconds, and this share of the cost: forecasts
/// waver, and a car that weaves can neither brake nor be foreseen.
const LEAST_SAVING: f32 = 0.04;
const LEAST_SAVING_SHARE: f32 = 0.1;
/// No more seconds than these, and the risk, count for that: a slow car's cost is mostly beyond help.
const MOST_AT_STAKE: f32 = 1.5;
/// When the risk of its path has grown at once by this factor and so many seconds, it tries all others.
const ALARM_FACTOR: f32 = 1.3;
const ALARM: f32 = 0.8;
/// Below this risk, in seconds, it tries other paths only every so many times that it thinks: after
/// finding none, and after taking one.
const CALM: f32 = 0.2;
const COMMITMENT: [u32; 2] = [2, 4];
/// From this risk on it tries the very edge of the road too.
const SQUEEZED: f32 = 1.0;
/// A car that runs this many metres wide of a lane eases off.
const WIDE: f32 = 0.5;
/// A car that is this many metres from its path needs a new one.
const LOST: f32 = 1.3;
/// That one heads for the edge no faster than this share of the grip can undo.
const TURNING_BACK: f32 = 0.1;
/// A car that points further than this from the route is recovery's affair.
const MOST_HEADING_ERROR: f32 = 0.8;
/// The highest speeds along the path are kept for this many points, so many metres apart, and
/// worked out again after so many of those.
const SPEED_LIMITS: usize = 128;
const LIMIT_SPACING: f32 = 2.5;
const LIMITS_LAST: f32 = 10.0;
/// The car answers the wheel after this many seconds, so it aims that far ahead.
const STEERING_LAG: f32 = 0.06;

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    rivals: Rivals,
    /// None while the car keeps to its route.
    path: Option<Path>,
    /// The path was set from outside, and only its speed is open to choice.
    is_pinned: bool,
    /// The next path is to begin where the car is.
    must_restart: bool,
    verdict: Verdict,
    cover: Option<Cover>,
    /// How many more times it thinks before it looks for a better path than its new one.
    committed_for: u32,
    thought_at: f64,
    ticks: u32,
    next_option: usize,
    /// The highest speeds on the path, from `limits_from` on.
    speed_limits: Vec<f32>,
    limits_from: f32,
}

impl Traffic {
    /// Changes the route's reference to suit the traffic, and says whether it did.
    pub fn steer(&mut self, now: &Situation, way: Way, reference: &mut Reference) -> bool {
        if now.view.others.is_empty() && self.path.is_none() && !self.must_restart {
            self.verdict = Verdict::default();
            return false;
        }
        let ego = Ego::new(now, way, reference);
        if ego.heading_error.abs() > MOST_HEADING_ERROR {
            self.forget();
            return false;
        }
        self.path = self.path.filter(|path| !path.is_route(ego.driven(path)));
        if self.ticks.is_multiple_of(THINK_EVERY) || self.must_restart {
            self.think(now, &ego);
        }
        self.ticks += 1;
        if let Some(path) = self.path {
            self.follow(now, &ego, path, reference);
        }
        self.slow(now, &ego, reference) || self.path.is_some()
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
        (self.verdict, self.cover) = (Verdict::default(), None);
    }

    /// Moves over to `shift` metres left of the route within `length`, and stays there.
    pub fn pull_over(&mut self, now: &Situation, way: Way, shift: f32, length: f32) {
        let ego = Ego::new(now, way, &way.route.reference(now.car));
        let section = way.frenet.section(way.route, ego.mark);
        let lane = Lane { shift, ..Lane::ROUTE };
        let start = self.start(&ego, &section).0;
        self.take(Path::new(&start, &section, ego.along, lane, length));
        (self.is_pinned, self.must_restart) = (true, false);
    }

    /// Where its path is some metres ahead.
    pub fn intended(&self, now: &Situation, Way { route, frenet }: Way, metres: f32) -> Vec2 {
        let line = &route.line;
        let mark = line.advance(line.nearest(now.car.pose.position, now.car.distance).0, metres);
        let lateral = self.path.map_or(0.0, |path| {
            let driven = frenet.gap(path.from, frenet.along(line, mark));
            path.state(&frenet.section(route, mark), driven).lateral
        });
        let [from, to] = [mark.index, line.next(mark.index)].map(|at| line.stations[at].position);
        from.lerp(to, mark.share) + lateral * Vec2::from_angle(line.heading(mark)).perp()
    }

    pub fn is_pulling_over(&self) -> bool {
        self.is_pinned
    }

    fn take(&mut self, path: Path) {
        self.path = Some(path);
        self.speed_limits.clear();
    }

    fn think(&mut self, now: &Situation, ego: &Ego) {
        let mut rivals = std::mem::take(&mut self.rivals);
        rivals.watch(now, ego);
        self.cover = (self.cover.filter(|cover| cover.ahead(ego).is_some()))
            .or_else(|| Cover::choose(now, ego, &rivals.forecasts));
        let is_heading_home = self.path.is_none_or(|path| path.lane.is_route());
        if rivals.forecasts.is_empty() && is_heading_home && !self.must_restart {
            self.verdict = Verdict::default();
        } else {
            self.choose(ego, &Horizon::new(now, ego, &rivals.forecasts, self.cover));
        }
        (self.rivals, self.thought_at) = (rivals, now.view.time);
    }

    fn choose(&mut self, ego: &Ego, horizon: &Horizon) {
        let (start, is_new) = self.start(ego, horizon.here());
        let lane = self.path.map_or(Lane::ROUTE, |path| path.lane);
        if is_new && !self.is_pinned {
            self.take(choice::change(ego, horizon, &start, lane, choice::GENTLE));
        }
        self.must_restart = false;
        let (mut best, cross_track_error) =
            (self.path.unwrap_or_default(), ego.lateral - start.lateral);
        let risk_before = self.verdict.risk;
        self.verdict = horizon.judge(&best, cross_track_error, f32::INFINITY).unwrap_or_default();
        let is_urgent = is_new || self.verdict.risk > ALARM_FACTOR * risk_before + ALARM;
        let is_calm = self.verdict.risk < CALM && lane.shift == 0.0;
        self.committed_for = self.committed_for.saturating_sub(1);
        let is_committed = self.committed_for > 0 && is_calm && !is_urgent;
        if self.is_pinned || is_committed || self.is_content(ego, horizon) {
            return;
        }
        let count = if is_urgent { choice::COUNT } else { OPTIONS_AT_A_TIME };
        let at_stake = self.verdict.cost.min(MOST_AT_STAKE + self.verdict.risk);
        let worth_changing = LEAST_SAVING + LEAST_SAVING_SHARE * at_stake;
        let (mut bar, mut is_changed) = (self.verdict.cost - worth_changing, false);
        let options = (self.next_option..self.next_option + count).map(|n| choice::option(n, lane));
        // The way back to the route is always tried, and wins a tie unless there is danger.
        let home = (!lane.is_route()).then_some((Lane::ROUTE, choice::GENTLE));
        let refuges = choice::refuges(lane, self.verdict.risk > SQUEEZED);
        for (lane, briskness) in home.into_iter().chain(options).chain(refuges) {
            let path = choice::change(ego, horizon, &start, lane, briskness);
            let favour =
                if is_calm && Some((lane, briskness)) == home { worth_changing } else { 0.0 };
            if let Some(verdict) = horizon.judge(&path, cross_track_error, bar + favour) {
                (best, bar, self.verdict, is_changed) =
                    (path, verdict.cost.min(bar), verdict, true);
            }
        }
        self.next_option = (self.next_option + count) % choice::COUNT;
        self.committed_for = COMMITMENT[usize::from(is_changed)];
        if is_changed {
            self.take(best);
        }
    }

    /// Whether the route will do: nothing is in the way, or it is too soon to leave a tow.
    fn is_content(&self, ego: &Ego, horizon: &Horizon) -> bool {
        let Verdict { risk, limit, held_in, .. } = self.verdict;
        let is_free = self.path.is_none() && limit.is_none();
        let is_heading_home = self.path.is_none_or(|path| path.lane.is_route());
        let is_towed = is_heading_home && slipstream::is_too_soon(ego, horizon.forecasts, held_in);
        (is_free || is_towed) && risk == 0.0 && self.cover.is_none() && !horizon.is_making_way()
    }

    /// Where a new path begins: on the present one, or else, with `true`, as near the car as the
    /// frame allows.
    fn start(&self, ego: &Ego, section: &CrossSection) -> (FrenetState, bool) {
        let path = self.path.unwrap_or_default();
        let planned = path.state(section, ego.driven(&path));
        let lateral = ego.lateral.clamp(section.room[0], section.room[1]);
        if (lateral - planned.lateral).abs() < LOST && !self.must_restart {
            return (planned, false);
        }
        let slope = if lateral == ego.lateral { ego.heading_error.tan() } else { 0.0 };
        // A path that began just as a sliding car moves would lead it off the road.
        let [right, left] = section.room.map(|edge| {
            (2.0 * TURNING_BACK * ego.braking * (edge - lateral).abs()).sqrt() / ego.speed.max(1.0)
        });
        let slope = slope.min(section.sides[1].slope + left).max(section.sides[0].slope - right);
        (FrenetState { lateral, slope, ..planned }, true)
    }

    /// Puts the reference on the path.
    fn follow(&mut self, now: &Situation, ego: &Ego, path: Path, reference: &mut Reference) {
        let on_path = |ahead: f32| {
            let section = ego.frenet.section(ego.route, ego.route.line.advance(ego.mark, ahead));
            rollout::trusted(now, &section, path.state(&section, ego.driven(&path) + ahead))
        };
        let (here, ahead) = (on_path(0.0), on_path(STEERING_LAG * ego.speed));
        let mut points = ego.frenet.gap(self.limits_from, ego.along) / LIMIT_SPACING;
        if self.speed_limits.is_empty() || !(0.0..LIMITS_LAST).contains(&points) {
            self.plan_speeds(now, ego, &path);
            points = 0.0;
        }
        let squared = [0, 1].map(|next| self.speed_limits[points as usize + next].powi(2));
        let speed = lerp(squared, points.fract()).sqrt();
        if speed < reference.speed {
            (reference.speed, reference.acceleration) =
                (speed, 0.5 * (squared[1] - squared[0]) / LIMIT_SPACING);
        }
        reference.cross_track_error = (ego.lateral - here.lateral) / here.slope.hypot(1.0);
        reference.heading = wrap_angle(reference.heading + here.slope.atan());
        (reference.point, reference.feedforward) = (ahead.point, Default::default());
        // No rehearsal has tried a change of lane.
        reference.ease_if_wide(now.car, ego.braking, WIDE);
        // A lane that is held for long must not lose its start round the lap.
        if ego.driven(&path) > path.length {
            self.path = Some(Path::on(path.lane, ego.along));
        }
    }

    fn plan_speeds(&mut self, now: &Situation, ego: &Ego, path: &Path) {
        let stopping = 0.5 * ego.speed * ego.speed / (0.7 * ego.braking);
        let count = ((stopping / LIMIT_SPACING + 2.5 * LIMITS_LAST) as usize).min(SPEED_LIMITS);
        let mut marks = [ego.mark; SPEED_LIMITS];
        for point in 1..count {
            marks[point] = ego.route.line.advance(marks[point - 1], LIMIT_SPACING);
        }
        self.speed_limits.resize(SPEED_LIMITS, 0.0);
        self.limits_from = ego.along;
        let mut speed_limit = f32::INFINITY;
        for point in (0..count).rev() {
            let driven = ego.driven(path) + point as f32 * LIMIT_SPACING;
            let section = ego.frenet.section(ego.route, marks[point]);
            let state = rollout::trusted(now, &section, path.state(&section, driven));
            speed_limit = if path.is_route(driven) {
                section.speed_limit
            } else {
                rollout::speed_limit_before(
                    now.envelope,
                    &section,
                    &state,
                    LIMIT_SPACING,
                    speed_limit,
                )
            };
            self.speed_limits[point] = speed_limit;
        }
    }

    /// Slows for a car ahead, or for one that is being let by, and says whether that holds the car back.
    fn slow(&self, now: &Situation, ego: &Ego, reference: &mut Reference) -> bool {
        /// A car that is let by passes this much faster, in m/s.
        const PASSING_SPEED: f32 = 4.0;

        const LEAST_SPEED_SHARE: f32 = 0.7;
        let before = reference.speed;
        if let Some((limit, change)) = self.verdict.limit {
            let limit = (limit + change * (now.view.time - self.thought_at) as f32).max(0.0);
            if limit < reference.speed {
                (reference.speed, reference.acceleration) = (limit, change);
            }
        }
        for other in self.rivals.forecasts.iter().filter(|other| other.has_right_of_way) {
            let seen = &other.steps[0];
            if (seen.lateral - ego.lateral).abs() > other.reach.y {
                let least = LEAST_SPEED_SHARE * ego.route.profile.expected[ego.mark.index];
                reference.slow_for(
                    0.0,
                    (seen.speed - PASSING_SPEED).max(ego.speed - 0.5).max(least),
                    0.0,
                );
            }
        }
        reference.speed < before.min(ego.speed + PASSING_SPEED)
    }
}
