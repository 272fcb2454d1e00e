//! A race in which one car or several are stepped from outside.

use std::sync::Arc;

use fastrand::Rng;

use super::error::Error;
use super::expert::Expert;
use super::factors::Factors;
use super::finish::Finish;
use super::gearbox::Gearbox;
use super::reading::{Exit, Motion, Reading, Report};
use super::settings::Settings;
use super::start::Start;
use super::venue::Venue;
use crate::car::{self, Spec};
use crate::driver::{Driver, Notebook};
use crate::geometry::lerp;
use crate::mishap::{self, Placing};
use crate::physics::Vehicle;
use crate::pilot::{Controls, View};
use crate::scr::{Instruments, Sensors};
use crate::sight::Sight;
use crate::sim::{Outcome, Race, Seat, Timing};

/// In seconds.
pub const TICK: f32 = 0.02;
const MOST_LEARNERS: u32 = 40;
/// A learner gets this multiple of the fuel that unstuck takes, since it may start far from the
/// line, and drive wastefully.
const FUEL_ALLOWANCE: f32 = 2.0;
/// Away from the grid, cars start this many metres apart, within this share of the lap.
const SPACING: f32 = 25.0;
const LONGEST_FIELD: f32 = 0.45;
/// On a shuffled grid a car stands up to this far from its mark: in metres, and in radians.
const GRID_SHIFT: f32 = 0.5;
const GRID_TURN: f32 = 0.03;

/// The learners are the first entrants. The opponents follow them, and then any parked car.
#[derive(Clone)]
pub struct Arena {
    now: Moment,
    start: Arc<GreenLight>,
}

/// What all episodes share.
struct GreenLight {
    /// As the race starts, with every car on the grid.
    moment: Moment,
    venue: Arc<Venue>,
    /// One for each pace that an opponent may have.
    rivals: Vec<Driver>,
    is_noisy: bool,
}

/// All that a step may change.
#[derive(Clone)]
struct Moment {
    race: Race<Seat>,
    learners: Vec<Learner>,
}

#[derive(Clone)]
struct Learner {
    expert: Expert,
    gearbox: Option<Gearbox>,
    instruments: Instruments,
    motion: Motion,
    /// From the start line, in metres.
    started_at: f32,
}

impl Arena {
    /// Plans the race, and puts the cars on the grid. At a reset each opponent draws one of `paces`.
    pub fn new(settings: &Settings, learners: u32, paces: &[f32]) -> Result<Arena, Error> {
        if !(1..=MOST_LEARNERS).contains(&learners) {
            return Err(Error(format!("learners is {learners}, and must be 1 to {MOST_LEARNERS}")));
        }
        let (own, mut theirs) = settings.briefings(paces).map_err(Error::with_causes)?;
        let mut race = Race::new(Arc::clone(&own.track), own.event);
        race.event.rules.grace = f32::INFINITY;
        race.has_even_ticks = true;
        let notebook = Notebook::default();
        let driver = Driver::sharing(own, &notebook).map_err(Error)?;
        let spec = driver.spec();
        for position in settings.opponents..settings.opponents + learners {
            race.enter_on_grid(Seat::Held(car::Controls::PARKED), driver.spec(), position);
        }
        for entrant in &mut race.entrants {
            entrant.pits.own_box = None;
            if !settings.stock_setup {
                entrant.vehicle.fuel = spec.tank.min(FUEL_ALLOWANCE * spec.starting_fuel);
            }
        }
        theirs.retain(|_| settings.opponents > 0);
        let rivals = theirs.into_iter().map(|briefing| Driver::sharing(briefing, &notebook));
        let rivals: Vec<Driver> = rivals.collect::<Result<_, _>>().map_err(Error)?;
        for position in 0..settings.opponents {
            race.enter_on_grid(Seat::Ours(rivals[0].clone().into()), rivals[0].spec(), position);
        }
        let mut instruments = Instruments::new(&race.track);
        instruments.rays = settings.rays;
        let learner = Learner {
            expert: Expert::new(driver),
            gearbox: settings.automatic.then(Gearbox::default),
            instruments,
            motion: Motion::default(),
            started_at: 0.0,
        };
        let venue = Arc::new(Venue::new(Arc::clone(&race.track), spec));
        let mut now = Moment { race, learners: vec![learner; learners as usize] };
        now.count_down();
        let start = GreenLight { moment: now.clone(), venue, rivals, is_noisy: settings.noisy };
        let mut arena = Arena { now, start: Arc::new(start) };
        arena.reset(&Start::Grid, 0)?;
        Ok(arena)
    }

