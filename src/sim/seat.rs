//! Who drives a car in a race that is stepped from outside.

use super::Pilot;
use crate::car::Controls;
use crate::driver::Driver;
use crate::race::{Service, View};

#[derive(Clone, Debug)]
pub enum Seat {
    Ours(Box<Driver>),
    /// The controls stay as the host has set them.
    Held(Controls),
}

impl Pilot for Seat {
    fn drive(&mut self, view: &View) -> Controls {
        match self {
            Seat::Ours(driver) => driver.drive(view),
            Seat::Held(controls) => *controls,
        }
    }

    fn pit_service(&mut self, view: &View) -> Service {
        match self {
            Seat::Ours(driver) => driver.pit_service(view),
            Seat::Held(_) => Service::default(),
        }
    }

    #[cfg(feature = "cli")]
    fn driver(&self) -> Option<&Driver> {
        if let Seat::Ours(driver) = self { Some(driver) } else { None }
    }
}
