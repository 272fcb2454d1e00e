//! What has to hold in general among other cars: rates and medians over many short, seeded runs.
//! The rates are the project's bars unless a test says otherwise, and `odds` turns each into a
//! bound for a sample of this size.

use std::f32::consts::FRAC_PI_2;

use super::odds::{fewest_successes, median, most_events};
use super::*;
use crate::geometry::lerp;
use crate::sim::trials::{Crowd, CrowdOutcome, Field, Tally, meet_obstacles};

/// A quick track, an oval, a narrow one and a street.
const TRACKS: [&str; 4] = ["g-track-1", "e-track-5", "aalborg", "street-1"];

/// The cars to pass in a sprint.
const RIVALS: u32 = 4;
/// On each track. With that many, the bounds lie at two to three times the rates.
const SPRINTS: u32 = 12;

fn sprints(errs: bool) -> Tally {
    let mut total = Tally::default();
    for briefing in TRACKS.map(usual) {
        let ours = fixtures::driver(&briefing);
        let field =
            Field::new(&briefing, &fixtures::notebook(&briefing), RIVALS as usize, errs).unwrap();
        total = (1..=SPRINTS).map(|seed| field.sprint(&ours, seed.into())).fold(total, Tally::plus);
    }
    total
}

/// The bars are for the games' robots, which look. These rivals are harder to pass, above all on the
/// narrow track, so the rates in 100 passes are those that `bench passing --rivals 4` finds there.
#[track_caller]
fn assert_rates(total: Tally, touches: f64, ran_into: f64, walls: f64) {
    let most = |in_100_passes: f64| most_events(in_100_passes * f64::from(total.passes) / 100.0);
    assert!(total.touches <= most(touches), "{total:?}");
    assert!(total.ran_into <= most(ran_into), "{total:?}");
    assert!(total.walls <= most(walls), "{total:?}");
    // A car that it cannot pass keeps it from those beyond, so passes follow no binomial law. It gets
    // by 160 of the 192 that never look, give or take 4. Three in four lie four times that below.
    let cars = TRACKS.len() as u32 * SPRINTS * RIVALS;
    assert!(4 * total.passes >= 3 * cars, "{total:?}");
}

#[test]
fn it_passes_cars_that_never_look_and_seldom_touches() {
    // From 120 sprints.
    assert_rates(sprints(false), 5.4, 2.1, 2.3);
}

#[test]
fn it_passes_cars_that_brake_early_cross_spin_and_reverse_and_seldom_touches() {
    // From 400 sprints.
    assert_rates(sprints(true), 6.7, 2.6, 1.6);
}

#[test]
fn it_misses_a_car_that_stands_reverses_or_drives_the_wrong_way() {
    let mut meetings = Vec::new();
    for briefing in TRACKS.map(usual) {
        meetings.extend(meet_obstacles(&briefing, &fixtures::driver(&briefing), 15, 1));
    }
    let faults: Vec<_> = meetings.iter().filter(|it| it.fault().is_some()).collect();
    // `bench obstacles` finds a fault in 4 of 2,280 meetings, on two seeds.
    let allowed = most_events(meetings.len() as f64 * 4.0 / 2280.0);
    assert!(faults.len() as u32 <= allowed, "{faults:#?}");
}

/// Cars at rest one behind the other, the first in front, each up to 2 m from its place.
fn jittered(briefing: &Briefing, seats: &[(&Seat, f32)], seed: u64) -> Race<Seat> {
    let (mut race, mut dice) = (grid(briefing, []), fastrand::Rng::with_seed(seed));
    for &(seat, distance) in seats {
        let [along, across] = [(); 2].map(|()| lerp([-2.0, 2.0], dice.f32()));
        race.set_down(seat.clone(), distance + along, across, 0.0);
    }
    race
}

