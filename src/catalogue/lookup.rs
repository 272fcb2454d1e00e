//! From a name or a path to a track or a car.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::builtin::{CARS, SPEED_DREAMS_CARS, SPEED_DREAMS_TRACKS, TRACKS};
use super::import::{GameFile, with_warnings};
use crate::car::Car;
use crate::input;
use crate::params::nearest_name;
use crate::recording::{self, Recorded};
use crate::track::Track;

/// `data` is a game's data folder, for an XML file that lies outside one.
pub fn track(name_or_file: &str, data: Option<&Path>) -> Result<Track> {
    find("track", &[TRACKS, SPEED_DREAMS_TRACKS].concat(), name_or_file, |file| {
        let file = GameFile::read(file, data)?;
        Ok(with_warnings(|inspector| file.track(inspector))?.track)
    })
}

pub fn car(name_or_file: &str, data: Option<&Path>) -> Result<Car> {
    find("car", &[CARS, SPEED_DREAMS_CARS].concat(), name_or_file, |file| {
        let file = GameFile::read(file, data)?;
        with_warnings(|inspector| file.car(inspector))
    })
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
    let bytes =
        input::read(file, recording::MOST_BYTES as usize).with_context(|| wanted.to_owned())?;
    Ok(T::from_recording(&bytes, file)?)
}

/// Any other file is taken for XML.
pub fn is_recording(file: &str) -> bool {
    file.ends_with(".gz") || file.ends_with(".json")
}
