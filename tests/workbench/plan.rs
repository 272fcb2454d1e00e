use std::collections::HashMap;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Run, assert_has, one_number, put};
use crate::{json, read, unstuck_in, workshop};

fn plan(folder: &TempDir, arguments: &str) -> Value {
    json(&unstuck_in(folder, &format!("plan --json {arguments}")).exits(0).out)
}

fn best_lap(folder: &TempDir, arguments: &str) -> f64 {
    let said = unstuck_in(folder, &format!("sim --json {arguments}")).exits(0);
    json(&said.out)[0]["best_lap_s"].as_f64().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Writes every kind of file, and holds the plan against the race.
fn assert_keeps_its_word(race: &str) {
    let folder = workshop();
    let outs = "--out p.html --out p.svg --out p.png --out p.csv --out p.xml";
    let plan = plan(&folder, &format!("{race} {outs}"));
    let (planned, driven) = (number(&plan["planned_lap_s"]), best_lap(&folder, race));
    assert!((planned / driven - 1.0).abs() < 0.01, "planned {planned} s, and drove {driven} s");
    assert!(number(&plan["ideal_lap_s"]) < planned);

    let file = |name: &str| folder.path().join(name);
    self::plan(&folder, &format!("{race} --params p.xml --out again.xml"));
    assert_same_setup(&read(&file("p.xml")), &read(&file("again.xml")));
    assert!(read(&file("p.html")).starts_with("<!DOCTYPE html>"));
    assert!(read(&file("p.svg")).starts_with("<svg"));
    assert!(std::fs::read(file("p.png")).unwrap().starts_with(b"\x89PNG"));
    assert_is_a_race_trajectory(&read(&file("p.csv")), planned);
}

/// But for the last digit, which a change of units may round.
fn assert_same_setup(written: &str, again: &str) {
    let figures = |xml: &str| -> Vec<f64> {
        let value = |rest: &str| rest.split('"').next().unwrap().parse().unwrap();
        xml.split("val=\"").skip(1).map(value).collect()
    };
    let (written, again) = (figures(written), figures(again));
    assert!(!written.is_empty() && written.len() == again.len());
    for (first, second) in written.into_iter().zip(again) {
        assert!((first - second).abs() <= 1e-6 * first.abs(), "{first} is read back as {second}");
    }
}

fn assert_is_a_race_trajectory(csv: &str, lap_s: f64) {
    assert_eq!(csv.lines().nth(2), Some("# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2"));
    let cells = |line: &str| line.split(';').map(|it| it.parse().unwrap()).collect();
    let rows: Vec<Vec<f64>> = csv.lines().skip(3).map(cells).collect();
    assert_eq!(rows[0][1..], rows[rows.len() - 1][1..], "it is not closed");
    let (mut seconds, mut turn) = (0.0, 0.0);
    for (here, next) in rows.iter().zip(&rows[1..]) {
        let [length, east, north] = [0, 1, 2].map(|column| next[column] - here[column]);
        let ahead = north * here[3].cos() - east * here[3].sin();
        assert!(ahead > 0.95 * length, "the heading is not from the north: {here:?}");
        assert!((next[5].powi(2) - here[5].powi(2) - 2.0 * here[6] * length).abs() < 0.5);
        seconds += 2.0 * length / (here[5] + next[5]);
        turn += here[4] * length;
    }
    assert!((0.95..1.005).contains(&(seconds / lap_s)), "{seconds} s without gear changes and lag");
    assert!((turn.abs() / std::f64::consts::TAU - 1.0).abs() < 0.03, "{turn} rad");
}

#[test]
fn it_plans_a_built_in_track() {
    assert_keeps_its_word("--track g-track-1");
}

#[test]
fn it_plans_a_tracks_file() {
    for name in ["narrow", "hairpins", "hilly"] {
        assert_keeps_its_word(&format!("--track {name}.xml"));
    }
}

#[test]
fn it_plans_for_a_car_of_speed_dreams() {
    assert_keeps_its_word("--track g-track-1 --car sc-cavallo-360");
}

/// With a written setup the lap is rehearsed anew, and one cure more or less moves it by up to 3 %
/// either way between close walls. A setup that was not read back whole would slow every lap.
#[test]
fn the_written_setup_gives_the_same_lap_in_the_median() {
    /// What the manual promises of a set pace, and so what a user can tell.
    const SAME_LAP: f64 = 0.005;
    let folder = workshop();
    let mut changes = [
        "g-track-1",
        "g-track-1 --car sc-cavallo-360",
        "narrow.xml",
        "hairpins.xml",
        "hilly.xml",
        "e-track-5",
        "dirt-1",
    ]
    .map(|race| {
        let first = plan(&folder, &format!("--track {race} --out p.xml"));
        let again = plan(&folder, &format!("--track {race} --params p.xml"));
        number(&again["planned_lap_s"]) / number(&first["planned_lap_s"]) - 1.0
    });
    // An open track leaves little to luck, so there it holds for each car.
    assert!(changes[..2].iter().all(|change| change.abs() < SAME_LAP), "{changes:?}");
    changes.sort_by(f64::total_cmp);
    assert!(changes[changes.len() / 2].abs() < SAME_LAP, "{changes:?}");
}

#[test]
fn corners_go_by_the_files_names_and_the_tightest_is_slowest() {
    let folder = workshop();
    let (plan, xml) =
        (plan(&folder, "--track hairpins.xml"), read(&folder.path().join("hairpins.xml")));
    let corners = plan["corners"].as_array().unwrap();
    let named: Vec<_> = corners.iter().flat_map(|it| it["segments"].as_array().unwrap()).collect();
    assert_eq!(named.len(), xml.matches("name=\"radius\"").count());
    named.iter().for_each(|name| assert_has(&xml, &format!("<section name={name}>")));
    let least =
        |key: &str| corners.iter().min_by(|a, b| number(&a[key]).total_cmp(&number(&b[key])));
    let tightest = least("radius_m").unwrap();
    assert_eq!((Some(tightest), &tightest["radius_m"]), (least("least_speed_m_s"), &8.0.into()));
    assert!(number(&tightest["braking_m"]) < number(&tightest["from_m"]));
    assert!(number(&tightest["braking_speed_m_s"]) > number(&tightest["least_speed_m_s"]) + 5.0);
}

#[test]
fn a_long_race_has_stops_and_the_setup_file_keeps_the_tuning_but_not_the_fuel() {
    let folder = workshop();
    put(&folder.path().join("slow.xml"), &one_number("Driver", "pace", "%", "80"));
    let long = plan(&folder, "--track g-track-1 --km 400 --params slow.xml --out setup.xml");
    let fuel = number(&long["laps"]) * number(&long["fuel_per_lap_l"]);
    assert!(number(&long["stops"]) >= (fuel / 100.0).floor().max(1.0), "{long:#}");
    let setup = read(&folder.path().join("setup.xml"));
    assert_has(&setup, r#"<attnum name="pace" unit="%" val="80"/>"#);
    assert!(!setup.contains("fuel"));
}

#[test]
fn each_stop_has_the_lap_and_the_litres_that_the_race_then_takes() {
    let folder = workshop();
    put(&folder.path().join("dry.xml"), &one_number("Car", "initial fuel", "l", "4"));
    let race = "--track g-track-1 --laps 6 --params dry.xml";
    let plan = plan(&folder, race);
    unstuck_in(&folder, &format!("sim {race} --telemetry a.csv")).exits(0);
    let mut reader = csv::Reader::from_path(folder.path().join("a.csv")).unwrap();
    let ticks: Vec<HashMap<String, Value>> = reader.deserialize().map(Result::unwrap).collect();
    let filled = |pair: &[HashMap<_, _>]| number(&pair[1]["fuel_l"]) - number(&pair[0]["fuel_l"]);
    let stop = ticks.windows(2).find(|pair| filled(pair) > 0.0).unwrap();
    // The box may lie on either side of the line.
    let laps = number(&stop[0]["distance_m"]) / number(&stop[0]["lap_length_m"]);
    let (planned, after_lap) =
        (&plan["fuel_stops"][0], number(&stop[0]["lap"]) - 1.0 + laps.round());
    assert_eq!([number(&plan["stops"]), number(&planned["after_lap"])], [1.0, after_lap]);
    assert!((number(&planned["fuel_l"]) / filled(stop) - 1.0).abs() < 0.1, "{planned}: {stop:?}");
    let text = unstuck_in(&folder, &format!("plan {race}")).exits(0).out;
    assert_has(&text, &format!("{after_lap:<9}  {:.1} l", number(&planned["fuel_l"])));
}

#[test]
fn no_corners_number_covers_another() {
    let folder = workshop();
    let corners =
        plan(&folder, "--track alpine-1 --out map.svg")["corners"].as_array().unwrap().len();
    let map = read(&folder.path().join("map.svg"));
    let disc = |tag: &str| {
        let value =
            |name| tag.split(&format!(" {name}=\"")).nth(1)?.split('"').next()?.parse().ok();
        ["cx", "cy", "r"].map(|name| value(name).unwrap())
    };
    let discs: Vec<[f64; 3]> = map.split("<circle").skip(1).map(disc).collect();
    assert_eq!(discs.len(), corners);
    for (index, [x, y, radius]) in discs.iter().enumerate() {
        assert!(discs[..index].iter().all(|it| (it[0] - x).hypot(it[1] - y) > 1.99 * radius));
    }
}

#[test]
fn it_refuses_an_unknown_ending_and_spares_its_input() {
    let folder = workshop();
    let refusal =
        |rest: &str| unstuck_in(&folder, &format!("plan --track narrow.xml {rest}")).exits(1).err;
    assert_has(&refusal("--out plan.pdf"), "plan.pdf: --out ends in .html");
    assert_has(&refusal("--out narrow.xml"), "would overwrite");
}

#[test]
fn a_brow_is_named_even_behind_a_margin() {
    let folder = workshop();
    let plan = plan(&folder, "--track hilly.xml");
    let corners = plan["corners"].as_array().unwrap();
    let over_the_brow = corners.iter().find(|it| it["segments"][1] == "brow").unwrap();
    assert_eq!(over_the_brow["modelled_limit"], "crest");
    for corner in corners.iter().filter(|it| it["limited_by"] == "margin") {
        assert!(number(&corner["modelled_speed_m_s"]) > number(&corner["least_speed_m_s"]));
    }
}

#[test]
fn a_race_that_needs_more_fuel_than_it_can_get_says_what_comes_of_saving() {
    let folder = workshop();
    let race = |laps: u32| format!("--track narrow.xml --params little.xml --laps {laps}");
    let words = |laps| unstuck_in(&folder, &format!("plan {}", race(laps))).exits(0).out;
    put(&folder.path().join("little.xml"), &one_number("Car", "initial fuel", "l", "3"));
    let sprint = plan(&folder, &race(1));
    assert!(sprint["fuel_saving"].is_null(), "{sprint:#}");
    assert_has(&words(1), "quasi-steady reference lap");

    let laps = (3.0 / number(&sprint["fuel_per_lap_l"])).ceil() as u32 + 1;
    let driven = json(&unstuck_in(&folder, &format!("sim --json {}", race(laps))).exits(0).out);
    let mean = number(&driven[0]["time_s"]) / f64::from(laps);
    assert!(mean > number(&sprint["planned_lap_s"]));
    assert!((number(&plan(&folder, &race(laps))["fuel_saving"]["mean_lap_s"]) - mean).abs() < 0.01);
    assert_has(&words(laps), "The track has no pits, so the car must save fuel. Its mean lap is");
    assert_has(&words(1000 * laps), "Even so it does not finish");
}
