//! Windows. `unix.rs` says what each of these is for.

use std::fs::{self, File};
use std::net::{SocketAddr, UdpSocket};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{self, Child, Command, Stdio};
use std::time::Duration;
use std::{env, io, thread};

use anyhow::{Result, ensure};
use windows_sys::Win32::Foundation::{ERROR_SHARING_VIOLATION, STATUS_CONTROL_C_EXIT};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use super::Interruption;
use crate::plugin::os;
pub use crate::plugin::os::{Tether, for_game};

/// Making one takes a privilege.
pub const HAS_LINKS: bool = false;
pub const TO_GAIN_ACCESS: &str = "Run this again as administrator: right-click install.cmd, \
    uninstall.cmd or your terminal, and choose \"Run as administrator\"";

/// A race without a display only looks whether these are there.
const MODELS: [&str; 2] = ["ac", "acc"];
/// And it never looks for these.
const MEDIA: [&str; 7] = ["jpg", "ogg", "png", "rgb", "ttf", "wav", "xcf"];

/// With a console of its own, the game does not see our Ctrl-C, and so is not taken to have failed.
pub fn spawn(game: &mut Command) -> io::Result<(Tether, Child)> {
    let mut child = game.creation_flags(CREATE_NO_WINDOW).spawn()?;
    // While the command holds its log open, the log's folder may not go.
    game.stdout(Stdio::null()).stderr(Stdio::null());
    Ok((Tether::new(&child).inspect_err(|_| drop(child.kill()))?, child))
}

/// Windows does not tell.
pub fn time_queued(_: u32) -> Duration {
    Duration::ZERO
}

pub fn listen(must_end: fn(Interruption) -> bool) -> io::Result<()> {
    let handler = move || {
        if must_end(Interruption::Request) {
            process::exit(STATUS_CONTROL_C_EXIT);
        }
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

/// Binding the address would not tell: Windows allows that beside a socket on the wildcard address,
/// which is what most clients have.
pub fn is_udp_socket_open(address: SocketAddr) -> Option<bool> {
    let _on_this_machine = UdpSocket::bind((address.ip(), 0)).ok()?;
    Some(os::open_udp_ports()?.contains(&address.port()))
}

/// In place of a link: a copy of what a race without a display reads.
pub fn link(target: impl AsRef<Path>, place: impl AsRef<Path>) -> io::Result<()> {
    let (target, place) = (target.as_ref(), place.as_ref());
    let kind = target.extension().unwrap_or_default();
    let is_among = |kinds: &[&str]| kinds.iter().any(|it| kind.eq_ignore_ascii_case(it));
    if target.is_dir() {
        fs::create_dir(place)?;
        let mut entries = target.read_dir()?.flatten();
        entries.try_for_each(|entry| link(entry.path(), place.join(entry.file_name())))
    } else if is_among(&MEDIA) || !target.exists() {
        Ok(())
    } else {
        // Unlike a copy, this is never read-only.
        fs::write(place, if is_among(&MODELS) { Vec::new() } else { fs::read(target)? })
    }
}

pub fn check_program(program: &Path) -> Result<()> {
    /// Where a program states the place of its header, and how that of a 32-bit one begins.
    const HEADER_AT: usize = 0x3c;
    const I386: &[u8] = b"PE\0\0\x4c\x01";
    let bytes = fs::read(program)?;
    let header =
        || bytes.get(u32::from_le_bytes(*bytes.get(HEADER_AT..)?.first_chunk()?) as usize..);
    ensure!(
        header().is_some_and(|header| header.starts_with(I386)),
        "the robot needs the 32-bit edition of the game, and {} is not that",
        program.display()
    );
    Ok(())
}

pub fn is_in_use(library: &Path) -> bool {
    File::options().write(true).open(library).is_err_and(|error| is_held(&error))
}

fn is_held(error: &io::Error) -> bool {
    error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32)
}

/// A file has the rights of its folder.
pub fn allow(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

/// Only trying tells.
pub fn may_write(folder: &Path) -> bool {
    let file = folder.join(format!(".unstuck-{}", process::id()));
    File::create(&file).map(drop).and_then(|()| fs::remove_file(&file)).is_ok()
}

/// An administrator's files in a user's folder are that user's to change too.
pub fn is_own(_: &Path) -> bool {
    true
}

/// A folder cannot be locked, so one file stands for all.
pub fn lock(_: &Path) -> Option<File> {
    let (file, mut options) = (env::temp_dir().join("unstuck.lock"), File::options());
    options.write(true).create(true).share_mode(0);
    loop {
        match options.open(&file) {
            Err(error) if is_held(&error) => thread::sleep(Duration::from_millis(50)),
            held => return held.ok(),
        }
    }
}
