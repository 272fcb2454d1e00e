//! Recursive least squares with forgetting, for what no model foresees. Each axle's tyres give θ
//! times the force that the model works out from their slip and load, so that
//!
//! ```text
//! (m·ax + resistance, m·ay + m·g·bank, Iz·yaw acceleration) = θ_front·F_front + θ_rear·F_rear
//! ```
//!
//! The games' tyres scale with friction at any slip, so θ shows long before the limit is reached.
//! The brakes' strength is found in the same way, from the force that they were asked for.

use glam::{Mat2, Vec2, Vec3};

use crate::car::{Controls, GRAVITY};
use crate::driver::Situation;
use crate::driver::control::{Control, nominal_braking};
use crate::driver::envelope::PathPoint;
use crate::geometry::ramp;

/// Evidence is counted in seconds of a force of the car's weight. The model is believed as much as
/// the first figure; and evidence fades to a third once the second has come in.
const PRIOR: f32 = 0.01;
const MEMORY: f32 = 3.0;
/// What ties the axles together, since the road changes for both far more often than for one.
const ALIKE: f32 = 0.1;
/// In seconds.
const SMOOTHING: f32 = 0.25;
/// Below this speed, in m/s, slip changes too fast for a tick to show it.
const LEAST_SPEED: f32 = 8.0;
/// A force that is this many times the weight off the model's was a blow.
const BLOW: f32 = 2.0;
/// Sampling a bouncing car errs by a few per cent. Between these errors belief grows from none to all;
/// for grip, a share of the fit's scatter adds to them.
const SCATTER_SHARE: f32 = 0.7;
const GRIP_DOUBT: [f32; 2] = [0.02, 0.04];
const BRAKE_DOUBT: [f32; 2] = [0.12, 0.25];
/// No estimate goes beyond these multiples of the model.
const BOUNDS: [f32; 2] = [0.3, 1.5];
/// Above this slip the games' own ABS may weaken the brakes.
const ROLLING: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default)]
pub struct ForceEstimator {
    before: Option<Sample>,
    /// The front and rear axle's modelled forces, and the actual one.
    smoothed: [Vec3; 3],
    /// The normal equations of the axles' two factors, and of the brakes' one.
    products: [Vec2; 2],
    matches: Vec2,
    /// The sum of the actual force's squares, by which the fit is judged.
    squares: f32,
    brake_product: f32,
    brake_match: f32,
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
    /// What was asked of the brakes until the next, in newtons; none unless that was all they did.
    braking: Option<f32>,
}

impl ForceEstimator {
    /// Weighs what the car did since the last tick.
    pub fn observe(&mut self, now: &Situation, control: &Control) {
        let (car, tyres, dt) = (now.car, control.tyres(), now.view.dt);
        let sample = Sample {
            velocity: car.pose.forward().rotate(car.velocity),
            heading: car.pose.heading,
            yaw_rate: car.yaw_rate,
            modelled: tyres.modelled,
            treads: std::array::from_fn(|i| car.wheels[i].spin * now.spec.wheels[i].radius),
            braking: asked_of_brakes(now, control.answered()),
        };
        let Some(before) = self.before.replace(sample) else { return };
        if car.velocity.x < LEAST_SPEED {
            return;
        }
        let (mass, heading) = (now.envelope.mass, before.heading + 0.5 * dt * before.yaw_rate);
        let acceleration =
            Vec2::from_angle(-heading).rotate(sample.velocity - before.velocity) / dt;
        let rolling_resistance = now.track.ground(now.place).surface.rolling_resistance;
        let point = PathPoint {
            friction: 1.0,
            grade: tyres.grade,
            rolling_resistance,
            ..PathPoint::default()
        };
        let resistance = now.envelope.operating_point(&point, car.velocity.x).resistance();
        let force = mass * acceleration + Vec2::new(resistance, mass * GRAVITY * tyres.bank);
        // All in shares of the weight. The moment counts as the pair of forces that would give it.
        let scale = Vec3::new(1.0, 1.0, 2.0 / now.spec.wheelbase()) / (mass * GRAVITY);
        let actual =
            scale * force.extend(now.spec.inertia.z * (sample.yaw_rate - before.yaw_rate) / dt);
        let [front, rear] =
            [0, 1].map(|axle| scale * sample.modelled[axle].midpoint(before.modelled[axle]));
        if (actual - front - rear).length() < BLOW {
            // Noise in the model's forces would bias the fit low, so both sides are smoothed alike.
            let fresh = dt / (dt + SMOOTHING);
            for (smooth, new) in self.smoothed.iter_mut().zip([front, rear, actual]) {
                *smooth = smooth.lerp(new, fresh);
            }
            let [front, rear, actual] = self.smoothed;
            let kept = 1.0 - (dt * (front + rear).length_squared() / MEMORY).min(1.0);
            let by_axle = |other: Vec3| dt * Vec2::new(front.dot(other), rear.dot(other));
            self.products =
                [kept * self.products[0] + by_axle(front), kept * self.products[1] + by_axle(rear)];
            self.squares = kept * self.squares + dt * actual.length_squared();
            self.matches = kept * self.matches + by_axle(actual);
            if let Some(asked) =
                before.braking.filter(|_| tyres.each.iter().all(|it| it.slip.x < ROLLING))
            {
                let masses = now.spec.turning_masses(car.gear);
                let turning: f32 =
                    (0..4).map(|i| masses[i] * (sample.treads[i] - before.treads[i]) / dt).sum();
                let by_engine = now.spec.engine.torque(car.engine_speed, 0.0)
                    * now.spec.force_per_torque(car.gear);
                let (asked, got) = (scale.x * asked, scale.x * (by_engine - force.x - turning));
                let kept = 1.0 - (dt * asked * asked / MEMORY).min(1.0);
                self.brake_product = kept * self.brake_product + dt * asked * asked;
                self.brake_match = kept * self.brake_match + dt * asked * got;
            }
        }
    }

    /// The next tick does not follow from this one, as after a touch.
    pub fn look_away(&mut self) {
        self.before = None;
    }

    /// Each axle's grip, as a multiple of the model's.
    pub fn grip(&self) -> [f32; 2] {
        let products = Mat2::from_cols(self.products[0], self.products[1]);
        let priors = Mat2::from_cols_array(&[PRIOR + ALIKE, -ALIKE, -ALIKE, PRIOR + ALIKE]);
        let factors = (products + priors).inverse() * (self.matches + PRIOR);
        let residual = self.squares + factors.dot(products * factors - 2.0 * self.matches);
        let scatter = (residual.max(0.0) / (self.squares + PRIOR)).sqrt();
        factors
            .to_array()
            .map(|factor| believed(factor, GRIP_DOUBT.map(|doubt| doubt + SCATTER_SHARE * scatter)))
    }

    /// The brakes' strength, as a multiple of the model's.
    pub fn brakes(&self) -> f32 {
        believed(
            (self.brake_match + 10.0 * PRIOR) / (self.brake_product + 10.0 * PRIOR),
            BRAKE_DOUBT,
        )
    }
}

fn believed(factor: f32, doubt: [f32; 2]) -> f32 {
    (1.0 + (factor - 1.0) * ramp((factor - 1.0).abs(), doubt)).clamp(BOUNDS[0], BOUNDS[1])
}

fn asked_of_brakes(now: &Situation, controls: &Controls) -> Option<f32> {
    let is_only_braking =
        controls.brake > 0.0 && controls.throttle == 0.0 && controls.clutch == 0.0;
    is_only_braking.then(|| nominal_braking(now.spec, controls))
}
