//! The driver alone on the track: plan, setup, control and learning together.

use std::sync::Arc;

use glam::Vec2;
use proptest::prelude::*;

use super::odds::{median, most_events};
use crate::car::Adjustment::{Angle, Ratio};
use crate::car::Component::{Gear, Wing};
use crate::car::{Conditions, Controls, End, Level, Setting};
use crate::driver::{Briefing, Driver, Notebook, Tuning};
use crate::fixtures::{self, briefing, solo_race};
use crate::race::{OtherCar, Standing, View};
use crate::sim::{Outcome, Race, Timing};

/// The share of laps that hit a barrier or cut a corner. It is that of the worst of TORCS's cars, the
/// single-seater, over 30 km of each track in the game.
const MARRED: f64 = 0.01;

/// Races alone, and asserts that the car takes the flag.
pub fn finish(briefing: &Briefing, driver: Driver) -> Timing {
    let mut race = fixtures::alone(briefing, driver);
    race.run();
    let timing = race.entrants.remove(0).timing;
    let (car, track) = (&briefing.car.name, briefing.track.name());
    assert_eq!(timing.outcome, Some(Outcome::Finished), "{car} on {track}");
    timing
}

pub fn race(briefing: Briefing) -> Timing {
    finish(&briefing, Driver::new(briefing.clone()).unwrap())
}

/// Whether the game counts it or not, so that one brush with a barrier decides nothing.
pub fn quickest_lap(timing: &Timing) -> f64 {
    timing.laps.iter().map(|lap| lap.seconds).fold(f64::INFINITY, f64::min)
}

/// Asserts that no more laps were marred than chance explains.
#[track_caller]
pub fn assert_clean(races: &[Timing]) {
    let laps: usize = races.iter().map(|it| it.laps.len()).sum();
    let marred_in = |race: &Timing| {
        let marred = race.laps.iter().filter(|lap| !lap.is_clean).count() as u32;
        // A pit wall mars no lap by the rules, but it does here.
        if race.touched_wall { marred.max(1) } else { marred }
    };
    let marred: Vec<u32> = races.iter().map(marred_in).collect();
    assert!(marred.iter().sum::<u32>() <= most_events(MARRED * laps as f64), "{marred:?}");
}

#[test]
fn it_laps_the_recorded_tracks_cleanly() {
    assert_eq!(fixtures::ON_EVERY_TRACK.len(), 38);
    let each = fixtures::ON_EVERY_TRACK.iter();
    assert_clean(
        &each.map(|(briefing, driver)| finish(briefing, driver.clone())).collect::<Vec<_>>(),
    );
}

#[test]
fn it_laps_cleanly_in_every_car_on_tyres_that_peak() {
    let (track, conditions) = (fixtures::track("mixed-1"), Conditions::torcs(Level::Pro));
    let in_car = |car| race(Briefing { conditions, ..briefing(&track, car, 2) });
    assert_clean(&fixtures::cars().into_iter().map(in_car).collect::<Vec<_>>());
}

#[test]
fn a_stiff_car_keeps_off_the_kerbs_that_would_spin_it() {
    // In TORCS, kerbs that were taken at over 70 m/s spun it into a wall on each of these.
    let on = |track| race(briefing(&fixtures::track(track), fixtures::car("car1-ow1"), 8));
    assert_clean(&["g-track-2", "street-1", "wheel-2"].map(on));
}

#[test]
fn it_beats_the_stock_robots_by_a_tenth() {
    // Their best laps in TORCS 1.3.7, as `unstuck bench pace` measures them.
    let ratios =
        [("aalborg", 76.29), ("dirt-4", 77.26), ("michigan", 36.34)].map(|(track, stock)| {
            quickest_lap(&race(briefing(&fixtures::track(track), fixtures::car("car1-trb1"), 3)))
                / stock
        });
    assert!(median(ratios) < 0.9 && ratios.iter().all(|&it| it < 1.0), "{ratios:?}");
}

#[test]
fn a_lower_pace_is_slower_and_as_clean() {
    let races = [1.0, 0.9, 0.5].map(|pace| {
        let mut briefing = briefing(&fixtures::track("g-track-3"), fixtures::car("car1-trb1"), 3);
        briefing.tuning.driver.pace = pace;
        race(briefing)
    });
    assert_clean(&races);
    let laps = races.each_ref().map(quickest_lap);
    assert!(laps[1] > 1.02 * laps[0] && laps[2] > 1.2 * laps[1], "{laps:?}");
}

