//! The robot inside a game: entry points, layout tables, and copying between the game's memory
//! and the driver's plain values. All of the crate's `unsafe` code is here.

#[rustfmt::skip]
mod bindings;
mod callbacks;
mod entry;
mod errand;
mod game;
mod guard;
mod handle;
pub mod job;
mod memory;
mod race;
mod release;
pub mod roster;
pub mod script;
mod seat;
mod settings;
mod staging;
mod steward;
pub mod stopwatch;
mod survey;
mod track;
mod watch;

pub use bindings::TORCS_SLOTS;
pub use game::Game;

/// The robot's name, which the games also require of its folder, library and entry point.
pub const MODULE: &str = "unstuck";
