//! Learning from how the car copes: a near miss slows the stretch that led to it, and a stretch that
//! leaves grip to spare gets faster. It works the same in the rehearsal and in the race.

use super::Route;
use crate::driver::Situation;
use crate::driver::control::Tyres;
use crate::driver::envelope::Envelope;
use crate::geometry::Side;
use crate::params::tunables;
use crate::track::CUTTING_LIMIT_WIDTHS;

tunables! {
    pub struct LearningTuning {
        "Learning" {
            /// The share of the tyres' modelled grip with which the rehearsal begins. It only ever takes away from that.
            boldness: "boldness" = 100.0 "%", 70.0..=120.0;
            /// Straying this far from the line is a near miss.
            most_miss: "most miss" = 1.0 "m", 0.2..=3.0;
            /// So is coming this near to a wall.
            least_wall_gap: "least wall gap" = 0.25 "m", 0.0..=2.0;
            /// So is coming this near to cutting a corner.
            least_cutting_gap: "least cutting gap" = 0.1 "m", 0.0..=2.0;
            /// So is a tail that slides this much, as a share of the slip at the limit.
            most_slide: "most slide" = 180.0 "%", 100.0..=400.0;
            /// The grip that a stretch gains with each lap on which it had some to spare.
            gain_per_lap: "gain per lap" = 0.7 "%", 0.0..=5.0;
        }
    }
}

/// A near miss is blamed on this many seconds before it, and the stretch goes on for so many after.
const BLAMED_BEFORE: f32 = 2.0;
const BLAMED_AFTER: f32 = 0.7;
/// Under this strain there is grip to spare.
const CALM: f32 = 0.5;
/// With less than this share of its weight on the ground, for this many seconds, the car has jumped.
const FLYING_LOAD_SHARE: f32 = 0.12;
const LEAST_FLIGHT: f32 = 0.12;
/// A jump is to blame for this many seconds after the landing.
const UNSETTLED_FOR: f64 = 1.0;

/// How near the car is to trouble: 1 is a near miss.
pub fn strain(now: &Situation, tyres: &Tyres, miss: f32) -> f32 {
    let (track, place, tuning) = (now.track, now.place, &now.briefing.tuning);
    let used =
        |gap: f32, planned: f32, least: f32| 1.0 - (gap - least) / (planned - least).max(0.1);
    let slide = 0.5 * (tyres.each[2].slip.y + tyres.each[3].slip.y).abs() / now.envelope.best_slip;
    let mut strain = (miss.abs() / tuning.learning.most_miss)
        .max((slide - 0.5) / (tuning.learning.most_slide - 0.5));
    let side = Side::of(place.offset);
    if track.cutting_side(place) == Some(side) {
        let gap = track.segment(place).half_width() + CUTTING_LIMIT_WIDTHS * now.spec.size.y
            - place.offset.abs();
        strain =
            strain.max(used(gap, tuning.line.cutting_margin, tuning.learning.least_cutting_gap));
    }
    if place.offset.abs() + now.spec.size.x > track.open_width(place, side) {
        for corner in now.spec.barrier_outline(now.car.pose).corners() {
            let corner = track.locate(corner, place.segment);
            let gap = track.to_wall(corner, Side::of(corner.offset)) - corner.offset.abs();
            strain = strain.max(used(gap, tuning.line.wall_margin, tuning.learning.least_wall_gap));
        }
    }
    strain
}

/// Where and how fast the car left the ground.
#[derive(Clone, Copy, Debug)]
struct TakeOff {
    station: usize,
    speed: f32,
    time: f64,
}

/// What one tick showed.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub station: usize,
    pub strain: f32,
    time: f64,
    speed: f32,
    is_flying: bool,
}

