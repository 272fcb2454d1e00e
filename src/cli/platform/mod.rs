//! All that the program asks of the operating system beyond the standard library.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// A way in which the program is told to stop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    /// Ctrl-C or SIGTERM.
    Request,
    HangUp,
    Quit,
}
