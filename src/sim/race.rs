//! A race, stepped as the game steps it.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Outcome, Pilot, PitRecord, Timing, grid, slipstream};
use crate::car::{Controls, Spec};
use crate::physics::{self, CLOCK_STEP, LEAST_TICK, Vehicle};
use crate::race::{Event, OtherCar, Standing, View};
use crate::track::Track;

/// Drivers are first asked this long before the start.
const COUNTDOWN: f64 = 1.0;
/// Cars whose centres are further apart than this, in metres, cannot touch within a tick.
const OUT_OF_REACH: f32 = 12.0;

/// A car in a race, and who drives it.
#[derive(Clone, Debug)]
pub struct Entrant<P> {
    pub pilot: P,
    pub vehicle: Vehicle,
    pub timing: Timing,
    /// The pilot's last answer.
    pub controls: Controls,
    /// Cars with the same number are team-mates.
    pub team: Option<u32>,
    pub pits: PitRecord,
    /// What other cars' slipstreams leave of its body's drag in this tick.
    drag_share: f32,
}

#[derive(Clone, Debug)]
pub struct Race<P> {
    pub track: Arc<Track>,
    pub event: Event,
    pub entrants: Vec<Entrant<P>>,
    /// Whether every tick takes 20 ms, as it does not in the games.
    pub has_even_ticks: bool,
    time: f64,
    last_tick: f64,
    /// What can be seen of each running car in this tick, and the part that one pilot is shown.
    field: Vec<OtherCar>,
    others: Vec<OtherCar>,
    /// The pairs of entrants that could touch in this tick.
    close_pairs: Vec<[usize; 2]>,
}

impl<P> Entrant<P> {
    /// Whether the car is on the track, which it still is after it has finished.
    pub fn is_running(&self) -> bool {
        matches!(self.timing.outcome, None | Some(Outcome::Finished))
    }

    /// Whether it is driven and obeys the physics, as a car in a pit stop does not.
    fn is_moving(&self) -> bool {
        self.is_running() && !self.pits.is_being_served()
    }
}

impl<P: Pilot> Race<P> {
    pub fn new(track: Arc<Track>, event: Event) -> Race<P> {
        Race {
            track,
            event,
            entrants: Vec::new(),
            has_even_ticks: false,
            time: -COUNTDOWN,
            last_tick: -COUNTDOWN - LEAST_TICK,
            field: Vec::new(),
            others: Vec::new(),
            close_pairs: Vec::new(),
        }
    }

    /// Adds a car at the back of the grid.
    pub fn enter(&mut self, pilot: P, spec: Arc<Spec>) {
        self.enter_on_grid(pilot, spec, self.entrants.len() as u32);
    }

    /// Adds a car anywhere on the grid; pole position is 0.
    pub fn enter_on_grid(&mut self, pilot: P, spec: Arc<Spec>, position: u32) {
        self.enter_at(pilot, grid::line_up(spec, &self.track, position));
    }

    /// Adds a car that stands, or moves, anywhere. It gets the next pit box, while there are any.
    pub fn enter_at(&mut self, pilot: P, vehicle: Vehicle) {
        let timing = Timing::new(&vehicle, &self.track);
        let (index, boxes) = (self.entrants.len(), self.track.pits().map(|pits| pits.boxes.len()));
        self.entrants.push(Entrant {
            pilot,
            vehicle,
            timing,
            controls: Controls::PARKED,
            team: None,
            pits: PitRecord::new(boxes.is_some_and(|count| index < count).then_some(index)),
            drag_share: 1.0,
        });
    }

    /// Since the start, and negative before it.
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn is_over(&self) -> bool {
        self.entrants.iter().all(|entrant| entrant.timing.outcome.is_some())
    }

    /// The entrants' indices from first to last: those that took the flag by their laps and then
    /// their time, and the others by how far they have come.
    pub fn ranking(&self) -> Vec<usize> {
        let merit = |index: usize| {
            let timing = &self.entrants[index].timing;
            match timing.outcome {
                Some(Outcome::Finished) => (true, timing.laps.len(), -timing.total_time()),
                _ => (false, 0, f64::from(self.raced(index))),
            }
        };
        let mut order: Vec<usize> = (0..self.entrants.len()).collect();
        order.sort_by(|&a, &b| merit(b).partial_cmp(&merit(a)).unwrap_or(Ordering::Equal));
        order
    }

    /// An entrant's place in the ranking, from 1.
    pub fn position(&self, index: usize) -> usize {
        1 + self.ranking().into_iter().take_while(|&ahead| ahead != index).count()
    }

