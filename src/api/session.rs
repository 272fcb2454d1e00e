//! A race that its user steps.

use std::fmt;
use std::sync::Arc;

use super::error::Error;
use super::expert::Expert;
use super::finish::Finish;
use super::gearbox::Gearbox;
use super::settings::Settings;
use super::start::Start;
use super::view::{Controls, View};
use crate::car::{self, Spec};
use crate::driver::Driver;
use crate::mishap::{self, Placing};
use crate::physics::Vehicle;
use crate::scr::{Instruments, Sensors};
use crate::sim::{Race, Seat, Timing};

/// The user's car among the entrants. The opponents follow it, and then any parked car.
const OWN: usize = 0;
/// It gets this multiple of the fuel that unstuck takes, since it may start far from the line, and
/// be driven wastefully.
const FUEL_ALLOWANCE: f32 = 2.0;
/// Away from the grid, opponents start this many metres apart, within this share of the lap.
const SPACING: f32 = 25.0;
const LONGEST_FIELD: f32 = 0.45;

/// A race in the offline model that you step, in one car among unstuck's.
///
/// Planning makes [`Session::new`] slow; all else is quick. A clone goes on from the same moment,
/// so a search can branch from it. The car makes no pit stops, and no lap takes too long.
///
/// ```
/// use unstuck::{Session, Settings, Start};
///
/// let mut session = Session::new(&Settings::default())?;
/// session.reset(&Start::RandomMishap, 7)?;
/// while !session.has_recovered() && session.view().time() < 60.0 {
///     let controls = session.expert();
///     session.step(controls);
/// }
/// assert!(session.sensors().track_pos.abs() < 1.0);
/// # Ok::<(), unstuck::Error>(())
/// ```
#[derive(Clone)]
pub struct Session {
    now: Moment,
    /// As the race starts, with every car on the grid.
    green_light: Arc<Moment>,
    spec: Arc<Spec>,
    is_noisy: bool,
}

/// All that a step may change.
#[derive(Clone)]
struct Moment {
    race: Race<Seat>,
    expert: Expert,
    gearbox: Option<Gearbox>,
    instruments: Instruments,
    /// From the start line, in metres.
    started_at: f32,
}

impl Session {
    /// The time that one step covers, in seconds.
    pub const STEP: f32 = 0.02;

    /// Plans the race, and puts the cars on the grid.
    pub fn new(settings: &Settings) -> Result<Session, Error> {
        let [own, theirs] = settings.briefings().map_err(Error::with_causes)?;
        let mut race = Race::new(Arc::clone(&own.track), own.event);
        race.event.rules.grace = f32::INFINITY;
        race.has_even_ticks = true;
        let is_alike = own.tuning == theirs.tuning;
        let driver = Driver::new(own).map_err(Error)?;
        let spec = driver.spec();
        race.enter_on_grid(Seat::Held(car::Controls::PARKED), driver.spec(), settings.opponents);
        race.entrants[OWN].pits.own_box = None;
        if !settings.stock_setup {
            race.entrants[OWN].vehicle.fuel = spec.tank.min(FUEL_ALLOWANCE * spec.starting_fuel);
        }
        if settings.opponents > 0 {
            let rival =
                if is_alike { driver.clone() } else { Driver::new(theirs).map_err(Error)? };
            for position in 0..settings.opponents {
                race.enter_on_grid(Seat::Ours(rival.clone().into()), rival.spec(), position);
            }
        }
        let mut expert = Expert::new(driver);
        while race.time() < 0.0 {
            race.entrants[OWN].pilot = Seat::Held(expert.ask(race.view(OWN, Session::STEP)));
            race.tick();
        }
        let mut instruments = Instruments::new(&race.track);
        instruments.rays = settings.rays;
        let gearbox = settings.automatic.then(Gearbox::default);
        let now = Moment { race, expert, gearbox, instruments, started_at: 0.0 };
        let mut session =
            Session { green_light: Arc::new(now.clone()), now, spec, is_noisy: settings.noisy };
        session.reset(&Start::Grid, 0)?;
        Ok(session)
    }

