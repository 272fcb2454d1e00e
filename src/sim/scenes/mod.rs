//! Ways of getting stuck, staged offline: named scenes, and seeded mishaps on any track.

mod catalogue;
mod film;
mod ground;
mod stage;
#[cfg(test)]
mod tests;

pub use catalogue::{SCENES, Scene};
pub use film::Film;
pub use stage::{Crew, Role, Take, play_mishap};
