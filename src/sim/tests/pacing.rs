//! Keeping to a set lap, and to another driver's pace; and doing so with a character.

use super::*;
use crate::driver::{Notebook, Tuning};

/// Drivers for a short track, which share their preparation with the first, at full pace.
struct Stable {
    briefing: Briefing,
    notebook: Notebook,
    best: Driver,
}

impl Stable {
    fn new(laps: u32) -> Stable {
        let briefing = briefing(&fixtures::track("g-track-1"), laps);
        Stable {
            best: fixtures::driver(&briefing),
            notebook: fixtures::notebook(&briefing),
            briefing,
        }
    }

    fn seat(&self, tune: impl FnOnce(&mut Tuning)) -> Seat {
        let mut briefing = self.briefing.clone();
        tune(&mut briefing.tuning);
        Seat { driver: Driver::sharing(briefing, &self.notebook).unwrap(), overruled: None }
    }

    fn alone(&self, seat: Seat) -> Entrant<Seat> {
        grid(&self.briefing, [seat]).finish().clone()
    }

    fn best_lap(&self) -> f64 {
        self.alone(Seat { driver: self.best.clone(), overruled: None }).timing.best_lap().unwrap()
    }

    /// A race in which the second car matches the first, whose way of being slow is another than its own.
    fn duel(&self, margin: f32) -> Race<Seat> {
        let mut ours = self.seat(|it| (it.rival, it.driver.margin) = (Some("it".into()), margin));
        ours.driver.match_with(0);
        grid(&self.briefing, [self.seat(|it| it.driver.pace = 0.6), ours])
    }
}

fn lap(race: &Race<Seat>, car: usize, index: usize) -> f64 {
    race.entrants[car].timing.laps[index].seconds
}

#[test]
fn it_laps_in_the_time_that_it_is_set_but_never_beats_its_best() {
    let stable = Stable::new(3);
    let best_of = |seat| stable.alone(seat).timing.best_lap().unwrap();
    let best = stable.best_lap();
    let cases =
        [(0.0, 0.02, 1.02 * best), (0.0, 0.25, 1.25 * best), (45.0, 0.0, 45.0), (10.0, 0.0, best)];
    for (lap_time, slower, wanted) in cases {
        let lap =
            best_of(stable.seat(|it| (it.driver.lap_time, it.driver.slower) = (lap_time, slower)));
        assert!((lap - wanted).abs() < 0.005 * best, "{lap} for {wanted}");
    }
}

#[test]
fn it_stays_with_a_driver_who_quickens_and_drops_back_by_its_margin() {
    let stable = Stable::new(5);
    for margin in [0.0, 0.04] {
        let mut race = stable.duel(margin);
        race.run_until(200.0, |race| race.entrants[0].timing.lap() == 3);
        race.entrants[0].pilot = stable.seat(|it| it.driver.pace = 0.75);
        race.run();
        let [rival, ours] = [0, 1].map(|car| race.entrants[car].timing.total_time());
        assert!(lap(&race, 0, 3) < 0.96 * lap(&race, 0, 1));
        assert!((ours - rival * f64::from(1.0 + margin)).abs() < 3.0, "{ours} and {rival}");
    }
}

#[test]
fn it_neither_waits_for_a_driver_who_stops_nor_learns_from_that() {
    let mut race = Stable::new(5).duel(0.0);
    race.run_until(200.0, |race| race.entrants[0].timing.lap() == 3);
    race.entrants[0].pilot.overruled = Some(Controls::PARKED);
    let until = race.time() + 15.0;
    race.run_until(16.0, |race| race.time() > until);
    race.entrants[0].pilot.overruled = None;
    race.run_until(200.0, |race| race.entrants[1].timing.outcome.is_some());
    let usual = lap(&race, 0, 1);
    for index in [3, 4] {
        assert!(
            (lap(&race, 1, index) / usual - 1.0).abs() < 0.02,
            "{} for {usual}",
            lap(&race, 1, index)
        );
    }
}

#[test]
fn a_lap_of_four_times_its_best_is_kept_and_one_that_is_out_of_reach_is_told_of() {
    let stable = Stable::new(3);
    let wanted = 4.0 * stable.best_lap();
    let seat = stable.seat(|it| it.driver.lap_time = wanted as f32);
    assert_eq!(seat.driver.pace_warning(), None);
    let lap = stable.alone(seat).timing.laps[1].seconds;
    assert!((lap / wanted - 1.0).abs() < 0.01, "{lap} for {wanted}");
    let warning = stable.seat(|it| it.driver.lap_time = 1000.0).driver.pace_warning();
    assert!(warning.unwrap().contains("as slowly as 1000 s"));
}

#[test]
fn a_driver_that_is_a_quarter_slower_is_at_full_throttle_for_a_third_of_jarama() {
    let mut briefing = fixtures::speed_dreams("jarama", "sc-cavallo-360", 3);
    briefing.tuning.driver.slower = 0.25;
    let mut race = grid(&briefing, [seat(&briefing)]);
    race.run_until(300.0, |race| race.entrants[0].timing.lap() == 2);
    let (mut ticks, mut flat_out) = (0, 0);
    while !race.is_over() && race.entrants[0].timing.lap() == 2 {
        race.tick();
        ticks += 1;
        flat_out += usize::from(race.entrants[0].controls.throttle > 0.99);
    }
    assert!(3 * flat_out > ticks, "{flat_out} of {ticks}");
}

