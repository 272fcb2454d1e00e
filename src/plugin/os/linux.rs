//! Linux, where all of a game's symbols lie in one namespace and it shares our allocator.

use std::ffi::{CStr, CString, OsStr, c_char, c_void};
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// Null if the game has none of that name.
pub fn symbol(name: &CStr) -> *mut c_void {
    // SAFETY: the name is a C string.
    unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }
}

/// The games close the library while the logger's thread-locals still point into it. A linker's
/// flag would not reach a guest's library.
pub fn stay_loaded() {
    if let Some(name) = own_name() {
        // SAFETY: the name is a C string, and with these flags nothing is loaded.
        unsafe {
            libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE)
        };
    }
}

/// A copy for TORCS to free.
pub fn copy_for_torcs(text: &CStr) -> Option<*mut c_char> {
    // SAFETY: it is a C string.
    Some(unsafe { libc::strdup(text.as_ptr()) })
}

/// The file that this library was loaded from.
pub fn own_library() -> Option<PathBuf> {
    path(own_name()?).canonicalize().ok()
}

fn own_name() -> Option<&'static CStr> {
    // SAFETY: zeros are a valid `Dl_info`, and the loader keeps the name that it puts there.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(own_name as *const c_void, &mut found);
        Some(CStr::from_ptr(Some(found.dli_fname).filter(|name| !name.is_null())?))
    }
}

/// A path as the game spells it.
pub fn path(name: &CStr) -> PathBuf {
    OsStr::from_bytes(name.to_bytes()).into()
}

/// What `write` puts into the file whose name it is given, which exists only in memory.
pub fn capture_file(write: impl FnOnce(&CStr) -> io::Result<()>) -> io::Result<Vec<u8>> {
    // SAFETY: the name is a C string, and nothing else owns the new descriptor.
    let mut file = match unsafe { libc::memfd_create(c"unstuck".as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => return Err(io::Error::last_os_error()),
        descriptor => unsafe { File::from_raw_fd(descriptor) },
    };
    write(&CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?)?;
    let mut contents = Vec::new();
    file.read_to_end(&mut contents)?;
    Ok(contents)
}

/// The addresses that the process may read, in rising order.
pub fn readable_ranges() -> Result<Vec<Range<usize>>, String> {
    const MAPS: &str = "/proc/self/maps";
    let maps = fs::read(MAPS).map_err(|error| format!("cannot read {MAPS}: {error}"))?;
    Ok(String::from_utf8_lossy(&maps).lines().filter_map(readable_range).collect())
}

/// Reads a line such as `7f00-7f80 rw-p 0000 00:00 0 [heap]`.
fn readable_range(line: &str) -> Option<Range<usize>> {
    let (span, rest) = line.split_once(' ')?;
    let (start, end) = span.split_once('-')?;
    let number = |digits| usize::from_str_radix(digits, 16).ok();
    // The kernel's own pages are listed as readable, yet some of them fault.
    (rest.starts_with('r') && !rest.contains("[vvar")).then_some(number(start)?..number(end)?)
}

/// The processor time that this thread has had.
#[cfg(feature = "harness")]
pub fn thread_time() -> Option<std::time::Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it fills the structure that it is given.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Some(std::time::Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Ends the process without its exit handlers.
#[cfg(feature = "harness")]
pub fn exit_at_once() -> ! {
    // SAFETY: it takes no pointer and does not return.
    unsafe { libc::_exit(0) }
}

/// Has the system end a game when the thread that starts it is gone, which covers even SIGKILL.
#[cfg(feature = "cli")]
pub fn end_with_this_thread(game: &mut std::process::Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};
    let bind = || Ok(set_parent_process_death_signal(Some(Signal::KILL))?);
    // SAFETY: between fork and exec it makes one system call, and allocates nothing.
    unsafe { std::os::unix::process::CommandExt::pre_exec(game, bind) };
}
