//! Scenes and the mishap benchmark, through the built program.

#![cfg(feature = "cli")]

mod common;

use common::{Run, assert_has, one_number, put, repository, unstuck};
use serde_json::Value;

fn json(arguments: &str) -> Value {
    let said = unstuck(arguments).arg("--json").exits(0);
    assert_eq!(said.err, "");
    serde_json::from_str(&said.out).unwrap()
}

#[track_caller]
fn number(object: &Value, field: &str) -> f64 {
    object[field].as_f64().unwrap_or_else(|| panic!("no number {field} in {object}"))
}

/// The figures for all kinds together.
fn mishaps(arguments: &str) -> Value {
    json(&format!("bench mishaps {arguments}"))["summary"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()
        .clone()
}

#[test]
fn a_scene_is_played_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scene.svg");
    let result = &json(&format!("sim --scene boxed-in --picture {}", file.display()))[0];
    assert!(result["recovered"] == true && number(result, "reversals") > 2.0, "{result}");
    let picture = std::fs::read_to_string(file).unwrap();
    for plan_ray_and_title in ["stroke-dasharray", "stroke-linecap", "boxed-in"] {
        assert_has(&picture, plan_ray_and_title);
    }
}

#[test]
fn a_tuning_file_turns_the_search_off() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("blind.xml");
    put(&file, &one_number("Manoeuvre", "search steps", "", "0"));
    let result = &json(&format!("sim --scene narrow-street --params {}", file.display()))[0];
    assert!(result["recovered"] == true && result["modes"][0] == "turn_round", "{result}");
}

#[test]
fn an_unknown_scene_lists_those_that_the_manual_does() {
    let said = unstuck("sim --scene boxed-inn").exits(1);
    let (first, list) = said.err.split_once('\n').unwrap();
    assert_has(first, "\"boxed-in\"");
    let manual = std::fs::read_to_string(repository("docs/recovery.md")).unwrap();
    assert!(list.lines().count() > 10);
    for (name, about) in list.lines().filter_map(|line| line.trim().split_once(' ')) {
        assert_has(&manual, &format!("| `{name}` | {} |", about.trim()));
    }
}

#[test]
fn a_listed_mishap_replays_to_the_same_result() {
    let listed = &json("bench mishaps --offline --track dirt-1 --kind boxed --cases 2")["cases"][1];
    let mut replay = unstuck("bench mishaps --offline --track dirt-1 --json --mishap");
    let said = replay.arg(listed["mishap"].as_str().unwrap()).exits(0);
    assert_eq!(&serde_json::from_str::<Value>(&said.out).unwrap()["cases"][0], listed);
}

#[test]
#[ignore = "needs TORCS"]
fn in_torcs_it_gets_out_of_every_mishap_about_as_fast_as_offline() {
    let cases = "--cases 25 --track g-track-1,aalborg,dirt-1,michigan";
    let (game, offline) = (mishaps(cases), mishaps(&format!("{cases} --offline")));
    let seconds = |summary: &Value| number(summary, "mean_s");
    assert!(game["recovered"] == 25 && seconds(&game) < 8.0, "{game}");
    assert!(number(&game, "mean_damage") < 60.0 && number(&game, "hit_car") < 3.0, "{game}");
    assert!((seconds(&game) - seconds(&offline)).abs() < 0.7, "{game} {offline}");
}

#[test]
#[ignore = "needs TORCS"]
fn the_benchmark_sees_a_stock_robot_drive_into_the_parked_car() {
    let summary = mishaps("--robot bt --kind blocked,boxed --cases 6 --track g-track-1");
    assert!(
        number(&summary, "hit_car") > 2.0 && number(&summary, "mean_damage") > 0.0,
        "{summary}"
    );
}
