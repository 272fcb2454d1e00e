//! Pit stops, and all that goes wrong with them.

use super::*;
use crate::driver::Mode;
use crate::race::Penalty;
use crate::track::{PitBox, Pits, Strip, Style};

/// A short lap, whose pits span the start line.
const CIRCUIT: &str = "g-track-2";

fn pits(race: &Race<Seat>) -> Pits {
    race.track.pits().unwrap().clone()
}

fn own_box(race: &Race<Seat>) -> PitBox {
    pits(race).boxes[race.entrants[0].pits.own_box.unwrap()]
}

/// One car, not long before the pits, with some damage.
fn before_the_pits(briefing: &Briefing, seat: &Seat, own_box: usize, damage: f32) -> Race<Seat> {
    let mut race = grid(briefing, []);
    let distance = pits(&race).start - 800.0;
    let car = race.set_down(seat.clone(), distance, 0.0, 0.0);
    (car.pits.own_box, car.vehicle.damage) = (Some(own_box), damage);
    race
}

/// The same, with fuel for little more than the way there, so that it cannot put the stop off.
fn running_dry(briefing: &Briefing, seat: &Seat, own_box: usize) -> Race<Seat> {
    let mut race = before_the_pits(briefing, seat, own_box, 0.0);
    race.entrants[0].vehicle.fuel = 1.4;
    race
}

/// Enough to call for a stop, though not at any price.
const BADLY_DAMAGED: f32 = 7000.0;

fn circuit(laps: u32) -> (Briefing, Seat) {
    let briefing = briefing(&fixtures::track(CIRCUIT), laps);
    let seat = seat(&briefing);
    (briefing, seat)
}

#[track_caller]
fn stop_and_rejoin(race: &mut Race<Seat>, seconds: f64) {
    let exit = pits(race).exit;
    race.run_until(seconds, |race| !race.entrants[0].pits.stops.is_empty());
    race.run_until(120.0, |race| (400.0..420.0).contains(&race.past(0, exit)));
}

#[track_caller]
fn assert_clean(race: &Race<Seat>) {
    for Entrant { pits, timing, .. } in &race.entrants {
        let faults = (pits.penalties, timing.touched_wall, timing.touched_car);
        assert_eq!(faults, (0, false, false), "{}, box {:?}", race.track.name(), pits.own_box);
    }
}

#[test]
fn it_stops_legally_in_the_first_and_the_last_box_of_every_track() {
    let mut spans_the_line = 0;
    for track in fixtures::tracks() {
        let Some(pits) = track.pits() else { continue };
        spans_the_line += usize::from(pits.end < pits.start);
        let briefing = briefing(&track, 20);
        let seat = seat(&briefing);
        for own_box in [0, pits.boxes.len() - 1] {
            let mut race = running_dry(&briefing, &seat, own_box);
            let to_exit = 800.0 + track.ahead(pits.start, pits.exit);
            let exit = race.raced(0) + to_exit;
            let is_served = |race: &Race<Seat>| !race.entrants[0].pits.stops.is_empty();
            // However long the way takes, it is served on this visit and within the lap's time limit.
            let longest_lap = briefing.event.rules.longest_lap(&track).into();
            race.run_until(longest_lap, |race| is_served(race) || race.raced(0) > exit);
            assert!(is_served(&race), "{}, box {own_box}", track.name());
            stop_and_rejoin(&mut race, 0.0);
            assert_clean(&race);
        }
    }
    assert!(spans_the_line > 0);
}

#[test]
fn it_stops_legally_in_speed_dreams_odd_pit_lanes() {
    // A wall across the stated entry; entry and exit at one distance; a box just after a fast bend.
    for track in ["melvurn", "tennessee", "petit"] {
        let mut briefing = fixtures::speed_dreams(track, "sc-cavallo-360", 20);
        briefing.conditions.level = Level::Pro;
        let mut race = running_dry(&briefing, &seat(&briefing), 0);
        stop_and_rejoin(&mut race, 90.0);
        assert_clean(&race);
    }
}

