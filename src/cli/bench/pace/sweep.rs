//! A mean hides a plan that has given up much of the car's speed. This plans many pairs of car and
//! track, and lists those that are furthest from their reference laps.

use anyhow::{Result, anyhow};

use crate::cli::entry::Entry;
use crate::cli::progress::in_parallel;
use crate::driver::{Driver, Gap};

/// The pairs that are listed.
const WORST: usize = 10;
/// Those whose planned lap is more than this multiple of the reference lap are counted.
const FAR_OFF: f32 = 1.12;

/// `count` different pairs, or all if there are no more.
pub fn draw<'a>(
    cars: &'a [String],
    tracks: &'a [String],
    count: usize,
    seed: u64,
) -> Vec<(&'a String, &'a String)> {
    let with_each_track = |car| tracks.iter().map(move |track| (car, track));
    let mut pairs: Vec<_> = cars.iter().flat_map(with_each_track).collect();
    // A `usize` would give other pairs on a 32-bit machine.
    let mut dice = fastrand::Rng::with_seed(seed);
    pairs.sort_by_cached_key(|_| dice.u64(..));
    pairs.truncate(count);
    pairs
}

pub fn run(
    pairs: &[(&String, &String)],
    laps: u32,
    entry: impl Fn(&str) -> Entry + Sync,
) -> Result<()> {
    let gaps = in_parallel(pairs, |&(car, track)| {
        let briefing = entry(car).briefings(std::slice::from_ref(track), laps)?.remove(0);
        Ok(Driver::new(briefing).map_err(|cause| anyhow!("{car}: {cause}"))?.gap())
    })?;
    let mut rows: Vec<_> = pairs.iter().zip(&gaps).collect();
    rows.sort_by(|a, b| ratio(b.1).total_cmp(&ratio(a.1)));
    println!(
        "{:<24}{:<14}{:>12}{:>11}{:>7}{:>13}",
        "car", "track", "planned (s)", "reference", "ratio", "margins (%)"
    );
    for ((car, track), gap) in rows.iter().take(WORST) {
        let (Gap { driven, ideal, .. }, ratio) = (gap, ratio(gap));
        let margins = 100.0 * (gap.with_margins / gap.with_line - 1.0);
        println!("{car:<24}{track:<14}{driven:>12.2}{ideal:>11.2}{ratio:>7.3}{margins:>13.1}");
    }
    let far_off = gaps.iter().filter(|gap| ratio(gap) > FAR_OFF).count();
    println!(
        "\nOf {} pairs, {far_off} plan a lap of over {FAR_OFF} times the reference lap.",
        gaps.len()
    );
    Ok(())
}

/// Infinite for a car that does not get round.
fn ratio(gap: &Gap) -> f32 {
    if gap.driven.is_nan() { f32::INFINITY } else { gap.driven / gap.ideal }
}

#[test]
fn a_seed_always_draws_the_same_pairs_and_none_twice() {
    let names = |count: u32| (0..count).map(|it| it.to_string()).collect::<Vec<_>>();
    let (cars, tracks) = (names(5), names(7));
    assert_eq!(draw(&cars, &tracks, 9, 1), draw(&cars, &tracks, 9, 1));
    assert_ne!(draw(&cars, &tracks, 9, 1), draw(&cars, &tracks, 9, 2));
    let all: std::collections::BTreeSet<_> = draw(&cars, &tracks, 99, 1).into_iter().collect();
    assert_eq!(all.len(), 35);
}
