//! The games' clock: the steps of the physics, and the ticks in which drivers are asked.

/// The time that one step of the physics covers, in seconds.
pub const STEP: f32 = 0.002;
/// The same as the clock counts it. Its rounding gives some ticks a step more.
#[cfg(feature = "sim")]
pub const CLOCK_STEP: f64 = 0.002;
/// The shortest tick, in seconds and in steps.
#[cfg(feature = "sim")]
pub const LEAST_TICK: f64 = 0.02;
pub const TICK_STEPS: u32 = 10;
