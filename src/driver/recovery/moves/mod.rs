//! The moves that get a car out. To add one, implement [`Move`] and list it in [`MOVES`].

mod contract;
mod follow_plan;
mod follow_wall;
mod halt;
mod reverse;
mod rock;
mod roll_down;
mod scrape;
mod step_aside;
mod turn_round;
mod wait;

pub use contract::{Case, Move, Step};

/// The first of these that offers itself is made. The last always does.
pub const MOVES: [Offer; 10] = [
    halt::offer,
    step_aside::offer,
    reverse::offer,
    scrape::offer,
    follow_plan::offer,
    roll_down::offer,
    wait::offer,
    turn_round::offer,
    follow_wall::offer,
    rock::offer,
];

/// Makes a move, if it suits the case.
pub type Offer = fn(&Case) -> Option<Box<dyn Move>>;
