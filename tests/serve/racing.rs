//! Races, restarts and the switches.

use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::client::{Client, Server};
use crate::common::{Run, assert_has, unstuck};

const FULL_THROTTLE: &str = "(accel 1)(gear 1)";

fn result(json: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()[0].take()
}

#[test]
fn a_client_finishes_behind_our_drivers_and_the_result_is_like_that_of_sim() {
    let folder = tempfile::tempdir().unwrap();
    let [telemetry, replay] = ["lap.csv", "race.html"].map(|name| folder.path().join(name));
    let outputs = format!("--telemetry {} --replay {}", telemetry.display(), replay.display());
    let race = "--track e-track-5 --laps 1 --cars 2 --json";
    let mut server = Server::start(&format!("{race} --pace 70 {outputs}"));
    let last = server.client().race();
    let said = server.exits(0);
    assert_eq!(said.err, "");

    let (served, alone) =
        (result(&said.out), result(&unstuck(&format!("sim {race}")).exits(0).out));
    assert!(served.as_object().unwrap().keys().eq(alone.as_object().unwrap().keys()));
    assert_eq!((&served["driver"], &served["finished"]), (&"client 1".into(), &true.into()));
    assert_eq!((&served["position"], last["racePos"]), (&3.into(), 3.0));
    let seconds = |car: &Value| car["time_s"].as_f64().unwrap() as f32;
    assert!((seconds(&served) - last["lastLapTime"]).abs() < 1e-3);
    assert!(seconds(&served["field"][0]) > 1.05 * seconds(&alone["field"][0]), "{served}");

    let rows = std::fs::read_to_string(&telemetry).unwrap().lines().count();
    assert!(rows as f32 > seconds(&served) / 0.022, "{rows}");
    assert_has(
        &std::fs::read_to_string(replay).unwrap(),
        r#"["client 1","unstuck 1","unstuck 2"]"#,
    );
}

#[test]
fn a_slow_client_loses_nothing() {
    let drive = |pause: Duration| {
        let mut server = Server::start("");
        let client = server.client();
        client.hold(FULL_THROTTLE, 60);
        client.state();
        thread::sleep(pause);
        assert!(!client.has_mail());
        client.send(FULL_THROTTLE);
        client.hold(FULL_THROTTLE, 60)
    };
    // Longer than a client has to reconnect in.
    assert_eq!(drive(Duration::from_secs(3)), drive(Duration::ZERO));
}

#[test]
fn with_a_time_out_the_last_action_repeats() {
    for switch in ["--real-time", "-t 1000"] {
        let mut server = Server::start(switch);
        let client = server.client();
        client.hold(FULL_THROTTLE, 1);
        let unanswered = std::iter::repeat_with(|| client.state());
        assert!(unanswered.take(150).any(|state| state["speedX"] > 5.0), "{switch}");
    }
}

#[test]
fn a_restart_as_gym_torcs_asks_for_it_gives_the_same_race_again() {
    let mut server = Server::start("--dialect gym-torcs");
    let address = server.address();
    let episode = || {
        let client = Client::identified(address);
        let (first, last) = (client.hold(FULL_THROTTLE, 1), client.hold(FULL_THROTTLE, 20));
        client.state();
        client.send("(meta 1.000)");
        client.send("(meta 1.000)");
        assert_eq!(client.receive(), "***restart***");
        (first, last)
    };
    let (first, last) = episode();
    // Every 0.2 s from a second before the start, but for the start itself.
    assert_eq!((first["curLapTime"], last["curLapTime"]), (-0.802, 3.398));
    assert_eq!(first.names()[3..6], ["distFromStart", "totalDistFromStart", "distRaced"]);
    assert_eq!(first.names().last(), Some(&"focus"));
    assert!((last["totalDistFromStart"] - last["distRaced"] + 25.0).abs() < 0.01);
    assert_eq!(episode(), (first, last));
    server.interrupt();
    assert_eq!(server.exits(0).err, "");
}

#[test]
fn the_seed_decides_the_noise() {
    let first_state = |switches: &str| Server::start(switches).client().state();
    let noisy = first_state("--noisy --seed 5");
    assert_eq!(noisy, first_state("--noisy --seed 5"));
    assert_ne!(noisy.all("track"), first_state("--noisy --seed 6").all("track"));
    assert_eq!(first_state("--seed 5"), first_state("--seed 6"));
}

#[test]
fn without_fuel_and_damage_the_tank_stays_full_and_only_the_sensor_feels_a_crash() {
    let crash = |switches: &str| {
        let mut server = Server::start(&format!("--json {switches}"));
        let client = server.client();
        let last = client.hold("(accel 0.6)(gear 1)(steer 0.05)", 500);
        server.interrupt();
        (last["fuel"], last["damage"], result(&server.exits(0).out)["damage"].as_f64().unwrap())
    };
    let (fuel, felt, harm) = crash("");
    assert!(fuel < 94.0 && felt > 0.0 && harm > 0.0);
    let (fuel, felt, harm) = crash("--nofuel --nodamage");
    assert!(fuel == 94.0 && felt > 0.0 && harm == 0.0);
}

#[test]
fn a_car_that_stands_is_taken_out_unless_lap_times_are_off() {
    // The game allows 84.5 s, and a second for each 10 m of this track's 1,622.
    let stands_for = |switch: &str| {
        let mut server = Server::start(&format!("--track e-track-5 --dialect gym-torcs {switch}"));
        let client = server.client();
        let is_asked = |_: &u32| {
            (client.receive() != "***shutdown***").then(|| client.send("(brake 1)")).is_some()
        };
        (0..1500).take_while(is_asked).count() as f32 * 0.2
    };
    assert!((stands_for("") - 246.7).abs() < 1.5);
    assert_eq!(stands_for("--nolaptime"), 300.0);
}