impl Observation {
    pub fn new(now: &Situation, tyres: &Tyres) -> Observation {
        let (mark, miss) = now.route.line.nearest(now.car.pose.position, now.car.distance);
        let load: f32 = now.car.wheels.iter().map(|wheel| wheel.load).sum();
        Observation {
            station: mark.index,
            strain: strain(now, tyres, miss),
            time: now.view.time,
            speed: now.car.velocity.length(),
            is_flying: load < FLYING_LOAD_SHARE * now.envelope.mass * crate::car::GRAVITY,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Learner {
    in_air: Option<TakeOff>,
    /// The last jump, and when it ended.
    jump: Option<(TakeOff, f64)>,
    /// Since when the car has been on its route without a break, and since when it has been calm too.
    settled_since: Option<f64>,
    calm_since: f64,
    /// The strain that has been answered already in the present trouble.
    answered: f32,
    last_raised: usize,
}

impl Learner {
    /// Keeps track of jumps. It comes before anything else in a tick.
    pub fn watch(&mut self, seen: &Observation) {
        if !seen.is_flying {
            self.in_air = None;
            return;
        }
        let take_off = *self.in_air.get_or_insert(TakeOff {
            station: seen.station,
            speed: seen.speed,
            time: seen.time,
        });
        if (seen.time - take_off.time) as f32 > LEAST_FLIGHT {
            // A bounce belongs to the jump before it.
            let first = self.recent_jump(take_off.time - UNSETTLED_FOR + 0.3).unwrap_or(take_off);
            self.jump = Some((first, seen.time));
        }
    }

    /// Learns from one tick of a race.
    pub fn learn(
        &mut self,
        seen: &Observation,
        route: &mut Route,
        envelope: &Envelope,
        tuning: &LearningTuning,
    ) {
        if self.settled_since.is_none() {
            // After a start or a detour, the car is far from its line for no fault of the plan.
            self.settled_since = (seen.strain < CALM).then_some(seen.time);
            (self.calm_since, self.answered) = (seen.time, 0.0);
        } else if seen.strain > self.answered + 1.0 && self.answered < 3.0 {
            self.answered += 1.0;
            self.slow_down(seen, route, envelope, self.answered as u32);
        }
        if seen.strain >= CALM {
            self.calm_since = seen.time;
        } else if seen.time - self.calm_since > f64::from(BLAMED_BEFORE + BLAMED_AFTER) {
            self.answered = 0.0;
            self.speed_up(seen, route, tuning.gain_per_lap);
        }
    }

    /// Something else than the route guides the car, so nothing can be learnt about it.
    pub fn look_away(&mut self) {
        self.settled_since = None;
    }

    /// Slows the stretch that led to a near miss; by more, and from earlier, with each `attempt`.
    pub fn slow_down(
        &self,
        seen: &Observation,
        route: &mut Route,
        envelope: &Envelope,
        attempt: u32,
    ) {
        let cut = (0.02 * f32::powi(1.35, attempt as i32)).min(0.12);
        let last = route.station_after(seen.station, BLAMED_AFTER);
        let mut first = route.station_after(seen.station, -2.0 - 0.15 * attempt as f32);
        if let Some(take_off) = self.recent_jump(seen.time) {
            let limit = &mut route.speeds.trust[take_off.station].speed_limit;
            *limit = limit.min(take_off.speed) * (1.0 - 0.8 * cut);
            let count = route.line.stations.len();
            if (last + count - take_off.station) % count > (last + count - first) % count {
                first = take_off.station;
            }
        }
        let mut station = first;
        while station != last {
            let trust = &mut route.speeds.trust[station];
            trust.grip = (trust.grip * (1.0 - cut)).max(0.3);
            trust.most_grip = trust.grip;
            station = route.line.next(station);
        }
        route.speeds.revise_stretch(&route.line, envelope, first, last);
    }

    /// Raises the grip of the stations that have dropped out of blame's reach since the last tick.
    fn speed_up(&mut self, seen: &Observation, route: &mut Route, gain: f32) {
        const MOST_PER_TICK: usize = 3;
        let (station, count) =
            (route.station_after(seen.station, -BLAMED_BEFORE), route.line.stations.len());
        let fresh = (station + count - self.last_raised) % count;
        if fresh < count - MOST_PER_TICK {
            for back in 0..fresh.min(MOST_PER_TICK) {
                let trust = &mut route.speeds.trust[(station + count - back) % count];
                trust.grip = (trust.grip + gain).min(trust.most_grip);
            }
            self.last_raised = station;
        }
    }

    fn recent_jump(&self, time: f64) -> Option<TakeOff> {
        self.jump.filter(|&(_, landed)| time - landed < UNSETTLED_FOR).map(|(take_off, _)| take_off)
    }
}
