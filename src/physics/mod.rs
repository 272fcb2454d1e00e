//! One car moving on a track, under the same laws as in TORCS: a sprung body on four tyres.

mod contact;
mod corner;
mod differential;
mod powertrain;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use contact::Touches;
#[cfg(feature = "sim")]
pub use contact::collide;
use corner::Corner;
use glam::{Vec2, Vec3};
use powertrain::Powertrain;

use crate::car::{Aero, CarState, Controls, GRAVITY, Spec};
use crate::geometry::{Pose, wrap_angle};
use crate::track::{Place, Track};

/// The time that one step of the physics covers, in seconds.
pub const STEP: f32 = 0.002;
/// The games stop roll and pitch here, so a car never turns over.
const MOST_TILT: f32 = 1.04;
const FASTEST_SPIN: f32 = 9.0;

/// A car in motion.
#[derive(Clone, Debug)]
pub struct Vehicle {
    spec: Arc<Spec>,
    body: Body,
    corners: [Corner; 4],
    powertrain: Powertrain,
    /// The angle of the inner front wheel.
    steer: f32,
    pub fuel: f32,
    pub damage: f32,
    /// What it touched in the last step.
    pub touches: Touches,
}

/// The sprung mass. Triples are roll, pitch and yaw; pitch is positive with the nose down.
#[derive(Clone, Copy, Debug, Default)]
struct Body {
    position: Vec2,
    height: f32,
    attitude: Vec3,
    /// In the world's frame.
    velocity: Vec2,
    climb: f32,
    turn_rates: Vec3,
    /// The yaw as a unit vector, and the velocity in the car's frame, as of the last step.
    forward: Vec2,
    local_velocity: Vec2,
    place: Place,
}

/// Force and moment on the body, in its own frame.
#[derive(Clone, Copy, Default)]
struct Load {
    force: Vec3,
    moment: Vec3,
}

impl Vehicle {
    /// A car that rests on its springs at a place, turned by `angle` from the road's direction.
    pub fn new(spec: Arc<Spec>, track: &Track, place: Place, angle: f32) -> Vehicle {
        let mut vehicle = Vehicle {
            body: Body::default(),
            corners: Default::default(),
            powertrain: Powertrain::new(&spec),
            steer: 0.0,
            fuel: spec.starting_fuel,
            damage: 0.0,
            touches: Touches::default(),
            spec,
        };
        vehicle.put(track, place, angle, 0.0);
        vehicle
    }

    /// Sets the car down on the ground, rolling straight ahead at a speed, in the gear that it is in.
    pub fn put(&mut self, track: &Track, place: Place, angle: f32, speed: f32) {
        let road = track.pose(place);
        let pose = Pose { heading: wrap_angle(road.heading + angle), ..road };
        let spec = &*self.spec;
        let [front_right, front_left, rear_right, rear_left] =
            spec.wheels.each_ref().map(|wheel| {
                let ground =
                    track.ground(track.locate(pose.to_world(wheel.position), place.segment));
                ground.height() + wheel.suspension.ride_height()
            });
        let (front, rear) = (0.5 * (front_right + front_left), 0.5 * (rear_right + rear_left));
        let pitch = (rear - front) / spec.wheelbase();
        let roll = 0.5 * (front_left + rear_left - front_right - rear_right) / spec.track_width();
        let ahead = track.locate(pose.position + pose.forward(), place.segment);
        self.body = Body {
            position: pose.position,
            height: front + pitch * spec.axles[0].ahead + spec.gravity_height,
            attitude: Vec3::new(roll, pitch, pose.heading),
            velocity: speed * pose.forward(),
            climb: speed * (track.ground(ahead).level - track.ground(place).level),
            turn_rates: Vec3::ZERO,
            forward: pose.forward(),
            local_velocity: speed * Vec2::X,
            place,
        };
        self.corners = spec.wheels.each_ref().map(|wheel| Corner::new(wheel, place, speed));
    }

    /// Raises the centre of gravity to a height above the road, if it is lower, for the drop onto the grid.
    #[cfg(feature = "sim")]
    pub fn lift(&mut self, track: &Track, height: f32) {
        self.body.height = self.body.height.max(track.ground(self.body.place).height() + height);
    }

    #[cfg(feature = "sim")]
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    pub fn pose(&self) -> Pose {
        Pose { position: self.body.position, heading: self.body.attitude.z }
    }

    pub fn place(&self) -> Place {
        self.body.place
    }

    /// In the world's frame.
    #[cfg(feature = "sim")]
    pub fn velocity(&self) -> Vec2 {
        self.body.velocity
    }

    /// What its instruments show.
    pub fn state(&self, track: &Track) -> CarState {
        CarState {
            pose: self.pose(),
            distance: track.distance(self.body.place),
            velocity: self.body.local_velocity,
            yaw_rate: self.body.turn_rates.z,
            wheels: self.corners.each_ref().map(Corner::state),
            gear: self.powertrain.gear,
            engine_speed: self.powertrain.engine_speed,
            fuel: self.fuel,
            damage: self.damage,
        }
    }

    /// One step before the start, when only the steering and the engine move.
    #[cfg(feature = "sim")]
    pub fn idle(&mut self, controls: &Controls) {
        self.turn_steering(controls.steer);
        self.powertrain.burn(&self.spec, &Controls { gear: 0, ..*controls }, &mut self.fuel);
        self.powertrain.follow_axle(&self.spec, 0.0);
    }

