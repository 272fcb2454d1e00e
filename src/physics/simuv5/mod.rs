//! Speed Dreams 2.4's physics.

mod aero;
mod brakes;
mod corner;
mod differential;
mod powertrain;
mod spec;
mod tyres;

use brakes::Brakes;
use corner::{Corner, Spring};
use glam::{Vec2, Vec3};
use powertrain::Powertrain;
pub use spec::spec;
use tyres::Rubber;

use super::body::{Body, Load, downhill, small_turn};
use super::running_gear::{ContactLaw, Inputs, RunningGear};
use super::shaft::Shaft;
use crate::car::{CarState, Controls, Cooling, GRAVITY, Level, Spec};
use crate::physics::STEP;
use crate::track::Place;

/// Heat changes slowly, so it is worked out in every so many steps. The number is odd, since a
/// wheel can tremble from one step to the next.
const HEAT_EVERY: u32 = 7;
/// A wheel that bottoms faster than this, in m/s, has its damper changed until the next repair.
const HARD_LANDING: f32 = 5.0;

#[derive(Clone, Debug)]
pub struct Simuv5 {
    corners: [Corner; 4],
    heave: [Spring; 2],
    brakes: Brakes,
    powertrain: Powertrain,
    steps: u32,
}

impl RunningGear for Simuv5 {
    fn put(&mut self, spec: &Spec, place: Place, speed: f32) {
        for (index, corner) in self.corners.iter_mut().enumerate() {
            let ride_height = spec.axles[index / 2].ride_height;
            let leak = corner.spring.leak;
            *corner = Corner::new(&spec.wheels[index], corner.rubber, ride_height, place, speed);
            corner.spring.leak = leak;
        }
    }

    fn idle(&mut self, spec: &Spec, controls: &Controls, fuel: &mut f32) {
        self.powertrain.burn(spec, &Controls { clutch: 1.0, ..*controls }, 1.0, fuel);
        // On the grid the game turns the engine twice in each step.
        for _ in 0..2 {
            self.powertrain.follow_axle(spec, 0.0, 1.0);
        }
    }

    fn step(&mut self, inputs: &Inputs, body: &mut Body, fuel: &mut f32) -> f32 {
        let Inputs { spec, track, controls, .. } = *inputs;
        self.powertrain.burn(spec, controls, self.power_share(spec), fuel);
        let braking = self.brakes.torques(spec, controls, body, &self.corners);
        let ride_heights = self.corners.iter().map(|corner| corner.patch.ride_height).sum();
        let mut load = aero::load(inputs, body, ride_heights);
        self.roll_on_ground(inputs, body, &mut load);
        self.turn_wheels(spec, braking, &mut load);
        self.heat(inputs, body);

        let mass = spec.mass_with(*fuel);
        self.add_weight_and_drag(spec, body, mass, &mut load);
        if spec.features.static_friction {
            self.hold_at_rest(inputs, body, mass, &mut load);
        }
        body.advance(spec, track, mass, load);
        self.bottom_out(inputs, body)
    }

    fn show(&self, state: &mut CarState) {
        state.wheels = self.corners.each_ref().map(Corner::state);
        (state.gear, state.engine_speed) = (self.powertrain.gear, self.powertrain.engine_speed);
        state.engine_temperature = self.powertrain.temperature as f32;
    }

    fn adopt(&mut self, spec: &Spec, state: &CarState) {
        self.corners.iter_mut().zip(state.wheels).for_each(|(corner, wheel)| corner.adopt(wheel));
        self.powertrain.adopt(spec, state.gear, state.engine_speed);
    }

    fn service(&mut self, spec: &Spec, new_tyres: bool) {
        let temperature = &mut self.powertrain.temperature;
        if spec.engine.cooling.is_some_and(|cooling| *temperature as f32 > cooling.rated - 1.0) {
            *temperature -= f64::from(Cooling::PIT_RELIEF);
        }
        for (corner, wheel) in self.corners.iter_mut().zip(&spec.wheels).filter(|_| new_tyres) {
            corner.rubber = Rubber::new(&wheel.tyre);
        }
    }

