//! Kinds of event, and easy opponents.

use super::*;
use crate::race::{Event, EventKind};

#[test]
fn it_practises_and_qualifies_on_little_fuel_and_without_a_stop() {
    for kind in [EventKind::Practice, EventKind::Qualifying] {
        let mut briefing = briefing(&fixtures::track("g-track-1"), 3);
        briefing.event.kind = kind;
        let mut race = grid(&briefing, [seat(&briefing)]);
        race.entrants[0].vehicle.damage = 3000.0;
        let Entrant { pits, vehicle, timing, .. } = race.finish();
        assert!(pits.stops.is_empty() && vehicle.fuel < 2.5 && timing.best_lap().is_some());
    }
}

#[test]
fn it_lasts_a_timed_race_that_needs_a_stop() {
    let mut briefing = briefing(&fixtures::track("g-track-1"), 0);
    briefing.event = Event { duration: Some(400.0), ..briefing.event };
    briefing.conditions.fuel_factor = 8.0;
    let mut race = grid(&briefing, [seat(&briefing)]);
    let Entrant { pits, timing, .. } = race.finish();
    let last_lap = timing.laps.last().unwrap().seconds;
    assert!((400.0..400.0 + last_lap).contains(&timing.total_time()));
    assert_eq!(pits.stops.len(), 1);
}

#[test]
fn a_restart_is_the_same_race_again() {
    let briefing = briefing(&fixtures::track("g-track-1"), 1);
    let [first, second] = [(); 2].map(|()| {
        let mut race = grid(&briefing, vec![seat(&briefing); 3]);
        race.run();
        race.entrants.into_iter().map(|entrant| entrant.timing.laps).collect::<Vec<_>>()
    });
    assert_eq!(first, second);
}

#[test]
fn a_lower_pace_is_slower_and_just_as_clean() {
    for track in ["aalborg", "dirt-1"] {
        let briefing = briefing(&fixtures::track(track), 2);
        let laps = [1.0, 0.85, 0.7, 0.5].map(|pace| {
            let mut race = grid(&briefing, [seat_at_pace(&briefing, pace)]);
            let timing = &race.finish().timing;
            assert!(!timing.touched_wall && timing.laps.iter().all(|lap| lap.is_clean));
            timing.best_lap().unwrap()
        });
        assert!(laps.windows(2).all(|pair| pair[1] > 1.03 * pair[0]), "{track}: {laps:?}");
    }
}
