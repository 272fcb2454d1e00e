//! One of our cars in one race, from the choice of its setup to the flag.

use std::ffi::c_void;
use std::sync::Arc;

use super::handle::Functions;
use super::job::{self, Job, Task};
use super::memory::{Address, Readable};
use super::race::{self, Race, RaceCar};
use super::release::{Expected, Release, UNKNOWN, known_releases};
use super::watch::Watch;
use super::{Game, roster, settings, track};
use crate::car::{Controls, Level};
use crate::driver::{Briefing, Driver, Event, OtherCar, Service, View};
use crate::recording::Recorded;
use crate::telemetry::{self, Recorder};
use crate::track::Track;

/// How often a driver that has panicked is replaced by a fresh one, which may take seconds.
const MOST_FRESH_DRIVERS: u32 = 3;

/// What is known of a slot before it has a track.
#[derive(Clone, Copy)]
pub struct Connection {
    pub game: Game,
    pub slot: i32,
    /// The table of callbacks that the game had us fill.
    pub callbacks: Address,
}

pub struct Seat {
    connection: Connection,
    briefing: Briefing,
    driver: Driver,
    track: Address,
    first_box: Address,
    /// The releases that have made sense of the track.
    candidates: Vec<&'static Release>,
    /// The one that has made sense of the car too. Without it, nothing is written to the game.
    release: Option<&'static Release>,
    others: Vec<OtherCar>,
    fresh_drivers: u32,
    job: Option<Job>,
    trace: String,
    watch: Watch,
    recorder: Option<Recorder>,
}

/// What the releases that can read the track make of it.
struct Reading {
    candidates: Vec<&'static Release>,
    layout: crate::track::Layout,
    event: Event,
    rain: Option<f32>,
    params: Address,
    first_box: Address,
}

impl Seat {
    /// Plans the race, and gives the handle of the setup for the game to own.
    ///
    /// # Safety
    /// `car_params` must be null or the game's handle of the car's figures.
    pub unsafe fn new(
        connection: Connection,
        track: Address,
        car_params: *mut c_void,
        race: Address,
    ) -> Result<(Seat, *mut c_void), String> {
        let game = connection.game;
        let slot = roster::current(game).into_iter().find(|slot| slot.index == connection.slot);
        let slot = slot.ok_or("the list of drivers has no such slot")?;
        let mut reading = read_track(game, track, race)?;
        let functions = Functions::find()?;
        // SAFETY: the caller vouches for the car's handle, and a whole lap for the track's.
        let [car_params, track_params] =
            [car_params, reading.params.pointer()].map(|raw| unsafe { functions.handle(raw) });
        let car = car_params.ok_or("the game gave it no car")?.car(&slot.car)?;
        reading.layout.grid = track_params.map(track::grid).unwrap_or_default();
        let copy =
            Track::try_from(reading.layout).map_err(|cause| format!("the track: {cause}"))?;

        let job = Job::current();
        if let Some(job @ Job { task: Task::Record, .. }) = &job {
            job.deliver(job::TRACK, copy.to_recording());
            job.deliver(job::CAR, car.to_recording());
            job.end_game();
        }
        let level = slot.level.as_ref().and_then(|name| game.level_named(name));
        let level = level.unwrap_or(game.level_number(Level::default()));
        let briefing = Briefing {
            tuning: settings::tuning(game, &game.folders(), &slot, &car, copy.name()),
            conditions: game.conditions(level, reading.rain.unwrap_or(0.0)),
            event: reading.event,
            track: Arc::new(copy),
            car,
        };
        log::info!(
            "{} drives at a pace of {:.1} %",
            slot.name,
            100.0 * briefing.tuning.driver.pace
        );
        let driver = Driver::new(briefing.clone())?;
        let setup = match job {
            Some(Job { task: Task::Trace(_), .. }) => std::ptr::null_mut(),
            _ => functions.setup(driver.setup(), &briefing.car),
        };
        let seat = Seat {
            recorder: start_recorder(connection, job.as_ref(), &briefing),
            connection,
            briefing,
            driver,
            track,
            first_box: reading.first_box,
            candidates: reading.candidates,
            release: None,
            others: Vec::new(),
            fresh_drivers: 0,
            job,
            trace: String::new(),
            watch: Watch::default(),
        };
        Ok((seat, setup))
    }

    pub fn connection(&self) -> Connection {
        self.connection
    }

    /// Settles which release the game is, now that the car exists.
    pub fn take_car(&mut self, car: Address, race: Address) -> Result<(), String> {
        self.release = None;
        let memory = readable()?;
        let expected = Expected {
            address: car,
            callbacks: self.connection.callbacks,
            figures: &self.briefing.car,
            lap_length: self.briefing.track.length(),
        };
        // Smallest first, so that no more is read than the car holds.
        self.candidates.sort_by_key(|release| release.layout.car_size);
        let release = self.candidates.iter().find(|release| release.fits(&memory, &expected, race));
        let release = *release.ok_or(UNKNOWN)?;
        log::info!("the game has the layout {}", release.name);
        if let Some(job @ Job { task: Task::Identify, .. }) = &self.job {
            job.deliver(job::LAYOUT, Ok(release.name.into()));
            job.end_game();
        }

        let at = &release.layout;
        let level = memory.block(car, at.car_size).ok_or(UNKNOWN)?.get(at.car_level);
        let rain = track::Reader::new(&memory, at, self.track).and_then(|track| track.rain());
        self.driver.start(self.connection.game.conditions(level, rain.unwrap_or(0.0)));
        self.release = Some(release);
        Ok(())
    }

