use std::cell::Cell;
use std::sync::LazyLock;

use glam::Vec2;

use super::*;
use crate::driver::Notebook;
use crate::geometry::Pose;
use crate::{Race, Session, Settings, Start, fixtures, race, sim};

const TRACK: &str = "g-track-1";
const CAR: &str = "car1-trb1";

/// Holds a modest speed on the centre line, and knows no reverse.
#[derive(Default)]
struct Plodder {
    wants_pit: bool,
}

fn head_for(view: &View, offset: f32, target_speed: f32) -> Controls {
    let [speed, _] = view.velocity();
    let [ahead, left] = view.road_point(5.0 + 0.3 * speed, offset);
    Controls {
        steer: left.atan2(ahead) / view.steer_lock(),
        throttle: (0.3 * (target_speed - speed)).min(0.5),
        brake: 0.2 * (speed - target_speed),
        gear: 1,
        ..Controls::default()
    }
}

impl Pilot for Plodder {
    fn drive(&mut self, view: &View) -> Controls {
        Controls { wants_pit: self.wants_pit, ..head_for(view, 0.0, 20.0) }
    }

    fn pit_service(&mut self, _: &View) -> Service {
        self.wants_pit = false;
        Service { fuel: 1.5, repair: 1e9, ..Service::default() }
    }
}

/// Planning takes long, so the tests share it.
fn briefing() -> Briefing {
    static NOTEBOOK: LazyLock<Notebook> = LazyLock::new(Notebook::default);
    let told = fixtures::briefing(&fixtures::track(TRACK), fixtures::car(CAR), 3);
    Briefing::new(told, Vec::new(), &NOTEBOOK).unwrap()
}

struct Seat<'a, P>(&'a Briefing, P);

impl<P: Pilot> sim::Pilot for Seat<'_, P> {
    fn drive(&mut self, view: &race::View) -> crate::car::Controls {
        self.0.ask(&mut self.1, view)
    }

    fn pit_service(&mut self, view: &race::View) -> race::Service {
        self.0.ask_service(&mut self.1, view)
    }
}

fn on_the_grid<P: Pilot>(briefing: &Briefing, pilot: P) -> sim::Race<Seat<'_, P>> {
    let event = race::Event::race(3, race::Rules::TORCS);
    let mut race = sim::Race::new(fixtures::track(TRACK), event);
    race.enter(Seat(briefing, pilot), briefing.spec());
    race
}

#[test]
fn a_wrapped_pilot_gets_out_of_mishaps_that_hold_a_bare_one_and_has_the_wheel_again() {
    const CASES: usize = 20;
    let settings = Settings { track: TRACK.to_owned(), stock_setup: true, ..Settings::default() };
    let (briefing, mut session) = (briefing(), Session::new(&settings).unwrap());
    let mut gets_out = |seed: usize, pilot: &mut dyn Pilot| {
        session.reset(&Start::RandomMishap, seed as u64).unwrap();
        while session.view().time() < 60.0 {
            let controls = pilot.drive(&session.view());
            session.step(controls);
            if session.has_recovered() && pilot.unstuck_at_the_wheel().is_none() {
                return true;
            }
        }
        false
    };
    let wrap = || NeverStuck::new(&briefing, Plodder::default());
    let wrapped = (0..CASES).filter(|&seed| gets_out(seed, &mut wrap())).count();
    let bare = (0..CASES).filter(|&seed| gets_out(seed, &mut Plodder::default())).count();
    assert!(wrapped >= CASES - 2 && bare <= CASES - 5, "wrapped {wrapped}, bare {bare}");
}

#[test]
fn a_pilot_that_has_no_trouble_is_left_alone_however_little_fuel_it_has() {
    let briefing = briefing();
    let mut race = on_the_grid(&briefing, NeverStuck::new(&briefing, Plodder::default()));
    while !race.is_over() {
        // Our own strategy would stop for this.
        race.entrants[0].vehicle.fuel = 0.5;
        race.tick();
        assert!(race.entrants[0].pilot.1.unstuck_at_the_wheel().is_none(), "{}", race.time());
    }
    assert_eq!(race.entrants[0].timing.outcome, Some(sim::Outcome::Finished));
}

#[test]
fn a_wrapped_pilot_is_driven_to_its_box_and_served_as_it_says() {
    let briefing = briefing();
    let mut race = on_the_grid(&briefing, NeverStuck::new(&briefing, Plodder { wants_pit: true }));
    race.entrants[0].vehicle.fuel = 20.0;
    race.entrants[0].pits.penalise(race::Penalty::StopAndGo, 0);
    race.entrants[0].vehicle.damage = 300.0;
    race.run();
    let entrant = &race.entrants[0];
    assert_eq!(entrant.timing.outcome, Some(sim::Outcome::Finished));
    // Below the level pro, no judge strikes the penalty off.
    let [service, penalty, ..] = entrant.pits.stops[..] else { panic!("{:?}", entrant.pits.stops) };
    assert!(service.fuel == 1.5 && (300.0..1e4).contains(&service.repair), "{service:?}");
    assert!(penalty.stop_and_go);
}

