//! Puts the page together. Every name from a file passes through [`escape`] or the SVG writer.

use serde_json::json;

use super::chart::Chart;
use super::lap::{Lap, STEPS, Swing};
use super::map::{self, Survey};
use super::{Subject, recoveries};
use crate::cli::picture::Picture;
use crate::params::escape;
use crate::telemetry::Tick;

const KM_H: f32 = 3.6;
const LEAST_SWING_S: f64 = 0.005;
const MOST_SWINGS: usize = 15;
/// Each picture adds about 30 kB.
const MOST_RECOVERIES: usize = 500;

pub fn html(subjects: &[Subject]) -> String {
    let surveys: Vec<Survey> = subjects.iter().map(Survey::new).collect();
    let first = &subjects[0];
    let mut map =
        surveys[0].whole(&format!("Speed of {} on lap {}", first.letter, first.lap.number));
    let trail = first.lap.samples.iter().map(|it| (it.tick.pose.position, it.tick.speed));
    map.trail(&trail.collect::<Vec<_>>());
    let comparison = match subjects {
        [a, b] => comparison([a, b], &surveys[0]),
        _ => String::new(),
    };
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{track}</title>\n<style>\n{style}</style>\n<h1>{track}</h1>\n{summary}\
         <h2>The quickest lap</h2>\n<div class=\"lap\">\n<div class=\"beside\"><div id=\"map\">{map}</div>\n\
         <table id=\"readout\"></table></div>\n<div>{charts}</div></div>\n{comparison}\
         <h2>Recoveries</h2>\n{recoveries}\
         <script>\nconst laps = {laps};\n{script}</script>\n</html>\n",
        track = escape(&first.run.track),
        style = include_str!("page.css"),
        summary = summary(subjects),
        laps = readings(subjects, &map),
        map = map.to_svg(),
        charts = charts(subjects),
        recoveries = recovery_figures(subjects, &surveys),
        script = include_str!("page.js"),
    )
}

fn table(id: &str, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows = rows.map(|cells| format!("<tr><td>{}</tr>\n", cells.join("<td>")));
    let (headings, rows) = (headings.join("<th>"), rows.collect::<String>());
    format!(
        "<div class=\"wide\"><table id=\"{id}\">\n<tr><th>{headings}</tr>\n{rows}</table></div>\n"
    )
}

fn letter(subject: &Subject) -> String {
    format!("<b style=\"color: {}\">{}</b>", subject.colour, subject.letter)
}

fn summary(subjects: &[Subject]) -> String {
    let row = |subject: &Subject| {
        let Subject { run, lap, .. } = subject;
        let top_speed = run.ticks.iter().map(|tick| tick.speed).fold(0.0, f32::max);
        let damage = run.ticks.windows(2).map(|pair| (pair[1].damage - pair[0].damage).max(0.0));
        vec![
            letter(subject),
            escape(&subject.file),
            escape(&run.car),
            Lap::all(run).filter(|lap| lap.seconds.is_some()).count().to_string(),
            lap.seconds.map_or("none".to_owned(), |it| format!("{it:.2} s (lap {})", lap.number)),
            format!("{:.0} km/h", top_speed * KM_H),
            format!("{:.0}", damage.fold(0.0, |sum, taken| sum + taken)),
            recoveries::find(&run.ticks).len().to_string(),
        ]
    };
    let headings =
        ["Run", "File", "Car", "Laps", "Quickest lap", "Top speed", "Damage", "Recoveries"];
    table("summary", &headings, subjects.iter().map(row))
}

fn charts(subjects: &[Subject]) -> String {
    let lap_length = subjects[0].run.lap_length;
    let chart = |title, height, value: fn(&Tick) -> f32| {
        let values = |lap: &Lap| lap.samples.iter().map(|sample| value(&sample.tick)).collect();
        let lines = subjects.iter().rev().map(|it| (it.colour, values(&it.lap))).collect();
        Chart { title, height, lap_length, lines }
    };
    let mut charts = vec![
        chart("Speed (km/h)", 220.0, |tick| tick.speed * KM_H),
        chart("Throttle (%)", 80.0, |tick| 100.0 * tick.throttle),
        chart("Brake (%)", 80.0, |tick| 100.0 * tick.brake),
        chart("Steering (% of lock, to the left)", 110.0, |tick| 100.0 * tick.steer),
    ];
    if let [a, b] = subjects {
        let lead = a.lap.lead_over(&b.lap).into_iter().map(|seconds| seconds as f32).collect();
        let (title, lines) = ("A's lead over B (s)", vec![("#202124", lead)]);
        charts.insert(1, Chart { title, height: 130.0, lap_length, lines });
    }
    charts.iter().map(Chart::to_svg).collect()
}

