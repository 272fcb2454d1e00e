//! Searches for a way out while standing, and drives it leg by leg with the go-to-pose machine.

use super::{Case, Move, Step};
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::{Leg, Roll};
use crate::driver::recovery::search::{Field, Outcome, Search};
use crate::driver::recovery::{GoToPose, Report, Surroundings, Tolerance};
use crate::driver::{Control, Mode};
use crate::geometry::Pose;

/// Further off than this at the end of a leg, the rest of the plan is not worth trying.
const TOLERANCE: Tolerance = Tolerance { along: 0.6, across: 0.6, angle: 0.2 };
/// The share of the margin that each try from one spot keeps.
const MARGIN_SHARES: [f32; 2] = [1.0, 0.4];

#[derive(Clone, Debug)]
enum FollowPlan {
    Searching(Box<Search>),
    Driving { machine: GoToPose, later: std::vec::IntoIter<Leg> },
}

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let (around, now) = (case.around, case.around.now);
    let tuning = &now.briefing.tuning.recovery;
    // After the flag the go-to-pose machine drives no more.
    if tuning.search_steps < 1.0 || now.view.standing.finished {
        return None;
    }
    let margin = tuning.margin * MARGIN_SHARES.get(case.tries_here)?;
    let field = Field::new(around, &case.goal, margin, case.snags);
    let search = Search::new(now.track, field, case.goal, around.axle, now.place);
    Some(Box::new(FollowPlan::Searching(Box::new(search))))
}

impl FollowPlan {
    fn drive(
        &mut self,
        mut legs: std::vec::IntoIter<Leg>,
        around: &Surroundings,
        control: &Control,
    ) -> Step {
        let Some(leg) = legs.next() else { return Step::Done };
        let machine = GoToPose::along(leg, TOLERANCE, legs.len() == 0);
        *self = FollowPlan::Driving { machine, later: legs };
        self.step(around, control)
    }
}

impl Move for FollowPlan {
    fn mode(&self) -> Mode {
        match self {
            FollowPlan::Searching(_) => Mode::Search,
            FollowPlan::Driving { .. } => Mode::FollowPlan,
        }
    }

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step {
        match self {
            FollowPlan::Searching(search) => {
                let steps = around.now.briefing.tuning.recovery.search_steps as usize;
                match search.advance(around.now.track, steps) {
                    Outcome::Unfinished => Step::Roll(Roll::stand(Direction::Forward, 0.0)),
                    Outcome::Found(legs) => {
                        log::debug!(
                            "a plan of {} legs at {:.1} s",
                            legs.len(),
                            around.now.view.time
                        );
                        self.drive(legs.into_iter(), around, control)
                    }
                    Outcome::NoWay => Step::Failed,
                }
            }
            FollowPlan::Driving { machine, later } => match machine.step(around, control) {
                Report::Driving(roll) => Step::Roll(roll),
                Report::Arrived => {
                    let later = std::mem::take(later);
                    self.drive(later, around, control)
                }
                Report::Missed | Report::RaceOver => Step::Failed,
            },
        }
    }

    fn plan(&self) -> Vec<Pose> {
        let FollowPlan::Driving { machine, later } = self else { return Vec::new() };
        let legs = std::iter::once(machine.leg()).chain(later.as_slice());
        legs.flat_map(|leg| leg.waypoints.iter().map(|waypoint| waypoint.pose).chain([leg.end()]))
            .collect()
    }
}
