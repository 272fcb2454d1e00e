//! A driver robot for TORCS and Speed Dreams.
//!
//! The crate is three things: the library that the games load, the `unstuck` program, and a small
//! interface for racing a driver of your own in the offline model. For that, implement [`Pilot`]
//! and enter it in a [`Race`]; `examples/own_driver.rs` shows how.

// Throughout, quantities are SI and angles are radians, unless a name says otherwise. In a car's
// frame x points forward and y to the left; angles grow anticlockwise; offsets across the road are
// positive to the left.

// The robot alone uses only part of what the program does.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module imports only from those above it.
mod geometry;

mod params;
mod recording;

mod track;

mod car;

mod mishap;
mod physics;

mod driver;

mod telemetry;
mod tuning_files;

mod sim;

mod plugin;

#[cfg(test)]
mod fixtures;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
pub use cli::cli_main;

#[cfg(feature = "cli")]
mod api;
#[cfg(feature = "cli")]
pub use api::{Controls, Error, Finish, Pilot, Race, View};
