//! What is made of single ticks, and of a skid pad that is not as the driver was told.

use glam::{Vec2, Vec3};

use super::least_squares::{OneFactor, TwoFactors};
use super::*;
use crate::driver::plan::Mark;
use crate::driver::skid_pad::{STRAIGHT, SkidPad, WIDTH, ring};
use crate::geometry::Side;
use crate::race::Standing;

fn pad() -> SkidPad {
    SkidPad::new(100.0, "car1-trb1")
}

/// Of a car at 20 m/s, at an offset from the route, whose body is turned from its course.
fn observe(pad: &SkidPad, offset: f32, sideslip: f32) -> Observation {
    let (mut car, track) = (pad.car_at(20.0), &pad.briefing.track);
    pad.hold(&mut car, 20.0, 0.5);
    let loads = car.car.wheels;
    car.vehicle.put(track, track.place(50.0, offset), -sideslip, 20.0);
    car.vehicle.skid(20.0 * Vec2::from_angle(sideslip), 0.0);
    car.read_instruments(track);
    car.car.wheels = loads;
    let view = car.view(Standing::default());
    car.control.observe(&pad.situation(&view));
    Observation::new(&pad.situation(&view), &car.control, 0.0)
}

/// A tick at each station in turn, at the planned speed.
fn calm_lap(pad: &SkidPad) -> Vec<Observation> {
    let (speed, dt) = (pad.limit(), pad.route.line.spacing / pad.limit());
    let at = |index| Observation {
        mark: Mark { index, share: 0.0 },
        dt,
        speed,
        ..Observation::default()
    };
    (0..pad.route.line.stations.len()).map(at).collect()
}

fn learnt(pad: &SkidPad, ticks: &[Observation]) -> Route {
    let (mut learner, mut route) = (Learner::new(&pad.route), pad.route.clone());
    ticks.iter().for_each(|&seen| learner.learn(seen, &pad.briefing, &mut route, &pad.envelope));
    route
}

#[test]
fn straying_and_sliding_are_near_misses_from_their_tuned_limits() {
    let pad = pad();
    let tuning = &pad.briefing.tuning.learning;
    let slide = (tuning.most_slide * pad.envelope.best_slip).asin();
    for (share, is_near_miss) in [(0.9, false), (1.1, true)] {
        let strays = observe(&pad, share * tuning.most_miss, 0.0);
        assert_eq!((strays.cause, strays.is_near_miss()), (Cause::Straying, is_near_miss));
        let slides = observe(&pad, 0.0, -share * slide);
        assert_eq!((slides.cause, slides.is_near_miss()), (Cause::Sliding, is_near_miss));
    }
}

#[test]
fn a_wall_is_a_near_miss_on_its_own_side() {
    let mut pad = pad();
    pad.briefing.tuning.learning.most_miss = WIDTH;
    let touching = 0.5 * (WIDTH - pad.envelope.spec.overall_width);
    for side in Side::BOTH {
        let seen = observe(&pad, side.sign() * (touching - 0.1), 0.0);
        assert_eq!((seen.cause, seen.is_near_miss()), (Cause::Edge(side), true));
        assert!(!observe(&pad, side.sign() * (touching - 0.6), 0.0).is_near_miss());
    }
}

#[test]
fn a_kick_in_the_middle_of_the_road_is_a_near_miss_only_at_speed() {
    let pad = SkidPad::new(STRAIGHT, "car1-trb1");
    let is_near_miss = |speed: f32, kick: f32| {
        let mut car = pad.car_at(speed);
        pad.hold(&mut car, speed, 0.5);
        let mut view = car.view(Standing::default());
        view.car.yaw_rate += kick;
        car.control.observe(&pad.situation(&view));
        Observation::new(&pad.situation(&view), &car.control, 0.0).is_near_miss()
    };
    assert!(is_near_miss(50.0, 1.5));
    assert!(!is_near_miss(50.0, 0.5) && !is_near_miss(25.0, 1.5));
}

#[test]
fn a_bad_landing_is_cured_where_the_car_took_off() {
    let pad = pad();
    let mut seen = calm_lap(&pad)[..80].to_vec();
    // A jump and its bounce.
    (40..50).chain(55..62).for_each(|tick| seen[tick].is_flying = true);
    seen[79].damage = 10.0;
    let incident = Incident::at_end_of(&seen);
    assert_eq!((incident.cause, incident.cures().next()), (Cause::Bottoming, Some(Cure::CapSpeed)));
    let mut route = pad.route.clone();
    incident.slow_down(Cure::CapSpeed, 0.1, &seen, &mut route, &pad.envelope);
    let share = |station: usize| route.profile.speed_limit[station] / pad.limit();
    assert!((share(40) - 0.9).abs() < 0.001 && share(60) > 0.99, "{} {}", share(40), share(60));
}

