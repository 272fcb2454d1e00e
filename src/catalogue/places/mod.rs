//! Where each system keeps the games.

#[cfg(not(windows))]
mod unix;
#[cfg(windows)]
mod windows;
