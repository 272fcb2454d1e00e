//! No command loses a file, or panics over where it prints.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::common::{Run, assert_has, one_number, put};
use crate::{json, read, unstuck_in, workshop};

#[test]
fn no_output_replaces_an_input_by_any_path() {
    let folder = workshop();
    let at = |name: &str| folder.path().join(name);
    let entity = "<!DOCTYPE params [<!ENTITY more SYSTEM 'more.xml'>]>";
    let track = read(&at("narrow.xml"))
        .replace("<params", &format!("{entity}<params"))
        .replace("</params>", "&more;</params>");
    let inputs = [
        ("narrow.xml", track),
        ("more.xml", "<section name='More'/>".to_owned()),
        ("slow.xml", one_number("Driver", "pace", "%", "70")),
    ];
    inputs.iter().for_each(|(name, text)| put(&at(name), text));
    symlink("narrow.xml", at("soft.svg")).unwrap();
    fs::hard_link(at("narrow.xml"), at("hard.svg")).unwrap();
    for command in ["sim --picture", "sim --telemetry", "tune --evaluations 0 --force --out"] {
        for output in ["narrow.xml", "./soft.svg", "hard.svg", "more.xml", "slow.xml"] {
            let arguments = format!("{command} {output} --track narrow.xml --params slow.xml");
            assert_has(&unstuck_in(&folder, &arguments).exits(1).err, "would overwrite the input");
        }
    }
    inputs.iter().for_each(|(name, text)| assert_eq!(&read(&at(name)), text));
}

#[test]
fn a_bad_output_is_found_before_the_work_and_nothing_is_left() {
    let folder = workshop();
    put(&folder.path().join("old.csv"), "mine");
    symlink("new.svg", folder.path().join("link.csv")).unwrap();
    for (outputs, cause) in [
        ("--picture new.svg --telemetry link.csv", "named for two outputs"),
        ("--telemetry old.csv --picture nowhere/new.svg", "cannot write nowhere/new.svg"),
        ("--telemetry old.csv --picture .", "cannot write .: is a directory"),
    ] {
        let arguments = format!("sim --laps 10000 --cars 100 {outputs}");
        assert_has(&unstuck_in(&folder, &arguments).exits(1).err, cause);
    }
    assert_eq!(read(&folder.path().join("old.csv")), "mine");
    assert_eq!(folder.path().read_dir().unwrap().count(), 6);
}

#[test]
fn an_output_goes_through_a_link() {
    let folder = workshop();
    symlink("real.svg", folder.path().join("link.svg")).unwrap();
    unstuck_in(&folder, "sim --track narrow.xml --laps 1 --picture link.svg").exits(0);
    assert_has(&read(&folder.path().join("real.svg")), "<svg");
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_none() {
    let folder = workshop();
    let recording = "sim --track narrow.xml --laps 1 --telemetry /dev/full";
    assert_has(&unstuck_in(&folder, recording).exits(1).err, "error: cannot write /dev/full");
    for command in ["check narrow.xml", "package --game torcs .", "sim --scene boxed-in", "--help"]
    {
        let full = File::create("/dev/full").unwrap();
        let said = unstuck_in(&folder, command).stdout(full).exits(1);
        assert_has(&said.err, "cannot write to standard output");
        let closed = Stdio::from(std::io::pipe().unwrap().1);
        assert_eq!(unstuck_in(&folder, command).stdout(closed).exits(0).err, "");
    }
}

#[test]
fn a_path_that_exists_is_not_split_at_its_comma() {
    let folder = workshop();
    fs::rename(folder.path().join("narrow.xml"), folder.path().join("a,b.xml")).unwrap();
    for tracks in ["--track a,b.xml,dirt.xml", "--track=a,b.xml,dirt.xml"] {
        let said = unstuck_in(&folder, &format!("sim --laps 1 --json {tracks}")).exits(0);
        let results = json(&said.out);
        assert_eq!([&results[0]["track"], &results[1]["track"]], ["a,b", "dirt"]);
    }
}

#[test]
fn an_option_for_our_drivers_needs_one() {
    for option in ["--telemetry run.csv", "--params narrow.xml"] {
        let arguments = format!("race --game torcs --cars 0 --against bt {option}");
        assert_has(&unstuck_in(&workshop(), &arguments).exits(1).err, "--cars 0 starts none");
    }
}
