//! Printing that cannot panic. Throughout `cli` these macros stand in for the standard ones, so a
//! command always gets to finish what it is changing, and a failure is told once, at its end.

use std::fmt::Arguments;
use std::io::{self, Write};
use std::sync::OnceLock;

macro_rules! print {
    ($($format:tt)*) => { $crate::cli::console::out(format_args!($($format)*)) };
}

macro_rules! println {
    () => { print!("\n") };
    ($($format:tt)*) => { print!("{}\n", format_args!($($format)*)) };
}

macro_rules! eprintln {
    ($($format:tt)*) => { $crate::cli::console::err(format_args!($($format)*)) };
}

static FAILURE: OnceLock<io::Error> = OnceLock::new();

pub fn out(text: Arguments) {
    if FAILURE.get().is_none() {
        note(io::stdout().write_fmt(text));
    }
}

/// There is nowhere left to tell of a failure here.
pub fn err(line: Arguments) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Takes the outcome of a write to standard output.
pub fn note(written: io::Result<()>) {
    if let Err(error) = written {
        let _ = FAILURE.set(error);
    }
}

/// Fails if any output was lost, unless its reader had gone, as `head` does.
pub fn finish() -> anyhow::Result<()> {
    note(io::stdout().flush());
    match FAILURE.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        Some(error) => anyhow::bail!("cannot write to standard output: {error}"),
        None => Ok(()),
    }
}
