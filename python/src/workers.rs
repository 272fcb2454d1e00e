//! Shares work among threads, with the GIL released.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::bad;

/// The threads that help the caller's. A step is too short for the caller to sleep through it.
#[derive(Clone)]
pub struct Workers(Option<Arc<ThreadPool>>);

impl Workers {
    /// `threads` counts the caller's.
    pub fn new(threads: usize) -> PyResult<Workers> {
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads - 1).build());
        let pool = pool.transpose().map_err(|it| PyRuntimeError::new_err(it.to_string()))?;
        Ok(Workers(pool.map(Arc::new)))
    }

    /// The results in the items' order. An error becomes a `ValueError`, and a panic a `RuntimeError`.
    pub fn map<Item: Send, Output: Send>(
        &self,
        py: Python,
        items: impl IntoIterator<Item = Item>,
        work: impl Fn(Item) -> Result<Output, unstuck::Error> + Sync,
    ) -> PyResult<Vec<Output>> {
        let items: Vec<Item> = items.into_iter().collect();
        let mut results: Vec<_> = items.iter().map(|_| None).collect();
        let queue = Mutex::new(items.into_iter().zip(&mut results));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || {
            while let Some((item, result)) = next() {
                *result = Some(work(item));
            }
        };
        let share = || match &self.0 {
            None => drain(),
            Some(pool) => pool.in_place_scope(|scope| {
                (0..pool.current_num_threads()).for_each(|_| scope.spawn(|_| drain()));
                drain();
            }),
        };
        py.detach(|| catch_unwind(AssertUnwindSafe(share)))
            .map_err(|_| PyRuntimeError::new_err("a bug in unstuck: see standard error"))?;
        results.into_iter().flatten().collect::<Result<_, _>>().map_err(bad)
    }
}
