//! How a car's race went, in the same form for both games.

use serde::Serialize;

use super::Starter;
use crate::plugin::job::CarReport;

/// The last four fields are none where nothing watched the race: in Speed Dreams, when none of
/// our cars is in it.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub robot: String,
    pub driver: String,
    pub car: String,
    /// From 1.
    pub rank: usize,
    /// Whether it crossed the line to take the flag.
    pub finished: bool,
    pub laps: u32,
    /// To the flag, with the time that it owes for cutting corners.
    pub time_s: Option<f64>,
    /// Of the laps that the game counts as valid.
    pub best_lap_s: Option<f64>,
    /// All that it took, repaired or not.
    pub damage: u32,
    pub pit_stops: u32,
    pub lap_times_s: Option<Vec<f64>>,
    pub penalties: Option<u32>,
    pub touched_wall: Option<bool>,
    pub touched_car: Option<bool>,
}

impl Outcome {
    /// It has yet to be ranked.
    pub(super) fn new(starter: &Starter, report: &CarReport) -> Outcome {
        Outcome {
            robot: starter.robot.clone(),
            driver: starter.name.clone(),
            car: starter.car.clone(),
            rank: 0,
            finished: report.finish_s.is_some(),
            laps: report.lap_times_s.len() as u32,
            time_s: report.finish_s.map(|time| to_ms(time + report.cut_s)),
            best_lap_s: report.best_lap_s.map(to_ms),
            damage: report.damage,
            pit_stops: report.pit_stops,
            lap_times_s: Some(report.lap_times_s.iter().copied().map(to_ms).collect()),
            penalties: Some(report.penalties),
            touched_wall: Some(report.touched_wall),
            touched_car: Some(report.touched_car),
        }
    }
}

/// Those that finished come first, by laps and then by time.
pub(super) fn rank(outcomes: &mut [Outcome]) {
    let mut order: Vec<&mut Outcome> = outcomes.iter_mut().collect();
    order.sort_by(|a, b| {
        let by_distance = (b.finished, b.laps).cmp(&(a.finished, a.laps));
        by_distance.then(a.time_s.unwrap_or(0.0).total_cmp(&b.time_s.unwrap_or(0.0)))
    });
    order.into_iter().zip(1..).for_each(|(outcome, rank)| outcome.rank = rank);
}

pub(super) fn to_ms(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 1e3
}
