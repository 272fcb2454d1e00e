//! Matching and telemetry: what `install`'s options set, in a tuning file that only it writes, and
//! what the user's own files say of the same.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::MODULE;
use crate::catalogue::contents::names_in;
use crate::driver::{FORMAT_VERSION, MATCH};
use crate::params::Document;
use crate::params::xml::Section;
use crate::tuning_files::INSTALLED;

const NOBODY: &str = "nobody";
const PROLOGUE: &str = "<!-- `unstuck install` writes this file anew each time. Set your own values in default.xml. -->\n";

/// Each is none where it is left to the user's files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Switches {
    /// Whom all drivers match.
    #[serde(rename = "match", default, skip_serializing_if = "Option::is_none")]
    pub rival: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub telemetry: Option<bool>,
}

#[derive(Clone, Copy)]
pub enum Switch {
    Match,
    Telemetry,
}

/// A file, and what it sets a switch to.
pub struct Statement {
    pub file: PathBuf,
    pub value: String,
}

impl Switches {
    /// Takes what has been asked for. "Off" is kept only where a `default.xml` in the robot's
    /// `folders` has to be overruled, since it would else stand in the way of a later edit there.
    pub fn update(&mut self, asked: &Switches, folders: &[PathBuf]) {
        let is_on_below =
            |switch: Switch| switch.by_default(folders).is_some_and(|it| it != switch.off());
        if let Some(rival) = &asked.rival {
            let is_needed = !rival.eq_ignore_ascii_case(NOBODY) || is_on_below(Switch::Match);
            self.rival = is_needed.then(|| rival.clone());
        }
        if let Some(is_on) = asked.telemetry {
            self.telemetry = (is_on || is_on_below(Switch::Telemetry)).then_some(is_on);
        }
    }

    pub fn to_xml(&self) -> Vec<u8> {
        let mut driver = Section::new(MATCH.0);
        if let Some(rival) = &self.rival {
            driver = driver.text(Switch::Match.key(), rival);
        }
        if let Some(is_on) = self.telemetry {
            driver = driver.number(Switch::Telemetry.key(), u8::from(is_on));
        }
        Section::new(MODULE).with(driver).into_file_after(PROLOGUE, FORMAT_VERSION)
    }
}

impl Switch {
    pub fn key(self) -> &'static str {
        match self {
            Switch::Match => MATCH.1,
            Switch::Telemetry => "telemetry",
        }
    }

    pub fn off(self) -> &'static str {
        match self {
            Switch::Match => NOBODY,
            Switch::Telemetry => "off",
        }
    }

    /// What the `default.xml` files in the robot's folders come to.
    pub fn by_default(self, folders: &[PathBuf]) -> Option<String> {
        folders.iter().rev().find_map(|folder| self.value_in(&folder.join("default.xml")))
    }

    /// Of the files that apply to every race, the lowest layer first.
    pub fn for_all(self, folders: &[PathBuf]) -> Vec<Statement> {
        let in_each = |name| folders.iter().map(move |folder| folder.join(name));
        self.statements(in_each("default.xml").chain(in_each(INSTALLED)))
    }

    /// Of the files for one car, track or driver, which lie above those.
    pub fn for_some(self, folders: &[PathBuf]) -> Vec<Statement> {
        let within = |folder: PathBuf| names_in(&folder).into_iter().map(move |it| folder.join(it));
        let inner = folders.iter().cloned().flat_map(within);
        let in_use = inner
            .filter(|it| !it.extension().unwrap_or_default().to_string_lossy().starts_with("old-"));
        self.statements(in_use.flat_map(within).filter(|it| it.extension() == Some("xml".as_ref())))
    }

    fn statements(self, files: impl Iterator<Item = PathBuf>) -> Vec<Statement> {
        files.filter_map(|file| Some(Statement { value: self.value_in(&file)?, file })).collect()
    }

    fn value_in(self, file: &Path) -> Option<String> {
        let document = Document::read(file).ok()?;
        let attribute = document.root.section(MATCH.0)?.attribute(self.key())?;
        let name = attribute.value.trim();
        let value = match self {
            Switch::Match if name.is_empty() || name.eq_ignore_ascii_case(NOBODY) => self.off(),
            Switch::Match => name,
            Switch::Telemetry if attribute.quantity("").ok()? > 0.0 => "on",
            Switch::Telemetry => self.off(),
        };
        Some(value.replace(char::is_control, " "))
    }
}
