//! What each tyre is doing now: its slip, and the grip that it has.

use glam::Vec2;

use crate::driver::Situation;
use crate::geometry::lerp;

/// Wheel loads are averaged over this time, in seconds, so that bumps do not shake the controls.
const LOAD_MEMORY: f32 = 0.05;
/// Slip is measured against at least this speed, in m/s, since at rest it has no meaning.
pub const LEAST_SLIP_SPEED: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct TyreState {
    /// Ahead: positive under braking. To the left: positive when it slides to the left.
    pub slip: Vec2,
    /// The force that it is rated for, with its load, condition and ground.
    pub grip: f32,
    /// From 0 in the air to 1 when it is firmly on the ground.
    pub contact: f32,
    /// Of the ground under it.
    pub friction: f32,
    /// In the wheel's own frame.
    pub force: Vec2,
    /// The speed that the slip ahead is a share of.
    pub speed: f32,
    load: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tyres {
    pub each: [TyreState; 4],
    /// The mean friction of the ground under them.
    pub friction: f32,
    /// The ground's rise per metre to the car's left.
    pub bank: f32,
}

impl Tyres {
    /// `steered` is the mean angle of the front wheels.
    pub fn observe(&mut self, now: &Situation, steered: f32) {
        let (car, forward, front) = (now.car, now.car.pose.forward(), Vec2::from_angle(steered));
        let fading = (now.view.dt / LOAD_MEMORY).clamp(0.0, 1.0);
        let expected = now.envelope.axle_loads(car.velocity.x, 0.0);
        (self.friction, self.bank) = (0.0, 0.0);
        for (index, (tyre, wheel)) in self.each.iter_mut().zip(&now.spec.wheels).enumerate() {
            let sensed = &car.wheels[index];
            let ground = now.track.ground(
                now.track
                    .locate(car.pose.position + forward.rotate(wheel.position), now.place.segment),
            );
            let direction = if index < 2 { front } else { Vec2::X };
            let velocity = car.velocity + car.yaw_rate * wheel.position.perp();
            let ahead = direction.dot(velocity);
            // Bumps and jumps come and go faster than a driver can answer, so part of the load is the expected one.
            let load = lerp([0.5 * expected[index / 2], sensed.load], 0.6);
            tyre.load = if tyre.load > 0.0 { lerp([tyre.load, load], fading) } else { load };
            tyre.speed = ahead.abs().max(LEAST_SLIP_SPEED);
            tyre.slip = Vec2::new(
                (ahead - sensed.spin * wheel.radius) / tyre.speed,
                direction.perp_dot(velocity) / velocity.length().max(LEAST_SLIP_SPEED),
            );
            tyre.grip =
                (wheel.tyre.grip(tyre.load) * ground.surface.friction * sensed.condition).max(1.0);
            let contact = (sensed.load / (0.2 * expected[index / 2])).clamp(0.0, 1.0);
            tyre.contact = lerp([tyre.contact, contact], (now.view.dt / 0.06).min(1.0));
            tyre.friction = ground.surface.friction;
            tyre.force = wheel.tyre.force(tyre.slip, tyre.grip);
            self.friction += 0.25 * ground.surface.friction;
            self.bank += 0.5 * wheel.position.y.signum() * ground.level / now.spec.track_width();
        }
    }

    /// The right and left tyre of the front (0) or rear (1) axle.
    pub fn axle(&self, axle: usize) -> [&TyreState; 2] {
        [&self.each[2 * axle], &self.each[2 * axle + 1]]
    }
}
