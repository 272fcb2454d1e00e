//! The symbols that the games look for. Each returns 0 for success.
//!
//! TORCS calls its entry once for each car of a race, between the other cars' callbacks, so an
//! entry must leave the seats alone: a seat is made afresh when the game connects to its slot.

use std::ffi::{CString, c_int, c_void};
use std::sync::{Mutex, OnceLock};

use super::bindings::{GreetingReply, ModuleEntry, TORCS_SLOTS};
use super::guard::{guard, lock};
use super::handle::c_text;
use super::library::Library;
use super::{Game, callbacks, os, rebuilt_list, roster};

/// The drivers announced to Speed Dreams, which borrows their names until it has copied them.
static ANNOUNCED: Mutex<Vec<(c_int, CString)>> = Mutex::new(Vec::new());
/// Each library has its own copy of this, as of all statics, and exports nothing but its entries.
static LOADED: OnceLock<&'static dyn Library> = OnceLock::new();

/// Carries a library through the macros, and keeps its trait out of the public interface.
#[derive(Clone, Copy)]
pub struct Exported(pub(crate) &'static dyn Library);

/// Exports the entries that make a build a robot of that name.
#[doc(hidden)]
#[macro_export]
macro_rules! __export_entries {
    ($name:literal, $library:expr) => {
        const _: () = {
            use ::std::ffi::{c_int, c_void};

            #[unsafe(export_name = $name)]
            unsafe extern "C" fn torcs(entries: *mut c_void) -> c_int {
                // SAFETY: TORCS passes ten zeroed entries.
                unsafe { $crate::__export::name_to_torcs($library, entries) }
            }

            #[unsafe(export_name = ::std::concat!($name, "Shut"))]
            extern "C" fn shut() -> c_int {
                $crate::__export::shut()
            }

            #[unsafe(export_name = "moduleWelcome")]
            unsafe extern "C" fn welcome(_: *const c_void, reply: *mut c_void) -> c_int {
                // SAFETY: Speed Dreams passes the place for a reply.
                unsafe { $crate::__export::welcome($library, reply) }
            }

            #[unsafe(export_name = "moduleInitialize")]
            unsafe extern "C" fn speed_dreams(entries: *mut c_void) -> c_int {
                // SAFETY: Speed Dreams passes as many as `moduleWelcome` asked for.
                unsafe { $crate::__export::name_to_speed_dreams($library, entries) }
            }

            #[unsafe(export_name = "moduleTerminate")]
            extern "C" fn terminate() -> c_int {
                $crate::__export::shut()
            }
        };
    };
}

/// The library that players get.
#[cfg(not(any(feature = "harness", feature = "robot")))]
mod player {
    struct Robot;

    impl super::Library for Robot {}

    crate::__export_entries!("unstuck", super::Exported(&Robot));
}

unsafe extern "C" fn connect_to_torcs(slot: c_int, table: *mut c_void) -> c_int {
    // SAFETY: TORCS passes its table.
    LOADED.get().map_or(-1, |&it| unsafe { callbacks::connect(Game::Torcs, it, slot, table) })
}

unsafe extern "C" fn connect_to_speed_dreams(slot: c_int, table: *mut c_void) -> c_int {
    // SAFETY: Speed Dreams passes its table.
    LOADED.get().map_or(-1, |&it| unsafe { callbacks::connect(Game::SpeedDreams, it, slot, table) })
}

fn status(work: impl FnOnce() -> Option<()>) -> c_int {
    guard(work).flatten().map_or(-1, |()| 0)
}

/// Names the drivers to TORCS.
///
/// # Safety
/// `entries` must be null or point to ten zeroed entries.
pub unsafe fn name_to_torcs(Exported(library): Exported, entries: *mut c_void) -> c_int {
    LOADED.get_or_init(|| library);
    status(|| {
        // SAFETY: as the caller promises.
        let entries = unsafe { entries.cast::<[ModuleEntry; TORCS_SLOTS as usize]>().as_mut() }?;
        for (entry, slot) in entries.iter_mut().zip(roster::current(Game::Torcs, library.name())) {
            entry.name = os::copy_for_torcs(&c_text(&slot.name))?;
            entry.description = os::copy_for_torcs(library.description())?;
            entry.connect = Some(connect_to_torcs);
            entry.slot = slot.index;
        }
        Some(())
    })
}

/// Tells Speed Dreams how many drivers there are.
///
/// # Safety
/// `reply` must be null or a writable reply.
pub unsafe fn welcome(Exported(library): Exported, reply: *mut c_void) -> c_int {
    status(|| {
        // SAFETY: as the caller promises.
        let reply = unsafe { reply.cast::<GreetingReply>().as_mut() }?;

        let robot = library.name();
        if let Err(error) = rebuilt_list::complete(Game::SpeedDreams.folders(), robot) {
            log::warn!("races will have no timed sessions or penalties: {error}");
        }
        let mut slots = roster::current(Game::SpeedDreams, robot);
        // The game shuffles the user's drivers at each start, and shows them in this order.
        slots.sort_by_key(|slot| roster::rank(slot, robot));
        reply.entries = slots.len() as u32;
        *lock(&ANNOUNCED) = slots.iter().map(|slot| (slot.index, c_text(&slot.name))).collect();
        Some(())
    })
}

/// Names the drivers to Speed Dreams.
///
/// # Safety
/// `entries` must be null or point to as many zeroed entries as [`welcome`] asked for.
pub unsafe fn name_to_speed_dreams(Exported(library): Exported, entries: *mut c_void) -> c_int {
    LOADED.get_or_init(|| library);
    status(|| {
        let entries = std::ptr::NonNull::new(entries.cast::<ModuleEntry>());
        for (index, (slot, name)) in lock(&ANNOUNCED).iter().enumerate() {
            // SAFETY: as the caller promises.
            let entry = unsafe { entries?.add(index).as_mut() };
            entry.name = name.as_ptr().cast_mut();
            entry.description = library.description().as_ptr().cast_mut();
            entry.connect = Some(connect_to_speed_dreams);
            entry.slot = *slot;
        }
        Some(())
    })
}

/// Either game has done with the library, for now.
pub fn shut() -> c_int {
    status(|| {
        *lock(&ANNOUNCED) = Vec::new();
        callbacks::clear_seats();
        Some(())
    })
}
