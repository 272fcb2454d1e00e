//! `unstuck race --clients`: the SCR server, on a real game.

use std::sync::Arc;

use anyhow::{Result, bail};
use glam::Vec2;

use super::options::{LOOPBACK, Options};
use super::server::{Ending, Served, Server};
use crate::car::{CarState, Controls, WheelState};
use crate::catalogue::circuits;
use crate::cli::game::{Cockpit, Installation, Race};
use crate::cli::interrupt;
use crate::cli::results::RaceResult;
use crate::geometry::{Pose, wrap_angle};
use crate::harness::clients::Frame;
use crate::harness::script::Step;
use crate::race::Game;
use crate::scr::request::Action;
use crate::scr::{Instruments, Truth};
use crate::track::circuit::Remedies;
use crate::track::{Place, Track};

/// One run of the game, from the grid to the flag or a restart.
struct Heat<'a> {
    options: &'a Options,
    game: Game,
    cockpit: Cockpit,
    /// The track as the game has built it, and as the clients are to sense it.
    built: Arc<Track>,
    sensed: Arc<Track>,
    frame: Frame,
    clients: Vec<Client>,
}

struct Client {
    instruments: Instruments,
    /// Its last action, which holds until its next.
    action: Controls,
    /// As in [`Truth::raced`]. Speed Dreams' own figure gains a lap when a car backs over the line.
    raced: f32,
    lap: i32,
    lap_began: f64,
    last_lap: f64,
}

/// Races until the flag; a restart starts the game anew.
pub fn race(installed: &Installation, race: &Race, options: &Options) -> Result<RaceResult> {
    if options.end_on_input {
        interrupt::on_input();
    }
    // A circuit keeps its widths and its coordinates, so that it is sensed as it is offline.
    let circuit = circuits::is_circuit(&race.track)
        .then(|| circuits::read(&race.track, Remedies::default()))
        .transpose()?
        .map(|it| Arc::new(it.track));
    let mut dice = fastrand::Rng::with_seed(options.seed);
    let mut start = || Heat::start(installed, race, circuit.as_ref(), options, &mut dice);
    let first = start()?;
    // Only now, so that no repeated handshakes pile up while the game starts.
    let mut server = Server::listen(options, LOOPBACK, first.clients.len() as u16)?;
    let last = last_heat(&mut server, first, start);
    server.shut_down();
    let mut last = last?;
    // The other robots race on to the flag.
    while last.tick() {}
    last.cockpit.result()
}

/// Serves one after another, and gives the one that the clients have driven to its end.
fn last_heat<'a>(
    server: &mut Server,
    first: Heat<'a>,
    mut restart: impl FnMut() -> Result<Heat<'a>>,
) -> Result<Heat<'a>> {
    let mut first = Some(first);
    loop {
        if let Some(Ending::Gone(why)) = server.await_clients(first.is_none())? {
            bail!("{why}");
        }
        let mut heat = first.take().map_or_else(&mut restart, Ok)?;
        match server.serve(&mut heat)? {
            Ending::Restart => {}
            Ending::Gone(why) => bail!("{why}"),
            Ending::Over => return Ok(heat),
        }
    }
}

impl<'a> Heat<'a> {
    /// At the moment of the first state.
    fn start(
        installed: &Installation,
        race: &Race,
        circuit: Option<&Arc<Track>>,
        options: &'a Options,
        dice: &mut fastrand::Rng,
    ) -> Result<Self> {
        let (game, (cockpit, built, frame)) = (installed.game, Cockpit::start(installed, race)?);
        let sensed = Arc::clone(circuit.unwrap_or(&built));
        let instruments = Instruments::new(&sensed);
        let clients = frame.clients.iter().map(|car| Client {
            instruments: instruments.clone(),
            action: Controls::default(),
            raced: car.distance - built.length(),
            lap: 0,
            lap_began: 0.0,
            last_lap: 0.0,
        });
        let clients = clients.collect();
        let mut heat = Heat { options, game, cockpit, built, sensed, frame, clients };
        for client in 0..heat.clients.len() {
            let (raced, seed) = (heat.truth(client).raced, dice.u64(..));
            heat.clients[client].instruments.zero_at(raced, options.noisy.then_some(seed));
        }
        Ok(heat)
    }

