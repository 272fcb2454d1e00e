//! What one learner has last seen and earned, offline or in a real game.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use unstuck::unstable::{Reading, Report, Venue};

use crate::task::Task;
use crate::verdict::Verdict;

/// The observations, the facts and any pictures, with a row for each learner.
pub type Outcome<'py> = (Rows<'py, f32>, Rows<'py, f64>, Option<Rows<'py, u8>>);
pub type Rows<'py, T> = Bound<'py, PyArray2<T>>;

#[derive(Clone)]
pub struct Learner {
    pub reading: Reading,
    observation: Vec<f32>,
    picture: Option<Vec<u8>>,
    verdict: Verdict,
}

impl Learner {
    pub fn new(task: &Task, venue: &Venue, reading: Reading) -> Learner {
        let verdict = Verdict::default();
        let mut learner = Learner { reading, observation: Vec::new(), picture: None, verdict };
        learner.look(task, venue);
        learner
    }

    /// With the reading at the end of a step.
    pub fn conclude(&mut self, task: &Task, venue: &Venue, reading: Reading) {
        self.verdict = self.verdict.next(&task.rules, &self.reading.report, &reading);
        self.reading = reading;
        self.look(task, venue);
    }

    pub fn is_done(&self) -> bool {
        self.verdict.ending.is_some()
    }

    fn look(&mut self, Task { layout, .. }: &Task, venue: &Venue) {
        layout.observe(venue, &self.reading, &mut self.observation);
        self.picture = layout.camera.map(|size| venue.picture(&self.reading, size));
    }

    /// The reward, whether it is terminated and truncated, what `INFO` in `_core.py` lists, and
    /// the number of its ending.
    fn facts(&self) -> [f64; 12] {
        let (verdict, Report { time, sensors, laps, best_lap_s, .. }) =
            (&self.verdict, &self.reading.report);
        [
            verdict.reward.into(),
            verdict.terminated.into(),
            verdict.truncated.into(),
            verdict.is_success.into(),
            (time * 1e3).round() / 1e3,
            sensors.dist_raced.into(),
            *laps as f64,
            sensors.last_lap_time.into(),
            best_lap_s.unwrap_or(0.0),
            sensors.damage.into(),
            sensors.race_pos.into(),
            verdict.ending.map_or(0, |ending| ending as u8 + 1).into(),
        ]
    }
}

pub fn outcome<'py>(py: Python<'py>, learners: &[&Learner]) -> PyResult<Outcome<'py>> {
    let observations: Vec<&[f32]> = learners.iter().map(|it| &*it.observation).collect();
    let facts: Vec<_> = learners.iter().map(|it| it.facts()).collect();
    let pictures: Option<Vec<&[u8]>> = learners.iter().map(|it| it.picture.as_deref()).collect();
    let count = learners.len();
    Ok((
        rows(py, count, observations.concat())?,
        rows(py, count, facts.into_flattened())?,
        pictures.map(|all| rows(py, count, all.concat())).transpose()?,
    ))
}

pub fn rows<T: numpy::Element>(py: Python, count: usize, cells: Vec<T>) -> PyResult<Rows<T>> {
    let shape = [count, cells.len() / count];
    PyArray1::from_vec(py, cells).reshape(shape)
}
