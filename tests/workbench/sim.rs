use crate::common::{Run, assert_has, one_number, put};
use crate::{json, read, unstuck_in, workshop};

#[test]
fn it_laps_tracks_from_their_files() {
    let said = unstuck_in(&workshop(), "sim --track narrow.xml dirt.xml --laps 2 --json").exits(0);
    let results = json(&said.out);
    for (result, track) in [(&results[0], "narrow"), (&results[1], "dirt")] {
        assert_eq!((&result["track"], &result["finished"]), (&track.into(), &true.into()));
        assert!(result["best_lap_s"].as_f64().unwrap() < 40.0 && result["damage"].is_number());
    }
    assert_eq!(said.err, "");
}

fn assert_races_a_seeded_field(command: &str) {
    let race = |seed: u32| {
        let race =
            format!("{command} --track narrow.xml --laps 1 --field 8..11 --cars 2 --seed {seed}");
        json(&unstuck_in(&workshop(), &race).arg("--json").exits(0).out)[0]["field"].take()
    };
    let first = race(1);
    assert_eq!(first.as_array().unwrap().len(), 2);
    assert_eq!(first, race(1));
    assert_ne!(first, race(2));
}

#[test]
fn a_field_races_by_its_seed() {
    assert_races_a_seeded_field("sim");
}

#[test]
#[ignore = "needs TORCS"]
fn and_so_it_does_in_a_game() {
    assert_races_a_seeded_field("race --game torcs");
}

fn assert_races_mixed_classes(command: &str) {
    let race = format!("{command} --track narrow.xml --laps 1 --car car1-trb1,p406 --json");
    let result = json(&unstuck_in(&workshop(), &format!("{race} --cars 3")).exits(0).out);
    let car_of = |driver: &str| {
        let field = result[0]["field"].as_array().unwrap();
        field.iter().find(|car| car["driver"] == driver).unwrap()["car"].clone()
    };
    let cars = ["unstuck 1", "unstuck 2", "unstuck 3"].map(car_of);
    assert_eq!(cars, ["car1-trb1", "p406", "car1-trb1"]);
    assert_has(
        &unstuck_in(&workshop(), &format!("{race} --slower 5")).exits(1).err,
        "starts only 1",
    );
}

#[test]
fn the_drivers_take_several_cars_in_turn() {
    assert_races_mixed_classes("sim");
}

#[test]
#[ignore = "needs TORCS"]
fn and_so_they_do_in_a_game() {
    assert_races_mixed_classes("race --game torcs");
}

#[test]
fn a_name_stays_text_in_the_picture() {
    let folder = workshop();
    std::fs::rename(folder.path().join("narrow.xml"), folder.path().join("<b>&.xml")).unwrap();
    unstuck_in(&folder, "sim --track <b>&.xml --laps 1 --picture lap.svg").exits(0);
    assert_has(&read(&folder.path().join("lap.svg")), "&lt;b&gt;&amp;, car1-trb1");
}

#[test]
fn wrong_names_and_tuning_are_errors() {
    let folder = workshop();
    assert_has(
        &unstuck_in(&folder, "sim --track alborg").exits(1).err,
        "did you mean \"aalborg\"?",
    );
    assert_has(&unstuck_in(&folder, "sim --data nowhere").exits(1).err, "no game's data folder");
    put(&folder.path().join("slow.xml"), &one_number("Driver", "pace", "%", "85,5"));
    assert_has(&unstuck_in(&folder, "sim --params slow.xml").exits(1).err, "slow.xml:3: ");
}

fn records_by_the_setting(command: &str) {
    let folder = workshop();
    put(&folder.path().join("on.xml"), &one_number("Driver", "telemetry", "", "1"));
    let arguments = format!("{command} --track narrow.xml --laps 1 --json --params on.xml");
    let seconds =
        json(&unstuck_in(&folder, &arguments).exits(0).out)[0]["time_s"].as_f64().unwrap();
    let rows = read(&folder.path().join("unstuck-telemetry/narrow-1.csv")).lines().count();
    assert!(rows as f64 > seconds / 0.022, "{rows} rows in {seconds} s");
}

#[test]
fn the_setting_records_every_tick_offline() {
    records_by_the_setting("sim");
}

#[test]
#[ignore = "needs TORCS"]
fn the_setting_records_every_tick_in_torcs() {
    records_by_the_setting("race --game torcs");
}

#[test]
#[ignore = "needs TORCS"]
fn the_games_files_race_as_their_recordings_do() {
    let folder = workshop();
    // Away from its game, so that its category has to be found.
    std::fs::copy("/usr/share/games/torcs/cars/p406/p406.xml", folder.path().join("mine.xml"))
        .unwrap();
    let lap = |car: &str| {
        let said =
            unstuck_in(&folder, &format!("sim --track narrow.xml --laps 1 --json --car {car}"))
                .exits(0);
        assert_eq!(said.err, "");
        json(&said.out)[0]["time_s"].as_f64().unwrap()
    };
    assert!((lap("mine.xml") / lap("p406") - 1.0).abs() < 0.005);
}
