//! A stand-in for a car whose figures make no sense to the model, though the game races it.

use super::Briefing;
use crate::car::{Car, Figure};
use crate::physics;

/// The share of the tyres' guessed grip that it drives with.
const CAREFUL_PACE: f32 = 0.6;
/// The parts of a car that are guessed, one after another, by a word in their sections' names.
const PARTS: [&str; 10] = [
    "Suspension",
    "Steer",
    "Brake",
    "Engine",
    "Gearbox",
    "Differential",
    "Axle",
    "Wheel",
    "Car",
    "",
];
/// A family car, as far as the games' own defaults do not describe one.
const GUESSES: [(&str, f32); 17] = [
    ("Front Axle/xpos", 1.3),
    ("Rear Axle/xpos", -1.3),
    ("Front Right Wheel/ypos", -0.75),
    ("Front Left Wheel/ypos", 0.75),
    ("Rear Right Wheel/ypos", -0.75),
    ("Rear Left Wheel/ypos", 0.75),
    ("Brake System/max pressure", 2e7),
    ("Engine/data points/1/rpm", 0.0),
    ("Engine/data points/1/Tq", 200.0),
    ("Engine/data points/2/rpm", 1000.0),
    ("Engine/data points/2/Tq", 200.0),
    ("Gearbox/gears/r/ratio", -3.0),
    ("Gearbox/gears/1/ratio", 3.0),
    ("Gearbox/gears/2/ratio", 2.0),
    ("Gearbox/gears/3/ratio", 1.4),
    ("Rear Differential/ratio", 4.0),
    ("Front Differential/ratio", 4.0),
];

/// The briefing with as few of the car's parts guessed as make sense of it, and nothing to set up.
pub fn stand_in(mut briefing: Briefing) -> Briefing {
    let makes_sense = |car: &Car| physics::spec(car, briefing.conditions).is_ok();
    let mut car = briefing.car.clone();
    for Figure { value, min, max } in car.numbers.values_mut() {
        (*min, *max) = (*value, *value);
    }
    let mut alone = PARTS.iter().map(|part| guess(car.clone(), part));
    briefing.car = alone.find(makes_sense).unwrap_or_else(|| car.clone());
    briefing.tuning.setup = Default::default();
    briefing.tuning.driver.pace = briefing.tuning.driver.pace.min(CAREFUL_PACE);
    briefing
}

fn guess(mut car: Car, part: &str) -> Car {
    let is_of_part =
        |path: &str| path.split('/').next().is_some_and(|section| section.contains(part));
    car.numbers.retain(|path, _| !is_of_part(path));
    for (path, value) in GUESSES.into_iter().filter(|(path, _)| is_of_part(path)) {
        car.numbers.insert(path.to_owned(), Figure { value, min: value, max: value });
    }
    car
}
