//! One lap in the mind, on which changes to the route are tried. A try goes back to before the change,
//! drives on to where it is judged, and is kept if it lowers
//!
//! ```text
//! cost = time + near misses + price · damage − the worth of the speed at the end   (seconds)
//! ```
//!
//! Places are given as steps: stations from where the lap began, counted on past a whole lap.

use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::estimate::Observation;
use crate::driver::plan::{LineSearch, Route};
use crate::driver::preparation::snapshot::{Disturbance, Snapshot};

/// The ticks between two snapshots that a try can go back to.
const BETWEEN_SNAPSHOTS: usize = 12;
/// From this severity the car is lost, which costs so many seconds and leaves it to crawl, in m/s.
const LOST: f32 = 2.0;
const LOSS: f32 = 5.0;
const CRAWL: f32 = 5.0;
/// Risk has a price from this severity on, so that a change which only just gets by is not kept.
const WARY: f32 = 0.6;
/// The seconds that a point of damage costs in a one-lap race, by drag and repairs.
const DAMAGE_PRICE: f32 = 0.01;

pub struct Lap<'a, 'b> {
    pub briefing: &'a Briefing,
    pub envelope: &'b Envelope,
    pub search: LineSearch<'a>,
    pub route: Route,
    start: usize,
    /// The best drive so far.
    pub best: Drive,
    /// The seconds that one more m/s at each station saves before the car next has to brake.
    worth: Vec<f32>,
    /// In seconds a point.
    pub damage_price: f32,
    /// Those of all tries too.
    pub ticks: u32,
}

/// A route as it is to be tried.
pub struct Candidate<'a> {
    pub route: Route,
    /// If the line differs.
    pub search: Option<LineSearch<'a>>,
    /// The first station with a correction or an offset that differs.
    pub first: usize,
}

/// Some ticks in a row.
pub struct Drive {
    /// What each showed; and its step, with the cost since the lap began.
    pub seen: Vec<Observation>,
    pub marks: Vec<(usize, f32)>,
    /// The car before every few of them, and after the last.
    snapshots: Vec<Snapshot>,
    pub end: Snapshot,
}

impl<'a, 'b> Lap<'a, 'b> {
    pub fn new(
        briefing: &'a Briefing,
        envelope: &'b Envelope,
        search: LineSearch<'a>,
        mut route: Route,
        start: usize,
        disturbance: Disturbance,
    ) -> Lap<'a, 'b> {
        route.profile.plan(&route.line, envelope);
        let car = Snapshot::new(&briefing.track, &envelope.spec, &route, start, disturbance);
        Lap {
            best: Drive::from(car),
            worth: worth_of_speed(envelope, &route),
            damage_price: DAMAGE_PRICE * briefing.event.expected_laps(route.lap_time()).sqrt(),
            briefing,
            envelope,
            search,
            route,
            start,
            ticks: 0,
        }
    }

    pub fn station(&self, step: usize) -> usize {
        (self.start + step) % self.route.line.stations.len()
    }

    /// The step that the car is to reach some seconds after another.
    pub fn step_after(&self, step: usize, seconds: f32) -> usize {
        let station = self.station(step);
        step + self.route.line.steps(station, self.route.station_after(station, seconds))
    }

    /// The first tick at or after a step, or else the last.
    pub fn tick_at(&self, step: usize) -> usize {
        let marks = &self.best.marks;
        marks.partition_point(|&(at, _)| at < step).min(marks.len().saturating_sub(1))
    }

    pub fn is_lost(&self) -> bool {
        self.best.seen.last().is_some_and(is_lost)
    }

    /// Goes on to a step, unless the car is lost before it.
    pub fn drive_to(&mut self, end: usize) {
        if !self.is_lost() {
            let tick = self.best.seen.len();
            let drive = self.drive(&self.route, tick, self.best.end.clone(), end);
            self.ticks += drive.seen.len() as u32;
            self.best.splice(tick, drive);
        }
    }

    /// Puts a lost car back on the line further on.
    pub fn skip(&mut self) {
        const METRES: f32 = 25.0;
        const SPEED_SHARE: f32 = 0.7;
        let Drive { seen, marks, end, .. } = &mut self.best;
        end.put(&self.briefing.track, &self.route, METRES, SPEED_SHARE);
        if let (Some(seen), Some((_, cost))) = (seen.last_mut(), marks.last_mut()) {
            (seen.severity, seen.speed, *cost) = (0.0, CRAWL, *cost + LOSS);
        }
    }

    /// Drives a candidate to a step, and keeps it if it costs less there.
    pub fn attempt(&mut self, candidate: Candidate<'a>, end: usize) -> bool {
        /// In seconds. Less is rounding.
        const LEAST_SAVING: f32 = 0.001;
        let snapshot = self.snapshot_before(&candidate);
        let (tick, mut car) = (snapshot * BETWEEN_SNAPSHOTS, self.best.snapshots[snapshot].clone());
        if tick == 0 {
            car.put(&self.briefing.track, &candidate.route, 0.0, 1.0);
        }
        let drive = self.drive(&candidate.route, tick, car, end);
        self.ticks += drive.seen.len() as u32;
        let bar = self.cost(&self.best, self.tick_at(end), end) - LEAST_SAVING;
        let is_better =
            drive.seen.len().checked_sub(1).is_some_and(|last| self.cost(&drive, last, end) < bar);
        if is_better {
            self.route = candidate.route;
            candidate.search.into_iter().for_each(|search| self.search = search);
            self.best.splice(tick, drive);
        }
        is_better
    }

