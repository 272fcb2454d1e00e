//! Tyres as heat and wear leave them. Slip heats a tyre, and the last tenth of its grip takes half of
//! the slip; so a hot tyre that is asked for less soon has more to give.

use crate::car::{CarState, End, Spec, TyreHeat, ZERO_CELSIUS};
use crate::geometry::ramp;

/// Between these degrees above its best, a tyre is asked for up to this share less.
const HOT: [f32; 2] = [20.0, 80.0];
const EASING: f32 = 0.2;
/// Between these degrees below bursting, it is asked for up to this share less again.
const NEAR_BURSTING: [f32; 2] = [60.0, 10.0];
const RESCUE: f32 = 0.4;

/// The share of its grip that an axle is to be asked for.
pub fn cooling(spec: &Spec, car: &CarState, end: End) -> f32 {
    let [right, left] = end.wheels();
    let Some(heat) = spec.wheels[right].tyre.compound.heat else { return 1.0 };
    let kelvin = car.wheels[right].temperature.max(car.wheels[left].temperature) + ZERO_CELSIUS;
    (1.0 - EASING * ramp(kelvin - heat.best, HOT))
        * (1.0 - RESCUE * ramp(kelvin, NEAR_BURSTING.map(|below| TyreHeat::BURSTING - below)))
}