    fn repair(&mut self) {
        self.corners.iter_mut().for_each(|corner| corner.spring.leak = 0.0);
    }

    fn is_broken(&self) -> bool {
        self.powertrain.is_broken
    }

    fn contact_law(&self) -> &'static ContactLaw {
        &ContactLaw {
            scrape: 0.0,
            fastest_spin: 2.0,
            // Light touches are free, and heavy ones dearer.
            car_damage: |points| {
                Some(points * (points / 500.0).min(1.5)).filter(|&it| it >= 10.0).unwrap_or(0.0)
            },
        }
    }
}

impl Simuv5 {
    pub fn new(spec: &Spec) -> Simuv5 {
        let corners = spec
            .wheels
            .each_ref()
            .map(|wheel| Corner::new(wheel, Rubber::new(&wheel.tyre), 0.0, Place::default(), 0.0));
        Simuv5 {
            corners,
            heave: Default::default(),
            brakes: Brakes::default(),
            powertrain: Powertrain::new(spec),
            steps: 0,
        }
    }

    /// What traction control leaves of the engine's torque: the least with the least wheelspin.
    fn power_share(&self, spec: &Spec) -> f32 {
        let spins = self.corners.iter().map(|corner| -corner.slip.x);
        let cuts = spins.filter(|&spin| spec.features.traction_cut && spin > brakes::SPINNING);
        cuts.fold(1.0, |share, spin| share.min(0.9 * spin))
    }

    /// Adds what the four springs and tyres do to the body.
    fn roll_on_ground(&mut self, inputs: &Inputs, body: &Body, load: &mut Load) {
        let Inputs { spec, track, steering, .. } = *inputs;
        for (corner, wheel) in self.corners.iter_mut().zip(&spec.wheels) {
            let patch = body.patch(spec, track, wheel.position, corner.patch.place);
            corner.meet_ground(&wheel.suspension, patch);
        }
        for (end, (axle, heave)) in spec.axles.iter().zip(&mut self.heave).enumerate() {
            let [right, left] = [0, 1].map(|side| self.corners[2 * end + side].spring);
            heave.length = 0.5 * (right.length + left.length);
            heave.closing = 0.5 * (right.closing + left.closing);
            let shared = axle.heave.as_ref().map_or(0.0, |spring| 0.5 * heave.push(spring));
            let bar = axle.anti_roll * (left.length - right.length);
            for (side, from_axle) in [shared + bar, shared - bar].into_iter().enumerate() {
                let (corner, wheel) =
                    (&mut self.corners[2 * end + side], &spec.wheels[2 * end + side]);
                corner.carry(wheel, &spec.features, from_axle);
                let before = corner.direction;
                let grip = corner.grip(
                    wheel,
                    &spec.features,
                    body,
                    if end == 0 { steering[side] } else { Vec2::X },
                );
                let lever = spec.gravity_height + corner.patch.ride_height;
                // Steering a spinning wheel tips the body, as with any gyroscope.
                let precession = before.perp_dot(corner.direction)
                    * corner.last_spin
                    * wheel.inertia
                    * (1.0 / STEP);
                load.force += grip.extend(corner.load);
                load.moment += Vec3::new(
                    corner.load * wheel.position.y
                        + grip.y * lever
                        + precession * corner.direction.x,
                    -corner.load * wheel.position.x - grip.x * lever
                        + precession * corner.direction.y,
                    wheel.position.perp_dot(grip),
                );
            }
        }
    }

