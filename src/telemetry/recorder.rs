//! Writes telemetry.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{FORMULA_STARTS, TEXT_MARK, VERSION};
use crate::car::Controls;
use crate::driver::{Briefing, Driver};
use crate::geometry::{Side, wrap_angle};
use crate::race::View;
use crate::track::Track;

/// The folder for the recordings that the tuning switches on.
pub const FOLDER: &str = "unstuck-telemetry";
/// The end of the warning that a write has failed.
pub const CUT_SHORT: &str = "; the recording ends here";
/// A second's worth, which is the most that a crash of the game can lose.
const ROWS_PER_WRITE: u32 = 50;
/// Holds that many rows, so that the file only ever gets whole ones.
const BUFFER_BYTES: usize = 128 << 10;
const MOST_NAME_CHARACTERS: usize = 100;

/// Where a host wants telemetry to go.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Destination {
    /// Records in this file, whatever the tuning says.
    pub file: Option<PathBuf>,
    /// Otherwise records in a new file in this folder, if the tuning says so.
    pub folder: Option<PathBuf>,
}

/// Records one car. Once a write has failed it warns, and records no more.
pub struct Recorder {
    path: PathBuf,
    writer: Option<csv::Writer<WholeRows>>,
    rows: u32,
    #[cfg(feature = "cli")]
    failure: Option<io::Error>,
    track: Arc<Track>,
    track_name: String,
    car_name: String,
}

/// A file that takes back a write which it could not finish.
struct WholeRows {
    file: File,
    length: u64,
}

/// The columns, in order.
#[derive(Serialize)]
struct Row<'a> {
    time_s: f64,
    lap: u32,
    distance_m: f32,
    offset_m: f32,
    x_m: f32,
    y_m: f32,
    heading_rad: f32,
    speed_m_s: f32,
    forward_m_s: f32,
    leftward_m_s: f32,
    yaw_rate_rad_s: f32,
    spin_fr_rad_s: f32,
    spin_fl_rad_s: f32,
    spin_rr_rad_s: f32,
    spin_rl_rad_s: f32,
    engaged_gear: i32,
    engine_rad_s: f32,
    fuel_l: f32,
    damage: f32,
    range_left_m: f32,
    range_front_m: f32,
    range_right_m: f32,
    range_rear_m: f32,
    mode: &'a str,
    recovering: u8,
    steer: f32,
    throttle: f32,
    brake: f32,
    clutch: f32,
    gear: i32,
    wants_pit: u8,
    road_heading_rad: f32,
    road_width_m: f32,
    wall_left_m: f32,
    wall_right_m: f32,
    barrier_left_m: f32,
    barrier_right_m: f32,
    lap_length_m: f32,
    track: &'a str,
    car: &'a str,
    format: u32,
}

impl Recorder {
    /// None if nothing is to be recorded.
    pub fn start(destination: &Destination, briefing: &Briefing) -> io::Result<Option<Recorder>> {
        let (path, file) = match destination {
            Destination { file: Some(path), .. } => {
                (path.clone(), File::create(path).map_err(|error| cannot_write(path, &error))?)
            }
            Destination { folder: Some(folder), .. } if briefing.tuning.driver.telemetry > 0.0 => {
                new_file(folder, briefing.track.name())
                    .map_err(|error| cannot_write(folder, &error))?
            }
            _ => return Ok(None),
        };
        log::info!("recording in {}", path.display());
        let output = WholeRows { file, length: 0 };
        Ok(Some(Recorder {
            path,
            writer: Some(
                csv::WriterBuilder::new().buffer_capacity(BUFFER_BYTES).from_writer(output),
            ),
            rows: 0,
            #[cfg(feature = "cli")]
            failure: None,
            track: Arc::clone(&briefing.track),
            track_name: as_text(briefing.track.name()),
            car_name: as_text(&briefing.car.name),
        }))
    }

    /// Notes what the driver has just seen, and its answer.
    pub fn record(&mut self, view: &View, driver: &Driver, controls: &Controls) {
        let Some(mut writer) = self.writer.take() else { return };
        self.rows += 1;
        let mut written =
            writer.serialize(self.row(view, driver, controls)).map_err(io::Error::from);
        if self.rows.is_multiple_of(ROWS_PER_WRITE) {
            written = written.and_then(|()| writer.flush());
        }
        match written {
            Ok(()) => self.writer = Some(writer),
            Err(error) => self.warn(&error),
        }
    }

