//! Driving the lap in the mind before the race, in the full physics and with the real controller.
//! Each near miss slows its stretch, and the stretch is driven again until it is clean.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::car::Controls;
use crate::driver::control::Control;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Learner, Observation, Route};
use crate::driver::{Briefing, Situation, Standing, View};
use crate::geometry::wrap_angle;
use crate::physics::{STEP, Vehicle};

/// A near miss takes the rehearsal back by up to this many moments, which lie this many ticks apart.
const MOMENTS_KEPT: usize = 8;
const TICKS_BETWEEN_MOMENTS: u32 = 50;
/// After this many attempts at one spot, slowing down is evidently no cure, and the car is put past it.
const MOST_ATTEMPTS: u32 = 12;
/// Near misses within this many metres count as one spot.
const SAME_SPOT: f32 = 40.0;
/// The whole rehearsal may take this many times the ticks of its laps.
const MOST_EFFORT: f32 = 5.0;

/// Everything that going back in time undoes.
#[derive(Clone)]
struct Moment {
    vehicle: Vehicle,
    control: Control,
    learner: Learner,
    ticks: u32,
    time: f64,
    /// Along the centre line, and in litres, since the rehearsal began.
    driven: f32,
    burnt: f32,
}

/// Drives some laps, and returns the litres that one takes.
pub fn rehearse(briefing: &Briefing, envelope: &Envelope, route: &mut Route, laps: f32) -> f32 {
    let track = &*briefing.track;
    let mut now = Moment::new(briefing, envelope, route);
    let mut earlier = VecDeque::from([now.clone()]);
    let (mut trouble_at, mut attempts) = (f32::NEG_INFINITY, 0);
    let goal = laps * track.length();
    for _ in 0..(MOST_EFFORT * laps * route.lap_time() / (10.0 * STEP)) as u32 {
        if now.driven > goal {
            break;
        }
        let seen = now.tick(briefing, envelope, route);
        if seen.strain <= 1.0 {
            if now.ticks % TICKS_BETWEEN_MOMENTS == 0 {
                earlier.truncate(MOMENTS_KEPT - 1);
                earlier.push_front(now.clone());
            }
            continue;
        }
        attempts = if (now.driven - trouble_at).abs() < SAME_SPOT { attempts + 1 } else { 0 };
        trouble_at = now.driven;
        if attempts < MOST_ATTEMPTS {
            now.learner.slow_down(&seen, route, envelope, attempts);
            earlier.drain(..(3 + attempts as usize / 2).min(earlier.len() - 1));
            now = earlier[0].clone();
        } else {
            now.driven += 2.0 * SAME_SPOT;
            now.put_on_route(
                briefing,
                route,
                track.distance(now.vehicle.place()) + 2.0 * SAME_SPOT,
            );
            earlier = VecDeque::from([now.clone()]);
        }
    }
    route.speeds.plan(&route.line, envelope);
    now.burnt * track.length() / now.driven.max(1.0)
}

impl Moment {
    /// On the line at its slowest point, where the car has the most time to settle.
    fn new(briefing: &Briefing, envelope: &Envelope, route: &Route) -> Moment {
        let (track, speeds) = (&*briefing.track, &route.speeds.expected);
        let ease = |i: usize| {
            envelope.passage(&route.line.stations[i].spot, speeds[i]).cornering_share()
                + (speeds[i] / route.speeds.ceiling[i])
        };
        let start = (0..speeds.len()).min_by(|&a, &b| ease(a).total_cmp(&ease(b))).unwrap_or(0);
        let vehicle = Vehicle::new(Arc::clone(&envelope.spec), track, track.place(0.0, 0.0), 0.0);
        let mut moment = Moment {
            vehicle,
            control: Control::default(),
            learner: Learner::default(),
            ticks: 0,
            time: 1.0,
            driven: 0.0,
            burnt: 0.0,
        };
        moment.put_on_route(briefing, route, start as f32 * route.line.spacing);
        moment
    }

    fn put_on_route(&mut self, briefing: &Briefing, route: &Route, distance: f32) {
        let (track, index) = (&*briefing.track, route.line.mark(distance).index);
        let station = &route.line.stations[index];
        let place = track.place(index as f32 * route.line.spacing, station.offset);
        let speed = 0.9 * route.speeds.expected[index].min(route.speeds.ceiling[index]);
        self.vehicle.put(track, place, wrap_angle(station.heading - track.heading(place)), speed);
    }

    fn tick(&mut self, briefing: &Briefing, envelope: &Envelope, route: &Route) -> Observation {
        let track = &*briefing.track;
        // The games' ticks are ten or eleven steps long, in long runs of each.
        let steps = 10 + (self.driven / track.length()) as u32 % 2;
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
        let controls: Controls = self.control.follow(&now, &route.aim(&car)).limited();
        self.control.commit(&controls);
        let mut seen = Observation::new(&now, self.control.tyres());
        self.learner.watch(&seen);
        for _ in 0..steps {
            self.vehicle.step(track, &controls, 1.0);
        }
        seen.strain = seen.strain.max(self.vehicle.damage / 30.0);
        self.burnt += car.fuel - self.vehicle.fuel;
        (self.vehicle.fuel, self.vehicle.damage) = (car.fuel, (0.9 * self.vehicle.damage).floor());
        self.driven += track.gap(car.distance, track.distance(self.vehicle.place()));
        (self.ticks, self.time) = (self.ticks + 1, self.time + f64::from(view.dt));
        seen
    }
}
