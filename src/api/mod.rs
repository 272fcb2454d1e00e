//! The public interface: what it takes to drive a car of one's own in the offline model. Its types
//! wrap the crate's own, so that those stay free to change.

mod error;
mod finish;
mod view;

// A whole race at once.
mod race;

// A race that is stepped from outside.
mod expert;
mod gearbox;
mod session;
mod settings;
mod start;

#[cfg(test)]
mod tests;

pub use error::Error;
pub use finish::Finish;
pub use race::{Pilot, Race};
pub use session::Session;
pub use settings::Settings;
pub use start::Start;
pub use view::{Controls, View};

pub use crate::scr::Sensors;
