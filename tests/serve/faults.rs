//! Bad datagrams, ports and options, and clients that come and go.

use crate::client::{Client, Server};
use crate::common::{Run, assert_has, unstuck};

const ACTION: &str = "(accel 0.5)(gear 1)";

#[test]
fn bad_datagrams_change_nothing_and_are_warned_of_once() {
    let expected = Server::start("").client().hold(ACTION, 100);
    let mut server = Server::start("");
    let address = server.address();
    assert!(address.ip().is_loopback());
    let (client, stranger) = (Client::identified(address), Client::stranger(address));
    for _ in 0..99 {
        client.state();
        stranger.send("(brake 1)(meta 1)");
        client.send(b"\xff\xfe(brake 1");
        client.send("(brake 1)".repeat(200));
        client.send(ACTION);
    }
    assert_eq!(client.state(), expected);
    assert!(!stranger.has_mail());
    server.interrupt();
    let warnings = server.exits(0).err;
    assert_eq!(warnings.lines().count(), 3, "{warnings}");
    for cause in ["not shaken hands", "neither a handshake nor an action", "more than 1000 bytes"] {
        assert_has(&warnings, cause);
    }
    assert_eq!(client.receive(), "***shutdown***");
}

#[test]
fn a_client_whose_answer_was_dropped_gets_the_next_state() {
    let mut server = Server::start("");
    let client = server.client();
    let first = client.hold("(steer 0.", 1);
    assert!(client.state()["curLapTime"] > first["curLapTime"]);
}

#[test]
fn an_unreadable_value_costs_no_other_and_is_warned_of_once() {
    let expected = Server::start("").client().hold(ACTION, 100);
    let mut server = Server::start("");
    let client = server.client();
    assert_eq!(client.hold(&format!("(steer [0.1]){ACTION}"), 100), expected);
    server.interrupt();
    let warnings = server.exits(0).err;
    assert_eq!(warnings.matches("is no plain number, and counts as 0").count(), 1, "{warnings}");
}

#[test]
fn a_client_that_reads_two_states_for_an_action_is_told_of_the_time_out() {
    let mut server = Server::start("--patience 2");
    let client = server.client();
    client.state();
    let said = server.exits(1).err;
    assert_has(&said, "to answer the last state with an action");
    assert_eq!(said.matches("--timeout 10000").count(), 1, "{said}");

    let mut server = Server::start("--timeout 10000");
    let client = server.client();
    assert!(client.state()["curLapTime"] < client.state()["curLapTime"]);
}

#[test]
fn the_car_goes_to_whoever_shook_hands_last() {
    let mut server = Server::start("");
    let address = server.address();
    let old = Client::identified(address);
    old.hold(ACTION, 80);
    let unanswered = old.state();
    let new = Client::identified(address);
    assert_eq!(new.hold(ACTION, 1), unanswered);
    old.send("(meta 1)");
    assert!(new.hold(ACTION, 10)["distRaced"] > unanswered["distRaced"]);
    assert!(!old.has_mail());
}

#[test]
fn a_client_that_has_gone_ends_the_race_with_its_result() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("countdown.html");
    let mut server = Server::start(&format!("--json --replay {}", replay.display()));
    server.client().hold(ACTION, 10);
    let said = server.exits(1);
    assert_has(&said.err, "has gone: its socket is closed");
    assert_has(&said.out, "\"finished\": false");
    assert!(replay.exists());
}

#[test]
fn a_terminal_that_closes_loses_no_output() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["race.html", "run.csv"].map(|name| folder.path().join(name));
    let outputs = format!("--out {} --telemetry {}", files[0].display(), files[1].display());
    let mut server = Server::start(&outputs);
    let client = server.client();
    client.hold(ACTION, 10);
    // The shell passes on the one that it gets.
    (0..2).for_each(|_| server.signal(rustix::process::Signal::HUP));
    assert_has(&server.exits(0).out, "did not finish");
    assert!(files.iter().all(|file| file.exists()));
}

#[test]
fn input_ends_the_race_with_its_result_if_that_is_asked_for() {
    let mut server = Server::start("--end-on-input");
    let client = server.client();
    client.hold(ACTION, 10);
    server.type_a_line();
    assert_has(&server.exits(0).out, "did not finish");
}

#[test]
fn patience_ends_the_wait_for_a_client_that_hangs() {
    let mut server = Server::start("--patience 1");
    let _client = server.client();
    assert_has(&server.exits(1).err, "silent for 1 s");
}

#[test]
fn patience_ends_the_wait_for_a_client_that_restarts_and_leaves() {
    let mut server = Server::start("--patience 2");
    server.client().hold("(meta 1)", 1);
    assert_has(&server.exits(1).err, "no handshake for 2 s after a restart");
}

#[test]
fn a_port_in_use_and_wrong_options_are_errors_with_the_cause() {
    let mut first = Server::start("");
    let taken = first.address();
    let said = unstuck(&format!("serve --port {}", taken.port())).exits(1);
    assert_has(&said.err, &format!("{taken} is in use"));
    assert_has(&unstuck("serve --port 65535 --clients 2").exits(1).err, "do not follow");
    assert_has(&unstuck("serve --port 0 --track all").exits(1).err, "one track");
    assert_has(&unstuck("serve --port 0 --pace 20").exits(2).err, "50 to 100");
}

#[test]
fn a_handshake_under_another_name_is_told_the_right_one() {
    let mut server = Server::start("");
    let address = server.address();
    let misnamed = Client::stranger(address);
    misnamed.send("championship2011(init -90 0 90)");
    Client::identified(address).state();
    server.interrupt();
    assert_has(&server.exits(0).err, "whose name does not begin with \"SCR\"");
    assert!(!misnamed.has_mail());
}
