//! All that the robot asks of the operating system. A port to another replaces this file.

use std::ffi::{CStr, CString, OsStr, c_void};
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The first of these functions that the process has. Their C++ names differ between the games,
/// so linking to either's would keep the other from loading the robot.
///
/// # Safety
/// `F` must be the type of a pointer to each of them.
pub unsafe fn function<F>(names: &[&CStr]) -> Result<F, String> {
    // SAFETY: the names are C strings.
    let mut found =
        names.iter().map(|name| unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) });
    let address = found.find(|address| !address.is_null());
    let address = address.ok_or_else(|| format!("the game has no function {:?}", names[0]))?;
    // SAFETY: the caller vouches for the type.
    Ok(unsafe { std::mem::transmute_copy::<*mut c_void, F>(&address) })
}

/// The file that this library was loaded from.
pub fn own_library() -> Option<PathBuf> {
    // SAFETY: zeros are a valid `Dl_info`, and the loader keeps the name that it puts there.
    let name = unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(own_library as *const c_void, &mut found);
        CStr::from_ptr(Some(found.dli_fname).filter(|name| !name.is_null())?)
    };
    path(name).canonicalize().ok()
}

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
