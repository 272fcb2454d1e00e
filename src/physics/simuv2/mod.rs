//! TORCS's physics: that of 1.3.7, and where it differs that of 1.3.4.

mod corner;
mod differential;
mod early;
mod powertrain;
mod spec;

use corner::Corner;
use glam::{Vec2, Vec3};
use powertrain::Powertrain;
pub use spec::spec;

use super::body::{Body, Load, downhill};
use super::running_gear::{ContactLaw, Inputs, RunningGear};
use crate::car::{Aero, CarState, Controls, GRAVITY, Model, Spec};
use crate::physics::STEP;
use crate::track::Place;

#[derive(Clone, Debug)]
pub struct Simuv2 {
    corners: [Corner; 4],
    powertrain: Powertrain,
}

impl RunningGear for Simuv2 {
    fn put(&mut self, spec: &Spec, place: Place, speed: f32) {
        self.corners = spec.wheels.each_ref().map(|wheel| Corner::new(wheel, place, speed));
    }

    fn idle(&mut self, spec: &Spec, controls: &Controls, fuel: &mut f32) {
        self.powertrain.burn(spec, &Controls { gear: 0, ..*controls }, fuel);
        self.powertrain.follow_axle(spec, 0.0);
    }

    fn step(&mut self, inputs: &Inputs, body: &mut Body, fuel: &mut f32) -> f32 {
        let Inputs { spec, track, controls, .. } = *inputs;
        self.powertrain.burn(spec, controls, fuel);
        let (mut load, mass) = (self.air_load(inputs, body), spec.mass_with(*fuel));
        self.roll_on_ground(inputs, body, &mut load);
        self.powertrain.turn_wheels(spec, &mut self.corners, controls.brake);

        let heights = self.corners.each_ref().map(|corner| corner.patch.height);
        load.force += mass * downhill(spec, heights).extend(-GRAVITY);
        let rolling: f32 = self.corners.iter().map(Corner::rolling_drag).sum();
        load.moment.z -= body.spin_drag(spec, rolling);
        let speed = body.velocity.length().max(f32::EPSILON);
        body.velocity *= 1.0 - (rolling * STEP / (mass * speed)).min(1.0);
        body.advance(spec, track, mass, load);
        self.bottom_out(inputs, body)
    }

    fn show(&self, state: &mut CarState) {
        state.wheels = self.corners.each_ref().map(Corner::state);
        (state.gear, state.engine_speed) = (self.powertrain.gear, self.powertrain.engine_speed);
    }

    fn adopt(&mut self, _spec: &Spec, state: &CarState) {
        self.corners.iter_mut().zip(state.wheels).for_each(|(corner, wheel)| corner.adopt(wheel));
        (self.powertrain.gear, self.powertrain.engine_speed) = (state.gear, state.engine_speed);
    }

    fn throttle_limit(&self, controls: &Controls) -> f32 {
        self.powertrain.throttle_limit(controls)
    }

    fn contact_law(&self) -> &'static ContactLaw {
        &ContactLaw { scrape: 0.005, fastest_spin: 3.0, car_damage: |points| points }
    }
}

impl Simuv2 {
    pub fn new(spec: &Spec) -> Simuv2 {
        Simuv2 { corners: Default::default(), powertrain: Powertrain::new(spec) }
    }

    fn air_load(&self, inputs: &Inputs, body: &Body) -> Load {
        let aero = &inputs.spec.aero;
        let speed = body.local_velocity.x;
        let (pressure, worn) = (speed * speed, Aero::damage_drag(inputs.damage));
        let mut load = Load::default();
        load.force.x = -aero.body_drag * speed * speed.abs() * worn * inputs.drag_share;
        if speed <= 0.0 {
            return load;
        }
        let head_on = speed / body.local_velocity.extend(body.climb).length();
        let suction = pressure
            * head_on
            * aero.ground_effect(self.corners.iter().map(|corner| corner.patch.ride_height).sum());
        let tilt = body.climb / speed.max(1.0) + body.attitude.y;
        for ((wing, floor), floor_ahead) in aero.wings.iter().zip(aero.floor).zip(aero.floor_ahead)
        {
            let (drag, downforce) =
                (wing.drag(tilt) * pressure * worn, wing.downforce(tilt) * pressure);
            load.force -= Vec3::new(drag, 0.0, downforce + floor * suction);
            load.moment.y +=
                downforce * wing.ahead + drag * wing.above + floor * suction * floor_ahead;
        }
        load
    }

    /// Adds what the four wheels do to the body.
    fn roll_on_ground(&mut self, inputs: &Inputs, body: &Body, load: &mut Load) {
        let Inputs { spec, track, steering, .. } = *inputs;
        for (corner, wheel) in self.corners.iter_mut().zip(&spec.wheels) {
            corner.meet_ground(wheel, body.patch(spec, track, wheel.position, corner.patch.place));
        }
        for (index, axle) in spec.axles.iter().enumerate() {
            let shared =
                corner::axle_forces(axle, &self.corners[2 * index], &self.corners[2 * index + 1]);
            for (side, shared) in shared.into_iter().enumerate() {
                let (corner, wheel) =
                    (&mut self.corners[2 * index + side], &spec.wheels[2 * index + side]);
                let lift = match spec.conditions.model {
                    Model::EarlySimuv2 => corner.carry_early(wheel, shared),
                    _ => corner.carry(wheel, shared),
                };
                let grip =
                    corner.grip(wheel, body, if index == 0 { steering[side] } else { Vec2::X });
                load.force += grip.extend(lift);
                load.moment += Vec3::new(
                    lift * wheel.position.y + grip.y * axle.roll_lever,
                    -lift * wheel.position.x
                        - grip.x * (spec.gravity_height + corner.patch.ride_height),
                    wheel.position.perp_dot(grip),
                );
            }
        }
    }

    /// Stops a car that has run out of suspension from sinking further.
    fn bottom_out(&self, inputs: &Inputs, body: &mut Body) -> f32 {
        let mut damage = 0.0;
        for (Corner { patch, .. }, wheel) in self.corners.iter().zip(&inputs.spec.wheels) {
            let sunk = wheel.suspension.packers - patch.ride_height;
            if sunk > 0.0 {
                body.height += sunk;
                damage +=
                    (body.land(inputs.track, patch.place).1 * inputs.spec.damage_factor).floor();
            }
        }
        damage
    }
}
