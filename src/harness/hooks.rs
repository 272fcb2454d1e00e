//! What a seat does besides racing, in a game that the program has started for a [`Job`].

use super::{camera, clients};
use crate::driver::Driver;
use crate::telemetry::footage::Intent;
use std::sync::Mutex;

use super::job::{self, Clients, Job, Task};
use super::monitor::Monitor;
use super::staging::{Stager, UNKNOWN_PHYSICS};
use crate::car::{Car, Controls};
use crate::mishap::Mishap;
use crate::plugin::Game;
use crate::plugin::guard::lock;
use crate::plugin::hooks::Hooks;
use crate::plugin::memory::{Identity, Lent};
use crate::plugin::race::Race;
use crate::plugin::release::Release;
use crate::race::View;
use crate::recording::Recorded;
use crate::track::Track;

/// Speed Dreams has no physics proxy, so our cars watch its races: all of them, as any may retire.
static MONITOR: Mutex<Option<Monitor>> = Mutex::new(None);

/// For the same reason our first car stages a mishap there, on its copy of the track.
static TRACK: Mutex<Option<Track>> = Mutex::new(None);
static STAGER: Mutex<Option<Stager>> = Mutex::new(None);

pub struct JobHooks {
    job: Job,
    game: Game,
    slot: usize,
    trace: String,
    /// The race that this seat has been watching.
    watched: Option<(Identity, &'static Release)>,
}

impl Hooks for JobHooks {
    fn on_new_track(&self, track: &Track, car: &Car) {
        self.watch(track);
        if let Some((_, 0)) = self.client() {
            self.job.deliver(job::TRACK, track.to_recording());
        }
        if let Task::Record = self.job.task {
            self.job.deliver(job::TRACK, track.to_recording());
            self.job.deliver(job::CAR, car.to_recording());
            self.job.end_game();
        }
    }

    fn on_planning(&self) {
        assert!(!matches!(self.job.task, Task::PanicInPlanning), "a drill, as the job asked");
    }

    fn keeps_stock_setup(&self) -> bool {
        matches!(self.job.task, Task::Trace(_))
            || self.client().is_some_and(|(clients, _)| clients.keep_stock_setup)
    }

    fn on_grid(&self, release: &Release) {
        if let Task::Identify = self.job.task {
            self.job.deliver(job::LAYOUT, Ok(release.name.into()));
            self.job.end_game();
        }
    }

    fn on_tick(&mut self, race: Race, view: &View) -> Option<Controls> {
        if self.game == Game::SpeedDreams {
            self.job.announce_time(view.time);
            observe(lock(&MONITOR).get_or_insert_default(), race);
        }
        self.watched = Some(race.identity());
        if let Some((clients, client)) = self.client() {
            return Some(clients::controls(&self.job, clients, client, race));
        }
        match &self.job.task {
            Task::Trace(script) => script.play(view, &mut self.trace).or_else(|| {
                self.job.deliver(job::TRACE, Ok(self.trace.clone().into_bytes()));
                self.job.end_game()
            }),
            &Task::PanicAt(time) if view.time >= time => {
                self.job.task = Task::Race;
                panic!("a drill, as the job asked");
            }
            &Task::Mishap(mishap) if self.game == Game::SpeedDreams => {
                self.stage(mishap, race, view)
            }
            _ => None,
        }
    }

    fn on_answer(&self, car: usize, driver: &Driver, view: &View, controls: &Controls) {
        camera::note(car, || Intent::of(driver, view, controls));
    }

    /// No tick follows the last car's finish, so this takes the last look.
    unsafe fn on_shutdown(&self) {
        lock(&STAGER).take().inspect(|stager| stager.deliver(None, &self.job));
        let is_needed = self.game == Game::SpeedDreams || self.client().is_some();
        let Some((race, release)) = self.watched.filter(|_| is_needed) else { return };
        let race = race.pointer();
        // SAFETY: the caller promises that the race still exists.
        let race = unsafe { Race::new(Lent::new(&race), release) };
        if let Some(((clients, _), race)) = self.client().zip(race) {
            clients::conclude(&self.job, clients, race);
        }
        if let Some((mut monitor, race)) = lock(&MONITOR).take().zip(race) {
            observe(&mut monitor, race);
            monitor.deliver(&self.job);
        }
    }
}

impl JobHooks {
    pub fn new(job: Job, game: Game, slot: i32) -> JobHooks {
        job.announce(format!("preparing our car {}", slot + 1));
        JobHooks { job, game, slot: slot as usize, trace: String::new(), watched: None }
    }

    /// Gets ready to film a race on that track, or to stage a mishap.
    pub fn watch(&self, track: &Track) {
        camera::roll(&self.job, || Some(track.clone()));
        if let Task::Mishap(_) = self.job.task {
            *lock(&TRACK) = Some(track.clone());
        }
    }

    /// Which of the clients has this seat, if one does.
    fn client(&self) -> Option<(Clients, usize)> {
        let Task::Clients(clients) = self.job.task else { return None };
        Some((clients, self.slot.checked_sub(clients.first_slot)?))
    }

    /// A second car of ours is the parked one.
    fn stage(&self, mishap: Mishap, race: Race, view: &View) -> Option<Controls> {
        if view.time <= 0.0 || view.others.iter().any(|other| other.id == 0) {
            return Some(Controls::PARKED);
        }
        let mut stager = lock(&STAGER);
        if let Some(stager) = stager.as_mut() {
            stager.before_step(race, &self.job);
        } else {
            *stager = lock(&TRACK).take().and_then(|it| Stager::in_mid_race(mishap, it, race));
        }
        if stager.is_none() {
            log::error!("{UNKNOWN_PHYSICS}");
            self.job.end_game()
        }
        None
    }
}

fn observe(monitor: &mut Monitor, race: Race) {
    // Without graphics, nothing ever clears these flags.
    monitor.observe(race, |car| car.block().get(car.release().layout.car_collisions));
}
