//! What each tyre is doing now: its slip, and the grip that it has.

use glam::{Vec2, Vec3};

use super::filter::low_pass;
use crate::driver::Situation;
use crate::geometry::{lerp, ramp};

/// The axles, as indices.
pub const FRONT: usize = 0;
pub const REAR: usize = 1;

/// Bumps come and go faster than a driver can answer. So a tyre's load is this much the sensed one
/// and else the expected, and it is averaged over this many seconds.
const SENSED_LOAD_SHARE: f32 = 0.6;
const LOAD_MEMORY: f32 = 0.0625;
/// A tyre touches the ground fully from this share of its expected load; that too is averaged.
const TOUCHING_LOAD_SHARE: f32 = 0.4;
const TOUCH_MEMORY: f32 = 0.06;
/// Between these degrees of touch it goes from being in the air to having a footing.
const FOOTING: [f32; 2] = [0.1, 0.7];
/// The seconds in the air that one on the ground makes up for.
const SETTLING: f32 = 4.0;
/// Slip is measured against at least this speed, in m/s, as in Speed Dreams. At rest it has no meaning.
const LEAST_SLIP_SPEED: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct TyreState {
    /// Ahead: positive under braking. To the left: positive when it slides to the left.
    pub slip: Vec2,
    /// The force that it is rated for, with its load, condition and ground.
    pub grip: f32,
    /// Of the ground under it.
    pub friction: f32,
    /// In the wheel's own frame.
    pub force: Vec2,
    /// The speed that the slip ahead is a share of.
    pub speed: f32,
    load: f32,
    touch: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tyres {
    pub each: [TyreState; 4],
    /// The mean friction of the ground under them.
    pub friction: f32,
    /// The seconds for which it has been in the air, less some for each moment on the ground.
    pub flight: f32,
    /// How much the rate of turn changed in the last tick, in rad/s.
    pub kick: f32,
    yaw_rate: f32,
    /// The ground's rise per metre to the car's left, and ahead.
    pub bank: f32,
    pub grade: f32,
    /// What each axle gives at this instant by the tyre model alone: the force ahead and to the
    /// left, and its moment in yaw.
    pub modelled: [Vec3; 2],
}

impl TyreState {
    /// From 0 in the air to 1 firmly on the ground.
    pub fn footing(&self) -> f32 {
        ramp(self.touch, FOOTING)
    }

    fn feel_load(&mut self, sensed: f32, expected: f32, dt: f32) {
        let load = lerp([expected, sensed], SENSED_LOAD_SHARE);
        let touch = (sensed / (TOUCHING_LOAD_SHARE * expected)).clamp(0.0, 1.0);
        if self.load <= 0.0 {
            self.load = load;
        }
        low_pass(&mut self.load, load, dt, LOAD_MEMORY);
        low_pass(&mut self.touch, touch, dt, TOUCH_MEMORY);
    }
}

impl Tyres {
    /// `steered` is the mean angle of the front wheels.
    pub fn observe(&mut self, now: &Situation, steered: f32) {
        let (car, forward, front) = (now.car, now.car.pose.forward(), Vec2::from_angle(steered));
        let expected = now.envelope.axle_loads(car.velocity.x, 0.0);
        (self.friction, self.bank, self.grade, self.modelled) = (0.0, 0.0, 0.0, [Vec3::ZERO; 2]);
        for (index, (tyre, wheel)) in self.each.iter_mut().zip(&now.spec.wheels).enumerate() {
            let sensed = &car.wheels[index];
            let place = now
                .track
                .locate(car.pose.position + forward.rotate(wheel.position), now.place.segment);
            let ground = now.track.ground(place);
            let direction = if index < 2 { front } else { Vec2::X };
            let velocity = car.velocity + car.yaw_rate * wheel.position.perp();
            let ahead = direction.dot(velocity);
            tyre.feel_load(sensed.load, 0.5 * expected[index / 2], now.view.dt);
            let sliding =
                Vec2::new(ahead - sensed.spin * wheel.radius, direction.perp_dot(velocity));
            tyre.speed = ahead.abs().max(LEAST_SLIP_SPEED);
            tyre.slip = sliding / Vec2::new(tyre.speed, velocity.length().max(LEAST_SLIP_SPEED));
            tyre.friction = ground.surface.friction;
            let rated =
                |load: f32| wheel.tyre.grip_in(sensed.condition, load) * ground.surface.friction;
            tyre.grip = (rated(tyre.load) * now.envelope.grip[index / 2]).max(1.0);
            tyre.force = wheel.tyre.force(tyre.slip, tyre.grip);
            let modelled = direction.rotate(tyre.force) * (rated(sensed.load.max(0.0)) / tyre.grip);
            self.modelled[index / 2] += modelled.extend(wheel.position.perp_dot(modelled));
            self.grade += 0.5 * wheel.position.x.signum() * ground.level / now.spec.wheelbase();
            self.friction += 0.25 * tyre.friction;
            self.bank += 0.5 * wheel.position.y.signum() * ground.level / now.spec.track_width();
        }
        self.kick = (car.yaw_rate - std::mem::replace(&mut self.yaw_rate, car.yaw_rate)).abs();
        let is_flying = car.wheels.iter().all(|wheel| wheel.load <= 0.0);
        let flown = if is_flying { now.view.dt } else { -SETTLING * now.view.dt };
        self.flight = (self.flight + flown).max(0.0);
    }

    /// Of an axle's two tyres together.
    pub fn grip(&self, axle: usize) -> f32 {
        self.of_axle(axle, |tyre| tyre.grip).element_sum()
    }

    /// An axle's force ahead.
    pub fn push(&self, axle: usize) -> f32 {
        self.of_axle(axle, |tyre| tyre.force.x).element_sum()
    }

    /// An axle's mean slip ahead: positive under braking.
    pub fn slip_ahead(&self, axle: usize) -> f32 {
        0.5 * self.of_axle(axle, |tyre| tyre.slip.x).element_sum()
    }

    /// An axle's mean slip to the left.
    pub fn side_slip(&self, axle: usize) -> f32 {
        0.5 * self.of_axle(axle, |tyre| tyre.slip.y).element_sum()
    }

    /// That of the axle's better placed tyre.
    pub fn footing(&self, axle: usize) -> f32 {
        self.of_axle(axle, TyreState::footing).max_element()
    }

    fn of_axle(&self, axle: usize, figure: fn(&TyreState) -> f32) -> Vec2 {
        Vec2::new(figure(&self.each[2 * axle]), figure(&self.each[2 * axle + 1]))
    }
}
