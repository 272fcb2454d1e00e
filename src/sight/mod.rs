//! What can be seen from a car: a camera's picture, and a lidar's ranges.

mod body;
mod camera;
mod canvas;
mod lidar;
mod scenery;
#[cfg(test)]
mod tests;

pub use body::{Body, Sight};
pub use camera::Camera;
pub use lidar::{Fan, Lidar};
