//! One corner of a car: its spring, wheel and tyre.

use glam::Vec2;

use crate::car::{Axle, Wheel, WheelState};
use crate::physics::STEP;
use crate::physics::body::{Body, Patch, small_turn};
use crate::track::Place;

/// Below this speed, in m/s, a wheel's direction of travel means nothing.
const AT_REST: f32 = 1e-6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Corner {
    pub patch: Patch,
    pub spin: f32,
    /// The torque with which the ground holds the wheel back.
    pub ground_torque: f32,

    spring_length: f32,
    /// How fast the spring shortens.
    closing: f32,
    /// How fast the wheel rises towards the body while the ground does not hold it.
    free_rise: f32,
    is_hanging: bool,
    load: f32,
    /// The games average these two with their values of the step before, which calms them at rest.
    last_force: Vec2,
    last_spin: f32,
}

impl Corner {
    pub fn new(wheel: &Wheel, place: Place, speed: f32) -> Corner {
        let (spin, spring) = (speed / wheel.radius, &wheel.suspension);
        let patch = Patch { place, ride_height: spring.ride_height(), ..Patch::default() };
        Corner {
            patch,
            spin,
            last_spin: spin,
            spring_length: spring.rest_length,
            ..Corner::default()
        }
    }

    pub fn state(&self) -> WheelState {
        WheelState { spin: self.spin, load: self.load, ..WheelState::default() }
    }

    pub fn adopt(&mut self, WheelState { spin, .. }: WheelState) {
        (self.spin, self.last_spin) = (spin, spin);
    }

    /// Lets the spring follow the ground.
    #[inline]
    pub fn meet_ground(&mut self, wheel: &Wheel, patch: Patch) {
        self.patch = patch;
        let spring = &wheel.suspension;
        let free = self.spring_length - self.free_rise * STEP * spring.bellcrank;
        let (on_ground, shortest) =
            (self.patch.ride_height * spring.bellcrank, spring.packers * spring.bellcrank);
        if on_ground < free || free < shortest {
            self.free_rise = 0.0;
        }
        let length = free.min(on_ground).max(shortest);
        self.is_hanging = length > spring.longest;
        let length = length.min(spring.longest);
        self.closing = (self.spring_length - length) * (1.0 / STEP);
        self.spring_length = length;
    }

    /// The force with which this corner lifts the body, given its share of the axle's.
    #[inline]
    pub fn carry(&mut self, wheel: &Wheel, from_axle: f32) -> f32 {
        let lift = if self.is_hanging && self.free_rise <= 0.0 {
            self.free_rise * wheel.mass / STEP
        } else {
            from_axle + wheel.suspension.force(self.spring_length, self.closing).max(0.0)
        };
        self.free_rise = if self.is_hanging && self.free_rise <= 0.0 {
            0.0
        } else {
            self.free_rise - STEP * lift / wheel.mass
        };
        self.load = lift.max(0.0);
        lift
    }

    /// The same in TORCS 1.3.4. A hanging wheel bears nothing, no wheel pulls the body down, and only
    /// its own spring and damper move a wheel, which the damper may even lift.
    #[inline]
    pub fn carry_early(&mut self, wheel: &Wheel, from_axle: f32) -> f32 {
        let spring = wheel.suspension.force(self.spring_length, self.closing);
        let rise = if self.is_hanging { self.free_rise.max(0.0) } else { self.free_rise };
        self.free_rise = rise - STEP * spring / wheel.mass;
        self.load = if self.is_hanging { 0.0 } else { (from_axle + spring).max(0.0) };
        self.load
    }

    /// The tyre's force in the car's frame, with the wheel steered to a direction.
    #[inline]
    pub fn grip(&mut self, wheel: &Wheel, body: &Body, steered: Vec2) -> Vec2 {
        let direction =
            if wheel.toe == 0.0 { steered } else { steered.rotate(small_turn(wheel.toe)) };
        let velocity = body.local_velocity + body.turn_rates.z * wheel.position.perp();
        let (speed, ahead, tread_speed) =
            (velocity.length(), direction.dot(velocity), self.spin * wheel.radius);
        let slip = if speed < AT_REST {
            Vec2::new(-tread_speed, 0.0)
        } else {
            Vec2::new(ahead - tread_speed, direction.perp_dot(velocity))
                / Vec2::new(ahead.abs().max(AT_REST), speed)
        };
        let force = wheel.tyre.force(slip, wheel.tyre.grip(self.load) * self.patch.friction);
        let calmed = force.midpoint(std::mem::replace(&mut self.last_force, force));
        self.ground_torque = calmed.x * wheel.radius;
        direction.rotate(calmed)
    }

    #[inline]
    pub fn set_spin(&mut self, spin: f32) {
        self.spin = 0.5 * (spin + std::mem::replace(&mut self.last_spin, spin));
    }

    #[inline]
    pub fn rolling_drag(&self) -> f32 {
        self.load * self.patch.rolling_resistance
    }
}

/// What the anti-roll bar and the third spring add to the right and left wheel.
#[inline]
pub fn axle_forces(axle: &Axle, right: &Corner, left: &Corner) -> [f32; 2] {
    let bar = axle.anti_roll * (left.spring_length - right.spring_length);
    let length = 0.5 * (left.spring_length + right.spring_length);
    let heave = match &axle.heave {
        Some(spring) if length < spring.longest => {
            0.5 * spring.force(length, 0.5 * (left.closing + right.closing)).max(0.0)
        }
        _ => 0.0,
    };
    [heave + bar, heave - bar]
}
