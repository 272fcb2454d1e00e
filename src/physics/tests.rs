//! The model against traces from both games, and in the cases that recovery depends on.

use std::sync::Arc;

use glam::Vec2;
use serde::Deserialize;

use super::*;
use crate::car::{Conditions, Controls, Level, Model, Spec};
use crate::fixtures;
use crate::track::Track;

/// The tyre law has no static friction, so a standing car trembles by this much, in rad/s, in the
/// games' own traces too. Its phase is chance.
const STANDSTILL_JITTER: f32 = 0.08;

/// The columns of a trace that are compared or replayed.
#[derive(Deserialize)]
struct Row {
    time_s: f32,
    x_m: f32,
    y_m: f32,
    forward_m_s: f32,
    yaw_rate_rad_s: f32,
    fuel_l: f32,
    damage: f32,
    steer: f32,
    throttle: f32,
    brake: f32,
    clutch: f32,
    gear: i32,
}

/// What chance decides: the m/s that the first instants of a launch give, and points of damage.
struct Slack {
    launch: f32,
    damage: f32,
}

const TORCS: Slack = Slack { launch: 0.0, damage: 1.0 };
/// Its tyres chatter as a car moves off, and it counts a touch of the floor as 2 or 3 points or none.
const SPEED_DREAMS: Slack = Slack { launch: 0.15, damage: 3.5 };

fn stock_spec(car: &str) -> Arc<Spec> {
    Arc::new(spec(&fixtures::car(car), Conditions::torcs(Level::SemiPro)).unwrap())
}

fn assert_follows(car: &str, manoeuvre: &str) {
    let (track, trace) = (fixtures::track("e-track-4"), format!("traces/{car}-{manoeuvre}.csv"));
    assert_stays_with(&trace, &track, stock_spec(car), TORCS);
}

/// Drives a trace's controls blind, and asserts that the car stays with the game's all the way.
/// Gives the metres between them at the end.
fn assert_stays_with(trace: &str, track: &Track, spec: Arc<Spec>, slack: Slack) -> f32 {
    let file = fixtures::data(trace);
    let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_path(file).unwrap();
    let rows: Vec<Row> = reader.deserialize().map(Result::unwrap).collect();
    let start = track.locate(Vec2::new(rows[0].x_m, rows[0].y_m), track.place(-25.0, 0.0).segment);
    let mut vehicle = Vehicle::new(spec, track, start, 0.0);
    vehicle.lift(track, track.layout().grid.drop_height.unwrap_or(0.2));
    let mut driven = 0.0;
    for [row, next] in rows.windows(2).map(|pair| [&pair[0], &pair[1]]) {
        let Row { steer, throttle, brake, clutch, gear, .. } = *row;
        let controls = Controls { steer, throttle, brake, clutch, gear, ..Controls::default() };
        for step in 0..((next.time_s - row.time_s) / STEP).round() as u32 {
            if row.time_s + step as f32 * STEP < -0.5 * STEP {
                vehicle.idle(&controls);
            } else {
                vehicle.step(track, &controls, 1.0);
            }
        }
        driven += next.forward_m_s.abs() * (next.time_s - row.time_s);
        let apart = vehicle.pose().position.distance(Vec2::new(next.x_m, next.y_m));
        assert!(
            apart < 0.15 + 0.01 * driven + slack.launch * next.time_s.max(0.0),
            "{trace}: {apart} m apart at {} s",
            next.time_s
        );
    }
    let (state, last) = (vehicle.state(track), &rows[rows.len() - 1]);
    let burnt = rows[0].fuel_l - last.fuel_l;
    for (what, ours, theirs, tolerance) in [
        ("speed", state.velocity.x, last.forward_m_s, 0.2 + 0.005 * last.forward_m_s.abs()),
        (
            "yaw rate",
            state.yaw_rate,
            last.yaw_rate_rad_s,
            0.03 + STANDSTILL_JITTER * f32::from(last.forward_m_s.abs() < 1.0),
        ),
        ("damage", state.damage, last.damage, slack.damage + 0.1 * last.damage),
        ("fuel", state.fuel, last.fuel_l, 0.01 + 0.05 * burnt),
    ] {
        assert!(
            (ours - theirs).abs() < tolerance,
            "{trace}: {what} is {ours}, and {theirs} in the game"
        );
    }
    vehicle.pose().position.distance(Vec2::new(last.x_m, last.y_m))
}

#[test]
fn it_launches_as_in_the_game_with_rear_front_and_all_wheel_drive() {
    ["car1-trb1", "p406", "155-DTM"].into_iter().for_each(|car| assert_follows(car, "launch"));
}

#[test]
fn it_corners_as_in_the_game_with_rear_front_and_all_wheel_drive() {
    ["car1-trb1", "p406", "155-DTM"].into_iter().for_each(|car| assert_follows(car, "corner"));
}

#[test]
fn it_brakes_as_in_the_game() {
    assert_follows("car1-trb1", "braking");
}

#[test]
fn it_weaves_as_in_the_game() {
    assert_follows("car1-trb1", "weave");
}

#[test]
fn it_reverses_as_in_the_game() {
    assert_follows("car1-trb1", "reversing");
}

#[test]
fn it_hits_a_wall_as_in_the_game() {
    assert_follows("car1-trb1", "wall");
}

fn early_spec(car: &str) -> Arc<Spec> {
    let car = fixtures::read(&fixtures::data(&format!("torcs-1.3.4/cars/{car}.json.gz")));
    let conditions = Conditions { model: Model::EarlySimuv2, ..Conditions::torcs(Level::SemiPro) };
    Arc::new(spec(&car, conditions).unwrap())
}

