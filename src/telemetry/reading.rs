//! Reads telemetry back, also after a spreadsheet has saved it.

use std::path::Path;

use glam::Vec2;

use super::{FORMULA_STARTS, TEXT_MARK, VERSION};
use crate::geometry::Pose;
use crate::input;
use crate::params::Problem;
use crate::table::{Row, Table};

/// About ten hours of driving.
const MOST_BYTES: usize = 512 << 20;

const COLUMNS: [&str; NUMBERS + 4] = [
    "format",
    "time_s",
    "lap",
    "distance_m",
    "offset_m",
    "x_m",
    "y_m",
    "heading_rad",
    "speed_m_s",
    "damage",
    "recovering",
    "steer",
    "throttle",
    "brake",
    "road_heading_rad",
    "road_width_m",
    "wall_right_m",
    "wall_left_m",
    "barrier_right_m",
    "barrier_left_m",
    "mode",
    "track",
    "car",
    "lap_length_m",
];
/// The first so many columns are a tick's numbers.
const NUMBERS: usize = 20;

/// One car's race: at least one tick, in the order of time.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub track: String,
    pub car: String,
    pub lap_length: f32,
    pub ticks: Vec<Tick>,
}

/// What a report needs of a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub time: f64,
    pub lap: u32,
    pub distance: f32,
    pub pose: Pose,
    pub speed: f32,
    pub damage: f32,
    /// The driver's mode, if it was recovering.
    pub recovery: Option<String>,
    pub steer: f32,
    pub throttle: f32,
    pub brake: f32,
    /// The centre line beside the car.
    pub road: Pose,
    /// From there to the road's edge, the first wall and the barrier: right, then left.
    pub reaches: [[f32; 2]; 3],
}

impl Run {
    pub fn read(file: &Path) -> Result<Run, Problem> {
        let bytes = input::read(file, MOST_BYTES).map_err(|error| Problem::in_file(file, error))?;
        Run::parse(&bytes, file)
    }

    /// `file` names the source in messages.
    pub fn parse(bytes: &[u8], file: &Path) -> Result<Run, Problem> {
        let mut run = None;
        Table::new(bytes, file, &COLUMNS)?.each_row("telemetry", |row| add(&row, &mut run))?;
        run.ok_or_else(|| Problem::in_file(file, "it holds no ticks"))
    }
}

fn add(row: &Row, run: &mut Option<Run>) -> Result<(), String> {
    let [mode, track, car] = std::array::from_fn(|index| row.text(NUMBERS + index));
    let tick = Tick::new(row.numbers()?, mode)?;
    let Some(Run { ticks, .. }) = run else {
        let lap_length = row.number(NUMBERS + 3)? as f32;
        if lap_length < 1.0 {
            return Err(format!("\"lap_length_m\" is {lap_length}, which is too short for a lap"));
        }
        *run = Some(Run { track: name(track), car: name(car), lap_length, ticks: vec![tick] });
        return Ok(());
    };
    if ticks.last().is_some_and(|last| tick.time < last.time) {
        return Err("\"time_s\" goes backwards; a file holds one run, in order".to_owned());
    }
    ticks.push(tick);
    Ok(())
}

impl Tick {
    fn new(numbers: [f64; NUMBERS], mode: &str) -> Result<Tick, String> {
        let [format, time, lap, rest @ ..] = numbers;
        if format != f64::from(VERSION) {
            return Err(format!(
                "it has format version {format}, and this release reads {VERSION}"
            ));
        }
        let [distance, offset, x, y, heading, speed, damage, recovering, rest @ ..] =
            rest.map(|number| number as f32);
        let [
            steer,
            throttle,
            brake,
            road_heading,
            road_width,
            walls @ ..,
            barrier_right,
            barrier_left,
        ] = rest;
        let position = Vec2::new(x, y);
        let beside = Pose { position, heading: road_heading };
        Ok(Tick {
            time,
            lap: lap as u32,
            distance,
            pose: Pose { position, heading },
            speed,
            damage,
            recovery: (recovering != 0.0).then(|| mode.to_owned()),
            steer,
            throttle,
            brake,
            road: Pose { position: beside.to_world(Vec2::new(0.0, -offset)), ..beside },
            reaches: [[0.5 * road_width; 2], walls, [barrier_right, barrier_left]],
        })
    }
}

/// A name without the mark that kept it from being a formula.
fn name(cell: &str) -> String {
    cell.strip_prefix(TEXT_MARK)
        .filter(|rest| rest.starts_with(FORMULA_STARTS))
        .unwrap_or(cell)
        .to_owned()
}