#[test]
fn calm_laps_gain_grip_up_to_a_bound() {
    let pad = pad();
    let grip =
        |laps: usize| learnt(&pad, &calm_lap(&pad).repeat(laps)).profile.corrections[100].grip;
    let gain = pad.briefing.tuning.learning.gain_per_lap;
    assert!((grip(1) - 1.0 - gain).abs() < 1e-5 && (grip(2) - 1.0 - 2.0 * gain).abs() < 1e-5);
    assert!((grip(20) - 1.02).abs() < 1e-5);
}

#[test]
fn knocks_slow_the_car_from_its_usual_speed_a_little_at_a_time_and_never_to_a_crawl() {
    let pad = pad();
    let mut lap = calm_lap(&pad);
    // As after the start, the car is far below the speed that the rehearsal found safe.
    lap.iter_mut().for_each(|seen| seen.speed *= 0.5);
    lap[100].damage = 10.0;
    let usual = pad.route.profile.expected[100];
    let share = |laps: usize| learnt(&pad, &lap.repeat(laps)).profile.speed_limit[100] / usual;
    let [once, twice, often] = [1, 2, 30].map(share);
    assert!(0.95 < once && once < 0.99 && twice < once, "{once}, {twice}");
    assert!((often - 0.85).abs() < 0.01, "{often}");
}

#[test]
fn a_light_landing_is_left_alone_and_a_hard_one_slows_the_take_off() {
    let pad = pad();
    let take_off = |points: f32| {
        let mut lap = calm_lap(&pad);
        lap[40..50].iter_mut().for_each(|seen| seen.is_flying = true);
        lap[50].damage = points;
        learnt(&pad, &lap).profile.speed_limit[40] / pad.limit()
    };
    assert!(take_off(10.0) >= 1.0 && take_off(50.0) < 0.97);
}

#[test]
fn a_hit_that_stops_the_car_does_not_teach_it_to_crawl_there() {
    let pad = pad();
    let mut ticks = calm_lap(&pad)[..105].to_vec();
    (ticks[100].damage, ticks[100].severity) = (200.0, 1.5);
    ticks[100..].iter_mut().for_each(|seen| seen.speed = 4.0);
    let (mut learner, mut route) = (Learner::new(&pad.route), pad.route.clone());
    ticks.iter().for_each(|&seen| learner.learn(seen, &pad.briefing, &mut route, &pad.envelope));
    learner.note_mishap(&mut route, &pad.envelope);
    let share = route.profile.speed_limit[102] / pad.limit();
    assert!((0.8..0.95).contains(&share), "{share}");
}

#[test]
fn least_squares_finds_the_factors_and_forgets_old_ones() {
    let (mut one, mut two) = (OneFactor::default(), TwoFactors::default());
    assert_eq!((one.factor(0.1), two.factors(0.5, 0.0).0), (1.0, [1.0; 2]));
    for [front, rear] in [[1.2, 1.1], [0.7, 0.9]] {
        for _ in 0..2000 {
            one.add(1.0, front, 0.02);
            two.add([Vec3::X, Vec3::Y], Vec3::new(front, rear, 0.0), 0.02);
        }
        let (found, scatter) = two.factors(1e-4, 0.0);
        assert!((one.factor(1e-4) - front).abs() < 0.001);
        assert!(Vec2::from(found).abs_diff_eq(Vec2::new(front, rear), 0.001) && scatter < 0.02);
    }
}

#[test]
fn the_roads_true_grip_is_found_far_below_the_limit() {
    let told = pad();
    for friction in [0.7, 1.0, 1.15] {
        let (truth, speed) = (ring(100.0, friction), 0.6 * told.limit());
        let (mut car, mut estimator) = (told.car_at(speed), ForceEstimator::default());
        while car.seconds < 5.0 {
            let view = car.view(Standing::default());
            let now = told.situation(&view);
            car.control.observe(&now);
            let reference = crate::driver::Reference { speed, ..told.route.reference(now.car) };
            let controls = car.control.follow(&now, &reference);
            car.control.commit(&controls);
            estimator.observe(&now, &car.control);
            car.advance(&truth, controls);
        }
        let found = estimator.grip();
        assert!(found.iter().all(|it| (it - friction).abs() < 0.05), "{found:?} for {friction}");
    }
}
