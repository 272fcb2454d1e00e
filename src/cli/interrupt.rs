//! What a signal does: it ends the games that we started and removes our scratch files, and only
//! then the program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{fs, io, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

struct Leftovers {
    /// Process groups.
    games: Vec<Pid>,
    paths: BTreeSet<PathBuf>,
}

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { games: Vec::new(), paths: BTreeSet::new() });
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// A file or folder that is removed when this is dropped, or the program interrupted.
#[derive(Debug)]
pub struct Temporary(PathBuf);

/// A process group that is ended when this is dropped, or the program interrupted.
pub struct Group(Pid);

/// From now on the first Ctrl-C, SIGTERM or hang-up only sets [`is_requested`]. A second ends the
/// program, unless it is a hang-up, which both a closing terminal and its shell send.
pub fn defer() {
    let _listening = leftovers();
    IS_DEFERRED.store(true, Ordering::Relaxed);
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
    /// The child must lead a process group of its own.
    pub fn new(spawn: impl FnOnce() -> io::Result<Child>) -> io::Result<(Group, Child)> {
        let mut leftovers = leftovers();
        let child = spawn()?;
        leftovers.games.push(Pid::from_child(&child));
        Ok((Group(Pid::from_child(&child)), child))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        let _ = kill_process_group(self.0, Signal::KILL);
        leftovers.games.retain(|&game| game != self.0);
    }
}

fn leftovers() -> MutexGuard<'static, Leftovers> {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        let hang_up = (!is_under_nohup()).then_some(SIGHUP);
        match Signals::new([SIGINT, SIGTERM, SIGQUIT].into_iter().chain(hang_up)) {
            Ok(mut signals) => drop(thread::spawn(move || signals.forever().for_each(on_signal))),
            Err(error) => log::warn!("an interruption will leave scratch files behind: {error}"),
        }
    });
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn on_signal(signal: i32) {
    let is_first = signal != SIGQUIT && IS_DEFERRED.swap(false, Ordering::Relaxed);
    if is_first || (signal == SIGHUP && is_requested()) {
        return IS_REQUESTED.store(true, Ordering::Relaxed);
    }
    // Never released, so that nothing new is started.
    let leftovers = leftovers();
    for &game in &leftovers.games {
        let _ = kill_process_group(game, Signal::KILL);
    }
    leftovers.paths.iter().for_each(|path| remove(path));
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

/// A dying game may still add a file to a folder that is being emptied.
fn remove(path: &Path) {
    const TRIES: u32 = 20;
    for _ in 0..TRIES {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        if !path.exists() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
}

fn is_under_nohup() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    ignored.is_some_and(|mask| mask >> (SIGHUP - 1) & 1 == 1)
}
