//! The harness as the games load it.

use std::ffi::{c_int, c_void};

use super::hooks::JobHooks;
use super::job::Job;
use super::relay;
use crate::plugin::Game;
use crate::plugin::entry::Exported;
use crate::plugin::hooks::Hooks;
use crate::plugin::library::Library;
use crate::telemetry::Destination;

struct Harness;

crate::__export_entries!("unstuck", Exported(&Harness));

impl Library for Harness {
    fn telemetry(&self) -> Option<Destination> {
        Some(Job::current()?.telemetry)
    }

    fn seed(&self) -> u64 {
        Job::current().map_or(0, |job| job.seed)
    }

    fn hooks(&self, game: Game, slot: i32) -> Option<Box<dyn Hooks>> {
        Some(Box::new(JobHooks::new(Job::current()?, game, slot)))
    }

    unsafe fn divert(&self, game: Game, slot: c_int, table: *mut c_void) -> Option<c_int> {
        let job = Job::current().filter(|_| game == Game::SpeedDreams)?;
        let guest = job.guest.clone().filter(|guest| slot >= guest.first_slot)?;
        // SAFETY: the caller vouches for the table, and the program for the guest.
        Some(unsafe { relay::connect(job, &guest, slot, table) }.map_or(-1, |()| 0))
    }
}
