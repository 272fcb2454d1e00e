//! Keeping the plan true during the race.

use super::Plan;
use crate::driver::control::Control;
use crate::driver::plan::{Observation, Route};
use crate::driver::{Briefing, View};

/// With another car this near, in metres, a near miss may well be that car's doing.
const CROWDED: f32 = 8.0;
/// So many ceilings are revised in each tick, from this many stations ahead back to the car.
const STATIONS_PER_TICK: usize = 4;
const STATIONS_AHEAD: usize = 200;

impl Plan {
    /// Follows the car's fuel, damage and tyres, and learns from how it drives. `is_on_route` says
    /// that nothing kept it from the racing line and its speeds in this tick.
    pub fn update(
        &mut self,
        view: &View,
        briefing: &Briefing,
        control: &Control,
        is_on_route: bool,
    ) {
        let condition = view.car.wheels.iter().map(|wheel| 0.25 * wheel.condition).sum::<f32>();
        self.envelope.carry(view.car.fuel, view.car.damage);
        self.envelope.effort = briefing.tuning.driver.pace * condition;

        let seen = Observation::new(&self.situation(view, briefing), control.tyres());
        self.learner.watch(&seen, &mut self.route);
        let is_crowded = view
            .others
            .iter()
            .any(|other| other.pose.position.distance(view.car.pose.position) < CROWDED);
        if is_on_route && !is_crowded && view.time > 0.0 {
            self.learner.learn(
                &seen,
                &mut self.route,
                &self.envelope,
                briefing.tuning.learning.gain_per_lap,
            );
        } else {
            self.learner.look_away();
        }
        self.revise_ahead(seen.station);
    }

    /// Spreads the work of planning the speeds again evenly over the ticks.
    fn revise_ahead(&mut self, station: usize) {
        let Route { line, speeds } = &mut self.route;
        let reach = STATIONS_AHEAD.min(line.stations.len() - 1);
        for _ in 0..STATIONS_PER_TICK {
            let is_ahead = line.steps(station, self.last_revised) <= reach;
            self.last_revised = if is_ahead {
                line.previous(self.last_revised)
            } else {
                (station + reach) % line.stations.len()
            };
            speeds.revise_ceiling(line, &self.envelope, self.last_revised);
        }
    }
}
