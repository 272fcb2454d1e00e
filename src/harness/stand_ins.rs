//! TORCS for Windows takes no folders as options, and may read the names of its modules from the
//! user's own settings. So in a scratch folder, copies of this library bear those names.

use std::ffi::{c_char, c_int};

use super::job::{Job, PHYSICS_PROXY};
use super::module::Module;
use crate::MODULE;
use crate::plugin::bindings::ModuleEntry;
use crate::plugin::guard::guard;
use crate::plugin::os::function;

/// The first module that the game loads, in time to keep it out of the user's folder.
///
/// # Safety
/// `entries` must point to ten zeroed entries.
#[unsafe(no_mangle)]
unsafe extern "C" fn track(entries: *mut ModuleEntry) -> c_int {
    // SAFETY: that is the function's type, and the game copies the string. The program names the
    // game's modules, and the caller vouches for the entries.
    let loaded = guard(|| unsafe {
        let set_user_folder: unsafe extern "C" fn(*const c_char) =
            function(&[c"SetLocalDir"]).ok()?;
        set_user_folder(c"../home/".as_ptr());
        Module::load(&Job::current()?.modules.join("track/track"))?.enter("track", entries)
    });
    loaded.flatten().map_or(-1, |()| 0)
}

/// Hands over to the copy that drives, since the physics proxy shares its statics.
///
/// # Safety
/// As for [`track`].
#[unsafe(no_mangle)]
unsafe extern "C" fn simuv2(entries: *mut ModuleEntry) -> c_int {
    let robot = format!("drivers/{MODULE}/{MODULE}");
    // SAFETY: the game works in the folder of its robots, and the caller vouches for the entries.
    let loaded = guard(|| unsafe { Module::load(robot.as_ref())?.enter(PHYSICS_PROXY, entries) });
    loaded.flatten().map_or(-1, |()| 0)
}
