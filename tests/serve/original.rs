//! Against what the real SCR-patched TORCS said.

use std::fs::File;
use std::io::{BufRead, BufReader};

use flate2::read::GzDecoder;

use crate::client::{Client, Server, State};
use crate::common::repository;

/// Below this many km/h the game's wheels chatter, and no two runs of it have them in step.
const CHATTER_BELOW: f32 = 40.0;

/// How far a sensor may stray in nine seconds of driving blind: in its own unit, and as a share of
/// the reading.
fn tolerance(sensor: &str, speed: f32) -> (f32, f32) {
    match sensor {
        "wheelSpinVel" if speed < CHATTER_BELOW => (8.0, 0.0),
        "rpm" if speed < CHATTER_BELOW => (500.0, 0.0),
        "wheelSpinVel" | "rpm" => (0.0, 0.01),
        "damage" | "gear" | "lastLapTime" | "racePos" => (0.0, 0.0),
        "curLapTime" | "fuel" | "roll" | "pitch" => (3e-4, 0.0),
        "angle" | "yaw" | "z" => (0.003, 0.0),
        "trackPos" => (0.003, 0.0),
        "speedX" => (0.4, 0.0),
        // A ray that grazes an edge magnifies where the car is. The unit tests start from exact poses.
        "track" | "focus" => (0.1, 0.05),
        _ => (0.15, 0.0),
    }
}

#[test]
fn the_same_actions_get_the_same_states() {
    let mut server = Server::start("--track g-track-2 --clients 2");
    let clients = [server.address(), server.address()].map(Client::stranger);
    let exchange = File::open(repository("track-data/scr/g-track-2-exchange.txt.gz")).unwrap();
    let (mut states, mut same_sector) = (0, 0);
    let mut earlier = [None, None];
    for line in BufReader::new(GzDecoder::new(exchange)).lines().map(Result::unwrap) {
        let number = usize::from(line.starts_with('1'));
        let (client, message) = (&clients[number], &line[4..]);
        if &line[2..3] == ">" {
            client.send(message);
        } else if message.starts_with('*') {
            assert_eq!(client.receive(), message);
        } else {
            let (ours, real) = (client.state(), State::parse(message));
            agree(&ours, &real, earlier[number].as_ref().unwrap_or(&real));
            let sector = |state: &State| nearest(state.all("opponents")).0;
            same_sector += u32::from(sector(&ours) == sector(&real));
            states += 1;
            earlier[number] = Some(real);
        }
    }
    assert!(states > 800 && same_sector > states - 20, "{same_sector} of {states}");
}

#[track_caller]
fn agree(ours: &State, real: &State, earlier: &State) {
    assert_eq!(ours.names(), real.names());
    for ((sensor, ours), (_, theirs)) in ours.0.iter().zip(&real.0) {
        let (absolute, share) = tolerance(sensor, real["speedX"]);
        let is_near = |ours: &f32, real: &f32| (ours - real).abs() <= absolute + share * real.abs();
        let agrees = if sensor == "opponents" {
            // It may cross into the next sector a tick sooner or later.
            let ((one, ours), (other, theirs)) = (nearest(ours), nearest(theirs));
            is_near(ours, theirs) && matches!(one.abs_diff(other), 0 | 1 | 35)
        } else if sensor == "track" {
            // Likewise a ray that sweeps past the inside of a turn jumps to the far edge, or from it.
            let mut rays = ours.iter().zip(theirs).zip(earlier.all(sensor));
            rays.all(|((ours, now), before)| is_near(ours, now) || is_near(ours, before))
        } else {
            ours.iter().zip(theirs).all(|(ours, theirs)| is_near(ours, theirs))
        };
        let time = real["curLapTime"];
        assert!(agrees && ours.len() == theirs.len(), "{sensor} at {time} s: {ours:?}, {theirs:?}");
    }
}

fn nearest(sectors: &[f32]) -> (usize, &f32) {
    sectors.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1)).unwrap()
}
