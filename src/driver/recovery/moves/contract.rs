//! What a move is told, and what it answers.

use std::fmt::Debug;

use crate::driver::recovery::Surroundings;
use crate::driver::recovery::lane::Goal;
use crate::driver::recovery::leg::Roll;
use crate::driver::{Control, Mode};
use crate::geometry::{Pose, Rectangle};
use crate::race::OtherCar;

/// What a move is told when it is asked. One that has been tried has to differ, or decline.
pub struct Case<'a> {
    pub around: &'a Surroundings<'a>,
    pub control: &'a Control,
    pub goal: Goal,
    /// How often it has been tried since the car last got away.
    pub tries: usize,
    /// How many of those tries began with everything where it is now.
    pub tries_here: usize,
    /// Where the car was held although nothing was seen there.
    pub snags: &'a [Rectangle],
    /// A car that keeps driving into ours.
    pub shoved_by: Option<&'a OtherCar>,
}

/// One way of getting out. A stall ends it, and so does a shove while it stands.
pub trait Move: CloneMove + Debug + Send + Sync {
    fn mode(&self) -> Mode;

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step;

    /// Whether it is held up while it would take the car into the way of others.
    fn heeds_traffic(&self) -> bool {
        true
    }

    /// The poses of the rear axle that it means to drive through.
    fn plan(&self) -> Vec<Pose> {
        Vec::new()
    }
}

/// A move's answer to one tick.
pub enum Step {
    Roll(Roll),
    /// As `Roll`, at full throttle while the car is held, and with no heed of a stall.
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
