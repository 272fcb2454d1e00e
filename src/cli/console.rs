//! Printing that cannot panic. Throughout `cli` these macros stand in for the standard ones, so a
//! command always gets to finish what it is changing. A failure to print or to write a file is told
//! once, at its end.

use std::fmt::Arguments;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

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
static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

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

/// Takes the outcome of a step, such as writing one output, whose failure must not cost the others.
pub fn carry_on(outcome: Result<(), impl Into<anyhow::Error>>) {
    let Err(error) = outcome else { return };
    let error = format!("{:#}", error.into());
    let mut errors = ERRORS.lock().unwrap_or_else(PoisonError::into_inner);
    if !errors.contains(&error) {
        errors.push(error);
    }
}

/// All that has failed. Output whose reader had gone, as `head` does, is no failure.
pub fn finish() -> Vec<String> {
    note(io::stdout().flush());
    let lost = FAILURE.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
    let mut errors = ERRORS.lock().unwrap_or_else(PoisonError::into_inner).clone();
    errors.extend(lost.map(|error| format!("cannot write to standard output: {error}")));
    errors
}
