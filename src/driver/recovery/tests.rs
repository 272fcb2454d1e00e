//! The parts of recovery that need a car to be tested in. Whole escapes are tested as scenes.

use std::sync::{Arc, LazyLock};

use glam::Vec2;

use super::detect::{Detector, Trouble};
use super::give_way::{GiveWay, Permit};
use super::lane::Goal;
use super::leg::{Leg, Roll};
use super::search::{Field, Outcome, Search};
use super::*;
use crate::car::CarState;
use crate::driver::Driver;
use crate::fixtures;
use crate::geometry::wrap_angle;
use crate::physics::Vehicle;
use crate::race::{Event, OtherCar, Rules, Standing, View};
use crate::sim::Race;
use crate::sim::scenes::SCENES;

/// A road 12 m wide along the x axis: with a pit wall on the left from 100 to 200 m, and with
/// sand that falls away on both sides.
static PITS: LazyLock<Driver> = LazyLock::new(|| driver_of("pit-wall-end"));
static SAND: LazyLock<Driver> = LazyLock::new(|| driver_of("sand"));

fn driver_of(scene: &str) -> Driver {
    let track = SCENES.iter().find(|each| each.name == scene).unwrap().track();
    Driver::new(fixtures::briefing(&track, fixtures::car("car1-trb1"), 3)).unwrap()
}

fn pose(x: f32, y: f32, degrees: f32) -> Pose {
    Pose { position: Vec2::new(x, y), heading: degrees.to_radians() }
}

fn parked(pose: Pose) -> OtherCar {
    let Vec2 { x: distance, y: offset } = pose.position;
    OtherCar { id: 1, pose, size: Vec2::new(4.5, 2.0), distance, offset, ..OtherCar::default() }
}

/// Looks around from a car that stands at a pose.
fn look<T>(
    driver: &Driver,
    pose: Pose,
    others: &[OtherCar],
    work: impl FnOnce(&Surroundings, &Control) -> T,
) -> T {
    let car = CarState { pose, distance: pose.position.x, ..CarState::default() };
    let view = View { time: 10.0, dt: 0.02, car, standing: Standing::default(), others };
    let (now, mut control) =
        (driver.state.estimate.situation(&view, &driver.prepared.briefing), Control::default());
    control.observe(&now);
    work(&driver.state.recovery.surroundings(&now), &control)
}

#[test]
fn range_sensors_see_cars_and_both_faces_of_the_pit_wall() {
    let front = |driver: &Driver, at: Pose, others: &[OtherCar]| {
        let reading = look(driver, at, others, |around, _| senses::read_ranges(around)[1]);
        reading.range.map(|_| reading.ray.to)
    };
    let sees =
        |at, others, x, y| front(&PITS, at, others).unwrap().abs_diff_eq(Vec2::new(x, y), 0.01);
    assert!(sees(pose(150.0, 0.0, 90.0), &[], 150.0, 6.0));
    assert!(sees(pose(150.0, 11.0, -90.0), &[], 150.0, 6.5));
    assert!(sees(pose(90.0, 6.25, 0.0), &[], 100.0, 6.25));
    assert!(sees(pose(50.0, 0.0, 90.0), &[], 50.0, 15.0));
    let across = [parked(pose(60.0, 0.0, 90.0))];
    assert!(sees(pose(50.0, 0.0, 0.0), &across, 59.0, 0.0));
    assert_eq!(front(&PITS, pose(50.0, 0.0, 0.0), &[]), None);

    let mut tuned = PITS.clone();
    let tuning = &mut Arc::make_mut(&mut tuned.prepared).briefing.tuning.recovery;
    (tuning.front_ahead, tuning.front_direction) = (0.0, 90f32.to_radians());
    assert!(
        front(&tuned, pose(150.0, 0.0, 0.0), &[]).unwrap().abs_diff_eq(Vec2::new(150.0, 6.0), 0.2)
    );
    Arc::make_mut(&mut tuned.prepared).briefing.tuning.recovery.front_reach = 5.0;
    assert_eq!(front(&tuned, pose(150.0, 0.0, 0.0), &[]), None);
}

