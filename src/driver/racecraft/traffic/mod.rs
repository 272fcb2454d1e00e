//! Driving among other cars. It forecasts those nearby, drives several paths in thought, and keeps
//! to the one that costs least in time and risk. Passing, following, giving room, making way and
//! steering round a wreck all come of that one choice.

mod choice;
mod course;
mod ego;
mod encounter;
mod forecast;
mod horizon;
mod path;
mod rivals;
mod trails;
mod trial;

pub use course::Course;
use course::{Bearing, Slice};
use ego::Frame;
pub use ego::{Way, straight_braking};
use horizon::Outlook;
use path::{Lane, Path};
use rivals::Rivals;
use trial::Verdict;

use crate::driver::{Aim, Situation};
use crate::geometry::{lerp, wrap_angle};
/// It thinks in every so many ticks, and then tries so many other paths.
const THINK_EVERY: u32 = 4;
const OPTIONS_AT_A_TIME: usize = 5;
/// Another path is taken if it saves this many seconds, and this share of the cost: forecasts
/// waver, and a car that weaves can neither brake nor be foreseen.
const WORTH_CHANGING: (f32, f32) = (0.04, 0.1);
/// When the risk of its path has grown by this many seconds at once, it tries all others.
const ALARM: f32 = 0.5;
/// A car that is this many metres from its path needs a new one.
const LOST: f32 = 1.3;
/// A car that points further than this from the route is recovery's affair.
const MOST_ASKEW: f32 = 0.8;
/// The highest speeds along the path are kept for this many points, so many metres apart, and
/// worked out again after so many of those.
const CEILINGS: usize = 128;
const CEILING_SPACING: f32 = 2.5;
const CEILINGS_LAST: f32 = 10.0;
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
    thought_at: f64,
    ticks: u32,
    next_option: usize,
    /// The highest speeds on the path, from `ceilings_from` on.
    ceilings: Vec<f32>,
    ceilings_from: f32,
}

impl Traffic {
    /// Changes the route's aim to suit the traffic, and says whether it did.
    pub fn steer(&mut self, now: &Situation, way: Way, aim: &mut Aim) -> bool {
        if now.view.others.is_empty() && self.path.is_none() && !self.must_restart {
            self.verdict = Verdict::default();
            return false;
        }
        let frame = Frame::new(now, way, aim);
        if frame.askew.abs() > MOST_ASKEW {
            self.forget();
            return false;
        }
        self.path = self.path.filter(|path| !path.is_route(frame.driven(path)));
        if self.ticks.is_multiple_of(THINK_EVERY) || self.must_restart {
            self.think(now, &frame);
        }
        self.ticks += 1;
        if let Some(path) = self.path {
            self.follow(now, &frame, path, aim);
        }
        self.slow(now, &frame, aim) || self.path.is_some()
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
        self.verdict = Verdict::default();
    }

    /// Moves over to `shift` metres left of the route within `length`, and stays there.
    pub fn pull_over(&mut self, now: &Situation, way: Way, shift: f32, length: f32) {
        let frame = Frame::new(now, way, &way.route.aim(now.car));
        let slice = way.course.slice(way.route, frame.mark);
        let lane = Lane { shift, ..Lane::ROUTE };
        let start = self.start(&frame, &slice).0;
        self.take(Path::new(&start, &slice, frame.along, lane, length));
        (self.is_pinned, self.must_restart) = (true, false);
    }

    pub fn is_pulling_over(&self) -> bool {
        self.is_pinned
    }

    fn take(&mut self, path: Path) {
        self.path = Some(path);
        self.ceilings.clear();
    }

    fn think(&mut self, now: &Situation, frame: &Frame) {
        let mut rivals = std::mem::take(&mut self.rivals);
        rivals.watch(now, frame);
        let is_heading_home = self.path.is_none_or(|path| path.lane.is_route());
        if rivals.forecasts.is_empty() && is_heading_home && !self.must_restart {
            self.verdict = Verdict::default();
        } else {
            self.choose(frame, &Outlook::new(now, frame, &rivals.forecasts));
        }
        (self.rivals, self.thought_at) = (rivals, now.view.time);
    }

    fn choose(&mut self, frame: &Frame, outlook: &Outlook) {
        let (start, is_new) = self.start(frame, outlook.here());
        let lane = self.path.map_or(Lane::ROUTE, |path| path.lane);
        if is_new && !self.is_pinned {
            self.take(choice::change(frame, outlook, &start, lane, choice::GENTLE));
        }
        self.must_restart = false;
        let (mut best, miss) = (self.path.unwrap_or_default(), frame.aside - start.aside);
        let risk_before = self.verdict.risk;
        self.verdict = outlook.judge(&best, miss, f32::INFINITY).unwrap_or_default();
        let is_unhindered =
            self.path.is_none() && self.verdict.limit.is_none() && self.verdict.risk == 0.0;
        if self.is_pinned || (is_unhindered && !outlook.is_making_way()) {
            return;
        }
        let is_urgent = is_new || self.verdict.risk > risk_before + ALARM;
        let count = if is_urgent { choice::COUNT } else { OPTIONS_AT_A_TIME };
        let worth_changing = WORTH_CHANGING.0 + WORTH_CHANGING.1 * self.verdict.cost;
        let (mut bar, mut is_changed) = (self.verdict.cost - worth_changing, false);
        // The way back to the route is always tried, and wins a tie.
        let options = (self.next_option..self.next_option + count).map(|n| choice::option(n, lane));
        let home = (!lane.is_route()).then_some((Lane::ROUTE, choice::GENTLE));
        for (lane, briskness) in home.into_iter().chain(options) {
            let path = choice::change(frame, outlook, &start, lane, briskness);
            let favour = if Some((lane, briskness)) == home { worth_changing } else { 0.0 };
            if let Some(verdict) = outlook.judge(&path, miss, bar + favour) {
                (best, bar, self.verdict, is_changed) =
                    (path, verdict.cost.min(bar), verdict, true);
            }
        }
        self.next_option = (self.next_option + count) % choice::COUNT;
        if is_changed {
            self.take(best);
        }
    }

