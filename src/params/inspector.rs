//! Reads values exactly as the games do, and notes where that cannot be what the author meant.

use std::cell::RefCell;

use super::limits::MOST_PROBLEMS;
use super::{Attribute, Kind, Problem, Section, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The games race with the file, though perhaps not as it was meant.
    Warning,
    /// A game crashes on it or cannot race with it, or its loop does not close.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub severity: Severity,
    pub problem: Problem,
}

/// Gathers the findings in one file.
#[derive(Debug, Default)]
pub struct Inspector {
    findings: RefCell<Vec<Finding>>,
    refusal: RefCell<Option<Problem>>,
}

/// A section, which the file may lack, read under an inspector's eye.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub section: Option<&'a Section>,
    pub inspector: &'a Inspector,
}

impl Inspector {
    pub fn fields<'a>(&'a self, section: &'a Section) -> Fields<'a> {
        Fields { section: Some(section), inspector: self }
    }

    pub fn warn(&self, problem: Problem) {
        self.note(Finding { severity: Severity::Warning, problem });
    }

    #[cfg(feature = "cli")]
    pub fn fault(&self, problem: Problem) {
        self.note(Finding { severity: Severity::Error, problem });
    }

    /// Notes something that no result should be built on.
    pub fn refuse(&self, problem: Problem) {
        self.refusal.borrow_mut().get_or_insert(problem);
    }

    /// Fails with the first refusal.
    pub fn verdict(&self) -> Result<(), Problem> {
        self.refusal.borrow().clone().map_or(Ok(()), Err)
    }

    #[cfg(feature = "sim")]
    pub fn first_error(&self) -> Option<Problem> {
        let findings = self.findings.borrow();
        findings.iter().find(|it| it.severity == Severity::Error).map(|it| it.problem.clone())
    }

    /// In the order of their lines.
    pub fn into_findings(self) -> Vec<Finding> {
        let mut findings = self.findings.into_inner();
        findings.sort_by_key(|finding| (finding.problem.file.clone(), finding.problem.line));
        findings
    }

    /// Checks one of an attribute's numbers, which the games read up to the first odd character.
    pub fn check_number(&self, attribute: &Attribute, number: &str) {
        let (name, number) = (&attribute.name, number.trim());
        if number.starts_with("0x") || number.parse::<f32>().is_ok_and(f32::is_finite) {
            return;
        }
        let read = super::document::leading_number(number);
        let cause = format!("\"{name}\" is \"{number}\", which the games read as {read}");
        if number.contains(',') {
            let hint = "write a decimal point, and no thousands separator";
            self.refuse(attribute.problem(format!("{cause}; {hint}")));
        } else if !read.is_finite() {
            self.refuse(attribute.problem(cause));
        } else {
            self.warn(attribute.problem(cause));
        }
    }

    /// Each severity has its own allowance, so that warnings cannot crowd out an error.
    pub fn note(&self, finding: Finding) {
        let mut findings = self.findings.borrow_mut();
        let alike = findings.iter().filter(|other| other.severity == finding.severity);
        if alike.count() < MOST_PROBLEMS && !findings.contains(&finding) {
            findings.push(finding);
        }
    }
}

impl<'a> Fields<'a> {
    pub fn sections(self) -> &'a [Section] {
        self.section.map_or(&[], |section| &section.sections)
    }

    pub fn child(self, name: &str) -> Fields<'a> {
        let children = self.sections();
        let section = children.iter().find(|child| child.name == name);
        let lookalike = || children.iter().find(|child| is_lookalike(&child.name, name));
        if let Some(other) = section.is_none().then(lookalike).flatten() {
            self.inspector.warn(other.problem(ignored(&other.name, name)));
        }
        Fields { section, ..self }
    }

    /// A number in SI, which should be written in a unit like `usual`.
    pub fn number(self, key: &str, usual: &str) -> Option<f32> {
        let attribute = self.attribute(key, Kind::Number)?;
        self.inspector.check_number(attribute, &attribute.value);
        let written = attribute.unit.as_deref().unwrap_or_default();
        let unit = Unit::parse(written);
        if !written.is_empty() && unit.dimension != Unit::parse(usual).dimension {
            self.inspector.warn(attribute.problem(attribute.wrong_unit(usual)));
        }
        Some(attribute.as_the_games_read(&attribute.value))
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.attribute(key, Kind::Text).map(|attribute| attribute.value.as_str())
    }

    /// One of some words. The games take any other word for the last of them.
    pub fn choice(self, key: &str, words: &[&'static str]) -> Option<&'static str> {
        let attribute = self.attribute(key, Kind::Text)?;
        words.iter().copied().find(|&word| word == attribute.value).or_else(|| {
            let (value, last) = (&attribute.value, *words.last()?);
            let choices = words.join("\", \"");
            self.inspector.warn(attribute.problem(format!(
                "\"{key}\" is \"{value}\", which is none of \"{choices}\"; the games take it for \"{last}\""
            )));
            Some(last)
        })
    }

    /// The attribute that the games use for a key: the first, and only if it is of the right kind.
    pub fn attribute(self, key: &str, kind: Kind) -> Option<&'a Attribute> {
        let attributes = &self.section?.attributes;
        let mut named = attributes.iter().filter(|attribute| attribute.name == key);
        let Some(first) = named.next() else {
            let other = attributes.iter().find(|other| is_lookalike(&other.name, key))?;
            self.inspector.warn(other.problem(ignored(&other.name, key)));
            return None;
        };
        if let Some(second) = named.find(|other| other.value != first.value) {
            let cause = format!("\"{key}\" is given twice, and line {} counts", first.line);
            self.inspector.warn(second.problem(cause));
        }
        if first.kind != kind {
            let tag = if kind == Kind::Number { "attnum" } else { "attstr" };
            self.inspector
                .warn(first.problem(format!("the games ignore \"{key}\" unless it is an <{tag}>")));
            return None;
        }
        Some(first)
    }
}

/// What to say of a name that was meant to be another.
pub fn ignored(written: &str, meant: &str) -> String {
    format!("the games ignore \"{written}\"; did you mean \"{meant}\"?")
}

/// A name without what typing it by hand most often changes: letter case and spacing.
pub fn squash(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&it| !it.is_whitespace()).map(|it| it.to_ascii_lowercase())
}

/// Whether a name differs from the right one only in case and spacing, or by one slip. The first
/// letter must agree, since it tells `lside` from `rside`, and an axis is never a slip.
fn is_lookalike(written: &str, right: &str) -> bool {
    const SHORTEST_WITH_SLIPS: usize = 5;
    squash(written).eq(squash(right))
        || (right.len() >= SHORTEST_WITH_SLIPS
            && !right.ends_with(['X', 'Y', 'Z'])
            && written.len().abs_diff(right.len()) <= 1
            && written.chars().next() == right.chars().next()
            && strsim::osa_distance(written, right) == 1)
}
