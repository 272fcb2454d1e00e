//! The controller on a skid pad, in the full physics.

use std::sync::Arc;

use glam::Vec2;

use super::steering;
use crate::car::{Conditions, Controls, GRAVITY, Level};
use crate::driver::Briefing;
use crate::driver::rollout::Rollout;
use crate::driver::skid_pad::{STRAIGHT, SkidPad, ring};
use crate::fixtures;
use crate::race::Standing;
use crate::track::Track;

/// A car of each game, on a ring of some radius.
fn both_games(radius: f32) -> [SkidPad; 2] {
    let speed_dreams = fixtures::speed_dreams("jarama", "sc-cavallo-360", 3);
    let speed_dreams = SkidPad::of(Briefing { track: ring(radius, 1.0), ..speed_dreams });
    [SkidPad::new(radius, "car1-trb1"), speed_dreams]
}

fn speed(car: &Rollout) -> f32 {
    car.car.velocity.length()
}

#[test]
fn a_steering_command_and_its_angle_undo_each_other() {
    let spec = SkidPad::new(100.0, "car1-trb1").envelope.spec;
    for command in [-1.0, -0.3, 0.0, 0.01, 0.8] {
        let angle = steering::angle_of(&spec, command);
        assert!((steering::command(&spec, angle) - command).abs() < 1e-5, "{command}");
        // The outer wheel turns less than the inner one, which the command sets.
        assert!(angle.abs() <= (command * spec.steer_lock).abs());
    }
}

#[test]
fn a_speed_is_held_in_a_tow_as_in_free_air() {
    for pad in both_games(STRAIGHT) {
        for drag_share in [1.0, 0.2] {
            let mut car = pad.car_at(60.0);
            pad.hold(&mut car, 60.0, 2.0);
            car.drag_share = drag_share;
            pad.hold(&mut car, 60.0, 3.0);
            // Feedback alone would leave 0.8 · drag / (mass · speed gain), which is about 0.15 m/s.
            assert!((speed(&car) - 60.0).abs() < 0.03, "{} m/s at {drag_share}", speed(&car));
        }
    }
}

#[test]
fn a_deceleration_is_kept_to_in_a_tow() {
    for pad in both_games(STRAIGHT) {
        let mut car = pad.car_at(65.0);
        car.drag_share = 0.2;
        pad.hold(&mut car, 65.0, 2.0);
        let (start, mut gained) = (car.seconds, 0.0);
        while car.seconds < start + 4.0 {
            let wanted = 65.0 - 6.0 * (car.seconds - start);
            gained += (speed(&car) - wanted) * car.dt();
            pad.tick(&mut car, wanted, -6.0);
        }
        assert!(gained.abs() < 0.3, "{gained} m on a car that braked exactly so");
    }
}

#[test]
fn full_braking_in_a_turn_gets_what_the_friction_circle_leaves() {
    for pad in both_games(120.0) {
        // The turn takes 0.6 of the grip, which leaves √(1 − 0.6²) = 0.8 of it.
        let (entry, grip) = (pad.limit() * 0.6f32.sqrt(), pad.limit().powi(2) / 120.0);
        let mut car = pad.car_at(entry);
        pad.hold(&mut car, entry, 3.0);
        let start = car.seconds;
        while speed(&car) > 0.7 * entry {
            let wanted = speed(&car) - 1.0;
            pad.tick(&mut car, wanted, -50.0);
        }
        let deceleration = 0.3 * entry / (car.seconds - start);
        // Less speed means less downforce than at the limit, and the brakes take a moment.
        assert!(deceleration > 0.85 * 0.8 * grip, "{deceleration} m/s² of {grip}");
        let strayed = car.vehicle.place().offset.abs();
        assert!(strayed < pad.briefing.tuning.learning.most_miss, "{strayed} m");
    }
}

#[test]
fn near_the_limit_on_bumps_it_holds_its_line_with_still_hands() {
    for pad in both_games(80.0) {
        let mut layout = pad.briefing.track.layout().clone();
        (layout.surfaces[0].roughness, layout.surfaces[0].wavenumber) = (0.004, 1.5);
        let track = Arc::new(Track::try_from(layout).unwrap());
        let pad = SkidPad::of(Briefing { track, ..pad.briefing });
        let wanted = 0.97 * pad.limit();
        let mut car = pad.car_at(wanted);
        pad.hold(&mut car, wanted, 6.0);
        let (mut least, mut most) = (f32::INFINITY, f32::NEG_INFINITY);
        for _ in 0..150 {
            pad.tick(&mut car, wanted, 0.0);
            let angle = car.control.steered() * pad.envelope.spec.steer_lock;
            (least, most) = (least.min(angle), most.max(angle));
            assert!(car.vehicle.place().offset.abs() < 1.0, "{:?}", car.vehicle.place());
        }
        assert!(most - least < 2f32.to_radians(), "{}°", (most - least).to_degrees());
    }
}

