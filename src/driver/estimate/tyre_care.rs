//! Keeping a tyre from bursting. Short of that, easing off costs more time than the cooler tyre gains.

use crate::car::{CarState, End, TyreHeat, ZERO_CELSIUS};
use crate::geometry::ramp;

/// Between these degrees below bursting, a tyre is asked for up to this share less.
const NEAR_BURSTING: [f32; 2] = [60.0, 10.0];
const RESCUE: f32 = 0.5;

/// The share of its grip that an axle is to be asked for.
pub fn cooling(car: &CarState, end: End) -> f32 {
    let [right, left] = end.wheels().map(|wheel| car.wheels[wheel].temperature + ZERO_CELSIUS);
    1.0 - RESCUE * ramp(right.max(left), NEAR_BURSTING.map(|below| TyreHeat::BURSTING - below))
}
