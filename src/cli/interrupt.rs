//! What a signal does: it ends the games that we started and removes our scratch files, and only
//! then the program.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{fs, io, thread};

use super::platform::{self, Interruption, Tether};

struct Leftovers {
    /// By their process ids.
    games: BTreeMap<u32, Tether>,
    paths: BTreeSet<PathBuf>,
}

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { games: BTreeMap::new(), paths: BTreeSet::new() });
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// A file or folder that is removed when this is dropped, or the program interrupted.
#[derive(Debug)]
pub struct Temporary(PathBuf);

/// A game and its children, which are ended when this is dropped, or the program interrupted.
pub struct Group(u32);

/// From now on the first Ctrl-C, SIGTERM or hang-up only sets [`is_requested`]. A second ends the
/// program, unless it is a hang-up, which both a closing terminal and its shell send.
pub fn defer() {
    let _listening = leftovers();
    IS_DEFERRED.store(true, Ordering::Relaxed);
}

/// From now on a byte on standard input, or its end, counts as Ctrl-C. On Windows a parent process
/// has no signal that it could send to this program alone.
pub fn on_input() {
    thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        if must_end(Interruption::Request) {
            process::exit(1);
        }
    });
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Relaxed)
}

/// Does work that a signal must wait for. It may make no [`Temporary`] or [`Group`].
pub fn held_off<T>(work: impl FnOnce() -> T) -> T {
    let _held = leftovers();
    work()
}

impl Temporary {
    pub fn new(make: impl FnOnce() -> io::Result<PathBuf>) -> io::Result<Temporary> {
        let mut leftovers = leftovers();
        let path = make()?;
        leftovers.paths.insert(path.clone());
        Ok(Temporary(path))
    }

    /// An empty folder among the system's temporary files.
    pub fn folder() -> io::Result<Temporary> {
        Temporary::new(|| Ok(tempfile::Builder::new().prefix("unstuck-").tempdir()?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        remove(&self.0);
        leftovers.paths.remove(&self.0);
    }
}

impl Group {
    pub fn spawn(game: &mut Command) -> io::Result<(Group, Child)> {
        let mut leftovers = leftovers();
        let (tether, child) = platform::spawn(game)?;
        leftovers.games.insert(child.id(), tether);
        Ok((Group(child.id()), child))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        leftovers().games.remove(&self.0);
    }
}

fn leftovers() -> MutexGuard<'static, Leftovers> {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        if let Err(error) = platform::listen(must_end) {
            log::warn!("an interruption will leave scratch files behind: {error}");
        }
    });
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Clears up first, if so.
fn must_end(by: Interruption) -> bool {
    let is_first = by != Interruption::Quit && IS_DEFERRED.swap(false, Ordering::Relaxed);
    if is_first || (by == Interruption::HangUp && is_requested()) {
        IS_REQUESTED.store(true, Ordering::Relaxed);
        return false;
    }
    let mut leftovers = leftovers();
    leftovers.games.clear();
    leftovers.paths.iter().for_each(|path| remove(path));
    // Never released, so that nothing new is started.
    std::mem::forget(leftovers);
    true
}

/// A dying game may still add a file to a folder that is being emptied, or on Windows hold one.
fn remove(path: &Path) {
    const TRIES: u32 = 100;
    for _ in 0..TRIES {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        if !path.exists() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
}
