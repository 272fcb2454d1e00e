//! The robot inside a player's game: entry points, layout tables, and copying between the game's
//! memory and the driver's plain values. Only this and `harness` have `unsafe` code.

#[rustfmt::skip]
#[allow(dead_code, reason = "the robot and the harness each use their own part")]
pub mod bindings;
mod callbacks;
pub mod entry;
mod game;
pub mod guard;
#[cfg(feature = "sim")]
pub mod guest;
mod handle;
pub mod hooks;
pub mod library;
pub mod memory;
mod occupant;
mod onlooker;
pub mod os;
mod paces;
pub mod race;
pub mod rebuilt_list;
pub mod release;
mod rival;
pub mod roster;
mod seat;
mod settings;
pub mod survey;
pub mod table;
pub mod track;

pub(crate) use crate::MODULE;
pub use crate::race::Game;
