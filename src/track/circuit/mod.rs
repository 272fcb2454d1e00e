//! Tracks that no game's file describes: from a measured centre line, or made up from a seed.

mod bridges;
mod centre_line;
mod course;
mod fit;
mod paving;
mod random;
#[cfg(test)]
mod tests;

pub use centre_line::{Circuit, Remedies, from_centre_line};
pub use random::random;
