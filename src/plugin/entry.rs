//! The symbols that the games look for. Each returns 0 for success.
//!
//! TORCS calls its entry once for each car of a race, between the other cars' callbacks, so an
//! entry must leave the seats alone: a seat is made afresh when the game connects to its slot.

use std::ffi::{CString, c_int};
use std::sync::Mutex;

use super::bindings::{Greeting, GreetingReply, ModuleEntry, TORCS_SLOTS};
use super::guard::{guard, lock};
use super::handle::c_text;
use super::{Game, callbacks, roster};

const DESCRIPTION: &std::ffi::CStr = c"The robot that never stays stuck";

/// The drivers announced to Speed Dreams, which borrows their names until it has copied them.
static ANNOUNCED: Mutex<Vec<(c_int, CString)>> = Mutex::new(Vec::new());

fn status(work: impl FnOnce() -> Option<()>) -> c_int {
    guard(work).flatten().map_or(-1, |()| 0)
}

/// TORCS's entry.
///
/// # Safety
/// `entries` must be null or point to ten zeroed entries.
#[unsafe(no_mangle)]
unsafe extern "C" fn unstuck(entries: *mut [ModuleEntry; TORCS_SLOTS as usize]) -> c_int {
    status(|| {
        // SAFETY: as the caller promises.
        let entries = unsafe { entries.as_mut() }?;
        for (entry, slot) in entries.iter_mut().zip(roster::current(Game::Torcs)) {
            // SAFETY: both are C strings. TORCS frees the copies.
            unsafe {
                entry.name = libc::strdup(c_text(&slot.name).as_ptr());
                entry.description = libc::strdup(DESCRIPTION.as_ptr());
            }
            entry.connect = Some(callbacks::connect_to_torcs);
            entry.slot = slot.index;
        }
        Some(())
    })
}

#[unsafe(export_name = "unstuckShut")]
extern "C" fn shut() -> c_int {
    status(|| {
        callbacks::clear_seats();
        Some(())
    })
}

/// Tells Speed Dreams how many drivers there are.
///
/// # Safety
/// `reply` must be null or writable.
#[unsafe(export_name = "moduleWelcome")]
unsafe extern "C" fn welcome(_: *const Greeting, reply: *mut GreetingReply) -> c_int {
    status(|| {
        // SAFETY: as the caller promises.
        let reply = unsafe { reply.as_mut() }?;
        let slots = roster::current(Game::SpeedDreams);
        reply.entries = slots.len() as u32;
        *lock(&ANNOUNCED) = slots.iter().map(|slot| (slot.index, c_text(&slot.name))).collect();
        Some(())
    })
}

/// Names the drivers to Speed Dreams.
///
/// # Safety
/// `entries` must be null or point to as many zeroed entries as `moduleWelcome` asked for.
#[unsafe(export_name = "moduleInitialize")]
unsafe extern "C" fn initialize(entries: *mut ModuleEntry) -> c_int {
    status(|| {
        for (index, (slot, name)) in lock(&ANNOUNCED).iter().enumerate() {
            // SAFETY: as the caller promises.
            let entry = unsafe { std::ptr::NonNull::new(entries)?.add(index).as_mut() };
            entry.name = name.as_ptr().cast_mut();
            entry.description = DESCRIPTION.as_ptr().cast_mut();
            entry.connect = Some(callbacks::connect_to_speed_dreams);
            entry.slot = *slot;
        }
        Some(())
    })
}

#[unsafe(export_name = "moduleTerminate")]
extern "C" fn terminate() -> c_int {
    *lock(&ANNOUNCED) = Vec::new();
    shut()
}
