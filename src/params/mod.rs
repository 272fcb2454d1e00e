//! The games' XML dialect: `params`, `section`, `attnum` and `attstr`, with units and ranges.

mod document;
mod key;
mod problem;
mod text;
mod units;

pub use document::{Attribute, Document, Kind, Section};
pub use key::Key;
pub(crate) use key::tunables;
pub use problem::{Problem, nearest_name};
pub use text::escape;
pub use units::Unit;
