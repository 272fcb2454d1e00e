//! A whole race at once, between pilots of one's own and unstuck.

use std::path::Path;
use std::sync::Arc;

use super::error::Error;
use super::finish::Finish;
use super::settings::{GAMES, choose};
use crate::car::{Controls, Level};
use crate::driver::{self, Driver, Notebook, Tuning};
use crate::params::Problem;
use crate::pilot::{self, Briefing, Pilot};
use crate::race::{Event, Game, Rain, Service, View};
use crate::tuning_files::{self, Layer};
use crate::{catalogue, sim};

/// A race in the offline model, in the dry and at the games' usual skill level. Cars line up in the
/// order in which they are entered.
pub struct Race<'a> {
    race: sim::Race<Seat<'a>>,
    game: Game,
    /// As it was given.
    track: String,
    notebook: Notebook,
}

enum Seat<'a> {
    Ours(Box<Driver>),
    Guest(Box<dyn Pilot + 'a>, Box<Briefing>),
}

impl<'a> Race<'a> {
    /// With the physics and rules of TORCS. `track` is a built-in track's name, or the path of a
    /// track's XML file or of a recording.
    pub fn new(track: &str, laps: u32) -> Result<Race<'a>, Error> {
        Race::in_game("torcs", track, laps)
    }

    /// The same with the physics and rules of `torcs` or `speed-dreams`.
    pub fn in_game(game: &str, track: &str, laps: u32) -> Result<Race<'a>, Error> {
        let game = choose("game", game, &GAMES).map_err(Error::with_causes)?;
        let built = catalogue::track_in(game, track, None).map_err(Error::with_causes)?;
        let race = sim::Race::new(Arc::new(built), Event::race(laps, game.rules()));
        Ok(Race { race, game, track: track.to_owned(), notebook: Notebook::default() })
    }

    /// Adds your pilot, in a car as it comes. `car` is a name or a path, like the track.
    pub fn enter(&mut self, car: &str, pilot: impl Pilot + 'a) -> Result<(), Error> {
        self.enter_robot(car, None, |_| pilot)
    }

    /// Adds the pilot that `robot` makes, as `robot!` does in a game. `tuning` is the path of a tuning
    /// file, in which any mistake is an error.
    pub fn enter_robot<P: Pilot + 'a>(
        &mut self,
        car: &str,
        tuning: Option<&str>,
        robot: impl FnOnce(&Briefing) -> P,
    ) -> Result<(), Error> {
        let usual = self.briefing(car)?;
        let layer = tuning.map(|file| Layer { file: Path::new(file).to_owned(), is_slot: false });
        let (tuning, constants, problems) =
            tuning_files::load_apart(layer.as_slice(), &usual.car, Some(pilot::SECTION));
        refuse(&problems)?;
        let tuned = driver::Briefing { tuning, ..usual };
        let briefing = Briefing::new(tuned, constants, &self.notebook).map_err(Error)?;
        let pilot = robot(&briefing);
        refuse(&briefing.problems())?;
        let spec = briefing.spec();
        self.race.enter(Seat::Guest(Box::new(pilot), Box::new(briefing)), spec);
        Ok(())
    }

    /// Adds the unstuck driver, which sets up its own car.
    pub fn enter_unstuck(&mut self, car: &str) -> Result<(), Error> {
        let driver = Driver::sharing(self.briefing(car)?, &self.notebook).map_err(Error)?;
        let spec = driver.spec();
        self.race.enter(Seat::Ours(Box::new(driver)), spec);
        Ok(())
    }

    /// Races to the end, and gives a result for each car in the order of entry.
    pub fn run(mut self) -> Vec<Finish> {
        self.race.run();
        (0..self.race.entrants.len()).map(|index| Finish::of(&self.race, index)).collect()
    }

    fn briefing(&self, name: &str) -> Result<driver::Briefing, Error> {
        let car = catalogue::car(name, None)
            .and_then(|car| catalogue::car_for_track(&car, name, &self.track, None));
        Ok(driver::Briefing {
            track: Arc::clone(&self.race.track),
            car: car.map_err(Error::with_causes)?,
            conditions: self.game.conditions(Level::default(), Rain::None.on_a_summer_afternoon()),
            event: self.race.event,
            tuning: Tuning::default(),
        })
    }
}

fn refuse(problems: &[Problem]) -> Result<(), Error> {
    let lines: Vec<_> = problems.iter().map(ToString::to_string).collect();
    if lines.is_empty() { Ok(()) } else { Err(Error(lines.join("\n"))) }
}

impl sim::Pilot for Seat<'_> {
    fn drive(&mut self, seen: &View) -> Controls {
        match self {
            Seat::Ours(driver) => driver.drive(seen),
            Seat::Guest(pilot, briefing) => briefing.ask(&mut **pilot, seen),
        }
    }

    fn pit_service(&mut self, seen: &View) -> Service {
        match self {
            Seat::Ours(driver) => driver.pit_service(seen),
            Seat::Guest(pilot, briefing) => briefing.ask_service(&mut **pilot, seen),
        }
    }
}
