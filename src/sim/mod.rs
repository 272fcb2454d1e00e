//! The offline world: several cars on a track, under the game's race rules.

mod grid;
mod pit_lane;
mod race;
#[cfg(feature = "cli")]
pub mod scenes;
mod slipstream;
#[cfg(test)]
mod tests;
mod timing;

pub use pit_lane::PitRecord;
pub use race::{Entrant, Race};
pub use timing::{Outcome, Timing};

use crate::car::Controls;
use crate::driver::{Driver, Service, View};

/// Whoever drives a car offline.
pub trait Pilot {
    /// Answers one tick.
    fn drive(&mut self, view: &View) -> Controls;

    /// Says what the pit crew is to do, once the car stands in its box.
    fn pit_service(&mut self, _view: &View) -> Service {
        Service::default()
    }
}

impl Pilot for Driver {
    fn drive(&mut self, view: &View) -> Controls {
        Driver::drive(self, view)
    }

    fn pit_service(&mut self, view: &View) -> Service {
        Driver::pit_service(self, view)
    }
}

impl<Script: FnMut(&View) -> Controls> Pilot for Script {
    fn drive(&mut self, view: &View) -> Controls {
        self(view)
    }
}
