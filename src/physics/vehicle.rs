//! A car in motion, and the one place where its physics model is chosen.

use std::sync::Arc;

use glam::Vec2;

use super::STEP;
use super::body::{Body, small_turn};
use super::running_gear::{Inputs, RunningGear};
use super::{simuv2, simuv5};
use crate::car::{Car, CarState, Conditions, Controls, Model, Spec};
use crate::geometry::Pose;
use crate::track::{Place, Track};

/// A car as a game's physics reads it. It fails, with the cause, on figures that no car could drive with.
pub fn spec(car: &Car, conditions: Conditions) -> Result<Spec, String> {
    match conditions.model {
        Model::Simuv2 | Model::EarlySimuv2 => simuv2::spec(car, conditions),
        Model::Simuv5 => simuv5::spec(car, conditions),
    }
}

#[derive(Clone, Debug)]
pub struct Vehicle {
    pub(super) spec: Arc<Spec>,
    pub(super) body: Body,
    model: Chosen,
    /// The angle of the inner front wheel.
    steer: f32,
    pub fuel: f32,
    pub damage: f32,
    /// What it touched in the last step.
    pub touches: Touches,
}

#[derive(Clone, Debug)]
enum Chosen {
    Simuv2(Box<simuv2::Simuv2>),
    Simuv5(Box<simuv5::Simuv5>),
}

/// What a car touched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Touches {
    pub barrier: bool,
    pub pit_wall: bool,
    pub car: bool,
}

impl Touches {
    pub fn wall(self) -> bool {
        self.barrier || self.pit_wall
    }
}

impl Vehicle {
    /// A car that rests on its springs at a place, turned by `angle` from the road's direction.
    pub fn new(spec: Arc<Spec>, track: &Track, place: Place, angle: f32) -> Vehicle {
        let model = match spec.conditions.model {
            Model::Simuv2 | Model::EarlySimuv2 => Chosen::Simuv2(simuv2::Simuv2::new(&spec).into()),
            Model::Simuv5 => Chosen::Simuv5(simuv5::Simuv5::new(&spec).into()),
        };
        let mut vehicle = Vehicle {
            body: Body::default(),
            model,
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
        self.body = Body::resting(&self.spec, track, place, angle, speed);
        self.model.get_mut().put(&self.spec, place, speed);
    }

    /// The car that its instruments show, with its steering at a command. Its springs are at rest.
    pub fn as_seen(
        spec: Arc<Spec>,
        track: &Track,
        place: Place,
        car: &CarState,
        steer: f32,
    ) -> Vehicle {
        let angle = car.pose.heading - track.heading(place);
        let mut vehicle = Vehicle::new(spec, track, place, angle);
        vehicle.put(track, place, angle, car.velocity.x);
        vehicle.skid(car.velocity, car.yaw_rate);
        vehicle.model.get_mut().adopt(&vehicle.spec, car);
        Vehicle {
            steer: steer * vehicle.spec.steer_lock,
            fuel: car.fuel,
            damage: car.damage,
            ..vehicle
        }
    }

    /// Gives the body a velocity in its own frame, and a rate of yaw.
    pub fn skid(&mut self, velocity: Vec2, yaw_rate: f32) {
        let body = &mut self.body;
        (body.local_velocity, body.velocity) = (velocity, body.forward.rotate(velocity));
        body.turn_rates.z = yaw_rate;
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

    /// Changes the car's figures, and leaves its motion as it is.
    #[cfg(feature = "sim")]
    pub fn refit(&mut self, spec: Arc<Spec>) {
        self.spec = spec;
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

    /// Of the centre of gravity, in the world's frame.
    #[cfg(feature = "sim")]
    pub fn height(&self) -> f32 {
        self.body.height
    }

    /// How fast that rises.
    #[cfg(feature = "sim")]
    pub fn climb(&self) -> f32 {
        self.body.climb
    }

    /// Roll, pitch and yaw.
    #[cfg(feature = "sim")]
    pub fn attitude(&self) -> glam::Vec3 {
        self.body.attitude
    }

    /// What its instruments show.
    pub fn state(&self, track: &Track) -> CarState {
        let mut state = CarState {
            pose: self.pose(),
            distance: track.distance(self.body.place),
            velocity: self.body.local_velocity,
            yaw_rate: self.body.turn_rates.z,
            fuel: self.fuel,
            damage: self.damage,
            ..CarState::default()
        };
        self.running_gear().show(&mut state);
        state
    }

    /// Whether the engine has broken for good.
    #[cfg(feature = "sim")]
    pub fn is_broken(&self) -> bool {
        self.running_gear().is_broken()
    }

    /// Takes off some points of damage.
    #[cfg(feature = "sim")]
    pub fn repair(&mut self, points: f32) {
        if points >= 1.0 {
            self.damage = (self.damage - points.floor()).max(0.0);
            self.model.get_mut().repair();
        }
    }

    /// What a pit stop does besides fuel and repairs. `compound` is that of the new tyres.
    #[cfg(feature = "sim")]
    pub fn service(&mut self, new_tyres: bool, compound: Option<u8>) {
        if let Some(number) = compound.filter(|_| new_tyres) {
            Arc::make_mut(&mut self.spec).fit_compound(number);
        }
        self.model.get_mut().service(&self.spec, new_tyres);
    }

    /// What the game makes of a driver's answer, for the whole of the next tick.
    pub fn accept(&self, answer: Controls) -> Controls {
        let controls = answer.limited();
        let throttle = controls.throttle.min(self.running_gear().throttle_limit(&controls));
        Controls { throttle, ..controls }
    }

    /// One step before the start, when only the steering and the engine move.
    #[cfg(feature = "sim")]
    pub fn idle(&mut self, controls: &Controls) {
        self.turn_steering(controls.steer);
        self.model.get_mut().idle(&self.spec, controls, &mut self.fuel);
    }

    /// One [`STEP`]. `drag_share` is what other cars' slipstreams leave of the body's drag.
    pub fn step(&mut self, track: &Track, controls: &Controls, drag_share: f32) {
        self.touches = Touches::default();
        self.turn_steering(controls.steer);
        let (spec, steering, damage) = (&*self.spec, self.wheel_directions(), self.damage);
        let inputs = Inputs { spec, track, controls, steering, drag_share, damage };
        self.damage += self.model.get_mut().step(&inputs, &mut self.body, &mut self.fuel);
        self.touch_walls(track);
    }

    pub(super) fn running_gear(&self) -> &dyn RunningGear {
        match &self.model {
            Chosen::Simuv2(model) => &**model,
            Chosen::Simuv5(model) => &**model,
        }
    }

    fn turn_steering(&mut self, command: f32) {
        let most = self.spec.steer_rate * STEP;
        self.steer += (command * self.spec.steer_lock - self.steer).clamp(-most, most);
    }

    /// Where the right and left front wheel point: Ackermann's geometry turns the outer one less.
    fn wheel_directions(&self) -> [Vec2; 2] {
        let inner = small_turn(self.steer);
        let widening = inner.y.abs() * self.spec.track_width() / self.spec.wheelbase();
        let outer = Vec2::new(inner.x + widening, inner.y).normalize();
        if self.steer > 0.0 { [outer, inner] } else { [inner, outer] }
    }
}

impl Chosen {
    fn get_mut(&mut self) -> &mut dyn RunningGear {
        match self {
            Chosen::Simuv2(model) => &mut **model,
            Chosen::Simuv5(model) => &mut **model,
        }
    }
}
