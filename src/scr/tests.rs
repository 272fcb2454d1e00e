use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

use glam::Vec2;
use proptest::prelude::*;

use super::request::{Action, Fault, Request};
use super::{Instruments, Sensors, reply};
use crate::car::{Conditions, Controls, Level};
use crate::fixtures;
use crate::physics::{self, Vehicle};
use crate::race::{Event, Rules};
use crate::sim::{Race, Seat};

fn groups(state: &str) -> HashMap<&str, Vec<f32>> {
    let groups = state.trim_end_matches('\0').split_terminator(')').map(|group| {
        let mut words = group[1..].split(' ');
        (words.next().unwrap(), words.map(|word| word.parse().unwrap()).collect())
    });
    groups.collect()
}

fn lone_car(track: &str) -> Race<Seat> {
    let track = fixtures::track(track);
    let spec = physics::spec(&fixtures::car("car1-trb1"), Conditions::torcs(Level::SemiPro));
    let mut race = Race::new(track, Event::race(1, Rules::TORCS));
    race.enter(Seat::Held(Controls::PARKED), spec.unwrap().into());
    race
}

fn sensors(race: &Race<Seat>, noise_seed: Option<u64>) -> Sensors {
    let mut instruments = Instruments::new(&race.track);
    instruments.zero(race, 0, noise_seed);
    instruments.read(race, 0)
}

/// Sets a car down wherever the real server saw one, and compares what they sense of the road.
fn senses_the_road_as_the_real_server(name: &str) {
    let file = fixtures::data(&format!("scr/{name}-states.txt.gz"));
    let mut states = String::new();
    let mut unpacked = flate2::read::GzDecoder::new(std::fs::File::open(file).unwrap());
    unpacked.read_to_string(&mut states).unwrap();
    let mut race = lone_car(name);
    let track = Arc::clone(&race.track);
    assert!(states.lines().count() > 50);
    for real in states.lines().map(groups) {
        let near = track.place(real["distFromStart"][0], 0.0).segment;
        let place = track.locate(Vec2::new(real["x"][0], real["y"][0]), near);
        let vehicle: &mut Vehicle = &mut race.entrants[0].vehicle;
        vehicle.put(&track, place, real["yaw"][0] - track.heading(place), 0.0);
        let ours = sensors(&race, None);
        let at = ours.dist_from_start;
        assert!((at - real["distFromStart"][0]).abs() < 0.02, "{at} m");
        assert!((ours.angle - real["angle"][0]).abs() < 1e-3, "{at} m");
        assert!((ours.track_pos - real["trackPos"][0]).abs() < 1e-3, "{at} m");
        for (ray, (ours, real)) in ours.track.iter().zip(&real["track"]).enumerate() {
            assert!(
                (ours - real).abs() < 0.01 + 0.005 * real.abs(),
                "{at} m, {ray}: {ours}, {real}"
            );
        }
    }
}

#[test]
fn weaving_round_a_winding_track_it_senses_what_the_real_server_does() {
    senses_the_road_as_the_real_server("corkscrew");
}

#[test]
fn facing_backwards_it_senses_what_the_real_server_does() {
    senses_the_road_as_the_real_server("e-track-5");
}

#[test]
fn noise_has_the_originals_deviations() {
    let race = lone_car("g-track-1");
    let clean = sensors(&race, None);
    let noisy: Vec<_> = (0..2000).map(|seed| sensors(&race, Some(seed))).collect();
    let deviation = |reading: fn(&Sensors) -> f32| {
        let errors = noisy.iter().map(|it| (reading(it) / reading(&clean) - 1.0).powi(2));
        (errors.sum::<f32>() / noisy.len() as f32).sqrt()
    };
    assert!((deviation(|it| it.track[3]) - 0.1).abs() < 0.01);
    assert!((deviation(|it| it.opponents[0]) - 0.02).abs() < 0.002);
    assert_eq!(deviation(|it| it.track_pos), 0.0);
}

#[test]
fn the_longest_state_fits_a_clients_buffer() {
    let tiny = -1.234_567e-12;
    let mut sensors = sensors(&lone_car("g-track-1"), Some(1));
    (sensors.speed, sensors.attitude, sensors.wheel_spin_vel) = ([tiny; 3], [tiny; 3], [tiny; 4]);
    (sensors.track, sensors.focus) = ([0.012_345_67; 19], [0.012_345_67; 5]);
    let state = reply::state(&sensors);
    assert!(state.len() < 1000 && state.ends_with(")\0"), "{state}");
    assert!((groups(&state)["opponents"][5] / sensors.opponents[5] - 1.0).abs() < 1e-3);
}

