//! What changes in the race: the car's limits as they are now, and the speeds that follow from them.

mod learning;
mod near_miss;

pub use learning::Learner;
pub use near_miss::{Cause, Observation};

use super::control::Control;
use super::envelope::Envelope;
use super::plan::{Plan, Route};
use super::{Briefing, Situation};
use crate::race::View;

/// With another car this near, in metres, a near miss may well be that car's doing.
const CROWDED: f32 = 8.0;
/// So many speed limits are revised in each tick, from this many stations ahead back to the car.
const STATIONS_PER_TICK: usize = 4;
const STATIONS_AHEAD: usize = 200;

#[derive(Clone, Debug)]
pub struct Estimate {
    pub envelope: Envelope,
    pub route: Route,
    learner: Learner,
    /// The station whose speed limit was revised last.
    last_revised: usize,
}

impl Estimate {
    /// Until the race shows otherwise, all is as planned.
    pub fn new(plan: &Plan) -> Estimate {
        let (envelope, route) = (plan.envelope.clone(), plan.route.clone());
        Estimate { envelope, route, learner: Learner::default(), last_revised: 0 }
    }

    /// The grip that the car has, as a share of that which the plan was made for.
    pub fn grip(&self) -> f32 {
        self.envelope.effort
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
        let Route { line, profile } = &mut self.route;
        let reach = STATIONS_AHEAD.min(line.stations.len() - 1);
        for _ in 0..STATIONS_PER_TICK {
            let is_ahead = line.steps(station, self.last_revised) <= reach;
            self.last_revised = if is_ahead {
                line.previous(self.last_revised)
            } else {
                (station + reach) % line.stations.len()
            };
            profile.revise_limit(line, &self.envelope, self.last_revised);
        }
    }
}
