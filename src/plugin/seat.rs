//! One of our cars in one race, from the choice of its setup to the flag.

use std::ffi::c_void;
use std::sync::Arc;

use super::guard::guard;
use super::handle::Functions;
use super::hooks::Hooks;
use super::library::Library;
use super::memory::{Identity, Lent, Readable};
use super::occupant::{Occupant, Terms};
use super::onlooker::Onlooker;
use super::race::{Race, RaceCar};
use super::release::{Expected, Release, UNKNOWN};
use super::survey::{Candidate, Survey};
use super::{Game, rival, roster, settings, track};
use crate::car::{Conditions, Controls, Model};
use crate::driver::Briefing;
use crate::race::{OtherCar, Service};
use crate::telemetry::{self, Destination, Recorder};
use crate::track::Track;

/// What is known of a slot before it has a track.
#[derive(Clone, Copy)]
pub struct Connection {
    pub game: Game,
    pub slot: i32,
    /// The table of callbacks that the game had us fill.
    pub callbacks: Identity,
    pub library: &'static dyn Library,
}

pub struct Seat {
    connection: Connection,
    briefing: Briefing,
    occupant: Box<dyn Occupant>,
    first_box: Identity,
    /// The releases that have made sense of the track.
    candidates: Vec<Candidate>,
    /// The one that has made sense of the car too. Without it, nothing is written to the game.
    release: Option<&'static Release>,
    /// Whether that has also found the controls, which it can only in the first tick.
    has_found_controls: bool,
    others: Vec<OtherCar>,
    /// The car that the driver matches, as in [`OtherCar::id`].
    rival: Option<usize>,
    driver_name: String,

    hooks: Option<Box<dyn Hooks>>,
    recorder: Option<Recorder>,
    destination: Destination,
    onlooker: Option<Onlooker>,
}

impl Seat {
    /// Plans the race, and gives the handle of the setup for the game to own.
    ///
    /// # Safety
    /// `car_params` must be null or the game's handle of the car's figures.
    pub unsafe fn new(
        connection: Connection,
        track: Lent,
        car_params: Lent,
        race: Lent,
    ) -> Result<(Seat, *mut c_void), String> {
        let Connection { game, library, .. } = connection;
        let slots = roster::current(game, library.name());
        let slot = slots.into_iter().find(|slot| slot.index == connection.slot);
        let slot = slot.ok_or("the list of drivers has no such slot")?;
        let mut survey = Survey::take(game, track, race)?;
        let functions = Functions::find()?;
        // SAFETY: the caller vouches for the car's handle, and a whole lap for the track's.
        let [car_params, track_params] = [car_params.address(), survey.params]
            .map(|address| unsafe { functions.handle(address) });
        let car = car_params.ok_or("the game gave it no car")?.car(&slot.car)?;
        survey.layout.grid = track_params.map(track::grid).unwrap_or_default();
        let copy = Track::try_from(survey.layout).map_err(|cause| format!("the track: {cause}"))?;

        let hooks = library.hooks(game, connection.slot);
        hooks.as_ref().inspect(|hooks| hooks.on_new_track(&copy, &car));
        let level = slot.level.as_ref().and_then(|name| game.level_named(name));
        let weather = survey.candidates.iter().find_map(|candidate| candidate.weather);
        let mut conditions =
            game.conditions(level.unwrap_or_default(), weather.unwrap_or_default());
        if functions.are_early() {
            conditions.model = Model::EarlySimuv2;
        }
        let (tuning, sections) = settings::tuning(game, library, &slot, &car, copy.name());
        let mut briefing =
            Briefing { tuning, conditions, event: survey.event, track: Arc::new(copy), car };
        briefing.tuning.take_seed(library.seed(), connection.slot as usize);
        briefing.tuning.remembered_pace = rival::recall_pace(game, &briefing, &slot.name);
        let occupant = library.hire(Terms {
            driver_name: &slot.name,
            briefing: briefing.clone(),
            sections,
            hooks: hooks.as_deref(),
        })?;
        let keeps_stock_setup = hooks.as_ref().is_some_and(|it| it.keeps_stock_setup());
        let setup = match occupant.setup() {
            Some(setup) if !keeps_stock_setup => functions.setup(setup, &briefing.car),
            _ => std::ptr::null_mut(),
        };
        let destination = destination(game, library);
        // The race goes on without a recording that cannot be made.
        let recorder =
            Recorder::start(&destination, &briefing, connection.slot as usize, &slot.name);
        let seat = Seat {
            recorder: recorder.inspect_err(|error| log::warn!("{error}")).ok().flatten(),
            destination,
            onlooker: None,
            rival: None,
            driver_name: slot.name,
            connection,
            briefing,
            occupant,
            first_box: survey.first_box,
            candidates: survey.candidates,
            release: None,
            has_found_controls: false,
            others: Vec::new(),

            hooks,
        };
        Ok((seat, setup))
    }

