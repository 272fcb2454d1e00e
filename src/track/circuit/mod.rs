//! Tracks that no game's file describes: from a measured centre line, or made up from a seed.

mod bridges;
mod centre_line;
mod course;
mod fit;
mod foreign;
mod mending;
mod paving;
mod points;
mod random;
#[cfg(test)]
mod tests;

pub use centre_line::{Circuit, from_centre_line};
pub use points::Remedies;
pub use random::{random, random_with_width};
