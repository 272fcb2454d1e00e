//! One run of the served race, from the grid to the flag or a restart.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::args::Args;
use super::crane;
use super::server::Served;
use crate::car::{Controls, Setup};
use crate::cli::console;
use crate::driver::{Briefing, Driver};
use crate::physics;
use crate::scr::request::Action;
use crate::scr::{Instruments, Truth, reply};
use crate::sight::{Camera, Sight};
use crate::sim::{Race, Seat};
use crate::telemetry::footage::Footage;
use crate::telemetry::{Destination, Recorder};

/// In seconds.
const TICK: f32 = 0.02;

/// What every run starts from. The clients are the first entrants, and the last on the grid.
pub struct Grid<'a> {
    args: &'a Args,
    /// For the clients' car, which has no setup, as in the original.
    briefing: Briefing,
    race: Race<Seat>,
    instruments: Instruments,
    camera: Option<Camera>,
    telemetry: &'a Destination,
    /// Rides with the first client, for the columns of the telemetry that say what unstuck would do.
    passenger: Option<Driver>,
    is_filmed: bool,
    dice: fastrand::Rng,
}

pub struct Heat<'a> {
    args: &'a Args,
    race: Race<Seat>,
    /// One for each client.
    instruments: Vec<Instruments>,
    /// Each client's last action, which holds until its next.
    actions: Vec<Controls>,
    /// The damage that `--nodamage` has spared each car.
    spared: Vec<f32>,
    starting_fuel: Vec<f32>,
    retired_at: Vec<Option<f64>>,
    camera: Option<Camera>,
    telemetry: Option<(Recorder, Driver)>,
    footage: Option<Footage>,
}

impl<'a> Grid<'a> {
    pub fn new(
        mut briefing: Briefing,
        args: &'a Args,
        telemetry: &'a Destination,
        is_filmed: bool,
    ) -> Result<Self> {
        let undrivable = |cause: String| anyhow!("the car cannot be driven: {cause}");
        let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
        if args.nolaptime {
            race.event.rules.grace = f32::INFINITY;
        }
        if args.nodamage {
            race.event.damage_limit = None;
        }
        let spec = Arc::new(physics::spec(&briefing.car, briefing.conditions).map_err(undrivable)?);
        for client in 0..args.clients {
            let (seat, position) = (Seat::Held(Controls::default()), args.cars + u32::from(client));
            race.enter_on_grid(seat, Arc::clone(&spec), position);
            // The protocol has no way to ask for a stop.
            race.entrants[usize::from(client)].pits.own_box = None;
        }
        if args.cars > 0 {
            let mut briefing = briefing.clone();
            briefing.tuning.driver.pace *= args.pace;
            let driver = Driver::new(briefing).map_err(undrivable)?;
            for position in 0..args.cars {
                race.enter_on_grid(Seat::Ours(driver.clone().into()), driver.spec(), position);
            }
        }
        briefing.tuning.setup = Setup::stock(&briefing.car);
        let passenger = args.telemetry.is_asked_for().then(|| Driver::new(briefing.clone()));
        Ok(Grid {
            args,
            instruments: Instruments::new(&briefing.track),
            camera: args.vision.then(|| Camera::new(&briefing.track)),
            briefing,
            race,
            telemetry,
            passenger: passenger.transpose().map_err(undrivable)?,
            is_filmed,
            dice: fastrand::Rng::with_seed(args.options.seed),
        })
    }

    /// At the moment of the first state.
    pub fn start(&mut self) -> Result<Heat<'a>> {
        let zeroed = |client: u16| {
            let (mut instruments, seed) = (self.instruments.clone(), self.dice.u64(..));
            instruments.zero(&self.race, client.into(), self.args.options.noisy.then_some(seed));
            instruments
        };
        let instruments = (0..self.args.clients).map(zeroed).collect();
        let telemetry = match self.passenger.clone() {
            Some(driver) => {
                Recorder::start(self.telemetry, &self.briefing, 0, &self.args.driver_name(0))?
                    .zip(Some(driver))
            }
            None => None,
        };
        let mut heat = Heat {
            args: self.args,
            footage: self.is_filmed.then(|| Footage::new(Arc::clone(&self.race.track))),
            race: self.race.clone(),
            instruments,
            actions: vec![Controls::default(); self.args.clients.into()],
            spared: vec![0.0; self.race.entrants.len()],
            starting_fuel: self.race.entrants.iter().map(|it| it.vehicle.fuel).collect(),
            retired_at: vec![None; self.race.entrants.len()],
            camera: self.camera.clone(),
            telemetry,
        };
        heat.advance();
        Ok(heat)
    }
}