#[test]
fn from_behind_two_cars_that_are_four_per_cent_slower_it_mostly_wins() {
    const RACES: u32 = 24;
    let best = fixtures::briefing(&fixtures::track("g-track-1"), fixtures::car("car1-trb1"), 5);
    let mut slower = best.clone();
    slower.tuning.driver.slower = 0.04;
    let (slower, ours) = (seat(&slower), seat(&best));
    let (mut wins, mut touches) = (0, 0);
    for seed in 0..RACES {
        let starts = [(&slower, -25.0), (&slower, -35.0), (&ours, -45.0)];
        let mut race = jittered(&best, &starts, seed.into());
        let is_clear = |race: &Race<Seat>| race.raced(2) > race.raced(0).max(race.raced(1)) + 20.0;
        race.run_until(400.0, |race| is_clear(race) || race.is_over());
        wins += u32::from(race.ranking()[0] == 2);
        touches += u32::from(race.entrants[2].timing.touched_car);
    }
    // "Mostly" is two races in three, as it wins 27 of 40 on this track.
    assert!(wins >= fewest_successes(RACES, 2.0 / 3.0), "{wins}");
    // A race has two passes.
    assert!(touches <= most_events(0.03 * f64::from(2 * RACES)), "{touches}");
}

/// The median seconds that a quick and a slow car lose in two laps, against driving alone, when the
/// quick one comes up from behind. Runs on one track share the luck of its plan, so it takes several.
fn time_lost(is_lapping: bool, team: Option<u32>) -> [f64; 2] {
    // Just past the line a car has nearly a lap to make up on one that is just before it.
    let starts = if is_lapping { [-60.0, 60.0] } else { [-140.0, -20.0] };
    let mut lost = Vec::new();
    for briefing in ["aalborg", "g-track-1", "street-1"].map(usual) {
        let seats = [seat(&briefing), seat_at_pace(&briefing, 0.85)];
        let two_laps = |cars: &[usize], seed: u64| -> Vec<f64> {
            let starts: Vec<_> = cars.iter().map(|&car| (&seats[car], starts[car])).collect();
            let mut race = jittered(&briefing, &starts, seed);
            race.entrants.iter_mut().for_each(|entrant| entrant.team = team);
            race.run_until(400.0, |race| race.entrants.iter().all(|it| it.timing.laps.len() >= 2));
            let laps = race.entrants.iter().map(|it| &it.timing.laps);
            laps.map(|laps| laps[0].seconds + laps[1].seconds).collect()
        };
        let alone = [0, 1].map(|car| two_laps(&[car], 0)[0]);
        for seed in 0..3 {
            let together = two_laps(&[0, 1], seed);
            lost.push([0, 1].map(|car| together[car] - alone[car]));
        }
    }
    [0, 1].map(|car| median(lost.iter().map(|it| it[car])))
}

#[test]
fn a_car_that_is_let_by_loses_less_than_a_pass_costs() {
    // The bar for a pass that has to be fought for.
    const PASS_S: f64 = 2.5;
    let lapping = time_lost(true, None);
    assert!(lapping[0] < PASS_S && lapping[1] < 3.0, "{lapping:?}");
    let team_mate = time_lost(false, Some(0));
    assert!(team_mate[0] < PASS_S, "{team_mate:?}");
}

#[test]
fn a_car_that_stalls_on_pole_is_gone_round_as_soon_as_the_other_column_is_by() {
    let briefing = usual("g-track-1");
    let seat = seat(&briefing);
    let get_away = |pole: &Seat, gap: f32| {
        let mut race = grid(&briefing, []);
        for (place, seat) in [pole, &seat, &seat, &seat].into_iter().enumerate() {
            let distance = -10.0 - 0.5 * gap * place as f32;
            race.set_down(seat.clone(), distance, [-2.5, 2.5][place % 2], 0.0);
        }
        race.run_until(30.0, |race| (1..4).all(|car| race.past(car, 50.0) > 0.0));
        (race.time(), race.entrants.iter().any(|it| it.timing.touched_car))
    };
    let (mut lost, mut touches) = (Vec::new(), 0);
    for gap in [10.0, 12.0, 14.0, 16.0, 18.0, 20.0, 22.0] {
        let (seconds, has_touched) = get_away(&parked(&seat), gap);
        lost.push(seconds - get_away(&seat, gap).0);
        touches += u32::from(has_touched);
    }
    // The car behind it has to let the other column by, which takes √(2·s/a) for 15 m at 5 m/s².
    assert!(median(lost.clone()) < (2.0 * 15.0 / 5.0f64).sqrt(), "{lost:?}");
    // Three cars pass it in each start.
    assert!(touches <= most_events(0.008 * 21.0), "{touches}");
}

