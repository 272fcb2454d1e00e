//! The rule for following, against a plain simulation of two braking cars.

use proptest::prelude::*;

use super::following::{Lead, MARGIN_M, REACTION_S};
use crate::fixtures;

/// The least gap while the car ahead brakes from now on, and ours after its reaction time. One that
/// comes towards ours keeps coming until ours stands.
fn least_gap(lead: Lead, mut speed: f32) -> f32 {
    const DT: f32 = 0.002;
    let (mut gap, mut its_speed, mut time) = (f64::from(lead.gap), lead.speed, 0.0);
    let mut least = gap;
    while speed > 0.0 {
        time += DT;
        if time > lead.reaction {
            speed -= lead.our_braking * DT;
        }
        if its_speed > 0.0 {
            its_speed = (its_speed - lead.its_braking * DT).max(0.0);
        }
        gap += f64::from((its_speed - speed.max(0.0)) * DT);
        least = least.min(gap);
    }
    least as f32
}

fn leads() -> impl Strategy<Value = Lead> {
    (MARGIN_M + 18.0..200.0, -30f32..90.0, 3f32..30.0, 1f32..2.0, 0f32..0.5).prop_map(
        |(gap, speed, our_braking, stronger, flight)| Lead {
            gap,
            speed,
            acceleration: 0.0,
            its_braking: stronger * our_braking,
            our_braking,
            reaction: REACTION_S + flight,
        },
    )
}

proptest! {
    #![proptest_config(fixtures::seeded())]

    #[test]
    fn at_the_safe_speed_it_stops_just_the_margin_short(lead in leads()) {
        let (speed, _) = lead.safe_speed(0.0);
        let least = least_gap(lead, speed);
        // The steps of the simulation are worth up to 0.3 m.
        prop_assert!((least - MARGIN_M).abs() < 0.3, "{least} m at {speed} m/s");
    }

    #[test]
    fn the_limit_falls_as_its_acceleration_says(lead in leads(), excess in 0f32..3.0) {
        const DT: f32 = 0.01;
        let own_speed = lead.safe_speed(0.0).0 + excess;
        let (speed, acceleration) = lead.safe_speed(own_speed);
        let later = Lead { gap: lead.gap + (lead.speed - own_speed) * DT, ..lead };
        let measured = (later.safe_speed(own_speed).0 - speed) / DT;
        let expected = measured.clamp(-lead.its_braking, 0.0);
        prop_assert!((acceleration - expected).abs() < 0.5, "{acceleration} for {measured}");
    }
}

const BESIDE: Lead = Lead {
    gap: -1.0,
    speed: 40.0,
    acceleration: 0.0,
    its_braking: 15.0,
    our_braking: 15.0,
    reaction: REACTION_S,
};

#[test]
fn with_its_nose_at_a_rear_quarter_it_drops_back() {
    assert!(!BESIDE.is_sooner_passed(41.0, 4.5));
    assert!(BESIDE.safe_speed(41.0).0 < 38.0);
}

#[test]
fn a_pass_that_braking_would_only_prolong_goes_on() {
    // At 12 m/s it is past in 0.7 s, where braking would keep it abreast for 1.7 s.
    assert!(BESIDE.is_sooner_passed(52.0, 4.5));
}
