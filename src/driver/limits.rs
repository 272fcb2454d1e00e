//! Named limits on the speed. Each part of the driver proposes its own, and the least holds.

/// The pedals answer an error in the speed within about this time, so limits are compared as they
/// will be by then. One that falls fast can thus hold before one that is a little lower now.
pub const PEDAL_RESPONSE_S: f32 = 1.0 / 6.0;

/// What keeps the car from going faster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Limit {
    Power,
    /// The driven wheels' grip.
    Traction,
    /// A corner, or the braking for one.
    #[default]
    Corner,
    /// The same, for a driver that is set to hold back.
    Pace,
    /// Another car, or the line that leads round one.
    Traffic,
    /// A car ahead that is out of control, as under a yellow flag.
    Hazard,
    /// The safety check.
    Safety,
    Pit,
    Fuel,
    Heat,
    Recovery,
}

impl Limit {
    /// Whether it matters less than the speed that holds a car on a steep bank.
    pub fn yields_to_a_bank(self) -> bool {
        matches!(self, Limit::Traffic | Limit::Hazard | Limit::Fuel | Limit::Heat)
    }

    /// As telemetry spells it.
    pub fn name(self) -> &'static str {
        match self {
            Limit::Power => "power",
            Limit::Traction => "traction",
            Limit::Corner => "corner",
            Limit::Pace => "pace",
            Limit::Traffic => "traffic",
            Limit::Hazard => "hazard",
            Limit::Safety => "safety",
            Limit::Pit => "pit",
            Limit::Fuel => "fuel",
            Limit::Heat => "heat",
            Limit::Recovery => "recovery",
        }
    }
}

/// A speed not to exceed, and the reason for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpeedLimit {
    pub name: Limit,
    /// In m/s.
    pub speed: f32,
    /// How fast `speed` changes for a car that holds it, in m/s².
    pub acceleration: f32,
}

impl SpeedLimit {
    pub fn steady(name: Limit, speed: f32) -> SpeedLimit {
        SpeedLimit { name, speed, acceleration: 0.0 }
    }

    /// For something `distance` ahead that is to be reached at no more than `speed`.
    pub fn braking_for(name: Limit, distance: f32, speed: f32, deceleration: f32) -> SpeedLimit {
        if distance <= 0.0 {
            return SpeedLimit::steady(name, speed);
        }
        let speed = (speed * speed + 2.0 * deceleration * distance).sqrt();
        SpeedLimit { name, speed, acceleration: -deceleration }
    }

    /// For closing up to a car in a file. `free` is by how many metres the gap is longer than wanted.
    pub fn in_file(name: Limit, free: f32, its_speed: f32, braking: f32) -> SpeedLimit {
        /// A gap that is too short is opened within this time, but by driving no more than this much slower.
        const OPENING_S: f32 = 1.0;
        const DROP_BACK_M_S: f32 = 3.0;
        let squared = its_speed * its_speed + 2.0 * braking * free;
        let mut speed = squared.max(0.0).sqrt();
        if free < 0.0 {
            speed = speed.min(its_speed + (free / OPENING_S).max(-DROP_BACK_M_S)).max(0.0);
        }
        let closing = (speed - its_speed).max(0.0);
        SpeedLimit { name, speed, acceleration: -braking * closing / speed.max(1.0) }
    }

    /// A share of this limit, all along the road.
    #[must_use]
    pub fn scaled(self, name: Limit, share: f32) -> SpeedLimit {
        let acceleration = share * share * self.acceleration;
        SpeedLimit { name, speed: share * self.speed, acceleration }
    }

    /// The speed that the pedals aim for.
    pub fn aim(self) -> f32 {
        self.speed + PEDAL_RESPONSE_S * self.acceleration
    }

    /// One limit that keeps both. It has the name of the one that presses harder.
    #[must_use]
    pub fn least(self, other: SpeedLimit) -> SpeedLimit {
        let pressing = if other.aim() < self.aim() { other } else { self };
        let speed = self.speed.min(other.speed);
        let acceleration = pressing.acceleration + (pressing.speed - speed) / PEDAL_RESPONSE_S;
        SpeedLimit { name: pressing.name, speed, acceleration }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_holds_and_gives_its_name() {
        let corner = SpeedLimit::steady(Limit::Corner, 40.0);
        let pit = SpeedLimit::steady(Limit::Pit, 22.0);
        assert_eq!(corner.least(pit), pit);
        assert_eq!(pit.least(corner), pit);
    }

    #[test]
    fn braking_for_a_stop_follows_the_law_of_constant_deceleration() {
        // v² = 2·a·s
        assert_eq!(SpeedLimit::braking_for(Limit::Pit, 50.0, 0.0, 9.0).speed, 30.0);
    }

    #[test]
    fn a_slightly_lower_steady_limit_does_not_cancel_the_braking_for_a_corner() {
        let corner = SpeedLimit { name: Limit::Corner, speed: 50.0, acceleration: -15.0 };
        let both = corner.least(SpeedLimit::steady(Limit::Traffic, 49.9));
        assert_eq!((both.name, both.speed), (Limit::Corner, 49.9));
        assert!((both.aim() - corner.aim()).abs() < 1e-4);
    }
}
