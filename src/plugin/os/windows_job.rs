//! Ties a game's life to the program's.

use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::process::Child;
use std::{io, ptr};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::WaitForSingleObject;

const MOST_WAIT_MS: u32 = 5000;

/// A game that is ended when this is dropped, or however the program ends.
pub struct Tether {
    job: OwnedHandle,
    game: OwnedHandle,
}

impl Tether {
    pub fn new(game: &Child) -> io::Result<Tether> {
        let game = game.as_handle().try_clone_to_owned()?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second keeps a crash from waiting for a click.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: nothing else owns the new handle, and the limits are of that kind and size.
        unsafe {
            let job = HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null()));
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            let raw = job.as_raw_handle();
            let is_tied = SetInformationJobObject(raw, kind, (&raw const limits).cast(), size) != 0
                && AssignProcessToJobObject(raw, game.as_raw_handle()) != 0;
            if is_tied { Ok(Tether { job, game }) } else { Err(io::Error::last_os_error()) }
        }
    }
}

impl Drop for Tether {
    /// It waits, since the game's folder cannot be removed until the game is gone.
    fn drop(&mut self) {
        // SAFETY: both handles are open.
        unsafe {
            TerminateJobObject(self.job.as_raw_handle(), 1);
            WaitForSingleObject(self.game.as_raw_handle(), MOST_WAIT_MS);
        }
    }
}
