//! Telemetry's reasons, and pictures. `tests/pages` clicks through the pages.

use std::collections::{BTreeSet, HashMap};

use tempfile::TempDir;

use crate::common::{Run, assert_has, one_number, put};
use crate::{read, unstuck_in, workshop};

type Row = HashMap<String, String>;

const RELEASED_COLUMNS: &str = "time_s,lap,distance_m,offset_m,x_m,y_m,heading_rad,speed_m_s,\
    forward_m_s,leftward_m_s,yaw_rate_rad_s,spin_fr_rad_s,spin_fl_rad_s,spin_rr_rad_s,\
    spin_rl_rad_s,engaged_gear,engine_rad_s,fuel_l,damage,range_left_m,range_front_m,\
    range_right_m,range_rear_m,mode,recovering,steer,throttle,brake,clutch,gear,wants_pit,\
    road_heading_rad,road_width_m,wall_left_m,wall_right_m,barrier_left_m,barrier_right_m,\
    lap_length_m,track,car,format";

fn rows(folder: &TempDir, file: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(folder.path().join(file)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

fn words<'a>(rows: &'a [Row], column: &str) -> BTreeSet<&'a str> {
    rows.iter().map(|row| row[column].as_str()).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Over the rows that `limit` holds back.
fn mean(rows: &[Row], limit: &str, value: impl Fn(&Row) -> f64) -> f64 {
    let values: Vec<f64> =
        rows.iter().filter(|row| row["limited_by"] == limit).map(value).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn the_reasons_follow_the_released_columns_and_agree_with_the_motion() {
    let folder = workshop();
    let track = folder.path().join("narrow.xml");
    let first_segment = read(&track)
        .split("\"Track Segments\">")
        .nth(1)
        .unwrap()
        .split('"')
        .nth(1)
        .unwrap()
        .to_owned();
    put(&track, &read(&track).replace(&format!("\"{first_segment}\""), "\"=SUM(1,2)\""));
    unstuck_in(&folder, "sim --track narrow.xml --laps 2 --telemetry a.csv").exits(0);
    assert!(read(&folder.path().join("a.csv")).starts_with(&format!("{RELEASED_COLUMNS},driver,")));

    let mut rows = rows(&folder, "a.csv");
    rows.retain(|row| row["lap"] == "2");
    assert_eq!([&rows[1]["driver"], &rows[1]["segment"]], ["unstuck 1", "'=SUM(1,2)"]);
    assert_eq!(words(&rows, "segment").len(), 14);
    let short_of = |target, actual| move |row: &Row| number(row, target) - number(row, actual);
    assert!(mean(&rows, "power", short_of("target_speed_m_s", "speed_m_s")).abs() < 2.0);
    assert!(mean(&rows, "power", |row| number(row, "throttle")) > 0.9);
    assert!(mean(&rows, "power", |row| number(row, "forward_m_s2")) > 1.0);
    assert!(mean(&rows, "corner", short_of("target_speed_m_s", "speed_m_s")).abs() < 1.0);
    assert!(mean(&rows, "corner", |row| short_of("target_offset_m", "offset_m")(row).abs()) < 0.3);
    assert!(mean(&rows, "corner", |row| number(row, "slip_fl")) > 0.02);
    let centripetal = |row: &Row| number(row, "speed_m_s") * number(row, "yaw_rate_rad_s");
    let share = mean(&rows, "corner", |row| number(row, "leftward_m_s2") * centripetal(row))
        / mean(&rows, "corner", |row| centripetal(row).powi(2));
    assert!((0.8..1.1).contains(&share), "{share}");
}

#[test]
fn a_low_pace_and_the_tyres_of_speed_dreams_show() {
    let folder = workshop();
    put(&folder.path().join("slow.xml"), &one_number("Driver", "pace", "%", "80"));
    let race = "sim --track narrow.xml --laps 1 --car sc-cavallo-360 --level pro --params slow.xml";
    unstuck_in(&folder, &format!("{race} --telemetry a.csv")).exits(0);
    let rows = rows(&folder, "a.csv");
    assert!(words(&rows, "limited_by").contains("pace"));
    let [first, last] = [&rows[0], &rows[rows.len() - 1]];
    assert!(number(last, "tread_rl") < number(first, "tread_rl"), "{last:?}");
    assert!(number(last, "heat_rl_c") > number(first, "heat_rl_c"), "{last:?}");
}

fn records_every_car(command: &str) {
    let folder = workshop();
    unstuck_in(
        &folder,
        &format!("{command} --track hilly.xml --laps 1 --cars 3 --telemetry a.csv"),
    )
    .exits(0);
    for (file, number) in ["a.csv", "a.unstuck-2.csv", "a.unstuck-3.csv"].into_iter().zip(1..) {
        let rows = rows(&folder, file);
        assert_eq!(words(&rows, "driver"), [format!("unstuck {number}").as_str()].into());
        assert_eq!(words(&rows, "segment").len(), 18);
    }
}

#[test]
fn every_car_of_a_field_is_recorded_offline() {
    records_every_car("sim");
}

#[test]
#[ignore = "needs TORCS"]
fn every_car_of_a_field_is_recorded_in_torcs() {
    records_every_car("race --game torcs");
}

#[test]
fn a_scene_is_recorded_and_reported() {
    let folder = workshop();
    unstuck_in(&folder, "sim --scene unseen-obstacle --telemetry a.csv").exits(0);
    assert!(words(&rows(&folder, "a.csv"), "limited_by").contains("recovery"));
    unstuck_in(&folder, "report a.csv").exits(0);
    assert_has(&read(&folder.path().join("a.html")), "<figure class=\"recovery\">");
}

#[test]
fn a_picture_is_what_its_ending_says() {
    let folder = workshop();
    let scene = |rest: &str| unstuck_in(&folder, &format!("sim --scene unseen-obstacle {rest}"));
    scene("--picture a.PNG").exits(0);
    assert!(std::fs::read(folder.path().join("a.PNG")).unwrap().starts_with(b"\x89PNG"));
    assert_has(&scene("--picture a.jpg").exits(1).err, "a.jpg: a picture ends in .svg or .png");
    assert_has(&scene("--replay a.mp4").exits(1).err, "a.mp4: a replay is a page");
    assert!(!folder.path().join("a.jpg").exists());
}