#[test]
fn a_slower_driver_keeps_its_lap_on_a_steep_bank() {
    let track = fixtures::odd_track("traps/steep-bank");
    let mut briefing = Briefing { track, ..fixtures::speed_dreams("jarama", "sc-cavallo-360", 4) };
    briefing.tuning.driver.lap_time = 21.0;
    let mut race = grid(&briefing, [seat(&briefing)]);
    let vehicle = &mut race.entrants[0].vehicle;
    // The bank bears the whole turn at 29 m/s, and this lap takes 35.
    vehicle.put(&briefing.track, vehicle.place(), 0.0, 29.0);
    let lap = race.finish().timing.laps[3].seconds;
    assert!((lap / 21.0 - 1.0).abs() < 0.02, "{lap}");
}

#[test]
fn it_matches_a_beginner_and_drives_the_remembered_pace_when_alone() {
    let stable = Stable::new(3);
    let beginners_lap = 3.0 * stable.best_lap();
    let mut ours = stable.seat(|it| it.rival = Some("it".into()));
    ours.driver.match_with(0);
    let beginner = stable.seat(|it| it.driver.lap_time = beginners_lap as f32);
    let mut race = grid(&stable.briefing, [beginner, ours]);
    race.run();
    // It may still be letting the beginner catch up, by 5 % at most.
    assert!((0.97..1.08).contains(&(lap(&race, 1, 2) / beginners_lap)), "{}", lap(&race, 1, 2));

    let pace = race.entrants[1].pilot.driver.matched_pace();
    let qualifier = stable.seat(|it| (it.rival, it.remembered_pace) = (Some("it".into()), pace));
    let [theirs, ours] = [&race.entrants[0], &stable.alone(qualifier)]
        .map(|entrant| entrant.timing.best_lap().unwrap());
    assert!((ours / theirs - 1.0).abs() < 0.02, "{ours} for {theirs}");
}

#[test]
fn in_another_class_it_matches_how_far_the_rival_is_from_the_best() {
    let stable = Stable::new(4);
    let mut road_car = Briefing { car: fixtures::car("p406"), ..stable.briefing.clone() };
    road_car.tuning.driver.slower = 0.3;
    let rival = Driver::sharing(road_car.clone(), &stable.notebook).unwrap();
    let mut ours = stable.seat(|it| it.rival = Some("it".into()));
    ours.driver.match_with(1);
    ours.driver.match_class(&road_car.car).unwrap();
    let mut race = grid(&stable.briefing, [ours, Seat { driver: rival, overruled: None }]);
    // Lapping the rival may cost it one of the two.
    race.finish();
    let pace = lap(&race, 0, 2).min(lap(&race, 0, 3)) / stable.best_lap();
    assert!((pace - 1.3).abs() < 0.04, "{pace}");
    assert!((race.entrants[0].pilot.driver.matched_pace().unwrap() - 1.3).abs() < 0.02);
}

fn moody(tuning: &mut Tuning, seed: u64) {
    tuning.driver.slower = 0.1;
    (tuning.character.lap_scatter, tuning.character.form_scatter) = (0.01, 0.01);
    tuning.take_seed(seed, 0);
}

#[test]
fn a_characters_race_comes_of_its_seed_and_without_a_share_it_is_exact() {
    let stable = Stable::new(3);
    let time = |tune: &dyn Fn(&mut Tuning)| stable.alone(stable.seat(tune)).timing.total_time();
    let first = time(&|it| moody(it, 1));
    assert_eq!(first, time(&|it| moody(it, 1)));
    assert_ne!(first, time(&|it| moody(it, 2)));
    let without_share = time(&|it| {
        moody(it, 1);
        it.driver.character = 0.0;
    });
    assert_eq!(without_share, time(&|it| it.driver.slower = 0.1));
}

#[test]
fn mistakes_take_it_wide_but_never_into_a_wall_and_leave_its_mean_pace() {
    let stable = Stable::new(4);
    let point =
        |race: &Race<Seat>| race.track.distance(race.entrants[0].vehicle.place()) as usize / 2;
    let mut usual = vec![0.0; stable.briefing.track.length() as usize / 2 + 1];
    let mut usual_speeds = usual.clone();
    let mut exact = grid(&stable.briefing, [stable.seat(|it| it.driver.slower = 0.1)]);
    while !exact.is_over() {
        exact.tick();
        usual[point(&exact)] = exact.entrants[0].vehicle.place().offset;
        usual_speeds[point(&exact)] = exact.entrants[0].vehicle.velocity().length();
    }

    let (mut laps, mut widest, mut slowest) = (Vec::new(), 0f32, 1f32);
    for seed in 0..8 {
        let erring = stable.seat(|it| {
            (it.driver.slower, it.character.mistakes) = (0.1, 15.0);
            it.take_seed(seed, 0);
        });
        let mut race = grid(&stable.briefing, [erring]);
        race.run_until(100.0, |race| race.entrants[0].timing.lap() == 2);
        while !race.is_over() {
            race.tick();
            let entrant = &race.entrants[0];
            widest = widest.max((entrant.vehicle.place().offset - usual[point(&race)]).abs());
            slowest = slowest.min(entrant.vehicle.velocity().length() / usual_speeds[point(&race)]);
            assert!(!entrant.pilot.driver.is_recovering() && !entrant.timing.touched_wall);
        }
        laps.extend((1..4).map(|index| lap(&race, 0, index)));
    }
    assert!(widest > 1.0, "{widest}");
    // It scrubs off a tenth, and is then late on the throttle for a second, which may cost as much.
    assert!(slowest > 0.8, "{slowest}");
    let pace = laps.iter().sum::<f64>() / laps.len() as f64 / stable.best_lap();
    assert!((pace - 1.1).abs() < 0.012, "{pace}");
}
