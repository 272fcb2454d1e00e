//! What the releases promised. Each has a folder of files that it wrote, or that were written against
//! it, and which are never rewritten. `installed.json` and the layout tables are tested in
//! `tests/games`, and the Python package in `python/tests/test_released.py`.

#![cfg(feature = "cli")]

#[expect(dead_code, reason = "not all of it is needed here")]
mod common;
#[path = "released/0.1.0-b4fe6b9/interface.rs"]
mod interface;
#[path = "released/0.1.0/own_driver.rs"]
#[expect(dead_code, reason = "its test stands in for its main")]
mod own_driver;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::read_to_string;

use common::{Run, Said, assert_has, repository, unstuck};
use flate2::read::GzDecoder;
use serde_json::Value;
use tempfile::TempDir;

const FIRST: &str = "0.1.0";
const SECOND: &str = "0.1.0-b4fe6b9";
const THIRD: &str = "0.1.0-5906964";
const RELEASES: [&str; 3] = [FIRST, SECOND, THIRD];

/// A folder with a copy of a release's files.
struct Files(TempDir);

impl Files {
    fn of(release: &str) -> Files {
        let folder = TempDir::new().unwrap();
        for entry in repository("tests/released").join(release).read_dir().unwrap().flatten() {
            fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
        }
        Files(folder)
    }

    fn read(&self, name: &str) -> String {
        let file = File::open(self.0.path().join(name)).unwrap();
        if name.ends_with(".gz") {
            read_to_string(GzDecoder::new(file))
        } else {
            read_to_string(file)
        }
        .unwrap()
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> Said {
        unstuck(arguments).current_dir(&self.0).exits(0)
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).out).unwrap()
    }
}

/// Each field of `then` is still there, with a value of the same kind.
fn assert_keeps_fields(then: &Value, now: &Value, path: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                let kept = now.get(key).unwrap_or_else(|| panic!("{path}: {key} is gone"));
                assert_keeps_fields(value, kept, &format!("{path}/{key}"));
            }
        }
        (Value::Array(then), Value::Array(now)) => {
            assert!(then.is_empty() || !now.is_empty(), "{path} is empty");
            then.iter().zip(now).for_each(|(then, now)| assert_keeps_fields(then, now, path));
        }
        (Value::Null, _) => {}
        _ => assert_eq!(std::mem::discriminant(then), std::mem::discriminant(now), "{path}: {now}"),
    }
}

fn assert_answers_keep_their_fields(release: &str, in_torcs: bool, count: usize) {
    let files = Files::of(release);
    let mut answers: BTreeMap<String, Value> =
        serde_json::from_str(&files.read("answers.json")).unwrap();
    answers.retain(|command, _| command.contains("--game torcs") == in_torcs);
    assert_eq!(answers.len(), count);
    for (command, then) in answers {
        let status = i32::from(command.starts_with("check"));
        let said = unstuck(&command).arg("--json").current_dir(&files.0).exits(status);
        assert_keeps_fields(&then, &serde_json::from_str(&said.out).unwrap(), &command);
    }
}

#[test]
fn json_keeps_its_fields() {
    assert_answers_keep_their_fields(FIRST, false, 5);
    assert_answers_keep_their_fields(SECOND, false, 2);
    assert_answers_keep_their_fields(THIRD, false, 2);
}

#[test]
#[ignore = "needs TORCS"]
fn json_from_a_game_keeps_its_fields() {
    RELEASES.iter().for_each(|release| assert_answers_keep_their_fields(release, true, 1));
}

