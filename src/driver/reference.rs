use glam::Vec2;

use super::envelope::PathPoint;
use super::plan::Feedforward;
use crate::car::CarState;
use crate::geometry::ramp;

/// The path and speed that the controller is to hold. It starts as the racing line's; traffic, the
/// pit lane and walls may then change it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reference {
    /// How far the car is to the left of the path.
    pub cross_track_error: f32,
    /// The path's direction beside the car.
    pub heading: f32,
    /// The path and its ground just ahead.
    pub point: PathPoint,
    /// The speed not to exceed. Below it the car gains speed as fast as it can.
    pub speed: f32,
    /// How fast `speed` changes for a car that holds it.
    pub acceleration: f32,
    /// What has been learnt on this very path, at its usual speed.
    pub feedforward: Feedforward,
    /// While the engine is spared: the revs to keep below, in rad/s.
    pub rev_cap: Option<f32>,
    /// Whether the path leads through the pits.
    pub is_for_pits: bool,
}

impl Reference {
    /// The learnt steering. It fades as it takes the car past its path, as it would one with more
    /// grip or less speed than it was learnt with.
    pub fn learnt_curvature(&self) -> f32 {
        /// In metres.
        const FADED: f32 = 0.3;
        let curvature = self.feedforward.curvature;
        curvature * (1.0 - ramp(curvature.signum() * self.cross_track_error, [0.0, FADED]))
    }

    /// Slows for something `distance` ahead that is to be reached at no more than `speed`, braking
    /// at `deceleration`.
    pub fn slow_for(&mut self, distance: f32, speed: f32, deceleration: f32) {
        let allowed = (speed * speed + 2.0 * deceleration * distance.max(0.0)).sqrt();
        if allowed < self.speed {
            (self.speed, self.acceleration) =
                (allowed, if distance > 0.0 { -deceleration } else { 0.0 });
        }
    }

    /// Asks for less speed once the car runs more than `allowed` metres wide in a turn. `grip` is in m/s².
    pub fn ease_if_wide(&mut self, car: &CarState, grip: f32, allowed: f32) {
        /// The turn takes this share of the grip, and the error is judged so many seconds on.
        const TURNING: f32 = 0.4;
        const PREVIEW: f32 = 0.4;
        /// Over a further metre of error it comes to ask for this many m/s less than it has.
        const EASING: f32 = 1.5;
        let (curvature, speed) = (self.point.curvature, car.velocity.x);
        let drift = Vec2::from_angle(car.pose.heading - self.heading).rotate(car.velocity).y;
        let wide = -curvature.signum() * (self.cross_track_error + PREVIEW * drift) - allowed;
        if wide > 0.0 && curvature.abs() * speed * speed > TURNING * grip {
            self.slow_for(0.0, speed - EASING * wide.min(1.0), 0.0);
        }
    }
}
