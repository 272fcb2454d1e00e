//! The running game's folders.

use std::ffi::{CStr, c_char};
use std::path::PathBuf;

use super::os;
use crate::race::Game;

impl Game {
    /// The running game's data folder, then the user's own.
    pub(super) fn folders(self) -> [PathBuf; 2] {
        let names: [&[&CStr]; 2] = match self {
            Game::Torcs => {
                [&[c"_Z10GetDataDirv", c"GetDataDir"], &[c"_Z11GetLocalDirv", c"GetLocalDir"]]
            }
            Game::SpeedDreams => [&[c"_Z9GfDataDirv"], &[c"_Z10GfLocalDirv"]],
        };
        // Both games work in their data folder, so an empty path will do for a missing one.
        names.map(|name| folder(name).unwrap_or_default())
    }
}

fn folder(getter: &[&CStr]) -> Option<PathBuf> {
    // SAFETY: the mangled name states the signature, and the game keeps the string.
    unsafe {
        let getter: unsafe extern "C" fn() -> *const c_char = os::function(getter).ok()?;
        let path = Some(getter()).filter(|path| !path.is_null())?;
        Some(os::path(CStr::from_ptr(path)))
    }
}
