//! Where a car may go when it leaves the racing line.

use std::sync::Arc;

use super::{Corridor, Line};

#[derive(Clone, Debug)]
pub struct SideLines {
    /// Along the right and the left edge of the road.
    pub lines: [SideLine; 2],
    /// The racing line's corridor, kept on the road and with more room at walls.
    pub corridor: Corridor,
}

/// A line, and what its rehearsal found at each station.
#[derive(Clone, Debug)]
pub struct SideLine {
    pub line: Arc<Line>,
    /// The share of the off-line grip that is usable.
    pub grip: Vec<f32>,
    pub speed_cap: Vec<f32>,
}