    /// Begins again at time 0. The same start, seed and controls give the same race.
    /// After an error the session is as it was.
    pub fn reset(&mut self, start: &Start, seed: u64) -> Result<(), Error> {
        let mut dice = fastrand::Rng::with_seed(seed);
        let placings = start.placings(&self.now.race.track, self.spec.size, &mut dice);
        let placings = placings.map_err(Error::with_causes)?;
        self.now = Moment::clone(&self.green_light);
        if let [own, parked @ ..] = &placings[..] {
            self.leave_the_grid(*own, parked);
        }
        let Moment { race, instruments, started_at, .. } = &mut self.now;
        *started_at = race.track.distance(race.entrants[OWN].vehicle.place());
        instruments.zero(race, OWN, self.is_noisy.then(|| dice.u64(..)));
        Ok(())
    }

    /// Holds the controls for one [`Session::STEP`].
    pub fn step(&mut self, controls: Controls) {
        let Moment { race, gearbox, .. } = &mut self.now;
        let mut controls = controls.inner();
        if let Some(gearbox) = gearbox {
            let car = race.entrants[OWN].vehicle.state(&race.track);
            controls = gearbox.work(&self.spec, &car, controls, Session::STEP);
        }
        race.entrants[OWN].pilot = Seat::Held(controls);
        race.tick();
    }

    /// What unstuck would do now, wherever the car is. Asking changes nothing in the race.
    ///
    /// It remembers what it saw when it was asked before, as it needs to in getting out of a mishap.
    /// After a fifth of a second without a question it starts afresh.
    pub fn expert(&mut self) -> Controls {
        let Moment { race, expert, gearbox, .. } = &mut self.now;
        let car::Controls { steer, mut throttle, brake, clutch, gear, .. } =
            expert.ask(race.view(OWN, Session::STEP));
        if gearbox.is_some() && gear < 0 {
            throttle = -throttle;
        }
        Controls { steer, throttle, brake, clutch, gear }
    }

    /// The car, the road and the other cars, as a [`Pilot`](crate::Pilot) sees them.
    pub fn view(&mut self) -> View<'_> {
        let track = &self.green_light.race.track;
        View::new(self.now.race.view(OWN, Session::STEP), track, &self.spec)
    }

    /// Reads SCR's sensors. Each reading has noise of its own, if there is any.
    pub fn sensors(&mut self) -> Sensors {
        self.now.instruments.read(&self.now.race, OWN)
    }

    /// Whether the car has taken the flag, or is out of the race.
    pub fn is_over(&self) -> bool {
        self.now.race.entrants[OWN].timing.outcome.is_some()
    }

    /// Whether the car drives down the road, 50 m beyond where it started: the end of a mishap.
    pub fn has_recovered(&self) -> bool {
        let Moment { race, started_at, .. } = &self.now;
        let car = race.entrants[OWN].vehicle.state(&race.track);
        mishap::has_recovered(&race.track, &car, *started_at)
    }

    /// How the car's race has gone so far.
    pub fn result(&self) -> Finish {
        Finish::of(&self.now.race, OWN)
    }

    fn leave_the_grid(&mut self, own: Placing, parked: &[Placing]) {
        let Moment { race, expert, .. } = &mut self.now;
        let (track, count) = (Arc::clone(&race.track), race.entrants.len());
        let put = |vehicle: &mut Vehicle, Placing { place, angle, speed }| {
            vehicle.put(&track, place, angle, speed);
        };
        put(&mut race.entrants[OWN].vehicle, own);
        expert.forget();
        // Every car counts its laps from here, even one that starts beyond the line.
        let timing = Timing::new(&race.entrants[OWN].vehicle, &track);
        let spacing = SPACING.min(LONGEST_FIELD * track.length() / count as f32);
        for (index, entrant) in race.entrants.iter_mut().enumerate() {
            if let Seat::Ours(driver) = &mut entrant.pilot {
                driver.reset();
                let ahead = spacing * (count - index) as f32;
                let place = track.place(track.distance(own.place) + ahead, 0.0);
                put(&mut entrant.vehicle, Placing { place, angle: 0.0, speed: own.speed.max(0.0) });
            }
            entrant.timing = timing.clone();
            entrant.timing.observe(&entrant.vehicle, &track, &race.event, 0.0, false);
        }
        for &Placing { place, angle, .. } in parked {
            let vehicle = Vehicle::new(Arc::clone(&self.spec), &track, place, angle);
            race.enter_at(Seat::Held(car::Controls::PARKED), vehicle);
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        let race = &self.now.race;
        let mut session = text.debug_struct("Session");
        session.field("track", &race.track.name()).field("time", &race.time());
        session.finish_non_exhaustive()
    }
}
