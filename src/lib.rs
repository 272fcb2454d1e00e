//! A driver robot for TORCS and Speed Dreams.
//!
//! Quantities are SI and angles are radians, unless a name says otherwise. In a car's frame x
//! points forward and y to the left; angles grow anticlockwise; offsets across the road are
//! positive to the left.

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
