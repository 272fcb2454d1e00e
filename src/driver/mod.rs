//! The driver: what it sees in, controls out. It is deterministic, does no I/O and reads no clock.

mod briefing;
mod character;
mod control;
mod envelope;
mod estimate;
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program shows a plan"))]
mod explain;
mod guesswork;
mod limits;
mod mode;
mod pacing;
mod perception;
mod plan;
mod preparation;
mod racecraft;
mod recovery;
mod reference;
mod rivalry;
mod rollout;
mod safety;
#[cfg(feature = "sim")]
mod safety_driver;
mod situation;
#[cfg(test)]
pub mod skid_pad;
mod state;
mod tuning;
mod world;

use std::sync::Arc;

pub use briefing::Briefing;
use control::Control;
#[cfg(feature = "cli")]
pub use explain::{LimitedSpeed, Outline, Reason, Waypoint};
pub use mode::Mode;
use plan::Plan;
#[cfg(feature = "cli")]
pub use preparation::Gap;
use preparation::Groundwork;
pub use preparation::Notebook;
pub use recovery::Reading;
use reference::Reference;
#[cfg(feature = "sim")]
pub use safety_driver::SafetyDriver;
use situation::Situation;
use state::State;
pub use tuning::Tuning;
#[cfg(feature = "cli")]
pub use tuning::{FORMAT_VERSION, MATCH};

use crate::car::{Conditions, Controls, Setup, Spec};
use crate::geometry::Pose;
use crate::race::{Service, View};

/// One car's driver for one race.
#[derive(Clone, Debug)]
pub struct Driver {
    prepared: Arc<Prepared>,
    state: State,
}

/// All that is worked out before the race. Copies of a driver share it.
#[derive(Clone, Debug)]
struct Prepared {
    briefing: Briefing,
    plan: Plan,
    on_the_grid: State,
    notebook: Notebook,
    groundwork: Arc<Groundwork>,
    /// For the car of the driver whom it matches. Held so that the notebook keeps it.
    _rivals_groundwork: Option<Arc<Groundwork>>,
}

impl Driver {
    /// Chooses a setup and plans the race. It fails on a car whose figures make no sense.
    pub fn new(briefing: Briefing) -> Result<Driver, String> {
        Driver::sharing(briefing, &Notebook::default())
    }

    /// The same driver, sooner if the notebook knows one that differs only in pace and character.
    pub fn sharing(mut briefing: Briefing, notebook: &Notebook) -> Result<Driver, String> {
        briefing.tuning.settle_defence();
        let groundwork = notebook.groundwork(&briefing)?;
        let (plan, state) = groundwork.for_driver(&briefing);
        let prepared = Arc::new(Prepared {
            briefing,
            plan,
            on_the_grid: state.clone(),
            notebook: notebook.clone(),
            groundwork,
            _rivals_groundwork: None,
        });
        Ok(Driver { prepared, state })
    }

    /// For a car that [`Driver::new`] refuses: it drives slowly, by guessed figures, and changes nothing.
    pub fn careful(briefing: Briefing) -> Result<Driver, String> {
        Driver::new(guesswork::stand_in(briefing))
    }

    /// Keeps the plan and forgets all else, as after a panic. It is quick enough for a tick.
    pub fn reset(&mut self) {
        self.state = self.prepared.on_the_grid.clone();
    }

    /// The changes to the car that the host must make before the race.
    pub fn setup(&self) -> &Setup {
        &self.prepared.plan.setup
    }

    /// The car with those changes made.
    #[cfg_attr(not(feature = "sim"), expect(dead_code))]
    pub fn spec(&self) -> Arc<Spec> {
        Arc::clone(&self.prepared.plan.envelope.spec)
    }

    /// Takes the conditions as they turn out on the grid. If they differ from the briefing's it
    /// plans again, for the car as it has been set up.
    pub fn start(&mut self, conditions: Conditions) {
        if conditions != self.prepared.briefing.conditions {
            let mut briefing = Briefing { conditions, ..self.prepared.briefing.clone() };
            briefing.tuning.setup = self.prepared.plan.setup.clone();
            if let Ok(driver) = Driver::sharing(briefing, &self.prepared.notebook) {
                *self = driver;
            }
        }
    }

    /// Answers one tick.
    pub fn drive(&mut self, view: &View) -> Controls {
        self.state.drive(&self.prepared.briefing, view)
    }

    /// Says what the pit crew is to do, once the car stands in its box.
    pub fn pit_service(&mut self, view: &View) -> Service {
        self.state.pit_service(&self.prepared.briefing, view)
    }

    /// What it did in the last tick.
    pub fn mode(&self) -> Mode {
        self.state.mode()
    }

    /// Whether it was avoiding a wall or getting out of a mishap in the last tick.
    pub fn is_recovering(&self) -> bool {
        self.state.recovery.mode().is_some()
    }

    /// The litres that it expects to burn in a lap.
    #[cfg(feature = "cli")]
    pub fn fuel_per_lap(&self) -> f32 {
        self.prepared.plan.fuel_per_lap
    }

    /// What the left, front, right and rear range sensors see.
    pub fn ranges(&self, view: &View) -> [Reading; 4] {
        self.state.recovery.ranges(&self.state.estimate.situation(view, &self.prepared.briefing))
    }

    /// The poses of the rear axle along the escape plan that it follows, if any.
    #[cfg_attr(not(feature = "harness"), expect(dead_code))]
    pub fn escape_plan(&self) -> Vec<Pose> {
        self.state.recovery.plan()
    }
}
