//! Whether a gain is more than luck. A lap is chaotic: a change that means nothing moves it by tenths
//! of a per cent, and a search keeps whatever happened to be quick.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::cli::tuning_file::Settings;
use crate::driver::Tuning;
use crate::params::{Document, Unit};

/// How often the starting values and the winner each race again.
pub const RUNS: usize = 5;
/// The section whose constants are nudged, and by what share more in each run.
const NUDGED: &str = "Steering";
const NUDGE: f64 = 2e-4;
/// Student's t for 95 % on both sides, at the degrees of freedom from 1 up that those runs can have.
const STUDENT_T: [f64; 2 * RUNS - 2] = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31];

/// From runs that the search has not seen.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Gain {
    /// In the mean of the best valid laps.
    pub gain_percent: Option<f64>,
    /// The standard deviation of one such lap.
    pub scatter_percent: Option<f64>,
    /// Whether chance alone would give such a gain, or loss, more than once in 20 times.
    pub within_scatter: Option<bool>,
    /// How many runs had no valid lap: before, and after.
    pub void_runs: [usize; 2],
}

/// A tuning file for each run, which differs from this one by nothing that matters.
pub fn nudged(settings: &Settings) -> Result<Vec<Vec<u8>>> {
    let mut tuning = Tuning::default();
    let document = Document::parse(&settings.clone().into_xml(), Path::new("a candidate"))?;
    // The search has raced these values, and so found them sound.
    let _ = tuning.apply(&document, None);
    let mut constants = tuning.entries();
    constants.retain(|(key, _)| key.section == NUDGED);
    let file = |run: usize| {
        let mut settings = settings.clone();
        for (key, si) in &constants {
            let value = f64::from(**si) / Unit::parse(key.unit).in_si;
            let step = NUDGE * run as f64 * value.abs();
            let has_room = value + step <= f64::from(*key.range.end());
            let value = if has_room { value + step } else { value - step };
            settings.set(key.section, key.name, value.to_string(), key.unit);
        }
        settings.into_xml()
    };
    Ok((1..=RUNS).map(file).collect())
}

impl Gain {
    /// Of the starting values over themselves.
    pub fn none() -> Gain {
        Gain { gain_percent: Some(0.0), ..Gain::default() }
    }

    /// From the best valid lap of each run.
    pub fn between(before: &[Option<f64>], after: &[Option<f64>]) -> Gain {
        let void_runs = [before, after].map(|runs| runs.iter().filter(|it| it.is_none()).count());
        let [before, after] =
            [before, after].map(|runs| Vec::from_iter(runs.iter().flatten().copied()));
        if before.len() < 2 || after.len() < 2 {
            return Gain { void_runs, ..Gain::default() };
        }
        let freedom = before.len() + after.len() - 2;
        let deviation_s = ((squares(&before) + squares(&after)) / freedom as f64).sqrt();
        let error_s = deviation_s * (1.0 / before.len() as f64 + 1.0 / after.len() as f64).sqrt();
        let gain_s = mean(&before) - mean(&after);
        let per_cent = |seconds: f64| Some((1e4 * seconds / mean(&before)).round() / 1e2 + 0.0);
        Gain {
            gain_percent: per_cent(gain_s),
            scatter_percent: per_cent(deviation_s),
            within_scatter: Some(gain_s.abs() <= STUDENT_T[freedom - 1] * error_s),
            void_runs,
        }
    }

    pub fn to_text(&self) -> String {
        let mut text = self.gain_percent.map_or("-".to_owned(), |gain| format!("{gain:.2} %"));
        if let Some((scatter, is_within)) = self.scatter_percent.zip(self.within_scatter) {
            let verdict = if is_within { "which may be luck: within" } else { "beyond" };
            text += &format!(", {verdict} the scatter of {scatter:.2} %");
        }
        if let [before, after] = self.void_runs
            && before + after > 0
        {
            text += &format!("; runs with no valid lap: {before} before, {after} after");
        }
        text
    }
}

fn mean(laps: &[f64]) -> f64 {
    laps.iter().sum::<f64>() / laps.len() as f64
}

/// The sum of the squared distances from the mean.
fn squares(laps: &[f64]) -> f64 {
    let mean = mean(laps);
    laps.iter().map(|lap| (lap - mean).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_counts_only_beyond_what_the_scatter_explains() {
        // These scatter by 0.316 s, so two means differ by chance by up to 2.31 × 0.2 s.
        let laps = |mean: f64| [-0.4, -0.2, 0.0, 0.2, 0.4].map(|it| Some(mean + it));
        let [luck, real] = [99.6, 99.5].map(|after| Gain::between(&laps(100.0), &laps(after)));
        assert_eq!((luck.gain_percent, luck.scatter_percent), (Some(0.4), Some(0.32)));
        assert_eq!([luck.within_scatter, real.within_scatter], [Some(true), Some(false)]);
        assert!(luck.to_text().contains("may be luck") && !real.to_text().contains("luck"));
        let void = Gain::between(&laps(100.0), &[Some(90.0), None, None, None, None]);
        assert_eq!(void, Gain { void_runs: [0, 4], ..Gain::default() });
    }

    #[test]
    fn each_run_has_other_constants_within_about_a_thousandth() {
        let mut seen = vec![Tuning::default()];
        for xml in nudged(&Settings::default()).unwrap() {
            let mut tuning = Tuning::default();
            assert_eq!(tuning.apply(&Document::parse(&xml, Path::new("a")).unwrap(), None), []);
            for ((key, now), (_, was)) in tuning.entries().iter().zip(seen[0].entries()) {
                assert!((**now - *was).abs() <= 1.1e-3 * was.abs(), "{}", key.name);
            }
            assert!(!seen.contains(&tuning));
            seen.push(tuning);
        }
    }
}
