//! Tracks and cars as the user names them: built in, or in a file.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::car::Car;
use crate::params::nearest_name;
use crate::recording::Recorded;
use crate::track::Track;

include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

pub const DEFAULT_TRACK: &str = "g-track-1";
pub const DEFAULT_CAR: &str = "car1-trb1";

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

pub fn track(name_or_file: &str, _data: Option<&Path>) -> Result<Track> {
    find("track", TRACKS, name_or_file)
}

pub fn car(name_or_file: &str, _data: Option<&Path>) -> Result<Car> {
    find("car", CARS, name_or_file)
}

fn find<T: Recorded>(kind: &str, built_in: &[(&str, &[u8])], wanted: &str) -> Result<T> {
    let file = Path::new(wanted);
    if let Some((_, bytes)) = built_in.iter().find(|&&(name, _)| name == wanted) {
        return Ok(T::from_recording(bytes, file)?);
    }
    if !file.exists() {
        let names: Vec<&str> = built_in.iter().map(|&(name, _)| name).collect();
        let (hint, names) = (nearest_name(wanted, names.iter().copied()), names.join(", "));
        bail!("\"{wanted}\" is neither a file nor a built-in {kind}{hint}\nBuilt in: {names}");
    }
    let bytes = std::fs::read(file).with_context(|| wanted.to_owned())?;
    Ok(T::from_recording(&bytes, file)?)
}
