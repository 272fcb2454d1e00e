//! One corner of a car: its spring, wheel and tyre.

use glam::Vec2;

use super::tyres::Rubber;
use crate::car::{Features, Suspension, TyreWork, Wheel, WheelState, ZERO_CELSIUS};
use crate::physics::STEP;
use crate::physics::body::{Body, Patch, small_turn};
use crate::track::Place;

/// Below this speed, in m/s, a wheel's direction of travel means nothing.
const AT_REST: f32 = 1e-6;
/// A wheel that is more than this above the ground, in metres, bears no load.
const CLEAR_OF_GROUND: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default)]
pub struct Corner {
    pub patch: Patch,
    pub rubber: Rubber,
    pub spring: Spring,
    pub spin: f32,
    /// Where the wheel points, and how fast it moves that way.
    pub direction: Vec2,
    pub rolling_speed: f32,
    /// Ahead, positive under braking; and to the left.
    pub slip: Vec2,
    pub load: f32,
    /// The torque with which the ground holds the wheel back.
    pub ground_torque: f32,
    pub is_bottoming: bool,
    is_hanging: bool,
    is_in_air: bool,
    /// How fast the spring would shorten if the ground let it.
    free_closing: f32,
    /// In the car's frame.
    force: Vec2,
    /// The game averages these two with their values of the step before, which calms them at rest.
    last_force: Vec2,
    pub last_spin: f32,
}

/// A spring and damper in motion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spring {
    pub length: f32,
    /// How fast it shortens.
    pub closing: f32,
    /// The share of its damping that hard landings have cost.
    pub leak: f32,
    force: f32,
}

impl Spring {
    /// Its force passes through zero for one step whenever it changes sign.
    #[inline]
    pub fn push(&mut self, suspension: &Suspension) -> f32 {
        let force = suspension.worn_force(self.length, self.closing, 1.0 - self.leak);
        self.force = if force * self.force < 0.0 { 0.0 } else { force };
        self.force
    }
}

impl Corner {
    pub fn new(
        wheel: &Wheel,
        rubber: Rubber,
        ride_height: f32,
        place: Place,
        speed: f32,
    ) -> Corner {
        let spin = speed / wheel.radius;
        Corner {
            patch: Patch { place, ride_height, ..Patch::default() },
            rubber,
            spring: Spring {
                length: ride_height * wheel.suspension.bellcrank,
                ..Spring::default()
            },
            spin,
            last_spin: spin,
            direction: small_turn(wheel.toe),
            ..Corner::default()
        }
    }

    pub fn state(&self) -> WheelState {
        let Rubber { condition, worn, temperature, .. } = self.rubber;
        let temperature = if temperature > 0.0 { temperature - ZERO_CELSIUS } else { 0.0 };
        WheelState { spin: self.spin, load: self.load, condition, tread: 1.0 - worn, temperature }
    }

    pub fn adopt(&mut self, WheelState { spin, condition, tread, temperature, .. }: WheelState) {
        (self.spin, self.last_spin) = (spin, spin);
        if self.rubber.temperature > 0.0 {
            (self.rubber.condition, self.rubber.worn) = (condition, 1.0 - tread);
            self.rubber.temperature = temperature + ZERO_CELSIUS;
        }
    }

    /// Lets the spring follow the ground, as fast as it can push the wheel down.
    #[inline]
    pub fn meet_ground(&mut self, suspension: &Suspension, patch: Patch) {
        let free = (self.spring.length - self.free_closing * STEP) / suspension.bellcrank;
        let travel = free.min(patch.ride_height);
        self.patch = patch;
        self.is_in_air = patch.ride_height > free + CLEAR_OF_GROUND;
        self.is_bottoming = travel < suspension.packers && !self.is_in_air;
        self.is_hanging = travel.max(suspension.packers) >= suspension.longest;
        let length = travel.max(suspension.packers).min(suspension.longest) * suspension.bellcrank;
        self.spring.closing = (self.spring.length - length) * (1.0 / STEP);
        self.spring.length = length;
    }

    /// Works out the force with which this corner lifts the body, given its share of the axle's.
    #[inline]
    pub fn carry(&mut self, wheel: &Wheel, features: &Features, from_axle: f32) {
        let (own, bellcrank) = (self.spring.push(&wheel.suspension), wheel.suspension.bellcrank);
        if self.is_hanging {
            // The wheel is stopped at the end of its travel, and jerks the body.
            self.load = (self.spring.closing - self.free_closing) * wheel.mass / (bellcrank * STEP);
            self.free_closing = 0.0;
        } else {
            let on_wheel = if features.axle_moves_wheels { own + from_axle } else { own };
            self.free_closing = self.spring.closing - bellcrank * STEP * on_wheel / wheel.mass;
            self.load = if self.is_in_air { 0.0 } else { (own + from_axle).max(0.0) };
        }
    }

    /// The tyre's force in the car's frame, with the wheel steered to a direction.
    #[inline]
    pub fn grip(&mut self, wheel: &Wheel, features: &Features, body: &Body, steered: Vec2) -> Vec2 {
        self.direction =
            if wheel.toe == 0.0 { steered } else { steered.rotate(small_turn(wheel.toe)) };
        let velocity = body.local_velocity + body.turn_rates.z * wheel.position.perp();
        self.rolling_speed = self.direction.dot(velocity);
        let least_speed = if features.static_friction { 1.0 } else { AT_REST };
        let sliding = Vec2::new(
            self.rolling_speed - self.spin * wheel.radius,
            self.direction.perp_dot(velocity),
        );
        let speeds =
            Vec2::new(self.rolling_speed.abs().max(least_speed), velocity.length().max(AT_REST));
        self.slip = if self.is_hanging { Vec2::ZERO } else { sliding / speeds };
        let grip = wheel.tyre.grip_in(self.rubber.condition, self.load) * self.patch.friction;
        let mut force = wheel.tyre.force(self.slip, grip);
        if !features.static_friction {
            force = force.midpoint(std::mem::replace(&mut self.last_force, force));
        }
        self.ground_torque = force.x * wheel.radius;
        self.force = self.direction.rotate(force);
        self.force
    }

    /// Takes the spin that the drivetrain has worked out.
    #[inline]
    pub fn set_spin(&mut self, wheel: &Wheel, spin: f32, rolls_freely: bool) {
        if rolls_freely {
            let rolling = self.rolling_speed / wheel.radius;
            let overshoots = (rolling - spin) * (rolling - self.last_spin) < 0.0;
            self.spin = if overshoots { rolling } else { spin };
            self.last_spin = self.spin;
        } else {
            self.spin = 0.5 * (spin + std::mem::replace(&mut self.last_spin, spin));
        }
    }

    /// Heats and wears the tyre as if it went on like this for some seconds.
    pub fn work_tyre(&mut self, wheel: &Wheel, seconds: f32) {
        if let Some(heat) = &wheel.tyre.compound.heat {
            let speed = (self.spin * wheel.radius).abs();
            let work =
                TyreWork { load: self.load, force: self.force, slip: self.slip.length(), speed };
            self.rubber.work(heat, &work, seconds);
        }
    }
}
