//! One car moving on a track: a sprung body on four tyres. Each game has a model of its own for
//! all that acts on the body.

mod body;
mod clock;
mod contact;
mod running_gear;
mod shaft;
mod simuv2;
mod simuv5;
#[cfg(test)]
mod tests;
mod vehicle;

#[cfg(feature = "sim")]
pub use clock::{CLOCK_STEP, LEAST_TICK};
pub use clock::{STEP, TICK_STEPS};
#[cfg(feature = "sim")]
pub use contact::collide;
pub use vehicle::{Vehicle, spec};
