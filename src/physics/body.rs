//! The sprung mass, as a rigid body that is stepped by semi-implicit Euler.

use glam::{Vec2, Vec3};

use super::STEP;
use crate::car::{GRAVITY, Model, Spec};
use crate::geometry::{Pose, wrap_angle};
use crate::track::{Place, Track};

/// The games stop roll and pitch at so many radians, so a car never turns over.
const MOST_TILT: f32 = 1.04;
/// The same in TORCS 1.3.4. On a steeper bank its cars stand on their upper wheels.
const EARLY_MOST_TILT: f32 = 0.35;
const FASTEST_SPIN: f32 = 9.0;

/// Triples are roll, pitch and yaw; pitch is positive with the nose down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub position: Vec2,
    pub height: f32,
    pub attitude: Vec3,
    /// In the world's frame.
    pub velocity: Vec2,
    pub climb: f32,
    pub turn_rates: Vec3,
    /// The yaw as a unit vector, and the velocity in the car's frame, as of the last step.
    pub forward: Vec2,
    pub local_velocity: Vec2,
    pub place: Place,
}

/// Force and moment on the body, in its own frame.
#[derive(Clone, Copy, Default)]
pub struct Load {
    pub force: Vec3,
    pub moment: Vec3,
}

/// The ground under one wheel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Patch {
    pub place: Place,
    pub height: f32,
    /// From the ground to the floor.
    pub ride_height: f32,
    pub friction: f32,
    pub rolling_resistance: f32,
}

impl Body {
    /// On its springs at a place, turned by `angle` from the road's direction, and rolling ahead.
    pub fn resting(spec: &Spec, track: &Track, place: Place, angle: f32, speed: f32) -> Body {
        let road = track.pose(place);
        let pose = Pose { heading: wrap_angle(road.heading + angle), ..road };
        let [front_right, front_left, rear_right, rear_left] = std::array::from_fn(|index| {
            let point = pose.to_world(spec.wheels[index].position);
            track.ground(track.locate(point, place.segment)).height()
                + spec.axles[index / 2].ride_height
        });
        let (front, rear) = (0.5 * (front_right + front_left), 0.5 * (rear_right + rear_left));
        let pitch = (rear - front) / spec.wheelbase();
        let roll = 0.5 * (front_left + rear_left - front_right - rear_right) / spec.track_width();
        let ahead = track.locate(pose.position + pose.forward(), place.segment);
        Body {
            position: pose.position,
            height: front + pitch * spec.axles[0].ahead + spec.gravity_height,
            attitude: Vec3::new(roll, pitch, pose.heading),
            velocity: speed * pose.forward(),
            climb: speed * (track.ground(ahead).level - track.ground(place).level),
            turn_rates: Vec3::ZERO,
            forward: pose.forward(),
            local_velocity: speed * Vec2::X,
            place,
        }
    }

    /// Finds the ground under a wheel, from where it was a step ago.
    #[inline]
    pub fn patch(&self, spec: &Spec, track: &Track, wheel: Vec2, near: Place) -> Patch {
        let place = track.locate(self.position + self.forward.rotate(wheel), near.segment);
        let ground = track.ground(place);
        let tilt =
            wheel.y * small_turn(self.attitude.x).y - wheel.x * small_turn(self.attitude.y).y;
        Patch {
            place,
            height: ground.height(),
            ride_height: self.height - spec.gravity_height + tilt - ground.height(),
            friction: ground.surface.friction,
            rolling_resistance: ground.surface.rolling_resistance,
        }
    }

    /// The games take the tyres' rolling drag from a slow yaw as a weak damping, and from a fast
    /// one as friction.
    #[inline]
    pub fn spin_drag(&self, spec: &Spec, rolling_drag: f32) -> f32 {
        let most = self.turn_rates.z.abs() * spec.inertia.z;
        (0.5 * rolling_drag * spec.wheelbase()).min(most).copysign(self.turn_rates.z)
    }

    #[inline]
    pub fn advance(&mut self, spec: &Spec, track: &Track, mass: f32, load: Load) {
        let per_mass = STEP / mass;
        self.forward = Vec2::from_angle(self.attitude.z);
        self.velocity += self.forward.rotate(load.force.truncate()) * per_mass;
        self.climb += load.force.z * per_mass;
        self.turn_rates += load.moment / spec.inertia * STEP;
        self.turn_rates.z = self.turn_rates.z.clamp(-FASTEST_SPIN, FASTEST_SPIN);
        self.local_velocity =
            Vec2::new(self.forward.dot(self.velocity), self.forward.perp_dot(self.velocity));

        self.position += self.velocity * STEP;
        self.height += self.climb * STEP;
        let turned = self.attitude + self.turn_rates * STEP;
        let is_early = spec.conditions.model == Model::EarlySimuv2;
        let most_tilt = Vec2::splat(if is_early { EARLY_MOST_TILT } else { MOST_TILT });
        self.attitude = turned.truncate().clamp(-most_tilt, most_tilt).extend(wrap_angle(turned.z));
        self.place = track.locate(self.position, self.place.segment);
    }

    /// Bounces off the ground at a place, and gives the speed that this takes off it and the damage that it does.
    pub fn land(&mut self, track: &Track, place: Place) -> (f32, f32) {
        let (normal, surface) = (track.normal(place), track.ground(place).surface);
        let impact = (-self.velocity.extend(self.climb).dot(normal) * surface.rebound).max(0.0);
        self.velocity += impact * normal.truncate();
        self.climb += impact * normal.z;
        (impact, surface.damage * impact)
    }
}

/// The pull of gravity along the ground under four wheels, per kilogram.
#[inline]
pub fn downhill(spec: &Spec, heights: [f32; 4]) -> Vec2 {
    let [front_right, front_left, rear_right, rear_left] = heights;
    GRAVITY
        * Vec2::new(
            (rear_right + rear_left - front_right - front_left) / (2.0 * spec.wheelbase()),
            (front_right + rear_right - front_left - rear_left) / (2.0 * spec.track_width()),
        )
}

/// Cosine and sine of an angle of up to about a radian, by their series.
#[inline]
pub fn small_turn(angle: f32) -> Vec2 {
    let squared = angle * angle;
    Vec2::new(
        1.0 - squared * (0.5 - squared * (1.0 / 24.0)),
        angle * (1.0 - squared * (1.0 / 6.0 - squared * (1.0 / 120.0))),
    )
}