    pub fn venue(&self) -> &Arc<Venue> {
        &self.start.venue
    }

    /// Begins again at time 0. The start is the first learner's, and all other cars are ahead of it.
    /// After an error nothing has changed.
    pub fn reset(&mut self, start: &Start, seed: u64) -> Result<(), Error> {
        let (mut dice, Venue { track, spec, .. }) = (Rng::with_seed(seed), &*self.start.venue);
        let placings = start.placings(track, spec.size, &mut dice).map_err(Error::with_causes)?;
        self.now = self.start.moment.clone();
        if let [first, parked @ ..] = &placings[..] {
            self.now.leave_the_grid(*first, parked, spec);
        }
        self.begin(dice);
        Ok(())
    }

    /// Begins again on the grid, in an order that the seed chooses and a little off the marks.
    pub fn reset_shuffled(&mut self, seed: u64) {
        let mut dice = Rng::with_seed(seed);
        self.now = self.start.moment.clone();
        self.now.shuffle_the_grid(&mut dice);
        self.begin(dice);
    }

    /// Changes a learner's car until the next reset. Its expert is not told.
    pub fn vary(&mut self, learner: usize, factors: Factors) {
        let spec = Arc::new(factors.applied_to(&self.start.venue.spec));
        self.now.race.entrants[learner].vehicle.refit(spec);
    }

    /// Sets a learner's controls for the next tick.
    pub fn hold(&mut self, learner: usize, controls: Controls) {
        let Moment { race, learners } = &mut self.now;
        let mut controls = car::Controls { wants_pit: false, ..controls.inner() };
        if let Some(gearbox) = &mut learners[learner].gearbox {
            let car = race.entrants[learner].vehicle.state(&race.track);
            controls = gearbox.work(&self.start.venue.spec, &car, controls, TICK);
        }
        race.entrants[learner].pilot = Seat::Held(controls);
    }

    pub fn tick(&mut self) {
        let Moment { race, learners } = &mut self.now;
        race.tick();
        for (learner, it) in learners.iter_mut().zip(&race.entrants) {
            learner.motion.follow(
                it.vehicle.spec(),
                it.vehicle.velocity(),
                it.controls.steer,
                TICK,
            );
        }
    }

    /// A learner drives no more. Its car is taken away, or after the flag driven on by its expert.
    pub fn dismiss(&mut self, learner: usize) {
        let entrant = &mut self.now.race.entrants[learner];
        entrant.timing.outcome.get_or_insert(Outcome::Eliminated);
        entrant.pilot = Seat::Ours(self.now.learners[learner].expert.driver().into());
    }

    /// With an automatic gearbox, a negative throttle stands for reverse.
    pub fn expert(&mut self, learner: usize) -> Controls {
        let Learner { expert, gearbox, .. } = &mut self.now.learners[learner];
        let car::Controls { steer, mut throttle, brake, clutch, gear, .. } =
            expert.ask(self.now.race.view(learner, TICK));
        if gearbox.is_some() && gear < 0 {
            throttle = -throttle;
        }
        Controls { steer, throttle, brake, clutch, gear, ..Controls::default() }
    }