    /// Spins the wheels on, and adds their reaction on the body.
    fn turn_wheels(&mut self, spec: &Spec, braking: [f32; 4], load: &mut Load) {
        let shafts = std::array::from_fn(|index| Shaft {
            spin: self.corners[index].spin,
            ground_torque: self.corners[index].ground_torque,
            brake_torque: braking[index],
            inertia: spec.wheels[index].inertia,
        });
        let spins = self.powertrain.turn_wheels(spec, shafts);
        let is_coasting = spec.features.static_friction && self.powertrain.drive < 0.05;
        for (index, (corner, wheel)) in self.corners.iter_mut().zip(&spec.wheels).enumerate() {
            let reaction = (corner.last_spin - spins[index]) * wheel.inertia * (1.0 / STEP);
            let lean = small_turn(if index % 2 == 0 { wheel.camber } else { -wheel.camber });
            load.moment += reaction * (corner.direction.perp() * lean.x).extend(lean.y);
            corner.set_spin(wheel, spins[index], is_coasting && braking[index] <= 1.0);
        }
    }

    fn heat(&mut self, inputs: &Inputs, body: &Body) {
        self.steps = (self.steps + 1) % HEAT_EVERY;
        if self.steps == 0 {
            let (spec, seconds) = (inputs.spec, HEAT_EVERY as f32 * STEP);
            self.powertrain.heat(spec, body.local_velocity.x, inputs.damage, seconds);
            for (corner, wheel) in self.corners.iter_mut().zip(&spec.wheels) {
                corner.work_tyre(wheel, seconds);
            }
        }
    }

    fn add_weight_and_drag(&self, spec: &Spec, body: &Body, mass: f32, load: &mut Load) {
        /// Below this speed, in m/s, rolling drag fades away.
        const FULL_DRAG_FROM: f32 = 10.0;
        let pull = downhill(spec, self.corners.each_ref().map(|corner| corner.patch.height));
        load.force += mass * pull.extend(0.5 * pull.length_squared() / GRAVITY - GRAVITY);
        let rolling: f32 =
            self.corners.iter().map(|corner| corner.load * corner.patch.rolling_resistance).sum();
        let velocity = body.local_velocity;
        load.force -= (velocity * rolling / velocity.length().max(FULL_DRAG_FROM)).extend(0.0);
        load.moment.z -= body.spin_drag(spec, rolling);
    }

    /// Static friction: it cancels what would move a standing car, up to about the car's weight.
    fn hold_at_rest(&self, inputs: &Inputs, body: &Body, mass: f32, load: &mut Load) {
        let (spec, velocity, weight) = (inputs.spec, body.local_velocity, mass * GRAVITY);
        if velocity.length_squared() >= 0.1 * 0.1 {
            return;
        }
        let hold = |load: &mut f32, momentum: f32, most: f32| {
            *load += (-momentum / STEP - *load).clamp(-most, most)
        };
        hold(&mut load.force.y, mass * velocity.y, weight);
        hold(
            &mut load.moment.z,
            spec.inertia.z * body.turn_rates.z,
            0.5 * weight * spec.wheelbase(),
        );
        if inputs.controls.brake > 0.05 && self.powertrain.drive < 0.05 && velocity.x.abs() < 0.02 {
            hold(&mut load.force.x, mass * velocity.x, 0.5 * weight);
        }
    }

    /// Stops a car that has run out of suspension from sinking further.
    fn bottom_out(&mut self, inputs: &Inputs, body: &mut Body) -> f32 {
        let (mut damage, mut sunk) = (0.0, 0f32);
        let corners = self.corners.iter_mut().zip(&inputs.spec.wheels);
        for (Corner { patch, spring, .. }, wheel) in
            corners.filter(|(corner, _)| corner.is_bottoming)
        {
            sunk = sunk.max(wheel.suspension.packers - patch.ride_height);
            patch.ride_height = wheel.suspension.packers;
            let (impact, points) = body.land(inputs.track, patch.place);
            if impact > HARD_LANDING && inputs.spec.conditions.level >= Level::Rookie {
                // Below 10 m/s the game's formula makes the damper stronger.
                spring.leak = 1.0 - (1.0 - spring.leak) * (1.0 - 0.1 * impact).exp();
            }
            let points = (points * inputs.spec.damage_factor).floor();
            damage += if points > 1.0 { points } else { 0.0 };
        }
        body.height += sunk;
        damage
    }
}
