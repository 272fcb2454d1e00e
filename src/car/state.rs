use glam::Vec2;

use crate::geometry::Pose;

/// A car at one instant, as its instruments show it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CarState {
    /// Of the centre of gravity.
    pub pose: Pose,
    /// From the start line along the centre line. It tells levels apart where a track crosses itself.
    pub distance: f32,
    /// In the car's frame: forwards, and to the left.
    pub velocity: Vec2,
    pub yaw_rate: f32,
    /// Front right, front left, rear right, rear left.
    pub wheels: [WheelState; 4],
    /// The gear that is in, which is 0 for a moment in some gearboxes' shifts.
    pub gear: i32,
    /// In rad/s.
    pub engine_speed: f32,
    /// Of the engine's water, in °C; 0 where the game has no such thing.
    pub engine_temperature: f32,
    /// In litres.
    pub fuel: f32,
    /// In the games' points.
    pub damage: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WheelState {
    /// In rad/s, positive when rolling forwards.
    pub spin: f32,
    /// How hard the tyre presses on the ground: 0 in the air.
    pub load: f32,
    /// What heat and wear leave of the tyre's grip: 1 at best, and where the game has neither.
    pub condition: f32,
    /// What is left of the tread, from 1 to 0.
    pub tread: f32,
    /// Of the tyre, in °C; 0 where the game has no such thing.
    pub temperature: f32,
}

impl Default for WheelState {
    fn default() -> WheelState {
        WheelState { spin: 0.0, load: 0.0, condition: 1.0, tread: 1.0, temperature: 0.0 }
    }
}
