//! Windows, where each of a game's libraries has its own symbols and allocator, and the games spell
//! paths in the system's code page.

use std::ffi::{CStr, CString, OsString, c_char, c_void};
use std::ops::Range;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::{fs, io, ptr};

use libloading::os::windows::Library;
use windows_sys::Win32::Foundation::HMODULE;
use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar, WideCharToMultiByte};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleFileNameW,
    GetModuleHandleExW,
};

/// Those of TORCS and of Speed Dreams that have the functions that we call.
const GAME_LIBRARIES: [&str; 2] = ["tgf.dll", "libtgf.dll"];
/// In UTF-16 units.
const LONGEST_PATH: usize = 32_768;

/// Null if the game has none of that name.
pub fn symbol(name: &CStr) -> *mut c_void {
    let loaded = GAME_LIBRARIES.into_iter().filter_map(|it| Library::open_already_loaded(it).ok());
    // SAFETY: only the address is taken, and the game keeps these libraries to its end.
    let mut found = loaded.filter_map(|it| unsafe { it.get::<*mut c_void>(name) }.ok());
    found.next().map_or(ptr::null_mut(), |symbol| symbol.as_raw_ptr())
}

/// The games close the library many times, which would each time leak what its statics hold.
pub fn stay_loaded() {
    own_module();
}

fn own_module() -> Option<HMODULE> {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    let mut module = ptr::null_mut();
    // SAFETY: with these flags it takes any address within a module.
    let found = unsafe { GetModuleHandleExW(flags, own_module as *const u16, &mut module) };
    (found != 0).then_some(module)
}

/// A copy for TORCS to free, which it does with an allocator of its own.
pub fn copy_for_torcs(text: &CStr) -> Option<*mut c_char> {
    type Duplicate = unsafe extern "C" fn(*const c_char) -> *mut c_char;
    // SAFETY: that is the function's type, and it is given a C string.
    unsafe {
        let copy = symbol(c"_tgf_win_strdup");
        Some(std::mem::transmute::<*mut c_void, Option<Duplicate>>(copy)?(text.as_ptr()))
    }
}

/// The file that this library was loaded from.
pub fn own_library() -> Option<PathBuf> {
    let module = own_module()?;
    // SAFETY: the buffer has that much room.
    filled_path(|buffer, room| unsafe { GetModuleFileNameW(module, buffer, room) })
}

/// A path as the game spells it.
pub fn path(name: &CStr) -> PathBuf {
    let (bytes, count) = (name.as_ptr().cast(), name.count_bytes() as i32);
    // SAFETY: the name has that many bytes, and the buffer that much room.
    let convert = |buffer, room| unsafe {
        MultiByteToWideChar(CP_ACP, 0, bytes, count, buffer, room as i32) as u32
    };
    filled_path(convert).unwrap_or_default()
}

/// A name of an existing file or folder that a game can spell: its own, or else its short one.
pub fn for_game(path: &Path) -> io::Result<PathBuf> {
    if path.as_os_str().is_ascii() {
        return Ok(path.to_owned());
    }
    let long = wide(path);
    // SAFETY: the name ends in a zero, and the buffer has that much room.
    let shorten = |buffer, room| unsafe { GetShortPathNameW(long.as_ptr(), buffer, room) };
    filled_path(shorten).ok_or_else(io::Error::last_os_error)
}

/// What `write` puts into the temporary file whose name it is given.
pub fn capture_file(write: impl FnOnce(&CStr) -> io::Result<()>) -> io::Result<Vec<u8>> {
    let file = tempfile::Builder::new().prefix("unstuck-").tempfile()?.into_temp_path();
    write(&in_code_page(&for_game(&file)?)?)?;
    fs::read(&file)
}

fn in_code_page(whole: &Path) -> io::Result<CString> {
    let units = wide(whole);
    let mut bytes = vec![0u8; 3 * units.len()];
    let (from, to, room) = (units.as_ptr(), bytes.as_mut_ptr(), bytes.len() as i32);
    // SAFETY: the name ends in a zero, and the buffer has that much room.
    unsafe { WideCharToMultiByte(CP_ACP, 0, from, -1, to, room, ptr::null(), ptr::null_mut()) };
    let name = CStr::from_bytes_until_nul(&bytes).ok().filter(|name| path(name) == whole);
    name.map(CStr::to_owned).ok_or_else(|| {
        let whole = whole.display();
        io::Error::other(format!("the game cannot spell {whole}; set TMP to a plainer folder"))
    })
}

fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

/// `fill` gives the length of what it has put into a buffer, or 0.
fn filled_path(fill: impl FnOnce(*mut u16, u32) -> u32) -> Option<PathBuf> {
    let mut buffer = vec![0; LONGEST_PATH];
    let length = fill(buffer.as_mut_ptr(), LONGEST_PATH as u32) as usize;
    Some(OsString::from_wide(buffer.get(..length).filter(|it| !it.is_empty())?).into())
}

/// The addresses that the process may read, in rising order.
pub fn readable_ranges() -> Result<Vec<Range<usize>>, String> {
    let all = region::query_range(ptr::null::<u8>(), usize::MAX - region::page::size());
    let all = all.map_err(|error| format!("cannot list the game's memory: {error}"))?;
    // The list ends in an error where a 32-bit game has fewer addresses than the system.
    let regions = all.map_while(Result::ok);
    let readable = regions.filter(|it| it.is_committed() && it.is_readable() && !it.is_guarded());
    Ok(readable.map(|it| it.as_range()).collect())
}

/// Windows counts a thread's time in steps far longer than a tick.
#[cfg(feature = "harness")]
pub fn thread_time() -> Option<std::time::Duration> {
    None
}

/// Ends the process without its exit handlers.
#[cfg(feature = "harness")]
pub fn exit_at_once() -> ! {
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};
    // SAFETY: neither takes a pointer.
    unsafe { TerminateProcess(GetCurrentProcess(), 0) };
    std::process::abort()
}
