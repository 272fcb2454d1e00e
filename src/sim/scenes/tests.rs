use std::collections::BTreeMap;
use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec2;

use super::stage::{Crew, Role, Stage};
use super::{SCENES, Scene, Take, play_mishap};
use crate::car::{Controls, Level, Weather};
use crate::driver::{Briefing, Driver};
use crate::fixtures;
use crate::geometry::{Pose, Rectangle, Side, lerp};
use crate::mishap::{Kind, Mishap, PATIENCE, Placing};
use crate::physics::Vehicle;
use crate::race::{Event, Game, Rules};
use crate::sim::Race;
use crate::sim::tests::odds::{median, most_events};
use crate::track::{Place, Track};

fn scene(name: &str) -> &'static Scene {
    SCENES.iter().find(|scene| scene.name == name).unwrap()
}

fn play_in(name: &str, car: &str) -> Take {
    scene(name)
        .play(fixtures::briefing(&scene(name).track(), fixtures::car(car), 3), Crew::default())
        .unwrap()
}

/// Plays a scene, which has to end in time, untouched, and by way of a mode.
#[track_caller]
fn gets_out(name: &str, within: f64, by: &str) -> Take {
    let take = play_in(name, "car1-trb1");
    let (verdict, modes) = (take.verdict, &take.film.modes);
    assert!(verdict.seconds.is_some_and(|seconds| seconds < within), "{verdict:?} {modes:?}");
    assert!(!verdict.hit_wall && !verdict.hit_car && verdict.damage == 0.0, "{verdict:?}");
    assert!(take.film.used(by), "{modes:?}");
    take
}

#[test]
fn nose_in_the_wall_needs_only_the_simple_move() {
    assert!(!gets_out("nose-in-wall", 7.0, "reverse").film.used("search"));
}

#[test]
fn tail_in_the_wall_never_reverses() {
    assert_eq!(gets_out("tail-in-wall", 6.0, "follow_plan").film.reversals, 0);
}

#[test]
fn a_wall_that_is_not_parallel_to_the_road() {
    gets_out("slanted-wall", 8.0, "follow_plan");
}

#[test]
fn the_end_and_both_faces_of_the_pit_wall() {
    gets_out("pit-wall-end", 10.0, "follow_plan");
    gets_out("pit-wall-road-face", 10.0, "reverse");
    gets_out("pit-wall-lane-face", 12.0, "rejoin");
}

#[test]
fn boxed_in_whole_or_half_wrecked() {
    gets_out("boxed-in", 13.0, "follow_plan");
    gets_out("half-wrecked", 11.0, "follow_plan");
}

#[test]
fn a_car_parked_across_the_grid() {
    gets_out("blocked-grid", 7.0, "follow_plan");
}

#[test]
fn the_wrong_way_in_a_narrow_street() {
    gets_out("narrow-street", 17.0, "follow_plan");
}

#[test]
fn sloping_sand() {
    gets_out("sand", 12.0, "follow_plan");
}

#[test]
fn a_veer_is_steered_clear_without_stopping() {
    assert!(gets_out("veer", 4.0, "avoid_wall").film.trail.iter().all(|&(_, speed)| speed > 8.0));
}

/// The same starts, with our driver and on locked wheels.
#[test]
fn a_car_that_rolls_backwards_at_a_wall_steers_to_soften_the_hit() {
    let track = scene("rolling-backwards").track();
    let driver = Driver::new(fixtures::briefing(&track, fixtures::car("car1-trb1"), 3)).unwrap();
    let spared = |degrees: f32| {
        let placing =
            Placing { place: track.place(110.0, 2.0), angle: degrees.to_radians(), speed: -30.0 };
        let stage = Stage::new(&track, &driver, &[(Role::Ours, placing)]);
        let verdict = stage.play(110.0, PATIENCE, Crew::default()).verdict;
        assert!(verdict.seconds.is_some(), "{verdict:?}");
        let mut locked = Vehicle::new(driver.spec(), &track, placing.place, placing.angle);
        locked.put(&track, placing.place, placing.angle, placing.speed);
        (0..2500).for_each(|_| locked.step(&track, &Controls::PARKED, 1.0));
        f64::from(locked.damage - verdict.damage)
    };
    let spared = [191.0, 193.0, 195.0, 197.0, 199.0].map(spared);
    assert!(median(spared) > 0.0, "{spared:?}");
}

