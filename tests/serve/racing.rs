//! Races, restarts and the switches.

use std::f32::consts::PI;
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::client::{Client, Server, State, assert_steady_back_over_the_line, follow};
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
    assert!((last["totalDistFromStart"] - last["distRaced"] + 100.0).abs() < 0.01);
    assert_eq!(episode(), (first, last));
    server.interrupt();
    assert_eq!(server.exits(0).err, "");
}

#[test]
fn backing_over_the_line_gains_no_distance() {
    let mut server = Server::start("--dialect gym-torcs --track g-track-2");
    assert_steady_back_over_the_line(&server.client(), &["distRaced", "totalDistFromStart"]);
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
        let mut server = Server::start(&format!("--track e-track-5 {switch}"));
        let client = server.client();
        let answer = || {
            let state = Some(client.receive()).filter(|it| it != "***shutdown***")?;
            client.send("(brake 1)");
            Some(State::parse(&state)["curLapTime"]).filter(|&seconds| seconds < 300.0)
        };
        std::iter::from_fn(answer).last().unwrap()
    };
    assert!((stands_for("") - 246.7).abs() < 1.5);
    assert!(stands_for("--nolaptime") > 299.9);
    assert!(stands_for("--dialect gym-torcs") > 299.7);
}

#[test]
fn gym_torcs_gets_its_own_race_of_twenty_laps_unless_told_otherwise() {
    let race = |switch: &str| {
        let race = "--track track-data/odd/kart-hairpins.xml --dialect gym-torcs --json";
        let mut server = Server::start(&format!("{race} {switch}"));
        let client = server.client();
        let first = client.hold("(brake 1)", 1);
        let last = client.race_at(20.0);
        // The lap is 240 m of straights and a circle of 7 m.
        assert!((first["distFromStart"] - 183.98).abs() < 0.1 && first["trackPos"].abs() < 1e-3);
        assert_eq!(last["fuel"], first["fuel"]);
        result(&server.exits(0).out)["laps"].as_array().unwrap().len()
    };
    assert_eq!((race(""), race("--laps 1")), (20, 1));
}

/// At full throttle in ever higher gears, and straight on once the road ends.
fn charge(state: &State) -> String {
    let steer = if state.all("track")[9] > 100.0 { state["angle"] } else { 0.0 };
    format!("(accel 1)(steer {steer})(gear {})", 1.0 + (state["speedX"] / 50.0).max(0.0).floor())
}

#[test]
fn without_damage_no_single_hit_wrecks_a_car() {
    // Two straights of 2 km between hairpins.
    let point = |index: u16| {
        let (sign, step) = (if index < 210 { 1.0 } else { -1.0 }, f32::from(index % 210));
        let (sin, cos) = ((step - 200.0).max(0.0) * PI / 10.0).sin_cos();
        let (x, y) = (10.0 * step.min(200.0) - 1000.0 + 7.0 * sin, -7.0 * cos);
        format!("{},{},6,6\n", sign * x, sign * y)
    };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("strip.csv");
    std::fs::write(&file, (20..440).map(|it| point(it % 420)).collect::<String>()).unwrap();
    let mut server = Server::start(&format!("--track {} --level pro --nodamage", file.display()));
    let client = server.client();
    let (mut before, mut hardest) = (0.0, 0f32);
    for _ in 0..2500 {
        let state = client.state();
        hardest = hardest.max(state["damage"] - std::mem::replace(&mut before, state["damage"]));
        client.send(charge(&state));
    }
    assert!(hardest > 10_000.0, "{hardest}");
}

#[test]
fn a_retired_car_is_still_seen_and_ends_up_beyond_the_barrier() {
    // The first stands until it is taken out; the second does a lap, and then stands behind it.
    let mut server = Server::start("--track e-track-5 --clients 2");
    let (first, second) = (server.client(), server.client());
    let (mut before, mut is_back) = (f32::MIN, false);
    let mut nearest = Vec::new();
    while nearest.len() < 3000 {
        let state = second.state();
        if first.has_mail() {
            first.hold("(brake 1)", 1);
        } else {
            nearest.push(state.all("opponents").iter().copied().fold(f32::MAX, f32::min));
        }
        is_back |= std::mem::replace(&mut before, state["curLapTime"]) > before;
        second.send(if is_back { "(brake 1)".to_owned() } else { follow(&state, 70.0) });
    }
    assert!(nearest[0] < 200.0 && (nearest[250] - nearest[0]).abs() < 0.01, "{}", nearest[0]);
    assert!(nearest[2999] > nearest[0] + 0.3 && (nearest[2999] - nearest[2900]).abs() < 0.01);
}

#[test]
fn the_picture_has_gym_torcs_size_and_its_rows_from_the_bottom() {
    let state = Server::start("--dialect gym-torcs --vision").client().state();
    assert_eq!(state.names()[state.names().len() - 2..], ["focus", "img"]);
    let pixels: Vec<&[f32]> = state.all("img").chunks(3).collect();
    assert_eq!(pixels.len(), 64 * 64);
    let (road, sky) = (pixels[32], pixels[63 * 64 + 32]);
    assert!((road[2] - road[0]).abs() < 20.0 && sky[2] > sky[0] + 40.0, "{road:?} {sky:?}");
}
