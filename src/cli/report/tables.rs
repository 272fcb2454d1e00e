//! The tables of runs, stints and laps.

use super::lap::Lap;
use super::recoveries;
use super::subject::{KM_H, Subject};
use crate::cli::page::table;
use crate::params::escape;
use crate::telemetry::Tick;

/// No rows are written during a pit stop, which takes longer than this.
const LEAST_STOP_S: f64 = 0.5;
const WEAR_HEADINGS: [&str; 4] = ["Fuel used", "Fuel left", "Least tread", "Damage"];

pub fn summary(subjects: &[Subject]) -> String {
    let row = |subject: &Subject| {
        let run = &subject.run;
        let quickest = subject.best().and_then(|lap| Some((lap.seconds?, lap.number)));
        vec![
            letter(subject),
            escape(&subject.file),
            escape(&run.car),
            subject.laps.iter().filter(|lap| lap.seconds.is_some()).count().to_string(),
            quickest.map_or("none".to_owned(), |(time, lap)| format!("{time:.2} s (lap {lap})")),
            format!("{:.0} km/h", top_speed(&run.ticks) * KM_H),
            format!("{:.0}", rises(run.ticks.iter().map(|tick| tick.damage))),
            recoveries::find(&run.ticks).len().to_string(),
            escape(&run.driver),
        ]
    };
    let headings = [
        "Run",
        "File",
        "Car",
        "Laps",
        "Quickest lap",
        "Top speed",
        "Damage",
        "Recoveries",
        "Driver",
    ];
    table("summary", &headings, subjects.iter().map(row))
}

pub fn stints(subjects: &[Subject]) -> String {
    let mut rows = Vec::new();
    for subject in subjects {
        let stints: Vec<_> = subject.run.ticks.chunk_by(|a, b| stop(a, b).is_none()).collect();
        for (index, ticks) in stints.iter().enumerate() {
            let (first, last) = (&ticks[0], &ticks[ticks.len() - 1]);
            let stop = stints.get(index + 1).and_then(|next| stop(last, &next[0]));
            let within: Vec<&Lap> = (subject.laps.iter())
                .filter(|lap| lap.samples[0].tick.time >= first.time)
                .filter(|lap| lap.samples[lap.samples.len() - 1].tick.time <= last.time)
                .collect();
            let times: Vec<f64> = within.iter().filter_map(|lap| lap.seconds).collect();
            let mean = (!times.is_empty()).then(|| times.iter().sum::<f64>() / times.len() as f64);
            let mut cells = vec![
                letter(subject),
                (index + 1).to_string(),
                format!("{} to {}", first.lap.max(1), last.lap.max(1)),
                cell(times.into_iter().min_by(f64::total_cmp), 2, "s"),
                cell(mean, 2, "s"),
            ];
            cells.extend(wear(ticks).into_iter().chain([cell(stop, 1, "s")]));
            rows.push(cells);
        }
    }
    let headings = [&["Run", "Stint", "Laps", "Quickest", "Mean"][..], &WEAR_HEADINGS, &["Stop"]];
    table("stints", &headings.concat(), rows.into_iter())
}

pub fn laps(subjects: &[Subject]) -> String {
    let row = |subject: &Subject, lap: &Lap| {
        let (label, ticks) = (subject.label(lap), &subject.run.ticks[lap.ticks.clone()]);
        let button = |choice: u8, text: &str| {
            format!(
                "<button type=\"button\" data-choice=\"{choice}\" value=\"{label}\">{text}</button>"
            )
        };
        let stopped = ticks.windows(2).filter_map(|it| stop(&it[0], &it[1])).reduce(|a, b| a + b);
        let mut cells = vec![
            format!("<b>{label}</b>"),
            format!("{} {}", button(0, "Show"), button(1, "Against")),
            lap.time_text(),
            format!("{:.0} km/h", top_speed(ticks) * KM_H),
        ];
        cells.extend(wear(ticks).into_iter().chain([cell(stopped, 1, "s")]));
        cells
    };
    let headings = [&["Lap", "", "Time", "Top speed"][..], &WEAR_HEADINGS, &["Stop"]];
    let rows = subjects.iter().flat_map(|it| it.laps.iter().map(move |lap| row(it, lap)));
    table("laps", &headings.concat(), rows)
}

pub fn top_speed(ticks: &[Tick]) -> f32 {
    ticks.iter().map(|tick| tick.speed).fold(0.0, f32::max)
}

/// The cells under [`WEAR_HEADINGS`].
fn wear(ticks: &[Tick]) -> [String; 4] {
    let last = &ticks[ticks.len() - 1];
    let used = last.fuel.map(|_| rises(ticks.iter().filter_map(|tick| Some(-tick.fuel?))));
    let tread = last.reasons.as_ref().map(|it| 100.0 * it.tread.into_iter().fold(1.0, f32::min));
    let damage = rises(ticks.iter().map(|tick| tick.damage));
    [cell(used, 2, "l"), cell(last.fuel, 1, "l"), cell(tread, 0, "%"), format!("{damage:.0}")]
}

/// The sum of all rises, which a pit stop does not take back.
fn rises(values: impl Iterator<Item = f32> + Clone) -> f32 {
    values.clone().zip(values.skip(1)).fold(0.0, |sum, (a, b)| sum + (b - a).max(0.0))
}

/// The seconds of the pit stop between two ticks, if there was one.
fn stop(before: &Tick, after: &Tick) -> Option<f64> {
    Some(after.time - before.time).filter(|&gap| gap > LEAST_STOP_S)
}

fn cell(value: Option<impl Into<f64>>, decimals: usize, unit: &str) -> String {
    value.map_or("–".to_owned(), |value| format!("{:.decimals$} {unit}", value.into()))
}

fn letter(subject: &Subject) -> String {
    format!("<b style=\"color: {}\">{}</b>", subject.colour, subject.letter)
}
