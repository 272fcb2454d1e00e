//! The protocol of the Simulated Car Racing championship (SCR): its sensors and its datagrams.
//! Figures and oddities are those of the `scr_server` robot in the patched TORCS 1.3.7.

#[cfg(feature = "cli")]
pub mod reply;
#[cfg(feature = "cli")]
pub mod request;
mod road_edges;
mod sensors;
mod state;
#[cfg(test)]
mod tests;
mod truth;

pub use sensors::{DEFAULT_RAYS, Instruments, Sensors};
#[cfg(feature = "cli")]
pub use truth::Truth;
