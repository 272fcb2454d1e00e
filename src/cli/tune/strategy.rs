//! CMA-ES, after Hansen's "The CMA Evolution Strategy: A Tutorial", with a Cholesky factor for the
//! root of the covariance and with mirrored samples. All its state is plain data, so that a search
//! can be stored at any evaluation and go on exactly.

use std::f64::consts::TAU;

use nalgebra::{Cholesky, DMatrix};
use serde::{Deserialize, Serialize};

type Vector = Vec<f64>;
/// By rows.
type Matrix = Vec<Vector>;

/// A search for the least cost. It starts at the origin, with steps of about 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strategy {
    seed: u64,
    generation: u32,
    mean: Vector,
    step_size: f64,
    covariance: Matrix,
    /// Where the mean has lately gone: with the covariance taken out, and as it is.
    step_path: Vector,
    covariance_path: Vector,
}

impl Strategy {
    pub fn new(dimensions: usize, seed: u64) -> Strategy {
        let zero = vec![0.0; dimensions];
        let unit = |row| (0..dimensions).map(|column| f64::from(row == column)).collect();
        Strategy {
            seed,
            generation: 0,
            step_size: 1.0,
            covariance: (0..dimensions).map(unit).collect(),
            step_path: zero.clone(),
            covariance_path: zero.clone(),
            mean: zero,
        }
    }

    /// Whether a stored search has this many dimensions throughout.
    pub fn has_dimensions(&self, count: usize) -> bool {
        let vectors = [&self.mean, &self.step_path, &self.covariance_path];
        self.covariance.len() == count
            && self.covariance.iter().chain(vectors).all(|it| it.len() == count)
    }

    /// The points of this generation: the same until their costs are told.
    pub fn ask(&self) -> Vec<Vector> {
        let root = cholesky(&self.covariance);
        let point = |draw: &Vector| sum(1.0, &self.mean, self.step_size, &product(&root, draw));
        self.draws().iter().map(point).collect()
    }

    /// Learns from the cost of each point, and begins the next generation.
    pub fn tell(&mut self, costs: &[f64]) {
        let rates = Rates::new(self.mean.len(), costs.len());
        let mut ranked: Vec<(&f64, Vector)> = costs.iter().zip(self.draws()).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(b.0));
        let root = cholesky(&self.covariance);
        let best: Vec<Vector> =
            ranked.into_iter().take(rates.weights.len()).map(|it| it.1).collect();
        let weighted =
            |so_far: Vector, (weight, draw): (&f64, &Vector)| sum(1.0, &so_far, *weight, draw);
        let mean_draw = rates.weights.iter().zip(&best).fold(vec![0.0; self.mean.len()], weighted);
        let mean_step = product(&root, &mean_draw);
        self.mean = sum(1.0, &self.mean, self.step_size, &mean_step);
        self.generation = self.generation.wrapping_add(1);

        let follow = |path: &Vector, rate: f64, step: &Vector| {
            sum(1.0 - rate, path, (rate * (2.0 - rate) * rates.effective_parents).sqrt(), step)
        };
        self.step_path = follow(&self.step_path, rates.step_path, &mean_draw);
        self.covariance_path = follow(&self.covariance_path, rates.covariance_path, &mean_step);
        let stride = dot(&self.step_path, &self.step_path).sqrt() / rates.random_stride;
        self.step_size *= (rates.step_path / rates.damping * (stride - 1.0)).min(1.0).exp();

        let steps: Vec<Vector> = best.iter().map(|draw| product(&root, draw)).collect();
        let path = &self.covariance_path;
        for (i, row) in self.covariance.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                let spread: f64 =
                    rates.weights.iter().zip(&steps).map(|(w, y)| w * y[i] * y[j]).sum();
                *entry += rates.rank_one * (path[i] * path[j] - *entry)
                    + rates.rank_many * (spread - *entry);
            }
        }
    }

    /// Standard normal vectors, each followed by its opposite.
    fn draws(&self) -> Vec<Vector> {
        let dimensions = self.mean.len();
        let pairs = (4.0 + 3.0 * (dimensions as f64).ln()) as usize / 2 + 1;
        let mut random =
            fastrand::Rng::with_seed(self.seed.rotate_left(32) ^ u64::from(self.generation));
        let mut normal = || (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (TAU * random.f64()).cos();
        let pair = |_| {
            let draw: Vector = (0..dimensions).map(|_| normal()).collect();
            [draw.iter().map(|it| -it).collect(), draw]
        };
        (0..pairs).flat_map(pair).collect()
    }
}

/// The tutorial's default parameters.
struct Rates {
    weights: Vector,
    effective_parents: f64,
    step_path: f64,
    damping: f64,
    /// The length of the step path where the costs are pure chance.
    random_stride: f64,
    covariance_path: f64,
    rank_one: f64,
    rank_many: f64,
}

impl Rates {
    fn new(dimensions: usize, population: usize) -> Rates {
        let raw =
            (1..=population / 2).map(|rank| (0.5 * (population as f64 + 1.0) / rank as f64).ln());
        let total: f64 = raw.clone().sum();
        let weights: Vector = raw.map(|weight| weight / total).collect();
        let (n, mu) = (dimensions as f64, dot(&weights, &weights).recip());
        let step_path = (mu + 2.0) / (n + mu + 5.0);
        let rank_one = 2.0 / ((n + 1.3).powi(2) + mu);
        Rates {
            weights,
            effective_parents: mu,
            step_path,
            damping: 1.0 + step_path + 2.0 * (((mu - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0),
            random_stride: n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)),
            covariance_path: (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n),
            rank_one,
            rank_many: (2.0 * (mu - 2.0 + mu.recip()) / ((n + 2.0).powi(2) + mu))
                .min(1.0 - rank_one),
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `p a + q b`.
fn sum(p: f64, a: &[f64], q: f64, b: &[f64]) -> Vector {
    a.iter().zip(b).map(|(a, b)| p * a + q * b).collect()
}

fn product(matrix: &Matrix, vector: &[f64]) -> Vector {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// The lower triangle. A direction in which rounding has left no variance keeps a trace of one.
fn cholesky(matrix: &Matrix) -> Matrix {
    const LEAST_VARIANCE: f64 = 1e-20;
    let matrix = DMatrix::from_fn(matrix.len(), matrix.len(), |row, column| matrix[row][column]);
    let root = Cholesky::new_with_substitute(matrix, LEAST_VARIANCE);
    let root = root.expect("the substitute is positive").unpack();
    root.row_iter().map(|row| row.iter().copied().collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn least_cost(generations: u32, cost: impl Fn(&Vector) -> f64) -> f64 {
        let mut strategy = Strategy::new(6, 1);
        for _ in 0..generations {
            strategy.tell(&strategy.ask().iter().map(&cost).collect::<Vec<_>>());
        }
        cost(&strategy.mean)
    }

    #[test]
    fn it_finds_the_bottom_of_a_bowl() {
        assert!(least_cost(80, |x| x.iter().map(|it| (it - 3.0).powi(2)).sum()) < 1e-6);
    }

    /// Without learning the covariance, this takes tens of thousands of generations.
    #[test]
    fn it_follows_a_narrow_slanted_valley() {
        let valley = |x: &Vector| {
            x.windows(2).map(|it| 1e4 * (it[0] - it[1]).powi(2)).sum::<f64>() + (x[0] - 5.0).powi(2)
        };
        assert!(least_cost(300, valley) < 1e-6);
    }
}
