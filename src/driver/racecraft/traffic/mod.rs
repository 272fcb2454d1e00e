//! Driving among other cars, on a receding horizon in the Frenet frame of the route. It takes the
//! world's forecast of each car nearby, shapes a path through each of some gaps between them, goes
//! along those paths in the mind, and keeps to the cheapest. Passing, following, making way,
//! defending and steering round a wreck all come of that one choice.

// The frame, and what lies in it.
mod course;
mod frenet;
mod horizon;
mod nearby;
mod path;
mod steps;

// From a choice to a path, and what that costs.
mod choice;
mod clearance;
mod gaps;
mod manners;
mod planner;
mod run;
mod verdict;

// What cannot wait for the next plan.
mod flank;
mod hazard;
mod jumps;
mod single_file;

pub use course::Course;
use flank::Flank;
pub use frenet::{FrenetFrame, Way};
use horizon::Ego;
pub use jumps::speed_below_a_jump;
use nearby::Nearby;
use path::Path;
use planner::Planner;
use single_file::SingleFile;

use crate::driver::limits::Limit;
use crate::driver::world::{Neighbour, World};
use crate::driver::{Control, Reference, Situation};
use crate::geometry::{stretch, wrap_angle};

/// It plans in one tick of this many.
const TICKS_PER_PLAN: u32 = 4;
/// A car that runs this wide of a path eases off.
const WIDE_M: f32 = 0.5;
/// A car that points further than this from the route is recovery's affair.
const MOST_HEADING_ERROR_RAD: f32 = 0.8;
/// The car answers the wheel after this time, so it aims that far ahead.
const STEERING_LAG_S: f32 = 0.04;
/// A limit that is further above the car's speed does not hold it back yet.
const HELD_WITHIN_M_S: f32 = 4.0;

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    nearby: Nearby,
    planner: Planner,
    flank: Flank,
    file: SingleFile,
    planned_at: f64,
    ticks: u32,
}

impl Traffic {
    /// Changes the route's reference to suit the traffic, and says whether it did. It plans only
    /// round the cars that count as traffic.
    pub fn steer(
        &mut self,
        now: &Situation,
        world: &World,
        way: Way,
        is_traffic: impl Fn(&Neighbour) -> bool,
        control: &Control,
        reference: &mut Reference,
    ) -> bool {
        let is_off_route = self.planner.path.is_some() || self.planner.must_restart;
        if now.view.others.is_empty() && !is_off_route {
            return false;
        }
        let ego = Ego::new(now, way);
        if ego.heading_error.abs() > MOST_HEADING_ERROR_RAD {
            self.forget();
            return false;
        }
        // The way through the pits has a file of its own.
        let mut in_file = None;
        if reference.is_for_pits {
            self.file.leave(&mut self.planner);
        } else {
            in_file = self.file.advance(&ego, world, &mut self.planner);
        }
        if self.ticks.is_multiple_of(TICKS_PER_PLAN) || self.planner.must_restart {
            let is_traffic = |it: &Neighbour| is_traffic(it) && self.file.is_traffic(it);
            self.nearby.survey(&ego, world, is_traffic);
            self.planner.think(ego, &self.nearby.forecasts);
            self.planned_at = now.view.time;
        }
        self.ticks = self.ticks.wrapping_add(1);
        if let Some(path) = self.planner.path {
            self.follow(&ego, &path, reference);
        }
        self.slow(&ego, world, reference);
        reference.is_threading = self.file.is_lined_up();
        if let Some(limit) = in_file {
            reference.obey(limit);
        }
        // A swing into a box is meant to pass close by the car in the box before.
        let gives_room =
            !self.planner.is_pinned && self.flank.give_room(&ego, world, control, reference);
        let is_slowed = matches!(reference.limited_by, Limit::Traffic | Limit::Hazard)
            && reference.speed < ego.speed + HELD_WITHIN_M_S;
        self.planner.path.is_some() || gives_room || is_slowed
    }

    /// On changing to another way: a car that is off its route begins afresh from where it is.
    pub fn restart(&mut self) {
        let was_off_route = self.planner.path.is_some();
        self.forget();
        self.planner.must_restart = was_off_route;
    }

    /// Goes back to the route, while something else drives the car.
    pub fn forget(&mut self) {
        self.planner.forget();
        self.flank = Flank::default();
        self.file.forget_path();
    }

    /// Moves over to `shift` metres left of the route within `length`, and stays there.
    pub fn pull_over(&mut self, now: &Situation, way: Way, shift: f32, length: f32) {
        self.planner.pin(&Ego::new(now, way), shift, length);
        self.ticks = 0;
    }

    pub fn is_pulling_over(&self) -> bool {
        self.planner.is_pinned
    }

    pub fn course<'a>(&self, now: &Situation, way: Way<'a>) -> Course<'a> {
        Course::new(now, way, self.planner.path)
    }

    /// Puts the reference on the path.
    fn follow(&self, ego: &Ego, path: &Path, reference: &mut Reference) {
        let (Way { route, frenet }, now) = (ego.way, ego.now);
        let (driven, lead) = (ego.driven(path), STEERING_LAG_S * ego.speed);
        let here = path.at(driven);
        let section = frenet.section(route, route.line.advance(ego.mark, lead));
        let tangent = here.slope / stretch(section.point.curvature, here.lateral);
        reference.cross_track_error = (ego.lateral - here.lateral) / tangent.hypot(1.0);
        reference.heading = wrap_angle(reference.heading + tangent.atan());
        let off_line_grip = now.briefing.tuning.racecraft.off_line_grip;
        (reference.point, _) = section.point_at(path.at(driven + lead), off_line_grip);
        let novelty = frenet::novelty(here.lateral);
        reference.feedforward = reference.feedforward.scaled(1.0 - novelty);
        if let Some(limit) = self.planner.path_limit(ego)
            && limit.speed < reference.speed
        {
            reference.obey(limit);
        }
        if novelty > 0.0 {
            reference.ease_if_wide(now.car, ego.braking, WIDE_M);
        }
    }

    /// Slows for a car in the way, for one that is being let by, and for trouble ahead.
    fn slow(&self, ego: &Ego, world: &World, reference: &mut Reference) {
        let on_path = reference.limit();
        if let Some(mut limit) = self.planner.verdict.limit {
            let since = (ego.now.view.time - self.planned_at) as f32;
            limit.speed = (limit.speed + limit.acceleration * since).max(0.0);
            reference.obey(limit);
        }
        for other in &self.nearby.forecasts {
            let limits = [
                flank::reserve(ego, other, on_path),
                hazard::grip_in_hand(ego, other, on_path),
                manners::letting_by(ego, other),
            ];
            limits.into_iter().flatten().for_each(|limit| reference.obey(limit));
        }
        let for_jumps = jumps::limit(ego, world, self.planner.path.as_ref());
        for limit in [hazard::limit(ego, world), for_jumps].into_iter().flatten() {
            reference.obey(limit);
        }
    }
}
