//! All that the robot and the harness ask of the operating system, and those of the program's calls
//! that are unsafe.

use std::ffi::{CStr, c_void};

#[cfg(not(any(target_os = "linux", windows)))]
mod elsewhere;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod windows;
#[cfg(all(windows, feature = "cli"))]
mod windows_job;
#[cfg(all(windows, feature = "cli"))]
pub mod windows_player;
#[cfg(all(windows, feature = "cli"))]
mod windows_ports;

#[cfg(not(any(target_os = "linux", windows)))]
pub use elsewhere::*;
#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(windows)]
pub use windows::*;
#[cfg(all(windows, feature = "cli"))]
pub use {windows_job::Tether, windows_ports::open_udp_ports};

/// The first of these functions that the game has. Their names differ between the games and their
/// compilers, so linking to one's would keep the others from loading the robot.
///
/// # Safety
/// `F` must be the type of a pointer to each of them.
pub unsafe fn function<F>(names: &[&CStr]) -> Result<F, String> {
    let address = names.iter().map(|name| symbol(name)).find(|address| !address.is_null());
    let address = address.ok_or_else(|| format!("the game has no function {:?}", names[0]))?;
    // SAFETY: the caller vouches for the type.
    Ok(unsafe { std::mem::transmute_copy::<*mut c_void, F>(&address) })
}
