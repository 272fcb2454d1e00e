//! Tracks and cars as a user names them: built in, in a file, or in an installed game.

pub mod builtin;
pub mod circuits;
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub mod contents;
pub mod import;
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub mod installation;
mod lookup;
mod origin;
#[cfg_attr(windows, expect(dead_code, reason = "Windows has no such packages"))]
pub mod packages;
mod places;
mod sources;

pub use lookup::{car, car_for_track, track_in};
#[cfg(feature = "cli")]
pub use lookup::{installed_file, is_recording, track};
pub use origin::game_of;
#[cfg(feature = "cli")]
pub use sources::Sources;
