//! The chosen setup, for people to read.

use serde::Serialize;

use crate::car::{Car, Setting, Setup};
use crate::cli::page::rounded;

/// One figure of the car, in the unit in which the games' files give it.
#[derive(Debug, Serialize)]
pub struct Figure {
    pub section: String,
    pub key: &'static str,
    pub unit: &'static str,
    pub value: f64,
    /// The car's own.
    pub stock: Option<f64>,
}

pub fn figures(setup: &Setup, car: &Car) -> Vec<Figure> {
    let figure = |(setting, value): (Setting, f32)| Figure {
        section: setting.section(),
        key: setting.key(),
        unit: setting.unit(),
        value: rounded(setting.in_unit(value), 3),
        stock: car.value_of(setting).map(|stock| rounded(setting.in_unit(stock), 3)),
    };
    setup.iter().map(figure).collect()
}
