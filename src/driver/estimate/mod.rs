//! What changes in the race: the car's limits as they are now, and the speeds that follow from them.

mod forces;
mod incident;
mod learning;
mod least_squares;
mod near_miss;
#[cfg(test)]
mod tests;
mod tyre_care;

use std::sync::Arc;

use forces::ForceEstimator;
pub use incident::{Cure, Incident};
use learning::Learner;
pub use near_miss::{Cause, Observation};

use super::control::Control;
use super::envelope::Envelope;
use super::plan::{Plan, Route, VelocityProfile};
use super::{Briefing, Situation};
use crate::car::{CarState, End};
use crate::race::View;

/// With another car this near, in metres, a near miss may well be that car's doing.
const CROWDED: f32 = 8.0;
/// The speed limits that are revised in each tick, and the stations ahead from which they work back
/// to the car.
const STATIONS_PER_TICK: usize = 4;
const STATIONS_AHEAD: usize = 200;

#[derive(Clone, Debug)]
pub struct Estimate {
    pub envelope: Envelope,
    pub route: Route,
    /// They replace the route's once another car is seen.
    gentle_speeds: Option<VelocityProfile>,
    forces: ForceEstimator,
    learner: Learner,
    /// As of the last tick.
    damage: f32,
    /// The station whose speed limit was revised last.
    last_revised: usize,
    /// The engine has broken for good.
    pub has_died: bool,
}

impl Estimate {
    /// Until the race shows otherwise, all is as planned.
    pub fn new(plan: &Plan) -> Estimate {
        let (envelope, route) = (plan.envelope.clone(), plan.route.clone());
        Estimate {
            learner: Learner::new(&route),
            damage: 0.0,
            envelope,
            route,
            gentle_speeds: plan.gentle_speeds.clone(),
            forces: ForceEstimator::default(),
            last_revised: 0,
            has_died: false,
        }
    }

    /// The grip that the car has, as a share of that which the plan was made for.
    pub fn grip(&self) -> f32 {
        self.envelope.grip[0].midpoint(self.envelope.grip[1])
    }

    pub fn situation<'a>(&'a self, view: &'a View<'a>, briefing: &'a Briefing) -> Situation<'a> {
        Situation::new(view, briefing, &self.envelope, &self.route)
    }

    /// Whether the car has come to rest with a broken engine, so that nothing is left to try.
    pub fn is_dead(&mut self, car: &CarState) -> bool {
        let cooling = self.envelope.spec.engine.cooling;
        let is_overheated = cooling.is_some_and(|it| car.engine_temperature > it.fatal());
        self.has_died = is_overheated && (self.has_died || car.velocity.length() < 1.0);
        self.has_died
    }

    pub fn fit_compound(&mut self, number: u8) {
        Arc::make_mut(&mut self.envelope.spec).fit_compound(number);
    }

    /// Follows the car's fuel, damage and tyres, and learns from how it drives. `is_on_route` says
    /// that no traffic or pit stop kept it from the racing line and its speeds in this tick.
    pub fn update(
        &mut self,
        view: &View,
        briefing: &Briefing,
        control: &Control,
        is_on_route: bool,
        is_recovering: bool,
    ) {
        if let Some(speeds) = self.gentle_speeds.take_if(|_| !view.others.is_empty()) {
            self.route.profile = speeds;
            self.learner = Learner::new(&self.route);
        }
        let now = Situation::new(view, briefing, &self.envelope, &self.route);
        let knock = view.car.damage - std::mem::replace(&mut self.damage, view.car.damage);
        let seen = Observation::new(&now, control, knock.max(0.0));
        let is_crowded = view
            .others
            .iter()
            .any(|other| other.pose.position.distance(view.car.pose.position) < CROWDED);
        if is_crowded {
            self.forces.look_away();
        } else {
            self.forces.observe(&now, control);
        }
        self.envelope.carry(view.car.fuel, view.car.damage);
        self.envelope.condition = view.car.wheels.map(|wheel| wheel.condition);
        self.envelope.cooling = End::BOTH.map(|end| tyre_care::cooling(&view.car, end));

        (self.envelope.grip, self.envelope.brakes) = (self.forces.grip(), self.forces.brakes());

        if is_recovering && !is_crowded {
            self.learner.note_mishap(&mut self.route, &self.envelope);
        } else if is_on_route && !is_crowded && view.time > 0.0 {
            self.learner.learn(seen, briefing, &mut self.route, &self.envelope);
        } else {
            self.learner.look_away();
        }
        self.revise_ahead(seen.mark.index);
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
