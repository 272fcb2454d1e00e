//! The symbols that the games look for. Each returns 0 for success.
//!
//! TORCS calls its entry once for each car of a race, between the other cars' callbacks, so an
//! entry must leave the seats alone: a seat is made afresh when the game connects to its slot.

use std::ffi::{CString, c_int, c_void};
use std::sync::Mutex;

use super::bindings::{Greeting, GreetingReply, ModuleEntry, TORCS_SLOTS};
use super::guard::{guard, lock};
use super::handle::c_text;
use super::hooks::Hooks;
use super::{Game, callbacks, os, rebuilt_list, roster};

const DESCRIPTION: &std::ffi::CStr = c"The robot that never stays stuck";

/// The drivers announced to Speed Dreams, which borrows their names until it has copied them.
static ANNOUNCED: Mutex<Vec<(c_int, CString)>> = Mutex::new(Vec::new());

/// One of the crate's two libraries.
pub trait Library {
    fn hooks(game: Game, slot: i32) -> Option<Box<dyn Hooks>>;
}

/// Exports the two entries that make a build this [`Library`].
macro_rules! export {
    ($library:ty) => {
        const _: () = {
            use std::ffi::c_int;

            use $crate::plugin::bindings::ModuleEntry;
            use $crate::plugin::entry::{name_to_speed_dreams, name_to_torcs};

            #[unsafe(export_name = "unstuck")]
            unsafe extern "C" fn torcs(entries: *mut ModuleEntry) -> c_int {
                // SAFETY: TORCS passes ten zeroed entries.
                unsafe { name_to_torcs::<$library>(entries.cast()) }
            }

            #[unsafe(export_name = "moduleInitialize")]
            unsafe extern "C" fn speed_dreams(entries: *mut ModuleEntry) -> c_int {
                // SAFETY: Speed Dreams passes as many as `moduleWelcome` asked for.
                unsafe { name_to_speed_dreams::<$library>(entries) }
            }
        };
    };
}
#[cfg(feature = "harness")]
pub(crate) use export;

/// The library that players get.
#[cfg(not(feature = "harness"))]
mod player {
    use super::{Game, Hooks, Library};

    struct Robot;

    impl Library for Robot {
        fn hooks(_: Game, _: i32) -> Option<Box<dyn Hooks>> {
            None
        }
    }

    export!(Robot);
}

unsafe extern "C" fn connect_to_torcs<L: Library>(slot: c_int, table: *mut c_void) -> c_int {
    // SAFETY: TORCS passes its table.
    unsafe { callbacks::connect(Game::Torcs, L::hooks, slot, table) }
}

unsafe extern "C" fn connect_to_speed_dreams<L: Library>(slot: c_int, table: *mut c_void) -> c_int {
    // SAFETY: Speed Dreams passes its table.
    unsafe { callbacks::connect(Game::SpeedDreams, L::hooks, slot, table) }
}

fn status(work: impl FnOnce() -> Option<()>) -> c_int {
    guard(work).flatten().map_or(-1, |()| 0)
}

/// Names the drivers to TORCS.
///
/// # Safety
/// `entries` must be null or point to ten zeroed entries.
pub unsafe fn name_to_torcs<L: Library>(
    entries: *mut [ModuleEntry; TORCS_SLOTS as usize],
) -> c_int {
    status(|| {
        // SAFETY: as the caller promises.
        let entries = unsafe { entries.as_mut() }?;
        for (entry, slot) in entries.iter_mut().zip(roster::current(Game::Torcs)) {
            entry.name = os::copy_for_torcs(&c_text(&slot.name))?;
            entry.description = os::copy_for_torcs(DESCRIPTION)?;
            entry.connect = Some(connect_to_torcs::<L>);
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

        if let Err(error) = rebuilt_list::complete(Game::SpeedDreams.folders()) {
            log::warn!("races will have no timed sessions or penalties: {error}");
        }
        let mut slots = roster::current(Game::SpeedDreams);
        // The game shuffles the user's drivers at each start, and shows them in this order.
        slots.sort_by_key(roster::rank);
        reply.entries = slots.len() as u32;
        *lock(&ANNOUNCED) = slots.iter().map(|slot| (slot.index, c_text(&slot.name))).collect();
        Some(())
    })
}

/// Names the drivers to Speed Dreams.
///
/// # Safety
/// `entries` must be null or point to as many zeroed entries as `moduleWelcome` asked for.
pub unsafe fn name_to_speed_dreams<L: Library>(entries: *mut ModuleEntry) -> c_int {
    status(|| {
        for (index, (slot, name)) in lock(&ANNOUNCED).iter().enumerate() {
            // SAFETY: as the caller promises.
            let entry = unsafe { std::ptr::NonNull::new(entries)?.add(index).as_mut() };
            entry.name = name.as_ptr().cast_mut();
            entry.description = DESCRIPTION.as_ptr().cast_mut();
            entry.connect = Some(connect_to_speed_dreams::<L>);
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
