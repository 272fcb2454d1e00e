use super::*;
use crate::pilot::{Controls, Pilot, View};

/// Checks on the grid that what it is shown fits together, and never moves.
struct Surveyor<'a>(&'a mut u32);

impl Pilot for Surveyor<'_> {
    fn drive(&mut self, view: &View) -> Controls {
        if view.time() < 0.0 {
            let [ahead, left] = view.road_point(10.0, 0.0);
            assert!((ahead - 10.0).abs() < 0.01 && (left + view.offset()).abs() < 0.01);
            assert!((view.offset().abs() - view.road_width(0.0) / 6.0).abs() < 0.01);
            assert!(view.angle_to_road().abs() < 1e-3 && view.road_curvature(0.0) == 0.0);
            let others: Vec<[f32; 2]> = view.others().collect();
            assert!(others.len() == 1 && (others[0][0] - 10.0).abs() < 0.01);
            *self.0 += 1;
        }
        Controls { brake: 1.0, throttle: f32::NAN, ..Controls::default() }
    }
}

#[test]
fn a_guest_sees_the_road_and_is_taken_out_if_it_does_not_drive() {
    let mut ticks_on_grid = 0;
    let mut race = Race::new("e-track-5", 1).unwrap();
    race.enter_unstuck("car1-trb1").unwrap();
    race.enter("p406", Surveyor(&mut ticks_on_grid)).unwrap();
    let results = race.run();
    assert_eq!(
        results.iter().map(|it| (it.position, it.finished)).collect::<Vec<_>>(),
        [(1, true), (2, false)]
    );
    assert!(ticks_on_grid > 40);
}

#[test]
fn a_misspelt_track_is_an_error_that_offers_the_right_name() {
    let message = Race::new("alborg", 1).err().unwrap().to_string();
    assert!(message.contains("did you mean \"aalborg\""), "{message}");
}

fn session(change: impl FnOnce(&mut Settings)) -> Session {
    let mut settings = Settings { track: "e-track-5".to_owned(), ..Settings::default() };
    change(&mut settings);
    Session::new(&settings).unwrap()
}

fn follow_expert(session: &mut Session, steps: usize) -> Sensors {
    for _ in 0..steps {
        let controls = session.expert();
        session.step(controls);
    }
    session.sensors()
}

#[test]
fn stepped_by_the_expert_it_laps_as_unstuck_does_by_itself() {
    for track in ["g-track-2", "aalborg"] {
        let mut race = Race::new(track, 2).unwrap();
        race.enter_unstuck("car1-trb1").unwrap();
        let alone = race.run()[0].best_lap_s.unwrap();
        for automatic in [false, true] {
            let mut session =
                session(|it| (it.track, it.laps, it.automatic) = (track.into(), 2, automatic));
            while !session.is_over() && session.view().time() < 3.0 * alone {
                follow_expert(&mut session, 1);
            }
            let result = session.result();
            assert!(result.finished && result.laps == 2, "{track}: {result:?}");
            assert!((result.best_lap_s.unwrap() / alone - 1.0).abs() < 0.03, "{track}: {result:?}");
        }
    }
}

#[test]
fn a_clone_and_a_seed_give_the_same_race_again() {
    let mut session = session(|it| (it.opponents, it.noisy) = (2, true));
    session.reset(&Start::Random, 3).unwrap();
    let early = follow_expert(&mut session, 100);
    assert!((session.view().time() - 2.0).abs() < 1e-9);
    assert_eq!(early.race_pos, 3.0);

    let (mut twin, mut other) = (session.clone(), session.clone());
    other.step(Controls { steer: 1.0, ..Controls::default() });
    let late = follow_expert(&mut session, 100);
    assert_eq!(follow_expert(&mut twin, 100), late);
    assert_ne!(follow_expert(&mut other, 99), late);

    session.reset(&Start::Random, 3).unwrap();
    assert_eq!(follow_expert(&mut session, 100), early);
    session.reset(&Start::Random, 4).unwrap();
    assert_ne!(follow_expert(&mut session, 100).dist_from_start, early.dist_from_start);
}

#[test]
fn opponents_beyond_the_line_are_ahead_of_a_car_that_starts_before_it() {
    let mut session = session(|it| it.opponents = 3);
    let start = Start::At { distance: -30.0, offset: 2.0, angle: 0.1, speed: 20.0 };
    session.reset(&start, 0).unwrap();
    let (view, at) = (session.view(), |value: f32, wanted: f32| (value - wanted).abs() < 0.01);
    assert!(
        at(view.offset(), 2.0) && at(view.angle_to_road(), -0.1) && at(view.velocity()[0], 20.0)
    );
    assert_eq!(session.sensors().race_pos, 4.0);
    assert_eq!(follow_expert(&mut session, 1).race_pos, 4.0);
}

#[test]
fn the_level_and_the_rain_change_the_race() {
    let in_speed_dreams = |rain: &str| {
        session(|it| (it.game, it.rain) = (Some("speed-dreams".into()), rain.into()))
            .view()
            .road_friction(0.0)
    };
    assert!(in_speed_dreams("heavy") < 0.8 * in_speed_dreams("none"));
    let crash = |level: &str| {
        let mut session = session(|it| it.level = level.into());
        session
            .reset(&Start::At { distance: 0.0, offset: 0.0, angle: 1.0, speed: 30.0 }, 0)
            .unwrap();
        (0..100).for_each(|_| session.step(Controls::default()));
        session.result().damage
    };
    assert!(crash("rookie") == 0.0 && crash("pro") > 0.0);
}

#[test]
fn the_stock_car_is_the_one_that_an_scr_server_gives() {
    // The real server's first state has this much fuel and this height.
    let sensors = session(|it| it.stock_setup = true).sensors();
    assert!((sensors.fuel - 94.0).abs() < 0.1 && (sensors.z - 0.345).abs() < 0.005, "{sensors:?}");
}

#[test]
fn wrong_settings_and_starts_are_errors_with_the_cause() {
    let usual = Settings::default;
    let cases = [
        (Settings { level: "expert".into(), ..usual() }, "one of arcade"),
        (Settings { rain: "heavy".into(), ..usual() }, "TORCS has no rain"),
        (Settings { pace: f32::NAN, ..usual() }, "pace is NaN"),
        (Settings { laps: 0, ..usual() }, "laps is 0"),
    ];
    for (settings, cause) in cases {
        let message = Session::new(&settings).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let mut session = session(|_| ());
    let starts = [
        (Start::Mishap("flood".into()), "one of wall"),
        (Start::Mishap("wall 2 1 0 0".into()), "share of the lap"),
        (Start::At { distance: 0.0, offset: 500.0, angle: 0.0, speed: 0.0 }, "barrier"),
        (Start::At { distance: f32::NAN, offset: 0.0, angle: 0.0, speed: 0.0 }, "distance"),
    ];
    for (start, cause) in starts {
        let message = session.reset(&start, 0).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
