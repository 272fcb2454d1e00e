//! A pilot's own constants, in its tuning files.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use crate::params::{Attribute, MOST_PROBLEMS, Problem, Section, Unit, nearest_name};

/// The section of a tuning file that holds them.
pub const SECTION: &str = "Pilot";

pub struct Constants {
    /// That section of each file, lowest layer first.
    layers: Vec<Section>,
    asked_for: RefCell<BTreeSet<String>>,
}

impl Constants {
    pub fn new(layers: Vec<Section>) -> Constants {
        Constants { layers, asked_for: RefCell::default() }
    }

    /// In SI, from the highest layer that gives it well.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.asked_for.borrow_mut().insert(name.to_owned());
        self.layers.iter().rev().find_map(|layer| in_si(layer.attribute(name)?).ok())
    }

    /// All that is wrong in the files, now that the pilot has asked for what it knows.
    pub fn problems(&self) -> Vec<Problem> {
        let known = self.asked_for.borrow();
        let mut problems = Vec::new();
        for layer in &self.layers {
            let nested = layer.sections.iter();
            let cause = format!("section \"{SECTION}\" holds no other sections");
            problems.extend(nested.map(|section| section.problem(&cause)));
            let mut seen = HashSet::new();
            for attribute in layer.attributes.iter().take(known.len() + MOST_PROBLEMS) {
                let name = &attribute.name;
                let cause = if !seen.insert(name) {
                    Some(format!("\"{name}\" is given twice, and the first counts"))
                } else if known.contains(name) {
                    in_si(attribute).err()
                } else {
                    let hint = nearest_name(name, known.iter().map(String::as_str));
                    Some(format!("the pilot has no constant \"{name}\"{hint}"))
                };
                problems.extend(cause.map(|cause| attribute.problem(cause)));
            }
        }
        problems.truncate(MOST_PROBLEMS);
        problems
    }
}

fn in_si(attribute: &Attribute) -> Result<f32, String> {
    let (name, unit) = (&attribute.name, attribute.unit.as_deref().unwrap_or("").trim());
    if Unit::parse(unit).dimension.is_none() {
        return Err(format!("\"{name}\" is given in the unknown unit \"{unit}\""));
    }
    let value = attribute.quantity(unit)?;
    if value.is_finite() { Ok(value) } else { Err(format!("\"{name}\" is too large")) }
}
