//! The tunable constants, and how a tuning file changes them.

mod character;
mod driving;
mod racecraft;
mod recovery;

use std::collections::HashSet;
use std::ops::RangeInclusive;

pub use character::CharacterTuning;
use driving::{ControlTuning, DriverTuning, LearningTuning};
pub use driving::{GarageTuning, LineTuning};
use racecraft::RacecraftTuning;
pub use recovery::RecoveryTuning;

use crate::car::{Car, Setting, Setup, is_car_section};
use crate::params::{Attribute, Document, Key, Kind, MOST_PROBLEMS, Problem, Unit, nearest_name};

/// The version of the tuning format, which a file may state on its `params` element.
pub const FORMAT_VERSION: &str = "1";

/// The section and name of the one key that is a text: [`Tuning::rival`].
pub const MATCH: (&str, &str) = ("Driver", "match");

/// The constants of every part of the driver, and the user's own changes to the car.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuning {
    pub driver: DriverTuning,
    pub character: CharacterTuning,
    pub line: LineTuning,
    pub control: ControlTuning,
    pub learning: LearningTuning,
    pub garage: GarageTuning,
    pub recovery: RecoveryTuning,
    pub racecraft: RacecraftTuning,
    /// The share by which the game's difficulty setting lengthens a lap. No file sets it.
    pub handicap: f32,
    /// Whose pace to match: `human`, or a driver's name. The host finds that car.
    pub rival: Option<String>,
    /// That driver's lap when the two last raced, as a multiple of the best in its class. No file sets it.
    pub remembered_pace: Option<f32>,
    /// What a character's form and mistakes come from. No file sets it.
    pub seed: u64,
    /// Wins over the setup that the driver works out.
    pub setup: Setup,
}

