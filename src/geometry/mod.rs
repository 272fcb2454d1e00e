//! Plane geometry: angles, poses and the shapes that cars and walls are made of.

mod circle;
mod edge;
#[cfg(test)]
mod intersection_tests;
mod pose;
mod rectangle;

use std::f32::consts::{PI, TAU};

pub use circle::Circle;
pub use edge::Edge;
pub use pose::Pose;
pub use rectangle::{Overlap, Rectangle};
use serde::{Deserialize, Serialize};

/// One side of the road or of a car, looking forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Right,
    Left,
}

impl Side {
    /// In the order in which arrays with one value a side are stored.
    pub const BOTH: [Side; 2] = [Side::Right, Side::Left];

    /// The side that an offset, angle or curvature points to.
    pub fn of(leftwards: f32) -> Side {
        if leftwards > 0.0 { Side::Left } else { Side::Right }
    }

    #[must_use]
    pub fn opposite(self) -> Side {
        Side::of(-self.sign())
    }

    /// +1 for left and -1 for right.
    pub fn sign(self) -> f32 {
        match self {
            Side::Right => -1.0,
            Side::Left => 1.0,
        }
    }
}

/// The same direction as an angle within ±π.
#[inline]
pub fn wrap_angle(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { angle - TAU * (angle / TAU).round() }
}

/// The value `share` of the way from the first end to the second.
#[inline]
pub fn lerp([from, to]: [f32; 2], share: f32) -> f32 {
    from + (to - from) * share
}

/// How far `value` has come from the first end to the second, from 0 to 1: [`lerp`] undone.
#[inline]
pub fn ramp(value: f32, [from, to]: [f32; 2]) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// The metres driven, `lateral` to the left of a line with some curvature, for each metre of that
/// line. It is bounded, since near the centre of a turn the frame of the line folds over.
#[inline]
pub fn stretch(curvature: f32, lateral: f32) -> f32 {
    (1.0 - curvature * lateral).clamp(0.4, 2.5)
}
