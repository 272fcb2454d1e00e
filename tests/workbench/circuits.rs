//! Centre lines and random circuits, as tracks and through `convert`.

use std::f64::consts::TAU;

use tempfile::TempDir;

use crate::common::{Run, assert_has, put};
use crate::{json, read, unstuck_in, workshop};

/// Holds `bean.csv`, of 1 km at full size, whose width changes from 9 to 13 m.
fn with_centre_line(scale: f64) -> TempDir {
    let row = |index: u32| {
        let angle = TAU * f64::from(index) / 200.0;
        let (radius, side) = (140.0 + 55.0 * (2.0 * angle).cos(), 5.5 + angle.sin());
        let [x, y, side] = [radius * angle.cos(), radius * angle.sin(), side].map(|it| scale * it);
        format!("{x:.4}, {y:.4}, {side:.4}, {side:.4}\n")
    };
    let (folder, rows) = (workshop(), (0..200).map(row).collect::<String>());
    put(&folder.path().join("bean.csv"), &format!("# x_m, y_m, w_tr_right_m, w_tr_left_m\n{rows}"));
    folder
}

fn assert_clean_laps(folder: &TempDir, command: &str, tracks: &[&str]) {
    let said = unstuck_in(folder, &format!("{command} --laps 1 --json")).exits(0);
    assert_eq!(said.err, "");
    for (index, &track) in tracks.iter().enumerate() {
        let result = &json(&said.out)[index];
        assert_eq!(result["track"], track);
        assert!(result["finished"] == true && result["touched_wall"] == false, "{result}");
    }
}

#[test]
fn a_centre_line_its_conversion_and_a_random_circuit_are_lapped() {
    let folder = with_centre_line(1.0);
    let said = unstuck_in(&folder, "convert bean.csv").exits(0).out;
    assert_has(&said, "cannot keep a changing width. The road is 9.0 m wide throughout");
    unstuck_in(&folder, "check --strict bean.csv bean.xml random:9").exits(0);
    let tracks = ["bean", "bean", "random-9"];
    assert_clean_laps(&folder, "sim --track bean.csv bean.xml random:9", &tracks);
}

#[test]
fn a_model_circuit_is_told_its_scale_and_its_file_is_never_overwritten() {
    let folder = with_centre_line(0.1);
    let before = read(&folder.path().join("bean.csv"));
    assert_has(&unstuck_in(&folder, "sim --track bean.csv").exits(1).err, "convert --scale 10");
    assert_has(&unstuck_in(&folder, "check bean.csv").exits(1).out, "bean.csv: error: the road");
    unstuck_in(&folder, "convert bean.csv --scale 10 --out bean.csv").exits(1);
    unstuck_in(&folder, "convert bean.csv --scale 10 --out full.json.gz").exits(0);
    assert_clean_laps(&folder, "sim --track full.json.gz", &["bean"]);
    assert_eq!(read(&folder.path().join("bean.csv")), before);
    assert_has(&unstuck_in(&folder, "sim --track random:x").exits(1).err, "as in random:7");
}

#[test]
fn a_conversion_has_the_width_asked_for_and_names_its_model_after_its_own_file() {
    let folder = workshop();
    unstuck_in(&folder, "convert random:3 --width 20 --out wide.xml").exits(0);
    let xml = read(&folder.path().join("wide.xml"));
    assert_has(&xml, r#"name="width" unit="m" val="20""#);
    assert_has(&xml, r#"val="wide.ac""#);
    assert_has(&unstuck_in(&folder, "convert random:3 --scale 2").exits(1).err, "only --width");
}

#[test]
fn every_command_names_another_form_of_circuit() {
    let folder = workshop();
    put(&folder.path().join("oval.geojson"), r#"{"type": "FeatureCollection"}"#);
    for command in ["convert", "sim --track", "check"] {
        let said = unstuck_in(&folder, &format!("{command} oval.geojson")).exits(1);
        assert_has(&(said.out + &said.err), "it is GeoJSON");
    }
}

#[test]
fn the_longest_circuit_converts_although_its_width_never_rests() {
    let row = |index: u32| {
        let angle = TAU * f64::from(index) / 10_000.0;
        let side = 6.0 + (400.0 * angle).sin();
        format!("{:.3},{:.3},{side:.2},6\n", 7950.0 * angle.cos(), 7950.0 * angle.sin())
    };
    let folder = workshop();
    put(&folder.path().join("long.csv"), &(0..10_000).map(row).collect::<String>());
    assert_has(&unstuck_in(&folder, "convert long.csv").exits(0).out, "wrote long.xml: 4995");
}

#[test]
#[ignore = "needs TORCS"]
fn torcs_races_a_centre_line() {
    assert_clean_laps(&with_centre_line(1.0), "race --game torcs --track bean.csv", &["bean"]);
}

mod speed_dreams {
    use super::*;

    #[test]
    #[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
    fn it_races_a_centre_line() {
        let prefix = std::env::var("UNSTUCK_SPEED_DREAMS").unwrap();
        let race = format!("race --game speed-dreams --prefix {prefix} --track bean.csv");
        assert_clean_laps(&with_centre_line(1.0), &race, &["bean"]);
    }
}
