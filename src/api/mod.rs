//! The public interface: what it takes to drive a car of one's own in the offline model. Its types
//! wrap the crate's own, so that those stay free to change.

mod error;
mod finish;

// A whole race at once.
mod race;

// A race that is stepped from outside.
#[allow(missing_docs, reason = "only `unstable` exports it")]
mod arena;
mod expert;
mod gearbox;
mod session;
mod settings;
mod start;

// What only learners need of it.
#[allow(missing_docs, reason = "only `unstable` exports it")]
mod factors;
#[allow(missing_docs, reason = "only `unstable` exports it")]
mod reading;
mod remote;
mod tables;
#[allow(missing_docs, reason = "only `unstable` exports it")]
mod venue;

#[cfg(test)]
mod tests;

pub use error::Error;
pub use finish::Finish;
pub use race::Race;
pub use session::Session;
pub use settings::Settings;
pub use start::Start;

pub use crate::scr::Sensors;

/// For `python/` alone. It is no part of the public interface, and any release may change it.
pub mod unstable {
    pub use super::arena::Arena;
    pub use super::factors::Factors;
    pub use super::reading::{Exit, Reading, Report};
    pub use super::remote::Remote;
    pub use super::tables::Table;
    pub use super::venue::Venue;
    pub use crate::sight::Fan;

    /// The names of the built-in tracks, and of the built-in cars.
    pub fn built_in() -> [Vec<&'static str>; 2] {
        use crate::catalogue::builtin::{CARS, SPEED_DREAMS_CARS, SPEED_DREAMS_TRACKS, TRACKS};
        [[TRACKS, SPEED_DREAMS_TRACKS], [CARS, SPEED_DREAMS_CARS]]
            .map(|lists| lists.concat().into_iter().map(|(name, _)| name).collect())
    }
}
