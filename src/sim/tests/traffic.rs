//! The rules of driving among other cars, each on a scene that is built by hand. The other cars are
//! ghosts, which do exactly what the scene says.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec2;

use super::*;
use crate::driver::Tuning;
use crate::driver::skid_pad::ring;
use crate::race::EventKind;
use crate::sim::trials::{Ghost, Haunted};

/// This track begins with a straight of a kilometre, 11 m wide.
const STRAIGHT: &str = "forza";
const START_M: f32 = 30.0;
/// Cars at these offsets leave no way past.
const ABREAST: [f32; 3] = [-3.6, 0.0, 3.6];

fn usual() -> Briefing {
    fixtures::briefing(&fixtures::track(STRAIGHT), fixtures::car("car1-trb1"), 3)
}

fn tuned(tune: impl FnOnce(&mut Tuning)) -> Briefing {
    let mut briefing = usual();
    tune(&mut briefing.tuning);
    briefing
}

/// Our car under way in the middle of the straight, among ghosts whose distances count from it.
fn scene(briefing: &Briefing, speed: f32, ghosts: &[Ghost]) -> Race<Haunted> {
    let mut race = Haunted::race(briefing, &fixtures::driver(briefing));
    race.run_to(2.0);
    let ours = &mut race.entrants[0];
    ours.vehicle.put(&briefing.track, briefing.track.place(START_M, 0.0), 0.0, speed);
    ours.pilot.ghosts = ghosts.to_vec();
    ours.pilot.ghosts.iter_mut().for_each(|ghost| ghost.distance += START_M);
    race
}

fn driving(distance: f32, offset: f32, speed: f32) -> Ghost {
    Ghost { distance, offset, velocity: Vec2::new(speed, 0.0), ..Ghost::default() }
}

impl Race<Haunted> {
    fn run_for(&mut self, seconds: f64) {
        self.run_to(self.time() + seconds);
    }

    fn ghost(&mut self) -> &mut Ghost {
        &mut self.entrants[0].pilot.ghosts[0]
    }

    /// From our centre to the first ghost's: down the road, and to the left.
    fn to_ghost(&self) -> Vec2 {
        let (ghost, place) = (self.entrants[0].pilot.ghosts[0], self.entrants[0].vehicle.place());
        let ahead = self.track.gap(self.track.distance(place), ghost.distance);
        Vec2::new(ahead, ghost.offset - place.offset)
    }

    #[track_caller]
    fn run_until_level(&mut self) {
        let end = self.time() + 15.0;
        while self.to_ghost().x > 0.0 {
            assert!(self.time() < end, "it stays {} m behind", self.to_ghost().x);
            self.tick();
        }
    }

    fn speed(&self) -> f32 {
        self.entrants[0].vehicle.velocity().length()
    }

    fn least_gap(&self) -> f32 {
        self.entrants[0].pilot.least_gap
    }

    fn limited_by(&mut self) -> &'static str {
        let driver = self.entrants[0].pilot.driver.clone();
        driver.explain(&self.view(0, 0.02)).limited_by.name()
    }
}

#[test]
fn it_passes_on_the_side_that_has_room_and_leaves_the_side_room() {
    for offset in [-2.0, 2.0] {
        let mut race = scene(&usual(), 45.0, &[driving(60.0, offset, 30.0)]);
        race.run_until_level();
        assert!(race.to_ghost().y * offset > 0.0, "it squeezed by a car at {offset} m");
        race.run_for(2.0);
        assert!(race.least_gap() > Tuning::default().racecraft.side_room, "{}", race.least_gap());
    }
}

#[test]
fn where_it_cannot_pass_it_follows_at_the_headway() {
    // So long a headway is the planner's doing alone: the safety check would allow 3.4 m.
    let briefing = tuned(|it| it.racecraft.headway = 0.3);
    let mut race = scene(&briefing, 50.0, &ABREAST.map(|offset| driving(60.0, offset, 40.0)));
    race.run_for(14.0);
    // It keeps 1.8 m beyond the headway.
    let wanted = 1.8 + 0.3 * 40.0;
    assert!((race.least_gap() - wanted).abs() < 4.0, "{}", race.least_gap());
    assert!((race.speed() - 40.0).abs() < 1.0, "{}", race.speed());
}