    pub fn connection(&self) -> Connection {
        self.connection
    }

    /// Settles which release the game is, now that the car exists.
    pub fn take_car(&mut self, car: Lent, race: Lent) -> Result<(), String> {
        (self.release, self.has_found_controls) = (None, false);
        let memory = Readable::during(car)?;
        let expected = Expected {
            address: car.address(),
            callbacks: self.connection.callbacks,
            figures: &self.briefing.car,
            lap_length: self.briefing.track.length(),
        };
        // Smallest first, so that no more is read than the car holds.
        self.candidates.sort_by_key(|candidate| candidate.release.layout.car_size);
        let fitting =
            self.candidates.iter().find(|it| it.release.fits(&memory, &expected, race.address()));
        let Candidate { release, weather } = *fitting.ok_or(UNKNOWN)?;
        log::info!("the game has the layout {}", release.name);

        let at = &release.layout;
        let block = memory.block(car.address(), at.car_size).ok_or(UNKNOWN)?;
        let level = block.get(at.car_level);
        self.onlooker = Some(Onlooker::joined_by(block.get(at.car_index) as usize));
        let game = self.connection.game;
        // A panic, like an error, leaves the driver with the plan that it had.
        guard(|| {
            self.hooks.as_ref().inspect(|hooks| hooks.on_planning());
            let (level, weather) = (game.level(level), weather.unwrap_or_default());
            self.occupant.start(Conditions { level, weather, ..self.briefing.conditions });
        });
        self.release = Some(release);
        Ok(())
    }

    /// Looks for the driver that is to be matched. It may have to plan a lap in that driver's car.
    ///
    /// # Safety
    /// As for [`Seat::drive`].
    pub unsafe fn meet_rival(&mut self, car: Lent, race: Lent) {
        // SAFETY: the caller vouches for the addresses, and `take_car` for the release.
        let opened =
            self.release.and_then(|it| unsafe { RaceCar::new(car, it).zip(Race::new(race, it)) });
        let found = opened.and_then(|(car, race)| rival::find(&self.briefing, car, race));
        self.rival = found.map(RaceCar::index);
        let Some(model) = found.map(RaceCar::model).filter(|it| *it != self.briefing.car.name)
        else {
            return;
        };
        let figures = rival::read_car(self.connection.game, &model);
        if let Err(cause) = figures.and_then(|car| self.occupant.match_class(&car)) {
            log::warn!("{} takes {model} for a car of its own class: {cause}", self.driver_name);
        }
    }

