//! The games' tyre: Pacejka's magic formula on one combined slip s, with load-sensitive friction.
//!
//! ```text
//! F = Fz · μ(Fz) · sin(C·atan((1 − E)·B·s + E·atan(B·s))) · (1 + k·s),  against the slip
//! μ(Fz) = μ₀ · (f_min + (f_max − f_min) · q^(Fz / Fz_op)),  with q such that μ(Fz_op) = μ₀
//! ```

use std::f32::consts::FRAC_2_PI;

use glam::Vec2;

use super::curve::Curve;
use super::{Part, TyreHeat};

/// Up to this slip the shape is tabled finely.
const NEAR_SLIP: f32 = 1.5;
/// In multiples of the operating load; beyond it the friction hardly changes.
const MOST_LOAD: f32 = 8.0;

#[derive(Clone, Debug)]
pub struct Tyre {
    shape: Curve,
    /// By one over the slip.
    far_shape: Curve,
    /// What load and camber multiply the compound's friction by.
    friction: Curve,
    /// Its grip ahead, as a share of that sideways.
    pub ahead_share: f32,
    pub compound: Compound,
    /// All that a pit crew could fit, by their numbers from 1; none if there is no choice.
    pub compounds: Vec<Compound>,
}

/// A kind of rubber, in the weather of the race.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compound {
    /// The friction sideways, and what rain adds to that whatever the load and the heat.
    pub mu: f32,
    pub wet_bonus: f32,
    /// None where tyres neither heat nor wear.
    pub heat: Option<TyreHeat>,
}

/// Where the games' tyres differ.
pub struct TyreLaw {
    /// k: the extra grip of a sliding tyre, per unit of slip, that the lower skill levels give.
    pub slide_grip: f32,
    /// Beyond this slip the force stays the same.
    pub most_slip: f32,
    /// The bounds on f_max and f_min.
    pub least_unloaded: f32,
    pub most_overloaded: f32,
}

impl Tyre {
    /// `wheel` is a wheel's section.
    pub fn read(wheel: Part, static_load: f32, law: &TyreLaw, compound: Compound) -> Tyre {
        let c = 2.0 - FRAC_2_PI * wheel.number("dynamic friction", 0.8).clamp(0.1, 1.0).asin();
        let b = wheel.number("stiffness", 30.0) / c;
        let e = wheel.number("elasticity factor", 0.7).min(1.0);
        let shape = |slip: f32| {
            let magic = (c * ((1.0 - e) * b * slip + e * (b * slip).atan()).atan()).sin();
            magic * (1.0 + law.slide_grip * slip)
        };
        let unloaded = wheel.number("load factor max", 1.6).max(law.least_unloaded);
        let overloaded = wheel.number("load factor min", 0.8).min(law.most_overloaded);
        let operating_load = wheel.number("operating load", 1.2 * static_load);
        let fall = (1.0 - overloaded) / (unloaded - overloaded);
        let camber_gain = 1.0 + 0.05 * (-18.0 * wheel.number("camber", 0.0)).sin();
        Tyre {
            shape: Curve::sample(0.0..=NEAR_SLIP, shape),
            far_shape: Curve::sample(0.0..=NEAR_SLIP.recip(), |per_slip| {
                shape(per_slip.recip().min(law.most_slip))
            }),
            friction: Curve::sample(0.0..=MOST_LOAD * operating_load, |load| {
                camber_gain
                    * (overloaded + (unloaded - overloaded) * fall.powf(load / operating_load))
            }),
            ahead_share: 1.0,
            compound,
            compounds: Vec::new(),
        }
    }

    /// The force that it is rated for under a load, on ground of friction 1.
    #[inline]
    pub fn grip(&self, load: f32) -> f32 {
        self.grip_in(1.0, load)
    }

    /// The same in a [condition](super::WheelState::condition).
    #[inline]
    pub fn grip_in(&self, condition: f32, load: f32) -> f32 {
        load * (self.compound.mu * condition * self.friction.at(load) + self.compound.wet_bonus)
    }

    /// Its force at a slip, given the grip that it has there.
    #[inline]
    pub fn force(&self, slip: Vec2, grip: f32) -> Vec2 {
        let amount = slip.length().max(f32::EPSILON);
        -slip * Vec2::new(self.ahead_share, 1.0) * (self.shape(amount) * grip / amount)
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
        if slip <= NEAR_SLIP { self.shape.at(slip) } else { self.far_shape.at(slip.recip()) }
    }
}
