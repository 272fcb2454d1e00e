//! Short seeded runs among other cars. A race is chaotic, so one shows nothing: tests and
//! benchmarks alike judge the driver by many of these.

mod crowd;
mod erring;
mod ghost;
mod obstacle;
mod sprint;

pub use crowd::{Crowd, CrowdOutcome};
#[cfg(test)]
pub use ghost::{Ghost, Haunted};
pub use obstacle::{Meeting, Obstacle, meet_obstacles};
pub use sprint::{Field, Tally};
