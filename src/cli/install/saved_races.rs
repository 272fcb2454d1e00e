//! The races that TORCS has saved. It drops every car behind one whose robot is missing.

use std::path::PathBuf;

use crate::catalogue::contents::names_in;
use crate::catalogue::installation::Installation;
use crate::params::{Document, Section};
use crate::race::Game;

pub fn with_drivers_of(installed: &Installation, robot: &str) -> Vec<PathBuf> {
    let folder = installed.user.as_ref().unwrap_or(&installed.data).join("config/raceman");
    let is_ours = |driver: &Section| driver.attribute("module").is_some_and(|it| it.value == robot);
    let lists_ours = |file: &PathBuf| {
        let race = Document::read(file).ok();
        let drivers = race.as_ref().and_then(|it| it.root.section("Drivers"));
        drivers.is_some_and(|it| it.sections.iter().any(is_ours))
    };
    let names = names_in(&folder)
        .into_iter()
        .filter(|it| installed.game == Game::Torcs && it.ends_with(".xml"));
    names.map(|name| folder.join(name)).filter(lists_ours).collect()
}
