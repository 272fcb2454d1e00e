//! The games' usual race rules, which the driver plans by and the offline race applies.

use crate::driver::Service;
use crate::track::Track;

const STOP_SECONDS: f32 = 2.0;
const LITRES_PER_SECOND: f32 = 8.0;
pub const SECONDS_PER_REPAIRED_POINT: f32 = 0.007;
const TYRE_CHANGE_SECONDS: f32 = 16.0;

/// The seconds that a lap may take, pit stop and all, before the car is taken out.
pub fn longest_lap(track: &Track) -> f32 {
    const GRACE_SECONDS: f32 = 84.5;
    const LEAST_SPEED: f32 = 10.0;
    GRACE_SECONDS + track.length() / LEAST_SPEED
}

impl Service {
    /// How long the car stands for it.
    pub fn seconds(&self) -> f32 {
        if self.stop_and_go {
            return 0.0;
        }
        STOP_SECONDS
            + self.fuel.abs() / LITRES_PER_SECOND
            + self.repair.abs() * SECONDS_PER_REPAIRED_POINT
            + if self.new_tyres { TYRE_CHANGE_SECONDS } else { 0.0 }
    }
}
