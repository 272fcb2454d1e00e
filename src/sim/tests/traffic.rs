//! Racing among other cars.

use super::*;
use crate::race::EventKind;

#[track_caller]
fn assert_no_contact(race: &Race<Seat>) {
    let touched = race.entrants.iter().filter(|entrant| entrant.timing.touched_car).count();
    assert_eq!(touched, 0, "cars touched on {}", race.track.name());
}

/// A driver that sees the others, or one that drives as if it were alone.
enum Mixed {
    Blind(Driver),
    Aware(Driver),
}

impl Pilot for Mixed {
    fn drive(&mut self, view: &View) -> Controls {
        match self {
            Mixed::Blind(driver) => driver.drive(&View { others: &[], ..*view }),
            Mixed::Aware(driver) => driver.drive(view),
        }
    }
}

#[test]
fn it_passes_cars_that_never_look_without_touching_them() {
    for track in ["g-track-1", "aalborg", "e-track-5", "street-1"] {
        let briefing = briefing(&fixtures::track(track), 3);
        let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
        for pace in [0.6, 0.55] {
            let driver = seat_at_pace(&briefing, pace).driver;
            let spec = driver.spec();
            race.enter(Mixed::Blind(driver), spec);
        }
        let driver = seat(&briefing).driver;
        let spec = driver.spec();
        race.enter(Mixed::Aware(driver), spec);
        race.run();
        assert_eq!((race.ranking()[0], race.entrants[2].timing.touched_car), (2, false), "{track}");
    }
}

#[test]
fn a_full_grid_gets_through_the_first_lap_without_a_touch() {
    let briefing = briefing(&fixtures::track("e-track-3"), 1);
    let mut race = grid(&briefing, vec![seat(&briefing); 12]);
    race.run();
    assert_no_contact(&race);
}

#[test]
fn forty_cars_all_finish() {
    let briefing = briefing(&fixtures::track("g-track-2"), 1);
    let seats = [0.8, 0.9, 1.0].map(|pace| seat_at_pace(&briefing, pace));
    let mut race = grid(&briefing, seats.iter().cycle().take(40).cloned());
    race.run();
    assert!(race.entrants.iter().all(|entrant| entrant.timing.outcome == Some(Outcome::Finished)));
    let damage: f32 = race.entrants.iter().map(|entrant| entrant.vehicle.damage).sum();
    assert!(damage < 40.0 * 100.0, "{damage} in all");
}

#[test]
fn it_steers_round_a_spun_car_anywhere_on_the_racing_line() {
    let briefing = briefing(&fixtures::track("g-track-1"), 1);
    let seat = seat(&briefing);
    let mut alone = grid(&briefing, [seat.clone()]);
    let usual = alone.clone().finish().timing.total_time();
    for spot in 1..10 {
        let distance = 200.0 * spot as f32;
        alone.run_until(30.0, |race| (0.0..50.0).contains(&race.past(0, distance)));
        let mut race = grid(&briefing, [seat.clone()]);
        race.set_down(
            parked(&seat),
            distance,
            alone.entrants[0].vehicle.place().offset,
            spot as f32,
        );
        let lost = race.finish().timing.total_time() - usual;
        assert!(lost < 4.0, "it lost {lost} s at {distance} m");
        assert_no_contact(&race);
    }
}

#[test]
fn it_stops_for_a_blocked_road() {
    let briefing = briefing(&fixtures::track("forza"), 1);
    let seat = seat(&briefing);
    let mut race = grid(&briefing, [seat.clone()]);
    for offset in [-4.8, 0.0, 4.8] {
        race.set_down(parked(&seat), 600.0, offset, 1.57);
    }
    race.run_until(20.0, |race| race.past(0, 600.0) > -100.0);
    race.run_until(10.0, |race| race.entrants[0].vehicle.velocity().length() < 2.0);
    assert_no_contact(&race);
}

#[test]
fn it_follows_closely_where_it_cannot_pass() {
    let briefing = briefing(&fixtures::track("b-speedway"), 2);
    let mut race = grid(&briefing, vec![seat(&briefing); 2]);
    race.run();
    let [first, second] = [0, 1].map(|car| race.entrants[car].timing.total_time());
    assert!((first - second).abs() < 1.0, "{first} and {second}");
    assert_no_contact(&race);
}

/// The seconds that a quick and a slow car lose, against driving alone, when the quick one comes up
/// from behind.
fn time_lost(is_lapping: bool, team: Option<u32>, kind: EventKind) -> [f64; 2] {
    let mut briefing = briefing(&fixtures::track("aalborg"), 4);
    briefing.event.kind = kind;
    let seats = [seat(&briefing), seat_at_pace(&briefing, 0.85)];
    // Just past the line a car has nearly a lap to make up on one that is just before it.
    let starts = if is_lapping { [-60.0, 60.0] } else { [-140.0, -20.0] };
    let times = |cars: &[usize]| {
        let mut race = grid(&briefing, []);
        cars.iter()
            .for_each(|&car| race.set_down(seats[car].clone(), starts[car], 0.0, 0.0).team = team);
        race.run_until(400.0, |race| race.entrants.iter().all(|it| it.timing.laps.len() >= 2));
        assert_no_contact(&race);
        let two_laps = |it: &Entrant<Seat>| it.timing.laps[0].seconds + it.timing.laps[1].seconds;
        race.entrants.iter().map(two_laps).collect::<Vec<_>>()
    };
    let together = times(&[0, 1]);
    [0, 1].map(|car| together[car] - times(&[car])[0])
}

#[test]
fn it_lets_a_lapping_car_by_at_little_cost() {
    let lost = time_lost(true, None, EventKind::Race);
    assert!(lost[0] < 2.0 && lost[1] < 3.0, "{lost:?}");
}

#[test]
fn it_does_not_fight_a_quicker_team_mate() {
    let (mates, rivals) =
        (time_lost(false, Some(0), EventKind::Race), time_lost(false, None, EventKind::Race));
    assert!(mates[0] < 2.0 && mates[0] < rivals[0], "{mates:?} against {rivals:?}");
}

#[test]
fn in_qualifying_it_makes_way_for_a_car_on_a_quicker_lap() {
    let lost = time_lost(false, None, EventKind::Qualifying);
    assert!(lost[0] < 2.0, "{lost:?}");
}

#[test]
fn it_keeps_the_lead_from_a_team_mate_that_is_no_quicker() {
    let briefing = briefing(&fixtures::track("aalborg"), 3);
    let mut race = grid(&briefing, []);
    for (pace, distance) in [(1.0, -20.0), (0.98, -80.0)] {
        race.set_down(seat_at_pace(&briefing, pace), distance, 0.0, 0.0).team = Some(0);
    }
    // The leader is held up, so that its team-mate comes up from well behind.
    race.run_until(30.0, |race| race.time() > 15.0);
    race.entrants[0].pilot.overruled =
        Some(Controls { throttle: 0.0, ..race.entrants[0].controls });
    race.run_until(30.0, |race| race.time() > 15.8);
    race.entrants[0].pilot.overruled = None;
    race.run();
    assert_eq!(race.ranking(), [0, 1]);
}
