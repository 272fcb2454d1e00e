use super::curve::Curve;
use super::{Car, Conditions, Formulas};
use crate::geometry::{lerp, ramp};

/// Litres per joule, at a consumption factor of 1.
const FUEL_PER_WORK: f32 = 1e-7;
/// Speed Dreams burns this share of what TORCS does for the same work.
const SPEED_DREAMS_THIRST: f32 = 0.75;

/// Speeds are in rad/s.
#[derive(Clone, Debug)]
pub struct Engine {
    pub idle: f32,
    /// Above this it gives no torque.
    pub limiter: f32,
    /// It holds the wheels back rather than turn faster than this.
    pub top_speed: f32,
    pub inertia: f32,
    /// Litres per joule.
    pub thirst: f32,
    full_torque: Curve,
    braking_torque: Curve,
}

impl Engine {
    pub(super) fn read(car: &Car, conditions: &Conditions) -> Engine {
        let engine = car.part("Engine");
        let (idle, top_speed) =
            (engine.number("tickover", 150.0), engine.number("revs maxi", 1000.0));
        let point = |index: u32| {
            let section = format!("Engine/data points/{index}");
            Some((car.number(&section, "rpm")?, car.number(&section, "Tq").unwrap_or(0.0)))
        };
        let points: Vec<(f32, f32)> = (1..).map_while(point).collect();
        let full = |speed: f32| match points.windows(2).find(|pair| speed < pair[1].0) {
            Some(&[from, to]) => lerp([from.1, to.1], ramp(speed, [from.0, to.0])),
            _ => points.last().map_or(0.0, |last| last.1),
        };
        let peak = points.iter().fold(0.0, |peak: f32, point| peak.max(point.1));
        let is_torcs = conditions.formulas == Formulas::Torcs;
        let friction = engine.number("brake coefficient", if is_torcs { 0.33 } else { 0.03 });
        let friction_per_speed = engine.number("brake linear coefficient", 0.03);
        let braking = |speed: f32| match conditions.formulas {
            Formulas::Torcs => full(speed) * friction * ramp(speed, [idle, top_speed]),
            Formulas::SpeedDreams if speed <= idle => 0.0,
            Formulas::SpeedDreams => speed * friction_per_speed + peak * friction,
        };
        let game = if is_torcs { 1.0 } else { SPEED_DREAMS_THIRST };
        Engine {
            idle,
            limiter: engine.number("revs limiter", 800.0).min(top_speed),
            top_speed,
            inertia: engine.number("inertia", 0.2423),
            thirst: FUEL_PER_WORK
                * engine.number("fuel cons factor", 0.0622)
                * conditions.fuel_factor
                * game,
            full_torque: Curve::sample(0.0..=top_speed, full),
            braking_torque: Curve::sample(0.0..=top_speed, braking),
        }
    }

    /// The speed, up to the limiter's, at which it gives the most power.
    pub fn speed_of_most_power(&self) -> f32 {
        let speeds = (1..=100).map(|step| self.limiter * step as f32 / 100.0);
        let power = |speed: &f32| speed * self.torque(*speed, 1.0);
        speeds.max_by(|a, b| power(a).total_cmp(&power(b))).unwrap_or(self.limiter)
    }

    /// The torque below the limiter, which is negative with the throttle closed.
    #[inline]
    pub fn torque(&self, speed: f32, throttle: f32) -> f32 {
        lerp([-self.braking_torque.at(speed), self.full_torque.at(speed)], throttle)
    }
}
