//! Passing, defending, and keeping clear of drivers who make mistakes.

use super::*;
use crate::geometry::lerp;
use crate::race::{EventKind, OtherCar};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    BrakesEarly,
    /// Moves this many metres to the left of its line, which also makes it run wide.
    Wanders(f32),
    Spins,
}

/// Drives like a person who never looks in the mirrors, and makes a mistake every few seconds.
#[derive(Clone)]
struct Human {
    driver: Driver,
    dice: fastrand::Rng,
    may_spin: bool,
    /// What it is doing wrong, and until when.
    mistake: Option<Mistake>,
    until: f64,
    wandered: f32,
}

#[derive(Clone)]
enum Racer {
    Ours(Driver),
    Human(Human),
}

impl Human {
    fn next_mistake(&mut self) -> (Option<Mistake>, [f32; 2]) {
        match self.dice.u32(..4) {
            _ if self.mistake.is_some() => (None, [1.0, 4.0]),
            0 if self.may_spin => (Some(Mistake::Spins), [0.7, 1.0]),
            0 | 1 => (Some(Mistake::BrakesEarly), [0.3, 0.8]),
            _ => (Some(Mistake::Wanders(lerp([-3.0, 3.0], self.dice.f32()))), [2.0, 4.0]),
        }
    }

    fn drive(&mut self, view: &View) -> Controls {
        /// In m/s.
        const WANDERING: f32 = 2.0;
        if view.time > self.until {
            let (mistake, seconds) = self.next_mistake();
            (self.mistake, self.until) =
                (mistake, view.time + f64::from(lerp(seconds, self.dice.f32())));
        }
        let wanted = if let Some(Mistake::Wanders(metres)) = self.mistake { metres } else { 0.0 };
        self.wandered += (wanted - self.wandered).clamp(-WANDERING * view.dt, WANDERING * view.dt);
        let mut car = view.car;
        car.pose.position -= self.wandered * car.pose.forward().perp();
        let controls = self.driver.drive(&View { car, others: &[], ..*view });
        match self.mistake {
            Some(Mistake::BrakesEarly) => {
                Controls { throttle: 0.0, brake: controls.brake.max(0.15), ..controls }
            }
            Some(Mistake::Spins) => Controls {
                steer: 0.6f32.copysign(car.yaw_rate),
                throttle: 1.0,
                gear: 1,
                ..controls
            },
            _ => controls,
        }
    }
}

impl Pilot for Racer {
    fn drive(&mut self, view: &View) -> Controls {
        match self {
            Racer::Ours(driver) => driver.drive(view),
            Racer::Human(human) => human.drive(view),
        }
    }
}

fn raced<P>(race: &Race<P>, car: usize) -> f32 {
    race.entrants[car].timing.standing(&race.track, &race.event).raced
}

/// Races from behind a slower human until ours is well ahead, and returns the seeds that went wrong.
fn faults_behind_a_human(track: &str, may_spin: bool) -> Vec<String> {
    let briefing = briefing(&fixtures::track(track), 3);
    let (ours, slower) = (seat(&briefing).driver, seat_at_pace(&briefing, 0.75).driver);
    let fault = |seed: u64| {
        let (driver, dice) = (slower.clone(), fastrand::Rng::with_seed(seed));
        let human = Human { driver, dice, may_spin, mistake: None, until: 8.0, wandered: 0.0 };
        let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
        race.enter(Racer::Human(human), slower.spec());
        race.enter(Racer::Ours(ours.clone()), ours.spec());
        while race.entrants[1].timing.outcome.is_none() && raced(&race, 1) < raced(&race, 0) + 50.0
        {
            race.tick();
        }
        let timing = &race.entrants[1].timing;
        let is_clean = timing.outcome.is_none() && !timing.touched_car && !timing.touched_wall;
        (!is_clean).then(|| format!("{track}, seed {seed}: {timing:?}"))
    };
    (1..=6).filter_map(fault).collect()
}

#[test]
fn it_passes_a_human_who_brakes_early_and_changes_line() {
    let faults = ["g-track-1", "g-track-2"].map(|track| faults_behind_a_human(track, false));
    assert!(faults.concat().is_empty(), "{faults:#?}");
}

#[test]
fn it_keeps_clear_of_a_human_who_spins_and_rejoins() {
    let faults = ["g-track-1", "g-track-2"].map(|track| faults_behind_a_human(track, true));
    assert!(faults.concat().is_empty(), "{faults:#?}");
}

#[test]
fn a_grid_in_a_hairpin_gets_away_without_damage() {
    let track = fixtures::odd_track("grid-in-hairpin");
    let briefing = fixtures::briefing(&track, fixtures::car("car1-trb1"), 1);
    let mut race = grid(&briefing, vec![seat(&briefing); 4]);
    race.run();
    for Entrant { timing, .. } in &race.entrants {
        assert!(!timing.touched_wall && !timing.touched_car, "{timing:?}");
    }
}

