//! What stands between a panic and the game.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::os;

/// A panic in every tick would otherwise write fifty lines a second.
const MOST_PANICS_LOGGED: u32 = 10;

/// Runs a call from the game. It gives nothing if the work panicked, which has then been logged.
pub fn guard<T>(work: impl FnOnce() -> T) -> Option<T> {
    static FIRST: Once = Once::new();
    // The work is done even if this fails.
    FIRST.call_once(|| drop(panic::catch_unwind(settle_in)));
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Locks state that a caught panic may have left poisoned.
pub fn lock<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn settle_in() {
    static PANICS: AtomicU32 = AtomicU32::new(0);
    os::stay_loaded();
    let filter = env_logger::Env::new().filter_or("UNSTUCK_LOG", "warn");
    // It fails only where there is a logger already.
    let _ = env_logger::Builder::from_env(filter).try_init();
    panic::set_hook(Box::new(|panic| {
        if PANICS.fetch_add(1, Ordering::Relaxed) < MOST_PANICS_LOGGED {
            log::error!("{}", panic.to_string().replace('\n', " "));
        }
    }));
}
