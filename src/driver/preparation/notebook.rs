//! Preparation that drivers share. Those that differ only in pace and character need the same setup, line and
//! way through the pits, so only the first of them works that out.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::checks::SLOWED_IN_COMPANY;
use super::handicap::{self, Yardstick};
use super::rehearsal::cure_speeds;
use super::snapshot::Disturbance;
use crate::driver::Briefing;
use crate::driver::plan::{Plan, Route};
use crate::driver::state::State;

/// The groundwork that some driver still holds. Its copies share their pages.
#[derive(Clone, Debug, Default)]
pub struct Notebook(Arc<Mutex<Vec<Weak<Groundwork>>>>);

/// All that is worked out for a race at full pace.
#[derive(Debug)]
pub struct Groundwork {
    briefing: Briefing,
    plan: Plan,
    on_the_grid: State,
    /// Worked out for the first driver that holds back.
    yardstick: OnceLock<Yardstick>,
}

impl Notebook {
    /// It fails on a car whose figures make no sense.
    pub fn groundwork(&self, briefing: &Briefing) -> Result<Arc<Groundwork>, String> {
        let briefing = Briefing { tuning: briefing.tuning.impersonal(), ..briefing.clone() };
        let mut pages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        pages.retain(|page| page.strong_count() > 0);
        if let Some(known) =
            pages.iter().filter_map(Weak::upgrade).find(|it| it.briefing == briefing)
        {
            return Ok(known);
        }
        let (plan, on_the_grid) = super::prepare(&briefing)?;
        let groundwork =
            Arc::new(Groundwork { briefing, plan, on_the_grid, yardstick: OnceLock::new() });
        pages.push(Arc::downgrade(&groundwork));
        Ok(groundwork)
    }
}

impl Groundwork {
    /// The plan and the state on the grid of one driver.
    pub fn for_driver(&self, briefing: &Briefing) -> (Plan, State) {
        let tuning = &briefing.tuning;
        let mut plan = self.plan_at(tuning.driver.pace);
        let (mut pacer, mut character) = (None, None);
        if handicap::applies(briefing) {
            let is_usual = tuning.driver.pace == 1.0;
            let yardstick = if is_usual { self.yardstick().clone() } else { self.measure(&plan) };
            let remembered = tuning.remembered_pace.map(|pace| pace * self.best_lap());
            let held_back = handicap::hold_back(briefing, &mut plan, &yardstick, remembered);
            (pacer, character) = (Some(held_back.0), held_back.1);
        }
        let mut state = self.on_the_grid.with_speeds_of(briefing, &plan);
        if character.is_some() {
            state.racecraft.adopt_line(briefing, &plan);
        }
        (state.pacer, state.character) = (pacer, character);
        (plan, state)
    }

    /// At full pace, in seconds.
    pub fn best_lap(&self) -> f32 {
        self.yardstick().best_lap
    }

    /// A lower pace only takes away from the speeds.
    fn plan_at(&self, pace: f32) -> Plan {
        let mut plan = self.plan.clone();
        plan.envelope.effort = pace;
        plan.route.profile.plan(&plan.route.line, &plan.envelope);
        if pace < 1.0 {
            let cured = |mut route: Route, disturbances: &[Disturbance]| {
                route.profile.drop_feedforward();
                cure_speeds(&self.briefing, &plan.envelope, route, disturbances)
            };
            let gentle = plan.in_company().map(|it| cured(it.route, &SLOWED_IN_COMPANY));
            plan.route = cured(plan.route.clone(), &[Disturbance::NONE]);
            plan.gentle_speeds = gentle.map(|route| route.profile);
        }
        plan
    }

    fn yardstick(&self) -> &Yardstick {
        self.yardstick.get_or_init(|| self.measure(&self.plan_at(1.0)))
    }

    fn measure(&self, plan: &Plan) -> Yardstick {
        Yardstick::new(&self.briefing, plan, self.on_the_grid.with_speeds_of(&self.briefing, plan))
    }
}