/// What the detector makes of a car that is held at a pose for ten seconds, and after how long.
fn first_trouble(
    driver: &Driver,
    at: Pose,
    others: &[OtherCar],
    speed: f32,
) -> Option<(Trouble, f32)> {
    look(driver, at, others, |around, control| {
        let (mut detector, mut world) = (Detector::default(), World::default());
        (0..500).find_map(|tick| {
            world.observe(around.now);
            let mut reference =
                Reference { speed, cross_track_error: at.position.y, ..Reference::default() };
            Some((
                detector.watch(around, &world, &mut reference, control)?,
                (0.2 * tick as f32).round() / 10.0,
            ))
        })
    })
}

#[test]
fn trouble_is_noticed_where_the_rule_is_blind() {
    let trouble = |at, others| first_trouble(&PITS, at, others, 30.0);
    assert_eq!(trouble(pose(50.0, 0.0, 170.0), &[]), Some((Trouble::WrongWay, 0.0)));
    assert_eq!(trouble(pose(97.0, 6.25, 0.0), &[]), Some((Trouble::Blocked, 0.0)));
    assert_eq!(trouble(pose(50.0, 0.0, 0.0), &[]), Some((Trouble::Stalled, 1.0)));
    let across = [parked(pose(54.0, 0.0, 90.0))];
    assert_eq!(trouble(pose(50.0, 0.0, 0.0), &across), Some((Trouble::Blocked, 0.0)));
}

#[test]
fn the_rule_takes_two_seconds_and_a_nose_that_points_outwards() {
    let mut driver = SAND.clone();
    Arc::make_mut(&mut driver.prepared).briefing.tuning.recovery.stall_time = 5.0;
    let trouble = |at| first_trouble(&driver, at, &[], 30.0);
    assert_eq!(trouble(pose(50.0, 4.0, 25.0)), Some((Trouble::NoseOut, 2.0)));
    assert_eq!(trouble(pose(50.0, -4.0, -25.0)), Some((Trouble::NoseOut, 2.0)));
    for exempt in [pose(50.0, 4.0, -25.0), pose(50.0, 2.0, 25.0), pose(50.0, 4.0, 15.0)] {
        assert_eq!(trouble(exempt), Some((Trouble::NoProgress, 4.0)));
    }
}

#[test]
fn standing_in_a_box_or_a_queue_is_no_trouble() {
    assert_eq!(first_trouble(&PITS, pose(150.0, 12.0, 0.0), &[], 0.0), None);
    let mut ahead = [parked(pose(56.0, 0.0, 0.0))];
    assert_eq!(
        first_trouble(&PITS, pose(50.0, 0.0, 0.0), &ahead, 30.0),
        Some((Trouble::Blocked, 4.0))
    );
    let aside = [parked(pose(56.0, 2.6, 0.0))];
    assert_eq!(
        first_trouble(&PITS, pose(50.0, 0.0, 0.0), &aside, 0.0),
        Some((Trouble::Blocked, 4.0))
    );
    // The car that waits before ours has the first turn.
    let two = [ahead[0], OtherCar { id: 2, ..parked(pose(64.0, 0.0, 0.0)) }];
    assert_eq!(
        first_trouble(&PITS, pose(50.0, 0.0, 0.0), &two, 30.0),
        Some((Trouble::Blocked, 5.5))
    );
    let making_its_way = [two[0], OtherCar { velocity: Vec2::X, ..two[1] }];
    let behind = pose(49.7, 0.0, 0.0);
    assert_eq!(first_trouble(&PITS, behind, &making_its_way, 0.0), None);
    ahead[0].is_in_pit = true;
    assert_eq!(first_trouble(&PITS, pose(50.0, 0.0, 0.0), &ahead, 30.0), None);
}

#[test]
fn the_head_of_a_queue_waits_for_the_car_before_it_and_not_for_one_that_moves_up() {
    let waits = |direction: Direction, x: f32, speed: f32| {
        let other = [OtherCar { velocity: speed * Vec2::X, ..parked(pose(x, 2.5, 0.0)) }];
        look(&PITS, pose(50.0, 0.0, 0.0), &other, |around, control| {
            let mut world = World::default();
            world.observe(around.now);
            let roll = Roll { direction, curvature: 0.1, speed: 5.0, stop_in: 10.0 };
            GiveWay::default().permit(around, &world, &roll, control) == Permit::Wait
        })
    };
    assert!(waits(Direction::Forward, 57.0, 2.0));
    assert!(!waits(Direction::Forward, 40.0, 5.0));
    assert!(waits(Direction::Reverse, 40.0, 5.0));
    // From 11 m/s a stop takes over 3 m, and this car has 1.5.
    assert!(waits(Direction::Forward, 44.0, 11.0));
}

