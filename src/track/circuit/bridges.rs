//! Where a course crosses itself, its later pass goes over a bridge, so that cars do not meet.

use std::f64::consts::PI;

use super::course::Piece;

const HEIGHT_M: f64 = 5.0;
/// Over its crest a car at 80 m/s loses under a fifth of its weight.
const RAMP_M: f64 = 300.0;
/// The sine of the angle below which two passes run along each other, as two laps do.
const FLATTEST_CROSSING: f64 = 0.1;

/// The road's height at the start of each step. `distances` end with the lap's length.
pub fn heights(steps: &[Piece], distances: &[f64]) -> Vec<f64> {
    let (count, lap) = (steps.len(), distances[steps.len()]);
    let apart = |a: usize, b: usize| {
        let along = (distances[a] - distances[b]).abs();
        along.min(lap - along)
    };
    let ends = |index: usize| [steps[index].start, steps[(index + 1) % count].start];
    let straddles = |one: usize, other: usize| {
        let [from, to] = ends(one);
        let [first, second] = ends(other).map(|it| (to - from).perp_dot(it - from) > 0.0);
        first != second
    };
    let mut heights = vec![0.0; count];
    for upper in 0..count {
        let crosses = |&lower: &usize| {
            let reach = steps[upper].length + steps[lower].length;
            steps[upper].start.distance_squared(steps[lower].start) < reach * reach
                && apart(upper, lower) > 2.0 * reach
                && (steps[upper].heading - steps[lower].heading).sin().abs() > FLATTEST_CROSSING
                && straddles(upper, lower)
                && straddles(lower, upper)
        };
        for lower in (0..upper).filter(crosses) {
            let ramp = RAMP_M.min(apart(upper, lower));
            for (index, height) in heights.iter_mut().enumerate() {
                let share = (apart(index, upper) / ramp).min(1.0);
                *height = f64::max(*height, 0.5 * HEIGHT_M * (1.0 + (PI * share).cos()));
            }
        }
    }
    heights
}
