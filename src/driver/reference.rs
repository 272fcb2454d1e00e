use super::envelope::PathPoint;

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
    /// While the engine is spared: the revs to keep below, in rad/s.
    pub rev_cap: Option<f32>,
}

impl Reference {
    /// Slows for something `distance` ahead that is to be reached at no more than `speed`, braking
    /// at `deceleration`.
    pub fn slow_for(&mut self, distance: f32, speed: f32, deceleration: f32) {
        let allowed = (speed * speed + 2.0 * deceleration * distance.max(0.0)).sqrt();
        if allowed < self.speed {
            (self.speed, self.acceleration) =
                (allowed, if distance > 0.0 { -deceleration } else { 0.0 });
        }
    }
}
