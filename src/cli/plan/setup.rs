//! The chosen setup, to read and to hand back.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::car::{Adjustment, Car, Setting, Setup};
use crate::cli::page::rounded;
use crate::cli::tune::Settings;
use crate::params::{Document, Unit};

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
        value: rounded(in_unit(setting, value), 3),
        stock: car.value_of(setting).map(|stock| rounded(in_unit(setting, stock), 3)),
    };
    setup.iter().map(figure).collect()
}

/// The setup laid over the tuning file that it was planned with. The fuel is left to the robot,
/// since the file may serve a race of another length.
pub fn tuning_file(setup: &Setup, params: Option<&Path>) -> Result<Vec<u8>> {
    let document = params.map(Document::read).transpose()?;
    let mut settings = document.as_ref().map(Settings::of).unwrap_or_default();
    for (setting, value) in setup.iter().filter(|(setting, _)| setting.1 != Adjustment::Fuel) {
        let value = (in_unit(setting, value) as f32).to_string();
        settings.set(&setting.section(), setting.key(), value, setting.unit());
    }
    Ok(settings.to_xml(&[], &[]))
}

fn in_unit(setting: Setting, si: f32) -> f64 {
    f64::from(si) / Unit::parse(setting.unit()).in_si
}
