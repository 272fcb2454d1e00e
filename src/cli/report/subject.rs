//! The runs that a report is about.

use std::path::Path;

use anyhow::Result;

use super::lap::Lap;
use crate::telemetry::Run;

/// Of the first run, and of the second.
pub const COLOURS: [&str; 2] = ["#0b57d0", "#d95f02"];
pub const KM_H: f32 = 3.6;

/// A run as the page shows it.
pub struct Subject {
    pub letter: char,
    pub colour: &'static str,
    pub file: String,
    pub run: Run,
    pub laps: Vec<Lap>,
}

impl Subject {
    pub fn read(file: &Path, letter: char, colour: &'static str) -> Result<Subject> {
        let run = Run::read(file)?;
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Subject { letter, colour, file: name, laps: Lap::all(&run), run })
    }

    /// Its quickest whole lap, or else the longest part of one.
    pub fn best(&self) -> Option<&Lap> {
        let seconds = |lap: &Lap| lap.seconds.unwrap_or(f64::INFINITY);
        self.laps.iter().min_by(|a, b| {
            seconds(a).total_cmp(&seconds(b)).then(b.samples.len().cmp(&a.samples.len()))
        })
    }

    pub fn best_whole(&self) -> Option<&Lap> {
        self.best().filter(|lap| lap.seconds.is_some())
    }

    pub fn label(&self, lap: &Lap) -> String {
        format!("{}{}", self.letter, lap.number)
    }
}
