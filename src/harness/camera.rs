//! Films a game's race for a replay. Whoever watches the cars and our drivers share the footage.

use std::sync::{Arc, Mutex};

use super::job::{self, Job};
use crate::plugin::guard::lock;
use crate::recording::Recorded;
use crate::telemetry::footage::{Footage, Intent, Sighting};
use crate::track::Track;

static FOOTAGE: Mutex<Option<Footage>> = Mutex::new(None);

/// Begins, if the job wants a replay and nobody has begun yet.
pub fn roll(job: &Job, track: impl FnOnce() -> Option<Track>) {
    let mut footage = lock(&FOOTAGE);
    if job.wants_replay
        && footage.is_none()
        && let Some(track) = track()
    {
        job.deliver(job::TRACK, track.to_recording());
        *footage = Some(Footage::new(Arc::new(track)));
    }
}

pub fn observe(time: f64, cars: impl Iterator<Item = (usize, Sighting)>) {
    if let Some(footage) = lock(&FOOTAGE).as_mut() {
        let mut cars: Vec<_> = cars.collect();
        // The games say how far each car has raced only once the first step is done.
        if cars.iter().all(|(_, car)| car.raced == 0.0) {
            return;
        }
        cars.sort_by_key(|&(place_on_grid, _)| place_on_grid);
        footage.observe(time, &cars.into_iter().map(|(_, car)| car).collect::<Vec<_>>());
    }
}

pub fn note(car: usize, intent: impl FnOnce() -> Intent) {
    if let Some(footage) = lock(&FOOTAGE).as_mut() {
        footage.note(car, intent());
    }
}

pub fn deliver(job: &Job) {
    if let Some(footage) = lock(&FOOTAGE).take() {
        job.deliver(job::REEL, serde_json::to_vec(&footage.into_reel()).map_err(Into::into));
    }
}
