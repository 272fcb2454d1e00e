//! All that happens before the race: setup, line and speeds.

use std::sync::Arc;

use super::envelope::Envelope;
use super::plan::{Corridor, Line, Route, quickest_offsets};
use super::{Briefing, Situation, View, racecraft};
use crate::car::{Setup, Spec};

/// The car as it is set up, and the plan for it, which is kept up to date during the race.
#[derive(Clone, Debug)]
pub struct Plan {
    pub setup: Setup,
    pub envelope: Envelope,
    pub corridor: Corridor,
    pub route: Route,
    /// Litres, at racing speed.
    pub fuel_per_lap: f32,
}

impl Plan {
    pub fn new(briefing: &Briefing) -> Result<Plan, String> {
        let (track, tuning) = (&*briefing.track, &briefing.tuning);
        let mut setup = Setup::default();
        let fuel_per_lap = track.length() * 8e-4;
        setup.set(
            &briefing.car,
            "Car",
            "initial fuel",
            racecraft::starting_fuel(briefing, fuel_per_lap, track.length() / 50.0),
        );
        setup.extend(&tuning.setup);
        let spec = Arc::new(Spec::new(&briefing.car.with_setup(&setup), briefing.conditions)?);
        let mut envelope = Envelope::new(spec, tuning.control.most_slip);
        envelope.effort = tuning.driver.pace * 0.92;
        let corridor = Corridor::new(track, &envelope.spec, &tuning.line);
        let offsets = quickest_offsets(track, &corridor, &envelope, 16);
        let route = Route::new(Line::new(track, &envelope.spec, &corridor, &offsets), &envelope);
        Ok(Plan { setup, envelope, corridor, route, fuel_per_lap })
    }

    pub fn situation<'a>(&'a self, view: &'a View<'a>, briefing: &'a Briefing) -> Situation<'a> {
        Situation::new(view, briefing, &self.envelope, &self.route)
    }

    /// Follows the car's fuel, damage and tyres, and learns from how it drives. `is_on_route` says
    /// that nothing kept it from the racing line and its speeds in this tick.
    pub fn update(
        &mut self,
        view: &View,
        _briefing: &Briefing,
        _control: &super::Control,
        _is_on_route: bool,
    ) {
        self.envelope.carry(view.car.fuel, view.car.damage);
    }
}