#[test]
fn a_kerb_on_the_way_to_the_pit_lane_does_not_throw_the_car_into_a_wall() {
    let mut briefing = fixtures::speed_dreams("jarama", "sc-cavallo-360", 20);
    let Pits { side, entry, start, .. } = *briefing.track.pits().unwrap();
    // Estempul has such a ridge, 10 cm wide, which throws a car that meets it at speed.
    let mut layout = briefing.track.layout().clone();
    let mut distance = 0.0;
    for segment in &mut layout.segments {
        let is_on_the_way =
            briefing.track.ahead(entry, distance) < briefing.track.ahead(entry, start);
        distance += segment.length;
        let strips = &mut segment.verges[side as usize].strips;
        if is_on_the_way && !matches!(strips[0].style, Style::Wall(_)) {
            strips.insert(0, Strip { width: [0.1; 2], style: Style::Kerb(1.0), ..strips[0] });
        }
    }
    briefing.track = Arc::new(Track::try_from(layout).unwrap());

    let mut race = running_dry(&briefing, &seat(&briefing), 0);
    stop_and_rejoin(&mut race, 60.0);
    assert_clean(&race);
}

#[test]
fn it_stops_in_a_pit_lane_that_cuts_across_the_inside_of_a_corner() {
    let track = fixtures::odd_track("traps/pits-inside-a-corner");
    let briefing = briefing(&track, 20);
    let seat = seat(&briefing);
    for own_box in [0, track.pits().unwrap().boxes.len() - 1] {
        let mut race = running_dry(&briefing, &seat, own_box);
        race.run_until(60.0, |race| {
            assert!(!race.entrants[0].pilot.driver.is_recovering());
            !race.entrants[0].pits.stops.is_empty()
        });
        assert_clean(&race);
    }
}

#[test]
fn traffic_a_stop_and_a_recovery_allocate_only_to_begin_and_to_search() {
    let (briefing, seat) = circuit(30);
    let mut race = running_dry(&briefing, &seat, 3);
    let start = pits(&race).start;
    race.set_down(seat_at_pace(&briefing, 0.6), start - 770.0, 0.0, 0.0);
    race.set_down(seat, start - 300.0, 3.0, 2.6);
    let (mut modes, mut allocating) = (Vec::new(), Vec::new());
    while race.time() < 70.0 {
        let allocations = allocation_counter::measure(|| race.ask_pilots()).count_total;
        let now: Vec<Mode> = race.entrants.iter().map(|it| it.pilot.driver.mode()).collect();
        if allocations > 0 && !now.contains(&Mode::Search) {
            allocating.push((race.time(), now.clone()));
        }
        modes.extend(now);
        race.move_cars();
    }
    // Each car's first sight of the others and first swerve; the parking; and the host's record of it.
    assert!(allocating.len() <= 3 * 2 + 2, "{allocating:?}");
    assert_eq!(race.entrants[0].pits.stops.len(), 1);
    for mode in [Mode::Race, Mode::Traffic, Mode::Pit, Mode::Search] {
        assert!(modes.contains(&mode), "{mode:?}");
    }
}

#[test]
fn it_parks_between_two_cars_and_gets_out_again() {
    // This track's boxes are the shortest.
    let briefing = briefing(&fixtures::track("brondehach"), 20);
    let seat = seat(&briefing);
    let mut race = running_dry(&briefing, &seat, 5);
    for neighbour in [4, 6].map(|index| pits(&race).boxes[index]) {
        race.set_down(parked(&seat), neighbour.distance, neighbour.offset, 0.0);
    }
    stop_and_rejoin(&mut race, 60.0);
    assert_eq!((race.entrants[0].pits.penalties, race.entrants[0].timing.touched_car), (0, false));
}

