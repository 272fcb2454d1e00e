//! What the car can pull against on the ground that it is on. With μ under the driven wheels,
//!
//! ```text
//! spare acceleration = g · (pull · μ − rolling resistance − grade)
//! ```

use glam::Vec2;

use super::chassis::{Chassis, Direction};
use crate::car::GRAVITY;
use crate::driver::Situation;
use crate::geometry::Pose;
use crate::track::{Place, Track};

/// A slow tyre spins or chatters, and gives about this share of its grip.
const SLIDING: f32 = 0.8;
/// Of a grade that has held the car, only this share is counted on.
const RETRY_SHARE: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Traction {
    /// In shares of the car's weight, on ground of friction 1.
    pull: f32,
    /// The steepest grade that it moves off up, in each direction.
    steepest: [f32; 2],
    /// The first and the last driven wheel, from the rear axle.
    driven: [Vec2; 2],
}

/// The ground under a car.
#[derive(Clone, Copy, Debug)]
pub struct Footing {
    /// The rise per metre towards the nose.
    pub grade: f32,
    /// Under the driven wheels; and the least under the car, which is what it turns on.
    pub friction: f32,
    pub least_friction: f32,
    rolling_resistance: f32,
}

impl Traction {
    pub fn new(now: &Situation) -> Traction {
        let (spec, loads) = (now.spec, now.envelope.axle_loads(0.0, 0.0));
        let grip = |it: usize| {
            spec.wheels[it].tyre.grip_in(now.car.wheels[it].condition, 0.5 * loads[it / 2])
        };
        let wheels = spec.drivetrain.driven_wheels();
        let pull = SLIDING * wheels.clone().map(grip).sum::<f32>() / (loads[0] + loads[1]);
        let from_axle = |it: usize| spec.wheels[it].position - spec.axles[1].ahead * Vec2::X;
        let driven = [wheels.start, wheels.end - 1].map(from_axle);
        Traction { pull, steepest: [f32::INFINITY; 2], driven }
    }

    /// The same, for a car that has failed to move off up a grade.
    pub fn held_by(mut self, uphill: Direction, grade: f32) -> Traction {
        self.steepest[uphill as usize] = RETRY_SHARE * grade.abs();
        self
    }

    /// Of a car whose rear axle is at a pose near a place.
    pub fn footing(&self, track: &Track, chassis: &Chassis, axle: Pose, near: Place) -> Footing {
        let ground = |at: Vec2| track.ground(track.locate(axle.to_world(at), near.segment));
        let [rear, front] = [0.0, chassis.wheelbase].map(|ahead| ground(ahead * Vec2::X));
        let [one, other] = self.driven.map(|at| ground(at).surface);
        Footing {
            grade: (front.level - rear.level) / chassis.wheelbase,
            least_friction: one.friction.min(other.friction).min(front.surface.friction),
            friction: one.friction.midpoint(other.friction),
            rolling_resistance: one.rolling_resistance.midpoint(other.rolling_resistance),
        }
    }

    /// In m/s². A car at rest with none cannot move off.
    pub fn spare(&self, footing: Footing, direction: Direction, is_at_rest: bool) -> f32 {
        let uphill = direction.sign() * footing.grade;
        let spare = GRAVITY * (self.pull * footing.friction - footing.rolling_resistance - uphill);
        if is_at_rest && uphill > self.steepest[direction as usize] {
            spare.min(0.0)
        } else {
            spare
        }
    }
}
