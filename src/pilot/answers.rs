//! What a driver of one's own answers.

use crate::{car, race};

/// What a pilot does with its hands and feet. Start from the default, which is to roll in neutral.
/// Values beyond their range count as its end, and NaN as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// From -1, full right lock, to 1, full left lock.
    pub steer: f32,
    /// From 0 to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0, engaged, to 1, open. Left at 0, it is worked for you in a shift.
    pub clutch: f32,
    /// -1 is reverse and 0 neutral.
    pub gear: i32,
    /// Asks for service, which begins once the car stands in its [box](crate::Pits).
    /// [`NeverStuck`](crate::NeverStuck) drives it there.
    pub wants_pit: bool,
    /// Only our own driver works each wheel's brake, in place of the pedal.
    pub(crate) wheel_brakes: Option<[f32; 4]>,
}

/// What a pilot asks of its pit crew. Start from the default, which is to do nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Service {
    /// Litres to add.
    pub fuel: f32,
    /// Points of damage to repair.
    pub repair: f32,
    /// Whether to fit new tyres, where the game wears them.
    pub new_tyres: bool,
    /// Whether the stop serves a stop-and-go [penalty](crate::Penalty). Nothing else is then done.
    pub stop_and_go: bool,
}

impl Controls {
    pub(crate) fn wrap(inner: car::Controls) -> Controls {
        let car::Controls { steer, throttle, brake, clutch, gear, wants_pit, wheel_brakes } = inner;
        Controls { steer, throttle, brake, clutch, gear, wants_pit, wheel_brakes }
    }

    pub(crate) fn inner(self) -> car::Controls {
        let Controls { steer, throttle, brake, clutch, gear, wants_pit, wheel_brakes } = self;
        car::Controls { steer, throttle, brake, clutch, gear, wants_pit, wheel_brakes }
    }
}

impl Service {
    /// No more than the car can take, since the crew would spend the time on any amount.
    pub(crate) fn inner(self, room_in_tank: f32, damage: f32) -> race::Service {
        race::Service {
            fuel: self.fuel.max(0.0).min(room_in_tank.max(0.0)),
            repair: self.repair.max(0.0).min(damage),
            new_tyres: self.new_tyres,
            compound: None,
            stop_and_go: self.stop_and_go,
        }
    }
}
