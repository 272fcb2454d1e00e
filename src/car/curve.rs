use std::ops::RangeInclusive;

const STEPS: usize = 255;

/// A function sampled at even steps, which is far quicker to read than to work out.
#[derive(Clone, Debug)]
pub struct Curve {
    start: f32,
    steps_per_unit: f32,
    /// Each sample, and the rise to the next.
    samples: Box<[(f32, f32); STEPS + 1]>,
}

impl Curve {
    pub fn sample(range: RangeInclusive<f32>, function: impl Fn(f32) -> f32) -> Curve {
        let (start, end) = range.into_inner();
        let step = (end - start) / STEPS as f32;
        let values: [f32; STEPS + 1] = std::array::from_fn(|i| function(start + step * i as f32));
        let samples = std::array::from_fn(|i| (values[i], values[(i + 1).min(STEPS)] - values[i]));
        Curve { start, steps_per_unit: step.recip(), samples: Box::new(samples) }
    }

    /// Beyond its range it keeps the value at that end.
    #[inline]
    pub fn at(&self, x: f32) -> f32 {
        let steps = ((x - self.start) * self.steps_per_unit).clamp(0.0, STEPS as f32);
        let index = steps as u8;
        let (value, rise) = self.samples[usize::from(index)];
        value + rise * (steps - f32::from(index))
    }
}
