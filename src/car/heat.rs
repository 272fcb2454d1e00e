//! Lumped thermal models of the engine's water and of a tyre, where a game has them.

use super::Weather;
use crate::geometry::{lerp, ramp};

/// In kelvin.
pub const ZERO_CELSIUS: f32 = 273.15;
/// In Pa.
const AIR_PRESSURE: f32 = 101_300.0;

/// dT/dt = heating(engine speed) − cooling(speed, damage), in °C. No term depends on T, so the
/// temperature has no equilibrium: it drifts for the whole race.
#[derive(Clone, Copy, Debug)]
pub struct Cooling {
    /// The temperature that the car is made for.
    pub rated: f32,
    /// From this speed up, in rad/s, each turn of the engine heats it much more.
    pub hot_revs: f32,
    /// How well the air cools, against air at 32 °C. Below freezing, the game has it heat.
    chill: f32,
}

impl Cooling {
    /// The water at the start.
    pub const COLD: f32 = 50.0;
    /// What a pit stop takes off an engine that is within a degree of its rated temperature, or above.
    pub const PIT_RELIEF: f32 = 3.0;

    pub fn new(rated: f32, limiter: f32, weather: Weather) -> Cooling {
        Cooling { rated, hot_revs: 0.78 * limiter, chill: 32.0 / weather.air_temperature }
    }

    /// Above this the engine breaks for good.
    pub fn fatal(&self) -> f32 {
        self.rated + 6.0
    }

    /// Below this a thermostat keeps all the heat in.
    pub fn warm(&self) -> f32 {
        self.rated - 20.0
    }

    /// Degrees a second, of a warm engine.
    #[inline]
    pub fn rate(&self, revs: f32, speed: f32, damage: f32) -> f32 {
        let heating = revs * if revs < self.hot_revs { 4.7e-6 } else { 8.1e-6 };
        let squared = speed * speed;
        let airflow = squared * if squared < 1200.0 { 1.88e-6 } else { 0.74e-6 };
        heating - airflow * self.chill * (1.0 - damage / 10_000.0)
    }
}

/// C(T)·dT/dt = hysteresis and slip work + heating by force − convection. Tread wears with the
/// same work, and with the pressure. Temperatures are in kelvin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TyreHeat {
    pub air: f32,
    pub when_new: f32,
    pub best: f32,
    /// When new, in Pa.
    pub pressure: f32,
    pub hysteresis: f32,
    /// Watts per newton of load and of force, ahead and sideways.
    pub force_heating: glam::Vec2,
    /// The area in m² that the air cools, with what rain adds; and a further share of the excess
    /// over the air's temperature that is lost each second.
    pub cooled_area: f32,
    pub cooling: f32,
    pub wear: f32,
    /// In kg, and the gas's heat capacity in J/K.
    pub tread_mass: f32,
    pub carcass_mass: f32,
    pub gas_capacity: f32,
}

/// What a tyre is made to do.
#[derive(Clone, Copy, Debug)]
pub struct TyreWork {
    pub load: f32,
    pub force: glam::Vec2,
    pub slip: f32,
    /// Of the tread, in m/s.
    pub speed: f32,
}

impl TyreHeat {
    /// It bursts at this temperature.
    pub const BURSTING: f32 = 473.15;

    /// Kelvin a second, and the share of the tread that is lost each second.
    #[inline]
    pub fn rates(&self, temperature: f32, worn: f32, work: &TyreWork) -> (f32, f32) {
        let inflation = temperature / self.when_new * self.pressure - AIR_PRESSURE;
        let flexing =
            0.05 * (1.0 - 0.25 * worn).sqrt() * (self.pressure - AIR_PRESSURE) / inflation;
        let slip = work.slip.min(1.0);
        let by_force = work.load * work.force.abs().dot(self.force_heating);
        let gain = work.load * work.speed * (flexing + slip) * self.hysteresis + by_force;
        let excess = temperature - self.air;
        let loss = (5.9 + 3.7 * work.speed) * excess * self.cooled_area;
        let celsius = temperature - ZERO_CELSIUS;
        let per_kg = 2009.0 + celsius * (0.03077 * celsius - 1.962);
        let capacity =
            per_kg * (self.tread_mass * (1.0 - worn) + self.carcass_mass) + self.gas_capacity;
        // The game adds to the load the energy of one step of 2 ms.
        let abrasion = inflation * slip * work.speed * (work.load + 0.002 * by_force);
        ((gain - loss) / capacity - self.cooling * excess.abs(), 9e-14 * self.wear * abrasion)
    }

    /// The share of its grip that is left at a temperature: all at the best, and at least 0.75.
    #[inline]
    pub fn grip_when(&self, temperature: f32) -> f32 {
        let warm = self.best - 20.0;
        let off = if temperature < warm {
            (temperature - warm - 0.125 * (temperature - self.air)) / (warm - self.air)
        } else if temperature <= self.best {
            0.125 * (temperature - self.best) / 20.0
        } else {
            (temperature - self.best) / (self.best - self.air)
        };
        1.0 - 0.25 * (off * off).min(1.0)
    }

    /// The share of its grip that is left when a share of the tread is worn away.
    #[inline]
    pub fn grip_when_worn(worn: f32) -> f32 {
        match worn {
            ..0.5 => lerp([1.0, 0.995], ramp(worn, [0.25, 0.5])),
            ..0.75 => lerp([0.99, 0.94], ramp(worn, [0.5, 0.75])),
            _ => lerp([0.95, 0.75], ramp(worn, [0.75, 1.0])),
        }
    }
}
