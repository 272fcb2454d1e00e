//! What a seat does besides racing, in a game that the program has started for a [`Job`].

use std::sync::Mutex;

use super::Game;
use super::guard::lock;
use super::job::{self, Job, Task};
use super::race::Race;
use super::release::Release;
use super::watch::Watch;
use crate::car::{Car, Controls};
use crate::driver::View;
use crate::recording::Recorded;
use crate::track::Track;

/// Speed Dreams has no steward, so our cars watch its races: all of them, as any may retire.
static WATCH: Mutex<Option<Watch>> = Mutex::new(None);

pub struct Errand {
    pub job: Job,
    trace: String,
    /// The race that this seat has been watching.
    watched: Option<Race>,
}

impl Errand {
    pub fn current() -> Option<Errand> {
        Some(Errand { job: Job::current()?, trace: String::new(), watched: None })
    }

    pub fn on_new_track(&self, track: &Track, car: &Car) {
        if let Task::Record = self.job.task {
            self.job.deliver(job::TRACK, track.to_recording());
            self.job.deliver(job::CAR, car.to_recording());
            self.job.end_game();
        }
    }

    pub fn keeps_stock_setup(&self) -> bool {
        matches!(self.job.task, Task::Trace(_))
    }

    pub fn on_grid(&self, release: &Release) {
        if let Task::Identify = self.job.task {
            self.job.deliver(job::LAYOUT, Ok(release.name.into()));
            self.job.end_game();
        }
    }

    /// Gives controls where they are not to come from the driver.
    pub fn on_tick(&mut self, game: Game, race: Race, view: &View) -> Option<Controls> {
        if game == Game::SpeedDreams {
            observe(lock(&WATCH).get_or_insert_default(), race);
            self.watched = Some(race);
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
            _ => None,
        }
    }

    /// No tick follows the last car's finish, but the race is still there when its robots shut down.
    pub fn on_shutdown(&self) {
        let Some(race) = self.watched else { return };
        if let Some(mut watch) = lock(&WATCH).take() {
            observe(&mut watch, race);
            watch.deliver(&self.job);
        }
    }
}

fn observe(watch: &mut Watch, race: Race) {
    // Without graphics, nothing ever clears these flags.
    watch.observe(race, |car| car.block.get(car.release.layout.car_collisions));
}
