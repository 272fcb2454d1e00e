//! A learner's car in a real game. Python carries the messages; `_native.pyi` describes the methods.

use std::sync::Arc;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use unstuck::Error;
use unstuck::unstable::{Remote, Table, Venue};

use crate::action;
use crate::learner::{self, Learner, Outcome};
use crate::task::Task;

#[pyclass(module = "unstuck._native")]
pub struct RealCar {
    task: Arc<Task>,
    venue: Arc<Venue>,
    remote: Remote,
    learner: Learner,
}

#[derive(FromPyObject)]
enum Answer {
    State(String),
    FinalDamage(f32),
}

impl RealCar {
    pub fn new(task: &Arc<Task>, venue: &Arc<Venue>, state: &str) -> PyResult<RealCar> {
        let remote = Remote::new(venue, &task.settings, state).map_err(unreadable)?;
        let learner = Learner::new(task, venue, remote.read());
        Ok(RealCar { task: Arc::clone(task), venue: Arc::clone(venue), remote, learner })
    }
}

#[pymethods]
impl RealCar {
    fn step(&mut self, action: Vec<f32>, exchange: Bound<PyAny>) -> PyResult<()> {
        let RealCar { task, venue, remote, learner } = self;
        for _ in 0..task.rules.ticks_per_step {
            let action = action::padded(&action);
            let controls = task.pedals.controls(action, remote.speed(), venue.top_gear());
            match exchange.call1((remote.action(controls),))?.extract()? {
                Answer::State(state) => remote.hear(&state).map_err(unreadable)?,
                Answer::FinalDamage(damage) => remote.hear_no_more(damage),
            }
        }
        learner.conclude(task, venue, remote.read());
        Ok(())
    }

    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Outcome<'py>> {
        learner::outcome(py, &[&self.learner])
    }

    fn sensors(&self) -> [Table; 1] {
        [self.task.layout.named(&self.venue, &self.learner.reading)]
    }
}

fn unreadable(error: Error) -> PyErr {
    PyRuntimeError::new_err(error.to_string())
}
