//! The moves that get a car out. To add one, implement [`Move`] and list it in [`MOVES`].

mod contract;
mod follow_plan;
mod follow_wall;
mod halt;
mod push;
mod reverse;
mod rock;
mod turn_round;
mod wait;

pub use contract::{Case, Move, Step};

/// The first of these that offers itself is made. The last always does.
pub const MOVES: [Offer; 9] = [
    halt::offer,
    push::offer_if_shoved,
    reverse::offer,
    follow_plan::offer,
    push::offer_if_held,
    wait::offer,
    turn_round::offer,
    follow_wall::offer,
    rock::offer,
];

/// Makes a move, if it suits the case.
pub type Offer = fn(&Case) -> Option<Box<dyn Move>>;
