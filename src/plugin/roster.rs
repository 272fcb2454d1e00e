//! `NAME.xml`: the drivers that a robot offers, as the game reads them too.

use std::path::Path;

use super::Game;
use crate::params::{Document, Problem, Section};

/// All the kinds of race that Speed Dreams asks a robot about.
pub const FEATURES: &str = "penalties;timed session;wet track;real weather";

/// One driver in a robot's list.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub index: i32,
    pub name: String,
    pub car: String,
    /// The skill level's name, where the list gives one.
    pub level: Option<String>,
}

/// The drivers in a robot's list, in the file's order.
pub fn read(file: &Path) -> Result<Vec<Slot>, Problem> {
    Ok(sections(file)?.iter().filter_map(slot).collect())
}

pub(super) fn sections(file: &Path) -> Result<Vec<Section>, Problem> {
    let document = Document::read(file)?;
    Ok(document.root.section("Robots/index").map(|list| list.sections.clone()).unwrap_or_default())
}

fn slot(section: &Section) -> Option<Slot> {
    let text = |key| section.attribute(key).map(|attribute| attribute.value.clone());
    Some(Slot {
        index: section.name.parse().ok().filter(|&index| index >= 0)?,
        name: text("name")?,
        car: text("car name").unwrap_or_default(),
        level: text("skill level"),
    })
}

/// The list that the running game uses: the user's, or else the installed one.
pub(super) fn current(game: Game, robot: &str) -> Vec<Slot> {
    let files = game.folders().map(|folder| folder.join(format!("drivers/{robot}/{robot}.xml")));
    let Some(file) = files.iter().rev().find(|file| file.exists()) else {
        log::warn!("no drivers are listed, as there is no {}", files[0].display());
        return Vec::new();
    };
    read(file)
        .inspect_err(|problem| log::warn!("no drivers are listed: {problem}"))
        .unwrap_or_default()
}

/// Where a driver stands in the game's menu: the robot's own by their numbers, then any others.
pub(super) fn rank(slot: &Slot, robot: &str) -> u32 {
    let number = slot.name.strip_prefix(robot).and_then(|rest| rest.split_whitespace().next());
    number.and_then(|it| it.parse().ok()).unwrap_or(u32::MAX)
}
