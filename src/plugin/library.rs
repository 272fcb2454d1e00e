//! What sets apart the libraries that a game may load: the players', the harness, and a robot of
//! someone's own. The defaults are those of the players'.

use std::ffi::{CStr, c_int, c_void};
use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use super::hooks::Hooks;
use super::occupant::{Occupant, Ours, Terms};
use super::{Game, MODULE};
use crate::telemetry::Destination;

pub trait Library: Sync {
    /// The games also require it of the robot's folder, library, list of drivers and entry point.
    fn name(&self) -> &'static str {
        MODULE
    }

    fn description(&self) -> &'static CStr {
        c"The robot that never stays stuck"
    }

    /// The section of the tuning files that is not for our driver.
    fn own_section(&self) -> Option<&'static str> {
        None
    }

    fn hire(&self, terms: Terms) -> Result<Box<dyn Occupant>, String> {
        Ok(Box::new(Ours::new(terms)?))
    }

    /// Where the program wants telemetry, if it has started the game.
    fn telemetry(&self) -> Option<Destination> {
        None
    }

    /// What the drivers' form and mistakes come from. In a player's game each race has new ones.
    fn seed(&self) -> u64 {
        RandomState::new().hash_one(SystemTime::now())
    }

    fn hooks(&self, _game: Game, _slot: i32) -> Option<Box<dyn Hooks>> {
        None
    }

    /// Fills the game's table of callbacks for a slot that is not to get a seat, and gives the status.
    ///
    /// # Safety
    /// `table` must be that table.
    unsafe fn divert(&self, _game: Game, _slot: c_int, _table: *mut c_void) -> Option<c_int> {
        None
    }
}
