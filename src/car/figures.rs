//! A car's figures, as the games hold them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::params::{Kind, Section};
use crate::recording::Recorded;

/// A car as the game hands it to a robot: its category and its own file merged, in SI units.
/// Keys are paths such as `Rear Wing/angle`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Car {
    /// The name of its file, such as `p406`.
    pub name: String,
    pub numbers: BTreeMap<String, Figure>,
    pub texts: BTreeMap<String, String>,
}

/// One number, and the range within which a setup may move it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub value: f32,
    pub min: f32,
    pub max: f32,
}

impl Recorded for Car {
    const FORMAT: &str = "unstuck car";
    const VERSION: u32 = 1;
}

impl Car {
    /// Takes the sections that bear on how the car drives.
    pub fn from_params(name: &str, root: &Section) -> Car {
        let mut car =
            Car { name: name.to_owned(), numbers: BTreeMap::new(), texts: BTreeMap::new() };
        for (section, attribute) in
            root.flatten().into_iter().filter(|(section, _)| is_car_section(section))
        {
            let path = format!("{section}/{}", attribute.name);
            if attribute.kind == Kind::Text {
                car.texts.entry(path).or_insert_with(|| attribute.value.clone());
                continue;
            }
            let value = attribute.as_the_games_read(&attribute.value);
            let bound = |text: &Option<String>| {
                text.as_ref().map_or(value, |text| attribute.as_the_games_read(text))
            };
            let (min, max) = (bound(&attribute.min).min(value), bound(&attribute.max).max(value));
            car.numbers.entry(path).or_insert(Figure { value, min, max });
        }
        car
    }

    pub fn number(&self, section: &str, key: &str) -> Option<f32> {
        self.figure(section, key).map(|figure| figure.value)
    }

    pub fn text(&self, section: &str, key: &str) -> Option<&str> {
        self.texts.get(&format!("{section}/{key}")).map(String::as_str)
    }

    /// The range within which a setup may move a number; none when the car does not state it.
    pub fn range(&self, section: &str, key: &str) -> Option<RangeInclusive<f32>> {
        self.figure(section, key).map(|figure| figure.min..=figure.max)
    }

    /// Whether it switches on one of Speed Dreams' optional behaviours.
    pub fn has_feature(&self, name: &str) -> bool {
        self.text("Features", name) == Some("yes")
    }

    pub fn part<'a>(&'a self, section: &'a str) -> Part<'a> {
        Part { car: self, section }
    }

    fn figure(&self, section: &str, key: &str) -> Option<&Figure> {
        self.numbers.get(&format!("{section}/{key}"))
    }
}

/// One section of a car's figures.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    car: &'a Car,
    section: &'a str,
}

impl<'a> Part<'a> {
    /// `default` is what the games assume when the car does not say.
    pub fn number(self, key: &str, default: f32) -> f32 {
        self.car.number(self.section, key).unwrap_or(default)
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.car.text(self.section, key)
    }
}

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
