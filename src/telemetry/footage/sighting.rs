//! What a host tells the footage about each car.

use glam::Vec2;

use crate::car::Controls;
use crate::driver::Driver;
use crate::geometry::Pose;
use crate::race::View;
use crate::track::{Place, Track};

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
    /// Empty while it recovers without a plan, for then it looks no further than the next tick.
    pub path: Vec<Vec2>,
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
            path: if driver.is_recovering() {
                rest_of(&driver.escape_plan(), view.car.pose.position)
            } else {
                why.path.to_vec()
            },
        }
    }
}

/// An escape plan holds the whole of the leg that is being driven, with what lies behind the car.
fn rest_of(plan: &[Pose], car: Vec2) -> Vec<Vec2> {
    /// In metres. A winding leg may turn away from the car before it has come this near.
    const NEAR: f32 = 4.0;
    let is_driven = |pair: &&[Pose]| {
        let [this, next] = [pair[0], pair[1]].map(|pose| pose.position.distance(car));
        this > NEAR || next <= this
    };
    let driven = plan.windows(2).take_while(is_driven).count();
    plan[driven..].iter().map(|pose| pose.position).collect()
}
