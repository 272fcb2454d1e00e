use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Problem, Unit};

/// A parsed file, in file order and with its values as they were typed.
#[derive(Clone, Debug)]
pub struct Document {
    pub file: PathBuf,
    /// The `version` of the `params` element.
    pub version: Option<String>,
    pub root: Section,
    /// What the games skip without a word: stray text and undeclared entities.
    pub oddities: Vec<Problem>,
    pub missing: Vec<Missing>,
}

/// A `section` element, or the `params` element that holds them all.
#[derive(Clone, Debug)]
pub struct Section {
    pub name: String,
    /// The document's own file, or one that it includes.
    pub file: Arc<Path>,
    pub line: u32,
    pub attributes: Vec<Attribute>,
    pub sections: Vec<Section>,
}

/// An `attnum` or `attstr` element.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub file: Arc<Path>,
    pub line: u32,
    pub kind: Kind,
    pub value: String,
    pub unit: Option<String>,
    pub min: Option<String>,
    pub max: Option<String>,
    /// The words that a text may be, with commas between them: its `in`.
    pub choices: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Text,
}

/// A file that an entity stands for, and that is nowhere to be found.
#[derive(Clone, Debug)]
pub struct Missing {
    /// The outermost section that it would have been part of.
    pub section: String,
    pub problem: Problem,
}

impl Document {
    /// Fails if an included file is missing from any but the given outermost sections.
    pub fn complete(self, dispensable: &[&str]) -> Result<Document, Problem> {
        let needed = self.missing.iter().find(|it| !dispensable.contains(&it.section.as_str()));
        match needed {
            Some(missing) => Err(missing.problem.clone()),
            None => Ok(self),
        }
    }
}

impl Section {
    pub(super) fn empty(file: Arc<Path>, line: u32) -> Section {
        Section { name: String::new(), file, line, attributes: Vec::new(), sections: Vec::new() }
    }

    pub fn problem(&self, cause: impl Display) -> Problem {
        Problem::at(&self.file, self.line, cause)
    }

    /// Fails, as the games do, on two sections of one name in this section or below it.
    pub fn refuse_repeats(&self) -> Result<(), Problem> {
        let mut names = HashSet::new();
        self.sections.iter().try_for_each(|child| {
            if !names.insert(&child.name) {
                let name = &child.name;
                return Err(child.problem(format!("the games refuse a second section \"{name}\"")));
            }
            child.refuse_repeats()
        })
    }

    /// The section at a path such as `Gearbox/gears/1`.
    pub fn section(&self, path: &str) -> Option<&Section> {
        path.split('/')
            .try_fold(self, |parent, name| parent.sections.iter().find(|child| child.name == name))
    }

    /// The first attribute of that name, which is the one that the games use.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Every attribute in and below this section, each with the path of its own section.
    pub fn flatten(&self) -> Vec<(String, &Attribute)> {
        let mut found: Vec<_> =
            self.attributes.iter().map(|attribute| (String::new(), attribute)).collect();
        for child in &self.sections {
            found.extend(child.flatten().into_iter().map(|(path, attribute)| {
                (
                    if path.is_empty() {
                        child.name.clone()
                    } else {
                        format!("{}/{path}", child.name)
                    },
                    attribute,
                )
            }));
        }
        found
    }
}

impl Attribute {
    /// One of its numbers in SI, read as leniently as the games do.
    pub fn as_the_games_read(&self, number: &str) -> f32 {
        Unit::parse(self.unit.as_deref().unwrap_or("")).to_si(leading_number(number))
    }

    pub fn problem(&self, cause: impl Display) -> Problem {
        Problem::at(&self.file, self.line, cause)
    }

    /// What to say when its unit is unlike the expected one.
    pub(super) fn wrong_unit(&self, expected: &str) -> String {
        let (name, written) = (&self.name, self.unit.as_deref().unwrap_or(""));
        let unknown =
            if Unit::parse(written).dimension.is_none() { "the unknown unit " } else { "" };
        let wanted = match expected {
            "" => "no unit".to_owned(),
            _ => format!("a unit like \"{expected}\""),
        };
        format!("\"{name}\" is given in {unknown}\"{written}\", but takes {wanted}")
    }

    /// Its value in SI, which must be a well-formed number in a unit like `expected`.
    /// As in the games, a number without a unit is in SI already.
    pub fn quantity(&self, expected: &str) -> Result<f32, String> {
        let (name, text) = (&self.name, self.value.trim());
        if self.kind == Kind::Text {
            return Err(format!("\"{name}\" is a number: write <attnum>, not <attstr>"));
        }
        let Some(value) = text.parse::<f64>().ok().filter(|value| value.is_finite()) else {
            let hint = if text.contains(',') {
                "; write a decimal point, and no thousands separator"
            } else {
                ""
            };
            return Err(format!("\"{name}\" is \"{text}\", which is not a number{hint}"));
        };
        let written = self.unit.as_deref().unwrap_or("").trim();
        let unit = Unit::parse(written);
        if !written.is_empty() && unit.dimension != Unit::parse(expected).dimension {
            return Err(self.wrong_unit(expected));
        }
        Ok((value * unit.in_si) as f32)
    }
}

/// The number with which a text begins, or 0.
pub(super) fn leading_number(text: &str) -> f32 {
    const MOST_CHARACTERS: usize = 64;
    let text = text.trim();
    if let Some(digits) = text.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).map_or(0.0, |value| value as f32);
    }
    let mut ends = (1..=text.len().min(MOST_CHARACTERS)).rev();
    ends.find_map(|end| text.get(..end)?.parse().ok()).unwrap_or(0.0)
}
