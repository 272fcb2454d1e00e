//! Least squares within bounds, where each term joins a few neighbouring unknowns. It takes time in
//! step with their number, which general solvers do not promise.

/// The most unknowns in one term.
pub const BAND: usize = 4;

/// Minimises ½·xᵀHx + gᵀx, with H banded and positive definite.
#[derive(Clone, Debug, Default)]
pub struct Quadratic {
    /// Row i holds H[i][i], H[i][i-1] and so on.
    hessian: Vec<[f64; BAND]>,
    gradient: Vec<f64>,
    /// The solver's working space, which is kept so that solving again allocates nothing.
    x: Vec<f64>,
    step: Vec<f64>,
    matrix: Vec<[f64; BAND]>,
    bounds: Vec<[Bound; 2]>,
}

/// A bound's distance from the unknown, and the force with which it pushes.
#[derive(Clone, Copy, Debug, Default)]
struct Bound {
    slack: f64,
    push: f64,
}

impl Quadratic {
    pub fn new(unknowns: usize) -> Quadratic {
        let mut problem = Quadratic::default();
        problem.reset(unknowns);
        problem
    }

    /// Forgets all terms.
    pub fn reset(&mut self, unknowns: usize) {
        fn zero<T: Clone + Default>(values: &mut Vec<T>, count: usize) {
            values.clear();
            values.resize(count, T::default());
        }
        [&mut self.hessian, &mut self.matrix].into_iter().for_each(|it| zero(it, unknowns));
        [&mut self.gradient, &mut self.x, &mut self.step]
            .into_iter()
            .for_each(|it| zero(it, unknowns));
        zero(&mut self.bounds, unknowns);
    }

    /// Adds ½·weight·(value + Σ slopes[k]·x[first + k])². Unknowns out of range count as 0.
    pub fn add_square(&mut self, first: isize, slopes: &[f64], value: f64, weight: f64) {
        self.add_slope(first, slopes, weight * value);
        for (k, slope) in slopes.iter().enumerate() {
            let Some(row) = self.hessian.get_mut((first + k as isize) as usize) else { continue };
            let known = (first + k as isize) as usize;
            for back in 0..=k.min(known) {
                row[back] += weight * slope * slopes[k - back];
            }
        }
    }

    /// Adds weight·Σ slopes[k]·x[first + k].
    pub fn add_slope(&mut self, first: isize, slopes: &[f64], weight: f64) {
        for (k, slope) in slopes.iter().enumerate() {
            if let Some(entry) = self.gradient.get_mut((first + k as isize) as usize) {
                *entry += weight * slope;
            }
        }
    }

    /// The best x with each unknown between its two `limits`, by a primal-dual interior-point method.
    pub fn minimise(&mut self, limits: &[[f64; 2]]) -> &[f64] {
        const MOST_ROUNDS: usize = 40;
        const FIRST_GAP: f64 = 1e-2;
        const FINAL_GAP: f64 = 1e-7;
        let Quadratic { hessian, gradient, x, step, matrix, bounds } = self;
        for ((x, bounds), [low, high]) in x.iter_mut().zip(&mut *bounds).zip(limits) {
            *x = 0.5 * (low + high);
            *bounds =
                [Bound { slack: 0.5 * (high - low), push: 2.0 * FIRST_GAP / (high - low) }; 2];
        }
        for _ in 0..MOST_ROUNDS {
            let gap = bounds.iter().flatten().map(|bound| bound.slack * bound.push).sum::<f64>()
                / (2 * x.len()) as f64;
            if gap < FINAL_GAP {
                break;
            }
            let reference = 0.15 * gap;
            matrix.copy_from_slice(hessian);
            descent(hessian, gradient, x, step);
            for ((row, step), [low, high]) in matrix.iter_mut().zip(&mut *step).zip(&*bounds) {
                row[0] += low.push / low.slack + high.push / high.slack;
                *step += reference / low.slack - reference / high.slack;
            }
            solve(matrix, step);
            let worst = step
                .iter()
                .zip(&*bounds)
                .map(|(step, [low, high])| (-step / low.slack).max(step / high.slack));
            let share = (0.98 / worst.fold(0.0, f64::max)).min(1.0);
            for ((x, step), [low, high]) in x.iter_mut().zip(&*step).zip(&mut *bounds) {
                *x += share * step;
                low.advance(*step, share, reference);
                high.advance(-step, share, reference);
            }
        }
        x
    }
}

