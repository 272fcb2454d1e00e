//! Puts the page together.

use super::coach::Advice;
use super::map::Survey;
use super::subject::Subject;
use super::{data, recoveries, tables};
use crate::cli::page::{BADGES_SCRIPT, CHART_SCRIPT, Page};

/// Each picture adds about 30 kB.
const MOST_RECOVERIES: usize = 500;

pub fn html(subjects: &[Subject], surveys: &[Survey], advice: Option<&Advice>) -> String {
    let widest = Survey::widest(surveys);
    let top_speed = subjects.iter().map(|it| tables::top_speed(&it.run.ticks)).fold(1.0, f32::max);
    let quickest = subjects.iter().filter_map(Subject::best).flat_map(|lap| &lap.samples);
    let speeds = [quickest.map(|it| it.tick.speed).fold(top_speed - 1.0, f32::min), top_speed];
    let mut map = widest.whole("The lap shown");
    map.speed_key(speeds);
    let mut reasons = subjects.iter().flat_map(|it| &it.run.ticks).flat_map(|it| &it.reasons);
    let tyres_wear = reasons.any(|it| it.tread != [1.0; 4] || it.tyre_heat != [0.0; 4]);
    let body = format!(
        include_str!("body.html"),
        advice = advice.map(Advice::to_html).unwrap_or_default(),
        summary = tables::summary(subjects),
        stints = tables::stints(subjects),
        laps = tables::laps(subjects),
        map = map.to_svg(),
        swing_map = widest.whole("In the colour of the lap that gains").to_svg(),
        tyre_note = if tyres_wear { "" } else { "The telemetry tells of no tyre heat or wear." },
        recoveries = recovery_figures(subjects, surveys),
    );
    let page = Page {
        title: &subjects[0].run.track,
        style: include_str!("page.css"),
        body: &body,
        data: data::all(subjects, surveys, &map, speeds, advice),
        scripts: &[
            CHART_SCRIPT,
            BADGES_SCRIPT,
            include_str!("laps.js"),
            include_str!("swings.js"),
            include_str!("page.js"),
        ],
    };
    page.to_html()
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
