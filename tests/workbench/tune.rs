use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::common::{Run, assert_has, one_number, put};
use crate::{json, read, unstuck_in, workshop};

/// A search with an easy gain, since it starts at a low pace.
fn tune(folder: &TempDir, more: &str) -> Command {
    put(&folder.path().join("slow.xml"), &one_number("Driver", "pace", "%", "70"));
    let arguments = "tune --track narrow.xml --laps 1 --params slow.xml --vary Driver/pace --json";
    unstuck_in(folder, &format!("{arguments} {more}"))
}

/// With no game to be found.
fn offline(folder: &TempDir, more: &str) -> Command {
    tune(folder, &format!("--prefix nowhere {more}"))
}

#[test]
fn it_writes_a_file_that_gives_the_promised_lap_and_resumes_exactly() {
    let folder = workshop();
    let said = offline(&folder, "--evaluations 8").exits(0);
    assert_has(&said.err, "not checked in the game");
    let race = &json(&said.out)["races"][0];
    assert!(race["gain_percent"].as_f64().unwrap() > 1.0);
    assert!(race["scatter_percent"].is_number() && race["within_scatter"] == false, "{race}");
    let check =
        unstuck_in(&folder, "sim --track narrow.xml --laps 1 --params tuned.xml --json").exits(0);
    assert_eq!(json(&check.out)[0]["best_lap_s"], race["after"]["best_lap_s"]);

    offline(&folder, "--evaluations 3 --out twice.xml").exits(0);
    let resumed = offline(&folder, "--evaluations 5 --out twice.xml --resume").exits(0);
    assert_eq!(json(&resumed.out)["evaluations"], 8);
    assert_eq!(read(&folder.path().join("twice.xml")), read(&folder.path().join("tuned.xml")));
    let other = offline(&folder, "--resume --seed 2").exits(1);
    assert_has(&other.err, "it has --seed 1, and this one --seed 2");
}

#[test]
fn it_overwrites_no_file_unasked() {
    let folder = workshop();
    let file = folder.path().join("tuned.xml");
    put(&file, "mine");
    assert_has(&offline(&folder, "--evaluations 0").exits(1).err, "tuned.xml exists");
    assert_eq!(read(&file), "mine");
    offline(&folder, "--evaluations 0 --force").exits(0);
    put(&file, "edited");
    assert_has(&offline(&folder, "--evaluations 0 --resume").exits(1).err, "has been changed");
    assert_eq!(read(&file), "edited");
}

#[test]
fn it_keeps_its_best_when_it_is_interrupted() {
    let folder = workshop();
    let mut command = offline(&folder, "--minutes 5");
    let mut search = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let file = folder.path().join("tuned.xml");
    let has_gained = || file.exists() && !read(&file).contains("val=\"70\"");
    while !has_gained() && search.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    Command::new("sh").arg("-c").arg(format!("kill -INT {}", search.id())).exits(0);
    let output = search.wait_with_output().unwrap();
    assert!(output.status.success() && has_gained());
    assert_has(&String::from_utf8_lossy(&output.stderr), "--resume goes on");
    offline(&folder, "--evaluations 0 --resume").exits(0);
}

#[test]
#[ignore = "needs TORCS"]
fn it_checks_in_the_game_or_searches_there() {
    for (more, races) in [("--evaluations 2", 2), ("--evaluations 2 --game torcs", 1)] {
        let summary = json(&tune(&workshop(), more).exits(0).out);
        let last = &summary["races"][races - 1];
        assert_eq!(last["venue"], "TORCS");
        assert!(last["gain_percent"].as_f64().unwrap() > 0.0, "{summary:#}");
    }
}
