//! The offline world: several cars on a track, under the game's race rules.

#[cfg(feature = "cli")]
mod filming;
mod grid;
mod pilot;
mod pit_lane;
mod race;
#[cfg(feature = "cli")]
pub mod scenes;
mod seat;
mod slipstream;
#[cfg(test)]
pub mod tests;
mod timing;
#[cfg(feature = "cli")]
pub mod trials;

pub use pilot::Pilot;
pub use pit_lane::PitRecord;
pub use race::{Entrant, Race};
pub use seat::Seat;
pub use timing::{Outcome, Timing};
