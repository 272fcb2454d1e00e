//! Linux and macOS.

use std::fs::{self, File, Permissions};
use std::net::{SocketAddr, UdpSocket};
pub use std::os::unix::fs::symlink as link;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;
use std::{io, thread};

use anyhow::Result;
use rustix::fs::{Access, FlockOperation, access, flock};
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use super::Interruption;
use crate::plugin::os;

pub const HAS_LINKS: bool = true;
pub const TO_GAIN_ACCESS: &str = "Run this again with sudo, or with a HOME of your own";

/// A game's process group, which is ended when this is dropped.
pub struct Tether(Pid);

pub fn spawn(game: &mut Command) -> io::Result<(Tether, Child)> {
    os::end_with_this_thread(game.process_group(0));
    let child = game.spawn()?;
    Ok((Tether(Pid::from_child(&child)), child))
}

impl Drop for Tether {
    fn drop(&mut self) {
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

/// How long a process has waited for a processor, which on a busy machine is no fault of its own.
pub fn time_queued(process: u32) -> Duration {
    let figures = fs::read_to_string(format!("/proc/{process}/schedstat")).unwrap_or_default();
    Duration::from_nanos(figures.split(' ').nth(1).and_then(|it| it.parse().ok()).unwrap_or(0))
}

/// From now on an interruption ends the program only if `must_end` says so.
pub fn listen(must_end: fn(Interruption) -> bool) -> io::Result<()> {
    let hang_up = (!is_under_nohup()).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT].into_iter().chain(hang_up))?;
    thread::spawn(move || {
        for signal in signals.forever() {
            let interruption = match signal {
                SIGHUP => Interruption::HangUp,
                SIGQUIT => Interruption::Quit,
                _ => Interruption::Request,
            };
            if must_end(interruption) {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    });
    Ok(())
}

fn is_under_nohup() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    ignored.is_some_and(|mask| mask >> (SIGHUP - 1) & 1 == 1)
}

/// None if the system cannot tell, as for an address on another machine.
pub fn is_udp_socket_open(address: SocketAddr) -> Option<bool> {
    match UdpSocket::bind(address) {
        Ok(_) => Some(false),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Some(true),
        Err(_) => None,
    }
}

/// The name by which a game is told of a folder.
pub fn for_game(folder: &Path) -> io::Result<PathBuf> {
    Ok(folder.to_owned())
}

/// Fails if a game's program is of a kind that cannot load the robot.
pub fn check_program(_: &Path) -> Result<()> {
    Ok(())
}

/// Whether a running game keeps a library from being replaced.
pub fn is_in_use(_: &Path) -> bool {
    false
}

pub fn allow(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn may_write(folder: &Path) -> bool {
    access(folder, Access::WRITE_OK).is_ok()
}

/// Whether it belongs to the user whose files the program makes.
pub fn is_own(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|it| it.uid() == geteuid().as_raw())
}

/// Waits for other runs that hold this lock, and holds it until the result is dropped. It is on the
/// folder itself, so it leaves no file behind.
pub fn lock(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    flock(&folder, FlockOperation::LockExclusive).ok().map(|()| folder)
}
