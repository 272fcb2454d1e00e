//! Races in the real Speed Dreams, whose prefix `UNSTUCK_SPEED_DREAMS` must name.

use std::path::PathBuf;

use serde_json::Value;

use crate::common::{Run, assert_has, put, repository, unstuck};

fn race(arguments: &str) -> Value {
    let prefix = std::env::var_os("UNSTUCK_SPEED_DREAMS").expect("UNSTUCK_SPEED_DREAMS is set");
    let mut command = unstuck(&format!("race --game speed-dreams --json --laps 2 {arguments}"));
    let said = command.arg("--prefix").arg(prefix).exits(0);
    assert_eq!(said.err, "");
    serde_json::from_str::<Value>(&said.out).unwrap()[0].take()
}

fn time(result: &Value) -> f64 {
    result["time_s"].as_f64().unwrap_or_else(|| panic!("it did not finish: {result}"))
}

#[test]
#[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
fn a_race_is_finished_cleanly_and_repeats() {
    let result = race("");
    assert!(result["damage"].as_f64().unwrap() <= 500.0, "{result}");
    assert_eq!(result["laps"].as_array().unwrap().len(), 2);
    assert!((time(&result) - time(&race(""))).abs() < 0.1);
}

#[test]
#[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
fn the_laps_add_up_to_the_games_total_and_the_first_is_timed_as_offline() {
    let lap = |result: &Value, index: usize| result["laps"][index]["time_s"].as_f64().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.csv");
    // By the host's own clock, which starts with the race.
    let assert_adds_up = |result: &Value| {
        let telemetry = std::fs::read_to_string(&file).unwrap();
        let mut rows = telemetry.lines().filter_map(|row| row.split_once(','));
        let (second_lap_began, _) = rows.find(|(_, rest)| rest.starts_with("2,")).unwrap();
        assert!(
            (lap(result, 0) - second_lap_began.parse::<f64>().unwrap()).abs() < 0.03,
            "{result}"
        );
        assert!((lap(result, 0) + lap(result, 1) - time(result)).abs() < 2e-3, "{result}");
    };
    let arguments = format!("--track jarama --telemetry {}", file.display());
    assert_adds_up(&race(&arguments));
    let offline = unstuck(&format!("sim --laps 2 --json {arguments}")).exits(0).out;
    assert_adds_up(&serde_json::from_str::<Value>(&offline).unwrap()[0]);
}

#[test]
#[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
fn a_wet_race_is_slower() {
    assert!(time(&race("--rain heavy")) > 1.05 * time(&race("")));
}

#[test]
#[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
fn more_than_ten_of_our_cars_start() {
    let result = race("--cars 12");
    let field = result["field"].as_array().unwrap();
    assert_eq!(field.len(), 12);
    assert!(field.iter().any(|car| car["driver"] == "unstuck 12" && car["laps"][0].is_object()));
}

#[test]
#[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
fn every_command_takes_a_downloaded_track_and_car_by_name() {
    let prefix = PathBuf::from(std::env::var_os("UNSTUCK_SPEED_DREAMS").unwrap());
    let home = tempfile::tempdir().unwrap();
    let car =
        prefix.join("share/games/speed-dreams-2/cars/models/sc-cavallo-360/sc-cavallo-360.xml");
    for (source, download) in [
        (repository("track-data/odd/hilly.xml"), "tracks/road/mine/mine.xml"),
        (repository("track-data/odd/narrow.xml"), "tracks/road/forza/forza.xml"),
        (car, "cars/models/sc-mine/sc-mine.xml"),
    ] {
        let text = String::from_utf8_lossy(&std::fs::read(source).unwrap()).into_owned();
        put(&home.path().join(".speed-dreams-2").join(download), &text);
    }
    for command in [
        "race --game speed-dreams --laps 1 --track mine",
        "record --game speed-dreams --track mine",
        "sim --laps 1 --track mine",
        "tune --laps 1 --evaluations 1 --track mine",
        "check mine sc-mine",
    ] {
        let mut command = unstuck(&format!("{command} --car sc-mine"));
        command.current_dir(&home).env("HOME", home.path()).env("PATH", prefix.join("games"));
        assert_has(&command.exits(0).out, "mine");
    }
    let mut pace =
        unstuck("bench pace --game speed-dreams --against usr --track mine --car sc-mine");
    assert_has(&pace.arg("--prefix").arg(&prefix).env("HOME", home.path()).exits(0).out, "mine");
    let mut namesake = unstuck("sim --laps 1 --json --track forza --car sc-mine");
    let said = namesake.env("HOME", home.path()).env("PATH", prefix.join("games")).exits(0);
    assert!(time(&serde_json::from_str::<Value>(&said.out).unwrap()[0]) < 45.0, "{}", said.out);
}

#[test]
#[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
fn a_cars_file_races_as_the_car_that_it_was_copied_from() {
    let mut list = unstuck("list --game speed-dreams --json --prefix");
    let listing = list.arg(std::env::var_os("UNSTUCK_SPEED_DREAMS").unwrap()).exits(0).out;
    let listing: Value = serde_json::from_str(&listing).unwrap();
    let mut cars = listing["games"][0]["cars"].as_array().unwrap().iter();
    let car = cars.find(|car| car["name"] == "sc-cavallo-360").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("mine.xml");
    std::fs::copy(car["file"].as_str().unwrap(), &copy).unwrap();
    let result = race(&format!("--car {}", copy.display()));
    assert_eq!(result["car"], "mine");
    assert!((time(&result) - time(&race(""))).abs() < 0.1);
}
