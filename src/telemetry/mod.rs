//! Every tick of a race as CSV, and footage for a replay. The driver does no I/O, so its hosts keep both.

#[cfg(feature = "harness")]
pub mod footage;
#[cfg(feature = "cli")]
mod reading;
mod recorder;
mod row;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub use reading::{Reasons, Run, Tick};
#[cfg(feature = "cli")]
pub use recorder::CUT_SHORT;
pub use recorder::{Destination, FOLDER, Recorder};
pub use row::Entrant;

/// The version of the format, which each row states.
const VERSION: u32 = 1;
/// A spreadsheet runs a cell that begins with one of these, unless [`TEXT_MARK`] comes first.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
const TEXT_MARK: char = '\'';
