//! The folders of the account whose desktop this is, under the names that `dirs` has for them.
//! After "Run as administrator" with another account's password, the process is not that account's.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::PathBuf;
use std::{ptr, slice};

use windows_sys::Win32::Foundation::{HANDLE, S_OK};
use windows_sys::Win32::Security::{
    DuplicateTokenEx, SecurityImpersonation, TOKEN_DUPLICATE, TOKEN_IMPERSONATE, TOKEN_QUERY,
    TokenImpersonation,
};
use windows_sys::Win32::System::Com::CoTaskMemFree;
use windows_sys::Win32::System::Threading::{
    OpenProcess, OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION,
};
use windows_sys::Win32::UI::Shell::{
    FOLDERID_Desktop, FOLDERID_Documents, FOLDERID_Downloads, FOLDERID_LocalAppData,
    FOLDERID_Profile, SHGetKnownFolderPath,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{GetShellWindow, GetWindowThreadProcessId};
use windows_sys::core::GUID;

pub fn home_dir() -> Option<PathBuf> {
    folder(&FOLDERID_Profile)
}

pub fn desktop_dir() -> Option<PathBuf> {
    folder(&FOLDERID_Desktop)
}

pub fn document_dir() -> Option<PathBuf> {
    folder(&FOLDERID_Documents)
}

pub fn download_dir() -> Option<PathBuf> {
    folder(&FOLDERID_Downloads)
}

pub fn data_local_dir() -> Option<PathBuf> {
    folder(&FOLDERID_LocalAppData)
}

/// With no desktop, or no right to ask for its account, it is that of the process.
fn folder(id: &GUID) -> Option<PathBuf> {
    let players = desktop_token().and_then(|token| known_folder(id, token.as_raw_handle()));
    players.or_else(|| known_folder(id, ptr::null_mut()))
}

fn desktop_token() -> Option<OwnedHandle> {
    let (mut shell_id, mut token, mut copy) = (0, ptr::null_mut(), ptr::null_mut());
    let rights = TOKEN_QUERY | TOKEN_IMPERSONATE | TOKEN_DUPLICATE;
    // SAFETY: each call fails on a null handle or id, and otherwise gives a handle that is ours.
    unsafe {
        let owned = |handle| OwnedHandle::try_from(HandleOrNull::from_raw_handle(handle)).ok();
        GetWindowThreadProcessId(GetShellWindow(), &mut shell_id);
        let shell = owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, shell_id))?;
        OpenProcessToken(shell.as_raw_handle(), TOKEN_DUPLICATE, &mut token);
        let token = owned(token)?;
        let (level, kind) = (SecurityImpersonation, TokenImpersonation);
        DuplicateTokenEx(token.as_raw_handle(), rights, ptr::null(), level, kind, &mut copy);
        owned(copy)
    }
}

fn known_folder(id: &GUID, token: HANDLE) -> Option<PathBuf> {
    let mut name = ptr::null_mut();
    // SAFETY: on success the name ends in a zero. It is ours to free either way.
    unsafe {
        let is_found = SHGetKnownFolderPath(id, 0, token, &mut name) == S_OK;
        let units = is_found.then(|| slice::from_raw_parts(name, libc::wcslen(name)));
        let path = units.map(|units| OsString::from_wide(units).into());
        CoTaskMemFree(name.cast());
        path
    }
}
