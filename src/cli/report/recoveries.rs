//! Each time that the driver avoided a wall or got out of a mishap.

use std::ops::Range;

use glam::Vec2;

use super::map::Survey;
use super::subject::Subject;
use crate::cli::picture::Ink;
use crate::geometry::Rectangle;
use crate::params::escape;
use crate::telemetry::Tick;

/// Recoveries less than this apart are one. The pictures also show this much before and after.
const PAUSE_S: f64 = 1.0;
const CLOSE_UP_PX: f32 = 520.0;
/// Telemetry does not hold the car's own size.
const TYPICAL_CAR_M: Vec2 = Vec2::new(4.5, 1.9);
const MOST_OUTLINES: usize = 8;
const MOST_MODES_NAMED: usize = 8;

/// The ticks of each recovery.
pub fn find(ticks: &[Tick]) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (index, tick) in ticks.iter().enumerate().filter(|(_, tick)| tick.recovery.is_some()) {
        match found.last_mut() {
            Some(last) if tick.time - ticks[last.end - 1].time < PAUSE_S => last.end = index + 1,
            _ => found.push(index..index + 1),
        }
    }
    found
}

/// A close-up of one recovery with its caption, as HTML.
pub fn figure(subject: &Subject, survey: &Survey, span: Range<usize>) -> String {
    let all = &subject.run.ticks;
    let ticks = &all[span];
    let (first, last) = (&ticks[0], &ticks[ticks.len() - 1]);
    let [from, to] = [first.time - PAUSE_S, last.time + PAUSE_S]
        .map(|time| all.partition_point(|tick| tick.time < time));
    let shown = &all[from..to];
    let title = format!("{}: lap {}, {:.0} m", subject.letter, first.lap, first.distance);
    let points = shown.iter().map(|tick| tick.pose.position).collect();
    let mut picture = survey.picture(points, &title, CLOSE_UP_PX);
    picture.trail(&shown.iter().map(|tick| (tick.pose.position, tick.speed)).collect::<Vec<_>>());
    let mut outlined: Vec<&Tick> =
        ticks.iter().step_by(ticks.len().div_ceil(MOST_OUTLINES)).collect();
    outlined.dedup_by(|a, b| a.pose.position.distance(b.pose.position) < TYPICAL_CAR_M.y);
    for tick in outlined.into_iter().skip(1).chain([last]) {
        picture.car(&Rectangle::new(tick.pose, TYPICAL_CAR_M), Ink::Ours);
    }
    picture.car(&Rectangle::new(first.pose, TYPICAL_CAR_M), Ink::Other);

    let mut modes: Vec<&str> = ticks.iter().filter_map(|tick| tick.recovery.as_deref()).collect();
    modes.dedup();
    if modes.len() > MOST_MODES_NAMED {
        modes.splice(MOST_MODES_NAMED.., ["…"]);
    }
    format!(
        "<figure class=\"recovery\">{}<figcaption>At {:.1} s, for {:.1} s, with {:.0} damage: {}</figcaption></figure>\n",
        picture.to_svg(),
        first.time,
        last.time - first.time,
        (shown[shown.len() - 1].damage - shown[0].damage).max(0.0),
        escape(&modes.join(" → ")),
    )
}
