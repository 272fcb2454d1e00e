//! The one way in which a file is replaced: made whole beside its place, and then renamed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file or link on its way to a place. It is removed if it is dropped before then.
#[derive(Debug)]
pub struct Staged {
    beside: TempPath,
    place: PathBuf,
}

impl Staged {
    /// `make` is given a free path.
    pub fn new(place: &Path, make: impl Fn(&Path) -> io::Result<()>) -> io::Result<Staged> {
        let make = |path: &Path| {
            make(path).inspect_err(|error| {
                // A full disk leaves a part behind.
                if error.kind() != io::ErrorKind::AlreadyExists {
                    let _ = fs::remove_file(path);
                }
            })
        };
        let made =
            tempfile::Builder::new().prefix(".unstuck-").make_in(place.with_file_name(""), make)?;
        Ok(Staged { beside: made.into_temp_path(), place: place.to_owned() })
    }

    /// An empty file, to be filled through its [`Staged::path`].
    pub fn file(place: &Path) -> io::Result<Staged> {
        Staged::new(place, |path| File::create_new(path).map(drop))
    }

    pub fn path(&self) -> &Path {
        &self.beside
    }

    pub fn persist(self) -> io::Result<()> {
        Ok(self.beside.persist(self.place)?)
    }
}