#[test]
fn the_same_race_gives_the_same_result() {
    let [first, second] =
        [(); 2].map(|()| race(briefing(&fixtures::track("dirt-1"), fixtures::car("buggy"), 2)));
    assert_eq!(first.laps, second.laps);
}

#[test]
fn every_setup_is_fair() {
    let track = fixtures::track("e-track-5");
    for car in fixtures::cars() {
        let driver = Driver::new(briefing(&track, car.clone(), 3)).unwrap();
        assert!(driver.setup().iter().count() > 10, "{}", car.name);
        for (setting, value) in driver.setup().iter() {
            assert!(
                car.range_of(setting).unwrap().contains(&value),
                "{}: {setting:?} = {value}",
                car.name
            );
        }
    }
}

#[test]
fn the_setup_suits_the_track_but_a_users_value_stays() {
    const REAR_WING: Setting = Setting(Wing(End::Rear), Angle);
    let car = fixtures::car("car1-trb1");
    let setup = |track: &str, wing: Option<f32>| {
        let mut briefing = briefing(&fixtures::track(track), car.clone(), 3);
        wing.and_then(|angle| briefing.tuning.setup.set(&car, REAR_WING, angle));
        Driver::new(briefing).unwrap().setup().clone()
    };
    let (oval, dirt) = (setup("d-speedway", None), setup("dirt-3", None));
    for setting in [REAR_WING, Setting(Gear(6), Ratio)] {
        assert!(oval.get(setting).unwrap() < dirt.get(setting).unwrap(), "{setting:?}");
    }
    assert_eq!(setup("d-speedway", Some(0.3)).get(REAR_WING), Some(0.3));
}

#[test]
fn a_car_without_gears_is_refused_with_the_cause() {
    let mut car = fixtures::car("p406");
    car.numbers.retain(|path, _| !path.starts_with("Gearbox"));
    let cause = Driver::new(briefing(&fixtures::track("dirt-1"), car, 1)).unwrap_err();
    assert!(cause.contains("p406") && cause.contains("gear"), "{cause}");
}

#[test]
fn stretches_with_grip_to_spare_get_faster_from_lap_to_lap() {
    // A corner that is driven with half of the grip is calm, so every one gains 2 % in grip, or 1 % in
    // speed. Corners make up about half of these laps.
    let gains = ["mixed-1", "e-track-5", "dirt-1"].map(|track| {
        let mut briefing = briefing(&fixtures::track(track), fixtures::car("car1-trb1"), 5);
        briefing.tuning.driver.pace = 0.5;
        let laps = race(briefing).laps;
        1.0 - laps[4].seconds / laps[1].seconds
    });
    assert!(median(gains) > 0.003, "{gains:?}");
}

#[test]
fn an_ordinary_tick_allocates_nothing() {
    let mut race = solo_race(briefing(&fixtures::track("dirt-1"), fixtures::car("car1-trb1"), 2));
    race.tick();
    while !race.is_over() {
        assert_eq!(
            allocation_counter::measure(|| race.ask_pilots()).count_total,
            0,
            "at {} s",
            race.time()
        );
        race.move_cars();
    }
}

#[test]
fn drivers_that_share_a_notebook_drive_as_if_each_had_planned_alone() {
    let notebook = Notebook::default();
    let mut briefing = briefing(&fixtures::track("e-track-5"), fixtures::car("car1-trb1"), 1);
    let _quicker = Driver::sharing(briefing.clone(), &notebook).unwrap();
    briefing.tuning.driver.pace = 0.9;
    let mut alone = None;
    let by_itself = allocation_counter::measure(|| alone = Some(solo_race(briefing.clone())));
    let (mut alone, mut shared) = (alone.clone().unwrap(), alone.unwrap());
    let with_help = allocation_counter::measure(|| {
        shared.entrants[0].pilot = Driver::sharing(briefing, &notebook).unwrap();
    });
    assert!(with_help.bytes_total < by_itself.bytes_total / 10);
    [&mut alone, &mut shared].into_iter().for_each(|race| race.run());
    assert_eq!(alone.entrants[0].timing.laps, shared.entrants[0].timing.laps);
}

