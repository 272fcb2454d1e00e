//! Staying out of the walls, and getting going again after a mishap.
//!
//! In ordinary driving [`detect`] watches for trouble, while [`guard`] and [`rejoin`] bend the reference of
//! a car that has left its path, and [`swerve`] keeps it from a wall. In trouble [`escape`] takes the
//! controls and makes [`moves`] until one gets the car out, while [`give_way`] holds them up for traffic.
//! At any time, [`dodge`] moves a slow car out of another's way, and [`sidestep`] a standing one from a
//! car that leans on it.

// What is there, and what the car can do.
mod bands;
mod chassis;
mod lane;
mod senses;
mod shove;
mod surroundings;
mod traction;
mod walls;

// While the racing controller drives.
mod detect;
mod feeler;
mod guard;
mod rejoin;
mod swerve;

// While recovery drives.
mod dodge;
mod escape;
mod give_way;
mod go_to_pose;
mod leg;
mod moves;
mod search;
mod sidestep;

#[cfg(test)]
mod tests;

pub use chassis::Direction;
use detect::{Detector, Trouble};
use dodge::Dodge;
use escape::Escape;
pub use go_to_pose::{GoToPose, Report, Tolerance};
pub use senses::Reading;
use sidestep::Sidestep;
pub use surroundings::Surroundings;
use swerve::Swerve;
use walls::Walls;

use super::world::World;
use super::{Control, Mode, Reference, Situation};
use crate::car::Controls;
use crate::geometry::{Pose, Side};
use crate::track::Track;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Racing,
    AvoidingWall(Side),
    Rejoining,
    Dodging,
    Escaping,
}

#[derive(Clone, Debug)]
pub struct Recovery {
    walls: Walls,
    state: State,
    detector: Detector,
    swerve: Swerve,
    dodge: Dodge,
    sidestep: Sidestep,
    escape: Escape,
    /// Whether the escape began only because something stood in the way.
    was_blocked: bool,
}

impl Recovery {
    pub fn new(track: &Track) -> Recovery {
        Recovery {
            walls: Walls::new(track),
            state: State::Racing,
            detector: Detector::default(),
            swerve: Swerve::default(),
            dodge: Dodge::default(),
            sidestep: Sidestep::default(),
            escape: Escape::default(),
            was_blocked: false,
        }
    }

    /// Takes over the controls, or else bends the reference where that is needed.
    pub fn drive(
        &mut self,
        now: &Situation,
        world: &World,
        reference: &mut Reference,
        control: &mut Control,
    ) -> Option<Controls> {
        if now.view.time < 0.0 {
            return None;
        }
        let around = Surroundings::new(now, &self.walls);
        // The pit lane has no room for either, and its cars swing about for good reasons.
        let dodge = if reference.is_for_pits { None } else { self.dodge.roll(&around, world) };
        let sidestep = self.sidestep.roll(&around, !reference.is_for_pits && dodge.is_none());
        if let Some(roll) = dodge.or(sidestep) {
            self.state = State::Dodging;
            self.detector = Detector::default();
            self.escape.interrupt();
            return Some(roll.controls(&around, control));
        }
        let is_idle = self.state == State::Escaping && self.escape.is_waiting();
        if is_idle && self.was_blocked && detect::can_follow(&around, world, reference, control) {
            // The knot has come undone meanwhile.
            self.escape = Escape::default();
            self.detector = Detector::default();
        } else if self.state == State::Escaping {
            if let Some(controls) = self.escape.drive(&around, world, reference, control) {
                return Some(controls);
            }
            self.detector = Detector::default();
        }
        self.escape.forget_if_away(now);
        let intended = *reference;
        let is_rejoining = rejoin::lead_back(&around, world, reference, control);
        if let Some(trouble) = self.detector.watch(&around, world, reference, control) {
            log::debug!("{trouble:?} at {:.0} m, {:.1} s", now.car.distance, now.view.time);
            if matches!(trouble, Trouble::Stalled | Trouble::NoProgress) {
                self.escape.note_snag(&around, Direction::Forward);
            }
            self.state = State::Escaping;
            self.was_blocked = trouble == Trouble::Blocked;
            return self.escape.drive(&around, world, &intended, control);
        }
        let begun = if let State::AvoidingWall(side) = self.state { Some(side) } else { None };
        let Some(threat) = guard::steer_clear(&around, reference, control, begun) else {
            self.state = if is_rejoining { State::Rejoining } else { State::Racing };
            return None;
        };
        if begun != Some(threat.side) {
            self.swerve = Swerve::default();
        }
        self.state = State::AvoidingWall(threat.side);
        self.swerve.drive(&around, threat, control)
    }

    /// Whether it had the controls in the last tick.
    pub fn has_controls(&self) -> bool {
        matches!(self.state, State::Dodging | State::Escaping)
    }

    /// Whether the move under way may touch a car.
    pub fn may_nudge(&self, now: &Situation) -> bool {
        self.has_controls() && (self.sidestep.is_rolling() || self.escape.may_nudge(now))
    }

    /// Whether it took the controls or bent the reference in the last tick.
    pub fn is_active(&self) -> bool {
        self.state != State::Racing
    }

    /// What it did in the last tick; none if it left the car alone.
    pub fn mode(&self) -> Option<Mode> {
        match self.state {
            State::Racing => None,
            State::AvoidingWall(_) => Some(Mode::AvoidWall),
            State::Rejoining => Some(Mode::Rejoin),
            State::Dodging => Some(Mode::GiveWay),
            State::Escaping if self.escape.is_waiting() => Some(Mode::GiveWay),
            State::Escaping => {
                Some(self.escape.current().map_or(Mode::Halt, |current| current.mode()))
            }
        }
    }

    /// The poses of the rear axle along the escape plan that it follows, if any.
    pub fn plan(&self) -> Vec<Pose> {
        self.escape.current().map(|current| current.plan()).unwrap_or_default()
    }

    /// What the left, front, right and rear range sensors see.
    pub fn ranges(&self, now: &Situation) -> [Reading; 4] {
        senses::read_ranges(&self.surroundings(now))
    }

    pub fn surroundings<'a>(&'a self, now: &'a Situation<'a>) -> Surroundings<'a> {
        Surroundings::new(now, &self.walls)
    }
}
