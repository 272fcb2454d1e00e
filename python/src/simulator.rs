//! A batch of episodes, as Python sees it. `_native.pyi` describes its methods.

use std::sync::Arc;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyType;
use unstuck::unstable::Table;

use crate::action::{self, Action};
use crate::episode::{Episode, History};
use crate::errors::bad;
use crate::learner::{self, Outcome, Rows};
use crate::real_car::RealCar;
use crate::scenery::{self, Quad};
use crate::task::{Origin, Task};
use crate::verdict::Ending;
use crate::workers::Workers;
use crate::{observation, options};

/// Of a pickle's state. It passes between processes of one release, and is no stored format.
const PICKLE_FORMAT: u32 = 1;

type Arguments = (Py<PyAny>, Vec<u64>, usize, usize);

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
    #[classattr]
    const ENDINGS: [&str; 10] = Ending::NAMES;

    #[new]
    #[pyo3(signature = (options, seeds, threads, learners = 1))]
    fn new(
        options: Bound<PyAny>,
        seeds: Vec<u64>,
        threads: usize,
        learners: u32,
    ) -> PyResult<Self> {
        let task = Arc::new(options::task(&options, learners, threads)?);
        let workers = Workers::new(threads.min(seeds.len()))?;
        let episodes = workers.map(options.py(), seeds, |seed| Episode::new(&task, seed))?;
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
        let py = actions.py();
        let actions: Vec<Action> = actions.as_array().outer_iter().map(action::padded).collect();
        let each = self.episodes.iter_mut().zip(actions.chunks_exact(self.task.learners));
        self.workers.map(py, each, |(episode, actions)| {
            if resets_when_done && episode.is_done() {
                return episode.reset(None, None, None);
            }
            episode.step(actions);
            Ok(())
        })?;
        self.outcome(py)
    }

    fn expert<'py>(&mut self, py: Python<'py>) -> PyResult<Rows<'py, f32>> {
        let actions = self.workers.map(py, &mut self.episodes, |it| Ok(it.experts()))?.concat();
        learner::rows(py, actions.len(), actions.into_flattened())
    }

    fn sensors(&self) -> Vec<Table> {
        self.for_each_learner(|Episode { arena, learners, .. }, index| {
            self.task.layout.named(arena.venue(), &learners[index].reading)
        })
    }

    fn figures(&self) -> Vec<Table> {
        self.for_each_learner(|episode, index| episode.arena.figures(index))
    }

    fn geometry(&self, spacing: f32) -> Vec<Table> {
        self.episodes.iter().map(|it| it.arena.venue().geometry(spacing)).collect()
    }

    fn states(&self) -> Vec<Table> {
        self.episodes.iter().map(|it| it.arena.states()).collect()
    }

    fn scenery(&mut self, learner: usize) -> Vec<(i32, Vec<Quad>, Vec<Quad>)> {
        self.episodes.iter_mut().map(|it| scenery::around(&it.arena.view(learner))).collect()
    }

    fn top_gear(&self) -> Option<i32> {
        self.task.arenas.iter().map(|arena| arena.venue().top_gear()).max()
    }

    fn drawn(&self) -> (&'static str, usize, usize) {
        let Episode { arena, drawn, .. } = &self.episodes[0];
        (arena.venue().game(), drawn / self.task.cars, drawn % self.task.cars)
    }

    fn real_car(&self, state: &str) -> PyResult<RealCar> {
        RealCar::new(&self.task, self.episodes[0].arena.venue(), state)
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
        let arguments = (self.options.clone_ref(py), vec![0], self.threads, self.task.learners);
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
        let learners: Vec<_> = self.episodes.iter().flat_map(|it| &it.learners).collect();
        learner::outcome(py, &learners)
    }

    fn for_each_learner(&self, table: impl Fn(&Episode, usize) -> Table) -> Vec<Table> {
        let seats = |episode| (0..self.task.learners).map(move |index| (episode, index));
        self.episodes.iter().flat_map(seats).map(|(episode, index)| table(episode, index)).collect()
    }
}
