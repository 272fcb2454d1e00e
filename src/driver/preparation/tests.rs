//! The garage, the rehearsal and its checks on a skid pad.

use std::f32::consts::TAU;

use super::*;
use crate::car::GRAVITY;
use crate::driver::plan::Correction;
use crate::driver::skid_pad::SkidPad;

/// The line round a pad, and a share of the grip on it.
fn begun_with(pad: &SkidPad, grip: f32) -> Rehearsal<'_> {
    let (track, tuning) = (&*pad.briefing.track, &pad.briefing.tuning.line);
    let search = LineSearch::new(track, Corridor::new(track, &pad.envelope.spec, tuning));
    let corrections = vec![Correction::new(grip); search.corridor.gates.len()];
    Rehearsal::new(&pad.envelope, search, corrections)
}

fn lap<'a>(pad: &'a SkidPad, rehearsal: Rehearsal<'a>, cures: f32, gains: u32) -> Rehearsal<'a> {
    rehearsal.lap(&pad.briefing, &pad.envelope, Disturbance::NONE, Effort { cures, gains })
}

#[test]
fn springs_give_the_ride_frequency_and_the_firm_setup_rides_higher() {
    let pad = SkidPad::new(30.0, "car1-trb1");
    let (garage, tuning) = (Garage::new(&pad.briefing), &pad.briefing.tuning.garage);
    let [supple, firm] = [0.0, 1.0].map(|firmness| {
        let envelope = garage.sprung(firmness, &pad.route.line).unwrap().envelope().unwrap();
        let mass = 0.5 * envelope.axle_loads(0.0, 0.0)[1] / GRAVITY;
        let frequency = (envelope.spec.wheels[2].suspension.wheel_rate() / mass).sqrt() / TAU;
        (frequency, envelope.spec.axles[1].ride_height)
    });
    // The load of the turn may ask for more than the supple frequency.
    assert!(0.99 * tuning.supple_frequency < supple.0 && supple.0 < firm.0, "{supple:?}");
    assert!((firm.0 / tuning.firm_frequency - 1.0).abs() < 0.02, "{firm:?}");
    assert!(firm.1 > supple.1);
}

#[test]
fn a_clean_lap_costs_its_time_and_is_left_alone() {
    let pad = SkidPad::new(80.0, "car1-trb1");
    let driven = lap(&pad, begun_with(&pad, 0.7), 10.0, 0);
    assert!(!driven.findings.was_changed);
    let (line, profile) = (&driven.route.line, &driven.route.profile);
    let stations = line.stations.iter().zip(&profile.speed_limit);
    let at_the_limit: f32 = stations.map(|(station, speed)| station.length / speed).sum();
    assert!((driven.cost / at_the_limit - 1.0).abs() < 0.02, "{} for {at_the_limit}", driven.cost);
}

#[test]
fn gains_win_back_grip_that_was_left_unused() {
    let pad = SkidPad::new(80.0, "car1-trb1");
    let timid = begun_with(&pad, 0.7);
    let before = timid.route.lap_time();
    // Three steps of 2.5 % in grip are 3.6 % in time.
    assert!(lap(&pad, timid, 10.0, 50_000).route.lap_time() < 0.975 * before);
}

#[test]
fn a_route_that_has_given_up_speed_yields_to_an_even_margin() {
    let pad = SkidPad::new(80.0, "car1-trb1");
    let sound = begun_with(&pad, 0.95);
    let mut crippled = sound.clone();
    for correction in &mut crippled.route.profile.corrections[50..90] {
        correction.cap_speed(0.3 * pad.limit());
    }
    crippled.route.profile.plan(&crippled.route.line, &pad.envelope);
    let seconds = sound.route.lap_time();
    assert!(crippled.route.lap_time() > 1.2 * seconds);
    let [kept, replaced] = [sound, crippled]
        .map(|it| checks::or_plain(&pad.briefing, &pad.envelope, it).route.lap_time());
    assert_eq!(kept, seconds);
    assert!(replaced < 1.1 * seconds, "{replaced} s against {seconds} s");
}

/// The reckless lap is one near miss from end to end, and has to end all the same.
#[test]
fn speeds_that_lose_the_car_are_cured_and_the_line_stays() {
    let pad = SkidPad::new(80.0, "car1-trb1");
    let (briefing, envelope) = (&pad.briefing, &pad.envelope);
    let reckless = begun_with(&pad, 1.5).route;
    let cured = rehearsal::cure_speeds(briefing, envelope, reckless.clone(), &[Disturbance::NONE]);
    assert!(Arc::ptr_eq(&cured.line, &reckless.line));
    let [before, after] = [reckless, cured]
        .map(|route| lap(&pad, Rehearsal { route, ..begun_with(&pad, 1.0) }, 0.0, 0).cost);
    assert!(after < before, "a lap costs {after} s, and did {before} s");
}
