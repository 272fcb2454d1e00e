//! Races in the real TORCS.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Run, assert_has, one_number, put, repository, unstuck};

fn race(arguments: &str) -> Vec<Value> {
    let said = unstuck(&format!("race --game torcs --json {arguments}")).exits(0);
    assert_eq!(said.err, "");
    serde_json::from_str(&said.out).unwrap()
}

fn debians_lib() -> String {
    format!("/usr/lib/{}-linux-gnu/torcs", std::env::consts::ARCH)
}

fn best_lap(result: &Value) -> f64 {
    result["best_lap_s"].as_f64().unwrap_or_else(|| panic!("no valid lap: {result}"))
}

#[test]
#[ignore = "needs TORCS"]
fn it_finishes_every_track() {
    let results = race("--track all --laps 1");
    assert_eq!(results.len(), 38);
    for result in results {
        assert_eq!(result["finished"], true, "{result}");
    }
}

/// A script stands in for the compiler, and its probe prints a table that is like no built-in one.
#[test]
#[ignore = "needs TORCS"]
fn a_race_measures_the_headers_that_came_with_the_game_or_does_without() {
    let prefix = TempDir::new().unwrap();
    for folder in ["games", "lib", "share"] {
        symlink(format!("/usr/{folder}"), prefix.path().join(folder)).unwrap();
    }
    put(&prefix.path().join("include/torcs/raceman.h"), "");
    let table = fs::read_to_string(repository("include/layouts/torcs-1.3.7.txt")).unwrap();
    let table = table.replace("penalty_size ", "penalty_size 1");
    let [compiler, probe] = ["compiler", "probe"].map(|name| prefix.path().join(name));
    put(&probe, &format!("#!/bin/sh\ncat <<'END'\n{table}END\n"));
    let copy = format!("#!/bin/sh\nfor out; do :; done\ninstall {} \"$out\"\n", probe.display());
    put(&compiler, &copy);
    for (mode, layout) in [(0o755, "measured"), (0o644, "torcs-1.3.7")] {
        fs::set_permissions(&compiler, Permissions::from_mode(mode)).unwrap();
        let mut race = unstuck("race --game torcs --track e-track-5 --laps 1 --prefix");
        race.arg(prefix.path()).env("CXX", &compiler).env("UNSTUCK_LOG", "info");
        assert_has(&race.exits(0).err, &format!("the game has the layout {layout}\n"));
    }
}

#[test]
#[ignore = "needs TORCS"]
fn a_stock_robots_result_is_the_games_own() {
    let result = &race("--track g-track-1 --cars 0 --against inferno")[0];
    assert_eq!((&result["finished"], &result["position"]), (&true.into(), &1.into()));
    assert_eq!(result["laps"].as_array().unwrap().len(), 3);
    assert!((best_lap(result) - 40.99).abs() < 0.02, "{result}");
}

