//! Who goes first in a knot of slow cars.

use std::f32::consts::FRAC_PI_2;

use super::odds::most_events;
use super::*;

/// The games allow a lap this long, beyond the time that it takes at 10 m/s.
const PUT_OUT_AFTER_S: f64 = 84.5;

/// Holds a car across the road at a place, where it seems to be trying to turn round.
fn struggle(race: &mut Race<Seat>, car: usize, distance: f32, offset: f32) {
    const CREEPING_M_S: f32 = 0.8;
    let place = race.track.place(distance, offset);
    race.entrants[car].vehicle.put(&race.track, place, FRAC_PI_2, CREEPING_M_S);
}

#[test]
fn a_file_waits_for_a_car_that_is_turning_round_but_not_for_ever() {
    // The road is 10 m wide, so that the car leaves one lane.
    const AT: (f32, f32) = (120.0, 1.0);
    let briefing = usual("aalborg");
    let seat = seat(&briefing);
    let [past_a_wreck, past_a_live_car] = [false, true].map(|is_alive| {
        let mut race = grid(&briefing, []);
        for distance in [20.0, 5.0] {
            race.set_down(seat.clone(), distance, 0.0, 0.0);
        }
        race.set_down(parked(&seat), AT.0, AT.1, FRAC_PI_2);
        while race.past(1, AT.0) < -10.0 {
            assert!(race.time() < 60.0, "the second car never comes up");
            if is_alive {
                struggle(&mut race, 2, AT.0, AT.1);
            }
            race.tick();
        }
        race.time()
    });
    // Turning round takes about five seconds.
    assert!(past_a_live_car > past_a_wreck + 5.0, "{past_a_live_car} s, and {past_a_wreck} s");
}

#[test]
fn a_car_that_waits_for_its_turn_drives_on_once_its_way_is_clear() {
    let briefing = usual("g-track-1");
    let (seat, mut race) = (seat(&briefing), grid(&briefing, []));
    race.set_down(seat.clone(), 100.0, 0.0, 0.0);
    race.set_down(parked(&seat), 106.0, 0.0, FRAC_PI_2);
    race.run_until(5.0, |race| race.entrants[0].pilot.driver.is_recovering());
    // That car is now off the road, but still near and ahead, and so would go first.
    let cleared_at = race.time();
    while race.past(0, 120.0) < 0.0 {
        // From rest, 20 m take 3 s at half a g.
        assert!(race.time() < cleared_at + 6.0, "{:?}", race.entrants[0].pilot.driver.mode());
        struggle(&mut race, 1, 106.0, 11.0);
        race.tick();
    }
    assert!(!race.entrants[0].timing.touched_car);
}

/// The seconds that a car takes to get 30 m down the road, from its edge in the tightest
/// corner, while a car comes by every 1.5 s; and whether it touches one.
fn join_a_stream(briefing: &Briefing, side: f32, angle: f32) -> (f64, bool) {
    const STREAM: usize = 8;
    const FORMED: usize = 5;
    const HEADWAY_S: f64 = 1.5;
    const UPSTREAM_M: f32 = 50.0;
    let (seat, mut race) = (seat(briefing), grid(briefing, []));
    let track = Arc::clone(&race.track);
    let bend = |metres: &u32| track.segment(track.place(*metres as f32, 0.0)).curvature.abs();
    let corner = (100..track.length() as u32).max_by(|a, b| bend(a).total_cmp(&bend(b))).unwrap();
    let corner = corner as f32;
    let edge = track.segment(track.place(corner, 0.0)).half_width();
    race.set_down(seat.clone(), corner, side * edge, angle).pilot.overruled =
        Some(Controls::PARKED);
    for car in 1..=STREAM {
        race.set_down(parked(&seat), corner + 100.0 + 10.0 * car as f32, 0.0, 0.0);
    }
    // Ours is held until the stream has formed. A car that has gone by is used again.
    let (mut sent, mut began_at) = (0, None);
    while race.past(0, corner + 30.0) < 0.0
        && race.time() < began_at.unwrap_or(0.0) + PUT_OUT_AFTER_S
    {
        let start = corner - UPSTREAM_M;
        let is_free = (1..=STREAM).all(|car| race.past(car, start).abs() > 12.0);
        if race.time() > sent as f64 * HEADWAY_S && is_free {
            let entrant = &mut race.entrants[1 + sent % STREAM];
            entrant.pilot = seat.clone();
            entrant.vehicle.put(&track, track.place(start, 0.0), 0.0, 12.0);
            sent += 1;
        }
        if sent == FORMED && began_at.is_none() {
            race.entrants[0].pilot.overruled = None;
            began_at = Some(race.time());
        }
        race.tick();
    }
    (race.time() - began_at.unwrap(), race.entrants[0].timing.touched_car)
}

#[test]
fn a_car_that_has_spun_gets_into_a_stream_that_leaves_no_gap() {
    let mut runs = Vec::new();
    for briefing in ["aalborg", "g-track-1"].map(usual) {
        for side in [-1.0, 1.0] {
            runs.extend([-1.2, 1.2, 3.0].map(|angle| join_a_stream(&briefing, side, angle)));
        }
    }
    assert!(runs.iter().all(|&(seconds, _)| seconds < PUT_OUT_AFTER_S), "{runs:?}");
    // On five tracks, one of 30 such runs has a touch.
    let touches = runs.iter().filter(|&&(_, has_touched)| has_touched).count();
    assert!(touches as u32 <= most_events(runs.len() as f64 / 30.0), "{runs:?}");
}

#[test]
fn a_car_that_waits_makes_room_for_one_that_creeps_into_its_side() {
    // About what a braked car does on the banks of e-speedway.
    const CREEP_M_S: f32 = 0.05;
    let briefing = usual("aalborg");
    let seat = seat(&briefing);
    for ahead in [-2.0, 0.0, 2.0] {
        let mut race = grid(&briefing, []);
        race.set_down(seat.clone(), 100.0, 0.0, 0.0);
        race.set_down(parked(&seat), 100.0 + ahead, 2.45, 0.0);
        race.set_down(parked(&seat), 107.0, 0.0, 0.0);
        while race.time() < 13.0 {
            let offset = 2.45 - CREEP_M_S * race.time() as f32;
            let [beside, head] = [(100.0 + ahead, offset), (107.0, 0.0)]
                .map(|(distance, offset)| race.track.place(distance, offset));
            race.entrants[1].vehicle.put(&race.track, beside, 0.0, 0.0);
            // The head of the queue seems to be moving off, so that ours waits for it.
            race.entrants[2].vehicle.put(&race.track, head, 0.0, 0.8);
            race.tick();
        }
        assert!(!race.entrants[0].timing.touched_car, "{ahead} m ahead");
    }
}
