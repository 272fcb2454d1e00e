//! From a name or a path to a track or a car: a file if there is one, else a built-in one, else one
//! that is installed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::builtin::{CARS, SPEED_DREAMS_CARS, SPEED_DREAMS_TRACKS, TRACKS};
use super::circuits;
use super::contents::{self, Item};
use super::import::{GameFile, with_warnings};
use super::sources::{Sources, USUAL};
use crate::car::Car;
use crate::input;
use crate::params::Inspector;
use crate::race::Game;
use crate::recording::{self, Recorded};
use crate::track::Track;
use crate::track::circuit::Remedies;

/// An XML file whose ends do not meet is refused.
pub fn track(name_or_file: &str, sources: Option<&Sources>) -> Result<Track> {
    if circuits::is_circuit(name_or_file) {
        return circuits::with_warnings(name_or_file, Remedies::default());
    }
    let sources = sources.unwrap_or(&USUAL);
    let installed = || contents::tracks_in(&sources.roots());
    find("track", &[TRACKS, SPEED_DREAMS_TRACKS].concat(), installed, name_or_file, |file| {
        let is_own = file == Path::new(name_or_file);
        let file = GameFile::read(file, sources)?;
        with_warnings(is_own, |inspector| file.circuit(inspector))
    })
}

/// The same, but a name means the game's own edition of the track where it has one.
pub fn track_in(game: Game, name_or_file: &str, sources: Option<&Sources>) -> Result<Track> {
    let edition = (game == Game::SpeedDreams)
        .then(|| speed_dreams_edition(name_or_file, sources.unwrap_or(&USUAL)));
    edition.transpose()?.flatten().map_or_else(|| track(name_or_file, sources), Ok)
}

/// Speed Dreams' own edition of a built-in track of TORCS, if it has one of that name installed.
fn speed_dreams_edition(name: &str, sources: &Sources) -> Result<Option<Track>> {
    if TRACKS.iter().all(|&(it, _)| it != name) || Path::new(name).is_file() {
        return Ok(None);
    }
    let mut games = sources.games();
    games.retain(|it| it.game == Game::SpeedDreams);
    let found = games.iter().find_map(|it| Some((it, it.track(name).ok()?)));
    let Some((installed, Item { file, .. })) = found else { return Ok(None) };
    let file = GameFile::read_with(&file, vec![installed.data.clone()])?;
    with_warnings(false, |inspector| file.circuit(inspector)).map(Some)
}

pub fn car(name_or_file: &str, sources: Option<&Sources>) -> Result<Car> {
    let sources = sources.unwrap_or(&USUAL);
    sources.check()?;
    let installed = || contents::cars_in(&sources.roots());
    find("car", &[CARS, SPEED_DREAMS_CARS].concat(), installed, name_or_file, |file| {
        let by_name = file != Path::new(name_or_file);
        // Speed Dreams reads some cars from another file, which depends on the kind of track.
        let for_roads = file.with_file_name(format!("{name_or_file}-road.xml"));
        let is_replaced = by_name && name_or_file.starts_with("mpa1") && for_roads.is_file();
        let file = GameFile::read(if is_replaced { &for_roads } else { file }, sources)?;
        let car = with_warnings(!by_name, |inspector| file.car(inspector))?;
        Ok(if by_name { Car { name: name_or_file.to_owned(), ..car } } else { car })
    })
}

/// The car that was found by a name, as Speed Dreams has it on a track. It reads an `mpa1` car from
/// `NAME-long.xml` or `NAME-short.xml` where that is the track's subcategory.
pub fn car_for_track(car: &Car, name: &str, track: &str, sources: Option<&Sources>) -> Result<Car> {
    let sources = sources.unwrap_or(&USUAL);
    let edition = || {
        let own = Some(PathBuf::from(track)).filter(|file| file.is_file() && !is_recording(track));
        let track =
            GameFile::read(&own.or_else(|| installed_file(track, sources).ok())?, sources).ok()?;
        let inspector = Inspector::default();
        let kind = inspector.fields(&track.document.root).child("Header").text("subcategory");
        let kind = kind.filter(|kind| ["long", "short"].contains(kind))?;
        let file = installed_file(name, sources).ok()?.with_file_name(format!("{name}-{kind}.xml"));
        file.is_file().then_some(file)
    };
    let is_special = name.starts_with("mpa1") && !Path::new(name).is_file();
    let Some(file) = is_special.then(edition).flatten() else { return Ok(car.clone()) };
    let file = GameFile::read(&file, sources)?;
    Ok(Car { name: name.to_owned(), ..with_warnings(false, |inspector| file.car(inspector))? })
}

/// The XML file of the installed track or car of that name.
pub fn installed_file(name: &str, sources: &Sources) -> Result<PathBuf> {
    let roots = sources.roots();
    let all = [contents::tracks_in(&roots), contents::cars_in(&roots)].concat();
    all.iter().find(|item| item.name == name).map(|item| item.file.clone()).with_context(|| {
        let hint = contents::suggest(name, all.iter().map(|item| item.name.as_str()));
        format!("it is neither a file nor an installed track or car{hint}")
    })
}

fn find<T: Recorded>(
    kind: &str,
    built_in: &[(&str, &[u8])],
    installed: impl FnOnce() -> Vec<Item>,
    wanted: &str,
    import: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    let file = Path::new(wanted);
    if file.exists() && !file.is_dir() {
        if !is_recording(wanted) {
            return import(file);
        }
        let bytes = input::read(file, recording::MOST_BYTES as usize);
        return Ok(T::from_recording(&bytes.with_context(|| wanted.to_owned())?, file)?);
    }
    if let Some((_, bytes)) = built_in.iter().find(|&&(name, _)| name == wanted) {
        return Ok(T::from_recording(bytes, file)?);
    }
    let installed = installed();
    if let Some(item) = installed.iter().find(|item| item.name == wanted) {
        return import(&item.file);
    }
    let names = built_in.iter().map(|&(name, _)| name);
    let hint = contents::suggest(wanted, names.chain(installed.iter().map(|it| it.name.as_str())));
    bail!("\"{wanted}\" is neither a file nor a built-in or installed {kind}{hint}")
}

/// Any other file is taken for XML.
pub fn is_recording(file: &str) -> bool {
    file.ends_with(".gz") || file.ends_with(".json")
}
