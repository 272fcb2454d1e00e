//! A robot of the user's own. `.ci/own-robot` builds the libraries that race here.

mod install;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Run, assert_has, one_number, put, repository, unstuck};

fn library(name: &str) -> PathBuf {
    repository(&format!("target/own-robot/lib{name}.so"))
}

fn race(robot: &str, tuning: &Path, arguments: &str) -> Command {
    let mut race = unstuck(&format!("race --json {arguments}"));
    race.arg("--robot").arg(library(robot)).arg("--params").arg(tuning);
    race
}

fn result(json: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()[0].take()
}

fn finishes_beside_unstuck_with_a_fuel_stop(game: &str) {
    let (folder, tuning) = (TempDir::new().unwrap(), repository("examples/own_robot/tuning.xml"));
    let options = "--laps 4 --against unstuck --cars 2 --telemetry run.csv --out race.html";
    let mut race = race("own_robot", &tuning, &format!("{game} {options}"));
    let result = result(&race.current_dir(&folder).exits(0).out);
    assert_eq!(result["driver"], "follower 1");
    let field = result["field"].as_array().unwrap();
    for (driver, stops) in [("unstuck 1", 0), ("follower 1", 1), ("follower 2", 1)] {
        let car = field.iter().find(|car| car["driver"] == driver).unwrap();
        assert!(car["finished"] == true && car["pit_stops"] == stops, "{car}");
    }

    assert!(folder.path().join("run.follower-2.csv").exists());
    let mut reader = csv::Reader::from_path(folder.path().join("run.csv")).unwrap();
    let rows: Vec<BTreeMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    assert!(rows.iter().all(|row| row["driver"] == "follower 1"));
    let in_mode = |mode: &str| rows.iter().filter(|row| row["mode"] == mode).count();
    assert!(in_mode("pit") > 0 && in_mode("") > rows.len() / 2);
    assert_has(&std::fs::read_to_string(folder.path().join("race.html")).unwrap(), "follower 2");
}

#[test]
#[ignore = "needs TORCS, and .ci/own-robot to have run"]
fn in_torcs_the_example_finishes_beside_unstuck_with_a_fuel_stop() {
    finishes_beside_unstuck_with_a_fuel_stop("--game torcs");
}

mod speed_dreams {
    #[test]
    #[ignore = "needs UNSTUCK_SPEED_DREAMS, and .ci/own-robot to have run"]
    fn the_example_finishes_beside_unstuck_with_a_fuel_stop() {
        let prefix = std::env::var("UNSTUCK_SPEED_DREAMS").unwrap();
        let game = format!("--game speed-dreams --prefix {prefix}");
        super::finishes_beside_unstuck_with_a_fuel_stop(&game);
    }
}

#[test]
#[ignore = "needs TORCS, and .ci/own-robot to have run"]
fn in_torcs_a_pilot_that_panics_does_not_end_the_game() {
    let folder = TempDir::new().unwrap();
    let tuning = folder.path().join("tuning.xml");
    for (key, value, finishes, logged) in [
        ("panics", "2", true, "a drill under way"),
        ("panics", "1000000", false, "panicky 1 has panicked 5 times"),
        ("on the grid", "1", false, "a drill on the grid"),
    ] {
        put(&tuning, &one_number("Pilot", key, "", value));
        let said = race("panicky", &tuning, "--game torcs --laps 1 --against bt").exits(0);
        let result = result(&said.out);
        assert_eq!(result["finished"], finishes, "{key} {value}");
        assert!(result["field"][0]["driver"] == "bt 3" && result["field"][0]["finished"] == true);
        assert_has(&said.err, logged);
    }
}

#[test]
#[ignore = "needs TORCS, and .ci/own-robot to have run"]
fn in_torcs_a_misspelt_constant_is_an_error_in_the_users_file() {
    let folder = TempDir::new().unwrap();
    let tuning = folder.path().join("mine.xml");
    put(&tuning, &one_number("Pilot", "panix", "", "1"));
    let said = race("panicky", &tuning, "--game torcs --laps 1").exits(1);
    assert_has(
        &said.err,
        "mine.xml:3: the pilot has no constant \"panix\"; did you mean \"panics\"",
    );
}

#[test]
#[ignore = "needs binutils, and .ci/own-robot to have run"]
fn its_library_exports_its_own_entries_and_none_of_unstucks() {
    let mut nm = Command::new("nm");
    let said = nm.args(["--dynamic", "--defined-only", "-j"]).arg(library("own_robot")).exits(0);
    let mut symbols: Vec<_> = said.out.lines().collect();
    symbols.sort();
    let expected =
        "follower followerLabel followerShut moduleInitialize moduleTerminate moduleWelcome";
    assert_eq!(symbols.join(" "), expected);
}
