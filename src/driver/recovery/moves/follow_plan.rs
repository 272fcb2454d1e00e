//! Searches for a way out while standing, and drives it leg by leg with the go-to-pose machine.

use glam::Vec2;

use super::{Case, Move, Step};
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::{CUSP, Leg, Roll};
use crate::driver::recovery::search::{Field, Outcome, Search};
use crate::driver::recovery::{GoToPose, Report, Surroundings, Tolerance};
use crate::driver::{Control, Mode};
use crate::geometry::Pose;

/// Further off than this at the end of a leg, the rest of the plan is not worth trying.
const TOLERANCE: Tolerance = Tolerance { along: 0.6, across: 0.6, angle: 0.2 };
/// The share of the margin that each try from one spot keeps.
const MARGIN_SHARES: [f32; 2] = [1.0, 0.4];
/// Cars within this many metres that move this much otherwise than planned, in m/s, call for a new plan.
const NEAR: f32 = 10.0;
const UNFORESEEN: f32 = 0.12;

#[derive(Clone, Debug)]
struct FollowPlan {
    stage: Stage,
    /// The sum of the near cars' velocities, as the search saw them.
    creep: Vec2,
}

#[derive(Clone, Debug)]
enum Stage {
    Searching(Box<Search>),
    Driving { machine: GoToPose, later: std::vec::IntoIter<Leg> },
}

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let (around, now) = (case.around, case.around.now);
    let tuning = &now.briefing.tuning.recovery;
    if tuning.search_steps < 1.0 {
        return None;
    }
    let margin = tuning.margin * MARGIN_SHARES.get(case.tries_here)?;
    let field =
        Field::new(around, &case.goal, margin, case.snags, around.tried_traction(case.control));
    let search = Search::new(now.track, field, case.goal, around.axle, now.place);
    Some(Box::new(FollowPlan { stage: Stage::Searching(Box::new(search)), creep: creep(around) }))
}

fn creep(around: &Surroundings) -> Vec2 {
    around.obstacles(NEAR).map(|car| car.velocity).sum()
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
        self.stage = Stage::Driving { machine, later: legs };
        self.step(around, control)
    }
}

impl Move for FollowPlan {
    fn mode(&self) -> Mode {
        match self.stage {
            Stage::Searching(_) => Mode::Search,
            Stage::Driving { .. } => Mode::FollowPlan,
        }
    }

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step {
        match &mut self.stage {
            Stage::Searching(search) => {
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
            Stage::Driving { machine, later } => match machine.step(around, control) {
                Report::Driving(roll) => {
                    // The wheel is turned for the next leg while the car comes to rest, but not so
                    // soon that it passes its centre and swings the car the other way.
                    let spec = around.now.spec;
                    let lead = CUSP.min(spec.steer_lock / spec.steer_rate);
                    let speed = roll.direction.sign() * around.now.car.velocity.x;
                    let is_at_cusp = 2.0 * roll.stop_in < lead * speed;
                    let next = later.as_slice().first().filter(|_| is_at_cusp);
                    let curvature = next.map_or(roll.curvature, |it| it.waypoints[0].curvature);
                    Step::Roll(Roll { curvature, ..roll })
                }
                // A plan that began before a car began to creep would lead into it.
                Report::Arrived
                    if later.len() > 0 && creep(around).distance(self.creep) > UNFORESEEN =>
                {
                    Step::Failed
                }
                Report::Arrived => {
                    let later = std::mem::take(later);
                    self.drive(later, around, control)
                }
                Report::Missed | Report::RaceOver => Step::Failed,
            },
        }
    }

    fn plan(&self) -> Vec<Pose> {
        let Stage::Driving { machine, later } = &self.stage else { return Vec::new() };
        let legs = std::iter::once(machine.leg()).chain(later.as_slice());
        legs.flat_map(|leg| leg.waypoints.iter().map(|waypoint| waypoint.pose).chain([leg.end()]))
            .collect()
    }
}
