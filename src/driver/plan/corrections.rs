//! What has been learnt about one station of a line.

use crate::driver::envelope::SPEED_OF_NO_LIMIT;

/// Learning never goes below this share of the grip, nor below this speed in m/s.
const LEAST_GRIP: f32 = 0.3;
const LEAST_SPEED: f32 = 7.0;
/// In a race it stays within these multiples of what the rehearsal found, so that a knock from
/// another car cannot teach it to crawl, nor a long race creep into a wall.
const RACE_GRIP: [f32; 2] = [0.75, 1.02];
const RACE_LEAST_SPEED: f32 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    /// Multiplies the ground's friction.
    pub grip: f32,
    pub speed_cap: f32,
    /// At which the car last came by.
    pub last_speed: f32,
    grip_range: [f32; 2],
    least_speed: f32,
}

impl Correction {
    pub fn new(grip: f32) -> Correction {
        Correction {
            grip,
            speed_cap: SPEED_OF_NO_LIMIT,
            last_speed: SPEED_OF_NO_LIMIT,
            grip_range: [LEAST_GRIP, grip],
            least_speed: LEAST_SPEED,
        }
    }

    /// Ends the rehearsal, in which the car came by at `speed`.
    pub fn begin_race(&mut self, speed: f32) {
        // Where the rehearsal had to take grip away, the limit has been found already.
        let most = if self.grip < self.grip_range[1] { 1.0 } else { RACE_GRIP[1] };
        self.grip_range = [RACE_GRIP[0], most].map(|share| share * self.grip);
        self.least_speed = RACE_LEAST_SPEED * speed;
    }

    /// Half of the cut can be won back.
    pub fn lower_grip(&mut self, cut: f32) {
        let least = self.grip_range[0];
        self.grip_range[1] = (self.grip * (1.0 - 0.5 * cut)).max(least);
        self.grip = (self.grip * (1.0 - cut)).max(least);
    }

    pub fn raise_grip(&mut self, gain: f32) {
        self.grip = (self.grip + gain).min(self.grip_range[1]);
    }

    /// As [`Correction::lower_speed`], with no regard for what the rehearsal found.
    pub fn lower_for_mishap(&mut self, cut: f32) {
        self.least_speed = (self.least_speed * (1.0 - cut)).max(LEAST_SPEED);
        self.lower_speed(cut);
    }

    pub fn lower_speed(&mut self, cut: f32) {
        self.speed_cap = (self.speed_cap.min(self.last_speed) * (1.0 - cut)).max(self.least_speed);
    }
}

impl Default for Correction {
    fn default() -> Correction {
        Correction::new(1.0)
    }
}
