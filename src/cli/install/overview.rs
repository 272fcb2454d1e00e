//! How the field is set, in a few lines. It is read from the files that the game will read.

use std::path::PathBuf;

use super::drivers;
use super::site::{Site, tuning_folders};
use super::switches::{Statement, Switch};
use crate::MODULE;
use crate::car::Car;
use crate::driver::Tuning;
use crate::plugin::roster::{self, Slot};
use crate::race::Game;
use crate::tuning_files::{self, INSTALLED, Layer};

pub fn print(site: &Site) {
    let slots = roster::read(&site.data.join(format!("{MODULE}.xml"))).unwrap_or_default();
    let drivers: Vec<_> = slots.iter().zip(tunings(site, &slots)).collect();
    for group in drivers.chunk_by(|a, b| a.0.car == b.0.car) {
        note("field", describe(group));
    }
    let folders = tuning_folders(site.installed);
    for switch in [Switch::Match, Switch::Telemetry] {
        print_switch(switch, &folders);
    }
}

/// One line of what `install` and `doctor` say of a game.
pub fn note(topic: &str, text: impl std::fmt::Display) {
    println!("  {topic:<11}{text}");
}

/// Of drivers in one car.
fn describe(group: &[(&Slot, Tuning)]) -> String {
    let (first, last) = (group[0].0, group[group.len() - 1].0);
    let names = match group.len() {
        1 => format!("{:?}", first.name),
        2 => format!("{:?} and {:?}", first.name, last.name),
        _ => format!("{:?} to {:?}", first.name, last.name),
    };
    let per_cents = || group.iter().map(|(_, it)| (1e3 * it.driver.slower).round() / 10.0);
    let (least, most) =
        (per_cents().fold(f32::INFINITY, f32::min), per_cents().fold(0.0, f32::max));
    let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
    let has_other_key =
        group.iter().any(|(_, it)| it.driver.pace < 1.0 || it.driver.lap_time > 0.0);
    let basis =
        if has_other_key { "the pace or lap time that your files set" } else { "our best lap" };
    format!("{names} in {}, {range} % slower than {basis}", first.car.escape_debug())
}

/// Each driver's, on a track that has no file of its own.
fn tunings(site: &Site, slots: &[Slot]) -> Vec<Tuning> {
    let (folders, known) = (tuning_folders(site.installed), site.known_drivers());
    // Only the section `Driver` is of interest, which needs no figures.
    let car = Car { name: String::new(), numbers: [].into(), texts: [].into() };
    let tuning = |slot: &Slot| {
        let mut layers = tuning_files::layers(&folders, &slot.car, "", &slot.index.to_string());
        if site.installed.game == Game::SpeedDreams {
            // The game renumbers the drivers in the user's folder, so those go by their names.
            let users = &folders[folders.len() - 1];
            layers.retain(|layer| {
                !(layer.is_slot && folders.len() > 1 && layer.file.starts_with(users))
            });
            let file =
                drivers::folder_of(&known, users, &slot.name).map(|it| it.join("default.xml"));
            layers.extend(file.filter(|it| it.exists()).map(|file| Layer { file, is_slot: true }));
        }
        tuning_files::load(&layers, &car).0
    };
    slots.iter().map(tuning).collect()
}

/// Its value, and every file of the user's that says otherwise.
fn print_switch(switch: Switch, folders: &[PathBuf]) {
    let mut general = switch.for_all(folders);
    let ruling = general.pop();
    let value = ruling.as_ref().map_or(switch.off(), |it| &it.value);
    let source = match &ruling {
        Some(Statement { file, .. }) if !file.ends_with(INSTALLED) => {
            format!(", as {} says", file.display())
        }
        Some(_) => format!(", as `{MODULE} install --{}` has set", switch.key()),
        None => format!("; `{MODULE} install --{}` changes that", switch.key()),
    };
    note(switch.key(), format!("{value}{source}"));
    let differs = |it: &&Statement| !it.value.eq_ignore_ascii_case(value);
    for Statement { file, value } in general.iter().filter(differs) {
        note("", format!("That overrules {}, which says {value}", file.display()));
    }
    for Statement { file, value } in switch.for_some(folders).iter().filter(differs) {
        note("", format!("But it is {value} wherever {} applies", file.display()));
    }
}
