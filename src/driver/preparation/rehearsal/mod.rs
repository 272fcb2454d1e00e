//! Driving the lap in the mind before the race, in the full physics and with the real controller.
//! Stretch by stretch it tries changes of speed, line and feedforward, and keeps those that cost less.

mod cures;
mod drive;
mod gains;
mod lap;

use std::ops::Range;

pub use cures::Findings;
use lap::Lap;

use super::snapshot::{Disturbance, calmest_station};
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Correction, LineSearch, Route, VelocityProfile};

const TICKS_PER_SECOND: f32 = 50.0;

/// A route that has been driven until it was clean, and what its last lap showed.
#[derive(Clone)]
pub struct Rehearsal<'a> {
    pub route: Route,
    /// What its line came from.
    pub search: LineSearch<'a>,
    /// Litres.
    pub fuel_per_lap: f32,
    /// Seconds, with the price of its damage and near misses.
    pub cost: f32,
    pub findings: Findings,
    /// The work that the lap took.
    pub ticks: u32,
}

/// The most that a lap may spend on cures, in multiples of driving it once, and on gains, in ticks.
#[derive(Clone, Copy)]
pub struct Effort {
    pub cures: f32,
    pub gains: u32,
}

impl Effort {
    pub const CURING: Effort = Effort { cures: 10.0, gains: 0 };
    pub const ONLY_DRIVING: Effort = Effort { cures: 0.0, gains: 0 };
}

/// An amount of driving, which bounds the time to load.
pub struct Budget {
    pub laps: f32,
    pub most_ticks: u32,
}

impl Budget {
    pub fn ticks(&self, route: &Route) -> u32 {
        ((self.laps * TICKS_PER_SECOND * route.lap_time()) as u32).min(self.most_ticks)
    }
}

impl<'a> Rehearsal<'a> {
    /// Of the line that a search has come to, with what is known already of each station.
    pub fn new(envelope: &Envelope, search: LineSearch<'a>, known: Vec<Correction>) -> Self {
        let line = search.line(&envelope.spec);
        let profile = VelocityProfile::with_corrections(&line, envelope, known);
        let (route, findings) = (Route { profile, line: line.into() }, Findings::default());
        Rehearsal { route, search, fuel_per_lap: 0.0, cost: 0.0, findings, ticks: 0 }
    }

    /// After one more lap.
    pub fn lap(
        self,
        briefing: &Briefing,
        envelope: &Envelope,
        disturbance: Disturbance,
        effort: Effort,
    ) -> Self {
        let felt = disturbance.as_felt(envelope);
        let (start, search) = (calmest_station(envelope, &self.route), Some(self.search.clone()));
        let mut lap = Lap::new(briefing, &felt, search, self.route, start, disturbance);
        let findings = improve(&mut lap, effort);
        let (cost, end) = (lap.whole_cost(), &lap.best.end);
        let fuel_per_lap = end.burnt / end.rollout.driven.max(1.0) * briefing.track.length();
        let Lap { mut route, search, ticks, .. } = lap;
        route.profile.plan(&route.line, envelope);
        let search = search.unwrap_or(self.search);
        Rehearsal { route, search, fuel_per_lap, cost, findings, ticks }
    }
}

/// Cures a route for a race among others, in each disturbance in turn, and keeps its line. One that has
/// been slowed needs that too: a slower car lands elsewhere, and may mean to brake in the air.
pub fn cure_speeds(
    briefing: &Briefing,
    envelope: &Envelope,
    mut route: Route,
    disturbances: &[Disturbance],
) -> Route {
    // It drives until it has been clean in all. The cure for one may undo another's, so each can come twice.
    const LEAST_ALLOWED_LAPS: usize = 4;
    let most_laps = (2 * disturbances.len()).max(LEAST_ALLOWED_LAPS);
    let mut clean_laps = 0;
    for &disturbance in disturbances.iter().cycle().take(most_laps) {
        let felt = disturbance.as_felt(envelope);
        let mut lap = lap_in_company(briefing, &felt, route, disturbance);
        let findings = improve(&mut lap, Effort::CURING);
        route = lap.route;
        route.profile.plan(&route.line, envelope);
        clean_laps = if findings.was_changed { 0 } else { clean_laps + 1 };
        if clean_laps == disturbances.len() {
            break;
        }
    }
    route
}

/// What a lap of a route costs as it is, in a race among others.
pub fn cost_in_company(
    briefing: &Briefing,
    envelope: &Envelope,
    route: &Route,
    disturbance: Disturbance,
) -> f32 {
    let felt = disturbance.as_felt(envelope);
    let mut lap = lap_in_company(briefing, &felt, route.clone(), disturbance);
    improve(&mut lap, Effort::ONLY_DRIVING);
    lap.whole_cost()
}

fn lap_in_company<'b>(
    briefing: &'b Briefing,
    felt: &'b Envelope,
    route: Route,
    disturbance: Disturbance,
) -> Lap<'static, 'b> {
    let start = calmest_station(felt, &route);
    let mut lap = Lap::new(briefing, felt, None, route, start, disturbance);
    lap.damage_price = lap.damage_price.in_company();
    lap
}

/// Drives a lap from end to end, and keeps the cures and gains that the effort allows.
fn improve(lap: &mut Lap, effort: Effort) -> Findings {
    let (mut findings, count) = (Findings::default(), lap.route.line.stations.len());
    let for_cures = (effort.cures * TICKS_PER_SECOND * lap.route.lap_time()) as u32;
    let mut spent_on_gains = 0;
    for stretch in stretches(lap) {
        cures::cure(lap, stretch.clone(), for_cures + spent_on_gains, &mut findings);
        // The ticks for gains are spread evenly over the lap.
        let due = (effort.gains as usize * stretch.end / count) as u32;
        if due > spent_on_gains {
            let before = lap.ticks;
            gains::seek(lap, stretch.clone(), before + due - spent_on_gains);
            spent_on_gains += lap.ticks - before;
            cures::cure(lap, stretch, for_cures + spent_on_gains, &mut findings);
        }
    }
    findings
}

/// The lap in steps, cut just before each braking zone and wherever a stretch would get long. It runs
/// on over its start, where the car was set down.
fn stretches(lap: &Lap) -> Vec<Range<usize>> {
    /// In seconds: the shortest and the longest stretch, and the running on.
    const SHORTEST: f32 = 2.5;
    const LONGEST: f32 = 10.0;
    const OVERLAP: f32 = 1.5;
    /// The stations between a cut and its braking zone.
    const LEAD: usize = 3;
    let Route { line, profile } = &lap.route;
    let is_free = |step: usize| {
        let station = lap.station(step);
        profile.expected[station] < profile.speed_limit[station]
    };
    let last = lap.step_after(line.stations.len(), OVERLAP);
    let (mut stretches, mut first, mut seconds) = (Vec::new(), 0, 0.0);
    for step in 1..=last {
        seconds += line.stations[lap.station(step)].length / profile.expected[lap.station(step)];
        let brakes_soon = is_free(step + LEAD) && !is_free(step + LEAD + 1);
        if step == last || seconds > LONGEST || (brakes_soon && seconds > SHORTEST) {
            stretches.push(first..step);
            (first, seconds) = (step, 0.0);
        }
    }
    stretches
}