#[test]
fn it_saves_a_shallow_veer_and_not_one_that_is_beyond_any_driver() {
    let track = fixtures::track("street-1");
    let driver = Driver::new(fixtures::briefing(&track, fixtures::car("car1-trb1"), 3)).unwrap();
    for (text, is_lost) in [("veer 0.3000 1 0.262 0.00", false), ("veer 0.3000 1 0.873 0.00", true)]
    {
        let mishap: Mishap = text.parse().unwrap();
        assert_eq!(mishap.is_beyond_saving(&track, &driver.spec()), is_lost, "{text}");
        assert_eq!(play_mishap(&track, &driver, mishap).verdict.hit_wall, is_lost, "{text}");
    }
}

/// A mishap of Speed Dreams' Cavallo, on a track that both games have.
fn in_speed_dreams(track: &str, mishap: &str) -> Take {
    let track = fixtures::track(track);
    let car = fixtures::read(&fixtures::data("speed-dreams/cars/sc-cavallo-360.json.gz"));
    let conditions = Game::SpeedDreams.conditions(Level::SemiPro, Weather::default());
    let driver =
        Driver::new(Briefing { conditions, ..fixtures::briefing(&track, car, 3) }).unwrap();
    play_mishap(&track, &driver, mishap.parse().unwrap())
}

/// There, steered wheels scrub until the car rolls, and grass has too little grip to overcome that.
#[test]
fn in_speed_dreams_it_backs_off_a_wall_on_grass() {
    let take = in_speed_dreams("e-track-4", "wall 0.2426 1 0.864 0.00");
    assert!(take.verdict.seconds.is_some_and(|seconds| seconds < 20.0), "{:?}", take.film.modes);
}

#[test]
fn in_speed_dreams_it_gets_off_a_bank_that_it_cannot_climb_from_rest() {
    let take = in_speed_dreams("f-speedway", "boxed 0.7008 -1 1.851 1.54");
    assert!(take.verdict.seconds.is_some_and(|seconds| seconds < 20.0), "{:?}", take.film.modes);
}

/// The Cavallo's tyres keep 35 % of their grip when they spin, which is too little for that slope.
#[test]
fn in_speed_dreams_it_backs_up_a_hill_without_wheelspin() {
    let take = in_speed_dreams("e-track-3", "blocked 0.2390 1 -0.075 0.53");
    assert!(take.verdict.seconds.is_some_and(|seconds| seconds < 8.0), "{:?}", take.film.modes);
    assert!(!take.verdict.hit_car);
}

#[test]
fn a_car_that_runs_wide_of_its_plan_does_not_scrape_along_the_wall() {
    let track = fixtures::track("e-track-2");
    let driver = Driver::new(fixtures::briefing(&track, fixtures::car("car1-trb1"), 3)).unwrap();
    let take = play_mishap(&track, &driver, "wrongway 0.5503 -1 2.022 0.00".parse().unwrap());
    assert!(take.verdict.seconds.is_some_and(|seconds| seconds < 12.0), "{:?}", take.film.modes);
    assert!(!take.verdict.hit_wall);
}

/// A car that gets going on the road misses the way in, and is served a lap of 100 s later.
#[test]
fn a_car_that_has_spun_at_the_pit_entry_goes_on_to_its_box() {
    let briefing = fixtures::speed_dreams("petit", "sc-cavallo-360", 3);
    let (track, mishap) = (Arc::clone(&briefing.track), "pit 0.6880 1 -3.111 0.81");
    let take = play_mishap(&track, &Driver::new(briefing).unwrap(), mishap.parse().unwrap());
    assert!(take.verdict.seconds.is_some_and(|seconds| seconds < 60.0), "{:?}", take.verdict);
}

#[test]
fn no_driver_is_served_in_a_box_that_is_shorter_than_the_car() {
    let track = fixtures::track("g-track-1");
    let driver = Driver::new(fixtures::briefing(&track, fixtures::car("car1-trb1"), 3)).unwrap();
    let mut spec = driver.spec().as_ref().clone();
    let mishap: Mishap = "pit 0.5 1 0 0.5".parse().unwrap();
    assert!(!mishap.is_beyond_saving(&track, &spec));
    spec.size.x = track.pits().unwrap().box_length + 0.1;
    assert!(mishap.is_beyond_saving(&track, &spec));
}