fn action(text: &str) -> Action {
    let Ok(Request::Action(action)) = Request::parse(text.as_bytes()) else { panic!("{text}") };
    action
}

#[test]
fn actions_are_read_as_the_original_reads_them() {
    let snakeoil = "(accel 0.200)(brake 0.000)(clutch 0.000)(gear 2.000)(steer -0.500)\
                    (focus -90 -45 0 45 90)(meta 0.000)";
    let controls = Controls { throttle: 0.2, steer: -0.5, gear: 2, ..Controls::default() };
    let plain = Action { controls, focus: Some(-90.0), wants_restart: false, misread: None };
    assert_eq!(action(snakeoil), plain);

    let controls = Controls { brake: 1.0, gear: 1, ..Controls::default() };
    let odd = "(meta 1) (steer NaN)(accel inf)(brake 7)(brake 0)(clutch None)(horn 1)\0junk";
    let misread = Some(("accel", 0.0));
    assert_eq!(action(odd), Action { controls, focus: Some(0.0), wants_restart: true, misread });
    assert_eq!(action("(focus 360)").focus, None);
}

#[test]
fn a_value_counts_up_to_its_first_odd_character() {
    let words = ["0,5", "1,5", "-0.5f", "[0.1]", "None", "np.float32(0.1)", "-nan", ""];
    for (word, steer) in words.into_iter().zip([0.0, 1.0, -0.5, 0.0, 0.0, 0.0, 0.0, 0.0]) {
        let Action { controls, misread, .. } = action(&format!("(steer {word})(accel 1)"));
        assert_eq!((controls.steer, controls.throttle), (steer, 1.0), "{word}");
        assert_eq!(misread, Some(("steer", steer)));
    }
    assert_eq!(action("(steer 1.0E-4)(meta False)(focus [])").misread, None);
}

#[test]
fn a_handshake_names_all_its_rays_or_none() {
    let angles = "-45 -19 -12 -7 -4 -2.5 -1.7 -1 -.5 0 .5 1 1.7 2.5 4 7 12 19 45";
    let parsed = Request::parse(format!("SCR(init {angles})").as_bytes());
    assert!(matches!(parsed, Ok(Request::Handshake(Some(rays))) if rays[8] == -0.5));
    for bare in ["SCR", "SCR-VIS", "SCR(init 1 2 3)"] {
        assert_eq!(Request::parse(bare.as_bytes()), Ok(Request::Handshake(None)));
    }
}

#[test]
fn a_broken_datagram_has_its_fault_named() {
    let long = "(accel 1)".repeat(112);
    let cases: [(&[u8], _); 5] = [
        (b"", Fault::Malformed),
        (b"\xff(accel 1)", Fault::Malformed),
        (b"(accel 1)(steer 0.", Fault::Malformed),
        (b"(horn 1)", Fault::Malformed),
        (long.as_bytes(), Fault::Oversized),
    ];
    for (datagram, fault) in cases {
        assert_eq!(Request::parse(datagram), Err(fault));
    }
}

/// Groups as clients send them, with odd numbers, and with stray and missing characters.
const NEARLY_A_DATAGRAM: &str = "(SCR)?(\\(?(init|accel|brake|steer|clutch|gear|focus|meta)\
    ( (-?[0-9]{1,12}(\\.[0-9]{0,3})?(e[0-9]{1,2})?|NaN|-?inf|.)){0,20}\\)?.?){0,5}";

proptest! {
    #[test]
    fn no_datagram_gives_controls_or_rays_out_of_range(text in NEARLY_A_DATAGRAM) {
        match Request::parse(text.as_bytes()) {
            Ok(Request::Action(Action { controls, focus, .. })) => {
                prop_assert_eq!(controls, controls.limited());
                prop_assert!(focus.is_none_or(|it| it.abs() <= 90.0));
            }
            Ok(Request::Handshake(Some(rays))) => prop_assert!(rays.iter().all(|it| it.is_finite())),
            _ => {}
        }
    }
}
