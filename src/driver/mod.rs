//! The driver: what it sees in, controls out. It is deterministic, does no I/O and reads no clock.

mod control;
mod envelope;
mod perception;
mod plan;
mod preparation;
mod racecraft;
mod recovery;
mod situation;
mod tuning;
mod view;

use std::sync::Arc;

use control::Control;
use perception::Perception;
use preparation::Plan;
use racecraft::Racecraft;
#[cfg(feature = "sim")]
pub use racecraft::longest_lap;
pub use recovery::Reading;
use recovery::Recovery;
use situation::{Aim, Situation};
#[cfg(feature = "cli")]
pub use tuning::FORMAT_VERSION;
pub use tuning::Tuning;
pub use view::{Briefing, Event, EventKind, OtherCar, Penalty, Service, Standing, View};

use crate::car::{Conditions, Controls, Setup, Spec};
use crate::geometry::Pose;

/// One car's driver for one race.
#[derive(Clone, Debug)]
pub struct Driver {
    briefing: Briefing,
    plan: Plan,
    perception: Perception,
    racecraft: Racecraft,
    recovery: Recovery,
    control: Control,
}

impl Driver {
    /// Chooses a setup and plans the race. It fails on a car whose figures make no sense.
    pub fn new(briefing: Briefing) -> Result<Driver, String> {
        let plan = Plan::new(&briefing)?;
        Ok(Driver {
            perception: Perception::default(),
            racecraft: Racecraft::new(&briefing, &plan),
            recovery: Recovery::new(&briefing.track),
            control: Control::default(),
            plan,
            briefing,
        })
    }

    /// The changes to the car that the host must make before the race.
    pub fn setup(&self) -> &Setup {
        &self.plan.setup
    }

    /// The car with those changes made.
    #[cfg_attr(not(feature = "sim"), expect(dead_code))]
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
        let Driver { briefing, plan, perception, racecraft, recovery, control } = self;

        // See.
        let Some(view) = perception.sift(view) else { return Controls::PARKED };
        let view = &racecraft.with_fitted_tyres(view);
        let now = plan.situation(view, briefing);
        control.observe(&now);

        // Choose a path and a speed: the racing line's, unless traffic or the pits want another.
        let mut aim = racecraft.aim(&now, recovery.has_controls());

        // Drive. The first that has a use for the controls gets them.
        let controls = racecraft
            .park(&now, recovery, control)
            .or_else(|| recovery.drive(&now, &mut aim, control))
            .unwrap_or_else(|| control.follow(&now, &aim));
        let controls = Controls { wants_pit: racecraft.wants_service(), ..controls.limited() };
        control.commit(&controls);

        // Learn.
        let is_on_route = racecraft.mode().is_none() && !recovery.is_active();
        plan.update(view, briefing, control, is_on_route);
        controls
    }

    /// Says what the pit crew is to do, once the car stands in its box.
    pub fn pit_service(&mut self, view: &View) -> Service {
        self.racecraft.service(&self.plan.situation(view, &self.briefing))
    }

    /// What it did in the last tick, in a word.
    pub fn mode(&self) -> &'static str {
        self.recovery.mode().or(self.racecraft.mode()).unwrap_or("race")
    }

    /// Whether it was avoiding a wall or getting out of a mishap in the last tick.
    pub fn is_recovering(&self) -> bool {
        self.recovery.mode().is_some()
    }

    /// What the left, front, right and rear range sensors see.
    pub fn ranges(&self, view: &View) -> [Reading; 4] {
        self.recovery.ranges(&self.plan.situation(view, &self.briefing))
    }

    /// The poses of the rear axle along the escape plan that it follows, if any.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn escape_plan(&self) -> Vec<Pose> {
        self.recovery.plan()
    }
}
