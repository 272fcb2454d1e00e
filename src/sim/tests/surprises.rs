//! A driver that has been told something else than the truth.

use super::*;
use crate::sim::timing::Lap;

/// The track with its friction multiplied.
fn with_grip(track: &Track, factor: f32) -> Arc<Track> {
    let mut layout = track.layout().clone();
    layout.surfaces.iter_mut().for_each(|surface| surface.friction *= factor);
    Arc::new(Track::try_from(layout).unwrap())
}

/// Three laps with no wall touched, by a driver that was told of `told` and finds `truth`.
fn laps(told: &Briefing, truth: &Briefing) -> Vec<Lap> {
    let mut race = grid(truth, [seat(told)]);
    let timing = &race.finish().timing;
    assert!(!timing.touched_wall, "{}: {timing:?}", told.track.name());
    timing.laps.clone()
}

#[test]
fn it_finds_the_true_grip_before_it_finds_a_wall() {
    let briefings = [
        fixtures::speed_dreams("espie", "sc-cavallo-360", 3),
        fixtures::briefing(&fixtures::track("g-track-2"), fixtures::car("car1-trb1"), 3),
    ];
    for (told, factor) in briefings.iter().flat_map(|told| [(told, 0.75), (told, 1.1)]) {
        let truth = Briefing { track: with_grip(&told.track, factor), ..told.clone() };
        let [misled, informed] = [told, &truth].map(|briefing| laps(briefing, &truth)[2].seconds);
        assert!(misled < 1.02 * informed, "at {factor}: {misled} s against {informed} s");
    }
}

#[test]
fn it_learns_a_fuel_factor_from_the_first_lap() {
    let told = briefing(&fixtures::track("g-track-2"), 12);
    let seat = seat(&told);
    let mut thirsty =
        Briefing { conditions: Conditions { fuel_factor: 3.0, ..told.conditions }, ..told };
    thirsty.tuning.setup = seat.driver.setup().clone();
    let mut race = grid(&thirsty, []);
    race.enter(seat, Driver::new(thirsty).unwrap().spec());
    // A full tank lasts for what the starting fuel leaves of the race.
    assert_eq!(race.finish().pits.stops.len(), 1);
}

#[test]
fn it_slows_for_a_landing_that_does_more_damage_than_it_was_told() {
    // Its ground does twice the track's own damage, so that the first lap is sure to teach it.
    let [told, truth] = [0.0, 2.0].map(|factor| {
        let mut layout = fixtures::track("g-track-3").layout().clone();
        layout.surfaces.iter_mut().for_each(|surface| surface.damage *= factor);
        briefing(&Arc::new(Track::try_from(layout).unwrap()), 6)
    });
    let mut race = grid(&truth, [seat(&told)]);
    let [first, fifth, last] = [1, 5, 6].map(|laps| {
        race.run_until(400.0, |race| race.entrants[0].timing.laps.len() == laps);
        race.entrants[0].vehicle.damage
    });
    assert!(first > 30.0 && last - fifth < 0.7 * first, "{first}, and then {}", last - fifth);
}
