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

use crate::car::Model;

/// The version of the format, which each row states.
const VERSION: u32 = 1;
/// A spreadsheet runs a cell that begins with one of these, unless [`TEXT_MARK`] comes first.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
const TEXT_MARK: char = '\'';

/// What the column `game` calls the game that has those physics.
fn game_name(model: Model) -> &'static str {
    match model {
        Model::Simuv2 => "torcs",
        Model::EarlySimuv2 => "torcs-1.3.4",
        Model::Simuv5 => "speed-dreams",
    }
}
