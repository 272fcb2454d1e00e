//! The changes that install or remove the robot, which spare whatever the user has edited.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::change::{self, Change, Content};
use super::drivers::Driver;
use super::manifest::{Item, Manifest};
use super::renumbering;
use super::site::{Site, tuning_folders};
use super::switches::Switches;
use crate::cli::pace::Spread;
use crate::cli::robot::Entry;
use crate::plugin::rebuilt_list::is_rebuilt;
use crate::plugin::roster;
use crate::race::Game;

/// What the options of `install` ask for. Whatever they leave out stays as it was.
pub struct Wishes {
    /// The car of a whole field.
    pub field: Option<String>,
    /// The paces of each field.
    pub spread: Option<Spread>,
    /// The cars of two drivers each.
    pub pairs: Vec<String>,
    pub switches: Switches,
}

/// Cars that this game lacks are passed over.
pub fn installation(site: &Site, wishes: &Wishes) -> Result<Vec<Change>> {
    let (game, installed_cars) = (site.installed.game, site.installed.cars());
    let (mut manifest, known) = (Manifest::read(site)?, site.known_drivers());
    let field = wishes.field.as_ref().filter(|car| installed_cars.contains(car));
    if let Some(car) = field {
        manifest.line_up.add_field(game, car);
    }
    for car in
        wishes.pairs.iter().filter(|car| game == Game::SpeedDreams && installed_cars.contains(car))
    {
        manifest.line_up.add_pair(game, car);
    }
    manifest.line_up.spread = wishes.spread.or(manifest.line_up.spread);
    manifest.switches.update(&wishes.switches, &tuning_folders(site.installed));
    let mut entries = match site.guest {
        Some(guest) => guest.entries(game),
        None => manifest.line_up.entries(game),
    };
    if game == Game::Torcs && manifest.line_up.car.is_none() {
        keep_cars(site, &mut entries);
    }
    // A list with the user's edits would keep a new field from the game.
    let list = site.data.join(format!("{}.xml", site.robot()));
    let must_be_ours =
        |path: &Path| path == site.switches_file() || (field.is_some() && path == list);
    let (mut old, mut changes) = (by_path(std::mem::take(&mut manifest.items), &known), Vec::new());
    for (place, content) in site.contents(&entries, &known, &manifest.switches)? {
        let path = place.path().to_owned();
        let (item, before) = (Item::new(place, &content), old.remove(&path));
        // A file that was there before the first installation is not ours to remove later.
        let is_ours = before.is_some() || path.symlink_metadata().is_err();
        let is_edited = path.exists()
            && !before.as_ref().is_some_and(|it| it.is_intact(&path))
            && !is_nobodys_work(site, &path);
        if item.is_intact(&path) {
            manifest.items.extend(is_ours.then_some(item));
        } else if is_edited && !must_be_ours(&path) {
            changes.push(Change::Keep(path));
            manifest.items.extend(before);
        } else {
            if is_edited {
                changes.push(change::set_aside(path.clone(), "it had your edits".to_owned()));
            }
            changes.push(Change::Write(path, content));
            manifest.items.push(item);
        }
    }
    changes.extend(old.into_iter().filter_map(|(path, item)| remove(site, path, &item)));
    manifest.folders.extend(change::missing_folders(&changes));
    changes.push(manifest.write(site)?);
    if site.user_drivers().is_some() {
        changes.extend(renumbering::repairs(site.installed, site.robot(), &changes));
    }
    Ok(changes)
}

/// Earlier releases gave each driver another car, with which players have saved races and championships.
fn keep_cars(site: &Site, entries: &mut [Entry]) {
    let listed = roster::read(&site.data.join(format!("{}.xml", site.robot()))).unwrap_or_default();
    for (entry, slot) in entries.iter_mut().zip(listed).filter(|(it, slot)| it.name == slot.name) {
        entry.car = slot.car;
    }
}

pub fn new_layout(site: &Site, table: &str) -> Result<Vec<Change>> {
    let (mut manifest, place) = (Manifest::read(site)?, site.layout_place());
    let (path, content) = (place.path().to_owned(), Content::text(table.to_owned()));
    manifest.items.retain(|item| item.place.path() != path);
    manifest.items.push(Item::new(place, &content));
    Ok(vec![Change::Write(path, content), manifest.write(site)?])
}

