//! The driver: what it sees in, controls out. It is deterministic, does no I/O and reads no clock.

mod control;
mod envelope;
mod plan;
mod preparation;
mod racecraft;
mod recovery;
mod situation;
mod tuning;
mod view;

use std::sync::Arc;

use control::Control;
use preparation::Plan;
pub use racecraft::longest_lap;
use recovery::Recovery;
pub use recovery::{RANGE_SENSORS, Reading};
use situation::{Aim, Situation};
pub use tuning::{FORMAT_VERSION, Tuning};
pub use view::{Briefing, Event, EventKind, OtherCar, Penalty, Service, Standing, View};

use crate::car::{Conditions, Controls, Setup, Spec};
use crate::geometry::Pose;

/// One car's driver for one race.
#[derive(Clone, Debug)]
pub struct Driver {
    briefing: Briefing,
    plan: Plan,
    control: Control,
    recovery: Recovery,
}

impl Driver {
    /// Chooses a setup and plans the race. It fails on a car whose figures make no sense.
    pub fn new(briefing: Briefing) -> Result<Driver, String> {
        Ok(Driver {
            plan: Plan::new(&briefing)?,
            control: Control::default(),
            recovery: Recovery::new(&briefing.track),
            briefing,
        })
    }

    /// The changes to the car that the host must make before the race.
    pub fn setup(&self) -> &Setup {
        &self.plan.setup
    }

    /// The car with those changes made.
    pub fn spec(&self) -> Arc<Spec> {
        Arc::clone(&self.plan.envelope.spec)
    }

    /// Takes the conditions as they turn out on the grid. If they differ from the briefing's it
    /// plans again, for the car as it has been set up.
    pub fn start(&mut self, conditions: Conditions) {
        if conditions != self.briefing.conditions {
            let mut briefing = Briefing { conditions, ..self.briefing.clone() };
            briefing.tuning.setup = self.plan.setup.clone();
            if let Ok(driver) = Driver::new(briefing) {
                *self = driver;
            }
        }
    }

    /// Answers one tick.
    pub fn drive(&mut self, view: &View) -> Controls {
        let now = self.plan.situation(view, &self.briefing);
        self.control.observe(&now);
        let mut aim = now.route.aim(now.car);
        let controls = self.recovery.drive(&now, &mut aim, &mut self.control);
        let controls = controls.unwrap_or_else(|| self.control.follow(&now, &aim)).limited();
        self.control.commit(&controls);
        self.plan.update(view, &self.briefing, &self.control, !self.recovery.is_active());
        controls
    }

    /// Says what the pit crew is to do, once the car stands in its box.
    pub fn pit_service(&mut self, view: &View) -> Service {
        Service { repair: view.car.damage, ..Service::default() }
    }

    /// What it did in the last tick, in a word.
    pub fn mode(&self) -> &'static str {
        self.recovery.mode().unwrap_or("race")
    }

    /// What each of [`RANGE_SENSORS`] sees.
    pub fn ranges(&self, view: &View) -> [Reading; 4] {
        self.recovery.ranges(&self.plan.situation(view, &self.briefing))
    }

    /// The poses of the rear axle along the escape plan that it follows, if any.
    pub fn escape_plan(&self) -> Vec<Pose> {
        self.recovery.plan()
    }
}