#[test]
fn no_lap_beats_the_ideal_however_it_is_tuned() {
    for track in ["e-track-5", "g-track-3", "michigan"] {
        let mut briefing = briefing(&fixtures::track(track), fixtures::car("car1-trb1"), 2);
        let ideal = Driver::new(briefing.clone()).unwrap().gap().ideal;
        let Tuning { line, control, learning, .. } = &mut briefing.tuning;
        (line.wall_margin, line.edge_margin, line.cutting_margin) = (0.3, 0.0, 0.15);
        (control.most_slip, learning.boldness) = (0.3, 1.05);
        let best = race(briefing).best_lap();
        assert!(best.is_none_or(|it| it > ideal.into()), "{track}");
    }
}

/// Sets one of the numbers that a driver is handed.
fn spoil(view: &mut View, other: &mut OtherCar, which: usize, value: f32) {
    let car = &mut view.car;
    let [wheel, ..] = &mut car.wheels;
    let numbers = [
        &mut view.dt,
        &mut view.standing.raced,
        &mut car.pose.position.x,
        &mut car.pose.heading,
        &mut car.distance,
        &mut car.velocity.x,
        &mut car.velocity.y,
        &mut car.yaw_rate,
        &mut car.engine_speed,
        &mut car.fuel,
        &mut car.damage,
        &mut wheel.spin,
        &mut wheel.load,
        &mut wheel.condition,
        &mut wheel.tread,
        &mut other.pose.position.y,
        &mut other.pose.heading,
        &mut other.velocity.x,
        &mut other.size.x,
        &mut other.distance,
        &mut other.offset,
    ];
    match numbers.into_iter().nth(which) {
        Some(number) => *number = value,
        None => view.time = value.into(),
    }
}

fn metres_until(race: &mut Race<Driver>, time: f64) -> f32 {
    let mut driven = 0.0;
    while race.time() < time {
        let before = race.track.distance(race.entrants[0].vehicle.place());
        race.tick();
        driven += race.track.gap(before, race.track.distance(race.entrants[0].vehicle.place()));
    }
    driven
}

#[test]
fn after_nonsense_teleports_and_time_running_backwards_it_drives_on() {
    let mut racing = solo_race(briefing(&fixtures::track("dirt-1"), fixtures::car("car1-trb1"), 2));
    while racing.time() < 8.0 {
        racing.tick();
    }
    let odd = prop_oneof![
        prop::sample::select(vec![f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 0.0]),
        -2e3f32..2e3
    ];
    let ticks = prop::collection::vec((0..24usize, odd, 0..70usize), 1..30);
    let shares = std::cell::RefCell::new(Vec::new());
    proptest!(ProptestConfig { cases: 100, ..fixtures::seeded() }, |(ticks in ticks, landing in 0f32..1000.0)| {
        let mut race = racing.clone();
        let (time, track, entrant) = (race.time(), Arc::clone(&race.track), &mut race.entrants[0]);
        let car = entrant.vehicle.state(&track);
        for (which, value, id) in ticks {
            // A car that is just ahead in some ticks and gone in others.
            let pose = car.pose.advanced(8.0, 0.0);
            let mut other = OtherCar { id, pose, size: Vec2::new(4.5, 2.0), distance: car.distance + 8.0, ..OtherCar::default() };
            let mut view = View { time, dt: 0.02, car, standing: Standing { lap: 1, ..Standing::default() }, others: &[] };
            spoil(&mut view, &mut other, which, value);
            let controls: Controls = entrant.pilot.drive(&View { others: &[other][..id % 2], ..view });
            prop_assert_eq!(controls, controls.limited());
            prop_assert!((-1..=6).contains(&controls.gear));
        }
        entrant.vehicle.put(&track, track.place(landing, 0.0), 0.0, 0.0);
        let driven = metres_until(&mut race, time + 20.0);
        // A driver that saw no nonsense is the measure: nothing of it may linger in the plan.
        let mut sane = racing.clone();
        sane.entrants[0].vehicle.put(&track, track.place(landing, 0.0), 0.0, 0.0);
        let usual = metres_until(&mut sane, time + 20.0);
        shares.borrow_mut().push(f64::from(driven / usual));
        prop_assert!(driven > 100.0, "{driven} m in 20 s, not {usual}");
    });
    // Either car may meet a mishap by chance, in about one such run of a hundred.
    let slowed = shares.borrow().iter().filter(|&&share| share < 0.9).count();
    assert!(slowed as u32 <= most_events(1.0), "{shares:?}");
}
