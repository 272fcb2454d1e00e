//! Tracks and cars as the user names them: built in, or in a file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::import::{GameFile, with_warnings};
use crate::car::Car;
use crate::params::nearest_name;
use crate::recording::Recorded;
use crate::track::Track;

include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

pub const DEFAULT_TRACK: &str = "g-track-1";
pub const DEFAULT_CAR: &str = "car1-trb1";
/// More than a recording may hold, so that the reader sees what is too much.
const MOST_RECORDING_BYTES: u64 = 65 << 20;

pub fn track_names() -> impl Iterator<Item = &'static str> {
    TRACKS.iter().map(|&(name, _)| name)
}

/// The names as given, with `all` standing for every built-in track.
pub fn expand_all(names: &[String]) -> Vec<&str> {
    names
        .iter()
        .flat_map(|name| if name == "all" { track_names().collect() } else { vec![name.as_str()] })
        .collect()
}

/// Every built-in car.
pub fn cars() -> Vec<Car> {
    CARS.iter()
        .filter_map(|(name, bytes)| Car::from_recording(bytes, Path::new(name)).ok())
        .collect()
}

/// `data` is a game's data folder, for an XML file that lies outside one.
pub fn track(name_or_file: &str, data: Option<&Path>) -> Result<Track> {
    find("track", TRACKS, name_or_file, |file| {
        let file = GameFile::read(file, data)?;
        Ok(with_warnings(|inspector| file.track(inspector))?.track)
    })
}

pub fn car(name_or_file: &str, data: Option<&Path>) -> Result<Car> {
    find("car", CARS, name_or_file, |file| {
        let file = GameFile::read(file, data)?;
        with_warnings(|inspector| file.car(inspector))
    })
}

/// Any other file is taken for XML.
pub fn is_recording(file: &str) -> bool {
    file.ends_with(".gz") || file.ends_with(".json")
}

fn find<T: Recorded>(
    kind: &str,
    built_in: &[(&str, &[u8])],
    wanted: &str,
    import: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    let file = Path::new(wanted);
    if let Some((_, bytes)) = built_in.iter().find(|&&(name, _)| name == wanted) {
        return Ok(T::from_recording(bytes, file)?);
    }
    if !file.exists() {
        let names: Vec<&str> = built_in.iter().map(|&(name, _)| name).collect();
        let (hint, names) = (nearest_name(wanted, names.iter().copied()), names.join(", "));
        bail!("\"{wanted}\" is neither a file nor a built-in {kind}{hint}\nBuilt in: {names}");
    }
    if !is_recording(wanted) {
        return import(file);
    }
    let mut bytes = Vec::new();
    let read =
        File::open(file).and_then(|it| it.take(MOST_RECORDING_BYTES).read_to_end(&mut bytes));
    read.with_context(|| wanted.to_owned())?;
    Ok(T::from_recording(&bytes, file)?)
}
