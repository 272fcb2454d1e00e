//! Iterative learning control of the speeds, by additive increase and multiplicative decrease. A near
//! miss slows the stretch that led to it, and a stretch that leaves grip to spare gets faster:
//!
//! ```text
//! near miss, attempt n   grip ← grip · (1 − first cut · growthⁿ)
//! calm lap               grip ← grip + gain per lap
//! ```

use super::near_miss::{Cause, Observation};
use crate::driver::envelope::Envelope;
use crate::driver::plan::Route;

/// A near miss is blamed on this many seconds before it, and the stretch goes on for so many after.
const BLAMED_BEFORE: f32 = 2.0;
const BLAMED_AFTER: f32 = 0.7;
/// Under this severity there is grip to spare.
const CALM: f32 = 0.5;
/// The first attempt slows by this share; each further one by so much more, up to the last figure.
const FIRST_CUT: f32 = 0.02;
const CUT_GROWTH: f32 = 1.35;
const DEEPEST_CUT: f32 = 0.1;
/// For so many attempts less grip is the cure. If that fails, grip was not what was lacking.
const ATTEMPTS_ON_GRIP: u32 = 4;
/// A car that is in the air for this many seconds has jumped, and the jump is to blame until so
/// many after the landing. A second jump that soon is a bounce.
const LEAST_FLIGHT: f64 = 0.12;
const UNSETTLED_FOR: f64 = 1.0;
const BOUNCE_WITHIN: f64 = 0.3;
/// A car this far above its speed limit, in m/s, has failed to brake as planned.
const TOO_FAST_BY: f32 = 1.5;
/// A speed limit begins this many seconds before the trouble did, and so many more with each attempt.
const RUN_UP: f32 = 0.25;
const RUN_UP_GROWTH: f32 = 0.075;
/// It takes this share of the cut off the speed, or at least the second figure off a car that is too fast.
const SPEED_CUT_SHARE: f32 = 0.8;
const OVERSPEED_CUT: f32 = 0.06;
/// A mishap takes this share off the speed.
const MISHAP_CUT: f32 = 0.08;
/// One trouble in a race is answered at most this often, as it gets worse.
const MOST_ANSWERS: u32 = 3;

/// The station where something happened, and when.
#[derive(Clone, Copy, Debug)]
struct Happening {
    station: usize,
    time: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Learner {
    in_air_since: Option<Happening>,
    /// Where the last jump began, and when it ended.
    jump: Option<Happening>,
    /// Where the car got above its speed limit, if it still is.
    too_fast_from: Option<usize>,
    /// Whether the car has been on its route without a break since it was last calm.
    is_settled: bool,
    calm_since: f64,
    /// How often the present trouble has been answered.
    answers: u32,
    last_raised: usize,
}

impl Learner {
    /// Keeps track of speeds and jumps. It comes first in every tick.
    pub fn watch(&mut self, seen: &Observation, route: &mut Route) {
        // A tick may pass a station by, so the one before is noted too.
        for station in [route.line.previous(seen.station), seen.station] {
            route.profile.corrections[station].last_speed = seen.speed;
        }
        let is_too_fast =
            seen.speed > route.profile.speed_limit[route.line.previous(seen.station)] + TOO_FAST_BY;
        self.too_fast_from = is_too_fast.then(|| self.too_fast_from.unwrap_or(seen.station));
        if !seen.is_flying {
            self.in_air_since = None;
            return;
        }
        let take_off =
            *self.in_air_since.get_or_insert(Happening { station: seen.station, time: seen.time });
        if seen.time - take_off.time > LEAST_FLIGHT {
            let first = self
                .jump
                .filter(|jump| take_off.time - jump.time < BOUNCE_WITHIN)
                .unwrap_or(take_off);
            self.jump = Some(Happening { station: first.station, time: seen.time });
        }
    }

