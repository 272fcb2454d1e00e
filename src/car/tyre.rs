//! The games' tyre: Pacejka's magic formula on one combined slip, with grip that falls under load.

use std::f32::consts::FRAC_2_PI;

use glam::Vec2;

use super::curve::Curve;
use super::{Conditions, Formulas, Part};
use crate::geometry::lerp;

/// Beyond this slip the force stays the same.
const MOST_SLIP: f32 = 1.5;
/// In multiples of the operating load; beyond it the friction hardly changes.
const MOST_LOAD: f32 = 8.0;

#[derive(Clone, Debug)]
pub struct Tyre {
    shape: Curve,
    friction: Curve,
}

impl Tyre {
    /// `wheel` is a wheel's section; `compound` is the section of the compound that is on it.
    pub(super) fn read(
        wheel: Part,
        compound: Option<Part>,
        static_load: f32,
        conditions: &Conditions,
    ) -> Tyre {
        let c = 2.0 - FRAC_2_PI * wheel.number("dynamic friction", 0.8).clamp(0.1, 1.0).asin();
        let b = wheel.number("stiffness", 30.0) / c;
        let e = wheel.number("elasticity factor", 0.7).min(1.0);
        let shape = Curve::sample(0.0..=MOST_SLIP, |slip| {
            let magic = (c * ((1.0 - e) * b * slip + e * (b * slip).atan()).atan()).sin();
            magic * (1.0 + conditions.slide_grip * slip)
        });

        let (least_unloaded, most_overloaded) = match conditions.formulas {
            Formulas::Torcs => (1.6, 0.8),
            Formulas::SpeedDreams => (1.1, 0.9),
        };
        let unloaded = wheel.number("load factor max", 1.6).max(least_unloaded);
        let overloaded = wheel.number("load factor min", 0.8).min(most_overloaded);
        let operating_load = wheel.number("operating load", 1.2 * static_load);
        let fall = (1.0 - overloaded) / (unloaded - overloaded);
        let mu = wheel.number("mu", 1.0);
        let mu = compound.map_or(mu, |compound| {
            let dry = compound.number("mu", mu);
            lerp([dry, compound.number("mu wet", dry)], conditions.rain)
        });
        let mu = mu * wheel.number("lateral mu factor", 1.0);
        let camber_gain = 1.0 + 0.05 * (-18.0 * wheel.number("camber", 0.0)).sin();
        let friction = Curve::sample(0.0..=MOST_LOAD * operating_load, |load| {
            mu * camber_gain
                * (overloaded + (unloaded - overloaded) * fall.powf(load / operating_load))
        });
        Tyre { shape, friction }
    }

    /// The force that it is rated for under a load, on ground of friction 1.
    #[inline]
    pub fn grip(&self, load: f32) -> f32 {
        load * self.friction.at(load)
    }

    /// Its force at a slip, given the grip that it has there.
    #[inline]
    pub fn force(&self, slip: Vec2, grip: f32) -> Vec2 {
        let amount = slip.length().max(f32::EPSILON);
        -slip * (self.shape(amount) * grip / amount)
    }

    /// The least slip, up to `most`, at which it gives nearly all that it does below `most`.
    pub fn peak_slip(&self, most: f32) -> f32 {
        const NEARLY_ALL: f32 = 0.998;
        let slips = (1..=100).map(|step| most * step as f32 / 100.0);
        let peak = slips.clone().map(|slip| self.shape(slip)).fold(0.0, f32::max);
        slips.clone().find(|&slip| self.shape(slip) >= NEARLY_ALL * peak).unwrap_or(most)
    }

    /// The slip at which it gives a share of its grip, on the rising part of its curve up to `peak_slip`.
    pub fn slip_for(&self, share: f32, peak_slip: f32) -> f32 {
        let (mut low, mut high) = (0.0, peak_slip);
        for _ in 0..14 {
            let middle = 0.5 * (low + high);
            (low, high) = if self.shape(middle) < share { (middle, high) } else { (low, middle) };
        }
        low
    }

    /// The share of its grip that it gives at a slip.
    #[inline]
    pub fn shape(&self, slip: f32) -> f32 {
        self.shape.at(slip)
    }
}
