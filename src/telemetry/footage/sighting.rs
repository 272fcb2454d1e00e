//! What a host tells the footage about each car.

use glam::Vec2;

use crate::car::Controls;
use crate::driver::Driver;
use crate::geometry::Pose;
use crate::race::View;
use crate::track::{Place, Track};

pub const PATH_POINTS: usize = 6;

/// What anyone beside the track can see of a car.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sighting {
    pub pose: Pose,
    /// In the world's frame.
    pub velocity: Vec2,
    /// Length and width.
    pub size: Vec2,
    /// From the start line, in all laps together.
    pub raced: f32,
    pub damage: f32,
    pub status: Status,
    /// A game may leave these two set for good, and may take a pit wall for a car.
    pub touches_wall: bool,
    pub touches_car: bool,
}

/// The replay's script knows these by their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Racing,
    /// Being served in its box.
    InPit,
    Finished,
    Retired,
}

/// What one of our drivers means to do.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub mode: &'static str,
    pub is_recovering: bool,
    pub limited_by: &'static str,
    pub target_speed: f32,
    pub throttle: f32,
    pub brake: f32,
    /// Where it means to be in the next seconds. None while it recovers.
    pub path: Option<[Vec2; PATH_POINTS]>,
    /// What is left of its escape plan, as poses of the car's middle. Empty if it follows none.
    pub escape: Vec<Pose>,
}

impl Status {
    pub fn is_in_the_race(self) -> bool {
        matches!(self, Status::Racing | Status::InPit)
    }
}

impl Sighting {
    pub fn place(&self, track: &Track) -> Place {
        track.locate(self.pose.position, track.place(self.raced, 0.0).segment)
    }
}

impl Intent {
    /// Of a driver who has just answered with those controls.
    pub fn of(driver: &Driver, view: &View, controls: &Controls) -> Intent {
        let why = driver.explain(view);
        Intent {
            mode: driver.mode().name(),
            is_recovering: driver.is_recovering(),
            limited_by: why.limited_by.name(),
            target_speed: why.target_speed,
            throttle: controls.throttle,
            brake: controls.brake,
            path: (!driver.is_recovering()).then(|| driver.intended_path(view)),
            escape: driver.escape_ahead(view),
        }
    }
}
