//! Runs the real games without a display. Each race has a scratch folder of its own, so races
//! can run side by side, need no root, and never touch the user's settings.
//!
//! Find an [`Installation`], describe a [`Race`], and call [`Installation::race`].

mod cars;
mod choice;
mod cockpit;
mod outcome;
mod race;
mod run;
mod scratch;
mod speed_dreams;
mod torcs;
mod tracks;
mod watchdog;
mod wire;

pub use crate::race::Rain;
pub use choice::Choice;
pub use cockpit::Cockpit;
pub use race::{Entrant, Length, Race};

pub use crate::catalogue::installation::{Installation, expand_all};
