//! Changes to files, made so that a failure leaves nothing half-written.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use crate::cli::output::Staged;
use crate::cli::platform::{allow, link};

pub enum Content {
    File(Cow<'static, [u8]>),
    Script(String),
    Link(PathBuf),
}

impl Content {
    pub fn text(text: String) -> Content {
        Content::File(text.into_bytes().into())
    }
}

pub enum Change {
    Write(PathBuf, Content),
    /// Only tells of a file that is left alone, because someone has changed it.
    Keep(PathBuf),
    Move {
        from: PathBuf,
        to: PathBuf,
        why: String,
    },
    Remove(PathBuf),
    RemoveFolder(PathBuf),
    RemoveIfEmpty(PathBuf),
}

impl Change {
    pub fn describe(&self, dry_run: bool) -> Option<String> {
        let (done, planned, path, why) = match self {
            Change::Write(path, Content::Link(_)) => ("linked", "would link", path, ""),
            Change::Write(path, _) => ("wrote", "would write", path, ""),
            Change::Keep(path) => ("kept", "would keep", path, ", which was edited"),
            Change::Remove(path) | Change::RemoveFolder(path) => {
                ("removed", "would remove", path, "")
            }
            Change::Move { from, to, why } => {
                let verb = if dry_run { "would move" } else { "moved" };
                return Some(format!("{verb} {} to {}, as {why}", from.display(), to.display()));
            }
            Change::RemoveIfEmpty(_) => return None,
        };
        Some(format!("{} {}{why}", if dry_run { planned } else { done }, path.display()))
    }
}

/// How many files the changes write and remove.
pub fn tally(changes: &[Change]) -> String {
    let is_removal = |it: &&Change| matches!(it, Change::Remove(_) | Change::RemoveFolder(_));
    match (writes(changes).count(), changes.iter().filter(is_removal).count()) {
        (written, 0) => format!("{written} written"),
        (0, removed) => format!("{removed} removed"),
        (written, removed) => format!("{written} written, {removed} removed"),
    }
}

/// Gives a file or folder the ending `.old-N`, with the first number that is free.
pub fn set_aside(from: PathBuf, why: String) -> Change {
    let mut names = (1u32..).map(|number| {
        let mut name = from.clone().into_os_string();
        name.push(format!(".old-{number}"));
        PathBuf::from(name)
    });
    let to = names.find(|it| !it.exists()).expect("some name is free");
    Change::Move { from, to, why }
}

fn writes(changes: &[Change]) -> impl Iterator<Item = (&PathBuf, &Content)> {
    changes.iter().filter_map(|change| match change {
        Change::Write(path, content) => Some((path, content)),
        _ => None,
    })
}

/// The folders that the changes will make; a parent sorts before its children.
pub fn missing_folders(changes: &[Change]) -> BTreeSet<PathBuf> {
    let above = writes(changes).flat_map(|(path, _)| path.ancestors().skip(1));
    above.filter(|folder| !folder.exists()).map(Path::to_owned).collect()
}

/// Every file is written in full under another name before any takes its place.
pub fn apply(changes: &[Change]) -> Result<()> {
    let folders = missing_folders(changes);
    let staged = stage(changes, &folders).context("nothing was changed").inspect_err(|_| {
        for folder in folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    });
    let mut staged = staged?.into_iter();
    changes.iter().try_for_each(|change| match change {
        Change::Write(path, _) => {
            let next = staged.next().expect("every write is staged");
            next.persist().with_context(|| failed("write", path))
        }
        Change::Move { from, to, .. } => fs::rename(from, to).with_context(|| failed("move", from)),
        Change::Remove(path) => fs::remove_file(path).with_context(|| failed("remove", path)),
        Change::RemoveFolder(path) => {
            fs::remove_dir_all(path).with_context(|| failed("remove", path))
        }
        Change::RemoveIfEmpty(folder) => fs::remove_dir(folder).or(Ok(())),
        Change::Keep(_) => Ok(()),
    })
}

fn stage(changes: &[Change], folders: &BTreeSet<PathBuf>) -> Result<Vec<Staged>> {
    for folder in folders {
        let made = fs::create_dir(folder).and_then(|()| allow(folder, 0o755));
        made.with_context(|| failed("make", folder))?;
    }
    let each = writes(changes).map(|(path, content)| {
        Staged::new(path, |beside| write(beside, content)).with_context(|| failed("write", path))
    });
    each.collect()
}

/// Whatever root's umask is, every user's game must be able to read the robot.
fn write(path: &Path, content: &Content) -> io::Result<()> {
    match content {
        Content::File(bytes) => fs::write(path, bytes).and_then(|()| allow(path, 0o644)),
        Content::Script(text) => fs::write(path, text).and_then(|()| allow(path, 0o755)),
        Content::Link(target) => link(target, path),
    }
}

fn failed(verb: &str, path: &Path) -> String {
    format!("cannot {verb} {}", path.display())
}