    /// The last snapshot that a change cannot have reached.
    fn snapshot_before(&self, Candidate { route, first, .. }: &Candidate) -> usize {
        /// The pedals answer to a speed limit that is this many m/s above the speed.
        const FELT_FROM: f32 = 4.0;
        let last = self.best.marks.last().map_or(0, |&(step, _)| step);
        let step = last.saturating_sub(route.line.steps(*first, self.station(last)) + 2);
        let is_changed = |&snapshot: &usize| {
            let Observation { mark, speed, .. } = self.best.seen[snapshot * BETWEEN_SNAPSHOTS];
            let [old, new] = [&self.route, route].map(|it| it.profile.speed_limit[mark.index]);
            (old - new).abs() > 0.05 && old.min(new) < speed + FELT_FROM
        };
        (0..=self.tick_at(step) / BETWEEN_SNAPSHOTS).rfind(|it| !is_changed(it)).unwrap_or(0)
    }

    /// From a car as it is before a tick, to a step.
    fn drive(&self, route: &Route, tick: usize, car: Snapshot, end: usize) -> Drive {
        let mut drive = Drive::from(car);
        let (mut step, mut cost) = tick.checked_sub(1).map_or((0, 0.0), |it| self.best.marks[it]);
        while step < end && !drive.seen.last().is_some_and(is_lost) {
            if (tick + drive.seen.len()).is_multiple_of(BETWEEN_SNAPSHOTS) {
                drive.snapshots.push(drive.end.clone());
            }
            step = step.max((drive.end.rollout.driven / route.line.spacing) as usize);
            let seen = drive.end.tick(self.briefing, self.envelope, route);
            cost += seen.dt * (1.0 + risk(seen.severity)) + self.damage_price * seen.damage;
            drive.seen.push(seen);
            drive.marks.push((step, cost));
        }
        drive
    }

    /// Of a drive that was to get to a step, up to one of its ticks.
    fn cost(&self, drive: &Drive, tick: usize, end: usize) -> f32 {
        /// What a near miss in the making costs at the end, in seconds.
        const UNSETTLED: f32 = 0.03;
        let (last, (step, cost), line) = (&drive.seen[tick], drive.marks[tick], &self.route.line);
        if is_lost(last) {
            return cost + LOSS + end.saturating_sub(step) as f32 * line.spacing / CRAWL;
        }
        let [aim, reached] = [self.station(end) as f32, last.mark.index as f32 + last.mark.share];
        let beyond = self.briefing.track.gap(aim * line.spacing, reached * line.spacing);
        cost - beyond / last.speed - self.worth[self.station(end)] * last.speed
            + UNSETTLED * last.severity.powi(2)
    }
}

impl<'a> Candidate<'a> {
    /// A lap's route with a line that has moved between two stations.
    pub fn on_line(lap: &Lap, search: LineSearch<'a>, [first, last]: [usize; 2]) -> Candidate<'a> {
        let (line, mut profile) = (search.line(&lap.envelope.spec), lap.route.profile.clone());
        profile.revise_stretch(&line, lap.envelope, first, last);
        Candidate { route: Route { line: line.into(), profile }, search: Some(search), first }
    }
}

impl Drive {
    fn from(car: Snapshot) -> Drive {
        Drive { seen: Vec::new(), marks: Vec::new(), snapshots: Vec::new(), end: car }
    }

    /// Replaces all from a tick on.
    fn splice(&mut self, tick: usize, tail: Drive) {
        self.seen.splice(tick.., tail.seen);
        self.marks.splice(tick.., tail.marks);
        self.snapshots.splice(tick.div_ceil(BETWEEN_SNAPSHOTS).., tail.snapshots);
        self.end = tail.end;
    }
}

fn is_lost(seen: &Observation) -> bool {
    !(seen.severity <= LOST && seen.speed >= 1.0)
}

/// The seconds that a second at a severity costs. A near miss costs more than any corner can gain.
fn risk(severity: f32) -> f32 {
    1.5 * (severity - WARY).max(0.0).powi(2) + if severity > 1.0 { 3.0 * severity } else { 0.0 }
}

fn worth_of_speed(envelope: &Envelope, Route { line, profile }: &Route) -> Vec<f32> {
    let count = line.stations.len();
    let mut worth = vec![0.0; count];
    for index in (0..count).rev().cycle().take(2 * count) {
        let (next, speed, length) =
            (line.next(index), profile.expected[index], line.stations[index].length);
        if profile.expected[next] < profile.speed_limit[next] {
            // Drag grows and thrust falls with speed, so a lead wears off.
            let forces = envelope.operating_point(&line.stations[index].point, speed);
            let fading = (forces.thrust() + 2.0 * forces.resistance().max(0.0)) / envelope.mass;
            let kept = speed / profile.expected[next] / (1.0 + fading * length / (speed * speed));
            worth[index] = length / (speed * speed) + kept * worth[next];
        }
    }
    worth
}
