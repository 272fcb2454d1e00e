//! The surfaces that a track uses.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::f32::consts::TAU;

use super::source::Source;
use crate::params::{Fields, Kind, nearest_name};
use crate::track::{Segment, Surface};

/// Real tracks use a few dozen.
const MOST_SURFACES: usize = 1000;

const HOW_TO_INCLUDE: &str = "; to use the game's own surfaces, put <!DOCTYPE params [<!ENTITY \
    default-surfaces SYSTEM \"../../../data/tracks/surfaces.xml\">]> before <params>, and \
    &default-surfaces; in the section";

/// Friction, rolling resistance, roughness (m), its wavelength (m), damage and rebound.
type Figures = [f32; 6];

/// What the games assume for a figure that is not given. Version 3 has a rebound of 1.
const DEFAULTS: Figures = [0.8, 0.001, 0.0, 1.0, 10.0, 0.5];
const REBOUND: usize = 5;
const KEYS: [(&str, &str); 6] = [
    ("friction", ""),
    ("rolling resistance", ""),
    ("roughness", "m"),
    ("roughness wavelength", "m"),
    ("dammage", ""),
    ("rebound", ""),
];

/// The figures of TORCS's common surfaces, for when its `surfaces.xml` is not at hand.
#[rustfmt::skip]
const BUILT_IN: &[(&str, Figures)] = &[
    ("asphalt-lines asphalt-l-left asphalt-l-right asphalt-l-both asphalt b-asphalt b-asphalt-l1 b-asphalt-l1p", [1.2, 0.001, 0.0, 1.0, 10.0, 0.5]),
    ("asphalt-pits road1-pits", [1.2, 0.05, 0.0, 1.0, 10.0, 0.5]),
    ("asphalt2", [1.25, 0.001, 0.0, 1.0, 10.0, 0.5]),
    ("asphalt2-lines asphalt2-l-left asphalt2-l-right asphalt2-l-both", [1.4, 0.0012, 0.0, 1.0, 10.0, 0.5]),
    ("b-asphalt-grass7 b-asphalt-grass7-l1 b-asphalt-grass6 b-asphalt-grass6-l1", [0.8, 0.005, 0.03, 1.5, 10.0, 0.5]),
    ("b-asphalt-sand3 b-asphalt-sand3-l1", [1.0, 0.01, 0.01, 4.0, 10.0, 0.5]),
    ("b-concrete4-concrete-l1 b-concrete4-concrete-l1p", [0.9, 0.002, 0.0008, 0.05, 10.0, 0.5]),
    ("b-road1-grass6", [0.7, 0.005, 0.02, 1.5, 10.0, 0.5]),
    ("b-road1-grass6-l2", [0.7, 0.005, 0.03, 1.5, 10.0, 0.5]),
    ("b-road1-gravel-l2", [0.7, 0.05, 0.01, 0.3, 10.0, 0.5]),
    ("b-road1-l2 b-road1-l2p", [0.8, 0.002, 0.005, 1.0, 10.0, 0.5]),
    ("b-road1-sand3", [0.9, 0.01, 0.01, 4.0, 10.0, 0.5]),
    ("b-road1-sand3-l2", [0.8, 0.01, 0.02, 4.0, 10.0, 0.5]),
    ("barrier barrier2", [0.0, 0.001, 0.03, 4.0, 10.0, 0.5]),
    ("barrier-turn barrier-grille", [0.4, 0.001, 0.03, 4.0, 10.0, 0.5]),
    ("concrete", [0.8, 0.0035, 0.001, 0.05, 10.0, 0.5]),
    ("concrete-pits", [1.1, 0.05, 0.0008, 0.05, 10.0, 0.5]),
    ("concrete2 b-road1", [1.0, 0.002, 0.0, 1.0, 10.0, 0.5]),
    ("concrete3", [0.7, 0.003, 0.0, 1.0, 10.0, 0.5]),
    ("concrete4", [1.1, 0.0015, 0.0005, 0.01, 10.0, 0.5]),
    ("curb-5cm-r curb-5cm-l", [1.4, 0.0025, 0.05, 0.3, 10.0, 0.5]),
    ("curb-l", [1.4, 0.0025, 0.005, 0.3, 10.0, 0.5]),
    ("dirt", [0.9, 0.006, 0.02, 4.0, 10.0, 0.5]),
    ("dirt-b", [0.8, 0.006, 0.04, 8.0, 10.0, 0.5]),
    ("grass grass5 grass3", [0.4, 0.01, 0.05, 0.5, 10.0, 0.5]),
    ("grass6", [0.4, 0.015, 0.05, 0.8, 10.0, 0.5]),
    ("grass7", [0.4, 0.015, 0.05, 0.5, 10.0, 0.5]),
    ("gravel", [0.6, 0.15, 0.03, 0.1, 10.0, 0.5]),
    ("road1", [1.1, 0.002, 0.0, 1.0, 10.0, 0.5]),
    ("road1-asphalt asphalt-road1", [1.1, 0.001, 0.0, 1.0, 10.0, 0.5]),
    ("sand", [0.6, 0.1, 0.03, 4.0, 10.0, 0.5]),
    ("sand3", [0.6, 0.12, 0.03, 4.0, 10.0, 0.5]),
    ("tar-grass3-l tar-grass3-r", [1.0, 0.005, 0.01, 0.2, 10.0, 0.5]),
    ("tar-sand", [1.0, 0.01, 0.01, 0.2, 10.0, 0.5]),
    ("tire-wall", [1.0, 0.001, 0.0, 1.0, 1.0, 0.1]),
    ("wall", [0.05, 0.001, 0.0, 1.0, 10.0, 0.5]),
    ("wall2", [0.1, 0.001, 0.0, 1.0, 10.0, 0.5]),
];