#[test]
fn a_spun_car_waits_for_traffic_that_it_would_otherwise_hit() {
    gets_out("spin-in-traffic", 14.0, "give_way");
    let scene = scene("spin-in-traffic");
    let mut careless = fixtures::briefing(&scene.track(), fixtures::car("car1-trb1"), 3);
    careless.tuning.recovery.traffic_gap = 0.0;
    assert!(scene.play(careless, Crew::default()).unwrap().verdict.hit_car);
}

/// One that stands and waits for the traffic to pass takes 1,780 to 2,940 points.
#[test]
fn a_car_that_is_shoved_gets_out_of_the_way() {
    for car in ["car1-trb1", "car1-ow1", "p406"] {
        let verdict = play_in("shoved", car).verdict;
        assert!(verdict.seconds.is_some() && verdict.damage < 1200.0, "{car}: {verdict:?}");
    }
}

#[test]
fn two_of_our_cars_nose_to_nose_take_turns() {
    gets_out("nose-to-nose", 14.0, "give_way");
}

#[test]
fn a_queue_is_no_mishap() {
    let take = play_in("queue", "car1-trb1");
    assert!(take.verdict.seconds.is_some() && !take.verdict.hit_car);
    assert!(take.film.reversals == 0 && !take.film.used("search"), "{:?}", take.film.modes);
}

/// This maze takes most of the search's budget. How much hangs on the very spot where the car stops,
/// and from some it has to follow the wall for a stretch first.
#[test]
fn a_maze_by_search() {
    let maze = scene("maze");
    let briefing = fixtures::briefing(&maze.track(), fixtures::car("car1-trb1"), 3);
    let play = |metres| maze.shifted(metres).play(briefing.clone(), Crew::default()).unwrap();
    let takes = [-1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5].map(play);
    for Take { verdict, film, .. } in &takes {
        assert!(!verdict.hit_wall && !verdict.hit_car && verdict.damage == 0.0, "{verdict:?}");
        assert!(verdict.seconds.is_some() && film.used("follow_plan"), "{:?}", film.modes);
    }
    let by_search_alone = takes.iter().filter(|it| !it.film.used("follow_wall")).count();
    assert!(2 * by_search_alone > takes.len(), "{by_search_alone}");
    assert!(takes.iter().any(|it| it.verdict.seconds < Some(15.0)));
}

#[test]
fn a_maze_by_following_the_wall() {
    assert!(gets_out("maze-by-wall", 50.0, "follow_wall").film.plans.is_empty());
}

#[test]
fn it_does_not_back_off_a_metre_and_hit_the_same_wall_again() {
    assert!(gets_out("same-wall", 10.0, "follow_plan").film.reversals <= 4);
}

#[test]
fn what_held_the_car_unseen_is_not_driven_into_again() {
    let take = play_in("unseen-obstacle", "car1-trb1");
    assert!(take.verdict.seconds.is_some_and(|seconds| seconds < 15.0), "{:?}", take.film.modes);
}

#[test]
fn a_car_that_no_plan_frees_pushes_its_way_out() {
    let take = play_in("hemmed-in", "car1-trb1");
    assert!(take.verdict.seconds.is_some() && take.film.used("rock"), "{:?}", take.film.modes);
}

#[test]
fn unlike_cars_get_out_too() {
    for car in ["car1-ow1", "p406", "buggy"] {
        for scene in ["boxed-in", "narrow-street", "sand"] {
            assert!(play_in(scene, car).verdict.seconds.is_some(), "{car}: {scene}");
        }
    }
}

fn outline(track: &Track, Placing { place, angle, .. }: Placing, size: Vec2) -> Rectangle {
    let road = track.pose(place);
    Rectangle::new(Pose { heading: road.heading + angle, ..road }, size)
}

/// Anywhere between the barriers of a stretch, pit lanes too, at any heading and at rest.
fn random_pose(track: &Track, stretch: [f32; 2], size: Vec2, dice: &mut fastrand::Rng) -> Placing {
    loop {
        let middle = track.place(lerp(stretch, dice.f32()), 0.0);
        let across = Side::BOTH.map(|side| side.sign() * track.to_barrier(middle, side));
        let place = Place { offset: lerp(across, dice.f32()), ..middle };
        let placing = Placing { place, angle: lerp([-PI, PI], dice.f32()), speed: 0.0 };
        let body = outline(track, placing, size);
        let is_inside = |corner| {
            let at = track.locate(corner, place.segment);
            let is_by_centre_of_bend = at.offset * track.segment(at).curvature > 0.8;
            at.offset.abs() < track.to_barrier(at, Side::of(at.offset)) && !is_by_centre_of_bend
        };
        let pit_wall = |segment| track.pit_wall(segment, Side::of(place.offset));
        let mut pit_walls = track.segments_near(place, size.x).filter_map(pit_wall);
        if body.corners().into_iter().all(is_inside)
            && pit_walls.all(|wall| body.overlap(&wall).is_none())
        {
            return placing;
        }
    }
}

