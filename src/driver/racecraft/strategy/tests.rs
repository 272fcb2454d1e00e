//! Tyres, which do not wear in the offline model: the tests say what the gauges show.

use super::*;
use crate::car::{CarState, Figure};
use crate::driver::{Standing, View};
use crate::fixtures;

const BOX: Option<Opportunity> = Some(Opportunity { distance: 600.0, loss: 15.0 });

/// Grip, grip in the wet and wear of the five compounds.
fn briefing(laps: u32, rain: f32) -> Briefing {
    let compounds = [
        ("Soft", [1.7, 1.2, 3.0]),
        ("Medium", [1.6, 1.2, 2.0]),
        ("Hard", [1.5, 1.2, 1.0]),
        ("Wet", [1.4, 1.48, 2.0]),
        ("Extreme Wet", [1.3, 1.5, 2.0]),
    ];
    let mut car = fixtures::car("car1-trb1");
    car.texts.insert("Features/tire compounds".into(), "yes".into());
    car.numbers.insert("Tires Set/compound set".into(), Figure { value: 2.0, min: 1.0, max: 5.0 });
    for (name, figures) in compounds {
        for (key, value) in ["mu", "mu wet", "wear"].into_iter().zip(figures) {
            let path = format!("Rear Left Wheel/Compounds/{name}/{key}");
            car.numbers.insert(path, Figure { value, min: value, max: value });
        }
    }
    let mut briefing = fixtures::briefing(&fixtures::track("g-track-1"), car, laps);
    briefing.conditions.rain = rain;
    briefing
}

/// The lap on which it first stops, and what for, if one tyre loses `wear` in each lap.
fn first_stop(laps: u32, wear: f32) -> Option<(u32, Service)> {
    let briefing = briefing(laps, 0.0);
    let plan = Plan::new(&briefing).unwrap();
    let mut strategy = Strategy::new(&briefing, &plan);
    (1..=laps).find_map(|lap| {
        let done = (lap - 1) as f32;
        let mut car = CarState { fuel: 90.0 - done * plan.fuel_per_lap, ..CarState::default() };
        car.wheels[2].tread = 1.0 - done * wear;
        let raced = done * briefing.track.length();
        let standing = Standing { lap, laps_left: laps - lap, raced, ..Standing::default() };
        let view = View { time: f64::from(40.0 * done), dt: 0.02, car, standing, others: &[] };
        let now = plan.situation(&view, &briefing);
        // Only the tyres are to be measured, not the jump from lap to lap.
        strategy.last = None;
        strategy.observe(&now);
        strategy.errand(&now, BOX, 900.0).map(|_| (lap, strategy.service(&now)))
    })
}

#[test]
fn it_changes_tyres_as_late_as_is_safe_and_fits_the_best_that_last() {
    assert_eq!(first_stop(16, 0.05), None);
    let (lap, short_stint) = first_stop(24, 0.05).unwrap();
    assert_eq!((lap, short_stint.new_tyres, short_stint.compound), (17, true, Some(1)));
    assert_eq!(first_stop(40, 0.05).unwrap().1.compound, Some(3));
}

#[test]
fn it_starts_on_tyres_that_suit_the_distance_and_the_rain() {
    let starts = [(5, 0.0), (100, 0.0), (5, 0.67), (100, 1.0)];
    let compounds = starts.map(|(laps, rain)| starting_compound(&briefing(laps, rain)));
    assert_eq!(compounds, [1, 2, 4, 5].map(Some));
}
