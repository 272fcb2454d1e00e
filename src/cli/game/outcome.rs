//! From what the library saw of a race to its result.

use super::race::{Race, Starter};
use crate::cli::results::{CarResult, LapResult, RaceResult, retirement, to_ms};
use crate::harness::job::{CarReport, Retirement};

/// It has yet to be given its position.
pub fn car_result(starter: &Starter, report: &CarReport) -> CarResult {
    let lap = |&(time, valid)| LapResult { time_s: to_ms(time), valid };
    CarResult {
        driver: starter.name.clone(),
        car: starter.car.clone(),
        position: 0,
        finished: report.finish_s.is_some(),
        retired: report.retirement.filter(|_| report.finish_s.is_none()).map(|it| match it {
            Retirement::Wrecked => retirement::WRECKED,
            Retirement::OutOfFuel => retirement::OUT_OF_FUEL,
            Retirement::Eliminated => retirement::ELIMINATED,
        }),
        time_s: report.finish_s.map(|time| to_ms(time + report.cut_s)),
        owed_s: to_ms(report.cut_s),
        best_lap_s: report.best_lap_s.map(to_ms),
        damage: report.damage as f32,
        pit_stops: report.pit_stops,
        penalties: Some(report.penalties),
        touched_wall: Some(report.touched_wall),
        touched_car: Some(report.touched_car),
        laps: report.laps.iter().map(lap).collect(),
    }
}

/// Those that finished come first, by laps and then by time.
pub fn rank(cars: &mut [CarResult]) {
    let mut order: Vec<&mut CarResult> = cars.iter_mut().collect();
    order.sort_by(|a, b| {
        let by_distance = (b.finished, b.laps.len()).cmp(&(a.finished, a.laps.len()));
        by_distance.then(a.time_s.unwrap_or(0.0).total_cmp(&b.time_s.unwrap_or(0.0)))
    });
    order.into_iter().zip(1..).for_each(|(car, position)| car.position = position);
}

/// `cars` are in the order of the grid. The result is the first client's, or else the subject's first car's,
/// or else the first of all.
pub fn race_result(race: &Race, cars: Vec<CarResult>) -> RaceResult {
    let first_client = race.clients().map(|clients| clients.first_car);
    let ours =
        first_client.or(race.grid.iter().position(|it| it.robot == race.subject())).unwrap_or(0);
    RaceResult::new(&race.track_name(), cars, ours)
}