/// Writes -(Hx + g).
fn descent(hessian: &[[f64; BAND]], gradient: &[f64], x: &[f64], into: &mut [f64]) {
    for (i, row) in hessian.iter().enumerate() {
        into[i] = -gradient[i] - row[0] * x[i];
        for back in 1..BAND.min(i + 1) {
            into[i] -= row[back] * x[i - back];
            into[i - back] -= row[back] * x[i];
        }
    }
}

impl Bound {
    /// Takes a share of the step that would widen the slack by `widening`.
    fn advance(&mut self, widening: f64, share: f64, reference: f64) {
        self.push = ((reference - self.push * widening) / self.slack).max(0.05 * self.push);
        self.slack += share * widening;
    }
}

/// Solves a banded symmetric system in place, by LDLᵀ. Each row ends up as 1/D and then L.
fn solve(matrix: &mut [[f64; BAND]], rhs: &mut [f64]) {
    let mut above = [[0.0; BAND]; BAND - 1];
    let mut solved = [0.0; BAND - 1];
    for (row, value) in matrix.iter_mut().zip(rhs.iter_mut()) {
        let third = row[3];
        let second = row[2] - third * above[1][1];
        let first = row[1] - second * above[0][1] - third * above[0][2];
        let lower = [first * above[0][0], second * above[1][0], third * above[2][0]];
        let pivot = row[0] - first * lower[0] - second * lower[1] - third * lower[2];
        *row = [pivot.recip(), lower[0], lower[1], lower[2]];
        *value -= lower[0] * solved[0] + lower[1] * solved[1] + lower[2] * solved[2];
        (above, solved) = ([*row, above[0], above[1]], [*value, solved[0], solved[1]]);
    }
    let mut owed = [0.0; BAND - 1];
    for (row, value) in matrix.iter().zip(rhs).rev() {
        *value = *value * row[0] - owed[0];
        owed = [owed[1] + row[1] * *value, owed[2] + row[2] * *value, row[3] * *value];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_binding_limits_it_finds_the_exact_fit() {
        let wanted: Vec<f64> = (0..30).map(|i| (f64::from(i) * 0.7).sin()).collect();
        let mut problem = Quadratic::new(30);
        let slopes = [1.0, -2.5, 0.5, 3.0];
        for first in -3..30_isize {
            let at = |k: usize| wanted.get((first + k as isize) as usize).copied().unwrap_or(0.0);
            problem.add_square(
                first,
                &slopes,
                -(0..4).map(|k| slopes[k] * at(k)).sum::<f64>(),
                1.0,
            );
        }
        let found = problem.minimise(&[[-5.0, 5.0]; 30]);
        assert!(
            found.iter().zip(&wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-4),
            "{found:?}"
        );
    }

    #[test]
    fn a_taut_string_runs_straight_to_the_peg_that_lifts_it() {
        let mut problem = Quadratic::new(9);
        (-1..9).for_each(|first| problem.add_square(first, &[-1.0, 1.0], 0.0, 1.0));
        let mut limits = [[-5.0, 5.0]; 9];
        limits[4][0] = 1.0;
        let found = problem.minimise(&limits);
        for (found, wanted) in found.iter().zip([0.2, 0.4, 0.6, 0.8, 1.0, 0.8, 0.6, 0.4, 0.2]) {
            assert!((found - wanted).abs() < 1e-3, "{found} for {wanted}");
        }
    }
}