/// Numbers the surfaces as they are met.
pub struct Palette<'a> {
    source: &'a Source<'a>,
    definitions: Fields<'a>,
    /// Whether a file of definitions is missing.
    uses_built_in: bool,
    numbers: HashMap<&'a str, u16>,
    /// Those that the file has asked for by name, and not only got by default.
    named: HashSet<&'a str>,
    pub surfaces: Vec<Surface>,
}

impl<'a> Palette<'a> {
    pub fn new(source: &'a Source<'a>) -> Palette<'a> {
        let all = source.root.child("Surfaces");
        let missing = source.document.missing.iter().find(|it| it.section == "Surfaces");
        if let Some(mut problem) = missing.map(|missing| missing.problem.clone()) {
            problem.cause += ", so built-in figures stand in for its surfaces; \
                              --data names a game's data folder";
            all.inspector.warn(problem);
        }
        Palette {
            source,
            definitions: if source.is_old() { all.child("List") } else { all },
            uses_built_in: missing.is_some(),
            numbers: HashMap::new(),
            named: HashSet::new(),
            surfaces: Vec::new(),
        }
    }

    /// The surface that a key names, if it is given.
    pub fn read(&mut self, fields: Fields<'a>, key: &str) -> Option<u16> {
        let attribute = fields.attribute(key, Kind::Text)?;
        let name = attribute.value.as_str();
        if !self.numbers.contains_key(name) && self.surfaces.len() >= MOST_SURFACES {
            let cause = format!("there are more than the limit of {MOST_SURFACES} surfaces");
            fields.inspector.refuse(attribute.problem(cause));
            return None;
        }
        if self.named.insert(name) && self.figures(name).is_none() {
            fields.inspector.warn(attribute.problem(self.unknown(name)));
        }
        Some(self.number(name))
    }

    /// Warns of unknown surfaces that a car can drive on only because the file names none there.
    pub fn inspect_defaults(&self, segments: &[Segment]) {
        let strips = segments.iter().flat_map(|segment| {
            segment.verges.iter().flat_map(|verge| &verge.strips).chain([&segment.road])
        });
        let used: BTreeSet<u16> = strips.filter(|it| !it.is_wall()).map(|it| it.surface).collect();
        for name in used.into_iter().map(|it| self.surfaces[usize::from(it)].name.as_str()) {
            if !self.named.contains(name) && self.figures(name).is_none() {
                let cause = format!("where none is named, {}", self.unknown(name));
                self.definitions.inspector.warn(self.source.problem(cause));
            }
        }
    }

    fn unknown(&self, name: &str) -> String {
        let (file, friction) = (&self.source.document.root.file, DEFAULTS[0]);
        let includes_some =
            self.uses_built_in || self.definitions.sections().iter().any(|it| it.file != *file);
        let mut hint = nearest_name(name, self.known_names());
        if hint.is_empty() && !includes_some {
            let section = if self.source.is_old() { "Surfaces/List" } else { "Surfaces" };
            hint = format!("{HOW_TO_INCLUDE} \"{section}\"");
        }
        format!("the surface \"{name}\" is unknown, and gets a friction of {friction}{hint}")
    }

    pub fn number(&mut self, name: &'a str) -> u16 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let [friction, rolling_resistance, roughness, wavelength, damage, rebound] =
            self.figures(name).unwrap_or(self.defaults());
        let number = self.surfaces.len() as u16;
        self.numbers.insert(name, number);
        self.surfaces.push(Surface {
            name: name.to_owned(),
            friction,
            rolling_resistance,
            // The file gives the height from trough to crest.
            roughness: 0.5 * roughness,
            wavenumber: if wavelength == 0.0 { 0.0 } else { TAU / wavelength },
            rebound,
            damage,
        });
        number
    }

    fn defaults(&self) -> Figures {
        let mut figures = DEFAULTS;
        if self.source.is_old() {
            figures[REBOUND] = 1.0;
        }
        figures
    }

    fn figures(&self, name: &str) -> Option<Figures> {
        let Some(section) = self.definitions.sections().iter().find(|it| it.name == name) else {
            let (_, mut figures) = self.built_in().find(|&(known, _)| known == name)?;
            if figures[REBOUND] == DEFAULTS[REBOUND] {
                figures[REBOUND] = self.defaults()[REBOUND];
            }
            return Some(figures);
        };
        let (fields, defaults) = (self.definitions.inspector.fields(section), self.defaults());
        Some(std::array::from_fn(|i| fields.number(KEYS[i].0, KEYS[i].1).unwrap_or(defaults[i])))
    }

    fn built_in(&self) -> impl Iterator<Item = (&'static str, Figures)> + use<> {
        let rows = if self.uses_built_in { BUILT_IN } else { &[] };
        rows.iter().flat_map(|&(names, figures)| names.split(' ').map(move |name| (name, figures)))
    }

    fn known_names(&self) -> Vec<&str> {
        let defined = self.definitions.sections().iter().map(|section| section.name.as_str());
        let mut names: Vec<&str> = self.built_in().map(|(name, _)| name).collect();
        names.extend(defined.take(MOST_SURFACES));
        names
    }
}