#[test]
fn it_makes_the_fewest_stops_and_ends_with_little_fuel() {
    let mut briefing = briefing(&fixtures::track(CIRCUIT), 11);
    briefing.conditions.fuel_factor = 9.0;
    let mut race = grid(&briefing, [seat(&briefing)]);
    let Entrant { pits, vehicle, .. } = race.finish();
    let spec = vehicle.spec();
    let taken_on = spec.starting_fuel + pits.stops.iter().map(|stop| stop.fuel).sum::<f32>();
    let per_lap = (taken_on - vehicle.fuel) / 11.0;
    assert_eq!(pits.stops.len() as f32, (11.0 / (spec.tank / per_lap).floor()).ceil() - 1.0);
    assert!(!pits.stops.is_empty() && vehicle.fuel < 0.4 * per_lap, "{} l left", vehicle.fuel);
    assert_clean(&race);
}

/// A race of five laps that takes a quarter more than the tank holds, at racing speed.
fn too_long_for_the_tank(track: &str) -> Race<Seat> {
    let mut briefing = briefing(&fixtures::track(track), 5);
    let mut trial = grid(&briefing, [seat(&briefing)]);
    let vehicle = &trial.finish().vehicle;
    let used = vehicle.spec().starting_fuel - vehicle.fuel;
    briefing.conditions.fuel_factor = 1.25 * vehicle.spec().tank / used;
    grid(&briefing, [seat(&briefing)])
}

#[test]
fn it_saves_fuel_on_a_track_without_pits() {
    let mut race = too_long_for_the_tank("e-track-5");
    assert!(race.track.pits().is_none());
    let left = race.finish().vehicle.fuel;
    assert!((0.05..5.0).contains(&left), "{left} l at the flag");
}

#[test]
fn it_saves_fuel_when_it_has_no_box() {
    let mut race = too_long_for_the_tank(CIRCUIT);
    race.entrants[0].pits.own_box = None;
    assert!(race.finish().pits.stops.is_empty());
    assert_clean(&race);
}

#[test]
fn it_queues_for_a_shared_box() {
    let (briefing, seat) = circuit(30);
    let mut race = running_dry(&briefing, &seat, 3);
    let behind = pits(&race).start - 830.0;
    let mate = race.set_down(seat, behind, 0.0, 0.0);
    (mate.pits.own_box, mate.vehicle.fuel) = (Some(3), 1.4);
    race.entrants.iter_mut().for_each(|entrant| entrant.team = Some(0));
    race.run_until(70.0, |race| race.entrants[1].pits.is_being_served());
    assert_eq!(race.entrants[0].pits.stops.len(), 1);
    assert_clean(&race);
}

/// Cars that come in together, nose to tail, for the boxes with these indices.
fn stop_together(boxes: &[usize]) -> Race<Seat> {
    let (briefing, seat) = circuit(30);
    let mut race = grid(&briefing, []);
    for (place, &own_box) in boxes.iter().enumerate() {
        let distance = pits(&race).start - 800.0 - 12.0 * place as f32;
        let car = race.set_down(seat.clone(), distance, 0.0, 0.0);
        (car.pits.own_box, car.vehicle.fuel) = (Some(own_box), 1.4);
    }
    race
}

#[test]
fn in_the_lane_nobody_passes_on_the_side_of_the_boxes() {
    for boxes in [[3, 4, 5], [5, 4, 3], [4, 3, 5]] {
        let mut race = stop_together(&boxes);
        let (lane, edge) = (pits(&race), race.track.segments()[0].half_width());
        let depth = |race: &Race<Seat>, car: usize| {
            lane.side.sign() * race.entrants[car].vehicle.place().offset - edge
        };
        race.run_until(90.0, |race| {
            for (one, other) in [(0, 1), (0, 2), (1, 2)] {
                let is_abreast = (race.raced(one) - race.raced(other)).abs() < 2.0;
                let is_in_lane = depth(race, one).min(depth(race, other)) > 0.0;
                let outer = if depth(race, one) > depth(race, other) { one } else { other };
                let from_box = race.past(outer, lane.boxes[boxes[outer]].distance).abs();
                assert!(!(is_abreast && is_in_lane) || from_box < lane.box_length, "{boxes:?}");
            }
            (0..3).all(|car| {
                !race.entrants[car].pits.stops.is_empty() && race.past(car, lane.exit) > 0.0
            })
        });
        assert_clean(&race);
    }
}