#[test]
fn the_safety_check_keeps_its_gap_where_the_planner_would_not() {
    let briefing = tuned(|it| it.racecraft.headway = 0.0);
    let length = fixtures::driver(&briefing).spec().size.x;
    let mut race =
        scene(&briefing, 45.0, &ABREAST.map(|offset| driving(length + 2.5, offset, 45.0)));
    // The rule opens a short gap over speed / braking, which is 3 s.
    race.run_for(10.0);
    // The margin, and what it covers while it reacts.
    let safe = 1.0 + 0.06 * 45.0;
    // The ghosts have yet to make this tick's move.
    let gap = race.to_ghost().x - length + 0.02 * 45.0;
    assert!((safe - 0.3..safe + 2.0).contains(&gap), "{gap}");
    race.entrants[0].pilot.ghosts.iter_mut().for_each(|ghost| ghost.distance -= gap - 2.5);
    race.tick();
    assert_eq!(race.limited_by(), "safety");
}

#[test]
fn it_stops_behind_cars_that_brake_as_hard_as_it_can() {
    // The asphalt's friction is 1.2, and the tyres' 1.6. Without any downforce that is 18.8 m/s², of
    // which a braking car gets four fifths.
    const BRAKING: f32 = 15.0;
    for speed in [25.0, 40.0, 55.0] {
        let mut race = scene(&usual(), speed, &ABREAST.map(|offset| driving(15.0, offset, speed)));
        race.run_for(6.0);
        race.entrants[0].pilot.ghosts.iter_mut().for_each(|it| it.acceleration = -BRAKING);
        race.run_for(f64::from(speed / BRAKING) + 1.0);
        assert!(race.least_gap() > 0.5 && race.speed() < 2.0, "{} m at {speed}", race.least_gap());
    }
}

#[test]
fn it_stops_for_a_blocked_road_with_room_to_manoeuvre() {
    let across = |offset| Ghost { heading: FRAC_PI_2, ..driving(300.0, offset, 0.0) };
    let mut race = scene(&usual(), 60.0, &[-4.8, 0.0, 4.8].map(across));
    while race.speed() > 2.0 && race.to_ghost().x > 0.0 {
        race.tick();
    }
    assert!(race.least_gap() > 2.0, "{}", race.least_gap());
}

#[test]
fn it_gives_room_to_a_car_that_comes_over_beside_it() {
    for (side, apart, crossing) in
        [(-1.0, 3.0, 3.0), (1.0, 3.0, 3.0), (-1.0, 2.6, 4.0), (1.0, 2.6, 4.0)]
    {
        // Cars ahead keep ours from driving away.
        let mut ghosts = vec![driving(-1.0, side * apart, 40.0)];
        ghosts.extend(ABREAST.map(|offset| driving(11.0, offset, 40.0)));
        let mut race = scene(&usual(), 40.0, &ghosts);
        race.run_for(0.2);
        // Its side is a metre or less from ours, and it comes over by two or three. It turns with
        // no more than 10 m/s², so ours has the grip to answer.
        for share in [0.25, 0.5, 0.75, 1.0, 1.0, 1.0, 1.0, 0.75, 0.5, 0.25, 0.0, 0.0] {
            race.ghost().velocity.y = -side * crossing * share;
            race.run_for(0.1);
        }
        assert!(race.least_gap() > 0.0, "{} on side {side}", race.least_gap());
    }
}

#[test]
fn it_turns_away_in_the_very_tick_in_which_a_car_comes_over() {
    for side in [-1.0, 1.0] {
        let mut steady = scene(&usual(), 40.0, &[driving(0.0, side * 3.5, 40.0)]);
        steady.run_for(0.1);
        // It plans in only one of any four ticks.
        for _ in 0..4 {
            let mut race = steady.clone();
            race.ghost().velocity.y = -side * 4.0;
            race.tick();
            steady.tick();
            let turned = race.entrants[0].controls.steer - steady.entrants[0].controls.steer;
            assert!(side * turned < 0.0, "{turned} on side {side}");
        }
    }
}