/// The plan, if there is one, and the ticks that it took.
fn search(around: &Surroundings, steps: usize) -> (Option<Vec<Leg>>, usize) {
    let (now, mut world) = (around.now, World::default());
    world.observe(now);
    let goal = Goal::new(around, &world, &Reference::default());
    let mut search = Search::new(
        now.track,
        Field::new(around, &goal, 0.2, &[], traction::Traction::new(now)),
        goal,
        around.axle,
        now.place,
    );
    let outcome = |tick| match search.advance(now.track, steps) {
        Outcome::Unfinished => None,
        Outcome::Found(legs) => Some((Some(legs), tick)),
        Outcome::NoWay => Some((None, tick)),
    };
    (1..).find_map(outcome).unwrap()
}

#[test]
fn a_plan_is_unbroken_drivable_and_clear_however_it_is_spread_over_ticks() {
    look(&PITS, pose(150.0, 3.4, 95.0), &[parked(pose(150.0, -1.8, 0.0))], |around, _| {
        let [(slow, many), (quick, few)] = [20, 2000].map(|steps| search(around, steps));
        let (legs, quick) = (slow.unwrap(), quick.unwrap());
        assert!(many > 20 * few && legs.len() > 2);
        assert_eq!(
            legs.iter().map(Leg::end).collect::<Vec<_>>(),
            quick.iter().map(Leg::end).collect::<Vec<_>>()
        );
        let mut axle = around.axle;
        for leg in &legs {
            for waypoint in &leg.waypoints {
                assert!(axle.position.distance(waypoint.pose.position) < 0.01);
                assert!(
                    waypoint.curvature.abs() < around.chassis.tightest && around.room(axle) > 0.1
                );
                axle = waypoint
                    .pose
                    .advanced(leg.direction.sign() * waypoint.length, waypoint.curvature);
            }
        }
        assert!(wrap_angle(axle.heading).abs() < 0.5 && axle.position.x > 150.0);
    });
}

#[test]
fn a_plan_never_flicks_the_wheel_where_there_is_room() {
    look(&PITS, pose(30.0, 0.0, 0.0), &[parked(pose(42.0, 0.0, 90.0))], |around, _| {
        let legs = search(around, 200).0.unwrap();
        let pairs = || legs.iter().flat_map(|leg| leg.waypoints.windows(2));
        assert!(pairs().any(|pair| pair[0].curvature.abs() > 0.2 * around.chassis.tightest));
        assert!(
            pairs().all(|pair| (pair[0].curvature - pair[1].curvature).abs()
                < 0.3 * around.chassis.tightest)
        );
    });
}

#[test]
fn the_search_soon_sees_that_a_closed_road_has_no_way() {
    let row: Vec<_> =
        (0..7).map(|car| parked(pose(60.0, -14.0 + 4.6 * car as f32, 90.0))).collect();
    let (plan, ticks) = look(&PITS, pose(50.0, 0.0, 0.0), &row, |around, _| search(around, 200));
    assert!(plan.is_none() && ticks < 5, "{ticks}");
}

const TOLERANCE: Tolerance = Tolerance { along: 0.3, across: 0.3, angle: 0.05 };

