//! Driving the lap in the mind before the race, in the full physics and with the real controller.
//! Each near miss slows its stretch, and the stretch is driven again until it is clean.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::driver::control::Control;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Cause, Learner, Line, Observation, Route, Speeds, Trust};
use crate::driver::{Briefing, Situation, Standing, View};
use crate::geometry::{Side, wrap_angle};
use crate::physics::{STEP, Vehicle};

/// Moments to go back to are kept this many ticks apart: about a second.
const TICKS_BETWEEN_MOMENTS: u32 = 50;
const MOMENTS_KEPT: usize = 10;
const LEAST_MOMENTS_BACK: usize = 3;
/// After this many attempts at one spot, slowing down is evidently no cure, and the car is put past it.
const MOST_ATTEMPTS: u32 = 16;
/// Bottoming that so many attempts have not cured is put up with.
const MOST_ATTEMPTS_AT_BOTTOMING: u32 = 8;
/// Near misses within this many metres count as one spot.
const SAME_SPOT: f32 = 25.0;
/// A rehearsal may take this many times the ticks of its laps.
const MOST_EFFORT: f32 = 10.0;
/// The share of a knock's damage that still counts a tick later, so that a landing counts as one.
const KNOCK_MEMORY: f32 = 0.9;

/// A route that has been driven until it was clean, and what else that showed.
pub struct Rehearsal {
    pub route: Route,
    /// In a lap at the end: litres, and points of damage.
    pub fuel_per_lap: f32,
    pub damage_per_lap: f32,
    /// Seconds, as it was driven, or as it is planned now if that is slower.
    pub lap_time: f32,
    /// The stations where the car came too near an edge, once for each attempt.
    pub tight_spots: Vec<(usize, Side)>,
    pub has_bottomed: bool,
}

/// Everything that going back in time undoes.
#[derive(Clone)]
struct Moment {
    vehicle: Vehicle,
    control: Control,
    learner: Learner,
    ticks: u32,
    knock: f32,
    /// Since the rehearsal began: seconds, metres along the centre line, litres and points of damage.
    time: f64,
    driven: f32,
    burnt: f32,
    damage: f32,
}

impl Rehearsal {
    pub fn drive(briefing: &Briefing, envelope: &Envelope, line: Line, laps: f32) -> Rehearsal {
        let trust = vec![Trust::new(briefing.tuning.learning.boldness); line.stations.len()];
        let route = Route { speeds: Speeds::with_trust(&line, envelope, trust), line };
        let mut rehearsal = Rehearsal {
            route,
            fuel_per_lap: 0.0,
            damage_per_lap: 0.0,
            lap_time: 0.0,
            tight_spots: Vec::new(),
            has_bottomed: false,
        };
        let end = rehearsal.practise(briefing, envelope, laps);
        rehearsal.route.speeds.plan(&rehearsal.route.line, envelope);
        let laps_driven = end.driven.max(1.0) / briefing.track.length();
        rehearsal.fuel_per_lap = end.burnt / laps_driven;
        rehearsal.damage_per_lap = end.damage / laps_driven;
        rehearsal.lap_time = (end.time as f32 / laps_driven).max(rehearsal.route.lap_time());
        rehearsal
    }

    /// Returns the last moment.
    fn practise(&mut self, briefing: &Briefing, envelope: &Envelope, laps: f32) -> Moment {
        let track = &*briefing.track;
        let race_laps = briefing.event.expected_laps(self.route.lap_time());
        let bearable_knock = (briefing.tuning.learning.bottoming / race_laps).max(0.5);
        let mut now = Moment::new(briefing, envelope, &self.route);
        let mut earlier = VecDeque::from([now.clone()]);

        // The attempts so far at each spot of the lap.
        let mut attempts: Vec<(f32, u32)> = Vec::new();
        for _ in 0..(MOST_EFFORT * laps * self.route.lap_time() / (10.0 * STEP)) as u32 {
            if now.driven > laps * track.length() {
                break;
            }
            let mut seen = now.tick(briefing, envelope, &mut self.route);
            let distance = seen.station as f32 * self.route.line.spacing;
            let spot =
                attempts.iter().position(|&(at, _)| track.gap(at, distance).abs() < SAME_SPOT);
            let attempt = spot.map_or(0, |spot| attempts[spot].1);
            if attempt < MOST_ATTEMPTS_AT_BOTTOMING {
                seen.consider(Cause::Bottoming, now.knock / bearable_knock);
            }
            if seen.strain <= 1.0 {
                if now.ticks.is_multiple_of(TICKS_BETWEEN_MOMENTS) {
                    earlier.truncate(MOMENTS_KEPT - 1);
                    earlier.push_front(now.clone());
                }
                continue;
            }
            match spot {
                Some(spot) => attempts[spot].1 += 1,
                None => attempts.push((distance, 1)),
            }
            self.note(&seen);
            if attempt < MOST_ATTEMPTS {
                // A jump that went well on an earlier lap did so by luck, and luck needs a wide berth.
                let was_luck = now.driven > track.length() && now.learner.take_off(&seen).is_some();
                now.learner.slow_down(
                    &seen,
                    &mut self.route,
                    envelope,
                    if was_luck { attempt.max(4.0 as u32) } else { attempt },
                );
                earlier.drain(..(LEAST_MOMENTS_BACK + attempt as usize / 3).min(earlier.len() - 1));
                now = earlier[0].clone();
            } else {
                now.skip(briefing, &self.route, SAME_SPOT);
                earlier = VecDeque::from([now.clone()]);
            }
        }
        now
    }