#[test]
fn a_field_files_through_a_gap_between_wrecks_without_manoeuvring() {
    const CARS: usize = 8;
    let (mut manoeuvred, mut touches, mut headways) = (0, 0, Vec::new());
    for (seed, (track, side)) in [("g-track-1", 1.0), ("street-1", -1.0)].into_iter().enumerate() {
        let briefing = usual(track);
        let (seat, size) = (seat(&briefing), seat(&briefing).driver.spec().size);
        let starts: Vec<_> = (0..CARS).map(|place| (&seat, 100.0 - 10.0 * place as f32)).collect();
        let mut race = jittered(&briefing, &starts, seed as u64);
        // Two wrecks leave 1.6 m more than a car's width along one edge.
        let edge = race.track.segment(race.track.place(250.0, 0.0)).half_width();
        for lengths in [0.5, 1.7] {
            let offset = side * (edge - size.y - 1.6 - lengths * size.x);
            race.set_down(parked(&seat), 250.0, offset, FRAC_PI_2);
        }
        let (mut through, mut has_manoeuvred) = ([None; CARS], [false; CARS]);
        while through.contains(&None) {
            assert!(race.time() < 60.0, "{track}: {through:?}");
            race.tick();
            for (car, entrant) in race.entrants[..CARS].iter().enumerate() {
                has_manoeuvred[car] |= entrant.pilot.driver.is_recovering();
                through[car] = through[car].or((race.past(car, 260.0) > 0.0).then(|| race.time()));
            }
        }
        let mut through = through.map(Option::unwrap);
        through.sort_by(f64::total_cmp);
        headways.extend(through.windows(2).map(|pair| pair[1] - pair[0]));
        manoeuvred += has_manoeuvred.iter().filter(|&&it| it).count();
        touches += race.entrants[..CARS].iter().filter(|it| it.timing.touched_car).count();
    }
    // Drivers leave a traffic light two seconds apart.
    assert!(median(headways.clone()) < 2.0, "{headways:?}");
    // The first of each file finds its own way, and may hold up the second.
    assert!(manoeuvred <= 4, "{manoeuvred}");
    assert!(touches as u32 <= most_events(0.008 * 2.0 * CARS as f64), "{touches}");
}

#[test]
fn on_a_track_with_jumps_it_spares_the_car_more_among_others_than_alone() {
    let briefing = Briefing {
        track: fixtures::track("dirt-2"),
        ..fixtures::speed_dreams("espie", "sc-cavallo-360", 2)
    };
    for slower in [0.0, 0.02] {
        let mut briefing = briefing.clone();
        briefing.tuning.driver.slower = slower;
        let seat = seat(&briefing);
        let first_laps_damage = |starts: &[f32], seed: u64| {
            let starts: Vec<_> = starts.iter().map(|&distance| (&seat, distance)).collect();
            let mut race = jittered(&briefing, &starts, seed);
            race.run_until(200.0, |race| !race.entrants[0].timing.laps.is_empty());
            f64::from(race.entrants[0].vehicle.damage)
        };
        let [alone, in_company] = [&[-20.0][..], &[-20.0, -60.0]]
            .map(|starts| median((0..3).map(|seed| first_laps_damage(starts, seed))));
        assert!(in_company < 0.5 * alone, "{slower}: {in_company} against {alone}");
    }
}

#[test]
fn whole_fields_finish_with_hardly_a_touch() {
    let tracks = [fixtures::track("dirt-2"), fixtures::odd_track("grid-in-hairpin")];
    let mut outcomes = Vec::new();
    // These seeds deal each ordeal once. The last is a stop, on a track with pits.
    for (seed, track) in [(0, &tracks[0]), (3, &tracks[1]), (1, &tracks[0]), (2, &tracks[0])] {
        let briefing = briefing(track, 2);
        let crowd = Crowd::draw(seed).of_at_most(if seed == 0 { 24 } else { 10 });
        outcomes.push(crowd.race(&briefing, &fixtures::notebook(&briefing)).unwrap());
    }
    let total = |count: fn(&CrowdOutcome) -> usize| outcomes.iter().map(count).sum::<usize>();
    let most = |rate: f64| most_events(rate * total(|it| it.cars) as f64) as usize;
    // One car in twenty may touch. A touch has two cars in it, so pairs are what is counted.
    assert!(total(|it| it.touched) <= 2 * most(0.5 / 20.0), "{outcomes:?}");
    assert!(total(|it| it.stranded + it.penalised) <= most(0.001), "{outcomes:?}");
}