    /// Fails unless every tick is in the file.
    #[cfg(feature = "cli")]
    pub fn finish(mut self) -> io::Result<()> {
        let flushed = self.writer.take().map_or(Ok(()), |mut writer| writer.flush());
        flushed.map_err(|error| cannot_write(&self.path, &error))?;
        self.failure.take().map_or(Ok(()), Err)
    }

    fn row<'a>(&'a self, view: &View, driver: &'a Driver, controls: &Controls) -> Row<'a> {
        let (track, car) = (&*self.track, &view.car);
        let place = track.locate(car.pose.position, track.place(car.distance, 0.0).segment);
        let [left, front, right, rear] = driver.ranges(view).map(|it| it.ray.span().length());
        let [spin_fr, spin_fl, spin_rr, spin_rl] = car.wheels.map(|wheel| wheel.spin);
        Row {
            time_s: (view.time * 1e3).round() / 1e3,
            lap: view.standing.lap,
            distance_m: coarse(car.distance),
            offset_m: coarse(place.offset),
            x_m: coarse(car.pose.position.x),
            y_m: coarse(car.pose.position.y),
            heading_rad: fine(wrap_angle(car.pose.heading)),
            speed_m_s: coarse(car.velocity.length()),
            forward_m_s: coarse(car.velocity.x),
            leftward_m_s: coarse(car.velocity.y),
            yaw_rate_rad_s: fine(car.yaw_rate),
            spin_fr_rad_s: coarse(spin_fr),
            spin_fl_rad_s: coarse(spin_fl),
            spin_rr_rad_s: coarse(spin_rr),
            spin_rl_rad_s: coarse(spin_rl),
            engaged_gear: car.gear,
            engine_rad_s: coarse(car.engine_speed),
            fuel_l: coarse(car.fuel),
            damage: car.damage.round(),
            range_left_m: coarse(left),
            range_front_m: coarse(front),
            range_right_m: coarse(right),
            range_rear_m: coarse(rear),
            mode: driver.mode().name(),
            recovering: driver.is_recovering().into(),
            steer: fine(controls.steer),
            throttle: fine(controls.throttle),
            brake: fine(controls.brake),
            clutch: fine(controls.clutch),
            gear: controls.gear,
            wants_pit: controls.wants_pit.into(),
            road_heading_rad: fine(wrap_angle(track.heading(place))),
            road_width_m: coarse(2.0 * track.segment(place).half_width()),
            wall_left_m: coarse(track.to_wall(place, Side::Left)),
            wall_right_m: coarse(track.to_wall(place, Side::Right)),
            barrier_left_m: coarse(track.to_barrier(place, Side::Left)),
            barrier_right_m: coarse(track.to_barrier(place, Side::Right)),
            lap_length_m: coarse(track.length()),
            track: &self.track_name,
            car: &self.car_name,
            format: VERSION,
        }
    }

    fn warn(&mut self, error: &io::Error) {
        log::warn!("{}{CUT_SHORT}", cannot_write(&self.path, error));
        #[cfg(feature = "cli")]
        self.failure.replace(cannot_write(&self.path, error));
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.writer.as_mut().map(csv::Writer::flush) {
            self.warn(&error);
        }
    }
}

impl Write for WholeRows {
    fn write(&mut self, rows: &[u8]) -> io::Result<usize> {
        // Where that fails too, the first error is the one to tell.
        self.file.write_all(rows).inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += rows.len() as u64;
        Ok(rows.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `TRACK-N.csv`, with the first number that is free.
fn new_file(folder: &Path, track: &str) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let stem = track.replace(|it: char| !it.is_alphanumeric(), "-");
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("{stem}-{number}.csv"));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return Ok((path, file?)),
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

/// A name from a user's file, as a cell that no spreadsheet takes for a formula.
fn as_text(name: &str) -> String {
    let name = name.replace(char::is_control, " ");
    let mark = name.trim_start().starts_with(FORMULA_STARTS).then_some(TEXT_MARK);
    mark.into_iter().chain(name.trim().chars().take(MOST_NAME_CHARACTERS)).collect()
}

/// To a millimetre, for lengths and speeds. Adding 0 turns -0 into 0.
fn coarse(value: f32) -> f32 {
    (value * 1e3).round() / 1e3 + 0.0
}

/// For angles and controls.
fn fine(value: f32) -> f32 {
    (value * 1e4).round() / 1e4 + 0.0
}
