//! Loads a module as the games do.

use std::env::consts::DLL_EXTENSION;
use std::ffi::{CStr, c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::Path;

use libloading::Library;

use crate::plugin::bindings::{Greeting, GreetingReply, ModuleEntry};

type Entry = unsafe extern "C" fn(*mut ModuleEntry) -> c_int;
type Welcome = unsafe extern "C" fn(*const Greeting, *mut GreetingReply) -> c_int;

/// It is never closed.
pub struct Module(ManuallyDrop<Library>);

impl Module {
    /// # Safety
    /// The path, with or without its extension, must be that of a module of the running game.
    pub unsafe fn load(path: &Path) -> Option<Module> {
        let file = std::path::absolute(path.with_extension(DLL_EXTENSION)).ok()?;
        // SAFETY: as the caller promises.
        let library = unsafe { Library::new(&file) };
        let library = library.inspect_err(|error| log::error!("{}: {error}", file.display()));
        Some(Module(ManuallyDrop::new(library.ok()?)))
    }

    /// Has it describe itself.
    ///
    /// # Safety
    /// The name must be that of an entry, and `entries` point to as many zeroed ones as it fills.
    pub unsafe fn enter(&self, name: &str, entries: *mut ModuleEntry) -> Option<()> {
        // SAFETY: as the caller promises.
        (unsafe { self.0.get::<Entry>(name).ok()?(entries) } == 0).then_some(())
    }

    /// Its drivers, as Speed Dreams asks for them.
    ///
    /// # Safety
    /// It must be a guest's library, which does not read the greeting.
    pub unsafe fn greet(&self) -> Option<Vec<ModuleEntry>> {
        let mut reply = GreetingReply { entries: 0 };
        // SAFETY: as the caller promises, and zeros are an empty entry.
        unsafe {
            self.0.get::<Welcome>("moduleWelcome").ok()?(std::ptr::null(), &mut reply);
            let mut entries = vec![std::mem::zeroed(); reply.entries as usize];
            self.enter("moduleInitialize", entries.as_mut_ptr())?;
            Some(entries)
        }
    }

    /// Null if it has none of that name.
    pub fn symbol(&self, name: &CStr) -> *mut c_void {
        // SAFETY: only the address is taken.
        unsafe { self.0.get::<*mut c_void>(name) }.map_or(std::ptr::null_mut(), |it| *it)
    }
}
