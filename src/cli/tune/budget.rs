//! When a search ends, and the bar that shows how near that is.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::interrupt;

#[derive(Clone, Copy)]
pub enum Limit {
    Time(Duration),
    Evaluations(usize),
}

pub struct Budget {
    limit: Limit,
    began: Instant,

    pub bar: ProgressBar,
}

impl Budget {
    /// From now on Ctrl-C ends the search, and only a second one the program.
    pub fn begin(limit: Limit) -> Result<Budget> {
        interrupt::defer();
        let length = match limit {
            Limit::Time(time) => time.as_secs(),
            Limit::Evaluations(count) => count as u64,
        };
        let style = ProgressStyle::with_template("{wide_bar} {eta} left, {msg}")?;
        let bar = ProgressBar::new(length).with_style(style);
        Ok(Budget { limit, began: Instant::now(), bar })
    }

    pub fn is_interrupted(&self) -> bool {
        interrupt::is_requested()
    }

    /// Whether no further evaluation is to begin, whatever their count.
    pub fn is_cut_off(&self) -> bool {
        self.is_interrupted()
            || matches!(self.limit, Limit::Time(time) if self.began.elapsed() >= time)
    }

    /// How many evaluations may yet begin.
    pub fn left(&self) -> usize {
        match self.limit {
            _ if self.is_cut_off() => 0,
            Limit::Time(_) => usize::MAX,
            Limit::Evaluations(count) => count.saturating_sub(self.bar.position() as usize),
        }
    }

    pub fn count_evaluation(&self) {
        match self.limit {
            Limit::Time(_) => self.bar.set_position(self.began.elapsed().as_secs()),
            Limit::Evaluations(_) => self.bar.inc(1),
        }
    }
}
