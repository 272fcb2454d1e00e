//! The moves that get a car out. To add one, implement [`Move`] and list it in [`MOVES`].

mod follow_plan;
mod follow_wall;
mod halt;
mod reverse;
mod rock;
mod turn_round;
mod wait;

use std::fmt::Debug;

use super::Surroundings;
use super::lane::Goal;
use super::leg::Roll;

use crate::driver::Control;
use crate::geometry::{Pose, Rectangle};

/// The first of these that offers itself is made. The last always does.
pub const MOVES: [Offer; 7] = [
    halt::offer,
    reverse::offer,
    follow_plan::offer,
    wait::offer,
    turn_round::offer,
    follow_wall::offer,
    rock::offer,
];

/// Makes a move, if it suits the case.
pub type Offer = fn(&Case) -> Option<Box<dyn Move>>;

/// What a move is told when it is asked. One that has been tried has to differ, or decline.
pub struct Case<'a> {
    pub around: &'a Surroundings<'a>,
    pub goal: Goal,
    /// How often it has been tried since the car last got away.
    pub tries: usize,
    /// How many of those tries began with everything where it is now.
    pub tries_here: usize,
    /// Where the car was held although nothing was seen there.
    pub snags: &'a [Rectangle],
}

/// One way of getting out. Whatever it asks for is checked against traffic, and a stall ends it.
pub trait Move: CloneMove + Debug + Send + Sync {
    /// A word for telemetry.
    fn name(&self) -> &'static str;

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step;

    /// The poses of the rear axle that it means to drive through.
    fn plan(&self) -> Vec<Pose> {
        Vec::new()
    }
}

/// A move's answer to one tick.
pub enum Step {
    Roll(Roll),
    /// As `Roll`, at full throttle.
    Push(Roll),
    /// The racing controller can take over.
    Done,
    /// It is the next move's turn.
    Failed,
}

/// Lets a driver be cloned in the middle of a move.
pub trait CloneMove {
    fn boxed(&self) -> Box<dyn Move>;
}

impl<M: Move + Clone + 'static> CloneMove for M {
    fn boxed(&self) -> Box<dyn Move> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Move> {
    fn clone(&self) -> Box<dyn Move> {
        (**self).boxed()
    }
}
