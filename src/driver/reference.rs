use glam::Vec2;

use super::envelope::PathPoint;
use super::limits::{Limit, SpeedLimit};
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
    /// The limit that has set those two.
    pub limited_by: Limit,
    /// A limit from below: the speed that a steep bank needs. Only what must stop the car goes under it.
    pub least_speed: f32,
    /// What has been learnt on this very path, at its usual speed.
    pub feedforward: Feedforward,
    /// While the engine is spared: the revs to keep below, in rad/s.
    pub rev_cap: Option<f32>,
    /// Whether the path leads through the pits.
    pub is_for_pits: bool,
    /// The path is laid through a gap between wrecks, so they are not in its way.
    pub is_threading: bool,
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

    /// The least of the limits so far.
    pub fn limit(&self) -> SpeedLimit {
        SpeedLimit { name: self.limited_by, speed: self.speed, acceleration: self.acceleration }
    }

    /// Keeps one more limit.
    pub fn obey(&mut self, mut limit: SpeedLimit) {
        if limit.speed < self.least_speed && limit.name.yields_to_a_bank() {
            limit = SpeedLimit::steady(limit.name, self.least_speed);
        }
        let least = self.limit().least(limit);
        if least.name != Limit::Corner {
            // It was learnt for the route's own braking.
            self.feedforward.braking = 0.0;
        }
        self.speed = least.speed;
        self.acceleration = least.acceleration;
        self.limited_by = least.name;
    }

    /// Asks for less speed once the car runs more than `allowed_m` wide in a turn. `grip` is in m/s².
    pub fn ease_if_wide(&mut self, car: &CarState, grip: f32, allowed_m: f32) {
        /// A gentler turn than takes this share of the grip is not the cause.
        const TURNING_SHARE: f32 = 0.4;
        const PREVIEW_S: f32 = 0.4;
        /// Over a further metre of error it comes to ask for this much less than it has.
        const MOST_EASING_M_S: f32 = 1.5;
        let (curvature, speed) = (self.point.curvature, car.velocity.x);
        let drift = Vec2::from_angle(car.pose.heading - self.heading).rotate(car.velocity).y;
        let error = self.cross_track_error + PREVIEW_S * drift;
        let excess = -curvature.signum() * error - allowed_m;
        if excess > 0.0 && curvature.abs() * speed * speed > TURNING_SHARE * grip {
            let eased = speed - MOST_EASING_M_S * excess.min(1.0);
            self.obey(SpeedLimit::steady(Limit::Corner, eased));
        }
    }
}
