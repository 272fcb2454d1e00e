//! Driving the lap in the mind before the race, in the full physics and with the real controller.
//! Each near miss slows its stretch, and the stretch is driven again until it is clean.

use std::collections::VecDeque;

use super::snapshot::Snapshot;
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::estimate::{Cause, Observation};
use crate::driver::plan::{Correction, Line, Route, VelocityProfile};
use crate::geometry::Side;

/// Snapshots to go back to are kept this many seconds apart.
const BETWEEN_SNAPSHOTS: f64 = 1.0;
const SNAPSHOTS_KEPT: usize = 10;
/// A near miss goes back so many snapshots, and one more for every third attempt.
const LEAST_SNAPSHOTS_BACK: usize = 3;
/// After this many attempts at one spot, slowing down is evidently no cure, and the car is put past it.
const MOST_ATTEMPTS: u32 = 16;
/// Bottoming that so many attempts have not cured is put up with.
const MOST_ATTEMPTS_AT_BOTTOMING: u32 = 8;
/// The attempt that a spot starts with when small steps will not do.
const BOLD_ATTEMPT: u32 = 4;
/// Near misses within this many metres count as one spot.
const SAME_SPOT: f32 = 25.0;
/// Going back may cost this many times the ticks of the laps themselves. Once half of that is
/// spent the steps get bolder, and once all is, the car only goes on.
const MOST_EFFORT: f32 = 10.0;
const TICKS_PER_SECOND: f32 = 50.0;

/// A route that has been driven until it was clean, and what else that showed.
pub struct Rehearsal {
    pub route: Route,
    /// Litres, and points of damage.
    pub fuel_per_lap: f32,
    pub damage_per_lap: f32,
    /// Seconds, as it was driven, or as it is planned now if that is slower.
    pub lap_time: f32,
    /// The station and cause of each near miss.
    pub near_misses: Vec<(usize, Cause)>,
}

/// A rehearsal under way.
struct Practice<'a> {
    briefing: &'a Briefing,
    envelope: &'a Envelope,
    route: Route,
    now: Snapshot,
    /// The latest first.
    earlier: VecDeque<Snapshot>,
    /// The attempts so far at each spot, by its distance from the start line.
    attempts: Vec<(f32, u32)>,
    near_misses: Vec<(usize, Cause)>,
}

impl Rehearsal {
    pub fn drive(briefing: &Briefing, envelope: &Envelope, line: Line, laps: f32) -> Rehearsal {
        let corrections =
            vec![Correction::new(briefing.tuning.learning.boldness); line.stations.len()];
        let route = Route {
            profile: VelocityProfile::with_corrections(&line, envelope, corrections),
            line: line.into(),
        };
        let now = Snapshot::new(briefing, envelope, &route);
        let earlier = VecDeque::from([now.clone()]);
        let mut practice = Practice {
            briefing,
            envelope,
            route,
            now,
            earlier,
            attempts: Vec::new(),
            near_misses: Vec::new(),
        };
        practice.run(laps);

        let Practice { mut route, now: end, near_misses, .. } = practice;
        route.profile.plan(&route.line, envelope);
        let laps = end.driven.max(1.0) / briefing.track.length();
        Rehearsal {
            fuel_per_lap: end.burnt / laps,
            damage_per_lap: end.damage / laps,
            lap_time: (end.time as f32 / laps).max(route.lap_time()),
            route,
            near_misses,
        }
    }

    pub fn has_bottomed(&self) -> bool {
        self.near_misses.iter().any(|&(_, cause)| cause == Cause::Bottoming)
    }

    /// Where the car came too near an edge: the station, the side, and how often in a row.
    pub fn tight_spots(&self) -> impl Iterator<Item = (usize, Side, usize)> {
        let reach = (SAME_SPOT / self.route.line.spacing) as usize;
        let runs = self.near_misses.chunk_by(move |a, b| a.1 == b.1 && a.0.abs_diff(b.0) < reach);
        runs.filter_map(|run| match run[0] {
            (station, Cause::Edge(side)) => Some((station, side, run.len())),
            _ => None,
        })
    }
}

impl Practice<'_> {
    fn run(&mut self, laps: f32) {
        let race_laps = self.briefing.event.expected_laps(self.route.lap_time());
        // The games count whole points, so under one point means none.
        let bearable_knock = (self.briefing.tuning.learning.bottoming / race_laps).max(0.5);
        let budget = MOST_EFFORT * laps * self.route.lap_time() * TICKS_PER_SECOND;
        for tick in 0..(1.5 * budget) as u32 {
            if self.now.driven > laps * self.briefing.track.length() {
                break;
            }
            let mut seen = self.now.tick(self.briefing, self.envelope, &mut self.route);
            let effort = tick as f32 / budget;
            let knock = self.now.knock / bearable_knock;
            if knock > 1.0 && effort < 0.5 && *self.attempts_at(&seen) < MOST_ATTEMPTS_AT_BOTTOMING
            {
                seen.consider(Cause::Bottoming, knock);
            }
            if seen.severity > 1.0 {
                self.answer(&seen, effort);
            } else if self.now.time - self.earlier[0].time > BETWEEN_SNAPSHOTS {
                self.earlier.truncate(SNAPSHOTS_KEPT - 1);
                self.earlier.push_front(self.now.clone());
            }
        }
    }

    /// Slows the stretch before a near miss, and goes back to drive it again.
    fn answer(&mut self, seen: &Observation, effort: f32) {
        self.near_misses.push((seen.station, seen.cause));
        let attempts = self.attempts_at(seen);
        let attempt = std::mem::replace(attempts, *attempts + 1);
        if attempt < MOST_ATTEMPTS {
            // A jump that went well on an earlier lap did so by luck, and luck needs a wide berth.
            let was_luck = self.now.driven > self.briefing.track.length()
                && self.now.learner.take_off(seen).is_some();
            let boldness =
                if was_luck || effort > 0.5 { attempt.max(BOLD_ATTEMPT) } else { attempt };
            self.now.learner.slow_down(seen, &mut self.route, self.envelope, boldness);
        }
        if attempt < MOST_ATTEMPTS && effort < 1.0 {
            self.earlier
                .drain(..(LEAST_SNAPSHOTS_BACK + attempt as usize / 3).min(self.earlier.len() - 1));
            self.now = self.earlier[0].clone();
        } else {
            self.now.skip(self.briefing, &self.route, SAME_SPOT);
            self.earlier = VecDeque::from([self.now.clone()]);
        }
    }

    fn attempts_at(&mut self, seen: &Observation) -> &mut u32 {
        let distance = seen.station as f32 * self.route.line.spacing;
        let known = self
            .attempts
            .iter()
            .position(|&(at, _)| self.briefing.track.gap(at, distance).abs() < SAME_SPOT);
        let point = known.unwrap_or_else(|| {
            self.attempts.push((distance, 0));
            self.attempts.len() - 1
        });
        &mut self.attempts[point].1
    }
}