    /// # Safety
    /// The addresses must be those of this seat's car and of the running race.
    pub unsafe fn drive(&mut self, car: Address, race: Address) {
        // SAFETY: as the caller promises.
        let Some((car, race)) = (unsafe { self.open(car, race) }) else { return };
        let view = view(car, race, self.first_box, &mut self.others);
        let mut answer = || {
            let controls = self.driver.drive(&view);
            if let Some(recorder) = &mut self.recorder {
                recorder.record(&view, &self.driver, &controls);
            }
            controls
        };
        let Some(job) = &mut self.job else { return car.set_controls(answer()) };
        if self.connection.game == Game::SpeedDreams {
            // No steward runs there. Without graphics, nothing clears these flags.
            self.watch.observe(race, |car| car.block.get(car.release.layout.car_collisions));
        }
        car.set_controls(match &job.task {
            Task::Trace(script) => script.play(&view, &mut self.trace).unwrap_or_else(|| {
                job.deliver(job::TRACE, Ok(self.trace.clone().into_bytes()));
                job.end_game()
            }),
            &Task::PanicAt(time) if view.time >= time => {
                job.task = Task::Race;
                panic!("a drill, as the job asked");
            }
            _ => answer(),
        });
    }

    /// Brakes for this tick, and replaces the driver, whose state can no longer be trusted.
    ///
    /// # Safety
    /// As for [`Seat::drive`].
    pub unsafe fn get_over_panic(&mut self, car: Address, race: Address) {
        // SAFETY: as the caller promises.
        let Some((car, _)) = (unsafe { self.open(car, race) }) else { return };
        car.set_controls(Controls::PARKED);
        if self.fresh_drivers < MOST_FRESH_DRIVERS {
            self.fresh_drivers += 1;
            if let Ok(driver) = Driver::new(self.briefing.clone()) {
                self.driver = driver;
                let level = car.block.get(car.release.layout.car_level);
                let rain = self.briefing.conditions.rain;
                self.driver.start(self.connection.game.conditions(level, rain));
            }
        }
    }

    /// # Safety
    /// As for [`Seat::drive`].
    pub unsafe fn order_service(&mut self, car: Address, race: Address) {
        // SAFETY: as the caller promises.
        let Some((car, race)) = (unsafe { self.open(car, race) }) else { return };
        // Should the driver panic, the orders of its last stop must not stand.
        car.set_service(Service::default());
        car.set_service(self.driver.pit_service(&view(
            car,
            race,
            self.first_box,
            &mut self.others,
        )));
    }

    pub fn leave(&mut self) {
        self.recorder = None;
        if let (Some(job), Game::SpeedDreams) = (&self.job, self.connection.game) {
            self.watch.deliver(job);
        }
    }

    /// # Safety
    /// As for [`Seat::drive`].
    unsafe fn open(&self, car: Address, race: Address) -> Option<(RaceCar, Race)> {
        // SAFETY: the caller vouches for the addresses, and `take_car` for the release.
        unsafe { Some((RaceCar::new(car, self.release?)?, Race::new(race, self.release?)?)) }
    }
}

fn view(car: RaceCar, race: Race, first_box: Address, others: &mut Vec<OtherCar>) -> View<'_> {
    others.clear();
    others.extend(race.others(car));
    let (time, dt) = (race.time(), race.dt());
    View { time, dt, car: car.state(), standing: car.standing(first_box), others }
}

/// The race goes on without a recording that cannot be made.
fn start_recorder(seat: Connection, job: Option<&Job>, briefing: &Briefing) -> Option<Recorder> {
    let mut destination = job.map(|job| job.telemetry.clone()).unwrap_or_default();
    destination.file = destination.file.filter(|_| seat.slot == 0);
    let [_, user_folder] = seat.game.folders();
    destination.folder.get_or_insert(user_folder.join(telemetry::FOLDER));
    Recorder::start(&destination, briefing).inspect_err(|error| log::warn!("{error}")).ok()?
}

fn readable() -> Result<Readable, String> {
    Readable::now().map_err(|error| format!("cannot read /proc/self/maps: {error}"))
}

fn read_track(game: Game, track: Address, race: Address) -> Result<Reading, String> {
    let memory = readable()?;
    let readings = known_releases(game).filter_map(|release| {
        let at = &release.layout;
        let mut reader = track::Reader::new(&memory, at, track)?;
        Some(Reading {
            candidates: vec![release],
            layout: reader.layout()?,
            event: race::event(memory.block(race, at.race_size)?, at)?,
            rain: reader.rain(),
            params: reader.params(),
            first_box: reader.first_box(),
        })
    });
    let agreed = readings.reduce(|mut first, other| {
        if other.layout == first.layout {
            first.candidates.extend(other.candidates);
            first.rain = first.rain.or(other.rain);
        }
        first
    });
    Ok(agreed.ok_or(UNKNOWN)?)
}
