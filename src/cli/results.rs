//! The result of a race, in one form whether it was run offline or in a game.

use serde::Serialize;

/// How our first car did on one track.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RaceResult {
    pub track: String,
    #[serde(flatten)]
    pub ours: CarResult,
    /// Every car in finishing order; empty when ours raced alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub field: Vec<CarResult>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct CarResult {
    pub driver: String,
    pub car: String,
    /// 1 for the winner.
    pub position: usize,
    pub finished: bool,
    /// Why it did not finish, where that is known.
    pub retired: Option<&'static str>,
    /// To the flag, with the time that cut corners cost.
    pub time_s: Option<f64>,
    /// That time, by which the total exceeds the sum of the laps.
    pub owed_s: f64,
    /// The best valid lap, if there was one.
    pub best_lap_s: Option<f64>,
    pub damage: f32,
    pub pit_stops: u32,
    /// This and the two that follow are none where a game does not tell.
    pub penalties: Option<u32>,
    pub touched_wall: Option<bool>,
    pub touched_car: Option<bool>,
    /// Empty where a game does not tell.
    pub laps: Vec<LapResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct LapResult {
    pub time_s: f64,
    /// Without hitting a barrier or cutting a corner.
    pub valid: bool,
}

impl RaceResult {
    /// `cars` are in the order of the grid, on which `ours` is an index, and have their positions.
    pub fn new(track: &str, mut cars: Vec<CarResult>, ours: usize) -> RaceResult {
        let ours = cars[ours].clone();
        cars.sort_by_key(|car| car.position);
        RaceResult {
            track: track.to_owned(),
            ours,
            field: if cars.len() > 1 { cars } else { Vec::new() },
        }
    }
}

/// The ways in which a car's race can end early.
pub mod retirement {
    pub const WRECKED: &str = "wrecked";
    pub const OUT_OF_FUEL: &str = "out of fuel";
    /// The games have one flag for both.
    pub const ELIMINATED: &str = "lap too slow or penalty unserved";
}

/// Rounds a time to whole milliseconds.
pub fn to_ms(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 1e3
}

/// A longer race shows its first laps only; `--json` has them all.
const MOST_LAPS_SHOWN: usize = 10;

/// Prints a table, or with `json` a list with one object per track.
pub fn print(results: &[RaceResult], json: bool) -> serde_json::Result<()> {
    print!("{}", if json { serde_json::to_string_pretty(results)? + "\n" } else { table(results) });
    Ok(())
}

fn table(results: &[RaceResult]) -> String {
    let mut rows = Vec::new();
    for result in results {
        rows.push((result.track.clone(), &result.ours));
        let placed = |car: &CarResult| format!("{:>4}. {}", car.position, car.driver);
        rows.extend(result.field.iter().map(|car| (placed(car), car)));
    }
    let width = rows.iter().map(|(name, _)| name.chars().count()).fold("track".len(), usize::max);
    let notes_width = rows.iter().map(|(_, car)| notes(car).len()).fold("notes".len(), usize::max);
    let mut table = format!(
        "{:width$}  best lap (s)  time (s)  damage  stops  {:notes_width$}  laps (s)\n",
        "track", "notes"
    );
    let seconds =
        |time: Option<f64>| time.map_or_else(|| "-".to_owned(), |time| format!("{time:.3}"));
    for (name, car) in &rows {
        let (best, time) = (seconds(car.best_lap_s), seconds(car.time_s));
        let (damage, stops, notes, laps) =
            (car.damage, car.pit_stops, notes(car), lap_list(&car.laps));
        let row = format!(
            "{name:width$}  {best:>12} {time:>9}  {damage:6.0}  {stops:5}  {notes:notes_width$}  {laps}"
        );
        table = table + row.trim_end() + "\n";
    }
    if rows.iter().any(|(_, car)| car.laps.iter().take(MOST_LAPS_SHOWN).any(|lap| !lap.valid)) {
        table += "* void: the car hit a barrier or cut a corner\n";
    }
    table
}

fn notes(car: &CarResult) -> String {
    let owed = format!("{:.3} s for cutting", car.owed_s);
    let reason = car.retired.map(|reason| format!(" ({reason})")).unwrap_or_default();
    let unfinished = format!("did not finish{reason}");
    let notes = [
        (!car.finished, unfinished.as_str()),
        (car.touched_wall == Some(true), "wall"),
        (car.touched_car == Some(true), "contact"),
        (car.penalties > Some(0), "penalty"),
        (car.owed_s > 0.0, &owed),
    ];
    let applying = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note));
    applying.collect::<Vec<_>>().join(", ")
}

fn lap_list(laps: &[LapResult]) -> String {
    let shown = |lap: &LapResult| format!("{:.3}{}", lap.time_s, if lap.valid { "" } else { "*" });
    let mut list: Vec<String> = laps.iter().take(MOST_LAPS_SHOWN).map(shown).collect();
    if laps.len() > MOST_LAPS_SHOWN {
        list.push(format!("and {} more", laps.len() - MOST_LAPS_SHOWN));
    }
    list.join(" ")
}
