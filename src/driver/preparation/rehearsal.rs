//! Driving the lap in the mind before the race, in the full physics and with the real controller.
//! Each near miss moves the line or slows its stretch, which is driven again until it is clean.

use std::collections::VecDeque;

use super::snapshot::Snapshot;
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::estimate::{Cause, Observation};
use crate::driver::plan::{Correction, LineSearch, Route, VelocityProfile};

/// Snapshots to go back to are kept this many seconds apart.
const BETWEEN_SNAPSHOTS: f64 = 1.0;
const SNAPSHOTS_KEPT: usize = 10;
/// A near miss goes back so many snapshots, and one more for every third attempt.
const LEAST_SNAPSHOTS_BACK: usize = 3;
/// After this many attempts at one spot, slowing down is evidently no cure, and the car is put past it.
const MOST_ATTEMPTS: u32 = 16;
/// Moving the line costs far less than slowing. At an edge that is tried first, so many times, by
/// this many metres more each time.
const MOST_MOVES: u32 = 4;
const STEP_AWAY: f32 = 0.08;
/// Bottoming that so many attempts have not cured is put up with.
const MOST_ATTEMPTS_AT_BOTTOMING: u32 = 8;
/// So is bottoming whose cure costs more than this many seconds a lap for each point, in a one-lap race.
const SECONDS_PER_KNOCK: f32 = 0.04;
/// The attempt that a spot starts with when small steps will not do.
const BOLD_ATTEMPT: u32 = 4;
/// Near misses within this many metres count as one spot.
const SAME_SPOT: f32 = 25.0;
/// Going back may cost this many times the ticks of the laps themselves. Once half of that is
/// spent the steps get bolder, and once all is, the car only goes on.
const MOST_EFFORT: f32 = 10.0;
const TICKS_PER_SECOND: f32 = 50.0;

/// A route that has been driven until it was clean, and what else that showed.
pub struct Rehearsal<'a> {
    pub route: Route,
    /// What its line came from.
    pub search: LineSearch<'a>,
    /// Litres, and points of damage.
    pub fuel_per_lap: f32,
    pub damage_per_lap: f32,
    /// Seconds, as it was driven, or as it is planned now if that is slower.
    pub lap_time: f32,
    pub has_bottomed: bool,
    /// The work that it took.
    pub ticks: u32,
}

/// A place of near misses.
struct Spot {
    /// From the start line.
    distance: f32,
    /// Slowing for other trouble can leave a car too fast, which then needs attempts of its own.
    is_overspeed: bool,
    /// How often it has been slowed, and how often the line has been moved.
    attempts: u32,
    moves: u32,
    /// The corrections and the lap time before it was first slowed for bottoming.
    unslowed: Option<(Vec<Correction>, f32)>,
    /// Whether its bottoming is put up with.
    may_bottom: bool,
}

/// A rehearsal under way.
struct Practice<'a, 'b> {
    briefing: &'a Briefing,
    envelope: &'b Envelope,
    search: LineSearch<'a>,
    route: Route,
    now: Snapshot,
    /// The latest first.
    earlier: VecDeque<Snapshot>,

    spots: Vec<Spot>,
    has_bottomed: bool,
}

impl<'a> Rehearsal<'a> {
    /// Some laps of the line that a search has come to.
    pub fn drive(
        briefing: &'a Briefing,
        envelope: &Envelope,
        search: LineSearch<'a>,
        laps: f32,
    ) -> Rehearsal<'a> {
        let untried = Correction::new(briefing.tuning.learning.boldness);
        let corrections = vec![untried; search.corridor.gates.len()];
        Rehearsal::drive_from(briefing, envelope, search, corrections, laps, MOST_EFFORT)
    }

    /// Likewise, with what is known already of each station, and another [`MOST_EFFORT`].
    pub fn drive_from(
        briefing: &'a Briefing,
        envelope: &Envelope,
        search: LineSearch<'a>,
        corrections: Vec<Correction>,
        laps: f32,
        most_effort: f32,
    ) -> Rehearsal<'a> {
        let line = search.line(&envelope.spec);
        let profile = VelocityProfile::with_corrections(&line, envelope, corrections);
        let route = Route { profile, line: line.into() };
        let now = Snapshot::new(briefing, envelope, &route);
        let earlier = VecDeque::from([now.clone()]);
        let mut practice = Practice {
            briefing,
            envelope,
            search,
            route,
            now,
            earlier,
            spots: Vec::new(),
            has_bottomed: false,
        };
        let ticks = practice.run(laps, most_effort);

        let Practice { mut route, search, now: end, has_bottomed, .. } = practice;
        route.profile.plan(&route.line, envelope);
        let laps = end.driven.max(1.0) / briefing.track.length();
        Rehearsal {
            fuel_per_lap: end.burnt / laps,
            damage_per_lap: end.damage / laps,
            lap_time: (end.time as f32 / laps).max(route.lap_time()),
            route,
            search,
            has_bottomed,
            ticks,
        }
    }
}

