//! What the coach says of laps that are made by hand.

use std::f32::consts::FRAC_PI_2;

use super::lesson;
use crate::cli::plan::bends;
use crate::cli::report::lap::Lap;
use crate::fixtures;
use crate::geometry::Pose;
use crate::telemetry::{Run, Tick};

/// Each from one distance to another.
type Spans<'a> = &'a [[f32; 2]];

/// A lap of a-speedway at 50 m/s, but for the brakings, each of which takes 0.2 m/s off per metre.
/// The throttle is full but for those and the lifts. Its corners begin at 250, 547, 1204 and 1501 m.
fn staged_lap(length_m: f32, brakings: Spans, lifts: Spans) -> Lap {
    let (mut time, mut speed) = (0.0, 50.0_f32);
    let tick = |metre: u16| {
        let distance = f32::from(metre);
        let is_in = |spans: Spans| spans.iter().any(|it| (it[0]..it[1]).contains(&distance));
        let (is_braking, is_lifting) = (is_in(brakings), is_in(lifts));
        speed = if is_braking { speed - 0.2 } else { (speed + 0.05).min(50.0) };
        time += 1.0 / f64::from(speed);
        Tick {
            time,
            lap: 1,
            distance,
            pose: Pose::default(),
            speed,
            damage: 0.0,
            recovery: None,
            steer: 0.0,
            throttle: if is_braking || is_lifting { 0.0 } else { 1.0 },
            brake: if is_braking { 1.0 } else { 0.0 },
            road: Pose::default(),
            reaches: Default::default(),
            fuel: None,
            reasons: None,
        }
    };
    let run = Run {
        track: String::new(),
        car: String::new(),
        driver: String::new(),
        level: None,
        rain: 0.0,
        model: None,
        lap_length: length_m,
        ticks: (0..=length_m as u16).map(tick).collect(),
    };
    Lap::all(&run).remove(0)
}

/// What is said of each corner, when each lap has those brakings and lifts.
fn staged_remarks(laps: [(Spans, Spans); 2]) -> Vec<Vec<String>> {
    let track = fixtures::track("a-speedway");
    let bends = bends::find(&track);
    assert!((bends[1].from_m - 390.0 - 100.0 * FRAC_PI_2).abs() < 1.0, "{bends:?}");
    let laps = laps.map(|(brakings, lifts)| staged_lap(track.length(), brakings, lifts));
    lesson::all(laps.each_ref(), &bends, track.length()).into_iter().map(|it| it.remarks).collect()
}

fn assert_says(remarks: &[String], words: &str, metres: f32) {
    let remark = remarks.iter().find(|it| it.contains(words));
    let said = remark.and_then(|it| number_before(it, words));
    assert!(said.is_some_and(|it| (it - metres).abs() <= 2.0), "{metres}{words}: {remarks:?}");
}

#[test]
fn a_dab_in_the_corner_before_is_not_this_ones_braking() {
    let (dab, theirs, ours) = ([395.0, 401.0], [510.0, 570.0], [500.0, 560.0]);
    let remarks = staged_remarks([(&[dab, theirs], &[]), (&[ours], &[])]);
    assert_says(&remarks[0], " m into the corner; we do not brake", 145.0);
    assert_says(&remarks[1], " m later than we do; we brake", 10.0);
    assert_says(&remarks[1], " m before the corner", 47.0);
}

#[test]
fn a_dab_on_the_way_to_a_corner_is_not_its_braking_either() {
    let (dab, theirs, ours) = ([1000.0, 1006.0], [1150.0, 1220.0], [1170.0, 1220.0]);
    let remarks = staged_remarks([(&[dab, theirs], &[]), (&[ours], &[])]);
    assert_says(&remarks[2], " m earlier than we do; we brake", 20.0);
}

#[test]
fn full_throttle_counts_from_the_end_of_the_lift_wherever_the_car_is_slowest() {
    // Both are slowest at the exit, at 407 m, since they brake from there for what follows.
    let braking = [380.0, 420.0];
    let remarks =
        staged_remarks([(&[braking], &[[240.0, 350.0]]), (&[braking], &[[240.0, 300.0]])]);
    assert_says(&remarks[0], " m later than we do.", 50.0);
}

pub fn number_before(text: &str, words: &str) -> Option<f32> {
    text.split_once(words)?.0.rsplit(' ').next()?.parse().ok()
}