impl Tuning {
    /// Each constant's declaration and value.
    pub fn entries(&mut self) -> Vec<(Key, &mut f32)> {
        [
            self.driver.entries(),
            self.character.entries(),
            self.line.entries(),
            self.control.entries(),
            self.learning.entries(),
            self.recovery.entries(),
            self.racecraft.entries(),
            self.garage.entries(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// Each constant's declaration.
    pub fn keys() -> Vec<Key> {
        Tuning::default().entries().into_iter().map(|(key, _)| key).collect()
    }

    /// Gives the driver in a slot its own part of the seed of a race.
    pub fn take_seed(&mut self, race_seed: u64, slot: usize) {
        let mut seeds = fastrand::Rng::with_seed(race_seed);
        (0..=slot).for_each(|_| self.seed = seeds.u64(..));
    }

    /// Whether it takes its team-mate for a rival like any other.
    pub fn races_team_mate(&self) -> bool {
        self.driver.character * self.character.attack > 0.0
    }

    /// Moves the character's defence into the constant that traffic goes by.
    pub(super) fn settle_defence(&mut self) {
        let defence = self.driver.character * std::mem::take(&mut self.character.defence);
        self.racecraft.defend_within *= 1.0 + defence;
    }

    /// Without all that may differ between drivers who share their preparation.
    pub(super) fn impersonal(&self) -> Tuning {
        let usual = Tuning::default();
        Tuning {
            line: self.line.clone(),
            control: self.control.clone(),
            learning: self.learning.clone(),
            garage: self.garage.clone(),
            recovery: self.recovery.clone(),
            racecraft: RacecraftTuning {
                defend_within: usual.racecraft.defend_within,
                ..self.racecraft.clone()
            },
            setup: self.setup.clone(),
            ..usual
        }
    }

    /// Which of some drivers, each with its name and whether it is a person, is to be matched. A robot's
    /// name stands for the first of its drivers, as `bt` does for "bt 3".
    pub fn rival_among(&self, drivers: &[(String, bool)]) -> Option<usize> {
        let wanted = self.rival.as_ref()?.to_lowercase();
        let names = || drivers.iter().map(|(name, _)| name.trim().to_lowercase());
        let human = drivers.iter().position(|&(_, is_human)| is_human && wanted == "human");
        human
            .or_else(|| names().position(|name| name == wanted))
            .or_else(|| names().position(|name| name.starts_with(&format!("{wanted} "))))
    }

    /// Lays a file over this tuning. A value with a problem stays as it was. Without a car, setup
    /// values are checked as far as they can be, and dropped.
    #[must_use]
    pub fn apply(&mut self, document: &Document, car: Option<&Car>) -> Vec<Problem> {
        if let Some(version) =
            document.version.as_deref().filter(|version| version.trim() != FORMAT_VERSION)
        {
            let cause =
                format!("it has format version {version}, and this release reads {FORMAT_VERSION}");
            return vec![Problem::at(&document.file, document.root.line, cause)];
        }
        let own_sections: HashSet<&str> = Tuning::keys().iter().map(|key| key.section).collect();
        let mut seen = HashSet::new();
        let mut problems = document.oddities.clone();
        for (section, attribute) in document.root.flatten() {
            if problems.len() >= MOST_PROBLEMS {
                break;
            }
            let outcome = if !seen.insert((section.clone(), &attribute.name)) {
                Err(format!("\"{}\" is given twice, and the first counts", attribute.name))
            } else if is_car_section(&section) && !own_sections.contains(section.as_str()) {
                self.set_up(&section, attribute, car)
            } else {
                self.set(&section, attribute)
            };
            problems.extend(
                outcome.err().map(|cause| Problem::at(&document.file, attribute.line, cause)),
            );
        }
        problems.sort_by_key(|problem| problem.line);
        problems
    }

    fn set(&mut self, section: &str, attribute: &Attribute) -> Result<(), String> {
        if (section, attribute.name.as_str()) == MATCH {
            if attribute.kind != Kind::Text {
                return Err("\"match\" is a name: write <attstr>, not <attnum>".to_owned());
            }
            let is_someone = |name: &&str| !name.is_empty() && !name.eq_ignore_ascii_case("nobody");
            self.rival = Some(attribute.value.trim()).filter(is_someone).map(str::to_owned);
            return Ok(());
        }
        let entry = self
            .entries()
            .into_iter()
            .find(|(key, _)| key.section == section && key.name == attribute.name);
        let (key, value) = entry.ok_or_else(|| unknown_key(section, &attribute.name))?;
        *value = in_range(attribute, key.unit, key.si_range())?;
        Ok(())
    }

    fn set_up(
        &mut self,
        section: &str,
        attribute: &Attribute,
        car: Option<&Car>,
    ) -> Result<(), String> {
        let name = &attribute.name;
        let Some(setting) = Setting::named(section, name) else {
            let hint = nearest_name(name, Setting::all_in(section).map(Setting::key));
            return Err(format!(
                "\"{name}\" in \"{section}\" is nothing that a setup may change{hint}"
            ));
        };
        let Some(car) = car else { return attribute.quantity(setting.unit()).map(drop) };
        let range = car
            .range(section, name)
            .ok_or_else(|| format!("{} has no \"{name}\" in \"{section}\"", car.name))?;
        self.setup.set(car, setting, in_range(attribute, setting.unit(), range)?);
        Ok(())
    }
}

fn unknown_key(section: &str, name: &str) -> String {
    let keys = Tuning::keys();
    let mut beside =
        keys.iter().filter(|key| key.section == section).map(|key| key.name).peekable();
    if beside.peek().is_some() {
        let beside = beside.chain((section == MATCH.0).then_some(MATCH.1));
        format!("section \"{section}\" has no key \"{name}\"{}", nearest_name(name, beside))
    } else if section.is_empty() {
        format!("\"{name}\" stands outside any section")
    } else {
        let hint = nearest_name(section, keys.iter().map(|key| key.section));
        format!("\"{name}\" stands in the unknown section \"{section}\"{hint}")
    }
}

/// The attribute's value in SI, if it lies within an SI range.
fn in_range(attribute: &Attribute, unit: &str, range: RangeInclusive<f32>) -> Result<f32, String> {
    let value = attribute.quantity(unit)?;
    let (least, most) = range.into_inner();
    let rounding = 1e-5 * least.abs().max(most.abs());
    if (least - rounding..=most + rounding).contains(&value) {
        return Ok(value.min(most).max(least));
    }
    let in_si = Unit::parse(unit).in_si;
    let [value, least, most] =
        [value, least, most].map(|si| (f64::from(si) / in_si * 1e4).round() / 1e4);
    let spaced = if unit.is_empty() { String::new() } else { format!(" {unit}") };
    let hint = if attribute.unit.is_none() && in_si != 1.0 {
        format!("; is unit=\"{unit}\" missing?")
    } else {
        String::new()
    };
    Err(format!(
        "\"{}\" is {value}{spaced}, outside {least} to {most}{spaced}{hint}",
        attribute.name
    ))
}