    /// Learns from one tick of a race.
    pub fn learn(
        &mut self,
        seen: &Observation,
        route: &mut Route,
        envelope: &Envelope,
        gain_per_lap: f32,
    ) {
        if !self.is_settled {
            // After a start or a detour, the car is far from its line for no fault of the plan.
            (self.is_settled, self.calm_since, self.answers) = (seen.severity < CALM, seen.time, 0);
        } else if seen.severity > (self.answers + 1) as f32 && self.answers < MOST_ANSWERS {
            self.slow_down(seen, route, envelope, self.answers);
            self.answers += 1;
        }
        if seen.severity >= CALM {
            self.calm_since = seen.time;
        } else if seen.time - self.calm_since > f64::from(BLAMED_BEFORE + BLAMED_AFTER) {
            self.answers = 0;
            self.speed_up(seen, route, gain_per_lap);
        }
    }

    /// The car has left its route for recovery. If nothing else was near, the plan was to blame, and
    /// the way there gets much slower, so that no place catches it out twice.
    pub fn note_mishap(&mut self, seen: &Observation, route: &mut Route, envelope: &Envelope) {
        if std::mem::take(&mut self.is_settled) && self.answers > 0 {
            let began = self.take_off(seen).unwrap_or(seen.station);
            let first = route.station_after(began, -BLAMED_BEFORE);
            for station in route.line.stretch(first, seen.station) {
                route.profile.corrections[station].lower_for_mishap(MISHAP_CUT);
            }
            route.profile.revise_stretch(&route.line, envelope, first, seen.station);
        }
    }

    /// Something else than the route guides the car, so nothing can be learnt about it.
    pub fn look_away(&mut self) {
        self.is_settled = false;
    }

    /// Where the car took off, if a jump is to blame for what happens now.
    pub fn take_off(&self, seen: &Observation) -> Option<usize> {
        self.jump.filter(|jump| seen.time - jump.time < UNSETTLED_FOR).map(|jump| jump.station)
    }

    /// Slows the stretch that led to a near miss, and by more with each `attempt`.
    pub fn slow_down(
        &self,
        seen: &Observation,
        route: &mut Route,
        envelope: &Envelope,
        attempt: u32,
    ) {
        let cut = (FIRST_CUT * CUT_GROWTH.powi(attempt as i32)).min(DEEPEST_CUT);
        let lacks_grip = seen.cause != Cause::Bottoming && attempt < ATTEMPTS_ON_GRIP;
        // A car that could not brake in time was too fast where it began to try.
        let began = self.take_off(seen).into_iter().chain(self.too_fast_from);
        let began = began.max_by_key(|&station| route.line.steps(station, seen.station));
        if lacks_grip {
            let [first, last] = [-BLAMED_BEFORE, BLAMED_AFTER]
                .map(|seconds| route.station_after(seen.station, seconds));
            route
                .line
                .stretch(first, last)
                .for_each(|station| route.profile.corrections[station].lower_grip(cut));
            route.profile.revise_stretch(&route.line, envelope, first, last);
        }
        if began.is_some() || !lacks_grip {
            let began = began.unwrap_or(seen.station);
            let first = route.station_after(began, -RUN_UP - RUN_UP_GROWTH * attempt as f32);
            let last = if attempt < ATTEMPTS_ON_GRIP || self.too_fast_from.is_some() {
                began
            } else {
                seen.station
            };
            let cut = if seen.cause == Cause::TooFast {
                cut.max(OVERSPEED_CUT)
            } else {
                SPEED_CUT_SHARE * cut
            };
            route
                .line
                .stretch(first, last)
                .for_each(|station| route.profile.corrections[station].lower_speed(cut));
            route.profile.revise_stretch(&route.line, envelope, first, last);
        }
    }

    /// Raises the grip of the stations that have dropped out of blame's reach since the last tick.
    fn speed_up(&mut self, seen: &Observation, route: &mut Route, gain: f32) {
        const MOST_PER_TICK: usize = 3;
        let (station, count) =
            (route.station_after(seen.station, -BLAMED_BEFORE), route.line.stations.len());
        let fresh = route.line.steps(self.last_raised, station);
        if fresh < count - MOST_PER_TICK {
            (0..fresh.min(MOST_PER_TICK)).for_each(|back| {
                route.profile.corrections[(station + count - back) % count].raise_grip(gain)
            });
            self.last_raised = station;
        }
    }
}
