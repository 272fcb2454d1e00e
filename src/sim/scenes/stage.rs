//! Runs one scene or mishap, from the cars' places to a verdict.

use crate::telemetry::Recorder;
use crate::telemetry::footage::Footage;
use std::sync::Arc;

use glam::Vec2;

use super::Film;
use crate::car::{Controls, Spec};
use crate::driver::Driver;
use crate::geometry::{Rectangle, wrap_angle};
use crate::mishap::{self, Cue, Kind, Mishap, Placing, Staging, Verdict};
use crate::physics::Vehicle;
use crate::race::{Event, OtherCar, Rules, Service, View};
use crate::sim::{Pilot, Race};
use crate::track::Track;

/// No scene sees the flag, and none has to save fuel to get there.
const LAPS: u32 = 3;
/// Every car has at least this much fuel, in litres.
const FUEL: f32 = 10.0;

/// What a car does in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Ours,
    /// Stands on its brakes.
    Parked,
    /// Stands for this many seconds, and then drives down the road.
    Queueing(f64),
    /// Comes down the road at its speed and offset, whatever is there.
    Passing,
    /// Cannot be seen or moved.
    Hidden,
}

/// A scene once it has been played.
#[derive(Clone, Debug)]
pub struct Take {
    pub track: Arc<Track>,
    /// Of our first car; but it counts as recovered only once all of ours are.
    pub verdict: Verdict,
    pub film: Film,
    /// Where the other cars stood at first.
    pub others: Vec<Rectangle>,
}

/// What records a scene, besides its film.
#[derive(Default)]
pub struct Crew<'a> {
    /// For our cars, in the order of the cast.
    pub recorders: &'a mut [Option<Recorder>],
    pub footage: Option<&'a mut Footage>,
}

enum Actor {
    Ours { driver: Box<Driver>, film: Film, hidden: Vec<usize>, recorder: Box<Option<Recorder>> },
    Extra { role: Role, track: Arc<Track>, offset: f32, speed: f32 },
}

impl Pilot for Actor {
    fn drive(&mut self, view: &View) -> Controls {
        match self {
            Actor::Ours { driver, film, hidden, recorder } => {
                let seen = view.others.iter().filter(|car| !hidden.contains(&car.id));
                let others: Vec<OtherCar> = seen.copied().collect();
                let view = View { others: &others, ..*view };
                let controls = driver.drive(&view);
                if let Some(recorder) = recorder.as_mut() {
                    recorder.record(&view, driver, &controls);
                }
                if view.time >= 0.0 {
                    film.take(driver, &view);
                }
                controls
            }
            Actor::Extra { role: Role::Queueing(until), .. } if view.time < *until => {
                Controls::PARKED
            }
            Actor::Extra { role: Role::Passing | Role::Queueing(_), track, offset, speed } => {
                cruise(track, view, *offset, *speed)
            }
            Actor::Extra { .. } => Controls::PARKED,
        }
    }

    fn pit_service(&mut self, view: &View) -> Service {
        match self {
            Actor::Ours { driver, .. } => driver.pit_service(view),
            Actor::Extra { .. } => Service::default(),
        }
    }

    fn driver(&self) -> Option<&Driver> {
        if let Actor::Ours { driver, .. } = self { Some(driver) } else { None }
    }
}

/// Heads for a point down the road, in a gear that suits speeds up to 30 m/s.
fn cruise(track: &Track, view: &View, offset: f32, speed: f32) -> Controls {
    const AIM_AHEAD: f32 = 15.0;
    const STEER_PER_RADIAN: f32 = 2.0;
    let target = track.pose(track.place(view.car.distance + AIM_AHEAD, offset)).position;
    let steer = STEER_PER_RADIAN * wrap_angle(view.car.pose.to_local(target).to_angle());
    let throttle = (0.5 * (speed - view.car.velocity.x)).min(0.6);
    Controls { steer, throttle, gear: 2, ..Controls::default() }
}

/// The cars of a scene, the first of which is ours.
pub struct Stage {
    race: Race<Actor>,
    driver: Driver,
    cast: Vec<(Role, Placing)>,
    verdict: Verdict,
    damage_before: f32,
}

impl Stage {
    pub fn new(track: &Arc<Track>, driver: &Driver, cast: &[(Role, Placing)]) -> Stage {
        const QUEUE_SPEED: f32 = 20.0;
        let mut race = Race::new(Arc::clone(track), Event::race(LAPS, Rules::TORCS));
        let hidden: Vec<_> = (0..cast.len()).filter(|&id| cast[id].0 == Role::Hidden).collect();
        for &(role, Placing { place, angle, speed }) in cast {
            let actor = if role == Role::Ours {
                Actor::Ours {
                    driver: Box::new(driver.clone()),
                    film: Film::default(),
                    hidden: hidden.clone(),
                    recorder: Box::default(),
                }
            } else {
                let speed = if role == Role::Passing { speed } else { QUEUE_SPEED };
                Actor::Extra { role, track: Arc::clone(track), offset: place.offset, speed }
            };
            let mut vehicle = Vehicle::new(driver.spec(), track, place, angle);
            vehicle.put(track, place, angle, speed);
            vehicle.fuel = vehicle.fuel.max(FUEL);
            race.enter_at(actor, vehicle);
        }
        Stage {
            race,
            driver: driver.clone(),
            cast: cast.to_vec(),
            verdict: Verdict::default(),
            damage_before: 0.0,
        }
    }