impl Served for Heat<'_> {
    fn time(&self) -> f64 {
        self.race.time()
    }

    fn is_running(&self, client: usize) -> bool {
        self.race.entrants[client].is_running()
    }

    fn is_over_for_clients(&self) -> bool {
        self.race.entrants[..self.instruments.len()].iter().all(|it| it.timing.outcome.is_some())
    }

    /// The opponents do not race on by themselves.
    fn is_over(&self) -> bool {
        self.race.is_over() || !(0..self.instruments.len()).any(|client| self.is_running(client))
    }

    fn state(&mut self, client: usize, rays: [f32; 19]) -> String {
        self.instruments[client].rays = rays;
        let (race, mut truth) = (&self.race, Truth::of(&self.race, client));
        truth.car.damage += self.spared[client];
        truth.others.extend(race.entrants.iter().zip(&self.retired_at).filter_map(
            |(it, &since)| {
                Some(crane::position(&it.vehicle, &race.track, (race.time() - since?) as f32))
            },
        ));
        let sensors = self.instruments[client].sense(&race.track, &truth);
        let mut state = self.args.options.dialect.state(sensors, truth.raced);
        if let Some(camera) = &self.camera {
            let picture = camera.picture(&Sight::of(race, client), reply::PICTURE_SIZE);
            reply::add_picture(&mut state, &picture);
        }
        state
    }

    fn act(&mut self, client: usize, action: Action) {
        self.actions[client] = action.controls;
        self.instruments[client].focus = action.focus;
    }

    /// The game sends no state at time 0.
    fn advance(&mut self) {
        // The game strikes out the gear of every action before the start, and so of the last one too.
        let is_countdown = self.race.time() < 0.0;
        for (entrant, &action) in self.race.entrants.iter_mut().zip(&self.actions) {
            let gear = if is_countdown { 0 } else { action.gear };
            entrant.pilot = Seat::Held(Controls { gear, ..action });
        }
        self.hold_actions();
        if self.race.time() == 0.0 {
            self.hold_actions();
        }
    }
}

impl Heat<'_> {
    pub fn finish(self) -> (Race<Seat>, Option<Footage>) {
        self.telemetry.into_iter().for_each(|(recorder, _)| console::carry_on(recorder.finish()));
        (self.race, self.footage)
    }

    /// For one of the dialect's steps.
    fn hold_actions(&mut self) {
        let ticks = self.args.options.dialect.ticks();
        for _ in 0..ticks {
            // The game sets its clock anew at the start, and its rounding shows only from then on.
            self.race.has_even_ticks = self.race.time() < 0.0 || ticks > 1;
            self.tick();
        }
    }

    fn tick(&mut self) {
        self.race.ask_pilots();
        if let Some((recorder, passenger)) = &mut self.telemetry {
            let controls = self.race.entrants[0].controls;
            let view = self.race.view(0, TICK);
            passenger.drive(&view);
            recorder.record(&view, passenger, &controls);
        }
        self.race.move_cars();
        if let Some(footage) = &mut self.footage {
            self.race.film(footage);
        }
        let time = self.race.time();
        for (index, entrant) in self.race.entrants.iter_mut().enumerate() {
            if !entrant.is_running() {
                self.retired_at[index].get_or_insert(time);
            }
            if self.args.nofuel {
                entrant.vehicle.fuel = self.starting_fuel[index];
            }
            if self.args.nodamage {
                self.spared[index] += entrant.vehicle.damage;
                entrant.vehicle.repair(entrant.vehicle.damage);
            }
        }
    }
}
