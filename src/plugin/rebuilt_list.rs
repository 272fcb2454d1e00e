//! Whenever Speed Dreams 2.4 looks for drivers, it rebuilds the user's list from the `N/driver.xml`
//! files beside it, then loads the robots, and only then reads the list. The rebuilt one has no
//! features or skill levels, and hides the installed one, so the robot puts all that back.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{os, roster};
use crate::params::{Attribute, Document, Kind, Section, xml};

/// The game's writer begins a file so, and ours does not.
const MARK: &str = "<!DOCTYPE params";

/// Whether a list is one that the game has rebuilt, as it will again at its next start.
pub fn is_rebuilt(list: &Path) -> bool {
    fs::read(list).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(MARK))
}

/// `folders` are the game's data folder and the user's.
pub(super) fn complete(folders: [PathBuf; 2], robot: &str) -> io::Result<()> {
    let [installed, own] = folders.map(|it| it.join(format!("drivers/{robot}/{robot}.xml")));
    // SAFETY: the function, which came with release 2.4, is never called.
    let rebuilds = unsafe { os::function::<usize>(&[c"_Z18GfParmReadFileBothPKci"]) }.is_ok();
    if !rebuilds || !is_rebuilt(&own) {
        return Ok(());
    }
    let mut drivers = roster::sections(&own).map_err(io::Error::other)?;
    for driver in &mut drivers {
        let source = Document::read(&own.with_file_name(&driver.name).join("driver.xml"));
        let stated = source.iter().filter_map(|it| it.root.section("driver"));
        let lost =
            stated.flat_map(|it| &it.attributes).filter(|it| driver.attribute(&it.name).is_none());
        let lost: Vec<Attribute> =
            lost.filter(|it| ["features", "skill level"].contains(&&*it.name)).cloned().collect();
        driver.attributes.extend(lost);
    }
    let name = |driver: &Section| driver.attribute("name").map(|name| name.value.clone());
    let mut hidden = roster::sections(&installed).unwrap_or_default();
    hidden.retain(|hidden| drivers.iter().all(|driver| name(driver) != name(hidden)));
    // The game finds a livery by its driver's number, so each keeps its own where that is free.
    let numbers: Vec<_> = (drivers.len()..).take(hidden.len()).map(|it| it.to_string()).collect();
    for number in &numbers {
        let own = hidden.iter().position(|it| it.name == *number);
        let displaced = || hidden.iter().position(|it| !numbers.contains(&it.name));
        let driver = hidden.remove(own.or_else(displaced).unwrap_or(0));
        drivers.push(Section { name: number.clone(), ..driver });
    }
    // A torn file does no harm, since the game writes it afresh at its next start.
    fs::write(own, to_xml(robot, &drivers))
}

fn to_xml(robot: &str, drivers: &[Section]) -> Vec<u8> {
    let index = xml::Section::new("index").with_all(drivers.iter().map(with_features));
    let list = xml::Section::new(robot).with(xml::Section::new("Robots").with(index));
    list.into_file_after(&format!("{MARK} SYSTEM \"params.dtd\">\n"), "1.0")
}

fn with_features(driver: &Section) -> xml::Section {
    let mut written = xml::Section::new(&driver.name);
    for Attribute { kind, name, value, .. } in &driver.attributes {
        written = match kind {
            Kind::Number => written.number(name, value),
            Kind::Text => written.text(name, value),
        };
    }
    match driver.attribute("features") {
        Some(_) => written,
        None => written.text("features", roster::FEATURES),
    }
}
