//! The whole field together: its passes, its winners and its touches.

use std::collections::BTreeSet;

use anyhow::Result;

use super::venue::{Heat, Venue};
use crate::cli::pace::Pace;
use crate::cli::progress::in_parallel;
use crate::cli::results::{CarResult, RaceResult};

pub fn run(venue: &Venue, heats: &[Heat], paces: &[Pace]) -> Result<()> {
    let results = in_parallel(heats, |heat| venue.race(heat, paces, Default::default()))?;
    println!(
        "{:<14}{:>5}{:>8}{:>9}{:>10}  winner",
        "track", "seed", "passes", "touched", "stranded"
    );
    let touched = |it: &RaceResult| it.field.iter().filter(|car| has_touched(car)).count();
    let stranded = |it: &RaceResult| it.field.iter().filter(|car| !car.finished).count();
    for (Heat { seed, .. }, result) in heats.iter().zip(&results) {
        let (track, winner) = (&result.track, &result.field[0].driver);
        let (passes, touched, stranded) = (passes(result), touched(result), stranded(result));
        println!("{track:<14}{seed:>5}{passes:>8}{touched:>9}{stranded:>10}  {winner}");
    }
    let winners: BTreeSet<_> = results.iter().map(|it| &it.field[0].driver).collect();
    println!(
        "{:.1} passes in a race after the first lap, and {} different winners. Of {} cars, {} touched \
         a car or a wall and {} did not finish.",
        results.iter().map(passes).sum::<usize>() as f64 / results.len() as f64,
        winners.len(),
        results.len() * paces.len(),
        results.iter().map(touched).sum::<usize>(),
        results.iter().map(stranded).sum::<usize>(),
    );
    Ok(())
}

fn has_touched(car: &CarResult) -> bool {
    car.touched_car == Some(true) || car.touched_wall == Some(true)
}

/// How often two cars end a lap in another order than the lap before. A pass that is undone within
/// its lap does not count, and neither does a car that stops in the pits.
fn passes(result: &RaceResult) -> usize {
    let racing = result.field.iter().filter(|car| car.pit_stops == 0);
    let crossings: Vec<Vec<f64>> = racing.filter_map(crossings).collect();
    let swaps = |one: &[f64], other: &[f64]| {
        let is_ahead: Vec<bool> = one.iter().zip(other).map(|(one, other)| one < other).collect();
        is_ahead.windows(2).filter(|laps| laps[0] != laps[1]).count()
    };
    let with_later_cars = |(index, one): (usize, &Vec<f64>)| {
        crossings[index + 1..].iter().map(|other| swaps(one, other)).sum::<usize>()
    };
    crossings.iter().enumerate().map(with_later_cars).sum()
}

/// When a car ended each lap, counted back from the flag; none if it did not finish.
fn crossings(car: &CarResult) -> Option<Vec<f64>> {
    let flag = car.time_s? - car.owed_s;
    let later = |lap: usize| car.laps[lap + 1..].iter().map(|it| it.time_s).sum::<f64>();
    Some((0..car.laps.len()).map(|lap| flag - later(lap)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::results::LapResult;

    #[test]
    fn each_change_of_order_after_the_first_lap_is_a_pass() {
        let car = |laps: [f64; 3]| CarResult {
            time_s: Some(laps.iter().sum()),
            laps: laps.map(|time_s| LapResult { time_s, valid: true }).into(),
            ..CarResult::default()
        };
        // The third car passes both others in the second lap, and the first gets it back.
        let cars = vec![car([60.0, 60.0, 58.0]), car([61.0, 60.0, 60.0]), car([62.0, 57.0, 60.0])];
        assert_eq!(passes(&RaceResult::new("a track", cars, 0)), 3);
    }
}