    /// One [`STEP`]. `drag_share` is what other cars' slipstreams leave of the body's drag.
    pub fn step(&mut self, track: &Track, controls: &Controls, drag_share: f32) {
        self.touches = Touches::default();
        self.turn_steering(controls.steer);
        self.powertrain.burn(&self.spec, controls, &mut self.fuel);
        let mut load = self.air_load(drag_share);
        self.roll_on_ground(track, &mut load);
        self.powertrain.turn_wheels(&self.spec, &mut self.corners, controls.brake);
        self.advance(track, load);
        self.touch_ground(track);
        self.touch_walls(track);
    }

    fn turn_steering(&mut self, command: f32) {
        let most = self.spec.steer_rate * STEP;
        self.steer += (command * self.spec.steer_lock - self.steer).clamp(-most, most);
    }

    fn air_load(&self, drag_share: f32) -> Load {
        let (aero, body) = (&self.spec.aero, &self.body);
        let speed = body.local_velocity.x;
        let (pressure, worn) = (speed * speed, Aero::damage_drag(self.damage));
        let mut load = Load::default();
        load.force.x = -aero.body_drag * speed * speed.abs() * worn * drag_share;
        if speed <= 0.0 {
            return load;
        }
        let head_on = speed / body.local_velocity.extend(body.climb).length();
        let suction = pressure
            * head_on
            * aero.ground_effect(self.corners.iter().map(|corner| corner.ride_height).sum());
        let tilt = body.climb / speed.max(1.0) + body.attitude.y;
        for ((wing, floor), axle) in aero.wings.iter().zip(aero.floor).zip(&self.spec.axles) {
            let (drag, downforce) =
                (wing.drag(tilt) * pressure * worn, wing.downforce(tilt) * pressure);
            load.force -= Vec3::new(drag, 0.0, downforce + floor * suction);
            load.moment.y +=
                downforce * wing.ahead + drag * wing.above + floor * suction * axle.ahead;
        }
        load
    }

    /// Adds what the four wheels, and the slope under them, do to the body.
    fn roll_on_ground(&mut self, track: &Track, load: &mut Load) {
        let (spec, body) = (&*self.spec, &self.body);
        for (corner, wheel) in self.corners.iter_mut().zip(&spec.wheels) {
            corner.meet_ground(wheel, body, spec.gravity_height, track);
        }
        let steering = self.wheel_directions();
        for (index, axle) in spec.axles.iter().enumerate() {
            let shared =
                corner::axle_forces(axle, &self.corners[2 * index], &self.corners[2 * index + 1]);
            for (side, shared) in shared.into_iter().enumerate() {
                let (corner, wheel) =
                    (&mut self.corners[2 * index + side], &spec.wheels[2 * index + side]);
                let lift = corner.carry(wheel, shared);
                let grip =
                    corner.grip(wheel, body, if index == 0 { steering[side] } else { Vec2::X });
                load.force += grip.extend(lift);
                load.moment += Vec3::new(
                    lift * wheel.position.y + grip.y * axle.roll_lever,
                    -lift * wheel.position.x - grip.x * (spec.gravity_height + corner.ride_height),
                    wheel.position.perp_dot(grip),
                );
            }
        }
        let [front_right, front_left, rear_right, rear_left] =
            self.corners.each_ref().map(|corner| corner.ground_height);
        let downhill = Vec2::new(
            (rear_right + rear_left - front_right - front_left) / (2.0 * spec.wheelbase()),
            (front_right + rear_right - front_left - rear_left) / (2.0 * spec.track_width()),
        );
        load.force += (spec.mass + self.fuel) * GRAVITY * downhill.extend(-1.0);
    }

    /// Where the right and left front wheel point: Ackermann's geometry turns the outer one less.
    fn wheel_directions(&self) -> [Vec2; 2] {
        let inner = corner::small_turn(self.steer);
        let widening = inner.y.abs() * self.spec.track_width() / self.spec.wheelbase();
        let outer = Vec2::new(inner.x + widening, inner.y).normalize();
        if self.steer > 0.0 { [outer, inner] } else { [inner, outer] }
    }

    fn advance(&mut self, track: &Track, load: Load) {
        let (spec, body) = (&*self.spec, &mut self.body);
        let per_mass = STEP / (spec.mass + self.fuel);
        let rolling: f32 = self.corners.iter().map(Corner::rolling_drag).sum();
        // The games take rolling drag from a slow yaw as a weak damping, and from a fast one as friction.
        let spin_drag =
            (0.5 * rolling * spec.wheelbase()).min(body.turn_rates.z.abs() * spec.inertia.z);
        let moment = load.moment - Vec3::Z * spin_drag.copysign(body.turn_rates.z);
        body.forward = Vec2::from_angle(body.attitude.z);
        let speed = body.velocity.length().max(f32::EPSILON);
        body.velocity *= 1.0 - (rolling * per_mass / speed).min(1.0);
        body.velocity += body.forward.rotate(load.force.truncate()) * per_mass;
        body.climb += load.force.z * per_mass;
        body.turn_rates += moment / spec.inertia * STEP;
        body.turn_rates.z = body.turn_rates.z.clamp(-FASTEST_SPIN, FASTEST_SPIN);
        body.local_velocity =
            Vec2::new(body.forward.dot(body.velocity), body.forward.perp_dot(body.velocity));

        body.position += body.velocity * STEP;
        body.height += body.climb * STEP;
        let turned = body.attitude + body.turn_rates * STEP;
        body.attitude = turned
            .truncate()
            .clamp(Vec2::splat(-MOST_TILT), Vec2::splat(MOST_TILT))
            .extend(wrap_angle(turned.z));
        body.place = track.locate(body.position, body.place.segment);
    }
}
