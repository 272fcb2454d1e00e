//! Fair play: a setup changes only what a garage would, and only within the car's stated ranges.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Car, Setting};

/// Changes to a car's figures, in SI units.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup(BTreeMap<Setting, f32>);

impl Setup {
    /// Every figure that a garage may change, pinned where the car has it.
    #[cfg(feature = "sim")]
    pub fn stock(car: &Car) -> Setup {
        let named =
            |path: &str| path.rsplit_once('/').and_then(|(at, key)| Setting::named(at, key));
        Setup(car.numbers.iter().filter_map(|(path, it)| Some((named(path)?, it.value))).collect())
    }

    /// Sets a figure as near to `value` as the car allows, and returns what it is then. A figure
    /// that the car does not state stays as it is.
    pub fn set(&mut self, car: &Car, setting: Setting, value: f32) -> Option<f32> {
        let range = car.range_of(setting).filter(|_| value.is_finite())?;
        let value = value.min(*range.end()).max(*range.start());
        self.0.insert(setting, value);
        Some(value)
    }

    pub fn get(&self, setting: Setting) -> Option<f32> {
        self.0.get(&setting).copied()
    }

    /// Lays `other` over this setup.
    pub fn extend(&mut self, other: &Setup) {
        self.0.extend(&other.0);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Setting, f32)> {
        self.0.iter().map(|(&setting, &value)| (setting, value))
    }
}

impl Car {
    pub fn value_of(&self, setting: Setting) -> Option<f32> {
        self.number(&setting.section(), setting.key())
    }

    /// None when the car does not state the figure.
    pub fn range_of(&self, setting: Setting) -> Option<RangeInclusive<f32>> {
        self.range(&setting.section(), setting.key())
    }

    /// The car after a visit to the garage.
    pub fn with_setup(&self, setup: &Setup) -> Car {
        let mut car = self.clone();
        for (setting, value) in setup.iter() {
            let path = format!("{}/{}", setting.section(), setting.key());
            car.numbers.entry(path).and_modify(|figure| figure.value = value);
        }
        car
    }
}
