//! A driver that has been told something else than the truth.

use super::odds::median;
use super::solo::{assert_clean, finish, quickest_lap};
use super::*;

/// The track with its friction multiplied.
fn with_grip(track: &Track, factor: f32) -> Arc<Track> {
    let mut layout = track.layout().clone();
    layout.surfaces.iter_mut().for_each(|surface| surface.friction *= factor);
    Arc::new(Track::try_from(layout).unwrap())
}

#[test]
fn it_finds_the_true_grip_before_it_finds_a_wall() {
    let briefings = [
        fixtures::speed_dreams("espie", "sc-cavallo-360", 3),
        fixtures::briefing(&fixtures::track("g-track-2"), fixtures::car("car1-trb1"), 3),
    ];
    let (mut races, mut ratios) = (Vec::new(), Vec::new());
    for told in &briefings {
        let misled = seat(told).driver;
        for factor in [0.75, 1.1] {
            let truth = Briefing { track: with_grip(&told.track, factor), ..told.clone() };
            let (timing, informed) = (finish(&truth, misled.clone()), seat(&truth).driver);
            ratios.push(quickest_lap(&timing) / quickest_lap(&finish(&truth, informed)));
            races.push(timing);
        }
    }
    assert_clean(&races);
    // A driver that did not find the greater grip would lose about half of its tenth.
    assert!(median(ratios.clone()) < 1.02 && ratios.iter().all(|&it| it < 1.04), "{ratios:?}");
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
    let (seat, mut first_laps, mut last_laps) = (seat(&told), 0.0, 0.0);
    // Landings are chaotic, so the damage is summed over starts from several places.
    for offset in [-2.0, -1.0, 0.0, 1.0, 2.0] {
        let mut race = grid(&truth, []);
        race.set_down(seat.clone(), truth.track.length() - 25.0, offset, 0.0);
        let [first, fifth, sixth] = [1, 5, 6].map(|laps| {
            race.run_until(400.0, |race| race.entrants[0].timing.laps.len() == laps);
            race.entrants[0].vehicle.damage
        });
        first_laps += first;
        last_laps += sixth - fifth;
    }
    assert!(first_laps > 150.0 && last_laps < 0.7 * first_laps, "{first_laps}, then {last_laps}");
}
