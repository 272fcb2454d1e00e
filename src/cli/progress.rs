//! Long work on all cores, with a progress bar where there is a terminal.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

/// Does the work for each item and keeps their order. It stops at the first error.
pub fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(items.len() as u64).with_style(style);
    bar.tick();
    let each = items.par_iter().with_max_len(1);
    let results = each.map(|item| work(item).inspect(|_| bar.inc(1))).collect();
    bar.finish_and_clear();
    results
}