/// Lets the machine drive until it reports, and returns that with the car's pose and its changes of gear.
fn go(
    driver: &Driver,
    from: (Pose, f32),
    goal: Pose,
    direction: Direction,
    flag_at: f64,
) -> (Report, Pose, u32) {
    let (track, mut control) = (&driver.prepared.briefing.track, Control::default());
    let (mut machine, mut reversals, mut gear) = (None, 0, direction.sign() as i32);
    let report = std::cell::Cell::new(Report::Driving(Controls::PARKED));
    let mut race = Race::new(Arc::clone(track), Event::race(9, Rules::TORCS));
    let pilot = |view: &View| {
        let view =
            View { standing: Standing { finished: view.time > flag_at, ..view.standing }, ..*view };
        let now = driver.state.estimate.situation(&view, &driver.prepared.briefing);
        let around = driver.state.recovery.surroundings(&now);
        control.observe(&now);
        let machine =
            machine.get_or_insert_with(|| GoToPose::new(&around, goal, direction, TOLERANCE, 4.0));
        if view.time >= 0.0 {
            report.set(machine.drive(&around, &mut control));
        }
        let Report::Driving(controls) = report.get() else { return Controls::PARKED };
        reversals += u32::from(controls.gear * gear < 0);
        gear = if controls.gear == 0 { gear } else { controls.gear };
        control.commit(&controls);
        controls
    };
    let (place, angle) = (track.place(from.0.position.x, from.0.position.y), from.0.heading);
    let mut vehicle = Vehicle::new(driver.spec(), track, place, angle);
    vehicle.put(track, place, angle, from.1);
    race.enter_at(pilot, vehicle);
    while matches!(report.get(), Report::Driving(_)) && race.time() < 60.0 {
        race.tick();
    }
    let entrant = race.entrants.remove(0);
    assert!(!entrant.timing.touched_wall);
    let end = entrant.vehicle.pose();
    (report.get(), end, reversals)
}

#[track_caller]
fn arrives(driver: &Driver, from: (Pose, f32), goal: Pose, direction: Direction) -> u32 {
    let (report, end, reversals) = go(driver, from, goal, direction, f64::INFINITY);
    let (cross_track_error, askew) =
        (goal.to_local(end.position).abs(), wrap_angle(end.heading - goal.heading).abs());
    assert_eq!(report, Report::Arrived, "{cross_track_error} {askew}");
    assert!(
        cross_track_error.max_element() < 0.4 && askew <= TOLERANCE.angle,
        "{cross_track_error} {askew}"
    );
    reversals
}

#[test]
fn the_machine_parks_in_one_pass_forwards_and_in_reverse() {
    assert_eq!(
        arrives(&PITS, (pose(30.0, 2.0, 0.0), 0.0), pose(55.0, 0.0, 0.0), Direction::Forward),
        0
    );
    assert_eq!(
        arrives(&PITS, (pose(55.0, 2.0, 0.0), 0.0), pose(30.0, 0.0, 0.0), Direction::Reverse),
        0
    );
}

#[test]
fn the_machine_corrects_an_overshoot_and_a_miss_to_the_side() {
    assert!(
        arrives(&PITS, (pose(50.0, 0.0, 0.0), 18.0), pose(54.0, 0.0, 0.0), Direction::Forward) >= 1
    );
    assert_eq!(
        arrives(&PITS, (pose(50.0, 2.0, 0.0), 0.0), pose(53.0, 0.0, 0.0), Direction::Forward),
        2
    );
}

#[test]
fn the_machine_shunts_round_and_aligns() {
    assert!(
        arrives(&PITS, (pose(140.0, 0.0, 170.0), 0.0), pose(160.0, -3.0, 0.0), Direction::Forward)
            >= 2
    );
    assert!(
        arrives(&PITS, (pose(50.0, 0.0, 8.0), 0.0), pose(50.0, 0.2, 0.0), Direction::Forward) >= 1
    );
}

#[test]
fn the_machine_copes_with_sloping_sand() {
    for (from, to) in [(-22.0, -10.0), (-10.0, -21.0)] {
        for direction in Direction::BOTH {
            let heading =
                if (to > from) == (direction == Direction::Forward) { 90.0 } else { -90.0 };
            arrives(&SAND, (pose(50.5, from, heading), 0.0), pose(50.0, to, heading), direction);
        }
    }
}

#[test]
fn the_machine_stops_short_of_a_wall_and_ends_with_the_race() {
    let (start, beyond_wall) = ((pose(150.0, -3.0, 90.0), 0.0), pose(150.0, 10.0, 90.0));
    assert_eq!(go(&PITS, start, beyond_wall, Direction::Forward, f64::INFINITY).0, Report::Missed);
    for flag_at in [-1.0, 0.5, 1.5] {
        assert_eq!(go(&PITS, start, beyond_wall, Direction::Forward, flag_at).0, Report::RaceOver);
    }
}
