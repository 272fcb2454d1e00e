//! The games' XML dialect: `params`, `section`, `attnum` and `attstr`, with units and ranges.

mod document;
mod entities;
#[cfg(feature = "sim")]
mod inspector;
mod key;
mod limits;
mod parser;
mod problem;
#[cfg(test)]
mod tests;
mod text;
mod units;
#[cfg(any(feature = "harness", feature = "robot", not(feature = "sim")))]
pub mod xml;

pub use document::{Attribute, Document, Kind, Missing, Section};
#[cfg(feature = "sim")]
pub use inspector::{Fields, Finding, Inspector, Severity, ignored, squash};
pub use key::Key;
pub(crate) use key::tunables;
pub use limits::MOST_PROBLEMS;
pub use problem::{Problem, nearest_name};
#[cfg(feature = "sim")]
pub use text::decode;
#[cfg(feature = "cli")]
pub use text::escape;
pub use units::Unit;