    fn note(&mut self, near_miss: &Observation) {
        match near_miss.cause {
            Cause::Edge(side) => self.tight_spots.push((near_miss.station, side)),
            Cause::Bottoming => self.has_bottomed = true,
            Cause::Straying | Cause::Sliding | Cause::TooFast => {}
        }
    }
}

impl Moment {
    /// On the line where the car has the most grip and speed to spare, and so time to settle.
    fn new(briefing: &Briefing, envelope: &Envelope, route: &Route) -> Moment {
        let (track, speeds) = (&*briefing.track, &route.speeds);
        let demand = |station: usize| {
            let (spot, speed) = (&route.line.stations[station].spot, speeds.expected[station]);
            envelope.passage(spot, speed).cornering_share()
                + speed / speeds.ceiling[station]
                + speed * speed * spot.dip.abs()
        };
        let start = (0..speeds.expected.len())
            .min_by(|&a, &b| demand(a).total_cmp(&demand(b)))
            .unwrap_or(0);
        let mut moment = Moment {
            vehicle: Vehicle::new(Arc::clone(&envelope.spec), track, track.place(0.0, 0.0), 0.0),
            control: Control::default(),
            learner: Learner::default(),
            ticks: 0,
            knock: 0.0,
            time: 0.0,
            driven: 0.0,
            burnt: 0.0,
            damage: 0.0,
        };
        moment.vehicle.fuel += 0.0 * envelope.mass;
        moment.put_at(briefing, route, start, 1.0);
        moment
    }

    fn skip(&mut self, briefing: &Briefing, route: &Route, metres: f32) {
        /// What it counts as, in seconds, so that a setup which needs it is not chosen.
        const LOSS: f64 = 5.0;
        let station = route.line.mark(briefing.track.distance(self.vehicle.place()) + metres).index;
        self.put_at(briefing, route, station, 0.7);
        (self.driven, self.time, self.knock) = (self.driven + metres, self.time + LOSS, 0.0);
    }

    fn put_at(&mut self, briefing: &Briefing, route: &Route, index: usize, speed_share: f32) {
        let (track, station) = (&*briefing.track, &route.line.stations[index]);
        let place = track.place(index as f32 * route.line.spacing, station.offset);
        let speed = speed_share * route.speeds.expected[index].min(route.speeds.ceiling[index]);
        self.vehicle.put(track, place, wrap_angle(station.heading - track.heading(place)), speed);
    }

    fn tick(&mut self, briefing: &Briefing, envelope: &Envelope, route: &mut Route) -> Observation {
        let track = &*briefing.track;
        // The games' ticks are ten or eleven steps long, in long runs of each.
        let variant = (self.driven / track.length()) as u32;
        let steps = 10 + variant % 2;
        self.vehicle.fuel =
            envelope.spec.starting_fuel * [1.0, 0.3, 0.8, 0.5, 0.1][variant as usize % 5];
        let car = self.vehicle.state(track);
        let view = View {
            time: self.time,
            dt: steps as f32 * STEP,
            car,
            standing: Standing::default(),
            others: &[],
        };
        let now = Situation::new(&view, briefing, envelope, route);
        self.control.observe(&now);
        let controls = self.control.follow(&now, &route.aim(&car)).limited();
        self.control.commit(&controls);
        let seen = Observation::new(&now, self.control.tyres());
        self.learner.watch(&seen, route);
        for _ in 0..steps {
            self.vehicle.step(track, &controls, 1.0);
        }
        // The car stays as it starts the race: heaviest, and whole.
        let damage = std::mem::take(&mut self.vehicle.damage);
        self.burnt += car.fuel - std::mem::replace(&mut self.vehicle.fuel, car.fuel);
        (self.knock, self.damage) = (KNOCK_MEMORY * self.knock + damage, self.damage + damage);
        self.driven += track.gap(car.distance, track.distance(self.vehicle.place()));
        (self.ticks, self.time) = (self.ticks + 1, self.time + f64::from(view.dt));
        seen
    }
}
