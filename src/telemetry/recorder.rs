//! Writes telemetry.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::row::{Entrant, Rows};
use crate::car::Controls;
use crate::driver::{Briefing, Driver};
use crate::race::View;

/// The folder for the recordings that the tuning switches on.
pub const FOLDER: &str = "unstuck-telemetry";
/// The end of the warning that a write has failed.
pub const CUT_SHORT: &str = "; the recording ends here";
/// A second's worth, which is the most that a crash of the game can lose.
const ROWS_PER_WRITE: u32 = 50;
/// Holds that many rows, so that the file only ever gets whole ones.
const BUFFER_BYTES: usize = 128 << 10;
/// Where a host wants telemetry to go.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Destination {
    /// Our cars record in these files, in turn, whatever the tuning says. One that cannot be
    /// written to its end is left empty.
    pub files: Vec<PathBuf>,
    /// What messages call those files, if not by their paths.
    pub names: Vec<PathBuf>,
    /// Any other records in a new file in this folder, if the tuning says so.
    pub folder: Option<PathBuf>,
    /// Whether that file is named after the driver as well as the track.
    pub names_driver: bool,
    /// An empty folder in which every car that is not ours records, in a file named after its driver.
    pub others: Option<PathBuf>,
}

/// Records one car. Once a write has failed it warns, and records no more.
pub struct Recorder {
    path: PathBuf,
    writer: Option<csv::Writer<WholeRows>>,
    written: u32,
    #[cfg(feature = "cli")]
    failure: Option<io::Error>,
    rows: Rows,
}

/// A file that takes back a write which it could not finish.
struct WholeRows {
    /// None once a write has failed.
    file: Option<File>,
    /// What is kept of it then, and whether that grows with each write.
    length: u64,
    keeps_part: bool,
}

impl Recorder {
    /// For one of our cars, counted from 0, and its driver's name. None if it is not to be recorded.
    pub fn start(
        destination: &Destination,
        briefing: &Briefing,
        car: usize,
        driver: &str,
    ) -> io::Result<Option<Recorder>> {
        let (path, file) = match (destination.files.get(car), &destination.folder) {
            (Some(path), _) => {
                let name = destination.names.get(car).unwrap_or(path);
                (name.clone(), File::create(path).map_err(|error| cannot_write(name, &error))?)
            }
            (None, Some(folder)) if briefing.tuning.driver.telemetry > 0.0 => {
                let track = briefing.track.name();
                let name =
                    if destination.names_driver { &format!("{track}-{driver}") } else { track };
                new_file(folder, name, true).map_err(|error| cannot_write(folder, &error))?
            }
            _ => return Ok(None),
        };
        let entrant = Entrant { driver, car: &briefing.car.name, level: briefing.conditions.level };
        let keeps_part = car >= destination.files.len();
        Ok(Some(Recorder::new(path, file, keeps_part, Rows::new(briefing, entrant))))
    }

    /// For a car in the same race that is not ours: a person's, or any if the host asks for that.
    pub fn for_other(
        destination: &Destination,
        briefing: &Briefing,
        entrant: Entrant,
        is_human: bool,
    ) -> io::Result<Option<Recorder>> {
        let (folder, name, is_players) = match (&destination.others, &destination.folder) {
            (Some(folder), _) => (folder, entrant.driver.to_owned(), false),
            (None, Some(folder)) if is_human => {
                (folder, format!("{}-{}", briefing.track.name(), entrant.driver), true)
            }
            _ => return Ok(None),
        };
        let (path, file) =
            new_file(folder, &name, is_players).map_err(|error| cannot_write(folder, &error))?;
        Ok(Some(Recorder::new(path, file, is_players, Rows::new(briefing, entrant))))
    }

    fn new(path: PathBuf, file: File, keeps_part: bool, rows: Rows) -> Recorder {
        log::info!("recording in {}", path.display());
        let output = WholeRows { file: Some(file), length: 0, keeps_part };
        Recorder {
            path,
            writer: Some(
                csv::WriterBuilder::new().buffer_capacity(BUFFER_BYTES).from_writer(output),
            ),
            written: 0,
            #[cfg(feature = "cli")]
            failure: None,
            rows,
        }
    }

    /// Notes what the driver has just seen, and its answer.
    pub fn record(&mut self, view: &View, driver: &Driver, controls: &Controls) {
        self.write(view, Some(driver), controls);
    }

    /// The same of a car that is not ours, whose reasons are not known.
    pub fn record_other(&mut self, view: &View, controls: &Controls) {
        self.write(view, None, controls);
    }

    fn write(&mut self, view: &View, driver: Option<&Driver>, controls: &Controls) {
        let Some(mut writer) = self.writer.take() else { return };
        self.written += 1;
        let mut written =
            writer.serialize(self.rows.next(view, driver, controls)).map_err(io::Error::from);
        if self.written.is_multiple_of(ROWS_PER_WRITE) {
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
        let mut file = self.file.take().ok_or(io::ErrorKind::BrokenPipe)?;
        // Where that fails too, the first error is the one to tell.
        file.write_all(rows).inspect_err(|_| drop(file.set_len(self.length)))?;
        self.file = Some(file);
        self.length += if self.keeps_part { rows.len() as u64 } else { 0 };
        Ok(rows.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `NAME-N.csv`, with the first number that is free; or `NAME.csv` if it need not be numbered.
fn new_file(folder: &Path, name: &str, is_numbered: bool) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let stem = name.replace(|it: char| !it.is_alphanumeric(), "-");
    let mut number = 0;
    loop {
        number += 1;
        let suffix = if is_numbered || number > 1 { format!("-{number}") } else { String::new() };
        let path = folder.join(format!("{stem}{suffix}.csv"));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return Ok((path, file?)),
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