pub fn removal(site: &Site) -> Result<Vec<Change>> {
    let (Manifest { mut items, mut folders, .. }, known) =
        (Manifest::read(site)?, site.known_drivers());
    let bequest = site.co_tenant().map(|heir| bequeath(site, heir, &mut items, &folders));
    let items = by_path(items, &known);
    let renumbered = items.iter().filter(|(_, item)| item.place.is_a_drivers());
    folders.extend(renumbered.filter_map(|(path, _)| path.parent().map(Path::to_owned)));
    let mut made = made_by_the_game(site, &known);
    made.retain(|file| file.exists() && !items.contains_key(file));
    folders.extend(made.iter().filter_map(|file| file.parent().map(Path::to_owned)));
    let mut changes: Vec<_> =
        items.into_iter().filter_map(|(path, item)| remove(site, path, &item)).collect();
    changes.extend(made.into_iter().map(Change::Remove));
    changes.extend(renumbering::clearances(site.installed, &changes));
    changes.extend(bequest.transpose()?);
    changes.extend(Some(Manifest::path(site)).filter(|it| it.exists()).map(Change::Remove));
    changes.extend(folders.into_iter().rev().map(Change::RemoveIfEmpty));
    Ok(changes)
}

/// Moves the launcher and the links to the manifest of a robot that stays, and still needs them.
fn bequeath(
    site: &Site,
    heir: PathBuf,
    items: &mut Vec<Item>,
    folders: &BTreeSet<PathBuf>,
) -> Result<Change> {
    let own = [site.library().with_file_name(""), site.data.clone()];
    let is_shared = |path: &Path| own.iter().all(|folder| !path.starts_with(folder));
    let mut manifest = Manifest::read_file(&heir)?;
    let shared = items.extract_if(.., |it| !it.place.is_a_drivers() && is_shared(it.place.path()));
    manifest.items.extend(shared);
    manifest.folders.extend(folders.iter().filter(|folder| is_shared(folder)).cloned());
    manifest.write_file(heir)
}

pub fn unedited_files(site: &Site) -> Vec<PathBuf> {
    let items = by_path(Manifest::read(site).unwrap_or_default().items, &site.known_drivers());
    items.into_iter().filter(|(path, item)| item.is_intact(path)).map(|(path, _)| path).collect()
}

/// The items by where they lie now.
fn by_path(items: Vec<Item>, known: &[Driver]) -> BTreeMap<PathBuf, Item> {
    items.into_iter().filter_map(|item| Some((item.place.locate(known)?, item))).collect()
}

fn remove(site: &Site, path: PathBuf, item: &Item) -> Option<Change> {
    path.symlink_metadata().ok()?;
    let may_go = item.is_intact(&path) || is_nobodys_work(site, &path);
    Some(if may_go { Change::Remove(path) } else { Change::Keep(path) })
}

/// Whether a file that differs from ours can have no edits in it.
fn is_nobodys_work(site: &Site, path: &Path) -> bool {
    [site.library().as_path(), site.layout_place().path()].contains(&path)
        || (users_list(site).is_some_and(|list| list == path) && is_rebuilt(path))
}

fn users_list(site: &Site) -> Option<PathBuf> {
    Some(site.user_drivers()?.join(format!("{0}/{0}.xml", site.robot())))
}

/// The drivers that Speed Dreams has made up for our robot, and its list of them.
fn made_by_the_game(site: &Site, known: &[Driver]) -> BTreeSet<PathBuf> {
    let is_for_us =
        |driver: &&Driver| driver.folder.parent().is_some_and(|it| it.ends_with(site.robot()));
    let made_up = known.iter().filter(is_for_us).filter(|driver| driver.is_made_up);
    let files =
        made_up.flat_map(|driver| ["driver.xml", "skill.xml"].map(|it| driver.folder.join(it)));
    files.chain(users_list(site).filter(|list| is_rebuilt(list))).collect()
}
