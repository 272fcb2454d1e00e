//! The car at manoeuvring speed: the kinematic bicycle model about the rear axle, with a footprint.
//!
//! ```text
//! x′ = v·cos ψ    y′ = v·sin ψ    ψ′ = v·κ    |κ| ≤ tan(lock) / wheelbase
//! ```

use glam::Vec2;

use crate::car::{GRAVITY, Spec};
use crate::geometry::{Pose, Rectangle};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Forward,
    Reverse,
}

impl Direction {
    pub const BOTH: [Direction; 2] = [Direction::Forward, Direction::Reverse];

    /// +1 forwards and -1 in reverse.
    pub fn sign(self) -> f32 {
        match self {
            Direction::Forward => 1.0,
            Direction::Reverse => -1.0,
        }
    }

    pub fn opposite(self) -> Direction {
        match self {
            Direction::Forward => Direction::Reverse,
            Direction::Reverse => Direction::Forward,
        }
    }
}

/// Manoeuvres use the pose of the rear axle's middle, the one point that moves where the car points.
#[derive(Clone, Copy, Debug)]
pub struct Chassis {
    /// Half the length and width of all that can touch a barrier or a car.
    pub half_size: Vec2,
    /// From the rear axle to the middle of that, and to the centre of gravity.
    pub to_middle: f32,
    to_gravity: f32,
    pub wheelbase: f32,
    /// The curvature at full lock.
    pub tightest: f32,
    /// The acceleration that the tyres bear on ground of friction 1.
    pub grip: f32,
}

impl Chassis {
    pub fn new(spec: &Spec) -> Chassis {
        let (shift, to_gravity) = (spec.body_centre.x, -spec.axles[1].ahead);
        let load = 0.25 * spec.mass * GRAVITY;
        let weaker = spec.wheels[0].tyre.grip(load).min(spec.wheels[2].tyre.grip(load));
        Chassis {
            half_size: 0.5
                * Vec2::new(spec.size.x + shift.abs(), spec.size.y.max(spec.overall_width)),
            to_middle: to_gravity + 0.5 * shift,
            to_gravity,
            wheelbase: spec.wheelbase(),
            tightest: spec.tightest_curvature(),
            grip: GRAVITY * weaker / load,
        }
    }

    /// The rear axle's pose, given that of the centre of gravity.
    pub fn axle(&self, pose: Pose) -> Pose {
        Pose { position: pose.position - self.to_gravity * pose.forward(), ..pose }
    }

    #[inline]
    pub fn footprint(&self, axle: Pose) -> Rectangle {
        let forward = axle.forward();
        Rectangle {
            centre: axle.position + self.to_middle * forward,
            forward,
            half_size: self.half_size,
        }
    }

    /// The nearest curvature that the steering can give.
    pub fn steerable(&self, curvature: f32) -> f32 {
        curvature.min(self.tightest).max(-self.tightest)
    }
}
