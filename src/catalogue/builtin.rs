//! The tracks and cars that the crate carries.

use std::path::Path;

use crate::car::Car;
use crate::race::Game;
use crate::recording::Recorded;

include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

pub const DEFAULT_TRACK: &str = "g-track-1";
#[cfg(feature = "cli")]
pub const DEFAULT_CAR: &str = "car1-trb1";

#[cfg(feature = "cli")]
pub fn track_names() -> impl Iterator<Item = &'static str> {
    TRACKS.iter().map(|&(name, _)| name)
}

/// The names as given, with `all` standing for every built-in track.
#[cfg(feature = "cli")]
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

/// The car for a race in which none is named.
pub fn default_car(game: Game) -> &'static str {
    match game {
        Game::Torcs => "car1-trb1",
        Game::SpeedDreams => "sc-cavallo-360",
    }
}
