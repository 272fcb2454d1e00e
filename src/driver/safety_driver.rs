//! Our driver in the seat beside someone else's. It watches for trouble, takes the wheel for a mishap
//! or a visit to the pits, and hands it back on the road.

use super::perception::Perception;
use super::state::State;
use super::{Driver, Mode, Reference, Situation};
use crate::car::Controls;
use crate::geometry::wrap_angle;
use crate::race::{Service, View};

/// It keeps the wheel for this many metres after it was last needed, which clears the scene of a mishap.
const CLEAR_M: f32 = 30.0;
/// It hands back a car that points and moves within this angle of the road's direction.
const SETTLED_RAD: f32 = 0.2;
/// It takes the wheel this far before the way to the pits forks off, to get onto its own line.
const RUN_IN_M: f32 = 150.0;
/// No tick is this long, and no service this short.
const SERVICE_S: f64 = 1.0;

#[derive(Clone, Debug)]
pub struct SafetyDriver {
    driver: Driver,
    perception: Perception,
    /// Where the way to the pits leaves the racing line; none without such a way.
    fork: Option<f32>,
    visit: Visit,
    /// Where it was last needed, from the start line; none while the other has the wheel.
    needed_at: Option<f32>,
    /// The time of the last tick, if it asked for service then and has not been told of any.
    asked_at: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Visit {
    None,
    /// Before the fork. Without a call for service, it comes in only to serve a penalty.
    RunningIn {
        is_for_service: bool,
    },
    InPits,
}

impl SafetyDriver {
    pub fn new(driver: Driver) -> SafetyDriver {
        let fork = driver.state.racecraft.clone().call_in();
        let perception = Perception::default();
        SafetyDriver {
            driver,
            perception,
            fork,
            visit: Visit::None,
            needed_at: None,
            asked_at: None,
        }
    }

    /// The controls for this tick, given those that the other driver wants.
    pub fn drive(&mut self, view: &View, wanted: Controls) -> Controls {
        if self.asked_at.is_some_and(|asked_at| view.time - asked_at > SERVICE_S) {
            // A pilot that is wrapped round this one has given the crew its orders by itself.
            self.begin_service(view);
        }
        self.plan_visit(view, wanted.wants_pit);
        if self.needed_at.is_none() && self.visit == Visit::None && !self.sees_trouble(view, wanted)
        {
            return wanted;
        }
        let mut shown = *view;
        if self.visit != Visit::InPits {
            // Without a box, our own strategy calls no stop.
            shown.standing.pit_box = None;
        }
        let controls = self.driver.drive(&shown);
        self.asked_at = controls.wants_pit.then_some(view.time);
        self.review(view);
        controls
    }

    /// The crew has come. Gives what our driver would have it do.
    pub fn begin_service(&mut self, view: &View) -> Service {
        self.asked_at = None;
        self.driver.pit_service(view)
    }

    /// Our driver, while it has the wheel.
    pub fn at_the_wheel(&self) -> Option<&Driver> {
        self.needed_at.map(|_| &self.driver)
    }

    fn plan_visit(&mut self, view: &View, wants_service: bool) {
        let Some(fork) = self.fork.filter(|_| view.time > 0.0) else { return };
        let to_fork = self.driver.prepared.briefing.track.gap(view.car.distance, fork);
        let is_for_service = wants_service && view.standing.pit_box.is_some();
        let has_cause = is_for_service || view.standing.penalty.is_some();
        match self.visit {
            Visit::None if has_cause && to_fork > 0.0 && to_fork < RUN_IN_M => {
                self.visit = Visit::RunningIn { is_for_service };
            }
            Visit::RunningIn { is_for_service } if (-RUN_IN_M..=0.0).contains(&to_fork) => {
                if is_for_service {
                    self.driver.state.racecraft.call_in();
                }
                self.visit = Visit::InPits;
            }
            _ => {}
        }
    }

    /// Lets recovery watch a tick of the other's driving. Nothing is learnt from it.
    fn sees_trouble(&mut self, view: &View, wanted: Controls) -> bool {
        let Some(view) = self.perception.sift(view) else { return false };
        let State { estimate, world, recovery, control, .. } = &mut self.driver.state;
        let now = estimate.situation(&view, &self.driver.prepared.briefing);
        control.observe(&now);
        world.observe(&now);
        recovery.drive(&now, world, &mut presumed_path(&now), control);
        control.commit(&wanted.limited());
        recovery.is_active()
    }

    /// After a tick at the wheel: keeps it, or hands it back.
    fn review(&mut self, view: &View) {
        let is_on_pit_route = self.driver.state.racecraft.mode() == Some(Mode::Pit);
        if self.visit == Visit::InPits && !is_on_pit_route {
            self.visit = Visit::None;
        }
        let is_needed = self.visit != Visit::None || is_on_pit_route || self.driver.is_recovering();
        let Some(needed_at) = self.needed_at.filter(|_| !is_needed) else {
            self.needed_at = Some(view.car.distance);
            return;
        };
        let now = self.driver.state.estimate.situation(view, &self.driver.prepared.briefing);
        if now.track.gap(needed_at, now.car.distance).abs() > CLEAR_M && is_settled(&now) {
            self.needed_at = None;
            self.driver.reset();
        }
    }
}

/// The other driver's line is not known. Any is taken for it that lies on the road or between that
/// and our line, and runs in a direction between theirs.
fn presumed_path(now: &Situation) -> Reference {
    let mut path = now.route.reference(now.car);
    let (offset, half_width) = (now.place.offset, now.track.segment(now.place).half_width());
    let our_offset = offset - path.cross_track_error;
    let nearest = offset.max(our_offset.min(-half_width)).min(our_offset.max(half_width));
    path.cross_track_error = offset - nearest;

    let road = now.track.heading(now.place);
    let ours = wrap_angle(path.heading - road);
    let course = wrap_angle(now.car.pose.heading + now.car.velocity.to_angle() - road);
    path.heading = road + course.max(ours.min(0.0)).min(ours.max(0.0));
    path
}

fn is_settled(now: &Situation) -> bool {
    now.place.offset.abs() < now.track.segment(now.place).half_width()
        && now.angle_to_road().abs() < SETTLED_RAD
        && now.car.velocity.to_angle().abs() < SETTLED_RAD
}

/// What another driver may borrow of the plan, at a distance from the start line.
impl Driver {
    pub fn planned_offset(&self, distance: f32) -> f32 {
        let line = &self.prepared.plan.route.line;
        line.between(line.mark(distance), |index| line.stations[index].offset)
    }

    pub fn planned_speed_limit(&self, distance: f32) -> f32 {
        let route = &self.prepared.plan.route;
        route.line.between(route.line.mark(distance), |index| route.profile.speed_limit[index])
    }
}
