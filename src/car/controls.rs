/// What a driver does with its hands and feet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// From -1, full right lock, to 1, full left lock.
    pub steer: f32,
    /// From 0 to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// In place of the pedal, where the car has [wheel brakes](super::Features::wheel_brakes): each
    /// wheel's share of the whole brake pressure, from 0 to 1.
    pub wheel_brakes: Option<[f32; 4]>,
    /// From 0, engaged, to 1, open.
    pub clutch: f32,
    /// -1 is reverse and 0 neutral.
    pub gear: i32,
    /// Asks for service, which begins once the car stands in its pit box.
    pub wants_pit: bool,
}

impl Controls {
    /// On the brakes, in neutral.
    pub const PARKED: Controls = Controls {
        steer: 0.0,
        throttle: 0.0,
        brake: 1.0,
        wheel_brakes: None,
        clutch: 1.0,
        gear: 0,
        wants_pit: false,
    };

    /// Each control within its range, and 0 where it was not a number.
    #[must_use]
    pub fn limited(self) -> Controls {
        let limit =
            |value: f32, least: f32| if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) };
        Controls {
            steer: limit(self.steer, -1.0),
            throttle: limit(self.throttle, 0.0),
            brake: limit(self.brake, 0.0),
            wheel_brakes: self.wheel_brakes.map(|shares| shares.map(|share| limit(share, 0.0))),
            clutch: limit(self.clutch, 0.0),
            ..self
        }
    }
}
