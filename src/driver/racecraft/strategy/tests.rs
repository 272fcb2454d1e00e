//! The decision at the fork, for a car whose fuel, damage and penalties are set by hand.

use super::{Opportunity, PitCall, Strategy};
use crate::car::CarState;
use crate::fixtures;
use crate::race::{Penalty, Standing, View};

const VITAL: Option<PitCall> = Some(PitCall::Stop { is_vital: true });
const OPTIONAL: Option<PitCall> = Some(PitCall::Stop { is_vital: false });

/// With the box a tenth of a lap ahead, on the start line.
fn call(
    laps_of_fuel: f32,
    laps_left: u32,
    damage: f32,
    penalty: Option<Penalty>,
) -> Option<PitCall> {
    let briefing = fixtures::briefing(&fixtures::track("forza"), fixtures::car("car1-trb1"), 3);
    let driver = fixtures::driver(&briefing);
    let (plan, length) = (&driver.prepared.plan, briefing.track.length());
    let fuel = laps_of_fuel * plan.fuel_per_lap;
    let car = CarState { distance: 0.9 * length, fuel, damage, ..CarState::default() };
    let standing =
        Standing { lap: 1, laps_left, raced: car.distance, penalty, ..Standing::default() };
    let view = View { time: 80.0, dt: 0.02, car, standing, others: &[] };
    let now = driver.state.estimate.situation(&view, &briefing);
    let next = Opportunity { distance: 0.1 * length, loss: 20.0 };
    Strategy::new(&briefing, plan).pit_call(&now, Some(next), 0.15 * length)
}

#[test]
fn it_stops_for_fuel_only_when_that_would_not_last_another_lap() {
    assert_eq!(call(1.0, 10, 0.0, None), VITAL);
    assert_eq!(call(1.5, 10, 0.0, None), None);
}

#[test]
fn it_saves_a_small_shortfall_and_never_stops_at_the_flag() {
    assert_eq!(call(1.08, 1, 0.0, None), None);
    assert_eq!(call(0.05, 0, 9000.0, None), None);
}

#[test]
fn heavy_damage_is_worth_a_stop_and_a_scratch_is_not() {
    assert_eq!(call(12.0, 10, 7000.0, None), OPTIONAL);
    assert_eq!(call(12.0, 10, 300.0, None), None);
}

#[test]
fn a_penalty_is_served_unless_the_fuel_cannot_wait() {
    assert_eq!(call(12.0, 10, 0.0, Some(Penalty::DriveThrough)), Some(PitCall::DriveThrough));
    assert_eq!(call(12.0, 10, 0.0, Some(Penalty::StopAndGo)), OPTIONAL);
    assert_eq!(call(1.0, 10, 0.0, Some(Penalty::DriveThrough)), VITAL);
}
