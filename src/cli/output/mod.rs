//! The files that commands write: whole or not at all, and never over an input or each other.
//! Whatever else is in the way is moved aside, unless it is an earlier output of the same kind.
//!
//! A command reads its inputs, [`claim`]s each output, does its work, and then calls [`write`], or
//! fills a [`Draft`] as it goes.

mod kind;
mod rows;
mod staged;

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};

use super::interrupt::Temporary;
use crate::input;
pub use kind::{is_sealed_by, sealed, sealed_from};
pub use staged::Staged;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// An output in the making. Unless it is committed, the old file stays as it was.
#[derive(Debug)]
pub struct Draft {
    /// As the user named it.
    name: PathBuf,
    target: PathBuf,
    /// None for a device or a pipe, which is written to directly.
    beside: Option<(Staged, Temporary)>,
}

/// Fails now, before the work, if the file could not be written, or is an input or another output.
pub fn claim(file: &Path) -> Result<()> {
    static CLAIMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let Draft { target, beside: Some(_), .. } = Draft::new(file)? else { return Ok(()) };
    let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
    let is_taken = claimed.iter().any(|other| *other == target || is_same_file(other, &target));
    ensure!(!is_taken, "{} is named for two outputs", file.display());
    claimed.push(target);
    Ok(())
}

/// As [`claim`], and makes the folders that it lies in.
pub fn claim_with_folders(file: &Path) -> Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file)).with_context(|| cannot_write(file))?;
    claim(file)
}

pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let draft = Draft::new(file)?;
    fs::write(draft.path(), contents).with_context(|| cannot_write(file))?;
    draft.commit()
}

impl Draft {
    pub fn new(file: &Path) -> Result<Draft> {
        let draft = Draft::prepare(file).with_context(|| cannot_write(file))?;
        draft.spare_inputs()?;
        Ok(draft)
    }

    /// Where to write it. The path is absolute.
    pub fn path(&self) -> &Path {
        self.beside.as_ref().map_or(&self.target, |(staged, _)| staged.path())
    }

    /// Whether it is a device or a pipe.
    pub fn is_direct(&self) -> bool {
        self.beside.is_none()
    }

    /// Puts it in the old file's place. A game that has that open keeps a sound copy.
    pub fn commit(self) -> Result<()> {
        self.spare_inputs()?;
        let Draft { name, target, beside: Some((staged, _cleared_up)) } = self else {
            return Ok(());
        };
        let replace = || {
            if let Ok(old) = target.metadata() {
                fs::set_permissions(staged.path(), old.permissions())?;
                if !kind::may_replace(&target, staged.path()).unwrap_or(false) {
                    eprintln!(
                        "warning: {} held something else, which is now in {}",
                        name.display(),
                        move_aside(&target)?.display()
                    );
                }
            }
            staged.persist()
        };
        replace().with_context(|| cannot_write(&name))
    }

    fn prepare(file: &Path) -> io::Result<Draft> {
        let (name, whole) = (file.to_owned(), path::absolute(file)?);
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| whole.starts_with(it));
        match whole.metadata() {
            Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(old) if is_descriptor || !old.is_file() => {
                return Ok(Draft { name, target: whole, beside: None });
            }
            // Renaming would get round its permissions.
            Ok(_) => drop(File::options().write(true).open(&whole)?),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) => {}
        }
        let target = behind_links(whole)?;
        let mut staged = None;
        let temporary =
            Temporary::new(|| Ok(staged.insert(Staged::file(&target)?).path().to_owned()))?;
        Ok(Draft { name, target, beside: staged.zip(Some(temporary)) })
    }

    fn spare_inputs(&self) -> Result<()> {
        match input::so_far().iter().find(|input| is_same_file(input, &self.target)) {
            Some(input) => bail!(
                "writing {} would overwrite the input {}; name another file",
                self.name.display(),
                input.display()
            ),
            None => Ok(()),
        }
    }
}

/// Renames `NAME.END` to `NAME.old-N.END`, with the first number that is free.
fn move_aside(file: &Path) -> io::Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let mut name = file.file_stem().unwrap_or_default().to_owned();
        name.push(format!(".old-{number}"));
        name.extend(file.extension().into_iter().flat_map(|ending| [".".as_ref(), ending]));
        let aside = file.with_file_name(name);
        // Taking the name first keeps two commands from choosing the same.
        match File::create_new(&aside).map(drop) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            taken => return taken.and_then(|()| fs::rename(file, &aside)).map(|()| aside),
        }
    }
}

/// The one true path of a file that need not exist yet.
fn behind_links(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = path.with_file_name("").join(target);
    }
    let is_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
    let name = path.file_name().filter(|_| !is_folder).ok_or(io::ErrorKind::IsADirectory)?;
    Ok(path.with_file_name("").canonicalize()?.join(name))
}

/// Only plain files are compared, since opening a pipe could block.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

fn cannot_write(file: &Path) -> String {
    format!("cannot write {}", file.display())
}
