//! A race, stepped as the game steps it.

use std::sync::Arc;

use super::{Outcome, Pilot, Timing, grid, slipstream};
use crate::car::{Controls, Spec};
use crate::driver::{Event, OtherCar, View};
use crate::physics::{self, Vehicle};
use crate::track::Track;

/// The physics' step as the game's clock counts it. Its rounding makes ticks of 20 and 22 ms.
const CLOCK_STEP: f64 = 0.002;
const LEAST_TICK: f64 = 0.02;
/// Drivers are first asked this long before the start.
const COUNTDOWN: f64 = 1.0;

/// A car in a race, and who drives it.
#[derive(Clone, Debug)]
pub struct Entrant<P> {
    pub pilot: P,
    pub vehicle: Vehicle,
    pub timing: Timing,
    /// The pilot's last answer.
    pub controls: Controls,
}

#[derive(Clone, Debug)]
pub struct Race<P> {
    pub track: Arc<Track>,
    pub event: Event,
    pub entrants: Vec<Entrant<P>>,
    time: f64,
    last_tick: f64,
    others: Vec<OtherCar>,
}

impl<P> Entrant<P> {
    /// Whether the car is on the track, which it still is after it has finished.
    pub fn is_running(&self) -> bool {
        matches!(self.timing.outcome, None | Some(Outcome::Finished))
    }
}

impl<P: Pilot> Race<P> {
    pub fn new(track: Arc<Track>, event: Event) -> Race<P> {
        Race {
            track,
            event,
            entrants: Vec::new(),
            time: -COUNTDOWN,
            last_tick: -COUNTDOWN - LEAST_TICK,
            others: Vec::new(),
        }
    }

    /// Adds a car at the back of the grid.
    pub fn enter(&mut self, pilot: P, spec: Arc<Spec>) {
        let vehicle = grid::line_up(spec, &self.track, self.entrants.len() as u32);
        self.enter_at(pilot, vehicle);
    }

    /// Adds a car that stands, or moves, anywhere.
    pub fn enter_at(&mut self, pilot: P, vehicle: Vehicle) {
        let timing = Timing::new(&vehicle, &self.track);
        self.entrants.push(Entrant { pilot, vehicle, timing, controls: Controls::PARKED });
    }

    /// Since the start, and negative before it.
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn is_over(&self) -> bool {
        self.entrants.iter().all(|entrant| entrant.timing.outcome.is_some())
    }

    /// Races to the end.
    pub fn run(&mut self) {
        while !self.is_over() {
            self.tick();
        }
    }

    /// Asks every pilot once, and moves the cars until it is time to ask again.
    pub fn tick(&mut self) {
        self.ask_pilots();
        self.move_cars();
    }

    /// The first half of a tick.
    pub fn ask_pilots(&mut self) {
        let dt = (self.time - std::mem::replace(&mut self.last_tick, self.time)) as f32;
        for index in 0..self.entrants.len() {
            if !self.entrants[index].is_running() {
                continue;
            }
            self.look_around(index);
            let entrant = &mut self.entrants[index];
            let (car, standing) = (
                entrant.vehicle.state(&self.track),
                entrant.timing.standing(&self.track, &self.event),
            );
            entrant.controls = entrant
                .pilot
                .drive(&View { time: self.time, dt, car, standing, others: &self.others })
                .limited();
        }
    }

    /// The second half of a tick.
    pub fn move_cars(&mut self) {
        while self.time - self.last_tick < LEAST_TICK {
            if self.time >= 0.0 {
                self.step();
                self.time += CLOCK_STEP;
            } else {
                self.entrants
                    .iter_mut()
                    .for_each(|entrant| entrant.vehicle.idle(&entrant.controls));
                self.time = (self.time + CLOCK_STEP).min(0.0);
            }
        }
    }

    fn look_around(&mut self, own: usize) {
        let seen = self
            .entrants
            .iter()
            .enumerate()
            .filter(|(id, entrant)| *id != own && entrant.is_running());
        self.others.clear();
        self.others.extend(seen.map(|(id, Entrant { vehicle, timing, .. })| {
            let state = vehicle.state(&self.track);
            OtherCar {
                id,
                pose: state.pose,
                velocity: vehicle.velocity(),
                yaw_rate: state.yaw_rate,
                size: vehicle.spec().size,
                distance: state.distance,
                offset: vehicle.place().offset,
                raced: timing.standing(&self.track, &self.event).raced,
                ..OtherCar::default()
            }
        }));
    }

    fn step(&mut self) {
        let flag_is_out =
            self.entrants.iter().any(|entrant| entrant.timing.outcome == Some(Outcome::Finished));
        for index in 0..self.entrants.len() {
            let (before, from_here) = self.entrants.split_at_mut(index);
            let Some((entrant, after)) =
                from_here.split_first_mut().filter(|(own, _)| own.is_running())
            else {
                continue;
            };
            let leaders = before.iter().chain(&*after).filter(|other| other.is_running());
            let drag_share = leaders
                .map(|other| slipstream::drag_share(&entrant.vehicle, &other.vehicle))
                .fold(1.0, f32::min);
            entrant.vehicle.step(&self.track, &entrant.controls, drag_share);
            for other in before.iter_mut().filter(|other| other.is_running()) {
                physics::collide(&mut other.vehicle, &mut entrant.vehicle);
            }
        }
        for Entrant { vehicle, timing, .. } in &mut self.entrants {
            timing.observe(vehicle, &self.track, &self.event, self.time, flag_is_out);
        }
    }
}
