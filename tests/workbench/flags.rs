//! A flag means the same in every command that has it.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{Run, assert_has, put};
use crate::{json, read, unstuck_in, workshop};

#[test]
fn kilometres_are_rounded_up_to_whole_laps_of_each_track() {
    let folder = workshop();
    let run = |arguments: &str| json(&unstuck_in(&folder, arguments).arg("--json").exits(0).out);
    // The game gives their lengths as 1,622 and 2,058 m.
    let results = run("sim --track e-track-5 g-track-1 --km 2");
    assert_eq!([0, 1].map(|track| results[track]["laps"].as_array().unwrap().len()), [2, 1]);
    assert_eq!(run("plan --track e-track-5 --km 2")["laps"], 2);
    let tune = "tune --track narrow.xml --evaluations 0 --prefix nowhere";
    run(&format!("{tune} --km 1"));
    let other = unstuck_in(&folder, &format!("{tune} --km 2 --resume")).exits(1);
    assert_has(&other.err, "it has --km 1, and this one --km 2");
    for command in ["sim", "plan", "serve", "tune", "race --game torcs"] {
        let both = unstuck_in(&folder, &format!("{command} --km 1 --laps 1")).exits(2);
        assert_has(&both.err, "cannot be used with");
    }
}

#[test]
fn a_prefix_lends_its_games_tracks_to_the_offline_commands() {
    let folder = workshop();
    let at = |path: &str| folder.path().join("opt").join(path);
    for file in ["lib/torcs/modules/x", "lib/torcs/torcs-bin", "share/torcs/cars/x", "bin/torcs"] {
        put(&at(file), "");
    }
    put(&at("share/torcs/tracks/road/mine/mine.xml"), &read(&folder.path().join("narrow.xml")));
    for command in ["check mine", "sim --laps 1 --track mine", "plan --track mine"] {
        assert_has(&unstuck_in(&folder, &format!("{command} --prefix opt")).exits(0).out, "mine");
        unstuck_in(&folder, command).exits(1);
    }
    for command in ["check narrow.xml", "sim", "plan", "serve --port 0"] {
        let said = unstuck_in(&folder, &format!("{command} --prefix nowhere")).exits(1);
        assert_has(&said.err, "no game is installed under nowhere");
    }
}

const TORCS: &str = "/usr/share/games/torcs";

/// TORCS's p406 with another mass.
fn ballasted(kg: u32) -> String {
    let xml = String::from_utf8_lossy(&fs::read(format!("{TORCS}/cars/p406/p406.xml")).unwrap())
        .into_owned();
    let mass = xml.lines().find(|line| line.contains(r#"name="mass""#)).unwrap();
    xml.replacen(
        mass,
        &format!(r#"<attnum name="mass" unit="kg" min="1" max="9000" val="{kg}"/>"#),
        1,
    )
}

/// Lays that car out as in TORCS's source tree, with a category that no game has, and gives its path.
fn in_a_source_tree(root: &Path, kg: u32) -> &'static str {
    let xml = ballasted(kg);
    let category = xml.lines().find(|line| line.contains(r#"name="category""#)).unwrap();
    let name = category.split("val=\"").nth(1).unwrap().split('"').next().unwrap();
    let limits = fs::read(format!("{TORCS}/categories/{name}.xml")).unwrap();
    put(&root.join("data/cars/categories/own/own.xml"), &String::from_utf8_lossy(&limits));
    put(&root.join("data/data/tracks/surfaces.xml"), "");
    let file = "data/cars/models/mine/mine.xml";
    put(&root.join(file), &xml.replacen(category, r#"<attstr name="category" val="own"/>"#, 1));
    file
}

#[test]
#[ignore = "needs TORCS"]
fn a_cars_file_races_in_torcs_as_offline_with_its_category_from_a_source_tree() {
    let folder = workshop();
    let race = |command: &str, kg: u32| -> Value {
        let car = in_a_source_tree(folder.path(), kg);
        let arguments = format!("{command} --track narrow.xml --laps 1 --json --car {car}");
        let said = unstuck_in(&folder, &arguments).exits(0);
        assert_eq!(said.err, "");
        json(&said.out)[0].take()
    };
    let seconds = |result: &Value| result["time_s"].as_f64().unwrap();
    let [light, heavy] = [1000, 2000].map(|kg| race("race --game torcs", kg));
    assert_eq!(heavy["car"], "mine");
    assert!(seconds(&heavy) > 1.03 * seconds(&light), "{light} {heavy}");
    assert!((seconds(&race("sim", 2000)) / seconds(&heavy) - 1.0).abs() < 0.02);

    fs::remove_dir_all(folder.path().join("data/cars/categories")).unwrap();
    let said =
        unstuck_in(&folder, "race --game torcs --car data/cars/models/mine/mine.xml").exits(1);
    assert_has(&said.err, "TORCS cannot race it without its category");
}
