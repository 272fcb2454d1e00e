//! The values that a search varies, and the tuning file that a point of the search stands for.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};

use crate::car::{Car, Setting};
use crate::cli::tuning_file::Settings;
use crate::driver::Tuning;
use crate::params::{Unit, nearest_name};

/// What pays most often: the margins that the defaults keep, how hard the tyres work, and how
/// firmly the car is held to its line and speed.
const USUAL_CONSTANTS: [&str; 10] = [
    "Line/wall margin",
    "Line/edge margin",
    "Line/cutting margin",
    "Learning/boldness",
    "Learning/most miss",
    "Pedals/most slip",
    "Pedals/drive slip",
    "Pedals/speed gain",
    "Steering/line gain",
    "Steering/yaw gain",
];
/// Only for one track, since the driver otherwise fits them to each.
const USUAL_SETUP: [&str; 4] = [
    "Rear Wing/angle",
    "Brake System/front-rear brake repartition",
    "Front Suspension/spring",
    "Rear Suspension/slow rebound",
];

/// A first step is this share of the value, kept within these shares of the range.
const STEP_OF_VALUE: f64 = 0.3;
const STEP_OF_RANGE: [f64; 2] = [0.03, 0.12];

/// One value to vary. Its figures are in its own unit.
#[derive(Clone, Debug)]
pub struct Knob {
    /// As `--vary` names it.
    pub name: String,
    /// Two where it sets both sides of the car.
    sections: Vec<String>,
    key: &'static str,
    pub unit: &'static str,
    pub start: f64,
    range: [f64; 2],
    is_setup: bool,
}

/// The knobs that `asked` names: each a section, or a key in one. With none, the usual ones.
/// `car` is set up as the driver would race it.
pub fn choose(
    asked: &[String],
    tuning: &Tuning,
    car: &Car,
    is_one_track: bool,
) -> Result<Vec<Knob>> {
    let mut all = constants(tuning);
    all.extend(setup_values(car));
    all.retain(|knob| {
        let is_for_opponents = knob.name.starts_with("Character/")
            || (knob.name.starts_with("Driver/") && knob.key != "pace");
        knob.range[0] < knob.range[1] && !is_for_opponents
    });
    let is_meant = |knob: &Knob, name: &str| {
        knob.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    if let Some(name) = asked.iter().find(|name| !all.iter().any(|knob| is_meant(knob, name))) {
        let hint = nearest_name(name, all.iter().map(|knob| knob.name.as_str()));
        bail!("\"{name}\" is nothing that can be varied for {}{hint}", car.name);
    }
    let mut names: Vec<&str> = asked.iter().map(String::as_str).collect();
    if names.is_empty() {
        names.extend(
            USUAL_CONSTANTS.into_iter().chain(USUAL_SETUP.into_iter().filter(|_| is_one_track)),
        );
    }
    all.retain(|knob| names.iter().any(|name| is_meant(knob, name)));
    Ok(all)
}

fn constants(tuning: &Tuning) -> Vec<Knob> {
    let mut tuning = tuning.clone();
    let entries = tuning.entries().into_iter();
    entries
        .map(|(key, value)| Knob::new(key.section, key.name, key.unit, *value, key.si_range()))
        .collect()
}

/// The car stays symmetric: `Front Wheel` stands for `Front Right Wheel` and `Front Left Wheel`.
fn setup_values(car: &Car) -> impl Iterator<Item = Knob> {
    car.numbers.iter().filter_map(|(path, figure)| {
        let (section, key) = path.rsplit_once('/')?;
        let setting = Setting::named(section, key)?;
        let range = figure.min..=figure.max;
        let mut knob = Knob::new(section, setting.key(), setting.unit(), figure.value, range);
        knob.is_setup = true;
        // The two sides toe in with opposite signs.
        if key != "toe" && section.contains(" Right ") {
            let other = section.replace(" Right ", " Left ");
            knob.sections.extend(car.range(&other, key).map(|_| other));
            knob.name = knob.name.replace(" Right ", " ");
        }
        (key == "toe" || !section.contains(" Left ")).then_some(knob)
    })
}

impl Knob {
    fn new(
        section: &str,
        key: &'static str,
        unit: &'static str,
        si: f32,
        range: RangeInclusive<f32>,
    ) -> Knob {
        let in_unit = |si: f32| f64::from(si) / Unit::parse(unit).in_si;
        Knob {
            name: format!("{section}/{key}"),
            sections: vec![section.to_owned()],
            key,
            unit,
            start: in_unit(si),
            range: [*range.start(), *range.end()].map(in_unit),
            is_setup: false,
        }
    }

    fn step(&self) -> f64 {
        let [least, most] = STEP_OF_RANGE.map(|share| share * (self.range[1] - self.range[0]));
        if self.is_setup { most } else { (STEP_OF_VALUE * self.start.abs()).clamp(least, most) }
    }

    /// Its value at a coordinate of the search, within its range and no finer than is of use.
    pub fn value(&self, coordinate: f64) -> f64 {
        let scale = 10f64.powf((2.0 - self.step().log10().floor()).max(0.0));
        // The bounds come from `f32`, whose rounding must not cost them a whole digit.
        let [least, most] = self.range.map(|bound| bound * scale);
        let [least, most] =
            [(least - 1e-6 * least.abs()).ceil(), (most + 1e-6 * most.abs()).floor()];
        ((self.start + coordinate * self.step()) * scale).round().max(least).min(most) / scale + 0.0
    }

    /// By how many steps a coordinate lies outside the range.
    pub fn excess(&self, coordinate: f64) -> f64 {
        let wanted = self.start + coordinate * self.step();
        (wanted - wanted.clamp(self.range[0], self.range[1])).abs() / self.step()
    }
}

/// The settings with each knob at its coordinate. An empty point changes nothing.
pub fn turned(base: &Settings, knobs: &[Knob], point: &[f64]) -> Settings {
    let mut settings = base.clone();
    for (knob, &coordinate) in knobs.iter().zip(point) {
        for section in &knob.sections {
            settings.set(section, knob.key, knob.value(coordinate).to_string(), knob.unit);
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::fixtures;
    use crate::params::Document;

    #[test]
    fn the_usual_knobs_exist() {
        let knobs = choose(&[], &Tuning::default(), &fixtures::car("car1-trb1"), true).unwrap();
        assert_eq!(knobs.len(), USUAL_CONSTANTS.len() + USUAL_SETUP.len());
    }

    #[test]
    fn every_knob_of_every_car_gives_a_sound_file_at_both_ends() {
        for car in fixtures::cars() {
            let mut knobs = constants(&Tuning::default());
            knobs.extend(setup_values(&car).filter(|knob| knob.range[0] < knob.range[1]));
            for coordinate in [-1e3, 0.3, 1e3] {
                let xml =
                    turned(&Settings::default(), &knobs, &vec![coordinate; knobs.len()]).into_xml();
                let document = Document::parse(&xml, Path::new(&car.name)).unwrap();
                assert_eq!(Tuning::default().apply(&document, Some(&car)), []);
            }
        }
    }
}