/// With either law of 1.3.7 in place of that of 1.3.4, a car ends 0.2 to 6 m from the game's.
fn assert_follows_early(car: &str) {
    let (track, trace) =
        (fixtures::track("e-track-4"), format!("torcs-1.3.4/traces/{car}-corner.csv"));
    let apart = assert_stays_with(&trace, &track, early_spec(car), TORCS);
    assert!(apart < 0.1, "{trace}: {apart} m apart at the end");
}

#[test]
fn it_has_the_free_differential_of_torcs_1_3_4() {
    assert_follows_early("p406");
}

#[test]
fn it_has_the_viscous_coupler_of_torcs_1_3_4() {
    assert_follows_early("155-DTM");
}

#[test]
fn on_a_bank_of_35_degrees_a_car_of_torcs_1_3_4_tilts_by_only_20() {
    let track = fixtures::odd_track("traps/steep-bank");
    let [early, later] = [early_spec("p406"), stock_spec("p406")].map(|spec| {
        let mut vehicle = Vehicle::new(spec, &track, track.place(100.0, 0.0), 0.0);
        run(&mut vehicle, &track, Controls::PARKED, 0.5);
        vehicle.attitude().x.abs()
    });
    assert!((early - 0.35).abs() < 1e-3, "{early}");
    assert!(later > 35f32.to_radians() - 0.05, "{later}");
}

macro_rules! follows_speed_dreams {
    ($($test:ident: $car:literal),*) => {$(
        #[test]
        fn $test() {
            let briefing = fixtures::speed_dreams("jarama", $car, 1);
            let spec = Arc::new(spec(&briefing.car, briefing.conditions).unwrap());
            for manoeuvre in ["circle", "slalom"] {
                let trace = format!("speed-dreams/traces/{}-{manoeuvre}.csv", $car);
                assert_stays_with(&trace, &briefing.track, Arc::clone(&spec), SPEED_DREAMS);
            }
        }
    )*};
}

follows_speed_dreams! {
    simuv5_has_the_games_driving_aids: "sc-cavallo-360",
    simuv5_has_the_games_compounds: "mpa12-murasama",
    simuv5_has_the_games_heave_springs: "mpa1-furia",
    simuv5_has_the_games_four_wheel_drive: "rs1-citrus-cs4",
    simuv5_has_the_games_kart: "mp10-tuxkart"
}

fn run(vehicle: &mut Vehicle, track: &Track, controls: Controls, seconds: f32) {
    (0..(seconds / STEP) as u32).for_each(|_| vehicle.step(track, &controls, 1.0));
}

#[test]
fn every_car_stands_still_on_its_brakes() {
    let track = fixtures::track("e-track-4");
    for car in fixtures::cars() {
        let mut vehicle = Vehicle::new(stock_spec(&car.name), &track, track.place(50.0, 0.0), 0.7);
        let start = vehicle.pose().position;
        run(&mut vehicle, &track, Controls::PARKED, 10.0);
        assert!(vehicle.pose().position.distance(start) < 0.1, "{}", car.name);
    }
}

#[test]
fn the_tightest_curvature_is_what_full_lock_gives_at_walking_pace() {
    // It takes level ground: down a speedway's banking the car gathers speed, and slides.
    let (track, spec) = (fixtures::track("e-track-4"), stock_spec("p406"));
    let mut vehicle = Vehicle::new(Arc::clone(&spec), &track, track.place(100.0, -5.0), 0.0);
    vehicle.put(&track, vehicle.place(), 0.0, 3.0);
    run(&mut vehicle, &track, Controls { steer: 1.0, ..Controls::default() }, 1.5);
    let state = vehicle.state(&track);
    assert!(
        (state.yaw_rate / state.velocity.x / spec.tightest_curvature() - 1.0).abs() < 0.05,
        "{state:?}"
    );
}

#[test]
fn a_pit_wall_stops_a_car_from_either_face() {
    // Not every track has a pit wall; e-track-4 has none.
    let track = fixtures::track("eroad");
    let pits = track.pits().unwrap();
    let distance = pits.boxes[3].distance;
    let wall = track.to_wall(track.place(distance, 0.0), pits.side);
    for from in [-4.0, 5.0f32] {
        let place = track.place(distance, pits.side.sign() * (wall + from));
        let mut vehicle = Vehicle::new(stock_spec("car1-trb1"), &track, place, 0.0);
        vehicle.put(&track, place, -from.signum() * pits.side.sign() * 1.4, 8.0);
        run(&mut vehicle, &track, Controls::default(), 0.8);
        assert!(vehicle.damage > 0.0);
        assert_eq!((vehicle.place().offset.abs() - wall).signum(), from.signum());
    }
}

#[test]
fn a_shunt_keeps_the_momentum_and_damages_the_nose_more() {
    let track = fixtures::track("e-track-4");
    let [mut behind, mut ahead] = [100.0, 104.4]
        .map(|at| Vehicle::new(stock_spec("car1-trb1"), &track, track.place(at, 0.0), 0.0));
    behind.put(&track, behind.place(), 0.0, 10.0);
    let before = behind.velocity();
    collide(&mut behind, &mut ahead);
    assert!((behind.velocity() + ahead.velocity()).abs_diff_eq(before, 1e-3));
    // TORCS counts the lever along the blow as if it could turn the car, which softens a shunt.
    let spec = behind.spec();
    let share = 1.0 / (1.0 + spec.mass * 2.2f32.powi(2) / spec.inertia.z);
    assert!((ahead.velocity().length() / (10.0 * share) - 1.0).abs() < 0.1, "{share}");
    assert!(behind.touches.car && ahead.touches.car);
    assert!((behind.damage / ahead.damage - 1.5).abs() < 0.02);
}
