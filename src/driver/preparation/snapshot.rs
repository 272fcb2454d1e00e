//! One moment of a drive in the mind: the car in the full physics, and the real controller.

use std::sync::Arc;

use crate::car::Spec;
use crate::driver::envelope::Envelope;
use crate::driver::estimate::Observation;
use crate::driver::limits::Limit;
use crate::driver::plan::Route;
use crate::driver::rollout::Rollout;
use crate::driver::{Briefing, Situation};
use crate::geometry::wrap_angle;
use crate::physics::{TICK_STEPS, Vehicle};
use crate::race::Standing;
use crate::track::Track;

/// How a lap differs from that which was planned for.
#[derive(Clone, Copy, Debug)]
pub struct Disturbance {
    /// Shares of the starting fuel and of the body's drag.
    pub fuel: f32,
    pub drag: f32,
    /// The share of their grip that heat and wear leave each axle's tyres, which the driver knows; and a
    /// further one, which it does not.
    pub tyres: [f32; 2],
    pub grip: f32,
    /// The metres of travel that the springs lack, which stands for the luck of the bumps.
    pub sag: f32,
    /// The steps of the physics in a tick. The games take ten or eleven.
    pub steps: u32,
    /// The share of the planned speed that other cars leave it.
    pub speed: f32,
}

#[derive(Clone)]
pub struct Snapshot {
    pub rollout: Rollout,
    disturbance: Disturbance,
    /// Litres, since it set off.
    pub burnt: f32,
}

impl Disturbance {
    pub const NONE: Disturbance = Disturbance {
        fuel: 1.0,
        drag: 1.0,
        tyres: [1.0; 2],
        grip: 1.0,
        sag: 0.0,
        steps: TICK_STEPS,
        speed: 1.0,
    };

    /// What the driver makes of the car.
    pub fn as_felt(&self, envelope: &Envelope) -> Envelope {
        let mut felt = envelope.clone();
        felt.carry(self.fuel * envelope.spec.starting_fuel, 0.0);
        felt.grip = self.condition(&envelope.spec);
        felt
    }

    /// What the car is.
    fn spec(&self, spec: &Spec) -> Arc<Spec> {
        let (grip, mut spec) = (self.condition(spec), spec.with_ideal_tyres());
        for (index, wheel) in spec.wheels.iter_mut().enumerate() {
            wheel.tyre.compound.mu *= grip[index / 2] * self.grip;
            wheel.suspension.packers += self.sag;
        }
        Arc::new(spec)
    }

    fn condition(&self, spec: &Spec) -> [f32; 2] {
        if spec.wheels[0].tyre.compound.heat.is_some() { self.tyres } else { [1.0; 2] }
    }
}

impl Snapshot {
    /// On the line at a station, at the planned speed.
    pub fn new(
        track: &Track,
        spec: &Spec,
        route: &Route,
        station: usize,
        disturbance: Disturbance,
    ) -> Snapshot {
        let mut vehicle = Vehicle::new(disturbance.spec(spec), track, track.place(0.0, 0.0), 0.0);
        put_on_line(&mut vehicle, track, route, station, 1.0);
        let mut rollout = Rollout::new(vehicle, track);
        (rollout.steps, rollout.drag_share) = (disturbance.steps, disturbance.drag);
        Snapshot { rollout, disturbance, burnt: 0.0 }
    }

    pub fn tick(&mut self, briefing: &Briefing, envelope: &Envelope, route: &Route) -> Observation {
        let rollout = &mut self.rollout;
        let fuel = envelope.spec.starting_fuel * self.disturbance.fuel;
        rollout.vehicle.fuel = fuel;
        let view = rollout.view(Standing::default());
        let now = Situation::new(&view, briefing, envelope, route);
        let mut reference = route.reference(now.car);
        if self.disturbance.speed < 1.0 {
            reference.obey(reference.limit().scaled(Limit::Traffic, self.disturbance.speed));
        }
        rollout.tick(&now, |now, control| control.follow(now, &reference));
        self.burnt += fuel - rollout.vehicle.fuel;
        let damage = std::mem::take(&mut rollout.vehicle.damage);
        Observation::new(&now, &rollout.control, damage)
    }

    /// Sets the car down on the line some metres further on, at a share of the planned speed.
    pub fn put(&mut self, track: &Track, route: &Route, metres: f32, speed_share: f32) {
        let from = self.rollout.car.distance;
        let station = route.line.mark(from + metres + 0.5 * route.line.spacing).index;
        put_on_line(&mut self.rollout.vehicle, track, route, station, speed_share);
        self.rollout.read_instruments(track);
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

/// The station where the car has the most grip and speed to spare, and so time to settle.
pub fn calmest_station(envelope: &Envelope, Route { line, profile }: &Route) -> usize {
    let demand = |station: usize| {
        let (point, speed) = (&line.stations[station].point, profile.expected[station]);
        envelope.operating_point(point, speed).cornering_share()
            + speed / profile.speed_limit[station]
            + speed * speed * point.dip.abs()
    };
    (0..line.stations.len()).min_by(|&a, &b| demand(a).total_cmp(&demand(b))).unwrap_or(0)
}
