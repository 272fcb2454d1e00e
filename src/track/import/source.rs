//! A track's file, and where its versions keep things.

use crate::geometry::Side;
use crate::params::{Document, Fields, Inspector, Kind, Problem};

const NEWEST_VERSION: u32 = 5;
const DEFAULT_WIDTH_M: f32 = 15.0;

pub struct Source<'a> {
    pub document: &'a Document,
    pub root: Fields<'a>,
    /// The section `Main Track`.
    pub main: Fields<'a>,
    pub version: u32,
    /// The games differ on a side's width and on the pit boxes.
    pub is_for_speed_dreams: bool,
    /// Of the road.
    pub width: f32,
}

/// Keys that later versions keep in a section of their own, and version 3 under a prefix.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub fields: Fields<'a>,
    prefix: &'static str,
}

/// What lies beside the road, from the inside out.
#[derive(Clone, Copy)]
pub enum Part {
    Border,
    Side,
    Barrier,
}

impl<'a> Source<'a> {
    pub fn new(
        document: &'a Document,
        inspector: &'a Inspector,
        has_speed_dreams_data: bool,
    ) -> Result<Source<'a>, Problem> {
        let root = inspector.fields(&document.root);
        let (header, main) = (root.child("Header"), root.child("Main Track"));
        let version = header.number("version", "").unwrap_or(0.0) as u32;
        if let Some(stated) =
            header.attribute("version", Kind::Number).filter(|_| version > NEWEST_VERSION)
        {
            let cause =
                format!("it has format version {version}, and the newest is {NEWEST_VERSION}");
            return Err(stated.problem(cause));
        }
        let width = main.number("width", "m").unwrap_or(DEFAULT_WIDTH_M);
        let is_for_speed_dreams = has_speed_dreams_data || version == NEWEST_VERSION;
        Ok(Source { document, root, main, version, is_for_speed_dreams, width })
    }

    /// Whether it has version 3, as which the games also read any lower one.
    pub fn is_old(&self) -> bool {
        self.version <= 3
    }

    /// The name of the section that lists the segments.
    pub fn list_name(&self) -> &'static str {
        if self.is_old() { "segments" } else { "Track Segments" }
    }

    /// A part beside the road, as a segment or the main section describes it.
    pub fn part(&self, owner: Fields<'a>, side: Side, part: Part) -> Group<'a> {
        let (section, prefix) = match (side, part) {
            (Side::Right, Part::Border) => ("Right Border", "rborder "),
            (Side::Right, Part::Side) => ("Right Side", "rside "),
            (Side::Right, Part::Barrier) => ("Right Barrier", "rbarrier "),
            (Side::Left, Part::Border) => ("Left Border", "lborder "),
            (Side::Left, Part::Side) => ("Left Side", "lside "),
            (Side::Left, Part::Barrier) => ("Left Barrier", "lbarrier "),
        };
        self.group(owner, section, prefix)
    }

    pub fn pits(&self) -> Group<'a> {
        self.group(self.main, "Pits", "pit ")
    }

    /// A problem with the track as a whole.
    pub fn problem(&self, cause: impl std::fmt::Display) -> Problem {
        self.main.section.unwrap_or(&self.document.root).problem(cause)
    }

    fn group(&self, owner: Fields<'a>, section: &str, prefix: &'static str) -> Group<'a> {
        if self.is_old() {
            Group { fields: owner, prefix }
        } else {
            Group { fields: owner.child(section), prefix: "" }
        }
    }
}

impl Group<'_> {
    /// A key as this version spells it.
    pub fn key(self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    pub fn metres(self, key: &str) -> Option<f32> {
        self.fields.number(&self.key(key), "m")
    }

    pub fn choice(self, key: &str, words: &[&'static str]) -> Option<&'static str> {
        self.fields.choice(&self.key(key), words)
    }
}
