use std::fmt;
use std::sync::Arc;

use crate::driver::Driver;

/// The line and the speeds that unstuck would drive in your car.
///
/// A `distance` is along the centre line, as in [`View::distance`](crate::View::distance), and may lie
/// beyond either end of the lap.
#[derive(Clone)]
pub struct RacingLine(pub(super) Arc<Driver>);

impl RacingLine {
    /// How far the line is to the left of the centre line. It may lie on a kerb, or close to a wall.
    pub fn offset(&self, distance: f32) -> f32 {
        self.0.planned_offset(distance)
    }

    /// The highest speed from which unstuck can still take all that follows. It has the tyres at their
    /// limit, so a simpler driver needs a margin. On a straight it may be more than the car can reach.
    pub fn speed_limit(&self, distance: f32) -> f32 {
        self.0.planned_speed_limit(distance)
    }
}

impl fmt::Debug for RacingLine {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        text.debug_struct("RacingLine").finish_non_exhaustive()
    }
}
