//! A driver of one's own: what it is told, what it answers, and what it may borrow from ours. All of
//! it is public, and the same offline and in a game. Its types wrap the crate's own, so that those
//! stay free to change.

mod answers;
mod briefing;
mod constants;
mod contract;
mod never_stuck;
mod racing_line;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod view;

pub use answers::{Controls, Service};
pub use briefing::Briefing;
pub use constants::SECTION;
pub use contract::Pilot;
pub use never_stuck::NeverStuck;
pub use racing_line::RacingLine;
pub use view::{Opponent, Penalty, Pits, View};
