//! The slingshot pass: stay in the tow for as long as it adds speed, and pull out just before lifting.

use super::ego::Ego;
use super::forecast::Forecast;

/// In m/s: a tow is worth keeping from this speed, and is not needed from this closing speed.
const TOWING: f32 = 20.0;
const CLOSING: f32 = 5.0;
/// It pulls out this many seconds before it would have to lift.
const PULL_OUT: f32 = 1.0;

/// Whether pulling out now would waste the tow. `held_in` is the seconds until the car has to lift.
pub fn is_too_soon(ego: &Ego, forecasts: &[Forecast], held_in: Option<f32>) -> bool {
    let can_wait_for =
        |other: &Forecast| other.steps[0].ahead < 0.0 || ego.speed - other.steps[0].speed < CLOSING;
    ego.speed > TOWING
        && held_in.is_none_or(|seconds| seconds > PULL_OUT)
        && forecasts.iter().all(can_wait_for)
}