#[test]
fn a_car_that_stalls_on_pole_is_gone_round_at_once() {
    let briefing = briefing(&fixtures::track("g-track-1"), 1);
    let seat = seat(&briefing);
    let seconds_to_get_away = |pole: Seat, gap: f32| {
        let mut race = grid(&briefing, []);
        for (place, seat) in
            [pole, seat.clone(), seat.clone(), seat.clone()].into_iter().enumerate()
        {
            race.set_down(seat, -10.0 - 0.5 * gap * place as f32, [-2.5, 2.5][place % 2], 0.0);
        }
        race.run_until(20.0, |race| (1..4).all(|car| race.past(car, 50.0) > 0.0));
        assert!(race.entrants.iter().all(|entrant| !entrant.timing.touched_car));
        race.time()
    };
    let lost = [20.0, 15.0, 10.0].map(|gap| {
        seconds_to_get_away(parked(&seat), gap) - seconds_to_get_away(seat.clone(), gap)
    });
    // From 15 m or less the car behind has to stop and let the other column by. It loses 1.9 and 2.1 s.
    assert!(lost[0] < 0.5 && lost[1] < 2.3 && lost[2] < 2.3, "{lost:?}");
}

#[test]
fn it_passes_a_car_of_its_own_that_is_two_per_cent_slower() {
    let briefing = briefing(&fixtures::track("forza"), 5);
    let mut held_back = briefing.clone();
    held_back.tuning.driver.slower = 0.02;
    let seats = [seat(&held_back), seat(&briefing)];
    let [slower, quicker] = seats.clone().map(|seat| {
        let mut alone = grid(&briefing, [seat]);
        alone.run_until(300.0, |race| race.entrants[0].timing.laps.len() == 2);
        alone.entrants[0].timing.laps[1].seconds
    });
    assert!((1.01..1.025).contains(&(slower / quicker)), "{slower} and {quicker}");
    let mut race = grid(&briefing, seats);
    race.run_until(5.0 * slower, |race| raced(race, 1) > raced(race, 0) + 20.0);
    assert!(race.entrants.iter().all(|entrant| !entrant.timing.touched_car));
}

/// Our offsets towards the inside, on the way to the first corner of a track. A car keeps 12 m
/// behind, and always seems about to close.
fn offsets_under_attack(defend_within: f32, is_team_mate: bool, kind: EventKind) -> Vec<f32> {
    let mut briefing = briefing(&fixtures::track("aalborg"), 2);
    (briefing.tuning.racecraft.defend_within, briefing.event.kind) = (defend_within, kind);
    let (track, mut driver) = (Arc::clone(&briefing.track), seat(&briefing).driver);
    let (spec, mut race) = (driver.spec(), Race::new(Arc::clone(&track), briefing.event));
    let curvature = |metres: f32| track.segment(track.place(metres, 0.0)).curvature;
    let entry = (0..).map(|metres| metres as f32).find(|&at| curvature(at) != 0.0).unwrap();
    let inside = curvature(entry).signum();
    let pilot = |view: &View| {
        let ours =
            track.locate(view.car.pose.position, track.place(view.car.distance, 0.0).segment);
        let place = track.place(view.car.distance - 12.0, ours.offset);
        let attacker = OtherCar {
            id: 1,
            pose: track.pose(place),
            velocity: (view.car.velocity.x + 3.0) * track.pose(place).forward(),
            size: spec.size,
            distance: track.distance(place),
            offset: place.offset,
            raced: view.standing.raced - 12.0,
            is_team_mate,
            ..OtherCar::default()
        };
        driver.drive(&View { others: &[attacker], ..*view })
    };
    race.enter(pilot, Arc::clone(&spec));
    let mut offsets = Vec::new();
    while raced(&race, 0) < entry - 30.0 {
        race.tick();
        offsets.push(inside * race.entrants[0].vehicle.place().offset);
    }
    offsets
}

#[test]
fn it_covers_the_inside_with_one_move_unless_told_not_to() {
    let at_the_corner = |offsets: &[f32]| offsets[offsets.len() - 1];
    let (covering, open) = (
        offsets_under_attack(0.5, false, EventKind::Race),
        offsets_under_attack(0.0, false, EventKind::Race),
    );
    assert!(at_the_corner(&open) < -2.0, "{}", at_the_corner(&open));
    assert!(at_the_corner(&covering) > at_the_corner(&open) + 2.0, "{}", at_the_corner(&covering));
    assert!(at_the_corner(&offsets_under_attack(0.5, true, EventKind::Race)) < -2.0);
    assert!(at_the_corner(&offsets_under_attack(0.5, false, EventKind::Qualifying)) < -2.0);
}

#[test]
fn from_behind_two_cars_that_are_four_per_cent_slower_it_wins_without_a_touch() {
    for track in ["g-track-1", "michigan"] {
        let best = briefing(&fixtures::track(track), 5);
        let mut slower = best.clone();
        slower.tuning.driver.slower = 0.04;
        let slower = seat(&slower);
        let mut race = grid(&best, [slower.clone(), slower, seat(&best)]);
        race.run();
        assert_eq!(race.ranking()[0], 2, "{track}");
        assert!(race.entrants.iter().all(|entrant| !entrant.timing.touched_car), "{track}");
    }
}
