use crate::car::Controls;
use crate::driver::Driver;
use crate::race::{Service, View};

/// Whoever drives a car offline.
pub trait Pilot {
    /// Answers one tick.
    fn drive(&mut self, view: &View) -> Controls;

    /// Says what the pit crew is to do, once the car stands in its box.
    fn pit_service(&mut self, _view: &View) -> Service {
        Service::default()
    }

    /// Our driver, if that is who drives: a replay shows what it means to do.
    #[cfg(feature = "cli")]
    fn driver(&self) -> Option<&Driver> {
        None
    }
}

impl Pilot for Driver {
    fn drive(&mut self, view: &View) -> Controls {
        Driver::drive(self, view)
    }

    fn pit_service(&mut self, view: &View) -> Service {
        Driver::pit_service(self, view)
    }

    #[cfg(feature = "cli")]
    fn driver(&self) -> Option<&Driver> {
        Some(self)
    }
}

impl<Script: FnMut(&View) -> Controls> Pilot for Script {
    fn drive(&mut self, view: &View) -> Controls {
        self(view)
    }
}
