//! A driver robot for TORCS and Speed Dreams.
//!
//! The crate is three things: the library that the games load, the `unstuck` program, and a small
//! interface for a driver of your own. For that, implement [`Pilot`], and wrap it in [`NeverStuck`] if
//! you like. Enter it in a [`Race`] in the offline model, or make it a robot for the games with
//! `robot!`; `examples/own_robot/` shows both. Or step a race yourself, as a learner or a search does,
//! in a [`Session`].

// Throughout, quantities are SI and angles are radians, unless a name says otherwise. In a car's
// frame x points forward and y to the left; angles grow anticlockwise; offsets across the road are
// positive to the left.

/// The robot's name, which the games also require of its folder, library and entry point.
const MODULE: &str = "unstuck";

// Each module imports only from those above it.
mod geometry;

mod input;

mod params;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program reads and writes"))]
mod recording;
#[cfg(feature = "sim")]
mod table;

mod track;

mod car;

#[cfg(any(feature = "harness", feature = "sim"))]
#[cfg_attr(not(feature = "harness"), expect(dead_code, reason = "only a game needs staging"))]
mod mishap;
mod physics;

mod race;

#[cfg_attr(
    all(feature = "sim", not(feature = "harness")),
    allow(dead_code, reason = "some of it serves only a game")
)]
mod driver;

#[cfg(any(feature = "harness", feature = "robot", not(feature = "sim")))]
mod telemetry;
mod tuning_files;

#[cfg(feature = "sim")]
mod pilot;

#[cfg(feature = "sim")]
mod sim;

#[cfg(feature = "sim")]
mod sight;

#[cfg(feature = "sim")]
mod scr;

#[cfg(any(feature = "harness", feature = "robot", not(feature = "sim")))]
mod plugin;

/// For the macros alone. Any release may change it.
#[cfg(any(feature = "harness", feature = "robot", not(feature = "sim")))]
#[doc(hidden)]
pub mod __export {
    pub use crate::plugin::entry::{name_to_speed_dreams, name_to_torcs, shut, welcome};
    #[cfg(feature = "sim")]
    pub use crate::plugin::guest::{Guest, label::Label};
}

#[cfg(feature = "harness")]
mod harness;

#[cfg(feature = "sim")]
mod catalogue;

#[cfg(test)]
mod fixtures;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
pub use cli::cli_main;
#[cfg(feature = "fuzz")]
pub use cli::fuzz::fuzz;

#[cfg(feature = "sim")]
mod api;
#[cfg(feature = "sim")]
#[doc(hidden)]
pub use api::unstable;
#[cfg(feature = "sim")]
pub use api::{Error, Finish, Race, Sensors, Session, Settings, Start};
#[cfg(feature = "sim")]
pub use pilot::{
    Briefing, Controls, NeverStuck, Opponent, Penalty, Pilot, Pits, RacingLine, Service, View,
};