    /// Where a new path begins: on the present one, or else, with `true`, as near the car as the
    /// course allows.
    fn start(&self, frame: &Frame, slice: &Slice) -> (Bearing, bool) {
        let path = self.path.unwrap_or_default();
        let planned = path.bearing(slice, frame.driven(&path));
        let aside = frame.aside.clamp(slice.room[0], slice.room[1]);
        if (aside - planned.aside).abs() < LOST && !self.must_restart {
            return (planned, false);
        }
        let slope = if aside == frame.aside { frame.askew.tan() } else { 0.0 };
        (Bearing { aside, slope, ..planned }, true)
    }

    /// Puts the aim on the path.
    fn follow(&mut self, now: &Situation, frame: &Frame, path: Path, aim: &mut Aim) {
        let on_path = |ahead: f32| {
            let slice =
                frame.course.slice(frame.route, frame.route.line.advance(frame.mark, ahead));
            trial::trusted(now, &slice, path.bearing(&slice, frame.driven(&path) + ahead))
        };
        let (here, ahead) = (on_path(0.0), on_path(STEERING_LAG * frame.speed));
        let mut points = frame.course.gap(self.ceilings_from, frame.along) / CEILING_SPACING;
        if self.ceilings.is_empty() || !(0.0..CEILINGS_LAST).contains(&points) {
            self.plan_speeds(now, frame, &path);
            points = 0.0;
        }
        let squared = [0, 1].map(|next| self.ceilings[points as usize + next].powi(2));
        let speed = lerp(squared, points.fract()).sqrt();
        if speed < aim.speed {
            (aim.speed, aim.acceleration) =
                (speed, 0.5 * (squared[1] - squared[0]) / CEILING_SPACING);
        }
        aim.miss = (frame.aside - here.aside) / here.slope.hypot(1.0);
        aim.heading = wrap_angle(aim.heading + here.slope.atan());
        aim.spot = ahead.spot;
        // A lane that is held for long must not lose its start round the lap.
        if frame.driven(&path) > path.length {
            self.path = Some(Path::on(path.lane, frame.along));
        }
    }

    fn plan_speeds(&mut self, now: &Situation, frame: &Frame, path: &Path) {
        let stopping = 0.5 * frame.speed * frame.speed / (0.7 * frame.braking);
        let count = ((stopping / CEILING_SPACING + 2.5 * CEILINGS_LAST) as usize).min(CEILINGS);
        let mut marks = [frame.mark; CEILINGS];
        for point in 1..count {
            marks[point] = frame.route.line.advance(marks[point - 1], CEILING_SPACING);
        }
        self.ceilings.resize(CEILINGS, 0.0);
        self.ceilings_from = frame.along;
        let mut ceiling = f32::INFINITY;
        for point in (0..count).rev() {
            let driven = frame.driven(path) + point as f32 * CEILING_SPACING;
            let slice = frame.course.slice(frame.route, marks[point]);
            let bearing = trial::trusted(now, &slice, path.bearing(&slice, driven));
            ceiling = if path.is_route(driven) {
                slice.ceiling
            } else {
                trial::ceiling_before(now.envelope, &slice, &bearing, CEILING_SPACING, ceiling)
            };
            self.ceilings[point] = ceiling;
        }
    }

    /// Slows for a car ahead, or for one that is being let by, and says whether that holds the car back.
    fn slow(&self, now: &Situation, frame: &Frame, aim: &mut Aim) -> bool {
        /// A car that is let by passes this much faster, in m/s, from so many metres behind.
        const LIFT: (f32, f32) = (4.0, 25.0);
        const LEAST_SPEED_SHARE: f32 = 0.7;
        let before = aim.speed;
        if let Some((limit, change)) = self.verdict.limit {
            let limit = (limit + change * (now.view.time - self.thought_at) as f32).max(0.0);
            if limit < aim.speed {
                (aim.speed, aim.acceleration) = (limit, change);
            }
        }
        for other in self.rivals.forecasts.iter().filter(|other| other.has_right_of_way) {
            let seen = &other.steps[0];
            if seen.ahead > -LIFT.1 && (seen.aside - frame.aside).abs() > other.reach.y {
                let least = LEAST_SPEED_SHARE * frame.route.speeds.expected[frame.mark.index];
                aim.slow_for(0.0, (seen.speed - LIFT.0).max(frame.speed - 0.5).max(least), 0.0);
            }
        }
        aim.speed < before.min(frame.speed + LIFT.0)
    }
}
