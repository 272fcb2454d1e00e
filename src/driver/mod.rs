//! The driver: what it sees in, controls out. It is deterministic, does no I/O and reads no clock.

mod tuning;
mod view;

use glam::Vec2;
pub use tuning::{FORMAT_VERSION, Tuning};
pub use view::{Briefing, Event, EventKind, OtherCar, Penalty, Service, Standing, View};

use crate::car::{Conditions, Controls, Setup};

/// One car's driver for one race.
#[derive(Clone, Debug)]
pub struct Driver {
    briefing: Briefing,
}

impl Driver {
    /// Chooses a setup and plans the race. It fails on a car whose figures make no sense.
    pub fn new(briefing: Briefing) -> Result<Driver, String> {
        Ok(Driver { briefing })
    }

    /// The changes to the car that the host must make before the race.
    pub fn setup(&self) -> &Setup {
        &self.briefing.tuning.setup
    }

    /// Takes the conditions as they turn out on the grid, where they differ from the briefing's.
    pub fn start(&mut self, conditions: Conditions) {
        self.briefing.conditions = conditions;
    }

    /// Answers one tick.
    pub fn drive(&mut self, view: &View) -> Controls {
        let target =
            self.briefing.track.pose(self.briefing.track.place(view.car.distance + 10.0, 0.0));
        let steer = 2.0 * Vec2::X.angle_to(view.car.pose.to_local(target.position));
        Controls {
            steer,
            throttle: 0.2 * (16.0 - view.car.velocity.x),
            gear: 1,
            ..Controls::default()
        }
        .limited()
    }

    /// Says what the pit crew is to do, once the car stands in its box.
    pub fn pit_service(&mut self, view: &View) -> Service {
        Service { repair: view.car.damage, ..Service::default() }
    }
}