#[test]
fn it_swings_into_a_short_box_past_a_car_in_the_one_before_without_backing_up() {
    // These boxes are 11 m long.
    let briefing = briefing(&fixtures::track("brondehach"), 20);
    let seat = seat(&briefing);
    for own in [1, 6, 11] {
        let mut race = running_dry(&briefing, &seat, own);
        let PitBox { distance, offset } = pits(&race).boxes[own - 1];
        race.set_down(parked(&seat), distance, offset, 0.0);
        race.run_until(60.0, |race| {
            assert!(race.entrants[0].controls.gear >= 0, "box {own}");
            race.entrants[0].pits.is_being_served()
        });
        assert!(!race.entrants[0].timing.touched_car, "box {own}");
    }
}

#[test]
fn a_car_that_has_been_served_waits_for_one_in_the_fast_lane() {
    let mut race = stop_together(&[3]);
    race.run_until(60.0, |race| race.entrants[0].pits.is_being_served());
    let mut trial = race.clone();
    trial.run_until(60.0, |race| !race.entrants[0].pits.is_being_served());
    race.run_to(trial.time() - 0.5);
    // It is a second away as the crew lets go, and does not look.
    let (lane, own) = (pits(&race), own_box(&race));
    let coasting = Controls { clutch: 1.0, ..Controls::default() };
    let passer = Seat { overruled: Some(coasting), ..race.entrants[0].pilot.clone() };
    let offset = race.entrants[0].vehicle.place().offset - lane.side.sign() * 3.5;
    let track = Arc::clone(&race.track);
    let vehicle = &mut race.set_down(passer, own.distance - 30.0, offset, 0.0).vehicle;
    vehicle.put(&track, vehicle.place(), 0.0, 20.0);
    race.run_until(5.0, |race| race.past(1, own.distance) > 0.0);
    assert!(race.entrants[0].vehicle.velocity().length() < 0.5);
    race.run_until(5.0, |race| race.past(0, own.distance) > 10.0);
}

#[test]
fn it_puts_off_a_repair_while_its_box_is_taken() {
    let (briefing, seat) = circuit(30);
    let mut race = before_the_pits(&briefing, &seat, 3, BADLY_DAMAGED);
    let PitBox { distance, offset } = own_box(&race);
    let mate = race.set_down(parked(&seat), distance, offset, 0.0);
    mate.pits.own_box = Some(3);
    mate.pits.serve(
        Service { repair: 3000.0, ..Service::default() },
        &mut mate.vehicle,
        &briefing.event.rules,
        0.0,
    );
    race.run_until(25.0, |race| race.past(0, distance) > 0.0);
    assert!(race.entrants[0].vehicle.velocity().length() > 30.0);
    race.entrants.pop();
    stop_and_rejoin(&mut race, 100.0);
    assert_clean(&race);
}

/// Parks a car across the way into the lane, wherever our car would drive.
fn block_entry(race: &mut Race<Seat>, seat: &Seat) {
    let (mut trial, before_lane) = (race.clone(), pits(race).start - 20.0);
    trial.run_until(60.0, |race| race.past(0, before_lane) > 0.0);
    let offset = trial.entrants[0].vehicle.place().offset;
    race.set_down(parked(seat), before_lane, offset, 1.2);
}

#[test]
fn it_stays_out_while_the_entry_is_blocked_if_it_can() {
    let (briefing, seat) = circuit(30);
    let mut race = before_the_pits(&briefing, &seat, 8, BADLY_DAMAGED);
    block_entry(&mut race, &seat);
    let end = pits(&race).end;
    race.run_until(30.0, |race| race.past(0, end) > 0.0);
    assert!(race.entrants[0].pits.stops.is_empty());
    race.entrants.pop();
    stop_and_rejoin(&mut race, 100.0);
    assert_clean(&race);
}

#[test]
fn it_goes_round_a_blocked_entry_if_it_must() {
    let (briefing, seat) = circuit(30);
    let mut race = running_dry(&briefing, &seat, 8);
    block_entry(&mut race, &seat);
    stop_and_rejoin(&mut race, 60.0);
    assert_clean(&race);
}

