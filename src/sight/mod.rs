//! What can be seen from a car: a camera's picture, and a lidar's ranges.

mod body;
mod camera;
mod canvas;
mod scenery;
#[cfg(test)]
mod tests;

pub use body::Sight;
pub use camera::Camera;
