//! When a search ends, and the bar that shows how near that is.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// As a shell reports a program that Ctrl-C has ended.
const INTERRUPTED_STATUS: i32 = 130;

#[derive(Clone, Copy)]
pub enum Limit {
    Time(Duration),
    Evaluations(usize),
}

pub struct Budget {
    limit: Limit,
    began: Instant,
    is_interrupted: Arc<AtomicBool>,
    pub bar: ProgressBar,
}

impl Budget {
    /// From now on Ctrl-C ends the search, and only a second one the program.
    pub fn begin(limit: Limit) -> Result<Budget> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(
                signal,
                INTERRUPTED_STATUS,
                Arc::clone(&is_interrupted),
            )?;
            flag::register(signal, Arc::clone(&is_interrupted))?;
        }
        let length = match limit {
            Limit::Time(time) => time.as_secs(),
            Limit::Evaluations(count) => count as u64,
        };
        let style = ProgressStyle::with_template("{wide_bar} {eta} left, {msg}")?;
        let bar = ProgressBar::new(length).with_style(style);
        Ok(Budget { limit, began: Instant::now(), is_interrupted, bar })
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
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
