//! One moment of a rehearsal: all that moves on with each tick, and that going back undoes.

use std::sync::Arc;

use crate::driver::control::Control;
use crate::driver::envelope::Envelope;
use crate::driver::estimate::{Learner, Observation};
use crate::driver::plan::Route;
use crate::driver::{Briefing, Situation};
use crate::geometry::wrap_angle;
use crate::physics::{STEP, Vehicle};
use crate::race::{Standing, View};
use crate::track::Track;

/// Lap after lap goes through what a race does: ticks of ten and of eleven steps, and these shares
/// of the starting fuel.
const TICK_STEPS: [u32; 2] = [10, 11];
const FUEL_SHARES: [f32; 5] = [1.0, 0.3, 0.8, 0.5, 0.1];
/// The share of a knock's damage that still counts a tick later, so that a landing counts as one.
const KNOCK_MEMORY: f32 = 0.9;
/// Skipping a point counts as this many seconds, so that a setup which needs it is not chosen. The
/// car goes on at this share of its speed.
const SKIPPING_TIME: f64 = 5.0;
const SKIPPING_SPEED: f32 = 0.7;
/// From this multiple of the speed limit, a car could not get back to it by braking.
const TOO_FAST: f32 = 1.06;

#[derive(Clone)]
pub struct Snapshot {
    vehicle: Vehicle,
    control: Control,
    pub learner: Learner,
    /// The damage of the last few ticks.
    pub knock: f32,
    /// Since the rehearsal began: seconds, metres along the centre line, litres and points of damage.
    pub time: f64,
    pub driven: f32,
    pub burnt: f32,
    pub damage: f32,
}

impl Snapshot {
    /// On the line where the car has the most grip and speed to spare, and so time to settle.
    pub fn new(briefing: &Briefing, envelope: &Envelope, route: &Route) -> Snapshot {
        let (track, profile) = (&*briefing.track, &route.profile);
        let demand = |station: usize| {
            let (point, speed) = (&route.line.stations[station].point, profile.expected[station]);
            let heave = speed * speed * point.dip.abs();
            envelope.operating_point(point, speed).cornering_share()
                + speed / profile.speed_limit[station]
                + heave
        };
        let start = (0..profile.expected.len())
            .min_by(|&a, &b| demand(a).total_cmp(&demand(b)))
            .unwrap_or(0);
        let mut snapshot = Snapshot {
            vehicle: Vehicle::new(
                Arc::new(envelope.spec.with_ideal_tyres()),
                track,
                track.place(0.0, 0.0),
                0.0,
            ),
            control: Control::default(),
            learner: Learner::default(),
            knock: 0.0,
            time: 0.0,
            driven: 0.0,
            burnt: 0.0,
            damage: 0.0,
        };
        put_on_line(&mut snapshot.vehicle, track, route, start, 1.0);
        snapshot
    }

    pub fn tick(
        &mut self,
        briefing: &Briefing,
        envelope: &Envelope,
        route: &mut Route,
    ) -> Observation {
        let track = &*briefing.track;
        let lap = (self.driven / track.length()) as usize;
        let steps = TICK_STEPS[lap % TICK_STEPS.len()];
        self.vehicle.fuel = envelope.spec.starting_fuel * FUEL_SHARES[lap % FUEL_SHARES.len()];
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
        let controls = self.control.follow(&now, &route.reference(&car)).limited();
        self.control.commit(&controls);
        let seen = Observation::new(&now, self.control.tyres());
        self.learner.watch(&seen, route);

        (0..steps).for_each(|_| self.vehicle.step(track, &controls, 1.0));
        let damage = std::mem::take(&mut self.vehicle.damage);
        self.knock = KNOCK_MEMORY * self.knock + damage;
        self.damage += damage;
        self.burnt += car.fuel - self.vehicle.fuel;
        self.driven += track.gap(car.distance, track.distance(self.vehicle.place()));
        self.time += f64::from(view.dt);
        seen
    }

    /// Sets the car down at the route's speed, if that has since fallen well below its own.
    pub fn obey(&mut self, briefing: &Briefing, route: &Route) {
        let track = &*briefing.track;
        let station = route.line.mark(track.distance(self.vehicle.place())).index;
        if self.vehicle.state(track).velocity.x > TOO_FAST * route.profile.speed_limit[station] {
            put_on_line(&mut self.vehicle, track, route, station, 1.0);
        }
    }

    /// Puts the car back on the line some metres further on.
    pub fn skip(&mut self, briefing: &Briefing, route: &Route, metres: f32) {
        let station = route.line.mark(briefing.track.distance(self.vehicle.place()) + metres).index;
        put_on_line(&mut self.vehicle, &briefing.track, route, station, SKIPPING_SPEED);
        (self.driven, self.time, self.knock) =
            (self.driven + metres, self.time + SKIPPING_TIME, 0.0);
    }
}

/// Sets a car down at a station, at a share of the planned speed.
pub fn put_on_line(
    vehicle: &mut Vehicle,
    track: &Track,
    route: &Route,
    index: usize,
    speed_share: f32,
) {
    let station = &route.line.stations[index];
    let place = track.place(index as f32 * route.line.spacing, station.offset);
    let speed = speed_share * route.profile.expected[index].min(route.profile.speed_limit[index]);
    vehicle.put(track, place, wrap_angle(station.heading - track.heading(place)), speed);
}
