//! The tuning files that commands write, and the way out for a file that is not one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Error, Result, anyhow};

use crate::MODULE;
use crate::car::{Adjustment, Setting, Setup};
use crate::driver::{FORMAT_VERSION, MATCH};
use crate::params::xml::Section;
use crate::params::{Attribute, Document};

/// Each value as it is written, with its unit, by section and key.
#[derive(Clone, Default)]
pub struct Settings(BTreeMap<String, BTreeMap<String, (String, Option<String>)>>);

impl Settings {
    /// With no file, there are none.
    pub fn read(file: Option<&Path>) -> Result<Settings> {
        let mut settings = Settings::default();
        let Some(file) = file else { return Ok(settings) };
        for (section, it) in Document::read(file)?.root.flatten() {
            let unit = it.unit.as_deref().unwrap_or_default();
            settings.set(&section, &it.name, it.value.clone(), unit);
        }
        Ok(settings)
    }

    /// `unit` may be empty.
    pub fn set(&mut self, section: &str, key: &str, value: String, unit: &str) {
        let unit = Some(unit.to_owned()).filter(|unit| !unit.is_empty());
        self.0.entry(section.to_owned()).or_default().insert(key.to_owned(), (value, unit));
    }

    pub fn into_xml(self) -> Vec<u8> {
        let sections = self.0.into_iter().map(|(name, keys)| {
            keys.into_iter().fold(Section::new(&name), |section, (key, (value, unit))| match unit {
                _ if (&*name, &*key) == MATCH => section.text(&key, &value),
                Some(unit) => section.quantity(&key, value, &unit),
                None => section.number(&key, value),
            })
        });
        Section::new(MODULE).with_all(sections).into_file(FORMAT_VERSION)
    }
}

/// The setup laid over the tuning file that it was planned with. The fuel is left to the robot,
/// since the file may serve a race of another length.
pub fn of_setup(setup: &Setup, params: Option<&Path>) -> Result<Vec<u8>> {
    let mut settings = Settings::read(params)?;
    for (setting, value) in setup.iter().filter(|(setting, _)| setting.1 != Adjustment::Fuel) {
        let value = (setting.in_unit(value) as f32).to_string();
        settings.set(&setting.section(), setting.key(), value, setting.unit());
    }
    Ok(settings.into_xml())
}

/// Adds the way out to the refusal of a tuning file that looks like another robot's setup.
pub fn suggest_import(refusal: Error, file: Option<&Path>) -> Error {
    let is_foreign = |Document { root, .. }: &Document| {
        let is_setting = |(at, it): &(String, &Attribute)| Setting::named(at, &it.name).is_some();
        let all = root.flatten();
        root.name != MODULE && all.iter().any(is_setting) && !all.iter().all(is_setting)
    };
    match file.and_then(|file| Document::read(file).ok()).filter(is_foreign) {
        Some(Document { file, .. }) => anyhow!(
            "{refusal:#}\nIf it is another robot's setup, `unstuck import-setup {}` makes a tuning \
             file of its garage's figures",
            file.display()
        ),
        None => refusal,
    }
}
