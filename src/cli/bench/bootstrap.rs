//! How far a figure could be from the truth, by drawing the runs again with replacement.

const RESAMPLES: usize = 2000;

/// The 95 % interval of a statistic of some independent runs.
pub fn interval<Run: Copy>(runs: &[Run], statistic: impl Fn(&[Run]) -> f64) -> [f64; 2] {
    let mut dice = fastrand::Rng::with_seed(0);
    let mut resample = || {
        let drawn: Vec<Run> = runs.iter().map(|_| runs[dice.usize(..runs.len())]).collect();
        statistic(&drawn)
    };
    let mut values: Vec<f64> = (0..RESAMPLES).map(|_| resample()).collect();
    values.sort_by(f64::total_cmp);
    let tail = RESAMPLES / 40;
    [values[tail], values[RESAMPLES - 1 - tail]]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_of_a_fair_coin_is_that_of_the_normal_law() {
        // 1.96 · √(¼ / 400) = 0.049
        let tosses: Vec<f64> = (0..400).map(|toss| f64::from(toss % 2)).collect();
        let [least, most] = super::interval(&tosses, |it| it.iter().sum::<f64>() / 400.0);
        assert!((least - 0.451).abs() < 0.01 && (most - 0.549).abs() < 0.01, "{least} to {most}");
    }
}
