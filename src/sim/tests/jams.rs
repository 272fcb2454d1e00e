//! Who goes first in a knot of slow cars.

use std::f32::consts::FRAC_PI_2;

use super::*;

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