#[test]
fn every_car_gets_out_of_a_pile_up() {
    let (track, mut dice) = (scene("boxed-in").track(), fastrand::Rng::with_seed(1));
    let driver = Driver::new(fixtures::briefing(&track, fixtures::car("car1-trb1"), 3)).unwrap();
    let size = driver.spec().size + 0.3;
    let mut damage = 0.0;
    for _ in 0..8 {
        let mut cast: Vec<(Role, Placing)> = Vec::new();
        while cast.len() < 5 {
            let placing = random_pose(&track, [100.0, 112.0], size, &mut dice);
            let body = outline(&track, placing, size);
            if cast.iter().all(|&(_, other)| outline(&track, other, size).overlap(&body).is_none())
            {
                cast.push((Role::Ours, placing));
            }
        }
        let Take { verdict, film, .. } =
            Stage::new(&track, &driver, &cast).play(112.0, PATIENCE, Crew::default());
        assert!(verdict.seconds.is_some(), "{cast:?} {:?}", film.modes);
        damage += verdict.damage;
    }
    assert!(damage < 2000.0, "{damage}");
}

/// Each way in which recovery steps in during a lap alone from the grid, and where it first does.
fn alarms(track: &Arc<Track>, driver: &Driver) -> BTreeMap<&'static str, f32> {
    let mut alarms = BTreeMap::new();
    let mut race = Race::new(Arc::clone(track), Event::race(1, Rules::TORCS));
    race.enter(driver.clone(), driver.spec());
    while !race.is_over() {
        race.tick();
        let ours = &race.entrants[0];
        if !["race", "save"].contains(&ours.pilot.mode().name()) {
            alarms.entry(ours.pilot.mode().name()).or_insert(track.distance(ours.vehicle.place()));
        }
    }
    alarms
}

#[test]
fn on_every_track_it_leaves_a_clean_lap_alone() {
    let mut swerves = Vec::new();
    for (Briefing { track, .. }, driver) in fixtures::ON_EVERY_TRACK.iter() {
        let mut alarms = alarms(track, driver);
        swerves.extend(alarms.remove("avoid_wall").map(|distance| (track.name(), distance)));
        assert!(alarms.is_empty(), "{}: {alarms:?}", track.name());
    }
    // Now and then a bump sends the car towards a wall, and then it is right to steer away. Of 190 such
    // laps, with a constant moved by a thousandth for each 38, that was one.
    assert!(swerves.len() as u32 <= most_events(38.0 / 190.0), "{swerves:?}");
}

#[test]
fn on_every_track_it_gets_out_of_random_poses_and_mishaps() {
    const SPEEDS: [f32; 6] = [0.0, 0.0, 0.0, 4.0, 8.0, 12.0];
    let (mut dice, mut faults) = (fastrand::Rng::with_seed(1), Vec::new());
    for (Briefing { track, .. }, driver) in fixtures::ON_EVERY_TRACK.iter() {
        let mut fault = |what: String| faults.push(format!("{}: {what}", track.name()));
        for speed in SPEEDS {
            let placing = random_pose(track, [0.0, track.length()], driver.spec().size, &mut dice);
            let stage = Stage::new(track, driver, &[(Role::Ours, Placing { speed, ..placing })]);
            let verdict =
                stage.play(track.distance(placing.place), PATIENCE, Crew::default()).verdict;
            if verdict.seconds.is_none() || (speed == 0.0 && verdict.damage > 200.0) {
                fault(format!("{verdict:?} from {placing:?} at {speed} m/s"));
            }
        }
        let kinds = Kind::KNOWN.into_iter().filter(|kind| kind.fits(track));
        for mishap in kinds.map(|kind| Mishap::draw(kind, &mut dice)) {
            if play_mishap(track, driver, mishap).verdict.seconds.is_none() {
                fault(format!("stuck in '{mishap}'"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
