//! Bounds for ensembles. Each is passed 999 times in 1,000 by a driver that has the stated rate, so
//! a change that means nothing does not fail a test.

const FALSE_ALARMS: f64 = 0.001;

/// The most events to allow where `expected` are due, by Poisson's law.
pub fn most_events(expected: f64) -> u32 {
    let (mut count, mut chance) = (0, (-expected).exp());
    let mut more = 1.0 - chance;
    while more > FALSE_ALARMS {
        count += 1;
        chance *= expected / f64::from(count);
        more -= chance;
    }
    count
}

/// The fewest successes to allow in some trials that each succeed with a `rate`, by the binomial law.
pub fn fewest_successes(trials: u32, rate: f64) -> u32 {
    let (mut count, mut chance) = (0, (1.0 - rate).powi(trials as i32));
    let mut no_more = chance;
    while no_more <= FALSE_ALARMS {
        chance *= f64::from(trials - count) / f64::from(count + 1) * rate / (1.0 - rate);
        count += 1;
        no_more += chance;
    }
    count
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let last = values.len() - 1;
    values[last / 2].midpoint(values[last.div_ceil(2)])
}

#[test]
fn the_bounds_are_those_of_the_printed_tables() {
    // Poisson, mean 5: P(X ≤ 12) = 0.9980 and P(X ≤ 13) = 0.9993.
    assert_eq!(most_events(5.0), 13);
    // Binomial, 20 at one half: P(X ≤ 2) = 0.0002 and P(X ≤ 3) = 0.0013.
    assert_eq!(fewest_successes(20, 0.5), 3);
}

#[test]
fn the_median_of_an_even_count_lies_between_the_middle_two() {
    assert_eq!([median([9.0, 1.0, 2.0]), median([9.0, 1.0, 2.0, 4.0])], [2.0, 3.0]);
}
