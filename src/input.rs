//! Reads a user's files. The program remembers each, so that no output can replace one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The whole file, unless it holds more than `most_bytes`.
pub fn read(file: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
    let (opened, most, mut bytes) = (File::open(file)?, most_bytes as u64, Vec::new());
    #[cfg(feature = "cli")]
    note(file);
    if opened.metadata()?.len() > most
        || opened.take(most + 1).read_to_end(&mut bytes)? > most_bytes
    {
        return Err(io::Error::other(format!("it is larger than the limit of {} MB", most >> 20)));
    }
    Ok(bytes)
}

#[cfg(feature = "cli")]
pub use ledger::{note, so_far};

#[cfg(feature = "cli")]
mod ledger {
    use std::collections::BTreeSet;
    use std::path::{Path, PathBuf};
    use std::sync::{Mutex, PoisonError};

    static FILES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

    /// Counts a file among the inputs, such as one that a game will read for us.
    pub fn note(file: &Path) {
        FILES.lock().unwrap_or_else(PoisonError::into_inner).insert(file.to_owned());
    }

    /// The inputs of this process, as they were named.
    pub fn so_far() -> BTreeSet<PathBuf> {
        let mut files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
        // Each race in a game leaves some that have gone with its scratch folder.
        files.retain(|file| file.exists());
        files.clone()
    }
}