/// Where time was won and lost, as a map and a table.
fn comparison(pair: [&Subject; 2], survey: &Survey) -> String {
    const HEADING: &str = "<h2>Where time was won and lost</h2>\n";
    let [a, b] = pair;
    let mut swings = a.lap.swings(&b.lap);
    swings.retain(|swing| swing.seconds.abs() >= LEAST_SWING_S);
    if swings.is_empty() {
        return format!(
            "{HEADING}<p>Nowhere does one run gain {LEAST_SWING_S} s on the other.</p>\n"
        );
    }
    swings.sort_by(|a, b| b.seconds.abs().total_cmp(&a.seconds.abs()));
    swings.truncate(MOST_SWINGS);
    let mut map = survey.whole("In the colour of the run that gains");
    map::draw_swings(&mut map, pair, &swings);
    let row = |(Swing { steps, seconds }, number): (&Swing, u32)| {
        let distance = |step: usize| a.run.lap_length * step as f32 / STEPS as f32;
        let slowest = |subject: &Subject| {
            let speeds =
                subject.lap.samples[steps.start..=steps.end].iter().map(|it| it.tick.speed);
            format!("{:.0} km/h", speeds.fold(f32::INFINITY, f32::min) * KM_H)
        };
        vec![
            number.to_string(),
            format!("{:.0} to {:.0} m", distance(steps.start), distance(steps.end)),
            format!("{} gains {:.3} s", letter(if *seconds > 0.0 { a } else { b }), seconds.abs()),
            slowest(a),
            slowest(b),
        ]
    };
    let headings = ["", "Where", "Time", "A at its slowest", "B at its slowest"];
    let table = table("swings", &headings, swings.iter().zip(1..).map(row));
    format!("{HEADING}<div class=\"lap\"><div>{}</div>{table}</div>\n", map.to_svg())
}

fn recovery_figures(subjects: &[Subject], surveys: &[Survey]) -> String {
    let mut found = Vec::new();
    for (subject, survey) in subjects.iter().zip(surveys) {
        found.extend(
            recoveries::find(&subject.run.ticks).into_iter().map(|it| (subject, survey, it)),
        );
    }
    let note = match found.len() {
        0 => return "<p>There were none.</p>\n".to_owned(),
        count if count > MOST_RECOVERIES => {
            format!(" These are the first {MOST_RECOVERIES} of {count}.")
        }
        _ => String::new(),
    };
    let figures = found.into_iter().take(MOST_RECOVERIES);
    let figures = figures.map(|(subject, survey, span)| recoveries::figure(subject, survey, span));
    format!(
        "<p>The red outline is the car as the recovery began.{note}</p>\n<div class=\"figures\">\n{}</div>\n",
        figures.collect::<String>()
    )
}

/// What the script shows under the pointer. It holds no text from any file.
fn readings(subjects: &[Subject], map: &Picture) -> serde_json::Value {
    let lap = |subject: &Subject| {
        let steps = subject.lap.samples.iter().map(|sample| {
            let Tick { pose, speed, throttle, brake, .. } = sample.tick;
            let at = map.pixel(pose.position);
            let whole = [at.x, at.y, speed * KM_H, 100.0 * throttle, 100.0 * brake];
            json!([(sample.time * 1e3).round() / 1e3, whole.map(|it| it.round() as i32)])
        });
        json!({
            "letter": subject.letter,
            "colour": subject.colour,
            "length": subject.run.lap_length.round(),
            "steps": steps.collect::<Vec<_>>(),
        })
    };
    subjects.iter().map(lap).collect()
}
