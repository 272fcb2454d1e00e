use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::*;
use crate::car::{Controls, Model};
use crate::driver::{Briefing, Driver};
use crate::fixtures;
use crate::race::View;
use crate::sim::Race;

const TICKS: usize = 200;

fn briefing() -> Briefing {
    fixtures::briefing(&fixtures::track("dirt-1"), fixtures::car("car1-trb1"), 1)
}

/// The file of a race's first ticks, and the controls of each.
fn record(briefing: &Briefing) -> (String, Vec<Controls>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let destination = Destination { files: vec![file.path().to_owned()], ..Destination::default() };
    let mut recorder = Recorder::start(&destination, briefing, 0, "@home").unwrap().unwrap();
    let (mut driver, mut answers) = (Driver::new(briefing.clone()).unwrap(), Vec::new());
    let (spec, mut race) = (driver.spec(), Race::new(Arc::clone(&briefing.track), briefing.event));
    let pilot = |view: &View| {
        let controls = driver.drive(view);
        recorder.record(view, &driver, &controls);
        answers.push(controls);
        controls
    };
    race.enter(pilot, spec);
    (0..TICKS).for_each(|_| race.tick());
    drop(race);
    drop(recorder);
    (fs::read_to_string(file).unwrap(), answers)
}

fn parse(text: &str) -> Result<Run, String> {
    Run::parse(text.as_bytes(), Path::new("run.csv")).map_err(|problem| problem.to_string())
}

#[test]
fn a_recording_reads_back_also_from_a_spreadsheet() {
    let mut briefing = briefing();
    briefing.car.name = "=1+1".to_owned();
    let (text, answers) = record(&briefing);
    let run = parse(&text).unwrap();
    assert!(text.contains(",'=1+1,"), "a spreadsheet would run the car's name");
    assert_eq!((run.track.as_str(), run.car.as_str(), run.ticks.len()), ("dirt-1", "=1+1", TICKS));
    for (tick, answer) in run.ticks.iter().zip(answers) {
        assert!(
            (tick.throttle - answer.throttle).abs() < 1e-4
                && (tick.steer - answer.steer).abs() < 1e-4
        );
        let centre = briefing.track.pose(briefing.track.place(tick.distance, 0.0));
        assert!(tick.road.position.distance(centre.position) < 0.05);
    }

    let saved =
        format!("\u{feff}{};;\r\n", text.replace(',', ";").replace('.', ",").replace('\n', "\r\n"));
    assert_eq!(parse(&saved), Ok(run));

    let rows: Vec<&str> = text.lines().collect();
    for (broken, cause) in [
        (text.replacen("speed_m_s", "speed", 1), "run.csv:1: it is no telemetry"),
        (text.replace(",1,'@home,", ",2,'@home,"), "run.csv:2: it has format version 2"),
        ([rows[0], rows[2], rows[1]].join("\n"), "run.csv:3: \"time_s\" goes backwards"),
        ([rows[0], &rows[1][..30]].join("\n"), "run.csv:2: \"format\" is \"\""),
        (rows[0].to_owned(), "run.csv: it holds no ticks"),
    ] {
        assert!(parse(&broken).unwrap_err().starts_with(cause), "{cause}");
    }
}

#[test]
fn the_game_is_recorded_and_a_file_without_it_reads_the_same_otherwise() {
    let mut briefing = briefing();
    briefing.conditions.model = Model::EarlySimuv2;
    let (text, _) = record(&briefing);
    let run = parse(&text).unwrap();
    assert_eq!(run.model, Some(Model::EarlySimuv2));

    let older = text.replace(",game\n", "\n").replace(",torcs-1.3.4\n", "\n");
    assert_eq!(parse(&older), Ok(Run { model: None, ..run }));
}

#[test]
fn the_tuning_switches_it_on_and_no_recording_replaces_another() {
    let (folder, mut briefing) = (tempfile::tempdir().unwrap(), briefing());
    let destination =
        Destination { folder: Some(folder.path().to_owned()), ..Destination::default() };
    assert!(Recorder::start(&destination, &briefing, 0, "@home").unwrap().is_none());
    briefing.tuning.driver.telemetry = 1.0;
    for name in ["dirt-1-1.csv", "dirt-1-2.csv"] {
        assert!(Recorder::start(&destination, &briefing, 0, "@home").unwrap().is_some());
        assert!(folder.path().join(name).exists());
    }
}

#[test]
fn a_race_from_the_menus_names_its_driver() {
    let (folder, mut briefing) = (tempfile::tempdir().unwrap(), briefing());
    let destination = Destination {
        folder: Some(folder.path().to_owned()),
        names_driver: true,
        ..Destination::default()
    };
    briefing.tuning.driver.telemetry = 1.0;
    Recorder::start(&destination, &briefing, 2, "../unstuck 3").unwrap();
    assert!(folder.path().join("dirt-1----unstuck-3-1.csv").exists());
}