#[test]
fn it_slows_for_a_car_that_spins_beside_its_path_but_not_for_one_that_drives_there() {
    let passing_speed = |heading: f32| {
        let mut race = scene(&usual(), 60.0, &[Ghost { heading, ..driving(150.0, 7.0, 5.0) }]);
        race.ghost().offset = if heading == 0.0 { 4.5 } else { 7.0 };
        race.run_until_level();
        race.speed()
    };
    assert!(passing_speed(0.0) > 55.0, "{}", passing_speed(0.0));
    assert!(passing_speed(2.0) < 40.0, "{}", passing_speed(2.0));
}

#[test]
fn it_slows_for_a_car_that_has_just_stopped_across_the_road() {
    let spun = Ghost { heading: FRAC_PI_2, ..driving(150.0, 5.5, 0.0) };
    let mut race = scene(&usual(), 60.0, &[spun]);
    race.run_until_level();
    assert!(race.speed() < 40.0, "{}", race.speed());
}

#[test]
fn it_passes_a_car_that_stands_in_a_turn_with_grip_in_hand() {
    let briefing = fixtures::briefing(&ring(60.0, 1.0), fixtures::car("car1-trb1"), 3);
    let mut race = Haunted::race(&briefing, &fixtures::driver(&briefing));
    race.run_to(20.0);
    let (limit, place) = (race.speed(), race.entrants[0].vehicle.place());
    let well_outside = driving(briefing.track.distance(place) + 180.0, place.offset - 15.0, 0.0);
    race.entrants[0].pilot.ghosts.push(well_outside);
    while race.to_ghost().x > 10.0 && race.time() < 30.0 {
        race.tick();
    }
    // A turn takes grip by the square of the speed. An eighth or more is left to steer and brake with.
    let grip_used = (race.speed() / limit).powi(2);
    assert!((0.6..0.88).contains(&grip_used), "{grip_used}");
}

#[test]
fn it_gets_out_of_the_way_of_a_car_that_reverses_at_it() {
    for reversing in [2.0, 4.0] {
        let mut race = scene(&usual(), 0.0, &[0.0, -3.6, 3.6].map(|it| driving(10.0, it, 0.0)));
        race.run_for(0.5);
        race.ghost().velocity.x = -reversing;
        // That takes it right through the place where ours stood.
        race.run_for(f64::from(10.0 / reversing));
        assert!(race.least_gap() > 0.0, "{} at {reversing} m/s", race.least_gap());
    }
}

#[test]
fn once_it_is_too_late_to_stay_behind_a_car_that_turns_in_it_goes_on() {
    const BRAKING: f32 = 14.0;
    const CLOSING: f32 = 14.0;
    let briefing = usual();
    let size = fixtures::driver(&briefing).spec().size;
    for (ahead, from) in [(8.0, -1.0), (10.0, -3.0), (12.0, -1.0), (14.0, -3.0)] {
        // That car brakes as hard as ours can. At a steady speed ours is past after this time, with
        // 0.3 m left between the two.
        let to_gain = ahead + size.x;
        let seconds = ((CLOSING * CLOSING + 2.0 * BRAKING * to_gain).sqrt() - CLOSING) / BRAKING;
        let velocity = Vec2::new(50.0 - CLOSING, (4.0 - from - size.y - 0.3) / seconds);
        let turning_in = Ghost { velocity, acceleration: -BRAKING, ..driving(ahead, from, 0.0) };
        let mut race = scene(&briefing, 50.0, &[turning_in]);
        let place = briefing.track.place(START_M, 4.0);
        race.entrants[0].vehicle.put(&briefing.track, place, 0.0, 50.0);
        race.run_for(f64::from(seconds) + 0.5);
        assert!(
            race.speed() > 50.0 && race.least_gap() > 0.3,
            "{} m/s from {ahead} m",
            race.speed()
        );
    }
}

