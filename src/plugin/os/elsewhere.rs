//! Any other system. The offline commands work there, but the robot runs in no game.

use std::ffi::{CStr, c_char, c_void};
use std::io;
use std::ops::Range;
use std::path::PathBuf;

const UNSUPPORTED: &str = "the robot runs in a game only on Linux and Windows";

pub fn symbol(_: &CStr) -> *mut c_void {
    std::ptr::null_mut()
}

pub fn stay_loaded() {}

pub fn copy_for_torcs(_: &CStr) -> Option<*mut c_char> {
    None
}

pub fn own_library() -> Option<PathBuf> {
    None
}

pub fn path(name: &CStr) -> PathBuf {
    name.to_string_lossy().into_owned().into()
}

pub fn capture_file(_: impl FnOnce(&CStr) -> io::Result<()>) -> io::Result<Vec<u8>> {
    Err(io::Error::other(UNSUPPORTED))
}

pub fn readable_ranges() -> Result<Vec<Range<usize>>, String> {
    Err(UNSUPPORTED.to_owned())
}

#[cfg(feature = "harness")]
pub fn thread_time() -> Option<std::time::Duration> {
    None
}

#[cfg(feature = "harness")]
pub fn exit_at_once() -> ! {
    std::process::exit(0)
}

#[cfg(feature = "cli")]
pub fn end_with_this_thread(_: &mut std::process::Command) {}
