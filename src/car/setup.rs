//! Fair play: a setup changes only what a garage would, and only within the car's stated ranges.

use std::collections::BTreeMap;

use super::Car;

/// Changes to a car's figures, in SI units.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup(BTreeMap<(String, String), f32>);

/// Whether a section of a car's file bears on how it drives.
pub fn is_car_section(path: &str) -> bool {
    const WHOLE_CAR: [&str; 10] = [
        "Car",
        "Features",
        "Aerodynamics",
        "Engine",
        "Clutch",
        "Gearbox",
        "Drivetrain",
        "Steer",
        "Brake System",
        "Tires Set",
    ];
    let top = path.split('/').next().unwrap_or(path);
    WHOLE_CAR.contains(&top)
        || ["Front ", "Rear ", "Central "].iter().any(|end| top.starts_with(end))
}

/// The keys that a garage may change in a section, each with its usual unit.
fn adjustable(section: &str) -> &'static [(&'static str, &'static str)] {
    let part = if section.starts_with("Gearbox/gears/") {
        Some("gear")
    } else {
        section.rsplit(' ').next()
    };
    match part.unwrap_or_default() {
        "Car" => &[("initial fuel", "l")],
        "Steer" => &[("steer lock", "deg")],
        "gear" => &[("ratio", "")],
        "Wing" => &[("angle", "deg")],
        "Wheel" => &[("ride height", "mm"), ("camber", "deg"), ("toe", "deg")],
        "Bar" => &[("spring", "lbs/in")],
        "Axle" => &SUSPENSION[..4],
        "Suspension" => &SUSPENSION,
        "System" => &[("max pressure", "kPa"), ("front-rear brake repartition", "")],
        "Differential" => &[
            ("ratio", ""),
            ("min torque bias", ""),
            ("max torque bias", ""),
            ("max slip bias", ""),
            ("locking input torque", "N.m"),
            ("locking brake input torque", "N.m"),
        ],
        "Set" => &[("compound set", "")],
        _ => &[],
    }
}

/// An axle's own spring has the first four.
const SUSPENSION: [(&str, &str); 8] = [
    ("spring", "lbs/in"),
    ("suspension course", "mm"),
    ("slow bump", "lbs/in/s"),
    ("slow rebound", "lbs/in/s"),
    ("fast bump", "lbs/in/s"),
    ("fast rebound", "lbs/in/s"),
    ("packers", "mm"),
    ("bellcrank", ""),
];

impl Setup {
    /// The keys that a garage may change in a section.
    pub fn keys(section: &str) -> impl Iterator<Item = &'static str> {
        adjustable(section).iter().map(|&(key, _)| key)
    }

    /// The usual unit of a figure that a garage may change; none for any other figure.
    pub fn unit(section: &str, key: &str) -> Option<&'static str> {
        adjustable(section).iter().find(|&&(name, _)| name == key).map(|&(_, unit)| unit)
    }

    /// Sets a figure as near to `value` as the car allows, and returns what it is then. A figure
    /// that the car does not state, or that no garage could change, stays as it is.
    pub fn set(&mut self, car: &Car, section: &str, key: &str, value: f32) -> Option<f32> {
        let range = car
            .range(section, key)
            .filter(|_| Setup::unit(section, key).is_some() && value.is_finite())?;
        let value = value.min(*range.end()).max(*range.start());
        self.0.insert((section.to_owned(), key.to_owned()), value);
        Some(value)
    }

    pub fn get(&self, section: &str, key: &str) -> Option<f32> {
        self.0.get(&(section.to_owned(), key.to_owned())).copied()
    }

    /// Lays `other` over this setup.
    pub fn extend(&mut self, other: &Setup) {
        self.0.extend(other.0.clone());
    }

    /// Section, key and value of each change.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, f32)> {
        self.0.iter().map(|((section, key), &value)| (section.as_str(), key.as_str(), value))
    }
}