    pub fn damage_our_car(&mut self, damage: f32) {
        (self.race.entrants[0].vehicle.damage, self.damage_before) = (damage, damage);
    }

    /// Plays until all our cars have recovered beyond a distance from the start line.
    pub fn play(mut self, beyond: f32, seconds: f64, mut crew: Crew) -> Take {
        let mut waiting: Vec<_> =
            (0..self.cast.len()).filter(|&id| self.cast[id].0 == Role::Ours).collect();
        self.swap_recorders(crew.recorders);
        while self.race.time() < seconds && !waiting.is_empty() {
            self.tick();
            if let Some(footage) = &mut crew.footage {
                self.race.film(footage);
            }
            let Race { track, entrants, .. } = &self.race;
            waiting.retain(|&id| {
                !mishap::has_recovered(track, &entrants[id].vehicle.state(track), beyond)
            });
        }
        self.swap_recorders(crew.recorders);
        let seconds = waiting.is_empty().then(|| self.race.time());
        self.finish(seconds)
    }

    /// Lends recorders to our cars, or takes them back.
    fn swap_recorders(&mut self, recorders: &mut [Option<Recorder>]) {
        let held = self.race.entrants.iter_mut().filter_map(|entrant| match &mut entrant.pilot {
            Actor::Ours { recorder, .. } => Some(recorder),
            Actor::Extra { .. } => None,
        });
        held.zip(recorders).for_each(|(held, given)| std::mem::swap(&mut **held, given));
    }

    fn tick(&mut self) {
        for id in 0..self.cast.len() {
            if self.cast[id].0 == Role::Hidden {
                self.set_down(id);
            }
        }
        self.race.tick();
    }

    fn set_down(&mut self, id: usize) {
        let Placing { place, angle, speed } = self.cast[id].1;
        self.race.entrants[id].vehicle.put(&self.race.track, place, angle, speed);
    }

    fn finish(mut self, seconds: Option<f64>) -> Take {
        let ours = self.race.entrants.swap_remove(0);
        self.verdict = Verdict {
            seconds,
            damage: ours.vehicle.damage - self.damage_before,
            hit_wall: ours.timing.touched_wall,
            hit_car: ours.timing.touched_car,
            worst_tick_us: None,
        };
        let (track, spec): (_, Arc<Spec>) = (self.race.track, self.driver.spec());
        let outline = |&(_, Placing { place, angle, .. }): &(Role, Placing)| {
            let road = track.pose(place);
            spec.body(crate::geometry::Pose { heading: road.heading + angle, ..road })
        };
        let others = self.cast[1..].iter().map(outline).collect();
        let film = if let Actor::Ours { film, .. } = ours.pilot { film } else { Film::default() };
        Take { track, verdict: self.verdict, film, others }
    }
}

/// Plays a mishap with a copy of a driver who has been briefed for that track.
pub fn play_mishap(track: &Arc<Track>, driver: &Driver, mishap: Mishap) -> Take {
    let placings = mishap.placings(track, driver.spec().size);
    let roles = [Role::Ours, Role::Parked];
    let start =
        |id: usize| (roles[id], Placing { place: mishap.start(track, id), angle: 0.0, speed: 0.0 });
    let mut stage = Stage::new(track, driver, &(0..placings.len()).map(start).collect::<Vec<_>>());
    stage.cast = roles.into_iter().zip(placings).collect();
    let mut staging = Staging::new(mishap);
    if mishap.kind == Kind::Pit {
        // Less than a lap's worth.
        stage.race.entrants[0].vehicle.fuel = driver.spec().starting_fuel / (LAPS + 1) as f32;
    }
    loop {
        let is_stop_due = mishap.kind == Kind::Pit && stage.race.entrants[0].pits.stops.is_empty();
        match staging.cue(track, stage.race.time(), &stage.race.entrants[0].vehicle.state(track)) {
            Cue::Drive => stage.tick(),
            Cue::Over(Some(seconds)) if is_stop_due && seconds < staging.patience() => stage.tick(),
            Cue::Over(seconds) => return stage.finish(seconds.filter(|_| !is_stop_due)),
            Cue::SetDown => {
                (0..stage.cast.len()).for_each(|id| stage.set_down(id));
                let (ours, Placing { angle, speed, .. }) =
                    (&mut stage.race.entrants[0], stage.cast[0].1);
                if mishap.kind == Kind::Spin {
                    ours.vehicle.skid(speed * Vec2::from_angle(-angle), mishap.gap.copysign(angle));
                }
                (ours.timing.touched_wall, ours.timing.touched_car) = (false, false);
                stage.damage_before = ours.vehicle.damage;
                if let Actor::Ours { film, .. } = &mut ours.pilot {
                    film.cut();
                }
                stage.tick();
            }
        }
    }
}