    pub fn view(&mut self, learner: usize) -> View<'_> {
        let Venue { track, spec, .. } = &*self.start.venue;
        View::new(self.now.race.view(learner, TICK), track, spec)
    }

    /// Forwards, in m/s.
    pub fn speed(&self, learner: usize) -> f32 {
        let race = &self.now.race;
        race.entrants[learner].vehicle.state(&race.track).velocity.x
    }

    /// Each reading has noise of its own, if there is any.
    pub fn read(&mut self, learner: usize) -> Reading {
        let (sensors, Moment { race, learners }) = (self.sensors(learner), &self.now);
        let exit = race.entrants[learner].timing.outcome.map(|outcome| match outcome {
            Outcome::Finished => Exit::Finished,
            Outcome::Wrecked => Exit::Wrecked,
            Outcome::OutOfFuel => Exit::OutOfFuel,
            Outcome::Eliminated => Exit::Eliminated,
        });
        let Finish { laps, best_lap_s, .. } = Finish::of(race, learner);
        let report = Report { time: race.time(), sensors, laps, best_lap_s, exit };
        let car = race.entrants[learner].vehicle.state(&race.track);
        let Learner { motion, started_at, .. } = &learners[learner];
        let (spec, sight) = (&self.start.venue.spec, Sight::of(race, learner));
        Reading::new(&race.track, spec, report, &car, motion, *started_at, sight)
    }

    pub(super) fn sensors(&mut self, learner: usize) -> Sensors {
        self.now.learners[learner].instruments.read(&self.now.race, learner)
    }

    pub(super) fn has_recovered(&self, learner: usize) -> bool {
        let Moment { race, learners } = &self.now;
        let car = race.entrants[learner].vehicle.state(&race.track);
        mishap::has_recovered(&race.track, &car, learners[learner].started_at)
    }

    pub(super) fn race(&self) -> &Race<Seat> {
        &self.now.race
    }

    /// With the cars in their places.
    fn begin(&mut self, mut dice: Rng) {
        let (Moment { race, learners }, start) = (&mut self.now, &self.start);
        for (index, learner) in learners.iter_mut().enumerate() {
            let vehicle = &race.entrants[index].vehicle;
            learner.started_at = race.track.distance(vehicle.place());
            learner.motion = Motion::at(vehicle.velocity());
            learner.instruments.zero(race, index, start.is_noisy.then(|| dice.u64(..)));
        }
        for entrant in race.entrants.iter_mut().filter(|_| start.rivals.len() > 1) {
            if let Seat::Ours(driver) = &mut entrant.pilot {
                **driver = start.rivals[dice.u32(..start.rivals.len() as u32) as usize].clone();
            }
        }
    }
}

impl Moment {
    fn count_down(&mut self) {
        let Moment { race, learners } = self;
        while race.time() < 0.0 {
            for (index, Learner { expert, .. }) in learners.iter_mut().enumerate() {
                race.entrants[index].pilot = Seat::Held(expert.ask(race.view(index, TICK)));
            }
            race.tick();
        }
    }

    fn leave_the_grid(&mut self, first: Placing, parked: &[Placing], spec: &Arc<Spec>) {
        let (track, count) = (Arc::clone(&self.race.track), self.race.entrants.len());
        let learners = self.learners.len();
        let spacing = SPACING.min(LONGEST_FIELD * track.length() / count as f32);
        let ahead = |index: usize| {
            let rank = if index < learners { index } else { count + learners - 1 - index };
            let place = track.place(track.distance(first.place) + spacing * rank as f32, 0.0);
            Placing { place, angle: 0.0, speed: first.speed.max(0.0) }
        };
        self.place_cars([first].into_iter().chain((1..count).map(ahead)));
        // Every car counts its laps from here, even one that starts beyond the line.
        let race = &mut self.race;
        let timing = Timing::new(&race.entrants[0].vehicle, &track);
        for entrant in &mut race.entrants {
            entrant.timing = timing.clone();
            entrant.timing.observe(&entrant.vehicle, &track, &race.event, 0.0, false);
        }
        for &Placing { place, angle, .. } in parked {
            let vehicle = Vehicle::new(Arc::clone(spec), &track, place, angle);
            race.enter_at(Seat::Held(car::Controls::PARKED), vehicle);
        }
    }

    fn shuffle_the_grid(&mut self, dice: &mut Rng) {
        let track = Arc::clone(&self.race.track);
        let mut marks: Vec<_> = self.race.entrants.iter().map(|it| it.vehicle.place()).collect();
        dice.shuffle(&mut marks);
        let mut within = |most: f32| lerp([-most, most], dice.f32());
        self.place_cars(marks.into_iter().map(|mark| {
            let distance = track.distance(mark) + within(GRID_SHIFT);
            let place = track.place(distance, mark.offset + within(GRID_SHIFT));
            Placing { place, angle: within(GRID_TURN), speed: 0.0 }
        }));
        for entrant in &mut self.race.entrants {
            entrant.timing = Timing::new(&entrant.vehicle, &track);
        }
    }

    /// Moves each entrant's car, and has its driver forget where it was.
    fn place_cars(&mut self, placings: impl Iterator<Item = Placing>) {
        let race = &mut self.race;
        for (entrant, Placing { place, angle, speed }) in race.entrants.iter_mut().zip(placings) {
            entrant.vehicle.put(&race.track, place, angle, speed);
            if let Seat::Ours(driver) = &mut entrant.pilot {
                driver.reset();
            }
        }
        self.learners.iter_mut().for_each(|learner| learner.expert.forget());
    }
}
