//! Traffic and pit stops in the real TORCS.

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Run, one_number, put, unstuck};

fn race(arguments: &str) -> Value {
    let said = unstuck(&format!("race --game torcs --json {arguments}")).exits(0);
    serde_json::from_str::<Value>(&said.out).unwrap()[0].take()
}

#[test]
#[ignore = "needs TORCS"]
fn it_wins_from_the_back_of_the_grid() {
    let result = race("--track g-track-2 --laps 4 --against berniw,bt,inferno");
    assert_eq!(result["position"], 1, "{result}");
}

#[test]
#[ignore = "needs TORCS"]
fn a_field_that_runs_dry_together_stops_without_a_penalty() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("little-fuel.xml");
    put(&file, &one_number("Car", "initial fuel", "l", "4"));
    let result =
        race(&format!("--track wheel-1 --laps 3 --cars 5 --level pro --params {}", file.display()));
    let field = result["field"].as_array().unwrap();
    assert_eq!(field.len(), 5);
    for car in field {
        assert!(car["finished"] == true && car["pit_stops"] == 1 && car["penalties"] == 0, "{car}");
    }
}

#[test]
#[ignore = "needs TORCS"]
fn it_matches_bt_whose_recording_the_coach_takes_apart() {
    let folder = TempDir::new().unwrap();
    let [tuning, run, pupil] =
        ["match.xml", "run.csv", "run.bt-3.csv"].map(|it| folder.path().join(it));
    put(
        &tuning,
        "<params><section name='Driver'><attstr name='match' val='bt'/></section></params>",
    );
    let files = format!("--params {} --telemetry {}", tuning.display(), run.display());
    let result = race(&format!("--track g-track-1 --laps 4 --against bt --everyone {files}"));
    // The field is in the order of finishing, and either may win.
    let field = result["field"].as_array().unwrap();
    let [bt, ours] =
        ["bt 3", "unstuck 1"].map(|name| field.iter().find(|car| car["driver"] == name).unwrap());
    assert!(
        (ours["time_s"].as_f64().unwrap() - bt["time_s"].as_f64().unwrap()).abs() < 3.0,
        "{result}"
    );

    let advice = unstuck("report --coach").arg(pupil).exits(0).out;
    let lap: f64 =
        advice.split(" took ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!((lap - bt["best_lap_s"].as_f64().unwrap()).abs() < 0.02, "{advice}{result}");
    assert!(advice.contains("m earlier than we do; we brake"), "{advice}");
}