impl Practice<'_, '_> {
    /// Returns the ticks that it took.
    fn run(&mut self, laps: f32, most_effort: f32) -> u32 {
        let race_laps = self.briefing.event.expected_laps(self.route.lap_time());
        // The games count whole points, so under one point means none.
        let bearable_knock = (self.briefing.tuning.learning.bottoming / race_laps).max(0.5);
        let budget = most_effort * laps * self.route.lap_time() * TICKS_PER_SECOND;
        let most = (1.5 * budget) as u32;
        for tick in 0..most {
            if self.now.driven > laps * self.briefing.track.length() {
                return tick;
            }
            let mut seen = self.now.tick(self.briefing, self.envelope, &mut self.route);
            let effort = tick as f32 / budget;
            let knock = self.now.knock / bearable_knock;
            if knock > 1.0 && effort < 0.5 && self.minds_bottoming(&seen, race_laps) {
                seen.consider(Cause::Bottoming, knock);
            }
            if seen.severity > 1.0 {
                self.answer(&seen, effort);
            } else if self.now.time - self.earlier[0].time > BETWEEN_SNAPSHOTS {
                self.earlier.truncate(SNAPSHOTS_KEPT - 1);
                self.earlier.push_front(self.now.clone());
            }
        }
        most
    }

    /// Whether to slow further for a knock. Once that has cost more than the damage would, and still
    /// not cured it, the spot gets its speed back.
    fn minds_bottoming(&mut self, seen: &Observation, race_laps: f32) -> bool {
        let index = self.spot(seen);
        let (Route { line, profile }, spot) = (&mut self.route, &mut self.spots[index]);
        if spot.may_bottom {
            return false;
        }
        profile.plan(line, self.envelope);
        let lap_time = profile.lap_time(line);
        let (corrections, before) =
            spot.unslowed.get_or_insert_with(|| (profile.corrections.clone(), lap_time));
        let is_too_dear =
            lap_time - *before > SECONDS_PER_KNOCK * race_laps.sqrt() * self.now.knock;
        spot.may_bottom = is_too_dear || spot.attempts >= MOST_ATTEMPTS_AT_BOTTOMING;
        if is_too_dear && self.now.driven < self.briefing.track.length() {
            profile.corrections.clone_from(corrections);
            profile.plan(line, self.envelope);
            spot.attempts = 0;
            self.go_back(LEAST_SNAPSHOTS_BACK);
        }
        !self.spots[index].may_bottom
    }

    fn go_back(&mut self, snapshots: usize) {
        self.earlier.drain(..snapshots.min(self.earlier.len() - 1));
        self.now = self.earlier[0].clone();
        self.now.obey(self.briefing, &self.route);
    }

    /// Moves the line or slows the stretch before a near miss, and goes back to drive it again.
    fn answer(&mut self, seen: &Observation, effort: f32) {
        self.has_bottomed |= seen.cause == Cause::Bottoming;
        let index = self.spot(seen);
        let spot = &mut self.spots[index];
        let attempt = spot.attempts;
        if let Cause::Edge(side) = seen.cause
            && spot.moves < MOST_MOVES
        {
            spot.moves += 1;
            let metres = STEP_AWAY * spot.moves as f32;
            self.search.keep_away(seen.station, side, metres);
            self.route.line = self.search.line(&self.envelope.spec).into();
            self.route.profile.plan(&self.route.line, self.envelope);
        } else if attempt < MOST_ATTEMPTS {
            spot.attempts += 1;
            // A jump that went well on an earlier lap did so by luck, and luck needs a wide berth.
            let was_luck = self.now.driven > self.briefing.track.length()
                && self.now.learner.take_off(seen).is_some();
            let boldness =
                if was_luck || effort > 0.5 { attempt.max(BOLD_ATTEMPT) } else { attempt };
            self.now.learner.slow_down(seen, &mut self.route, self.envelope, boldness);
        }
        if attempt < MOST_ATTEMPTS && effort < 1.0 {
            self.go_back(LEAST_SNAPSHOTS_BACK + attempt as usize / 3);
        } else {
            self.now.skip(self.briefing, &self.route, SAME_SPOT);
            self.earlier = VecDeque::from([self.now.clone()]);
        }
    }

    /// The index of its spot.
    fn spot(&mut self, seen: &Observation) -> usize {
        let distance = seen.station as f32 * self.route.line.spacing;
        let is_overspeed = seen.cause == Cause::TooFast;
        let is_near = |spot: &Spot| {
            spot.is_overspeed == is_overspeed
                && self.briefing.track.gap(spot.distance, distance).abs() < SAME_SPOT
        };
        self.spots.iter().position(is_near).unwrap_or_else(|| {
            self.spots.push(Spot {
                distance,
                is_overspeed,
                attempts: 0,
                moves: 0,
                unslowed: None,
                may_bottom: false,
            });
            self.spots.len() - 1
        })
    }
}
