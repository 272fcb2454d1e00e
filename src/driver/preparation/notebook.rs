//! Preparation that drivers share. Those that differ only in pace need the same setup, line and way
//! through the pits, so only the first of them works that out.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::handicap::{self, Yardstick};
use crate::driver::Briefing;
use crate::driver::plan::Plan;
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
        let mut briefing = briefing.clone();
        (briefing.tuning.driver, briefing.tuning.handicap, briefing.tuning.rival) =
            Default::default();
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
    /// The plan and the state on the grid of one driver. A lower pace only takes away from the speeds.
    pub fn for_driver(&self, briefing: &Briefing) -> (Plan, State) {
        let mut plan = self.plan.clone();
        let Plan { envelope, route, .. } = &mut plan;
        envelope.effort = briefing.tuning.driver.pace;
        route.profile.plan(&route.line, envelope);
        if envelope.effort < 1.0 {
            route.profile.drop_feedforward();
        }
        let pacer = handicap::applies(briefing).then(|| {
            let measure = || {
                Yardstick::new(briefing, &plan, self.on_the_grid.with_speeds_of(briefing, &plan))
            };
            let is_usual = plan.envelope.effort == 1.0;
            let yardstick =
                if is_usual { self.yardstick.get_or_init(measure).clone() } else { measure() };
            handicap::hold_back(briefing, &mut plan, &yardstick)
        });
        let mut state = self.on_the_grid.with_speeds_of(briefing, &plan);
        state.pacer = pacer;
        (plan, state)
    }
}
