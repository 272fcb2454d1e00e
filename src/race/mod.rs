//! All that passes between a driver and its host, be it a game or the offline model, and each
//! game's rules.

mod event;
mod game;
mod pit_box;
#[cfg(feature = "sim")]
mod rain;
mod rules;
mod view;

pub use event::{Event, EventKind};
pub use game::Game;
pub use pit_box::stands_in_box;
#[cfg(feature = "sim")]
pub use rain::Rain;
pub use rules::Rules;
pub use view::{OtherCar, Penalty, Service, Standing, View};
