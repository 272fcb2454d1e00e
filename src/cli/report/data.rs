//! What the page's scripts draw from. They describe its fields.

use serde_json::{Value, json};

use super::coach::{Advice, Lesson};
use super::lap::{Lap, STEPS};
use super::map::Survey;
use super::subject::{KM_H, Subject};
use crate::cli::page::rounded;
use crate::cli::picture::{Picture, SPEED_COLOURS};
use crate::telemetry::{Reasons, Tick};

/// The points of a chart over the whole race.
const HISTORY_POINTS: usize = 1000;

/// `map` is of the widest survey, and has a key to that range of speeds.
pub fn all(
    subjects: &[Subject],
    surveys: &[Survey],
    map: &Picture,
    speeds: [f32; 2],
    advice: Option<&Advice>,
) -> Value {
    let mut limits = Vec::new();
    let laps = subjects.iter().flat_map(|subject| subject.laps.iter().map(move |it| (subject, it)));
    let laps: Value = laps.map(|(subject, it)| lap(subject, it, &mut limits)).collect();
    let road = Survey::widest(surveys).road.iter().map(|&road| {
        let [at, left] = [0.0, 1.0].map(|m| Some(map.pixel(road?.to_world(glam::Vec2::Y * m))));
        let (at, left) = (at?, left? - at?);
        Some([rounded(at.x, 1), rounded(at.y, 1), rounded(left.x, 3), rounded(left.y, 3)])
    });
    let is_by_lap = subjects.iter().all(|it| it.best_whole().is_some());
    let best = |subject: &Subject| subject.best().map(|lap| subject.label(lap));
    let quickest = subjects.iter().filter_map(best).collect();
    let lessons = advice.iter().flat_map(|it| &it.lessons);
    json!({
        "course": {
            "length": subjects[0].run.lap_length,
            "steps": STEPS,
            "road": road.collect::<Value>(),
            "names": surveys.iter().map(names).max_by_key(Vec::len),
            "limits": limits,
            "corners": lessons.map(corner).collect::<Value>(),
            "speed_key": { "colours": SPEED_COLOURS, "range": speeds.map(|it| it * KM_H) },
        },
        "laps": laps,
        "chosen": advice.map_or(quickest, |it| it.laps.to_vec()),
        "is_by_lap": is_by_lap,
        "histories": subjects.iter().map(|it| history(it, is_by_lap)).collect::<Value>(),
    })
}

fn corner(lesson: &Lesson) -> Value {
    json!({
        "number": lesson.corner.number,
        "outside": -lesson.corner.side.sign(),
        "entry": lesson.corner.entry,
        "middle": lesson.corner.middle,
        "exit": lesson.corner.exit,
        "from": lesson.stretch.start,
        "to": lesson.stretch.end,
    })
}

fn lap<'a>(subject: &Subject, lap: &'a Lap, limits: &mut Vec<&'a str>) -> Value {
    let ticks = || lap.samples.iter().map(|sample| &sample.tick);
    let reasons = || ticks().map_while(|tick| tick.reasons.as_deref());
    let percent = |share: fn(&Tick) -> f32| -> Value {
        ticks().map(|tick| (100.0 * share(tick)).round() as i32).collect()
    };
    let limit = reasons().map(|it| {
        limits.iter().position(|&known| known == it.limited_by).unwrap_or_else(|| {
            limits.push(&it.limited_by);
            limits.len() - 1
        })
    });
    let label = subject.label(lap);
    json!({
        "title": format!("{label}: {}", lap.time_text()),
        "label": label,
        "colour": subject.colour,
        "sectors": lap.sectors(),
        "time": lap.samples.iter().map(|it| rounded(it.time, 3)).collect::<Value>(),
        "speed": ticks().map(|it| rounded(it.speed * KM_H, 1)).collect::<Value>(),
        "throttle": percent(|it| it.throttle),
        "brake": percent(|it| it.brake),
        "steer": percent(|it| it.steer),
        "offset": ticks().map(|it| rounded(it.offset(), 2)).collect::<Value>(),
        "target_speed": reasons().map(|it| rounded(it.target_speed * KM_H, 1)).collect::<Value>(),
        "target_offset": reasons().map(|it| rounded(it.target_offset, 2)).collect::<Value>(),
        "limit": limit.collect::<Value>(),
    })
}

/// Each segment's name, with the distance at which the run first came into it.
fn names<'a>(survey: &Survey<'a>) -> Vec<(f64, &'a str)> {
    let ticks = survey.ticks.iter();
    let named =
        ticks.filter_map(|it| Some((rounded(it.distance, 0), &*it.reasons.as_ref()?.segment)));
    let mut names: Vec<_> = named.filter(|(_, name)| !name.is_empty()).collect();
    names.dedup_by_key(|&mut (_, name)| name);
    names
}

/// A run from end to end: over its laps, or else over time and with what the driver did.
fn history(Subject { run, colour, .. }: &Subject, is_by_lap: bool) -> Value {
    let along = |tick: &Tick| match is_by_lap {
        true => f64::from(tick.lap) - 1.0 + f64::from(tick.distance / run.lap_length),
        false => tick.time,
    };
    let span = run.ticks.iter().map(along).fold(0.0, f64::max);
    let (step, mut ticks) = (span / HISTORY_POINTS as f64, run.ticks.iter().peekable());
    let points: Vec<&Tick> = (0..=HISTORY_POINTS)
        .map_while(|point| {
            while ticks.next_if(|tick| along(tick) < point as f64 * step).is_some() {}
            ticks.peek().copied()
        })
        .collect();
    let changing = |values: Vec<f32>| -> Value {
        let changes = values.iter().any(|&value| value != values[0]);
        values.into_iter().filter(|_| changes).map(|value| rounded(value, 2)).collect()
    };
    let by_axle = |tyres: fn(&Reasons) -> [f32; 4]| {
        [0, 2].map(|right| {
            let all = points.iter().map_while(|tick| tick.reasons.as_deref()).map(tyres);
            changing(all.map(|tyres| tyres[right].midpoint(tyres[right + 1])).collect())
        })
    };
    let driven = |value: fn(&Tick) -> f32| -> Value {
        points.iter().filter(|_| !is_by_lap).map(|tick| rounded(value(tick), 1)).collect()
    };
    json!({
        "colour": colour,
        "step": step,
        "span": span,
        "speed": driven(|it| KM_H * it.speed),
        "pedals": [driven(|it| 100.0 * it.throttle), driven(|it| 100.0 * it.brake)],
        "steer": driven(|it| 100.0 * it.steer),
        "fuel": changing(points.iter().map_while(|tick| tick.fuel).collect()),
        "tread": by_axle(|it| it.tread.map(|share| 100.0 * share)),
        "heat": by_axle(|it| it.tyre_heat),
    })
}
