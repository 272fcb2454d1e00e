//! Tracks and cars as a user names them: built in, in a file, or in an installed game.

pub mod builtin;
pub mod import;
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub mod installation;
mod lookup;
#[cfg(feature = "cli")]
mod origin;

#[cfg(feature = "cli")]
pub use lookup::is_recording;
pub use lookup::{car, track};
#[cfg(feature = "cli")]
pub use origin::game_of;
