//! Recursive least squares with forgetting, for what no model foresees. Each axle's tyres give θ
//! times the force that the model works out from their slip and load, so that
//!
//! ```text
//! (m·ax + resistance, m·ay + m·g·bank, Iz·yaw acceleration) = θ_front·F_front + θ_rear·F_rear
//! ```
//!
//! The games' tyres scale with friction at any slip, so θ shows long before the limit is reached.
//! The brakes' strength is found in the same way, from the force that they were asked for.

use glam::{Vec2, Vec3};

use super::least_squares::{OneFactor, TwoFactors};
use crate::car::{Controls, GRAVITY};
use crate::driver::Situation;
use crate::driver::control::{Control, Tyres, nominal_braking};
use crate::driver::envelope::PathPoint;
use crate::geometry::ramp;

/// The evidence that the models of the tyres and of the brakes count for, in seconds of a force of
/// the car's weight.
const GRIP_PRIOR: f32 = 0.01;
const BRAKE_PRIOR: f32 = 0.1;
/// What ties the axles together, since the road changes for both far more often than for one.
const ALIKE: f32 = 0.1;
/// In seconds.
const SMOOTHING: f32 = 0.25;
/// Below this speed, in m/s, slip changes too fast for a tick to show it.
const LEAST_SPEED: f32 = 8.0;
/// A force that is this many times the weight off the model's was a blow.
const BLOW: f32 = 2.0;
/// Sampling a bouncing car errs by a few per cent. Between these errors belief grows from none to all.
const GRIP_DOUBT: [f32; 2] = [0.02, 0.04];
const BRAKE_DOUBT: [f32; 2] = [0.12, 0.25];
/// The share of the fit's scatter that adds to the doubt about the grip.
const SCATTER_SHARE: f32 = 0.7;
/// No estimate goes beyond these multiples of the model.
const LEAST_FACTOR: f32 = 0.3;
const MOST_FACTOR: f32 = 1.5;
/// Above this slip the games' own ABS may weaken the brakes.
const ROLLING: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default)]
pub struct ForceEstimator {
    before: Option<Sample>,
    /// Noise in the model's forces would bias the fit low, so both sides are smoothed alike.
    smooth_modelled: [Vec3; 2],
    smooth_actual: Vec3,
    grip: TwoFactors,
    brakes: OneFactor,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    /// In the world's frame.
    velocity: Vec2,
    heading: f32,
    yaw_rate: f32,
    modelled: [Vec3; 2],
    /// The speed of each wheel's tread.
    treads: [f32; 4],
    /// What is asked of the brakes until the next, in newtons; none unless that is all the car does.
    braking: Option<f32>,
}

impl ForceEstimator {
    /// Weighs what the car did since the last tick.
    pub fn observe(&mut self, now: &Situation, control: &Control) {
        let (sample, tyres, dt) = (Sample::new(now, control), control.tyres(), now.view.dt);
        let Some(before) = self.before.replace(sample) else { return };
        if now.car.velocity.x < LEAST_SPEED {
            return;
        }
        let force = force_of_tyres(now, tyres, &before, &sample);
        let moment = now.spec.inertia.z * (sample.yaw_rate - before.yaw_rate) / dt;

        // All in shares of the weight. The moment counts as the pair of forces that would give it.
        let weight = now.envelope.mass * GRAVITY;
        let scale = Vec3::new(1.0, 1.0, 2.0 / now.spec.wheelbase()) / weight;
        let actual = scale * force.extend(moment);
        let modelled = [0, 1].map(|it| scale * sample.modelled[it].midpoint(before.modelled[it]));
        let is_plausible = (actual - modelled[0] - modelled[1]).length() < BLOW;
        if !is_plausible {
            return;
        }

        let fresh = dt / (dt + SMOOTHING);
        self.smooth_modelled = [0, 1].map(|it| self.smooth_modelled[it].lerp(modelled[it], fresh));
        self.smooth_actual = self.smooth_actual.lerp(actual, fresh);
        self.grip.add(self.smooth_modelled, self.smooth_actual, dt);

        let is_rolling = tyres.each.iter().all(|tyre| tyre.slip.x < ROLLING);
        if let Some(asked) = before.braking.filter(|_| is_rolling) {
            let given = force_of_brakes(now, force.x, &before, &sample);
            self.brakes.add(asked / weight, given / weight, dt);
        }
    }

    /// The next tick does not follow from this one, as after a touch.
    pub fn look_away(&mut self) {
        self.before = None;
    }

    /// Each axle's grip, as a multiple of the model's.
    pub fn grip(&self) -> [f32; 2] {
        let (factors, scatter) = self.grip.factors(GRIP_PRIOR, ALIKE);
        let doubt = GRIP_DOUBT.map(|doubt| doubt + SCATTER_SHARE * scatter);
        factors.map(|factor| believed(factor, doubt))
    }

    /// The brakes' strength, as a multiple of the model's.
    pub fn brakes(&self) -> f32 {
        believed(self.brakes.factor(BRAKE_PRIOR), BRAKE_DOUBT)
    }
}

impl Sample {
    fn new(now: &Situation, control: &Control) -> Sample {
        let car = now.car;
        Sample {
            velocity: car.pose.forward().rotate(car.velocity),
            heading: car.pose.heading,
            yaw_rate: car.yaw_rate,
            modelled: control.tyres().modelled,
            treads: std::array::from_fn(|i| car.wheels[i].spin * now.spec.wheels[i].radius),
            braking: asked_of_brakes(now, control.answered()),
        }
    }
}

/// What the four tyres must have given between two samples, in the car's frame.
fn force_of_tyres(now: &Situation, tyres: &Tyres, before: &Sample, after: &Sample) -> Vec2 {
    let (mass, dt) = (now.envelope.mass, now.view.dt);
    let heading = before.heading + 0.5 * dt * before.yaw_rate;
    let acceleration = Vec2::from_angle(-heading).rotate(after.velocity - before.velocity) / dt;
    let straight_on = PathPoint {
        friction: 1.0,
        grade: tyres.grade,
        rolling_resistance: now.track.ground(now.place).surface.rolling_resistance,
        ..PathPoint::default()
    };
    let resistance = now.envelope.operating_point(&straight_on, now.car.velocity.x).resistance();
    mass * acceleration + Vec2::new(resistance, mass * GRAVITY * tyres.bank)
}

/// What the brakes must have given between two samples, in which the tyres pushed with a force.
fn force_of_brakes(now: &Situation, push: f32, before: &Sample, after: &Sample) -> f32 {
    let (spec, car) = (now.spec, now.car);
    let masses = spec.turning_masses(car.gear);
    let gained = |wheel: usize| masses[wheel] * (after.treads[wheel] - before.treads[wheel]);
    let to_spin_wheels = (0..4).map(gained).sum::<f32>() / now.view.dt;
    let by_engine = spec.engine.torque(car.engine_speed, 0.0) * spec.force_per_torque(car.gear);
    by_engine - push - to_spin_wheels
}

fn believed(factor: f32, doubt: [f32; 2]) -> f32 {
    let error = factor - 1.0;
    (1.0 + error * ramp(error.abs(), doubt)).clamp(LEAST_FACTOR, MOST_FACTOR)
}

fn asked_of_brakes(now: &Situation, controls: &Controls) -> Option<f32> {
    let is_only_braking =
        controls.brake > 0.0 && controls.throttle == 0.0 && controls.clutch == 0.0;
    is_only_braking.then(|| nominal_braking(now.spec, controls))
}
