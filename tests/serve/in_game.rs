//! Clients in the real games.

use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::client::{Client, Server, State, assert_steady_back_over_the_line};
use crate::common::{Run, assert_has, unstuck};

const ACTION: &str = "(accel 0.5)(gear 1)";

fn in_torcs(arguments: &str) -> Server {
    Server::of("race", &format!("--game torcs {arguments}"))
}

/// Two clients lap behind a robot, and are told what the result then says. They must be quick
/// enough: the games end a race once its winner has done another lap.
fn assert_clients_finish(mut server: Server, km_h: f32) {
    let clients = [server.client(), server.client()];
    let last = thread::scope(|scope| {
        let racing = [(0, km_h), (1, 0.9 * km_h)].map(|(index, km_h): (usize, f32)| {
            let client = &clients[index];
            scope.spawn(move || client.race_at(km_h))
        });
        racing.map(|it| it.join().unwrap())
    });
    let said = server.exits(0);
    let result = serde_json::from_str::<Value>(&said.out).unwrap()[0].take();
    assert_eq!(result["driver"], "client 1");
    for (state, (name, position)) in last.iter().zip([("client 1", 2), ("client 2", 3)]) {
        let car = &result["field"][position - 1];
        assert!(car["driver"] == name && car["finished"] == true, "{result}");
        assert_eq!(state["racePos"], position as f32);
        let seconds = car["time_s"].as_f64().unwrap() as f32;
        assert!((state["lastLapTime"] - seconds).abs() < 0.05, "{result} {state:?}");
    }
}

fn assert_alike(real: &State, model: &State, tolerances: &[(&str, f32)]) {
    assert_eq!(real.names(), model.names());
    for &(name, tolerance) in tolerances {
        let mut pairs = real.all(name).iter().zip(model.all(name));
        assert!(pairs.all(|(a, b)| (a - b).abs() <= tolerance), "{name}: {real:?} {model:?}");
    }
}

#[test]
fn the_options_for_clients_need_clients() {
    for option in ["--port 3001", "--timeout 10", "--setup stock"] {
        assert_has(&unstuck(&format!("race --game torcs {option}")).exits(2).err, "--clients");
    }
    unstuck("race --game torcs --clients 1 --bind 127.0.0.1").exits(2);
}

#[test]
#[ignore = "needs TORCS"]
fn clients_finish_behind_a_robot() {
    let race = "--track e-track-5 --laps 1 --clients 2 --against inferno --json";
    assert_clients_finish(in_torcs(race), 120.0);
}

#[test]
#[ignore = "needs TORCS"]
fn the_game_is_sensed_as_the_model_is_on_a_track_and_on_a_circuit() {
    for track in ["corkscrew", "random:3"] {
        let arguments = format!("--clients 1 --track {track}");
        let [real, model] = [in_torcs(&arguments), Server::start(&arguments)].map(|mut server| {
            let client = server.client();
            let states = [1, 150].map(|steps| client.hold("(brake 1)", steps));
            server.interrupt();
            states
        });
        // A standing car's wheels chatter and turn it a little, which moves a grazing ray by metres.
        let mut rays = real[0].all("track").iter().zip(model[0].all("track"));
        assert!(rays.all(|(a, b)| (a - b).abs() < 0.05 * a), "{real:?} {model:?}");
        let angles = ["angle", "roll", "pitch", "yaw", "trackPos"].map(|name| (name, 0.01));
        let metres = ["x", "y", "distFromStart", "distRaced"].map(|name| (name, 0.3));
        let others = [("z", 0.02), ("fuel", 0.01), ("curLapTime", 0.05), ("speedZ", 0.5)];
        assert_alike(&real[1], &model[1], &[&angles[..], &metres, &others].concat());
    }
}

#[test]
#[ignore = "needs TORCS"]
fn a_restart_gives_the_same_race_and_a_client_that_leaves_ends_the_game() {
    let mut server = in_torcs("--clients 1 --track e-track-5");
    let address = server.address();
    assert!(address.ip().is_loopback());
    let client = Client::identified(address);
    let first = client.hold(ACTION, 150);
    client.hold("(meta 1)", 1);
    assert_eq!(client.receive(), "***restart***");
    assert_eq!(Client::identified(address).hold(ACTION, 150), first);
    assert!(first["speedX"] > 5.0);
    assert_has(&server.exits(1).err, "has gone: its socket is closed");
}

#[test]
#[ignore = "needs TORCS"]
fn a_client_is_told_when_the_other_has_gone() {
    let mut server = in_torcs("--clients 2 --track e-track-5");
    let (staying, leaving) = (server.client(), server.client());
    staying.hold(ACTION, 1);
    drop(leaving);
    assert_eq!(staying.receive(), "***shutdown***");
    server.exits(1);
}

#[test]
#[ignore = "needs TORCS"]
fn a_client_may_think_for_longer_than_a_game_may_hang() {
    let mut server =
        Server::with("race", "--game torcs --clients 1 --track e-track-5", &["UNSTUCK_PATIENCE=4"]);
    let client = server.client();
    let first = client.state();
    thread::sleep(Duration::from_secs(5));
    client.send(ACTION);
    assert!(client.state()["curLapTime"] > first["curLapTime"]);
    server.interrupt();
}

#[test]
#[ignore = "needs TORCS"]
fn input_or_its_end_leaves_no_copy_of_the_game() {
    for end in [Server::type_a_line, Server::close_input] {
        let scratch = tempfile::tempdir().unwrap();
        let variable = format!("TMPDIR={}", scratch.path().display());
        let race = "--game torcs --clients 1 --track e-track-5 --end-on-input";
        let mut server = Server::with("race", race, &[&variable]);
        let client = server.client();
        client.state();
        assert_eq!(scratch.path().read_dir().unwrap().count(), 1);
        end(&mut server);
        server.exits(1);
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
#[ignore = "needs TORCS"]
fn backing_over_the_line_gains_no_distance() {
    let mut server = in_torcs("--clients 1 --track g-track-2 --dialect gym-torcs --end-on-input");
    assert_steady_back_over_the_line(&server.client(), &["distRaced", "totalDistFromStart"]);
    server.close_input();
    server.exits(1);
}

mod speed_dreams {
    use super::*;

    #[test]
    #[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
    fn backing_over_the_line_gains_no_distance() {
        let prefix = std::env::var("UNSTUCK_SPEED_DREAMS").unwrap();
        let race = format!("--game speed-dreams --prefix {prefix} --clients 1 --end-on-input");
        let mut server = Server::of("race", &race);
        assert_steady_back_over_the_line(&server.client(), &["distRaced"]);
        server.close_input();
        server.exits(1);
    }

    #[test]
    #[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
    fn clients_finish_behind_our_driver() {
        let prefix = std::env::var("UNSTUCK_SPEED_DREAMS").unwrap();
        let race = "--track random:9 --laps 1 --clients 2 --slower 25 --json";
        let race = format!("--game speed-dreams --prefix {prefix} {race}");
        assert_clients_finish(Server::of("race", &race), 62.0);
    }
}
