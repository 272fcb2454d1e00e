//! One car moving on a track: a sprung body on four tyres. Each game has a model of its own for
//! all that acts on the body.

mod body;
mod contact;
mod running_gear;
mod shaft;
mod simuv2;
mod simuv5;
#[cfg(test)]
mod tests;
mod vehicle;

pub use body::STEP;
#[cfg(feature = "sim")]
pub use contact::collide;
pub use vehicle::{Vehicle, spec};
