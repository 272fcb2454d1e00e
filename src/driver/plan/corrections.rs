//! What has been learnt about one station of a line.

use crate::driver::envelope::SPEED_OF_NO_LIMIT;

/// Learning never goes below this share of the grip, nor below this speed in m/s.
const LEAST_GRIP: f32 = 0.3;
const LEAST_SPEED: f32 = 7.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    /// Multiplies the ground's friction.
    pub grip: f32,
    pub speed_cap: f32,
    pub feedforward: Feedforward,
}

/// What the controller adds to its own answer, since it would otherwise err here on every lap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Feedforward {
    /// To the left, in 1/m.
    pub curvature: f32,
    /// In m/s²: while the car holds its speed limit, and while the driven wheels' grip holds it back.
    pub braking: f32,
    pub traction: f32,
}

impl Feedforward {
    #[must_use]
    pub fn scaled(self, share: f32) -> Feedforward {
        let [curvature, braking, traction] =
            [self.curvature, self.braking, self.traction].map(|it| share * it);
        Feedforward { curvature, braking, traction }
    }
}

impl Correction {
    pub fn new(grip: f32) -> Correction {
        Correction { grip, speed_cap: SPEED_OF_NO_LIMIT, feedforward: Feedforward::default() }
    }

    pub fn scale_grip(&mut self, factor: f32) {
        self.grip = (self.grip * factor).max(LEAST_GRIP);
    }

    pub fn cap_speed(&mut self, speed: f32) {
        self.speed_cap = self.speed_cap.min(speed).max(LEAST_SPEED);
    }
}

impl Default for Correction {
    fn default() -> Correction {
        Correction::new(1.0)
    }
}
