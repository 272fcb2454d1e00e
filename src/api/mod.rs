//! The public interface: what it takes to race a driver of one's own in the offline model. Its
//! types wrap the crate's own, so that those stay free to change.

mod race;
#[cfg(test)]
mod tests;
mod view;

pub use race::{Error, Finish, Race};
pub use view::{Controls, View};

/// A driver of your own.
pub trait Pilot {
    /// Answers one tick. As in the games, ticks come every 20 or 22 ms, from a second before the start.
    fn drive(&mut self, view: &View) -> Controls;
}
