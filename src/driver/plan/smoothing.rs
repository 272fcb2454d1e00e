/// Smooths values round a loop. The spread is about `rounds.sqrt()` × 0.7 places.
pub fn blur(values: &mut [f32], rounds: usize) {
    for _ in 0..rounds {
        let (first, mut before) = (values[0], values[values.len() - 1]);
        for index in 0..values.len() {
            let (here, after) = (values[index], values.get(index + 1).copied().unwrap_or(first));
            (values[index], before) = (0.25 * (before + after) + 0.5 * here, here);
        }
    }
}
