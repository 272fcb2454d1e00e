//! The examples of the README and the manual, run as they stand and held to what the text says.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Run, assert_has, put, repository};
use crate::examples::commands;
use crate::{json, read, unstuck_in, workshop};

/// The text below a heading, up to the next.
fn section(page: &str, heading: &str) -> String {
    let text = read(&repository(page));
    let (_, rest) = text.split_once(&format!("# {heading}\n")).expect("the heading is there");
    rest.split("\n#").next().unwrap().to_owned()
}

/// Gives what each command prints. A search is cut to one candidate, and is not checked in a game.
fn run(folder: &TempDir, text: &str, more: &str) -> Vec<String> {
    let each = commands(text).into_iter().map(|mut words| {
        if let Some(at) = words.iter().position(|word| word == "--minutes") {
            words.splice(at..at + 2, ["--evaluations=1", "--prefix=nowhere"].map(String::from));
        }
        let mut command = unstuck_in(folder, "");
        command.args(words).args(more.split_whitespace()).exits(0).out
    });
    each.collect()
}

#[test]
fn the_readmes_first_command_races_what_its_comment_says() {
    let (folder, text) = (workshop(), section("README.md", "unstuck"));
    assert_has(&text, "# three laps of jarama");
    let result = json(&run(&folder, &text, "--json")[0])[0].take();
    assert_eq!((&result["track"], &result["car"]), (&"jarama".into(), &"sc-cavallo-360".into()));
    assert_eq!(result["laps"].as_array().unwrap().len(), 3);
}

#[test]
fn the_readmes_other_offline_commands_write_their_files() {
    let (folder, text) = (workshop(), read(&repository("README.md")));
    fs::copy(folder.path().join("narrow.xml"), folder.path().join("my-track.xml")).unwrap();
    let quoted = text.split('`').filter_map(|piece| piece.strip_prefix("unstuck "));
    let drawing: Vec<_> = quoted.filter(|command| command.contains(" --out ")).collect();
    assert!(drawing.len() >= 2, "{drawing:?}");
    for command in drawing {
        unstuck_in(&folder, command).exits(0);
        assert!(folder.path().join(command.rsplit(' ').next().unwrap()).exists(), "{command}");
    }
}

#[test]
fn an_authors_first_steps_follow_from_each_other() {
    let folder = workshop();
    fs::copy(folder.path().join("narrow.xml"), folder.path().join("mytrack.xml")).unwrap();
    let said = run(&folder, &section("docs/authoring.md", "Your own tracks, cars and tuning"), "");
    assert_eq!((said.len(), said[0].as_str()), (4, "mytrack.xml: fine\n"));
    assert!(folder.path().join("mytrack.svg").exists());
}

#[test]
fn the_third_corner_is_slow_for_its_crest() {
    let text = section("docs/explaining.md", "Why is my track's third corner slow?");
    let folder = workshop();
    put(&folder.path().join("track-data/odd/hilly.xml"), &read(&folder.path().join("hilly.xml")));
    let corner = json(&run(&folder, &text, "--json")[0])["corners"][2].take();
    let segments: Vec<_> =
        corner["segments"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    assert_has(&text, &format!("`{}`", segments.join(", ")));
    assert_has(&text, &format!("**Limited by**: `{}`", corner["modelled_limit"].as_str().unwrap()));
}

#[test]
fn the_tuning_files_wing_costs_speed_on_the_straights() {
    let (folder, text) =
        (workshop(), section("docs/explaining.md", "Where did my tuning file gain?"));
    let xml = text.split("```xml").nth(1).unwrap().split("```").next().unwrap();
    put(&folder.path().join("mine.xml"), xml);
    assert_eq!(run(&folder, &text, "")[2], "wrote mine.html\n");
    let top_speed = |file: &str| {
        let mut reader = csv::Reader::from_path(folder.path().join(file)).unwrap();
        let column = reader.headers().unwrap().iter().position(|it| it == "speed_m_s").unwrap();
        reader.records().map(|row| row.unwrap()[column].parse().unwrap()).fold(0.0, f64::max)
    };
    assert!(top_speed("mine.csv") < top_speed("default.csv"));
}

#[test]
fn the_replay_shows_who_hit_whom() {
    let (folder, text) = (workshop(), section("docs/explaining.md", "Who hit whom?"));
    assert_eq!(json(&run(&folder, &text, "--json")[0])[0]["touched_car"], true);
    let page = read(&folder.path().join("race.html"));
    assert_has(&page, r#""kind":"contact""#);
    for car in ["unstuck 1", "unseen 2"] {
        assert!(text.contains(car) && page.contains(car), "{car}");
    }
}

#[test]
#[ignore = "needs TORCS"]
fn a_lap_offline_is_set_against_one_in_torcs() {
    let said = run(&workshop(), &section("docs/telemetry.md", "Telemetry and reports"), "");
    assert_eq!(said[2], "wrote offline.html\n");
}
