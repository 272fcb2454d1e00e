//! Reads telemetry back, also after a spreadsheet has saved it.

use std::path::Path;

use glam::Vec2;

use super::{FORMULA_STARTS, TEXT_MARK, VERSION, game_name};
use crate::car::{Level, Model};
use crate::geometry::Pose;
use crate::input;
use crate::params::Problem;
use crate::table::{Row, Table};

/// About ten hours of driving.
const MOST_BYTES: usize = 512 << 20;

const COLUMNS: [&str; GAME + 1] = [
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
    "driver",
    "fuel_l",
    "segment",
    "limited_by",
    "target_speed_m_s",
    "target_offset_m",
    "tread_fr",
    "tread_fl",
    "tread_rr",
    "tread_rl",
    "heat_fr_c",
    "heat_fl_c",
    "heat_rr_c",
    "heat_rl_c",
    "level",
    "rain",
    "game",
];
/// The first so many columns are a tick's numbers.
const NUMBERS: usize = 20;
/// A file may lack the columns from here on.
const DRIVER: usize = NUMBERS + 4;
const FUEL: usize = DRIVER + 1;
const REASONS: usize = FUEL + 1;
const LEVEL: usize = REASONS + 12;
const RAIN: usize = LEVEL + 1;
const GAME: usize = RAIN + 1;

/// One car's race: at least one tick, in the order of time.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub track: String,
    pub car: String,
    /// Empty in older files.
    pub driver: String,
    /// None in older files.
    pub level: Option<Level>,
    /// From 0, dry, to 1.
    pub rain: f32,
    /// The physics of its game. None in older files.
    pub model: Option<Model>,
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
    pub fuel: Option<f32>,
    /// None in older files.
    pub reasons: Option<Box<Reasons>>,
}

/// What a report needs of the columns that explain.
#[derive(Clone, Debug, PartialEq)]
pub struct Reasons {
    pub segment: String,
    pub limited_by: String,
    pub target_speed: f32,
    pub target_offset: f32,
    /// Front right, front left, rear right, rear left.
    pub tread: [f32; 4],
    pub tyre_heat: [f32; 4],
}

impl Run {
    pub fn read(file: &Path) -> Result<Run, Problem> {
        let bytes = input::read(file, MOST_BYTES).map_err(|error| Problem::in_file(file, error))?;
        Run::parse(&bytes, file)
    }

    /// `file` names the source in messages.
    pub fn parse(bytes: &[u8], file: &Path) -> Result<Run, Problem> {
        let mut run = None;
        Table::new(bytes, file, &COLUMNS)?
            .optional_from(DRIVER)
            .each_row("telemetry", |row| add(&row, &mut run))?;
        run.ok_or_else(|| Problem::in_file(file, "it holds no ticks"))
    }
}

fn add(row: &Row, run: &mut Option<Run>) -> Result<(), String> {
    let [mode, track, car] = std::array::from_fn(|index| row.text(NUMBERS + index));
    let mut tick = Tick::new(row.numbers()?, mode)?;
    let has = |column| !row.text(column).is_empty();
    tick.fuel = has(FUEL).then(|| row.number(FUEL)).transpose()?.map(|litres| litres as f32);
    tick.reasons =
        (REASONS + 1..LEVEL).all(has).then(|| Reasons::new(row)).transpose()?.map(Box::new);
    let Some(Run { ticks, .. }) = run else {
        let lap_length = row.number(NUMBERS + 3)? as f32;
        if lap_length < 1.0 {
            return Err(format!("\"lap_length_m\" is {lap_length}, which is too short for a lap"));
        }
        let [track, car, driver] = [track, car, row.text(DRIVER)].map(name);
        let level = Level::ALL.into_iter().find(|it| it.name() == row.text(LEVEL));
        let rain = if has(RAIN) { row.number(RAIN)? as f32 } else { 0.0 };
        let models = [Model::Simuv2, Model::EarlySimuv2, Model::Simuv5];
        let model = models.into_iter().find(|&it| game_name(it) == row.text(GAME));
        let ticks = vec![tick];
        *run = Some(Run { track, car, driver, level, rain, model, lap_length, ticks });
        return Ok(());
    };
    if ticks.last().is_some_and(|last| tick.time < last.time) {
        return Err("\"time_s\" goes backwards; a file holds one run, in order".to_owned());
    }
    ticks.push(tick);
    Ok(())
}

impl Reasons {
    fn new(row: &Row) -> Result<Reasons, String> {
        let mut numbers = [0.0; 10];
        for (number, column) in numbers.iter_mut().zip(REASONS + 2..) {
            *number = row.number(column)? as f32;
        }
        let [target_speed, target_offset, tyres @ ..] = numbers;
        let [tread, tyre_heat] = [0, 4].map(|first| std::array::from_fn(|it| tyres[first + it]));
        let [segment, limited_by] = [REASONS, REASONS + 1].map(|column| name(row.text(column)));
        Ok(Reasons { segment, limited_by, target_speed, target_offset, tread, tyre_heat })
    }
}

impl Tick {
    /// From the centre line, to the left.
    pub fn offset(&self) -> f32 {
        self.road.to_local(self.pose.position).y
    }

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
            fuel: None,
            reasons: None,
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
