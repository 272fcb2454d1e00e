//! A server's state, as a client reads it.

use glam::{Vec2, Vec3};

use super::sensors::{KM_H_PER_M_S, RPM_PER_RAD_S, Sensors};
use crate::car::{CarState, WheelState};
use crate::geometry::Pose;

impl Sensors {
    /// The cause of a failure names the first sensor that is missing or unreadable.
    pub(crate) fn parse(state: &str) -> Result<Sensors, String> {
        let one = |name| group(state, name).map(|[value]| value);
        Ok(Sensors {
            angle: one("angle")?,
            cur_lap_time: one("curLapTime")?,
            damage: one("damage")?,
            dist_from_start: one("distFromStart")?,
            dist_raced: one("distRaced")?,
            fuel: one("fuel")?,
            gear: one("gear")?,
            last_lap_time: one("lastLapTime")?,
            opponents: group(state, "opponents")?,
            race_pos: one("racePos")?,
            rpm: one("rpm")?,
            speed: [one("speedX")?, one("speedY")?, one("speedZ")?],
            track: group(state, "track")?,
            track_pos: one("trackPos")?,
            wheel_spin_vel: group(state, "wheelSpinVel")?,
            z: one("z")?,
            focus: group(state, "focus")?,
            position: [one("x")?, one("y")?],
            attitude: [one("roll")?, one("pitch")?, one("yaw")?],
            velocity: [one("speedGlobalX")?, one("speedGlobalY")?],
        })
    }

    /// As far as the sensors tell it: without the yaw rate and the tyres' state.
    pub(crate) fn car(&self) -> CarState {
        CarState {
            pose: Pose { position: self.position.into(), heading: self.attitude[2] },
            distance: self.dist_from_start,
            velocity: Vec3::from(self.speed).truncate() / KM_H_PER_M_S,
            wheels: self.wheel_spin_vel.map(|spin| WheelState { spin, ..WheelState::default() }),
            gear: self.gear as i32,
            engine_speed: self.rpm / RPM_PER_RAD_S,
            fuel: self.fuel,
            damage: self.damage,
            ..CarState::default()
        }
    }

    /// Roll, pitch and yaw, and the velocity in the world's frame.
    pub(crate) fn in_the_world(&self) -> (Vec3, Vec2) {
        (self.attitude.into(), self.velocity.into())
    }
}

fn group<const COUNT: usize>(state: &str, name: &str) -> Result<[f32; COUNT], String> {
    let values = state.split(['(', ')']).find_map(|it| it.strip_prefix(name)?.strip_prefix(' '));
    let numbers = values.and_then(|it| it.split(' ').map(|it| it.parse().ok()).collect());
    let numbers = numbers.and_then(|it: Vec<f32>| it.try_into().ok());
    numbers.ok_or_else(|| format!("the game's state has no readable {name}"))
}
