//! Records the cars that are not ours, for their own drivers to learn from. Our drivers never see
//! any of it. Our cars share one onlooker, so the recording lasts while any of them is driven.

use std::sync::{Arc, Mutex, Weak};

use super::guard::lock;
use super::memory::Identity;
use super::race::{Race, state};
use crate::driver::Briefing;
use crate::race::View;
use crate::telemetry::{Destination, Entrant, Recorder};

static PRESENT: Mutex<Weak<Mutex<Notes>>> = Mutex::new(Weak::new());

/// The files are closed when the last of our cars lets go of it.
pub struct Onlooker(Arc<Mutex<Notes>>);

#[derive(Default)]
struct Notes {
    /// Cars go by their places on the grid.
    ours: Vec<usize>,
    recorders: Vec<(usize, Recorder)>,
    /// None before the first look.
    looked_at: Option<f64>,
}

impl Onlooker {
    /// The games put all cars on the grid before they ask any to drive.
    pub fn joined_by(car: usize) -> Onlooker {
        let mut present = lock(&PRESENT);
        let notes = present.upgrade().filter(|it| lock(it).looked_at.is_none()).unwrap_or_default();
        *present = Arc::downgrade(&notes);
        lock(&notes).ours.push(car);
        Onlooker(notes)
    }

    /// Writes one row for each car, however many of ours call in a tick.
    pub fn watch(&self, race: Race, to: &Destination, briefing: &Briefing, first_box: Identity) {
        let (mut notes, time) = (lock(&self.0), race.time());
        match notes.looked_at {
            Some(before) if time <= before => return,
            Some(_) => {}
            None => notes.begin(race, to, briefing),
        }
        notes.looked_at = Some(time);
        // As for our own cars, there are no rows during a pit stop.
        for car in race.cars().filter(|car| !car.is(state::OFF_TRACK | state::IN_PIT)) {
            if let Some((_, recorder)) = notes.recorders.iter_mut().find(|it| it.0 == car.index()) {
                let standing = car.standing(first_box);
                let view = View { time, dt: race.dt(), car: car.state(), standing, others: &[] };
                recorder.record_other(&view, &car.controls());
            }
        }
    }
}

impl Notes {
    fn begin(&mut self, race: Race, destination: &Destination, briefing: &Briefing) {
        for car in race.cars().filter(|car| !self.ours.contains(&car.index())) {
            let number = || format!("car {}", car.index() + 1);
            let driver = Some(car.driver_name()).filter(|it| !it.is_empty()).unwrap_or_else(number);
            let entrant = Entrant { driver: &driver, car: &car.model(), level: car.level() };
            match Recorder::for_other(destination, briefing, entrant, car.is_human()) {
                Ok(recorder) => self.recorders.extend(recorder.map(|it| (car.index(), it))),
                Err(error) => log::warn!("{error}"),
            }
        }
    }
}