#[test]
fn a_sliding_tail_is_caught() {
    for pad in both_games(100.0) {
        for degrees in [10f32, 15.0] {
            let wanted = 0.85 * pad.limit();
            let mut car = pad.car_at(wanted);
            pad.hold(&mut car, wanted, 2.0);
            // The nose is turned into the bend, and goes on turning.
            let (track, place) = (&pad.briefing.track, car.vehicle.place());
            car.vehicle.put(track, place, degrees.to_radians(), wanted);
            car.vehicle.skid(wanted * Vec2::from_angle(-degrees.to_radians()), 0.8);
            car.read_instruments(track);
            pad.hold(&mut car, wanted, 4.0);
            let (sideslip, offset) = (car.car.velocity.to_angle(), car.vehicle.place().offset);
            assert!(
                sideslip.abs() < 0.12 && offset.abs() < 1.0,
                "{degrees}°: {sideslip}, {offset} m"
            );
            assert!(!car.has_touched_wall);
        }
    }
}

#[test]
fn traction_control_brings_a_tyre_back_from_beyond_its_peak() {
    let briefing = fixtures::briefing(&ring(STRAIGHT, 0.4), fixtures::car("car1-trb1"), 3);
    // At this level a tyre that slides loses grip.
    let pad = SkidPad::of(Briefing { conditions: Conditions::torcs(Level::Pro), ..briefing });
    let mut car = pad.car_at(0.0);
    while car.seconds < 4.0 {
        let view = car.view(Standing::default());
        car.tick(&pad.situation(&view), |now, control| {
            let controls = control.manoeuvre(now, 0.0, 30.0);
            // It begins with the wheels spinning.
            if now.view.time < 0.5 {
                crate::car::Controls { throttle: 1.0, ..controls }
            } else {
                controls
            }
        });
    }
    let tyre = car.control.tyres().each[2];
    assert!(-tyre.slip.x < 1.5 * pad.envelope.best_slip, "{tyre:?}");
    // The driven axle carries about half of the weight.
    let by_grip = 0.4 * pad.envelope.spec.wheels[2].tyre.compound.mu * 0.5 * GRAVITY;
    assert!(speed(&car) > 0.8 * by_grip * car.seconds, "{} m/s", speed(&car));
}

#[test]
fn a_car_that_rolls_the_wrong_way_is_stopped_first_unless_it_only_creeps_on_its_brakes() {
    for pad in both_games(STRAIGHT) {
        let mut car = pad.car_at(0.0);
        let mut brakes_at = |forward_speed: f32| {
            let mut view = car.view(Standing::default());
            view.car.velocity = Vec2::X * forward_speed;
            car.control.manoeuvre(&pad.situation(&view), 0.0, -2.0).brake > 0.0
        };
        // In Speed Dreams a braked Cavallo creeps at 0.07 m/s on the apron of tennessee.
        let speeds = [2.0, 0.5, 0.2, 0.07, 0.07, 0.07];
        assert_eq!(speeds.map(&mut brakes_at), [true, true, true, true, false, false]);
    }
}

#[test]
fn a_car_that_is_to_stop_on_a_descent_does_not_creep_on() {
    /// The road falls by 12 % there.
    const DESCENT_M: f32 = 330.0;
    let track = fixtures::odd_track("hilly");
    for pad in both_games(STRAIGHT) {
        let pad = SkidPad::of(Briefing { track: Arc::clone(&track), ..pad.briefing });
        let mut car = pad.car_at(0.0);
        car.vehicle.put(&track, track.place(DESCENT_M, 0.0), 0.0, 3.0);
        car.read_instruments(&track);
        pad.hold(&mut car, 0.0, 3.0);
        // In Speed Dreams even locked wheels creep, so those are the measure.
        let mut locked = car.clone();
        let wheel_brakes = pad.envelope.spec.features.wheel_brakes.then_some([1.0; 4]);
        pad.hold(&mut car, 0.0, 10.0);
        while locked.seconds < car.seconds {
            locked.advance(&track, Controls { wheel_brakes, ..Controls::PARKED });
        }
        assert!(car.driven < locked.driven + 0.1, "{} m for {}", car.driven, locked.driven);
    }
}