/// Takes the brakes away until the car is some metres past its box.
fn overshoot(race: &mut Race<Seat>, metres: f32) {
    let distance = own_box(race).distance;
    race.run_until(60.0, |race| race.past(0, distance) > -45.0);
    race.entrants[0].pilot.overruled = Some(Controls { clutch: 1.0, ..Controls::default() });
    race.run_until(20.0, |race| race.past(0, distance) > metres);
    race.entrants[0].pilot.overruled = None;
}

#[test]
fn it_backs_up_after_an_overshoot() {
    let (briefing, seat) = circuit(30);
    let mut race = before_the_pits(&briefing, &seat, 5, BADLY_DAMAGED);
    overshoot(&mut race, -5.0);
    stop_and_rejoin(&mut race, 20.0);
    assert_clean(&race);
}

#[test]
fn it_comes_in_again_after_a_missed_stop() {
    let (briefing, seat) = circuit(30);
    let mut race = before_the_pits(&briefing, &seat, 5, BADLY_DAMAGED);
    overshoot(&mut race, 30.0);
    stop_and_rejoin(&mut race, 100.0);
    assert_eq!(race.entrants[0].timing.lap(), 2);
    assert_clean(&race);
}

#[test]
fn a_crash_costs_one_stop_and_not_one_a_lap() {
    let (briefing, seat) = circuit(6);
    let mut race = before_the_pits(&briefing, &seat, 5, 9500.0);
    assert_eq!(race.finish().pits.stops.len(), 1);
}

#[test]
fn it_repairs_only_when_that_pays() {
    let stops = |laps: u32| {
        let briefing = briefing(&fixtures::track("b-speedway"), laps);
        let mut race = before_the_pits(&briefing, &seat(&briefing), 5, 3000.0);
        race.run_until(150.0, |race| race.entrants[0].timing.lap() == 2);
        race.entrants[0].pits.stops.clone()
    };
    assert_eq!(stops(4), []);
    assert!(stops(28)[0].repair >= 3000.0);
}

#[test]
fn it_gets_unstuck_in_the_pit_lane() {
    // There is a pit wall here.
    let briefing = briefing(&fixtures::track("e-track-3"), 20);
    let seat = seat(&briefing);
    for angle in [-1.6, 1.6, 3.0] {
        let mut race = running_dry(&briefing, &seat, 12);
        let distance = own_box(&race).distance - 70.0;
        race.run_until(60.0, |race| race.past(0, distance) > 0.0);
        let vehicle = &mut race.entrants[0].vehicle;
        vehicle.put(&race.track, vehicle.place(), angle, 0.0);
        stop_and_rejoin(&mut race, 40.0);
        assert_clean(&race);
    }
}

#[test]
fn it_serves_both_kinds_of_penalty() {
    let (briefing, seat) = circuit(8);
    for (penalty, stops) in [(Penalty::DriveThrough, 0), (Penalty::StopAndGo, 1)] {
        let mut race = before_the_pits(&briefing, &seat, 5, 0.0);
        race.entrants[0].pits.penalise(penalty, 0);
        race.run_until(45.0, |race| race.entrants[0].pits.penalty().is_none());
        let pits = &race.entrants[0].pits;
        assert_eq!((pits.penalties, pits.stops.len()), (1, stops));
    }
}

#[test]
fn the_rules_punish_speeding_and_entering_from_the_side() {
    let (briefing, seat) = circuit(8);
    let lane = briefing.track.pits().unwrap();
    for (distance, penalty) in [(-30.0, Penalty::DriveThrough), (30.0, Penalty::StopAndGo)] {
        let mut race = grid(&briefing, []);
        let coasting = Some(Controls { clutch: 1.0, ..Controls::default() });
        let car = race.set_down(
            Seat { overruled: coasting, ..seat.clone() },
            lane.start + distance,
            0.8 * lane.boxes[0].offset,
            0.0,
        );
        car.vehicle.put(&briefing.track, car.vehicle.place(), 0.0, 30.0);
        race.run_until(5.0, |race| race.past(0, lane.start) > 60.0);
        assert_eq!(race.entrants[0].pits.penalty(), Some(penalty));
    }
}
