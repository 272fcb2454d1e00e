//! Getting to the flag of a long race in Speed Dreams: the engine's heat, compounds and time.

use super::*;
use crate::car::{Adjustment, Component, Figure, Setting};
use crate::driver::Mode;

/// A car that its makers rated for cooler water, so that a few laps show what a long race would.
fn running_hot(laps: u32) -> Briefing {
    let mut briefing = fixtures::speed_dreams("espie", "sc-cavallo-360", laps);
    let rated = Figure { value: 46.0, min: 46.0, max: 46.0 };
    briefing.car.numbers.insert("Engine/max temperature water".to_owned(), rated);
    briefing.conditions.weather.air_temperature = 35.0;
    briefing
}

#[test]
fn it_spares_an_engine_that_would_not_last() {
    let briefing = running_hot(8);
    let mut race = grid(&briefing, [seat(&briefing)]);
    let mut heedless = grid(&briefing, []);
    let unaware =
        Briefing { car: fixtures::speed_dreams("espie", "sc-cavallo-360", 1).car, ..briefing };
    heedless.enter(seat(&unaware), race.entrants[0].pilot.driver.spec());
    heedless.run();
    assert_eq!(heedless.entrants[0].timing.outcome, Some(Outcome::Wrecked));
    race.finish();
}

#[test]
fn it_leaves_a_dead_car_alone() {
    let briefing = running_hot(8);
    let mut race = grid(&briefing, [seat(&briefing)]);
    let Entrant { pilot, vehicle, .. } = &mut race.entrants[0];
    let mut car = vehicle.state(&briefing.track);
    car.engine_temperature = 53.0;
    for tick in 0..1000 {
        let view = View {
            time: 0.02 * f64::from(tick),
            dt: 0.02,
            car,
            standing: Default::default(),
            others: &[],
        };
        assert_eq!((pilot.drive(&view), pilot.driver.mode()), (Controls::PARKED, Mode::Halt));
    }
}

#[test]
fn it_takes_soft_tyres_for_a_sprint_and_rain_tyres_in_the_rain() {
    // The game numbers them from 1: soft, medium, hard, wet and extreme wet.
    let compound = |rain: f32| {
        let mut briefing = fixtures::speed_dreams("tennessee", "mpa12-murasama", 5);
        briefing.conditions.weather.rain = rain;
        let setup = Driver::new(briefing).unwrap().setup().clone();
        setup.get(Setting(Component::Tyres, Adjustment::Compound)).unwrap()
    };
    assert_eq!(compound(0.0), 1.0);
    assert!(compound(1.0) >= 4.0, "{}", compound(1.0));
}

#[test]
fn it_has_fuel_for_the_laps_that_follow_the_time() {
    let mut briefing = fixtures::speed_dreams("espie", "sc-cavallo-360", 3);
    briefing.event.duration = Some(200.0);
    let mut race = grid(&briefing, [seat(&briefing)]);
    let Entrant { timing, pits, .. } = race.finish();
    assert_eq!((timing.laps.len(), pits.stops.len()), (3 + 3, 0));
}

#[test]
fn it_changes_tyres_that_would_not_last_and_no_others() {
    let race = |laps: u32| {
        let mut briefing = fixtures::speed_dreams("espie", "mpa12-murasama", laps);
        // A set then lasts about eight laps.
        let wear = Figure { value: 20.0, min: 20.0, max: 20.0 };
        for wheel in (0..4).map(Component::Wheel) {
            briefing.car.numbers.insert(format!("{}/wear", wheel.section()), wear);
        }
        let (mut race, mut least_tread) = (grid(&briefing, [seat(&briefing)]), 1.0);
        while !race.is_over() {
            race.tick();
            let wheels = race.entrants[0].vehicle.state(&briefing.track).wheels;
            least_tread = wheels.iter().map(|wheel| wheel.tread).fold(least_tread, f32::min);
        }
        let changes: Vec<_> = race.finish().pits.stops.iter().map(|stop| stop.new_tyres).collect();
        (changes, least_tread)
    };
    assert!(race(4).0.is_empty());
    let (changes, least_tread) = race(10);
    assert_eq!(changes, [true]);
    assert!((0.1..0.6).contains(&least_tread), "{least_tread}");
}
