//! One lap in the mind, on which changes to the route are tried. A try goes back to before the change,
//! drives on to where it is judged, and is kept if it lowers
//!
//! ```text
//! cost = time + harm − the worth of the speed at the end   (seconds)
//! ```
//!
//! Places are given as steps: stations from where the lap began, counted on past a whole lap.

use super::drive::{BETWEEN_SNAPSHOTS, DamagePrice, Drive, is_lost};
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::estimate::Observation;
use crate::driver::plan::{LineSearch, Route};
use crate::driver::preparation::snapshot::{Disturbance, Snapshot};

/// The seconds that it costs to lose the car, and the m/s at which it then counts as going on.
const LOSS: f32 = 5.0;
const CRAWL: f32 = 5.0;
/// In seconds. A smaller saving is rounding.
const LEAST_SAVING: f32 = 0.001;

pub struct Lap<'a, 'b> {
    pub briefing: &'b Briefing,
    pub envelope: &'b Envelope,
    /// None if the line has to stay as it is.
    pub search: Option<LineSearch<'a>>,
    pub route: Route,
    start: usize,
    pub is_towed: bool,
    /// The best drive so far.
    pub best: Drive,
    /// The seconds that one more m/s at each station saves before the car next has to brake.
    worth: Vec<f32>,
    pub damage_price: DamagePrice,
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

impl<'a, 'b> Lap<'a, 'b> {
    pub fn new(
        briefing: &'b Briefing,
        envelope: &'b Envelope,
        search: Option<LineSearch<'a>>,
        mut route: Route,
        start: usize,
        disturbance: Disturbance,
    ) -> Lap<'a, 'b> {
        route.profile.plan(&route.line, envelope);
        let car = Snapshot::new(&briefing.track, &envelope.spec, &route, start, disturbance);
        Lap {
            best: Drive::starting_with(car),
            worth: worth_of_speed(envelope, &route),
            damage_price: DamagePrice { laps: briefing.event.expected_laps(route.lap_time()) },
            briefing,
            envelope,
            search,
            route,
            start,
            is_towed: disturbance.drag < 1.0,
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
        let progress = &self.best.progress;
        progress.partition_point(|it| it.step < step).min(progress.len().saturating_sub(1))
    }

    /// Of the best drive, once that has gone all the way round.
    pub fn whole_cost(&self) -> f32 {
        self.best.progress[self.tick_at(self.route.line.stations.len())].cost()
    }

    /// What was seen at a step.
    pub fn seen_at(&self, step: usize) -> &Observation {
        &self.best.seen[self.tick_at(step)]
    }

    /// Goes on to a step, unless the car is lost before it.
    pub fn drive_to(&mut self, end: usize) {
        if !self.best.is_lost() {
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
        let Drive { seen, progress, end, .. } = &mut self.best;
        end.put(&self.briefing.track, &self.route, METRES, SPEED_SHARE);
        if let (Some(seen), Some(progress)) = (seen.last_mut(), progress.last_mut()) {
            (seen.severity, seen.speed) = (0.0, CRAWL);
            progress.harm += LOSS;
            progress.is_incident = false;
        }
    }

    /// Drives a candidate to a step. It is kept if it costs less there, and the lap's harm has come to
    /// no more than `most_harm`.
    pub fn attempt(&mut self, candidate: Candidate<'a>, end: usize, most_harm: f32) -> bool {
        let snapshot = self.snapshot_before(&candidate);
        let (tick, mut car) = (snapshot * BETWEEN_SNAPSHOTS, self.best.snapshots[snapshot].clone());
        if tick == 0 {
            car.put(&self.briefing.track, &candidate.route, 0.0, 1.0);
        }
        let drive = self.drive(&candidate.route, tick, car, end);
        self.ticks += drive.seen.len() as u32;
        let Some(last) = drive.seen.len().checked_sub(1) else { return false };
        let saving = self.cost(&self.best, self.tick_at(end), end) - self.cost(&drive, last, end);
        let is_better = saving > LEAST_SAVING && drive.progress[last].harm <= most_harm;
        if is_better {
            self.route = candidate.route;
            self.search = candidate.search.or(self.search.take());
            self.best.splice(tick, drive);
        }
        is_better
    }

    /// The last snapshot that a change cannot have reached.
    fn snapshot_before(&self, Candidate { route, first, .. }: &Candidate) -> usize {
        /// The pedals answer to a speed limit that is this many m/s above the speed.
        const FELT_FROM: f32 = 4.0;
        /// In m/s.
        const LEAST_CHANGE: f32 = 0.05;
        /// The stations by which the controller looks ahead.
        const LOOK_AHEAD: usize = 2;
        let reached = self.best.progress.last().map_or(0, |it| it.step);
        let back = route.line.steps(*first, self.station(reached)) + LOOK_AHEAD;
        let latest = self.tick_at(reached.saturating_sub(back)) / BETWEEN_SNAPSHOTS;
        let feels_change = |snapshot: usize| {
            let Observation { mark, speed, .. } = self.best.seen[snapshot * BETWEEN_SNAPSHOTS];
            let [old, new] = [&self.route, route].map(|it| it.profile.speed_limit[mark.index]);
            (old - new).abs() > LEAST_CHANGE && old.min(new) < speed + FELT_FROM
        };
        (0..=latest).rfind(|&snapshot| !feels_change(snapshot)).unwrap_or(0)
    }

    /// From a car as it is before a tick, to a step.
    fn drive(&self, route: &Route, tick: usize, car: Snapshot, end: usize) -> Drive {
        let (mut drive, mut progress) = (Drive::starting_with(car), self.best.before(tick));
        while progress.step < end && !drive.is_lost() {
            if (tick + drive.seen.len()).is_multiple_of(BETWEEN_SNAPSHOTS) {
                drive.snapshots.push(drive.end.clone());
            }
            let step = (drive.end.rollout.driven / route.line.spacing) as usize;
            progress.step = progress.step.max(step);
            let seen = drive.end.tick(self.briefing, self.envelope, route);
            progress.add(&seen, self.damage_price);
            drive.seen.push(seen);
            drive.progress.push(progress);
        }
        drive
    }

    /// Of a drive that was to get to a step, up to one of its ticks.
    fn cost(&self, drive: &Drive, tick: usize, end: usize) -> f32 {
        /// What a near miss in the making costs at the end, in seconds.
        const UNSETTLED: f32 = 0.03;
        let (last, progress) = (&drive.seen[tick], drive.progress[tick]);
        let spacing = self.route.line.spacing;
        if is_lost(last) {
            let metres_short = end.saturating_sub(progress.step) as f32 * spacing;
            return progress.cost() + LOSS + metres_short / CRAWL;
        }
        let aim = self.station(end) as f32 * spacing;
        let reached = (last.mark.index as f32 + last.mark.share) * spacing;
        let seconds_beyond = self.briefing.track.gap(aim, reached) / last.speed;
        let speed_worth = self.worth[self.station(end)] * last.speed;
        progress.cost() - seconds_beyond - speed_worth + UNSETTLED * last.severity.powi(2)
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

fn worth_of_speed(envelope: &Envelope, Route { line, profile }: &Route) -> Vec<f32> {
    let count = line.stations.len();
    let mut worth = vec![0.0; count];
    for index in (0..count).rev().cycle().take(2 * count) {
        let next = line.next(index);
        if profile.expected[next] < profile.speed_limit[next] {
            let (speed, station) = (profile.expected[index], &line.stations[index]);
            let saved_here = station.length / (speed * speed);
            // Drag grows and thrust falls with speed, so a lead wears off.
            let forces = envelope.operating_point(&station.point, speed);
            let fading = (forces.thrust() + 2.0 * forces.resistance().max(0.0)) / envelope.mass;
            let kept = speed / profile.expected[next] / (1.0 + fading * saved_here);
            worth[index] = saved_here + kept * worth[next];
        }
    }
    worth
}