    /// # Safety
    /// The addresses must be those of this seat's car and of the running race.
    pub unsafe fn drive(&mut self, car: Lent, race: Lent) {
        if !self.has_found_controls {
            // SAFETY: as the caller promises.
            unsafe { self.find_controls(car) };
        }
        // SAFETY: as the caller promises.
        let Some((car, race)) = (unsafe { self.open(car, race) }) else { return };
        let view = race.view(car, self.first_box, &mut self.others);
        if let Some(rival) = self.rival {
            self.occupant.match_with(rival);
        }
        if let Some(onlooker) = self.onlooker.as_ref().filter(|_| self.recorder.is_some()) {
            onlooker.watch(race, &self.destination, &self.briefing, self.first_box);
        }
        let scripted = self.hooks.as_mut().and_then(|hooks| hooks.on_tick(race, &view));
        let controls = scripted.unwrap_or_else(|| self.occupant.drive(&view));
        match (&mut self.recorder, self.occupant.driver()) {
            (Some(recorder), Some(driver)) => recorder.record(&view, driver, &controls),
            (Some(recorder), None) => recorder.record_other(&view, &controls),
            (None, _) => {}
        }
        if let Some((hooks, driver)) = self.hooks.as_ref().zip(self.occupant.driver()) {
            hooks.on_answer(car.index(), driver, &view, &controls);
        }
        car.set_controls(controls);
    }

    /// Brakes for this tick, and resets the driver, whose state can no longer be trusted.
    ///
    /// # Safety
    /// As for [`Seat::drive`].
    pub unsafe fn get_over_panic(&mut self, car: Lent, race: Lent) {
        // SAFETY: as the caller promises.
        let Some((car, _)) = (unsafe { self.open(car, race) }) else { return };
        car.set_controls(Controls::PARKED);
        self.occupant.reset();
    }

    /// # Safety
    /// As for [`Seat::drive`].
    pub unsafe fn order_service(&mut self, car: Lent, race: Lent) {
        // SAFETY: as the caller promises.
        let Some((car, race)) = (unsafe { self.open(car, race) }) else { return };
        // Should the driver panic, the orders of its last stop must not stand.
        car.set_service(Service::default());
        let view = race.view(car, self.first_box, &mut self.others);
        car.set_service(self.occupant.pit_service(&view));
    }

    /// # Safety
    /// The race must still exist.
    pub unsafe fn leave(&mut self) {
        (self.recorder, self.onlooker) = (None, None);
        if let Some(driver) = self.occupant.driver() {
            rival::remember_pace(self.connection.game, &self.briefing, driver);
            driver.pace_warning().inspect(|warning| log::warn!("{} {warning}", self.driver_name));
        }
        // SAFETY: as the caller promises.
        self.hooks.as_ref().inspect(|hooks| unsafe { hooks.on_shutdown() });
    }

    /// # Safety
    /// As for [`Seat::drive`].
    unsafe fn find_controls(&mut self, car: Lent) {
        // SAFETY: the caller vouches for the address, and `take_car` for the size.
        let Some(car) = self.release.and_then(|it| unsafe { RaceCar::new(car, it) }) else {
            return;
        };
        self.has_found_controls = car.release().finds_brake_on(*car.block());
        if self.has_found_controls {
            self.hooks.as_ref().inspect(|hooks| hooks.on_grid(car.release()));
        } else {
            log::error!("the driver in slot {} will not drive: {UNKNOWN}", self.connection.slot);
            self.release = None;
        }
    }

    /// # Safety
    /// As for [`Seat::drive`].
    unsafe fn open<'a>(&self, car: Lent<'a>, race: Lent<'a>) -> Option<(RaceCar<'a>, Race<'a>)> {
        let release = self.release.filter(|_| self.has_found_controls)?;
        // SAFETY: the caller vouches for the addresses, and `take_car` for the release.
        unsafe { Some((RaceCar::new(car, release)?, Race::new(race, release)?)) }
    }
}

fn destination(game: Game, library: &dyn Library) -> Destination {
    let for_players = || Destination { names_driver: true, ..Destination::default() };
    let mut destination = library.telemetry().unwrap_or_else(for_players);
    let [_, user_folder] = game.folders();
    destination.folder.get_or_insert(user_folder.join(telemetry::FOLDER));
    destination
}
