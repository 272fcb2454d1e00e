//! All that the coach says, for a terminal and for the page.

use std::cmp::Reverse;

use anyhow::{Result, anyhow};

use super::lesson::{self, Lesson};
use crate::cli::plan::bends::Bend;
use crate::cli::report::subject::Subject;
use crate::params::escape;
use crate::telemetry::Run;

const WORST_CORNERS: usize = 3;
const WORST_HEADING: &str = "Where most of the time goes";

/// What is known of our race beside its telemetry.
pub struct Setting {
    pub bends: Vec<Bend>,
    /// Whole sentences.
    pub assumptions: Vec<String>,
}

pub struct Advice {
    /// The labels of the two laps.
    pub laps: [String; 2],
    /// The verdict on the lap, and then what it assumes.
    opening: Vec<String>,
    /// In driving order.
    pub lessons: Vec<Lesson>,
}

impl Advice {
    pub fn new(pupil: &Subject, coach: &Subject, setting: Setting) -> Result<Advice> {
        let Run { car, track, lap_length, .. } = &coach.run;
        let stuck = || anyhow!("{car} does not get round {track} in the offline model");
        let theirs = pupil.best_whole().ok_or_else(stuck)?;
        // A first lap starts slowly, and so is set against our first.
        let first = coach.laps.first().filter(|it| theirs.number == 1 && it.seconds.is_some());
        let ours = first.or(coach.best_whole()).ok_or_else(stuck)?;
        let [their_time, our_time] = [theirs, ours].map(|lap| lap.seconds.unwrap_or_default());
        let gap = (100.0 * their_time).round() - (100.0 * our_time).round();
        let verdict = format!(
            "Your lap {} of {track} took {their_time:.2} s, and ours in the same car {our_time:.2} s: you {}.",
            theirs.number,
            lesson::loss(gap as i64)
        );
        Ok(Advice {
            laps: [pupil.label(theirs), coach.label(ours)],
            opening: [vec![verdict], setting.assumptions].concat(),
            lessons: lesson::all([theirs, ours], &setting.bends, *lap_length),
        })
    }

    pub fn to_text(&self) -> String {
        let mut text = self.opening.join("\n") + "\n";
        let worst = self.worst();
        if !worst.is_empty() {
            text += &format!("\n{WORST_HEADING}\n");
        }
        for lesson in worst {
            text += &format!("\n{}\n", lesson.title);
            text.extend(lesson.remarks.iter().map(|remark| format!("  {remark}\n")));
        }
        text + "\nThe page has every corner, on the map and in the charts."
    }

    pub fn to_html(&self) -> String {
        let worst = self.worst();
        let mut others: Vec<&Lesson> = self.lessons.iter().collect();
        others.retain(|lesson| worst.iter().all(|it| it.corner.number != lesson.corner.number));
        let groups = [(WORST_HEADING, worst), ("The other corners", others)];
        let mut html =
            format!("<section id=\"coach\">\n<p>{}</p>\n", escape(&self.opening.join(" ")));
        for (heading, lessons) in groups.iter().filter(|(_, lessons)| !lessons.is_empty()) {
            html += &format!("<h2>{heading}</h2>\n<div class=\"lessons\">\n");
            for Lesson { corner, title, remarks, .. } in lessons {
                html += &format!(
                    "<p><button type=\"button\" data-corner=\"{}\">{}</button> {}</p>\n",
                    corner.number,
                    escape(title),
                    escape(&remarks.join(" "))
                );
            }
            html += "</div>\n";
        }
        html + "</section>\n"
    }

    /// The corners in which the pupil loses most, the worst first.
    fn worst(&self) -> Vec<&Lesson> {
        let mut losses: Vec<&Lesson> = self.lessons.iter().collect();
        losses.retain(|it| lesson::hundredths(it.lost_ms) > 0);
        losses.sort_by_key(|it| Reverse(it.lost_ms));
        losses.truncate(WORST_CORNERS);
        losses
    }
}
