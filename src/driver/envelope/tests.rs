//! The envelope against closed forms, and against the full physics.

use super::*;
use crate::driver::skid_pad::SkidPad;

fn envelope() -> Envelope {
    SkidPad::new(100.0, "p406").envelope
}

fn turn(radius: f32) -> PathPoint {
    PathPoint { curvature: radius.recip(), friction: 1.0, ..PathPoint::default() }
}

#[test]
fn the_axles_carry_the_weight_by_the_law_of_the_lever() {
    let envelope = envelope();
    let ([front, rear], axles) = (envelope.axle_loads(0.0, 0.0), &envelope.spec.axles);
    assert!((front + rear - envelope.mass * GRAVITY).abs() < 1.0);
    assert!((front * axles[0].ahead + rear * axles[1].ahead).abs() < 1.0);
    // A dip of 100 m adds m·v²/R.
    let total = |dip: f32| envelope.axle_loads(20.0, dip).iter().sum::<f32>();
    assert!((total(0.01) - total(0.0) - envelope.mass * 4.0).abs() < 1.0);
}

#[test]
fn a_slow_cars_cornering_speed_goes_with_the_root_of_the_radius() {
    let envelope = envelope();
    let [tight, wide] = [10.0, 40.0].map(|it| envelope.cornering_speed(&turn(it), 100.0));
    assert!((wide / tight - 2.0).abs() < 0.04, "{tight} and {wide} m/s");
    assert_eq!(envelope.cornering_speed(&turn(40.0), 5.0), 5.0);
}

#[test]
fn banking_bears_its_part_of_the_turn() {
    let envelope = envelope();
    let sideways = |bank: f32| {
        envelope.cornering_speed(&PathPoint { bank, ..turn(20.0) }, 100.0).powi(2) / 20.0
    };
    // In a turn to the left, the ground falls to the left.
    assert!((sideways(-0.2) - sideways(0.0) - 0.2 * GRAVITY).abs() < 0.1);
}

#[test]
fn a_turn_at_the_limit_leaves_nothing_and_a_slope_takes_its_weight() {
    let envelope = envelope();
    let limit = envelope.cornering_speed(&turn(50.0), 100.0);
    let at_limit = envelope.operating_point(&turn(50.0), limit);
    let straight = envelope.operating_point(&turn(f32::INFINITY), limit);
    assert!((at_limit.cornering_share() - 1.0).abs() < 0.01);
    assert!(at_limit.traction().min(at_limit.braking_force()) < 0.1 * straight.traction());
    let uphill = envelope.operating_point(&PathPoint { grade: 0.1, ..turn(f32::INFINITY) }, limit);
    assert!((uphill.deceleration() - straight.deceleration() - 0.1 * GRAVITY).abs() < 0.01);
}

#[test]
fn in_the_physics_a_car_holds_a_circle_just_below_its_limit_and_not_above() {
    for name in ["p406", "car1-trb1"] {
        let pad = SkidPad::new(60.0, name);
        let sideways_at = |share: f32| {
            let mut car = pad.car_at(share * pad.limit());
            pad.hold(&mut car, share * pad.limit(), 10.0);
            let radius = 60.0 - car.vehicle.place().offset;
            (car.car.velocity.length_squared() / radius) / (pad.limit().powi(2) / 60.0)
        };
        let (below, above) = (sideways_at(0.95), sideways_at(1.15));
        assert!((below - 0.95 * 0.95).abs() < 0.03 && above < 1.2, "{name}: {below}, {above}");
    }
}

#[test]
fn on_a_steep_bank_a_slower_driver_keeps_the_speed_and_the_traction_that_it_needs() {
    let envelope = Envelope { effort: 0.3, ..envelope() };
    let bank = PathPoint { bank: -0.7, ..turn(120.0) };
    // At this speed the bank bears the whole turn: v² = g·R·tan θ.
    let balanced = (GRAVITY * 120.0 * 0.7).sqrt();
    assert!(envelope.cornering_speed(&bank, 100.0) > balanced);
    assert_eq!(envelope.cornering_speed(&bank, 10.0), 10.0);
    let on_the_flat = envelope.operating_point(&turn(f32::INFINITY), 10.0).traction();
    assert!(envelope.operating_point(&bank, 10.0).traction() > 0.5 * on_the_flat);

    let lifting = Envelope { top_speed: 8.0, ..envelope };
    assert_eq!(lifting.cornering_speed(&turn(120.0), 100.0), 8.0);
    assert!(lifting.cornering_speed(&bank, 100.0) > 0.6 * balanced);
}