/// Passes on nothing but the ticks.
struct Outer(NeverStuck<Plodder>);

impl Pilot for Outer {
    fn drive(&mut self, view: &View) -> Controls {
        self.0.drive(view)
    }
}

#[test]
fn it_leaves_the_box_though_an_outer_pilot_gives_the_orders() {
    let briefing = briefing();
    let pilot = Outer(NeverStuck::new(&briefing, Plodder { wants_pit: true }));
    let mut race = on_the_grid(&briefing, pilot);
    race.run();
    let entrant = &race.entrants[0];
    assert_eq!(entrant.timing.outcome, Some(sim::Outcome::Finished));
    assert!((1..=4).contains(&entrant.pits.stops.len()), "{:?}", entrant.pits.stops);
}

/// Finds its own way to its box, on a lap of that length.
struct Parker(f32);

impl Pilot for Parker {
    fn drive(&mut self, view: &View) -> Controls {
        let pits = view.pits().unwrap();
        let from_entry = |distance: f32| (distance - pits.entry).rem_euclid(self.0);
        let to_box = from_entry(pits.box_distance) - from_entry(view.distance());
        let lane = pits.box_offset - pits.box_width.copysign(pits.box_offset);
        let controls = match to_box {
            _ if view.time() < 20.0 || to_box < -5.0 => head_for(view, 0.0, 15.0),
            30.0.. => head_for(view, lane, 10.0),
            _ => head_for(view, pits.box_offset, 0.4 * to_box),
        };
        Controls { wants_pit: true, ..controls }
    }
}

#[test]
fn a_bare_pilot_can_find_its_box_and_by_default_is_filled_up() {
    let briefing = briefing();
    let mut race = on_the_grid(&briefing, Parker(briefing.lap_length()));
    race.entrants[0].vehicle.fuel = 20.0;
    while race.entrants[0].pits.stops.is_empty() {
        assert!(!race.is_over(), "it was never served");
        race.tick();
    }
    assert!((race.entrants[0].vehicle.fuel - briefing.spec().tank).abs() < 1e-3);
}

#[test]
fn an_opponent_is_seen_from_the_cars_own_frame() {
    let briefing = briefing();
    let (track, spec) = (fixtures::track(TRACK), briefing.spec());
    let distance = track.length() - 5.0;
    let pose = track.pose(track.place(distance, 0.0));
    let other = race::OtherCar {
        pose: Pose { position: pose.to_world(Vec2::new(20.0, 2.0)), ..pose },
        distance: 15.0,
        velocity: 10.0 * pose.forward().perp(),
        raced: track.length() + 15.0,
        ..Default::default()
    };
    let car = crate::car::CarState { pose, distance, ..Default::default() };
    let standing = race::Standing { raced: -5.0, ..Default::default() };
    let seen = race::View { time: 0.0, dt: 0.02, car, standing, others: &[other] };
    let Opponent { position, velocity, gap, lead, .. } =
        View::new(seen, &track, &spec).opponents().next().unwrap();
    let found = [position[0], position[1], velocity[0], velocity[1], gap, lead - track.length()];
    for (found, expected) in found.into_iter().zip([20.0, 2.0, 0.0, 10.0, 20.0, 20.0]) {
        assert!((found - expected).abs() < 0.1, "{found}, and not {expected}");
    }
}

/// The constant `reach`, by default 7, from a file with these lines in its section.
fn reach(lines: &str) -> Result<f32, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tuning.xml");
    let xml = format!("<params>\n<section name='Pilot'>\n{lines}\n</section>\n</params>");
    std::fs::write(&file, xml).unwrap();
    let found = Cell::new(0.0);
    let entered = Race::new(TRACK, 1).unwrap().enter_robot(CAR, file.to_str(), |briefing| {
        found.set(briefing.constant("reach", 7.0));
        Plodder::default()
    });
    entered.map(|()| found.get()).map_err(|error| error.to_string())
}

#[test]
fn a_constant_comes_in_si_or_has_its_default() {
    assert_eq!(reach("<attnum name='reach' unit='km' val=' 0.5 '/>"), Ok(500.0));
    assert_eq!(reach(""), Ok(7.0));
}

#[test]
fn a_mistake_among_the_constants_is_named_with_its_line() {
    for (lines, cause) in [
        ("<attnum name='raech' val='1'/>", "did you mean \"reach\""),
        ("<attnum name='reach' val='1,5'/>", "write a decimal point"),
        ("<attnum name='reach' val='1e99'/>", "\"reach\""),
        ("<attnum name='reach' unit='yards' val='1'/>", "unknown unit"),
        ("<attstr name='reach' val='1'/>", "write <attnum>"),
        ("<attnum name='reach' val='1'/><attnum name='reach' val='2'/>", "given twice"),
        ("<section name='more'/>", "no other sections"),
    ] {
        let error = reach(lines).unwrap_err();
        assert!(error.contains("tuning.xml:3: ") && error.contains(cause), "{lines}: {error}");
    }
}
