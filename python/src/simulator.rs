//! The one class that Python sees. `_native.pyi` describes its methods.

use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyType;
use unstuck::Session;

use crate::episode::{Action, Episode, History, Task};
use crate::observation::{self, Layout};
use crate::options::{self, Origin, bad};
use crate::scenery::{self, Quad};
use crate::workers::Workers;

/// Of a pickle's state. It passes between processes of one release, and is no stored format.
const PICKLE_FORMAT: u32 = 1;

/// The observations and the facts, with a row for each episode.
type Outcome<'py> = (Bound<'py, PyArray2<f32>>, Bound<'py, PyArray2<f64>>);
type Arguments = (Py<PyAny>, Vec<u64>, usize);

#[pyclass(module = "unstuck._native")]
pub struct Simulator {
    options: Py<PyAny>,
    threads: usize,
    task: Arc<Task>,
    episodes: Vec<Episode>,
    workers: Workers,
}

#[pymethods]
impl Simulator {
    #[classattr]
    const BOUND: f32 = observation::BOUND;

    #[new]
    fn new(options: Bound<PyAny>, seeds: Vec<u64>, threads: usize) -> PyResult<Simulator> {
        let (py, rules) = (options.py(), options::rules(&options)?);
        let (settings, tracks) = (options::settings(&options)?, options::get(&options, "tracks")?);
        let tracks: Vec<String> = tracks;
        if tracks.is_empty() || seeds.is_empty() {
            return Err(bad("it takes at least one track and one environment"));
        }
        let sessions = Workers::new(threads.min(tracks.len()))?.map(py, tracks, |track| {
            let mut settings = settings.clone();
            settings.track = track;
            Session::new(&settings)
        })?;
        let origin: Origin = options::get(&options, "origin")?;
        // A start that fits only some of the tracks is to fail now, and not in the midst of training.
        for session in &sessions {
            session.clone().reset(&origin.start(), 0).map_err(bad)?;
        }
        let sensors: Vec<String> = options::get(&options, "sensors")?;
        let layout = Layout::new(&sensors, &sessions[0].clone().sensors()).map_err(bad)?;
        let task = Arc::new(Task { sessions, origin, layout, rules });
        let workers = Workers::new(threads.min(seeds.len()))?;
        let episodes = workers.map(py, seeds, |seed| Episode::new(&task, seed))?;
        Ok(Simulator { options: options.unbind(), threads, task, episodes, workers })
    }

    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        chosen: Vec<bool>,
        seeds: Vec<Option<u64>>,
        origin: Option<Origin>,
        track: Option<usize>,
    ) -> PyResult<Outcome<'py>> {
        let all = self.episodes.iter_mut().zip(seeds).zip(chosen);
        let chosen = all.filter_map(|(each, is_chosen)| is_chosen.then_some(each));
        self.workers.map(py, chosen, |(it, seed)| it.reset(seed, origin.as_ref(), track))?;
        self.outcome(py)
    }

    fn step<'py>(
        &mut self,
        actions: PyReadonlyArray2<'py, f32>,
        resets_when_done: bool,
    ) -> PyResult<Outcome<'py>> {
        let (py, rows) = (actions.py(), actions.as_array());
        let padded = |row: numpy::ndarray::ArrayView1<f32>| -> Action {
            std::array::from_fn(|index| row.get(index).copied().unwrap_or(0.0))
        };
        let each = self.episodes.iter_mut().zip(rows.outer_iter().map(padded));
        self.workers.map(py, each, |(episode, action)| {
            if resets_when_done && episode.is_done() {
                return episode.reset(None, None, None);
            }
            episode.step(action);
            Ok(())
        })?;
        self.outcome(py)
    }

    fn expert<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let actions = self.workers.map(py, &mut self.episodes, |episode| Ok(episode.expert()))?;
        self.table(py, actions.into_flattened())
    }

    fn sensors(&self) -> Vec<Vec<(&'static str, Vec<f32>)>> {
        let named =
            |it: &Episode| it.sensors.named().map(|(name, all)| (name, all.to_vec())).into();
        self.episodes.iter().map(named).collect()
    }

    fn scenery(&mut self) -> Vec<(i32, Vec<Quad>, Vec<Quad>)> {
        self.episodes.iter_mut().map(|it| scenery::around(&it.session.view())).collect()
    }

    fn top_gear(&mut self) -> i32 {
        self.episodes[0].session.view().top_gear()
    }

    fn __deepcopy__(&self, memo: Bound<PyAny>) -> Simulator {
        Simulator {
            options: self.options.clone_ref(memo.py()),
            threads: self.threads,
            task: Arc::clone(&self.task),
            episodes: self.episodes.clone(),
            workers: self.workers.clone(),
        }
    }

    /// A driver's state cannot be written down, but all that led to it can.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> (Bound<'py, PyType>, Arguments, (u32, Vec<History>)) {
        let arguments = (self.options.clone_ref(py), vec![0], self.threads);
        let histories = self.episodes.iter().map(|episode| episode.history.clone()).collect();
        (py.get_type::<Simulator>(), arguments, (PICKLE_FORMAT, histories))
    }

    fn __setstate__(&mut self, state: (u32, Bound<PyAny>)) -> PyResult<()> {
        let (format, histories) = state;
        if format != PICKLE_FORMAT {
            return Err(bad(format!("it has format {format}; this release reads {PICKLE_FORMAT}")));
        }
        let (py, histories) = (histories.py(), histories.extract::<Vec<History>>()?);
        self.workers = Workers::new(self.threads.min(histories.len()))?;
        self.episodes = self.workers.map(py, histories, |it| Episode::replay(&self.task, it))?;
        Ok(())
    }
}

impl Simulator {
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Outcome<'py>> {
        let observations: Vec<&[f32]> = self.episodes.iter().map(|it| &*it.observation).collect();
        let facts: Vec<_> = self.episodes.iter().map(Episode::facts).collect();
        Ok((self.table(py, observations.concat())?, self.table(py, facts.into_flattened())?))
    }

    fn table<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        cells: Vec<T>,
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        let shape = [self.episodes.len(), cells.len() / self.episodes.len()];
        PyArray1::from_vec(py, cells).reshape(shape)
    }
}
