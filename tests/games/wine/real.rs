//! The real games for Windows, in the folders that the variables name.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;
use std::{env, thread};

use serde_json::Value;
use tempfile::TempDir;

use super::serve::listening;
use super::{TEMPORARY, drive_c, inventory, unstuck};
use crate::common::{Run, assert_has, one_number, put};

const TORCS: &str = "UNSTUCK_WINDOWS_TORCS";

fn folders(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).expect(variable)).collect()
}

/// The folder of a race that has begun. Its number of laps tells it from those of other tests.
fn scratch_of_race(laps: &str) -> Option<PathBuf> {
    let mut folders = drive_c(TEMPORARY).read_dir().unwrap().flatten().map(|it| it.path());
    let holds =
        |file: PathBuf, text| std::fs::read_to_string(file).is_ok_and(|it| it.contains(text));
    folders.find(|it| {
        holds(it.join("home/race.xml"), laps) && holds(it.join("progress.txt"), "racing")
    })
}

#[test]
#[ignore = "needs Wine, UNSTUCK_EXE and UNSTUCK_WINDOWS_TORCS"]
fn in_torcs_it_stops_for_fuel_and_still_beats_a_stock_robot_without_a_trace_left() {
    let folder = TempDir::new().unwrap();
    let tuning = folder.path().join("little fuel.xml");
    put(&tuning, &one_number("Car", "initial fuel", "l", "4"));
    for game in folders(TORCS) {
        let before = inventory(&game);
        let mut race = unstuck("race --game torcs --track g-track-2 --laps 6 --against bt --json");
        let said = race.arg("--params").arg(&tuning).arg("--prefix").arg(&game).exits(0);
        let result = &serde_json::from_str::<Value>(&said.out).unwrap()[0];
        assert!(result["position"] == 1 && result["pit_stops"] == 1, "{result}");
        assert_eq!(result["touched_wall"], false);
        assert_eq!(inventory(&game), before);
    }
}

#[test]
#[ignore = "needs Wine, UNSTUCK_EXE and UNSTUCK_WINDOWS_TORCS"]
fn ctrl_c_ends_the_game_and_removes_its_folder() {
    let mut race = unstuck("race --game torcs --laps 99999 --prefix");
    let mut race = race.arg(&folders(TORCS)[0]).stderr(Stdio::null()).spawn().unwrap();
    let scratch = loop {
        assert!(race.try_wait().unwrap().is_none(), "the race ended by itself");
        match scratch_of_race("99999") {
            Some(scratch) => break scratch,
            None => thread::sleep(Duration::from_millis(100)),
        }
    };
    std::process::Command::new("kill").args(["-INT", &race.id().to_string()]).exits(0);
    assert!(!race.wait().unwrap().success());
    // Wine, like Windows, refuses to remove a program that is running.
    assert!(!scratch.exists());
}

#[test]
#[ignore = "needs Wine, UNSTUCK_EXE and UNSTUCK_WINDOWS_TORCS"]
fn input_ends_the_game_and_removes_its_folder() {
    let mut race = unstuck("race --game torcs --laps 88888 --clients 1 --port 0 --end-on-input");
    let (mut race, _, _errors) = listening(race.arg("--prefix").arg(&folders(TORCS)[0]));
    let scratch = scratch_of_race("88888").unwrap();
    drop(race.stdin.take());
    race.wait().unwrap();
    assert!(!scratch.exists());
}

#[test]
#[ignore = "needs Wine, UNSTUCK_EXE and UNSTUCK_WINDOWS_SPEED_DREAMS"]
fn in_speed_dreams_it_finishes_a_lap() {
    for game in folders("UNSTUCK_WINDOWS_SPEED_DREAMS") {
        let said = unstuck("race --game speed-dreams --laps 1 --json --prefix").arg(game).exits(0);
        assert_has(&said.out, "\"finished\": true");
    }
}