    /// False once the game has ended.
    fn tick(&mut self) -> bool {
        let steps = self.clients.iter().map(|it| Step::holding(it.action)).collect();
        let Some(frame) = self.cockpit.answer(steps) else {
            self.frame.clients.iter_mut().for_each(|car| car.is_running = false);
            return false;
        };
        for (client, car) in self.clients.iter_mut().zip(&frame.clients) {
            if car.lap > client.lap.max(1) {
                // Speed Dreams times the first lap from the line, and SCR from the start.
                let is_from_line = self.game == Game::SpeedDreams && car.lap == 2;
                client.last_lap = if is_from_line { frame.time } else { car.last_lap };
                client.lap_began += client.last_lap;
            }
            client.lap = client.lap.max(car.lap);
            client.raced += self.built.gap(client.raced, car.distance);
        }
        self.frame = frame;
        true
    }

    fn truth(&self, client: usize) -> Truth {
        let (Frame { time, positions, clients, .. }, track) = (&self.frame, &*self.sensed);
        let car = &clients[client];
        let Client { raced, lap_began, last_lap, .. } = self.clients[client];
        let [from, to] = [&*self.built, track].map(|it| it.pose(Place::default()));
        let turn = to.heading - from.heading;
        let moved = |point: Vec2| to.to_world(from.to_local(point));
        let heading = wrap_angle(car.attitude.z + turn);
        let pose = Pose { position: moved(car.position.truncate()), heading };
        let place = track.locate(pose.position, track.place(car.distance, 0.0).segment);
        let near = self.built.place(car.distance, 0.0).segment;
        let ground = self.built.ground(self.built.locate(car.position.truncate(), near));
        let own = positions.len() - clients.len() + client;
        let others = positions.iter().enumerate().filter(|&(index, _)| index != own);
        Truth {
            time: *time,
            lap_began,
            last_lap,
            car: CarState {
                pose,
                distance: car.distance,
                velocity: car.speed.truncate(),
                wheels: car.spins.map(|spin| WheelState { spin, ..WheelState::default() }),
                gear: car.gear,
                engine_speed: car.engine_speed,
                fuel: car.fuel,
                damage: car.damage,
                ..CarState::default()
            },
            place,
            raced,
            position: car.rank,
            height: car.position.z - ground.height(),
            attitude: car.attitude.with_z(heading),
            velocity: Vec2::from_angle(turn).rotate(car.velocity).extend(car.speed.z),
            others: others.map(|(_, &position)| moved(position)).collect(),
        }
    }
}

impl Served for Heat<'_> {
    fn time(&self) -> f64 {
        self.frame.time
    }

    fn is_running(&self, client: usize) -> bool {
        self.frame.clients[client].is_running
    }

    fn is_over_for_clients(&self) -> bool {
        self.frame.clients.iter().all(|car| car.has_finished || !car.is_running)
    }

    fn is_over(&self) -> bool {
        self.frame.is_last || self.frame.clients.iter().all(|car| !car.is_running)
    }

    fn state(&mut self, client: usize, rays: [f32; 19]) -> String {
        let (truth, dialect) = (self.truth(client), self.options.dialect);
        let instruments = &mut self.clients[client].instruments;
        instruments.rays = rays;
        dialect.state(instruments.sense(&self.sensed, &truth), truth.raced)
    }

    fn act(&mut self, client: usize, action: Action) {
        self.clients[client].action = action.controls;
        self.clients[client].instruments.focus = action.focus;
    }

    fn advance(&mut self) {
        for _ in 0..self.options.dialect.ticks() {
            if self.frame.is_last || !self.tick() {
                break;
            }
        }
    }
}
