//! All that happens before the race: setup, line and speeds.

mod garage;
mod rehearsal;

use super::envelope::Envelope;
use super::plan::{Corridor, Learner, Line, Observation, Route, quickest_offsets};
use super::{Briefing, Situation, View, racecraft};
use crate::car::{Setup, Spec};
use garage::Garage;

/// The car as it is set up, and the plan for it, which is kept up to date during the race.
#[derive(Clone, Debug)]
pub struct Plan {
    pub setup: Setup,
    pub envelope: Envelope,
    pub corridor: Corridor,
    pub route: Route,
    /// Litres, at racing speed.
    pub fuel_per_lap: f32,
    learner: Learner,
    /// The station whose ceiling is to be revised next, counted from the car.
    sweep: usize,
}

impl Plan {
    pub fn new(briefing: &Briefing) -> Result<Plan, String> {
        let (track, tuning) = (&*briefing.track, &briefing.tuning);
        let mut garage = Garage::new(briefing);
        let fuel_per_lap = track.length() * 8e-4;
        garage.set(
            "Car",
            "initial fuel",
            racecraft::starting_fuel(briefing, fuel_per_lap, track.length() / 50.0),
        );
        let envelope = garage.envelope()?;
        let corridor = Corridor::new(track, &envelope.spec, &tuning.line);
        garage.fit(&Line::new(
            track,
            &envelope.spec,
            &corridor,
            &quickest_offsets(track, &corridor, &envelope, 2),
        ))?;
        let envelope = garage.envelope()?;
        let offsets = quickest_offsets(track, &corridor, &envelope, 16);
        let mut route =
            Route::new(Line::new(track, &envelope.spec, &corridor, &offsets), &envelope);
        route.speeds.trust.iter_mut().for_each(|trust| trust.grip = tuning.learning.boldness);
        route.speeds.plan(&route.line, &envelope);
        let fuel_per_lap = rehearsal::rehearse(briefing, &envelope, &mut route, 2.1);
        route.speeds.trust.iter_mut().for_each(|trust| trust.most_grip = trust.grip * 1.02);
        garage.set(
            "Car",
            "initial fuel",
            racecraft::starting_fuel(briefing, fuel_per_lap, route.lap_time()),
        );
        let mut envelope = garage.envelope()?;
        envelope.effort = tuning.driver.pace;
        route.speeds.plan(&route.line, &envelope);
        Ok(Plan {
            setup: garage.setup,
            envelope,
            corridor,
            route,
            fuel_per_lap,
            learner: Learner::default(),
            sweep: 0,
        })
    }

    pub fn situation<'a>(&'a self, view: &'a View<'a>, briefing: &'a Briefing) -> Situation<'a> {
        Situation::new(view, briefing, &self.envelope, &self.route)
    }

    /// Follows the car's fuel, damage and tyres, and learns from how it drives. `is_on_route` says
    /// that nothing kept it from the racing line and its speeds in this tick.
    pub fn update(
        &mut self,
        view: &View,
        briefing: &Briefing,
        control: &super::Control,
        is_on_route: bool,
    ) {
        self.envelope.carry(view.car.fuel, view.car.damage);
        let condition = view.car.wheels.iter().map(|wheel| 0.25 * wheel.condition).sum::<f32>();
        self.envelope.effort = briefing.tuning.driver.pace * condition;
        let seen = Observation::new(&self.situation(view, briefing), control.tyres());
        self.learner.watch(&seen);
        if is_on_route && view.time > 0.0 {
            self.learner.learn(&seen, &mut self.route, &self.envelope, &briefing.tuning.learning);
        } else {
            self.learner.look_away();
        }
        self.sweep(seen.station);
    }

    /// Revises a few ceilings in each tick, over and over from far ahead back to the car.
    fn sweep(&mut self, station: usize) {
        const STATIONS_PER_TICK: usize = 4;
        const STATIONS_AHEAD: usize = 200;
        let Route { line, speeds } = &mut self.route;
        let (count, reach) = (line.stations.len(), STATIONS_AHEAD.min(line.stations.len() - 1));
        for _ in 0..STATIONS_PER_TICK {
            let is_ahead = (self.sweep + count - station) % count <= reach;
            self.sweep =
                if is_ahead { line.previous(self.sweep) } else { (station + reach) % count };
            speeds.revise_ceiling(line, &self.envelope, self.sweep);
        }
    }
}
