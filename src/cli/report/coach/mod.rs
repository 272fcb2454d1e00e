//! `report --coach`: our lap, driven offline in the pupil's car, and what differs in each corner.

mod lesson;
mod passage;

use std::slice;

use anyhow::{Context, Result, anyhow, ensure};

use super::lap::Lap;
use super::subject::{COLOURS, Subject};
use crate::car::Level;
use crate::catalogue::Sources;
use crate::cli::entry::Entry;
use crate::cli::interrupt::Temporary;
use crate::cli::offline;
use crate::cli::plan::corners::{self, Corner};
use crate::params::escape;
use crate::race::{Game, Rain};
use crate::sim::Pilot;
use crate::telemetry::{Destination, Recorder, Run};
use lesson::Lesson;

const LAPS: u32 = 3;
/// So many corners come first.
const LARGEST: usize = 3;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Drive our lap offline in the same car, and say where the time goes in each corner
    #[arg(long, conflicts_with = "second")]
    pub coach: bool,
    /// The track's name or file [default: the one that the telemetry names]
    #[arg(long, value_name = "NAME|FILE", requires = "coach")]
    track: Option<String>,
    /// The car's name or file [default: the one that the telemetry names]
    #[arg(long, value_name = "NAME|FILE", requires = "coach")]
    car: Option<String>,
    /// The game whose physics apply [default: the one that car and track were made for]
    #[arg(long, requires = "coach")]
    game: Option<Game>,
    /// The skill level [default: that in the telemetry, or else semi-pro]
    #[arg(long, requires = "coach")]
    level: Option<Level>,
    #[command(flatten)]
    sources: Sources,
}

/// What the coach says.
pub struct Advice {
    verdict: String,
    /// The largest first, and then the others in driving order.
    lessons: Vec<Lesson>,
}

impl Options {
    /// Our race in the pupil's car and conditions, and the track's corners.
    pub fn drive(&self, pupil: &Subject) -> Result<(Subject, Vec<Corner>)> {
        let Subject { run, file, .. } = pupil;
        ensure!(whole_lap(pupil).is_some(), "{file} has no whole lap to coach");
        let entry = Entry {
            car: Some(self.car.clone().unwrap_or_else(|| run.car.clone())),
            game: self.game,
            rain: Rain::nearest(run.rain),
            params: None,
            level: self.level.or(run.level).unwrap_or_default(),
            sources: self.sources.clone(),
        };
        let track = self.track.as_ref().unwrap_or(&run.track);
        let briefings = entry.briefings(slice::from_ref(track), LAPS).with_context(|| {
            format!("cannot drive the lap of {file}; --track and --car name their files")
        })?;
        let [briefing] = &briefings[..] else { anyhow::bail!("--coach takes one track") };

        let folder = Temporary::folder()?;
        let ours = folder.path().join("our lap");
        let destination = Destination { files: vec![ours.clone()], ..Destination::default() };
        let mut race = offline::line_up(briefing, 1)?;
        race.entrants[0].pilot.recorder = Recorder::start(&destination, briefing, 0, "unstuck")?;
        race.run();
        race.entrants[0].pilot.recorder.take().map(Recorder::finish).transpose()?;
        let stations =
            race.entrants[0].pilot.driver().map(|it| it.outline().stations).unwrap_or_default();
        let corners = corners::find(&briefing.track, &stations);
        Ok((Subject::read(&ours, 'B', COLOURS[1])?, corners))
    }
}

impl Advice {
    pub fn new(pupil: &Subject, coach: &Subject, corners: &[Corner]) -> Result<Advice> {
        let Run { car, track, lap_length, .. } = &coach.run;
        let stuck = || anyhow!("{car} does not get round {track} in the offline model");
        let theirs = whole_lap(pupil).ok_or_else(stuck)?;
        // A first lap starts slowly, and so is set against our first.
        let first = coach.laps.first().filter(|it| theirs.number == 1 && it.seconds.is_some());
        let ours = first.or(whole_lap(coach)).ok_or_else(stuck)?;
        let mut lessons = lesson::all([theirs, ours], corners, *lap_length);
        let mut by_cost: Vec<_> = lessons.iter().map(|it| (-it.hundredths, it.number)).collect();
        by_cost.sort();
        let rank = |number| by_cost.iter().take(LARGEST).position(|it| it.1 == number);
        lessons.sort_by_key(|it| (rank(it.number).unwrap_or(LARGEST), it.number));
        let [their_time, our_time] = [theirs, ours].map(|lap| lap.seconds.unwrap_or_default());
        let gap = lesson::hundredths(their_time) - lesson::hundredths(our_time);
        let verdict = format!(
            "Your lap {} of {track} took {their_time:.2} s, and ours in the same car {our_time:.2} s: you {}.",
            theirs.number,
            lesson::loss(gap)
        );
        Ok(Advice { verdict, lessons })
    }

    pub fn to_text(&self) -> String {
        let mut text = format!("{}\n", self.verdict);
        for (heading, lessons) in self.groups() {
            text += &format!("\n{heading}\n");
            for lesson in lessons {
                text += &format!("\n{}\n", lesson.title);
                text.extend(lesson.remarks.iter().map(|remark| format!("  {remark}\n")));
            }
        }
        text
    }

    pub fn to_html(&self) -> String {
        let mut html = format!("<section id=\"coach\">\n<p>{}</p>\n", escape(&self.verdict));
        for (heading, lessons) in self.groups() {
            html += &format!("<h2>{heading}</h2>\n");
            for Lesson { title, remarks, .. } in lessons {
                html +=
                    &format!("<p><b>{}</b><br>{}</p>\n", escape(title), escape(&remarks.join(" ")));
            }
        }
        html + "</section>\n"
    }

    fn groups(&self) -> impl Iterator<Item = (&str, &[Lesson])> {
        let (largest, others) = self.lessons.split_at(LARGEST.min(self.lessons.len()));
        let groups = [("Where most of the time goes", largest), ("The other corners", others)];
        groups.into_iter().filter(|(_, lessons)| !lessons.is_empty())
    }
}

fn whole_lap(subject: &Subject) -> Option<&Lap> {
    subject.best().filter(|lap| lap.seconds.is_some())
}
