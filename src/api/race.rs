use crate::physics;
use std::sync::Arc;

use super::{Pilot, View};
use crate::car::{Conditions, Controls, Level, Spec};
use crate::catalogue;
use crate::driver::{Briefing, Driver, Tuning};
use crate::race::{Event, Rules, Service};
use crate::sim::{self, Outcome};
use crate::track::Track;

/// A track or car that cannot be read or driven. Its message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A race in the offline model, under TORCS's rules at its usual skill level. Cars line up in the
/// order in which they are entered.
pub struct Race<'a>(sim::Race<Seat<'a>>);

/// How one car's race went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// 1 for the winner.
    pub position: usize,
    /// Whether it took the flag. The rules take out a car that is wrecked, dry or too slow.
    pub finished: bool,
    /// Its best lap without hitting a barrier or cutting a corner.
    pub best_lap_s: Option<f64>,
    /// In the game's points: 10,000 wreck a car.
    pub damage: f32,
}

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
        let ranking = self.0.ranking();
        let finish = |(index, entrant): (usize, &sim::Entrant<Seat>)| Finish {
            position: 1 + ranking.iter().take_while(|&&ahead| ahead != index).count(),
            finished: entrant.timing.outcome == Some(Outcome::Finished),
            best_lap_s: entrant.timing.best_lap(),
            damage: entrant.vehicle.damage,
        };
        self.0.entrants.iter().enumerate().map(finish).collect()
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
                let super::Controls { steer, throttle, brake, clutch, gear } =
                    pilot.drive(&View::new(seen, track, spec));
                Controls { steer, throttle, brake, clutch, gear, ..Controls::default() }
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

impl Error {
    fn with_causes(error: anyhow::Error) -> Error {
        Error(format!("{error:#}"))
    }
}
