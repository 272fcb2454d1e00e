//! The driver: what it sees in, controls out. It is deterministic, does no I/O and reads no clock.

mod briefing;
mod control;
mod envelope;
mod estimate;
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program shows a plan"))]
mod explain;
mod mode;
mod perception;
mod plan;
mod preparation;
mod racecraft;
mod recovery;
mod reference;
mod situation;
mod tuning;

use std::sync::Arc;

pub use briefing::Briefing;
use control::Control;
use estimate::Estimate;
#[cfg(feature = "cli")]
pub use explain::{LimitedSpeed, Outline, Reason, Waypoint};
pub use mode::Mode;
use perception::Perception;
use plan::Plan;
use racecraft::Racecraft;
pub use recovery::Reading;
use recovery::Recovery;
use reference::Reference;
use situation::Situation;
#[cfg(feature = "cli")]
pub use tuning::FORMAT_VERSION;
pub use tuning::Tuning;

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
}

/// All that a tick may change.
#[derive(Clone, Debug)]
struct State {
    perception: Perception,
    estimate: Estimate,
    racecraft: Racecraft,
    recovery: Recovery,
    control: Control,
    /// What the controller was last to hold.
    reference: Reference,
}

impl Driver {
    /// Chooses a setup and plans the race. It fails on a car whose figures make no sense.
    pub fn new(briefing: Briefing) -> Result<Driver, String> {
        let plan = preparation::prepare(&briefing)?;
        let state = State {
            perception: Perception::default(),
            estimate: Estimate::new(&plan),
            racecraft: Racecraft::new(&briefing, &plan),
            recovery: Recovery::new(&briefing.track),
            control: Control::default(),
            reference: Reference::default(),
        };
        let prepared = Arc::new(Prepared { briefing, plan, on_the_grid: state.clone() });
        Ok(Driver { prepared, state })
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
            if let Ok(driver) = Driver::new(briefing) {
                *self = driver;
            }
        }
    }

    /// Answers one tick.
    pub fn drive(&mut self, view: &View) -> Controls {
        let State { perception, estimate, racecraft, recovery, control, reference } =
            &mut self.state;
        let briefing = &self.prepared.briefing;

        // See.
        let Some(view) = perception.sift(view) else { return Controls::PARKED };
        let view = &racecraft.with_fitted_tyres(view);
        let now = estimate.situation(view, briefing);
        control.observe(&now);

        // Choose a path and a speed: the racing line's, unless traffic or the pits want another.
        *reference = racecraft.reference(&now, recovery.has_controls());

        // Drive. The first that has a use for the controls gets them.
        let controls = racecraft
            .park(&now, recovery, control)
            .or_else(|| recovery.drive(&now, reference, control))
            .unwrap_or_else(|| control.follow(&now, reference));
        let controls = Controls { wants_pit: racecraft.wants_service(), ..controls.limited() };
        control.commit(&controls);

        // Learn.
        let is_on_route = racecraft.mode().is_none() && !recovery.is_active();
        estimate.update(view, briefing, control, is_on_route);
        controls
    }

    /// Says what the pit crew is to do, once the car stands in its box.
    pub fn pit_service(&mut self, view: &View) -> Service {
        self.state.racecraft.service(&self.state.estimate.situation(view, &self.prepared.briefing))
    }

    /// What it did in the last tick.
    pub fn mode(&self) -> Mode {
        self.state.recovery.mode().or(self.state.racecraft.mode()).unwrap_or(Mode::Race)
    }

    /// Whether it was avoiding a wall or getting out of a mishap in the last tick.
    pub fn is_recovering(&self) -> bool {
        self.state.recovery.mode().is_some()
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
