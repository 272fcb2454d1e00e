//! The driver alone in Speed Dreams' physics, in cars that differ.

use std::sync::Arc;

use super::odds::median;
use super::solo::{assert_clean, quickest_lap, race};
use super::{grid, seat};
use crate::car::{Figure, Level, Weather};
use crate::driver::{Briefing, Driver};
use crate::fixtures::{self, speed_dreams};
use crate::race::Rain;
use crate::sim::{Outcome, Race};

const CARS: [&str; 5] =
    ["sc-cavallo-360", "mpa12-murasama", "mpa1-furia", "rs1-citrus-cs4", "mp10-tuxkart"];

#[test]
fn it_laps_cleanly_in_every_recorded_car() {
    assert_clean(&CARS.map(|car| race(speed_dreams("jarama", car, 2))));
}

#[test]
fn it_beats_the_games_best_robots() {
    // Their best laps in the game, as `unstuck bench pace` measures them.
    for (track, stock_lap) in [("jarama", 97.04), ("espie", 97.93)] {
        let lap = quickest_lap(&race(speed_dreams(track, "sc-cavallo-360", 3)));
        assert!(lap < 0.97 * stock_lap, "{track}: {lap}");
    }
}

#[test]
fn no_plan_throws_away_the_cars_speed() {
    const TRACKS: [&str; 5] = ["espie", "jarama", "melvurn", "petit", "tennessee"];
    let mut dice = fastrand::Rng::with_seed(1);
    let mut draw = |names: [&'static str; 5]| names[dice.u32(..5) as usize];
    // A kart chatters on an oval's banking at any speed, which no cure mends.
    let mut pairs = vec![("tennessee", "mp10-tuxkart")];
    pairs.extend((0..2).map(|_| (draw(TRACKS), draw(CARS))));
    let ratio = |&(track, car): &(&str, &str)| {
        let gap = Driver::new(speed_dreams(track, car, 3)).unwrap().gap();
        f64::from(gap.driven / gap.ideal)
    };
    let ratios: Vec<f64> = pairs.iter().map(ratio).collect();
    // `bench pace --sweep` holds all pairs to 12 %. Twice that is no chance.
    assert!(ratios.iter().all(|&it| it < 1.24), "{ratios:?} for {pairs:?}");
    assert!(median(ratios.clone()) < 1.12, "{ratios:?} for {pairs:?}");
}

#[test]
fn it_laps_cleanly_in_heavy_rain() {
    let in_rain = |car: &str| {
        let mut briefing = speed_dreams("espie", car, 3);
        briefing.track = Arc::new(Rain::Heavy.soak(&briefing.track).unwrap());
        briefing.conditions.weather = Weather { rain: 1.0, air_temperature: 15.0 };
        race(briefing)
    };
    assert_clean(&[CARS[0], CARS[1]].map(in_rain));
}

#[test]
fn a_kart_keeps_off_the_walls_of_a_tight_track() {
    let track = Arc::new(fixtures::read(&fixtures::data("odd/recorded/kart-hairpins.json.gz")));
    assert_clean(&[race(Briefing { track, ..speed_dreams("jarama", "mp10-tuxkart", 8) })]);
}

#[test]
fn a_car_that_slides_off_a_steep_bank_gains_speed_below_it() {
    let track = fixtures::odd_track("traps/steep-bank");
    let seconds = ["sc-cavallo-360", "mpa1-furia", "mpa12-murasama"].map(|car| {
        let briefing = Briefing { track: track.clone(), ..speed_dreams("jarama", car, 2) };
        let mut race = grid(&briefing, []);
        // In the middle of the verge at its foot.
        race.set_down(seat(&briefing), -25.0, 9.5, 0.0);
        race.run_until(f64::INFINITY, Race::is_over);
        race.time()
    });
    assert!(median(seconds) < 90.0, "{seconds:?}");
}

#[test]
fn a_grid_moves_off_on_a_steep_bank() {
    let track = fixtures::odd_track("traps/steep-bank");
    let briefing = Briefing { track, ..speed_dreams("jarama", "sc-cavallo-360", 2) };
    let mut race = grid(&briefing, vec![seat(&briefing); 10]);
    race.run_to(8.0);
    // At √(g·R·tan 35°) the bank carries a car by itself. Half of that is well under way.
    let speeds = race.entrants.iter().map(|it| f64::from(it.vehicle.velocity().length()));
    assert!(median(speeds) > 0.5 * (9.81 * 120.0 * 0.7f64).sqrt());
}

#[test]
fn a_handicap_lengthens_the_lap_by_its_share() {
    let handicaps = [0.0, 0.042, 0.42];
    let races = handicaps.map(|handicap| {
        let mut briefing = speed_dreams("espie", "sc-cavallo-360", 3);
        briefing.tuning.handicap = handicap;
        race(briefing)
    });
    assert_clean(&races);
    for (timing, handicap) in races.iter().zip(handicaps).skip(1) {
        let slower = quickest_lap(timing) / quickest_lap(&races[0]) - 1.0;
        assert!((slower / f64::from(handicap) - 1.0).abs() < 0.25, "{slower} for {handicap}");
    }
}

#[test]
fn a_car_that_makes_no_sense_is_driven_carefully() {
    let mut briefing = speed_dreams("espie", "sc-cavallo-360", 1);
    let real = crate::physics::spec(&briefing.car, briefing.conditions).unwrap();
    let nothing = Figure { value: 0.0, min: 0.0, max: 0.0 };
    briefing.car.numbers.insert("Steer/steer lock".to_owned(), nothing);
    let cause = Driver::new(briefing.clone()).unwrap_err();
    assert!(cause.contains("steer"), "{cause}");
    let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
    race.enter(Driver::careful(briefing).unwrap(), Arc::new(real));
    race.run();
    let timing = &race.entrants[0].timing;
    assert_eq!((timing.outcome, timing.touched_wall), (Some(Outcome::Finished), false));
}

#[test]
fn a_cut_corner_voids_a_lap_only_at_pro() {
    let mut briefing = speed_dreams("espie", "sc-cavallo-360", 1);
    let (line, learning) = (&mut briefing.tuning.line, &mut briefing.tuning.learning);
    (line.edge_margin, line.cutting_margin, learning.least_cutting_gap) = (-3.0, -1.5, -2.0);
    let driver = Driver::new(briefing.clone()).unwrap();
    for level in [Level::SemiPro, Level::Pro] {
        let mut spec = (*driver.spec()).clone();
        spec.conditions.level = level;
        let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
        race.enter(driver.clone(), Arc::new(spec));
        race.run();
        let lap = race.entrants[0].timing.laps[0];
        assert_eq!((lap.is_clean, lap.is_valid), (false, level != Level::Pro));
    }
}
