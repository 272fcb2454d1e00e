//! Least squares with forgetting, for factors that are 1 until the evidence says otherwise. Evidence
//! is counted in seconds of an input of size 1.

use glam::{Mat2, Vec2, Vec3};

/// Old evidence fades to a third once this much more has come in.
const MEMORY: f32 = 3.0;

/// Fits `actual = factor · modelled`.
#[derive(Clone, Copy, Debug, Default)]
pub struct OneFactor {
    /// The sums of modelled², and of modelled · actual.
    squares: f32,
    products: f32,
}

/// Fits `actual = factors[0] · modelled[0] + factors[1] · modelled[1]`.
#[derive(Clone, Copy, Debug)]
pub struct TwoFactors {
    /// The normal equations: `normal · factors = products`.
    normal: Mat2,
    products: Vec2,
    /// The sum of actual², by which the fit is judged.
    actual_squares: f32,
}

impl OneFactor {
    pub fn add(&mut self, modelled: f32, actual: f32, dt: f32) {
        let kept = kept_after(dt * modelled * modelled);
        self.squares = kept * self.squares + dt * modelled * modelled;
        self.products = kept * self.products + dt * modelled * actual;
    }

    /// `prior` is the evidence that the model counts for.
    pub fn factor(&self, prior: f32) -> f32 {
        (self.products + prior) / (self.squares + prior)
    }
}

impl TwoFactors {
    pub fn add(&mut self, [first, second]: [Vec3; 2], actual: Vec3, dt: f32) {
        let kept = kept_after(dt * (first + second).length_squared());
        let with_each = |other: Vec3| dt * Vec2::new(first.dot(other), second.dot(other));
        self.normal = kept * self.normal + Mat2::from_cols(with_each(first), with_each(second));
        self.products = kept * self.products + with_each(actual);
        self.actual_squares = kept * self.actual_squares + dt * actual.length_squared();
    }

    /// The factors, and the share of the actual values that they leave unexplained. `prior` is the
    /// evidence that each is 1, and `alike` that they are equal.
    pub fn factors(&self, prior: f32, alike: f32) -> ([f32; 2], f32) {
        let priors = Mat2::from_cols_array(&[prior + alike, -alike, -alike, prior + alike]);
        let factors = (self.normal + priors).inverse() * (self.products + prior);
        let residual =
            self.actual_squares + factors.dot(self.normal * factors - 2.0 * self.products);
        let scatter = (residual.max(0.0) / (self.actual_squares + prior)).sqrt();
        (factors.to_array(), scatter)
    }
}

impl Default for TwoFactors {
    fn default() -> TwoFactors {
        TwoFactors { normal: Mat2::ZERO, products: Vec2::ZERO, actual_squares: 0.0 }
    }
}

/// The share of the old evidence that is left beside some new.
fn kept_after(evidence: f32) -> f32 {
    1.0 - (evidence / MEMORY).min(1.0)
}