    /// What an entrant would be shown now, `dt` seconds after it last looked.
    pub fn view(&mut self, index: usize, dt: f32) -> View<'_> {
        self.survey_field();
        self.look_around(index);
        let car = self.entrants[index].vehicle.state(&self.track);
        View { time: self.time, dt, car, standing: self.standing(index), others: &self.others }
    }

    /// Races to the end.
    pub fn run(&mut self) {
        while !self.is_over() {
            self.tick();
        }
    }

    /// Races until the clock shows a time.
    #[cfg(feature = "cli")]
    pub fn run_to(&mut self, time: f64) {
        while self.time < time {
            self.tick();
        }
    }

    /// How far an entrant has come from the start line, in all laps together.
    pub fn raced(&self, index: usize) -> f32 {
        self.entrants[index].timing.standing(&self.track, &self.event).raced
    }

    /// Asks every pilot once, and moves the cars until it is time to ask again.
    pub fn tick(&mut self) {
        self.ask_pilots();
        self.move_cars();
    }

    /// The first half of a tick.
    pub fn ask_pilots(&mut self) {
        let dt = (self.time - std::mem::replace(&mut self.last_tick, self.time)) as f32;
        self.survey_field();
        for index in 0..self.entrants.len() {
            self.entrants[index].pits.release_if_done(self.time);
            if self.entrants[index].is_moving() {
                self.ask_pilot(index, dt);
            }
        }
    }

    /// The second half of a tick.
    pub fn move_cars(&mut self) {
        self.find_neighbours();
        let least = if self.has_even_ticks { LEAST_TICK - 0.5 * CLOCK_STEP } else { LEAST_TICK };
        while self.time - self.last_tick < least {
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
        self.apply_pit_rules();
    }

    fn ask_pilot(&mut self, index: usize, dt: f32) {
        self.look_around(index);
        let standing = self.standing(index);
        let Entrant { pilot, vehicle, controls, pits, .. } = &mut self.entrants[index];
        let car = vehicle.state(&self.track);
        let view = View { time: self.time, dt, car, standing, others: &self.others };
        *controls = vehicle.accept(pilot.drive(&view));
        if controls.wants_pit && !standing.pit_box_taken && pits.stands_in_box(vehicle, &self.track)
        {
            pits.serve(pilot.pit_service(&view), vehicle, &self.event.rules, self.time);
            hold(vehicle, &self.track);
        }
    }

    fn standing(&self, index: usize) -> Standing {
        let Entrant { timing, pits, .. } = &self.entrants[index];
        let is_in_its_box =
            |other: &Entrant<P>| other.pits.is_being_served() && other.pits.own_box == pits.own_box;
        Standing {
            penalty: pits.penalty(),
            pit_box: pits.own_box,
            pit_box_taken: self.entrants.iter().any(is_in_its_box),
            ..timing.standing(&self.track, &self.event)
        }
    }

    fn survey_field(&mut self) {
        let running = self.entrants.iter().enumerate().filter(|(_, entrant)| entrant.is_running());
        self.field.clear();
        self.field.extend(running.map(|(id, Entrant { vehicle, timing, pits, .. })| {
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
                is_team_mate: false,
                is_in_pit: pits.is_being_served(),
            }
        }));
    }

    fn look_around(&mut self, own: usize) {
        let team = self.entrants[own].team;
        self.others.clear();
        self.others.extend(self.field.iter().filter(|car| car.id != own).map(|car| OtherCar {
            is_team_mate: team.is_some() && self.entrants[car.id].team == team,
            ..*car
        }));
    }

    /// Works out, once a tick, who is in whose slipstream and who is near enough to touch.
    fn find_neighbours(&mut self) {
        self.close_pairs.clear();
        for own in 0..self.entrants.len() {
            let (vehicle, mut drag_share) = (&self.entrants[own].vehicle, 1f32);
            let others = self.entrants.iter().enumerate();
            for (index, other) in others.filter(|(index, it)| *index != own && it.is_running()) {
                drag_share = drag_share.min(slipstream::drag_share(vehicle, &other.vehicle));
                let apart = vehicle.pose().position.distance(other.vehicle.pose().position);
                if index < own && apart < OUT_OF_REACH && self.entrants[own].is_running() {
                    self.close_pairs.push([index, own]);
                }
            }
            self.entrants[own].drag_share = drag_share;
        }
    }

    fn step(&mut self) {
        for entrant in self.entrants.iter_mut().filter(|entrant| entrant.is_moving()) {
            entrant.vehicle.step(&self.track, &entrant.controls, entrant.drag_share);
        }
        for &pair in &self.close_pairs {
            let Ok([one, other]) = self.entrants.get_disjoint_mut(pair) else { continue };
            physics::collide(&mut one.vehicle, &mut other.vehicle);
            for served in [one, other].into_iter().filter(|it| it.pits.is_being_served()) {
                hold(&mut served.vehicle, &self.track);
            }
        }
        let flag_is_out =
            self.entrants.iter().any(|entrant| entrant.timing.outcome == Some(Outcome::Finished));
        for Entrant { vehicle, timing, .. } in &mut self.entrants {
            timing.observe(vehicle, &self.track, &self.event, self.time, flag_is_out);
        }
    }

    fn apply_pit_rules(&mut self) {
        for Entrant { vehicle, timing, pits, .. } in &mut self.entrants {
            if vehicle.spec().conditions.level >= self.event.rules.pit_penalties_from
                && timing.outcome.is_none()
            {
                pits.judge(vehicle, &self.track, timing.lap());
            }
            if pits.has_ignored_a_penalty(timing.lap()) {
                timing.outcome.get_or_insert(Outcome::Eliminated);
            }
        }
    }
}

/// Brings a car to rest where it is.
fn hold(vehicle: &mut Vehicle, track: &Track) {
    let place = vehicle.place();
    vehicle.put(track, place, vehicle.pose().heading - track.heading(place), 0.0);
}