#[test]
fn every_flag_keeps_its_value_default_and_choices() {
    let flags = RELEASES.map(|release| Files::of(release).read("flags.csv"));
    let mut helps = BTreeMap::new();
    for row in flags.iter().flat_map(|flags| flags.lines().skip(1)) {
        let [command, flag, takes_value, default, choices] = row.split(',').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let help = helps.entry(command).or_insert_with(|| unstuck(command).arg("-h").exits(0).out);
        let help = help.replace("\n  -t, --", "\n      --");
        let mut entries = help.split("\n      --").map(|entry| format!("--{entry} "));
        let entry = entries.find(|entry| entry.split_whitespace().next() == Some(flag));
        let entry = entry.unwrap_or_else(|| panic!("{command} has no {flag}"));
        assert_eq!(entry.starts_with(&format!("{flag} <")), takes_value == "1", "{row}");
        // The car now follows the game; the test of the files shows that it is still this one.
        if !default.is_empty() && flag != "--car" {
            assert_has(&entry, &format!("[default: {default}]"));
        }
        let offered = entry.split_once("possible values: ").unwrap_or_default().1;
        let offered: Vec<_> = offered.split([',', ' ', ']']).collect();
        assert!(
            choices.split_whitespace().all(|choice| offered.contains(&choice)),
            "{row}: {entry}"
        );
    }
}

#[test]
fn its_recordings_and_tuning_files_race() {
    let files = Files::of(FIRST);
    assert_eq!(files.run("check tuned.xml default.xml").out.matches(": fine\n").count(), 2);
    let race =
        |more: &str| files.json(&format!("sim --track track.json.gz --laps 1 {more}"))[0].take();
    let (usual, tuned) = (race(""), race("--params tuned.xml"));
    assert_eq!((&usual["track"], &usual["car"]), (&"narrow".into(), &"car1-trb1".into()));
    assert_ne!(tuned["time_s"], usual["time_s"]);
    for result in [usual, tuned, race("--car car.json.gz"), race("--params default.xml")] {
        assert_eq!(result["finished"], true, "{result}");
    }
}

#[test]
fn its_setup_and_segment_names_are_read_and_its_lines_columns_stay() {
    let files = Files::of(SECOND);
    let plan = files.json("plan --track track.json.gz --params setup.xml --out new.csv");
    assert!(plan["corners"][0]["segments"][0].is_string(), "{plan:#}");
    let [old, new] = ["line.csv", "new.csv"].map(|name| files.read(name));
    assert!(old.lines().take(3).eq(new.lines().take(3)), "{new:.300}");
    let cells = |csv: &str| csv.lines().nth(3).unwrap().split(';').count();
    assert_eq!(cells(&new), cells(&old));
}

#[test]
fn its_keys_of_pace_and_every_constant_that_it_showed_are_taken() {
    let files = Files::of(THIRD);
    fs::write(files.0.path().join("default.xml"), files.read("default.xml.gz")).unwrap();
    files.run("check --strict default.xml paced.xml tuned.xml");
}

#[test]
fn its_telemetry_is_read_and_its_columns_stay() {
    RELEASES.map(Files::of).iter().for_each(assert_telemetry_is_read);
}

fn assert_telemetry_is_read(files: &Files) {
    let old = files.read("telemetry.csv.gz");
    fs::write(files.0.path().join("old.csv"), &old).unwrap();
    files.run("sim --track track.json.gz --laps 1 --telemetry new.csv");
    files.run("report old.csv new.csv");
    assert_has(&files.read("old.html"), "narrow");
    assert!(files.read("new.csv").starts_with(old.lines().next().unwrap()));
}

#[test]
fn its_search_resumes() {
    RELEASES.map(Files::of).iter().for_each(assert_search_resumes);
}

fn assert_search_resumes(files: &Files) {
    let stored = File::open(files.0.path().join("tuned.xml.search")).unwrap();
    let stored: Value = serde_json::from_reader(GzDecoder::new(stored)).unwrap();
    let mut tune = unstuck("tune --track track.json.gz --laps 1 --prefix nowhere --resume --json");
    tune.args(["--evaluations", "1", "--vary", "Driver/pace,Line/wall margin,Rear Wing/angle"]);
    let summary: Value = serde_json::from_str(&tune.current_dir(&files.0).exits(0).out).unwrap();
    assert_eq!(summary["evaluations"], stored["data"]["evaluations"].as_u64().unwrap() + 1);
}

#[test]
#[ignore = "needs TORCS"]
fn its_script_gives_its_trace() {
    let files = Files::of(FIRST);
    files.run("record --game torcs --track e-track-4 --script script.csv");
    assert_eq!(files.read("traces/car1-trb1-script.csv"), files.read("trace.csv"));
}
