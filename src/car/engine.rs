use super::curve::Curve;
use super::{Car, Cooling};
use crate::geometry::{lerp, ramp};

/// Speeds are in rad/s.
#[derive(Clone, Debug)]
pub struct Engine {
    pub idle: f32,
    /// Above this the ignition is cut, and stays so for `cut_time` seconds.
    pub limiter: f32,
    pub cut_time: f32,
    /// It holds the wheels back rather than turn faster than this.
    pub top_speed: f32,
    pub inertia: f32,
    /// Litres per joule.
    pub thirst: f32,
    pub full_torque: Curve,
    /// What holds it back with the throttle barely open, and what a closed throttle adds to that.
    pub braking_torque: Curve,
    pub closed_friction: f32,
    /// None where it cannot overheat.
    pub cooling: Option<Cooling>,
}

/// The speed and torque at each point of the full-load curve in a car's file.
pub struct TorqueCurve(pub Vec<(f32, f32)>);

impl TorqueCurve {
    pub fn read(car: &Car) -> TorqueCurve {
        let point = |index: u32| {
            let section = format!("Engine/data points/{index}");
            Some((car.number(&section, "rpm")?, car.number(&section, "Tq").unwrap_or(0.0)))
        };
        TorqueCurve((1..).map_while(point).collect())
    }

    pub fn at(&self, speed: f32) -> f32 {
        match self.0.windows(2).find(|pair| speed < pair[1].0) {
            Some(&[from, to]) => lerp([from.1, to.1], ramp(speed, [from.0, to.0])),
            _ => self.0.last().map_or(0.0, |last| last.1),
        }
    }
}

impl Engine {
    /// The least throttle that counts as open.
    pub const BARELY_OPEN: f32 = 2e-6;

    /// What the games agree on: an engine with no friction, which burns `thirst` times the usual fuel.
    pub fn read(car: &Car, curve: &TorqueCurve, top_speed: f32, thirst: f32) -> Engine {
        const LITRES_PER_JOULE: f32 = 1e-7;
        let engine = car.part("Engine");
        Engine {
            idle: engine.number("tickover", 150.0),
            limiter: engine.number("revs limiter", 800.0).min(top_speed),
            cut_time: 0.0,
            top_speed,
            inertia: engine.number("inertia", 0.2423),
            thirst: LITRES_PER_JOULE * engine.number("fuel cons factor", 0.0622) * thirst,
            full_torque: Curve::sample(0.0..=top_speed, |speed| curve.at(speed)),
            braking_torque: Curve::sample(0.0..=top_speed, |_| 0.0),
            closed_friction: 0.0,
            cooling: None,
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
        let friction = if throttle < Engine::BARELY_OPEN { self.closed_friction } else { 0.0 };
        lerp([-self.braking_torque.at(speed), self.full_torque.at(speed)], throttle) - friction
    }
}
