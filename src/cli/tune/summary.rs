//! Before and after.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::knobs::Knob;
use super::scatter::{Gain, RUNS};
use crate::cli::results::{CarResult, RaceResult};

#[derive(Serialize)]
pub struct Summary {
    file: String,
    evaluations: u64,
    values: Vec<Value>,
    races: Vec<Comparison>,
}

#[derive(Serialize)]
struct Value {
    name: String,
    unit: &'static str,
    before: f64,
    after: f64,
}

#[derive(Serialize)]
pub struct Comparison {
    track: String,
    /// `offline`, or the game's name.
    venue: String,
    before: CarResult,
    after: CarResult,
    #[serde(flatten)]
    gain: Gain,
}

impl Summary {
    pub fn new(file: &Path, evaluations: u64, knobs: &[Knob], point: &[f64]) -> Summary {
        let value = |(knob, &coordinate): (&Knob, &f64)| Value {
            name: knob.name.clone(),
            unit: knob.unit,
            before: knob.value(0.0),
            after: knob.value(coordinate),
        };
        let values = knobs.iter().zip(point).map(value).collect();
        Summary { file: file.display().to_string(), evaluations, values, races: Vec::new() }
    }

    /// An interrupted search has no gains.
    pub fn compare(
        &mut self,
        venue: &str,
        before: Vec<RaceResult>,
        after: Vec<RaceResult>,
        gains: Vec<Gain>,
    ) {
        let mut gains = gains.into_iter();
        for (RaceResult { track, ours: before, .. }, after) in before.into_iter().zip(after) {
            let (venue, gain) = (venue.to_owned(), gains.next().unwrap_or_default());
            self.races.push(Comparison { track, venue, before, after: after.ours, gain });
        }
    }

    pub fn print(&self, json: bool) -> Result<()> {
        if json {
            println!("{}", serde_json::to_string_pretty(self)?);
            return Ok(());
        }
        let width = self.values.iter().map(|value| value.name.len()).max().unwrap_or(0);
        for Value { name, unit, before, after } in &self.values {
            println!("{}", format!("{name:width$}  {before:>8} -> {after} {unit}").trim_end());
        }
        if self.values.is_empty() {
            println!("Nothing was better than the values that it started from.");
        }
        let width = self.races.iter().map(|race| race.track.len()).fold("track".len(), usize::max);
        println!(
            "\n{:width$}  {:12}  {:22}  {:22}  gain in {RUNS} fresh runs of each",
            "track", "raced", "best lap before", "best lap after"
        );
        for Comparison { track, venue, before, after, gain } in &self.races {
            let gain = gain.to_text();
            println!("{track:width$}  {venue:12}  {:22}  {:22}  {gain}", told(before), told(after));
        }
        println!("\n{} evaluations, for {}.", self.evaluations, self.file);
        Ok(())
    }
}

fn told(car: &CarResult) -> String {
    let mut parts = vec![car.best_lap_s.map_or("none".to_owned(), |best| format!("{best:.3} s"))];
    let void_laps = car.laps.iter().filter(|lap| !lap.valid).count();
    parts.extend((void_laps > 0).then(|| format!("{void_laps} void")));
    parts.extend((car.damage > 0.0).then(|| format!("damage {:.0}", car.damage)));
    parts.extend((!car.finished).then(|| "no finish".to_owned()));
    parts.join(", ")
}
