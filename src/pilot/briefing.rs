use std::cell::OnceCell;
use std::fmt;
use std::sync::Arc;

use super::constants::Constants;
use super::{Pilot, RacingLine, View};
use crate::car::{Controls, Setup, Spec};
use crate::driver::{self, Driver, Notebook};
use crate::params::{Problem, Section};
use crate::{physics, race};

/// What a pilot is told before the race, and what it may borrow from unstuck.
///
/// Its car is as it comes, but for what its tuning file sets up.
pub struct Briefing {
    inner: driver::Briefing,
    spec: Arc<Spec>,
    constants: Constants,
    notebook: Notebook,
    /// Planning takes a while, so it waits until something is borrowed.
    driver: OnceCell<Arc<Driver>>,
}

impl Briefing {
    /// A number from the section `Pilot` of the tuning files, converted to SI, or else the default.
    /// A name that stands there and is never asked for is reported as a mistake.
    pub fn constant(&self, name: &str, default: f32) -> f32 {
        self.constants.get(name).unwrap_or(default)
    }

    /// Unstuck's line and speeds. The first call takes about a second, since it plans the race.
    pub fn racing_line(&self) -> RacingLine {
        RacingLine(Arc::clone(self.driver()))
    }

    /// As in the game's folder of tracks.
    pub fn track_name(&self) -> &str {
        self.inner.track.name()
    }

    /// As in the game's folder of cars.
    pub fn car_name(&self) -> &str {
        &self.inner.car.name
    }

    /// Along the centre line.
    pub fn lap_length(&self) -> f32 {
        self.inner.track.length()
    }

    /// The car's mass without fuel.
    pub fn mass(&self) -> f32 {
        self.spec.mass
    }

    /// The distance between the car's axles.
    pub fn wheelbase(&self) -> f32 {
        self.spec.wheelbase()
    }

    /// How long a timed race lasts. Its [laps](View::laps_left) follow the one in which the time is up.
    pub fn duration(&self) -> Option<f32> {
        self.inner.event.duration
    }
}

/// For the hosts.
impl Briefing {
    /// It fails on a car whose figures make no sense.
    pub(crate) fn new(
        mut inner: driver::Briefing,
        constants: Vec<Section>,
        notebook: &Notebook,
    ) -> Result<Briefing, String> {
        let spec = physics::spec(&inner.car.with_setup(&inner.tuning.setup), inner.conditions)?;
        // Our driver has to plan for this very car.
        let mut pinned = Setup::stock(&inner.car);
        pinned.extend(&inner.tuning.setup);
        inner.tuning.setup = pinned;
        Ok(Briefing {
            inner,
            spec: Arc::new(spec),
            constants: Constants::new(constants),
            notebook: notebook.clone(),
            driver: OnceCell::new(),
        })
    }

    pub(crate) fn spec(&self) -> Arc<Spec> {
        Arc::clone(&self.spec)
    }

    /// What is wrong with the constants, once a pilot has been made.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        self.constants.problems()
    }

    pub(crate) fn ask(&self, pilot: &mut dyn Pilot, seen: &race::View) -> Controls {
        pilot.drive(&View::new(*seen, &self.inner.track, &self.spec)).inner().limited()
    }

    pub(crate) fn ask_service(&self, pilot: &mut dyn Pilot, seen: &race::View) -> race::Service {
        let order = pilot.pit_service(&View::new(*seen, &self.inner.track, &self.spec));
        order.inner(self.spec.tank - seen.car.fuel, seen.car.damage)
    }

    pub(super) fn driver(&self) -> &Arc<Driver> {
        self.driver.get_or_init(|| {
            let planned = Driver::sharing(self.inner.clone(), &self.notebook);
            Arc::new(planned.expect("the car's figures have made sense before"))
        })
    }
}

impl fmt::Debug for Briefing {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        let mut briefing = text.debug_struct("Briefing");
        briefing.field("track", &self.track_name()).field("car", &self.car_name());
        briefing.finish_non_exhaustive()
    }
}
