//! A whole race at once, between pilots of one's own and unstuck.

use std::sync::Arc;

use super::error::Error;
use super::finish::Finish;
use super::view::{self, View};
use crate::car::{Conditions, Controls, Level, Spec};
use crate::driver::{Briefing, Driver, Tuning};
use crate::race::{Event, Rules, Service};
use crate::track::Track;
use crate::{catalogue, physics, sim};

/// A driver of your own.
pub trait Pilot {
    /// Answers one tick. As in the games, ticks come every 20 or 22 ms, from a second before the start.
    fn drive(&mut self, view: &View) -> view::Controls;
}

/// A race in the offline model, under TORCS's rules at its usual skill level. Cars line up in the
/// order in which they are entered.
pub struct Race<'a>(sim::Race<Seat<'a>>);

enum Seat<'a> {
    Ours(Box<Driver>),
    Guest { pilot: Box<dyn Pilot + 'a>, track: Arc<Track>, spec: Arc<Spec> },
}

impl<'a> Race<'a> {
    /// `track` is a built-in track's name, or the path of a track's XML file or of a recording.
    pub fn new(track: &str, laps: u32) -> Result<Race<'a>, Error> {
        let track = catalogue::track(track, None).map_err(Error::with_causes)?;
        Ok(Race(sim::Race::new(Arc::new(track), Event::race(laps, Rules::TORCS))))
    }

    /// Adds your pilot, in a car as it comes. `car` is a name or a path, like the track.
    pub fn enter(&mut self, car: &str, pilot: impl Pilot + 'a) -> Result<(), Error> {
        let Briefing { track, car, conditions, .. } = self.briefing(car)?;
        let spec = Arc::new(physics::spec(&car, conditions).map_err(Error)?);
        self.0.enter(Seat::Guest { pilot: Box::new(pilot), track, spec: Arc::clone(&spec) }, spec);
        Ok(())
    }

    /// Adds the unstuck driver, which sets up its own car.
    pub fn enter_unstuck(&mut self, car: &str) -> Result<(), Error> {
        let driver = Driver::new(self.briefing(car)?).map_err(Error)?;
        let spec = driver.spec();
        self.0.enter(Seat::Ours(Box::new(driver)), spec);
        Ok(())
    }

    /// Races to the end, and gives a result for each car in the order of entry.
    pub fn run(mut self) -> Vec<Finish> {
        self.0.run();
        (0..self.0.entrants.len()).map(|index| Finish::of(&self.0, index)).collect()
    }

    fn briefing(&self, car: &str) -> Result<Briefing, Error> {
        Ok(Briefing {
            track: Arc::clone(&self.0.track),
            car: catalogue::car(car, None).map_err(Error::with_causes)?,
            conditions: Conditions::torcs(Level::default()),
            event: self.0.event,
            tuning: Tuning::default(),
        })
    }
}

impl sim::Pilot for Seat<'_> {
    fn drive(&mut self, seen: &crate::race::View) -> Controls {
        match self {
            Seat::Ours(driver) => driver.drive(seen),
            Seat::Guest { pilot, track, spec } => {
                pilot.drive(&View::new(*seen, track, spec)).inner()
            }
        }
    }

    fn pit_service(&mut self, seen: &crate::race::View) -> Service {
        match self {
            Seat::Ours(driver) => driver.pit_service(seen),
            Seat::Guest { .. } => Service::default(),
        }
    }
}
