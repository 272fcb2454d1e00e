use crate::geometry::lerp;

/// One step of `dt` seconds of a first-order low-pass filter, whose time constant is `memory`.
pub fn low_pass(filtered: &mut f32, input: f32, dt: f32, memory: f32) {
    *filtered = lerp([*filtered, input], (dt / memory).min(1.0));
}
