//! From a learner's action to a car's controls, and back for the expert.

use unstuck::Controls;

/// Below this many m/s a car counts as standing, and one pedal drives it either way.
const STANDING: f32 = 0.3;
/// Above this many it still creeps, and this much of the pedal holds it.
const CREEPING: f32 = 0.04;
const HOLDING_PEDAL: f32 = 0.2;

/// Steering, throttle, brake, gear and clutch; or steering and one pedal.
pub type Action = [f32; 5];

#[derive(Clone, Copy, PartialEq)]
pub enum Pedals {
    Two,
    /// It pushes the car forwards if positive and backwards if negative: with the brakes while the
    /// car rolls the other way, and else with the engine.
    One,
}

impl Pedals {
    /// For a car that goes forwards at `speed`.
    pub fn controls(self, action: Action, speed: f32, top_gear: i32) -> Controls {
        let mut controls = Controls::default();
        [controls.steer, controls.throttle, controls.brake, _, controls.clutch] = action;
        controls.gear = (action[3].round() as i32).clamp(-1, top_gear);
        if self == Pedals::One && speed.abs() > STANDING && speed * action[1] < 0.0 {
            (controls.throttle, controls.brake) = (0.0, action[1].abs());
        }
        controls
    }

    pub fn action(self, controls: Controls, speed: f32) -> Action {
        let Controls { steer, throttle, brake, gear, clutch, .. } = controls;
        let pedal = match self {
            Pedals::Two => return [steer, throttle, brake, gear as f32, clutch],
            Pedals::One if brake <= throttle.abs() => throttle,
            Pedals::One if speed.abs() > STANDING => -brake.copysign(speed),
            // There is no brake now, so the engine has to stop a car that creeps down a slope.
            Pedals::One if speed.abs() > CREEPING => -HOLDING_PEDAL.copysign(speed),
            Pedals::One => 0.0,
        };
        [steer, pedal, 0.0, 0.0, 0.0]
    }
}

/// What a row lacks is 0.
pub fn padded<'a>(row: impl IntoIterator<Item = &'a f32>) -> Action {
    let mut action = Action::default();
    action.iter_mut().zip(row).for_each(|(part, &value)| *part = value);
    action
}
