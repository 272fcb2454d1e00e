//! Every tick of a race as CSV. The driver does no I/O, so its hosts keep the recorder.

#[cfg(feature = "cli")]
mod reading;
mod recorder;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub use reading::{Run, Tick};
#[cfg(feature = "cli")]
pub use recorder::CUT_SHORT;
pub use recorder::{Destination, FOLDER, Recorder};

/// The version of the format, which each row states.
const VERSION: u32 = 1;
/// A spreadsheet runs a cell that begins with one of these, unless [`TEXT_MARK`] comes first.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
const TEXT_MARK: char = '\'';
