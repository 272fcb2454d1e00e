use glam::Vec2;

use super::marks::{Kind, Mark};
use super::*;
use crate::fixtures;
use crate::geometry::Side;

const TICK_S: f64 = 0.02;

/// A car on aalborg's first straight, with its velocity along the road and to the left.
fn car(track: &Track, raced: f32, offset: f32, velocity: [f32; 2]) -> Sighting {
    let pose = track.pose(track.place(raced, offset));
    let (velocity, size) = (pose.forward().rotate(velocity.into()), Vec2::new(4.5, 1.9));
    Sighting { pose, velocity, size, raced, ..Sighting::default() }
}

fn film<const CARS: usize>(ticks: impl IntoIterator<Item = [Sighting; CARS]>) -> Footage {
    let mut footage = Footage::new(track());
    for (cars, tick) in ticks.into_iter().zip(0..) {
        footage.observe(f64::from(tick) * TICK_S, &cars);
    }
    footage
}

fn track() -> Arc<Track> {
    fixtures::track("aalborg")
}

fn told(marks: &[Mark]) -> Vec<(Kind, &[usize], String)> {
    marks.iter().map(|mark| (mark.kind, mark.cars.as_slice(), mark.words.join(" "))).collect()
}

fn touching(car: Sighting, damage: f32) -> Sighting {
    Sighting { touches_car: true, damage, ..car }
}

#[test]
fn the_car_that_closed_the_gap_is_the_one_that_hit() {
    let track = track();
    let ahead = car(&track, 50.0, 0.0, [20.0, 0.0]);
    for (other, hitter, part, closing_speed) in [
        (car(&track, 45.4, 0.2, [30.0, 0.0]), 1, "rear", 10.0),
        (car(&track, 54.6, 0.2, [15.0, 0.0]), 0, "rear", 5.0),
        (car(&track, 49.0, 2.0, [25.0, -2.0]), 1, "left side", 2.0),
        (car(&track, 51.0, -2.0, [18.0, 1.0]), 1, "right side", 1.0),
    ] {
        let after = [touching(ahead, 7.0), touching(other, 3.0)];
        let marks = film([[ahead, other], after, after]).into_reel().marks;
        assert_eq!(told(&marks), [(Kind::Contact, &[hitter, 1 - hitter][..], part.to_owned())]);
        assert!((marks[0].speed - closing_speed).abs() < 0.01, "{marks:?}");
        assert_eq!(marks[0].damage, [[7.0, 3.0], [3.0, 7.0]][hitter]);
    }
}

#[test]
fn flags_that_stay_set_leave_it_to_the_damage() {
    let track = track();
    let pair = |damage| [50.0, 45.4].map(|at| touching(car(&track, at, 0.0, [20.0, 0.0]), damage));
    let ticks = (0..300).map(|tick| pair([0.0, 5.0, 9.0][tick / 100]));
    let marks = film(ticks).into_reel().marks;
    let times: Vec<_> = marks.iter().map(|mark| (mark.kind, mark.time)).collect();
    assert_eq!(times, [(Kind::Contact, 2.0), (Kind::Contact, 4.0)]);
}

#[test]
fn a_car_between_two_others_takes_its_damage_once() {
    let track = track();
    let before = [50.0, 45.4, 54.6].map(|at| car(&track, at, 0.0, [20.0, 0.0]));
    let marks = film([before, before.map(|car| touching(car, 10.0))]).into_reel().marks;
    let mut taken = [0.0; 3];
    for (&id, damage) in marks.iter().flat_map(|mark| mark.cars.iter().zip(&mark.damage)) {
        taken[id] += damage;
    }
    assert_eq!((marks.len(), taken), (2, [10.0; 3]));
}

#[test]
fn touches_after_the_flag_count_only_for_a_car_that_still_races() {
    let track = track();
    let damage = |status| {
        let before = [(45.4, 30.0, Status::Finished), (50.0, 20.0, status)]
            .map(|(at, speed, status)| Sighting { status, ..car(&track, at, 0.0, [speed, 0.0]) });
        let mut after = before.map(|car| touching(car, 10.0));
        after[0].touches_wall = true;
        film([before, after]).into_reel().marks.into_iter().map(|it| it.damage).collect::<Vec<_>>()
    };
    assert_eq!(damage(Status::Racing), [[0.0, 10.0]]);
    assert!(damage(Status::Finished).is_empty());
}

#[test]
fn damage_is_a_wall_only_beside_one() {
    let track = track();
    let by_the_wall = track.to_wall(track.place(50.0, 0.0), Side::Left) - 1.0;
    for (offset, walls) in [(0.0, 0), (by_the_wall, 1)] {
        let before = car(&track, 50.0, offset, [20.0, 0.0]);
        let marks = film([[before], [touching(before, 5.0)]]).into_reel().marks;
        assert_eq!(told(&marks), vec![(Kind::Wall, &[0][..], String::new()); walls]);
    }
}

#[test]
fn a_pass_needs_a_clear_lead_over_a_car_that_races() {
    let track = track();
    let duel = |status| {
        let held = Sighting { status, ..car(&track, 50.0, 2.0, [0.0; 2]) };
        let ticks =
            [40.0, 53.0, 47.0, 53.0, 60.0].map(|at| [held, car(&track, at, -2.0, [0.0; 2])]);
        film(ticks).into_reel().marks
    };
    assert_eq!(told(&duel(Status::Racing)), [(Kind::Pass, &[1, 0][..], String::new())]);
    assert_eq!(told(&duel(Status::InPit)), [(Kind::Stop, &[0][..], String::new())]);
}

#[test]
fn a_gap_in_our_only_cars_ticks_is_its_stop() {
    let track = track();
    let mut footage = Footage::new(track.clone());
    footage.note(1, Intent::default());
    for time in [100.40, 100.42, 103.34, 103.36] {
        footage.observe(time, &[90.0, 50.0].map(|at| car(&track, at, 0.0, [0.0; 2])));
    }
    let marks = footage.into_reel().marks;
    assert_eq!(told(&marks), [(Kind::Stop, &[1][..], String::new())]);
    assert!((marks[0].until - marks[0].time - 2.9).abs() < 0.05, "{marks:?}");
}

#[test]
fn a_race_is_thinned_until_it_fits() {
    let (track, mut random) = (track(), fastrand::Rng::with_seed(1));
    let ticks: Vec<_> = (0..20_003u16)
        .map(|tick| [car(&track, f32::from(tick), 3.0 * random.f32(), [50.0, 0.0])])
        .collect();
    let whole = film(ticks.clone()).into_reel();
    let thin = film(ticks).into_reel_of(whole.bytes() / 3);
    assert_eq!((whole.thinned_to_s, thin.thinned_to_s), (None, Some(0.4)));
    assert!(thin.bytes() <= whole.bytes() / 3);
}
