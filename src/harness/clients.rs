//! Cars that the program drives for its SCR clients. Once a tick the harness writes a [`Frame`] to
//! the game's standard error, and waits for a line of controls on its standard input. So the game
//! opens no socket, and the ports outlast a restart.

use std::io::{self, Write};
use std::sync::Mutex;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::job::{Clients, Job};
use super::script::Step;
use crate::car::Controls;
use crate::plugin::bindings::FloatAt;
use crate::plugin::guard::lock;
use crate::plugin::race::{Race, RaceCar, state};

/// Tells a frame from what the game prints.
pub const FRAME_MARK: &str = "\u{1}frame ";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame {
    pub time: f64,
    /// Of every car, retired or not, in the order of the grid.
    pub positions: Vec<Vec2>,
    pub clients: Vec<ClientCar>,
    /// Whether the race has ended.
    pub is_last: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClientCar {
    pub position: Vec3,
    /// Roll, pitch and yaw.
    pub attitude: Vec3,
    /// Forwards, to the left and up.
    pub speed: Vec3,
    /// In the world's frame.
    pub velocity: Vec2,
    pub distance: f32,
    pub spins: [f32; 4],
    pub gear: i32,
    pub engine_speed: f32,
    pub fuel: f32,
    pub damage: f32,
    /// 0 until it first crosses the line.
    pub lap: i32,
    pub last_lap: f64,
    /// 1 for the leader.
    pub rank: usize,
    pub is_running: bool,
    pub has_finished: bool,
}

/// The last exchange: its time, and the controls for each client.
static ANSWERED: Mutex<Option<(f64, Vec<Step>)>> = Mutex::new(None);

/// The first of the clients' cars to be asked in a tick asks for all, so that they think together.
pub fn controls(job: &Job, clients: Clients, client: usize, race: Race) -> Controls {
    let mut answered = lock(&ANSWERED);
    answered.take_if(|(time, _)| *time != race.time());
    let exchanged = || (race.time(), exchange(job, &frame(clients, race)));
    let (_, steps) = answered.get_or_insert_with(exchanged);
    steps.get(client).map_or(Controls::PARKED, |step| step.controls())
}

/// No tick follows the last car's finish, and its client has yet to hear its lap time.
pub fn conclude(job: &Job, clients: Clients, race: Race) {
    if lock(&ANSWERED).take().is_some() {
        exchange(job, &Frame { is_last: true, ..frame(clients, race) });
    }
}

/// Ends the game once the program has hung up.
fn exchange(job: &Job, frame: &Frame) -> Vec<Step> {
    let attempt = || -> io::Result<Vec<Step>> {
        let line = format!("{FRAME_MARK}{}\n", serde_json::to_string(frame)?);
        io::stderr().write_all(line.as_bytes())?;
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        Ok(serde_json::from_str(&answer)?)
    };
    attempt().unwrap_or_else(|_| job.end_game())
}

fn frame(clients: Clients, race: Race) -> Frame {
    let mut cars: Vec<_> = race.cars().zip(1..).collect();
    cars.sort_by_key(|(car, _)| car.index());
    let own = cars.iter().skip(clients.first_car).map(|&(car, rank)| client_car(car, rank));
    Frame {
        time: race.time(),
        positions: cars.iter().map(|(car, _)| car.state().pose.position).collect(),
        clients: own.collect(),
        is_last: false,
    }
}

fn client_car(car: RaceCar, rank: usize) -> ClientCar {
    let (block, at) = (car.block(), &car.release().layout);
    // Every release keeps x, y and z in a row, and likewise roll, pitch and yaw.
    let row = |field: FloatAt, steps: [i32; 3]| {
        let offsets = steps.map(|step| field.offset + step * size_of::<f32>() as i32);
        Vec3::from(offsets.map(|offset| block.get(FloatAt { offset })))
    };
    let state = car.state();
    ClientCar {
        position: row(at.car_x, [0, 1, 2]),
        attitude: row(at.car_heading, [-2, -1, 0]),
        speed: row(at.car_forward_speed, [0, 1, 2]),
        velocity: Vec2::new(block.get(at.car_velocity_x), block.get(at.car_velocity_y)),
        distance: state.distance,
        spins: state.wheels.map(|wheel| wheel.spin),
        gear: state.gear,
        engine_speed: state.engine_speed,
        fuel: state.fuel,
        damage: state.damage,
        lap: block.get(at.car_lap),
        last_lap: block.get(at.car_last_lap),
        rank,
        is_running: !car.is(state::OFF_TRACK),
        has_finished: car.is(state::FINISHED),
    }
}