#[test]
#[ignore = "needs TORCS"]
fn a_rival_whose_first_car_is_missing_starts_in_another() {
    assert_eq!(race("--laps 1 --against damned")[0]["field"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "needs TORCS"]
fn a_mixed_field_is_ranked_and_the_users_home_is_left_alone() {
    let home = TempDir::new().unwrap();
    let mut command = unstuck("race --game torcs --json --against bt,inferno --cars 2 --km 5");
    let results: Value =
        serde_json::from_str(&command.env("HOME", home.path()).exits(0).out).unwrap();
    let field = results[0]["field"].as_array().unwrap();
    assert_eq!(field.iter().map(|car| car["position"].clone()).collect::<Vec<_>>(), [1, 2, 3, 4]);
    assert!(field.is_sorted_by_key(|car| car["time_s"].as_f64().unwrap_or(f64::MAX)));
    assert_eq!(results[0]["driver"], "unstuck 1");
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs TORCS"]
fn pace_and_skill_level_reach_the_car() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("slow.xml");
    put(&file, &one_number("Driver", "pace", "%", "60"));
    let usual = best_lap(&race("--laps 2")[0]);
    assert!(best_lap(&race(&format!("--laps 2 --params {}", file.display()))[0]) > 1.05 * usual);
    assert!(best_lap(&race("--laps 2 --level pro")[0]) > usual);
}

#[test]
#[ignore = "needs TORCS"]
fn bad_input_is_an_error_that_names_the_cause() {
    let fails = |arguments: &str| unstuck(&format!("race --game torcs {arguments}")).exits(1).err;
    assert_has(&fails("--track alborg"), "did you mean \"aalborg\"?");
    assert_has(&fails("--car p405"), "did you mean \"p406\"?");
    assert_has(&fails("--against infernal"), "did you mean \"inferno");
    assert_has(&fails("--cars 11"), "10 cars of one robot at most");
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("wing.xml");
    put(&file, &one_number("Rear Wing", "angle", "deg", "80"));
    assert_has(&fails(&format!("--params {}", file.display())), "wing.xml:3: \"angle\" is 80 deg");
    let (file, track) = (folder.path().join("new.xml"), repository("track-data/odd/narrow.xml"));
    let track = fs::read_to_string(track).unwrap();
    put(&file, &track.replace(r#""version" val="4""#, r#""version" val="5""#));
    assert_has(&fails(&format!("--track {}", file.display())), "up to format version 4");
}

#[test]
#[ignore = "needs TORCS"]
fn the_committed_recordings_are_what_the_game_gives() {
    let folder = TempDir::new().unwrap();
    unstuck("record --game torcs --track all --car all --out").arg(folder.path()).exits(0);
    let mut trace = unstuck("record --game torcs --track e-track-4 --script");
    trace.arg(repository("track-data/scripts/wall.csv")).arg("--out").arg(folder.path()).exits(0);
    let files =
        ["tracks", "cars", "traces"].map(|kind| folder.path().join(kind).read_dir().unwrap());
    let files: Vec<_> = files.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 38 + 17 + 1);
    for file in files {
        let committed = repository("track-data").join(file.strip_prefix(&folder).unwrap());
        assert!(contents(&file) == contents(&committed), "{} differs", committed.display());
    }
}

/// Unpacked, as another version of the packer may pack it differently.
fn contents(file: &std::path::Path) -> String {
    if file.extension().is_some_and(|it| it == "gz") {
        std::io::read_to_string(flate2::read::GzDecoder::new(fs::File::open(file).unwrap()))
            .unwrap()
    } else {
        fs::read_to_string(file).unwrap()
    }
}

#[test]
#[ignore = "needs TORCS"]
fn a_bad_script_is_refused() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("script.csv");
    let columns = "# unstuck script 1\nuntil_s,steer,throttle,brake,clutch,gear\n";
    for (text, cause) in [
        ("until_s\n".to_owned(), "its first line must be"),
        (format!("{columns}1,0,2,0,0,1\n"), "step 1 has a control out of its range"),
        (format!("{columns}2,0,1,0,0,1\n1,0,1,0,0,1\n"), "step 2 does not end after"),
        (format!("{columns}1,left,1,0,0,1\n"), "script.csv:3: \"steer\" is \"left\""),
    ] {
        put(&file, &text);
        assert_has(&unstuck("record --game torcs --script").arg(&file).exits(1).err, cause);
    }
}

#[test]
#[ignore = "needs TORCS"]
fn the_doctor_finds_the_layout() {
    let report = unstuck("doctor --game torcs").output().unwrap().stdout;
    assert_has(&String::from_utf8_lossy(&report), "layout     torcs-1.3.7");
}

/// As a user would run it: the packaged robot, the game's own script, and no harness.
#[test]
#[ignore = "needs TORCS"]
fn a_championship_runs_in_one_process() {
    let home = TempDir::new().unwrap();
    let lib = home.path().join(".torcs");
    unstuck("package --game torcs").arg(lib.join("drivers")).exits(0);
    symlink(format!("{}/modules", debians_lib()), lib.join("modules")).unwrap();
    let matching = "<section name='Driver'><attstr name='match' val='unstuck 1'/></section>";
    put(&lib.join("drivers/unstuck/default.xml"), &format!("<params>{matching}</params>"));
    let mut torcs = Command::new("/usr/games/torcs");
    torcs.arg("-L").arg(&lib).arg("-r").arg(repository("tests/games/championship.xml"));
    let said = torcs.env("HOME", home.path()).env("UNSTUCK_LOG", "info").exits(0);
    // Two cars, each in qualifying and a race on two tracks.
    assert_eq!(said.err.matches("has the layout").count(), 8, "{}", said.err);
    // Only in the first qualifying is there no race to remember.
    for pace in ["its own pace", "the pace that \"unstuck 1\" had before"] {
        assert_eq!(
            said.err.matches(&format!("unstuck 7 drives at {pace}")).count(),
            1,
            "{}",
            said.err
        );
    }
    // Each qualifying run and each race has a leader who completes the second lap.
    assert_eq!(said.out.matches("Leader Laps:    2,").count(), 6, "{}", said.out);
}

/// The game has errors and leaks of its own, so each of Valgrind's records is blamed on the
/// innermost frame outside the C library.
#[test]
#[ignore = "needs TORCS and Valgrind"]
fn valgrind_finds_nothing_of_ours_in_a_race() {
    let prefix = TempDir::new().unwrap();
    let (lib, log) = (prefix.path().join("lib/torcs"), prefix.path().join("valgrind.log"));
    let stock = debians_lib();
    let options = "--leak-check=full --show-possibly-lost=no --keep-debuginfo=yes";
    let script = format!("exec valgrind {options} --log-file={log:?} {stock}/torcs-bin \"$@\"");
    put(&lib.join("torcs-bin"), &format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(lib.join("torcs-bin"), Permissions::from_mode(0o755)).unwrap();
    for name in ["lib", "modules", "drivers"] {
        symlink(format!("{stock}/{name}"), lib.join(name)).unwrap();
    }
    for name in ["games", "share"] {
        symlink(format!("/usr/{name}"), prefix.path().join(name)).unwrap();
    }
    let mut slow =
        unstuck("race --game torcs --json --track dirt-1 --laps 1 --against bt --prefix");
    let said = slow.arg(prefix.path()).env("UNSTUCK_PATIENCE", "900").exits(0);
    assert_eq!(said.err, "");
    assert_eq!(serde_json::from_str::<Value>(&said.out).unwrap()[0]["finished"], true);

    let log = fs::read_to_string(log).unwrap();
    assert_has(&log, "ERROR SUMMARY");
    let frames = log.lines().filter(|line| line.contains(" at 0x") || line.contains(" by 0x"));
    let mut is_blamed = true;
    for frame in frames {
        is_blamed &= !frame.contains(" at 0x");
        let is_ours = frame.contains("unstuck.so");
        assert!(is_blamed || !is_ours, "{frame}\n\n{log}");
        is_blamed |= frame.contains("(in /usr/") && !frame.contains("valgrind/vgpreload");
    }
}