#[test]
fn it_keeps_to_one_side_of_a_car_that_comes_the_wrong_way() {
    for offset in [-1.0, 0.0, 1.0] {
        let oncoming = Ghost { heading: PI, ..driving(400.0, offset, -30.0) };
        let mut race = scene(&usual(), 50.0, &[oncoming]);
        while race.to_ghost().x > 100.0 {
            race.tick();
        }
        let side = race.to_ghost().y.signum();
        while race.to_ghost().x > 0.0 {
            assert!(side * race.to_ghost().y > 1.0, "it came back {} m before", race.to_ghost().x);
            race.tick();
        }
        assert!(race.least_gap() > 0.5 && race.speed() > 40.0, "{}", race.least_gap());
    }
}

/// How far a car that comes up from behind moves ours from where it would be alone.
fn moved_aside(briefing: &Briefing, follower: Ghost) -> f32 {
    let mut alone = scene(briefing, 40.0, &[]);
    let mut race = scene(briefing, 40.0, &[Ghost { distance: -120.0, ..follower }]);
    while race.time() < 10.0 {
        // It is on our line, and closes to 20 m.
        let (speed, behind) = (race.speed(), -race.to_ghost().x);
        let offset = race.entrants[0].vehicle.place().offset;
        race.ghost().velocity.x = speed + (behind - 20.0).min(25.0);
        race.ghost().offset = offset;
        race.tick();
        alone.tick();
    }
    (race.entrants[0].vehicle.place().offset - alone.entrants[0].vehicle.place().offset).abs()
}

#[test]
fn it_makes_way_for_a_car_that_laps_it_and_in_qualifying_but_not_for_a_rival() {
    let mut qualifying = usual();
    qualifying.event.kind = EventKind::Qualifying;
    let (rival, lapping) = (Ghost::default(), Ghost { laps_ahead: 1.0, ..Ghost::default() });
    assert!(moved_aside(&usual(), rival) < 0.1, "{}", moved_aside(&usual(), rival));
    assert!(moved_aside(&usual(), lapping) > 0.5, "{}", moved_aside(&usual(), lapping));
    assert!(moved_aside(&qualifying, rival) > 0.5, "{}", moved_aside(&qualifying, rival));
}

#[test]
fn it_does_not_make_way_for_a_team_mate_that_has_caught_up_but_corners_no_faster() {
    let mate = Ghost { is_team_mate: true, ..Ghost::default() };
    assert!(moved_aside(&usual(), mate) < 0.1, "{}", moved_aside(&usual(), mate));
}

/// How far ours is towards the inside, 30 m before the first corner of a track. A car keeps 12 m
/// behind, and always seems about to close.
fn inside_under_attack(defend_within: f32, is_team_mate: bool, kind: EventKind) -> f32 {
    let mut briefing =
        fixtures::briefing(&fixtures::track("aalborg"), fixtures::car("car1-trb1"), 3);
    (briefing.tuning.racecraft.defend_within, briefing.event.kind) = (defend_within, kind);
    let (track, mut race) =
        (&briefing.track, Haunted::race(&briefing, &fixtures::driver(&briefing)));
    let curvature = |metres: f32| track.segment(track.place(metres, 0.0)).curvature;
    let entry = (0..).map(|metres| metres as f32).find(|&at| curvature(at) != 0.0).unwrap();
    while race.raced(0) < entry - 30.0 {
        let place = race.entrants[0].vehicle.place();
        let attacker = driving(track.distance(place) - 12.0, place.offset, race.speed() + 3.0);
        race.entrants[0].pilot.ghosts = vec![Ghost { is_team_mate, ..attacker }];
        race.tick();
    }
    curvature(entry).signum() * race.entrants[0].vehicle.place().offset
}

#[test]
fn it_covers_the_inside_with_one_move_unless_told_not_to() {
    let open = inside_under_attack(0.0, false, EventKind::Race);
    assert!(open < -2.0, "{open}");
    assert!(inside_under_attack(0.5, false, EventKind::Race) > open + 2.0);
    assert!(inside_under_attack(0.5, true, EventKind::Race) < -2.0);
    assert!(inside_under_attack(0.5, false, EventKind::Qualifying) < -2.0);
}
