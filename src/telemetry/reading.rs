//! Reads telemetry back, also after a spreadsheet has saved it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::StringRecord;
use glam::Vec2;

use super::{FORMULA_STARTS, TEXT_MARK, VERSION};
use crate::geometry::Pose;
use crate::params::{Problem, decode};

/// About ten hours of driving.
const MOST_BYTES: u64 = 512 << 20;
/// No real figure comes near it, and sums of such figures stay finite.
const LARGEST_NUMBER: f64 = 1e7;

const NUMBERS: [&str; 20] = [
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
];
const OF_THE_RUN: [&str; 4] = ["mode", "track", "car", "lap_length_m"];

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

/// Where the columns are in one file, and how it writes numbers.
struct Columns {
    numbers: Vec<usize>,
    of_the_run: Vec<usize>,
    has_decimal_comma: bool,
}

impl Run {
    pub fn read(file: &Path) -> Result<Run, Problem> {
        let fail = |error| Problem::in_file(file, error);
        let (opened, mut bytes) = (File::open(file).map_err(fail)?, Vec::new());
        if opened.metadata().map_err(fail)?.len() > MOST_BYTES
            || opened.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(fail)? as u64
                > MOST_BYTES
        {
            let cause = format!("it is larger than the limit of {} MB", MOST_BYTES >> 20);
            return Err(Problem::in_file(file, cause));
        }
        Run::parse(&bytes, file)
    }

    /// `file` names the source in messages.
    pub fn parse(bytes: &[u8], file: &Path) -> Result<Run, Problem> {
        let text = decode(bytes);
        let heading = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let delimiter = [b',', b';', b'\t'].into_iter().find(|it| heading.as_bytes().contains(it));
        let delimiter = delimiter.unwrap_or(b',');
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder.delimiter(delimiter).flexible(true).from_reader(text.as_bytes());
        let unreadable = |error| Problem::in_file(file, error);
        let columns = Columns::find(reader.headers().map_err(unreadable)?, delimiter != b',')
            .map_err(|cause| Problem::at(file, 1, cause))?;
        let (mut run, mut record) = (None, StringRecord::new());
        while reader.read_record(&mut record).map_err(unreadable)? {
            if record.iter().any(|cell| !cell.trim().is_empty()) {
                let line = record.position().map_or(0, |it| it.line() as u32);
                columns.add(&record, &mut run).map_err(|cause| Problem::at(file, line, cause))?;
            }
        }
        run.ok_or_else(|| Problem::in_file(file, "it holds no ticks"))
    }
}

impl Columns {
    fn find(header: &StringRecord, has_decimal_comma: bool) -> Result<Columns, String> {
        let find = |name: &&str| {
            let index = header.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
            index.ok_or_else(|| {
                format!("it is no telemetry: its first line has no column \"{name}\"")
            })
        };
        Ok(Columns {
            numbers: NUMBERS.iter().map(find).collect::<Result<_, _>>()?,
            of_the_run: OF_THE_RUN.iter().map(find).collect::<Result<_, _>>()?,
            has_decimal_comma,
        })
    }

    fn add(&self, record: &StringRecord, run: &mut Option<Run>) -> Result<(), String> {
        let [mode, track, car, lap_length] =
            std::array::from_fn(|i| record.get(self.of_the_run[i]).unwrap_or_default().trim());
        let tick = self.tick(record, mode)?;
        let Some(Run { ticks, .. }) = run else {
            let lap_length = self.number("lap_length_m", lap_length)? as f32;
            if lap_length < 1.0 {
                return Err(format!(
                    "\"lap_length_m\" is {lap_length}, which is too short for a lap"
                ));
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

    fn tick(&self, record: &StringRecord, mode: &str) -> Result<Tick, String> {
        let mut numbers = [0.0; NUMBERS.len()];
        for ((number, name), &column) in numbers.iter_mut().zip(NUMBERS).zip(&self.numbers) {
            *number = self.number(name, record.get(column).unwrap_or_default().trim())?;
        }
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

    fn number(&self, column: &str, cell: &str) -> Result<f64, String> {
        let with_comma = || cell.replace(',', ".").parse().ok().filter(|_| self.has_decimal_comma);
        let number = cell.parse::<f64>().ok().or_else(with_comma);
        number.filter(|number| number.abs() <= LARGEST_NUMBER).ok_or_else(|| {
            format!("\"{column}\" is \"{cell:.40}\", which is no number within ±{LARGEST_NUMBER}")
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
