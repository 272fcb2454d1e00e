//! What the tests of all modules share: the recordings, and quick ways to a driver and a race.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use proptest::test_runner::{Config, RngSeed};

use crate::car::{Car, Conditions, Level, Weather};
use crate::driver::{Briefing, Driver, Notebook, Tuning};
use crate::params::{Document, Inspector};
use crate::race::{Event, Game, Rules};
use crate::recording::Recorded;
use crate::sim::Race;
use crate::track::Track;

/// A path below `track-data/`.
pub fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("track-data").join(path)
}

pub fn read<T: Recorded>(file: &Path) -> T {
    T::from_recording(&std::fs::read(file).unwrap(), file).unwrap()
}

fn read_all<T: Recorded>(folder: &str) -> Vec<T> {
    let mut files: Vec<PathBuf> =
        data(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.iter().map(|file| read(file)).collect()
}

pub fn track(name: &str) -> Arc<Track> {
    Arc::new(read(&data(&format!("tracks/{name}.json.gz"))))
}

/// One of the project's own track files in `odd/`, as TORCS would build it.
pub fn odd_track(name: &str) -> Arc<Track> {
    let file = Document::read(&data(&format!("odd/{name}.xml"))).unwrap();
    Arc::new(crate::track::import(file, false, &Inspector::default()).unwrap().track)
}

pub fn tracks() -> Vec<Arc<Track>> {
    read_all("tracks").into_iter().map(Arc::new).collect()
}

pub fn car(name: &str) -> Car {
    read(&data(&format!("cars/{name}.json.gz")))
}

pub fn cars() -> Vec<Car> {
    read_all("cars")
}

/// A race at TORCS's usual level, with the built-in tuning.
pub fn briefing(track: &Arc<Track>, car: Car, laps: u32) -> Briefing {
    let conditions = Conditions::torcs(Level::SemiPro);
    Briefing {
        track: Arc::clone(track),
        car,
        conditions,
        event: Event::race(laps, Rules::TORCS),
        tuning: Tuning::default(),
    }
}

/// Planning takes long, so all tests share what has been planned for a track.
pub fn notebook(briefing: &Briefing) -> Notebook {
    static BY_TRACK: LazyLock<Mutex<HashMap<String, Notebook>>> = LazyLock::new(Mutex::default);
    BY_TRACK.lock().unwrap().entry(briefing.track.name().to_owned()).or_default().clone()
}

/// Our driver, planned only once for each briefing.
pub fn driver(briefing: &Briefing) -> Driver {
    // A notebook keeps only what some driver still holds.
    static HELD: Mutex<Vec<Driver>> = Mutex::new(Vec::new());
    let driver = Driver::sharing(briefing.clone(), &notebook(briefing)).unwrap();
    HELD.lock().unwrap().push(driver.clone());
    driver
}

/// Our driver for three laps of each of TORCS's tracks. Planning them takes long, so tests share them.
pub static ON_EVERY_TRACK: LazyLock<Vec<(Briefing, Driver)>> = LazyLock::new(|| {
    let briefings = tracks().into_iter().map(|track| briefing(&track, car("car1-trb1"), 3));
    briefings.map(|briefing| (briefing.clone(), driver(&briefing))).collect()
});

/// A race in Speed Dreams, in fine weather, with one of its recorded tracks and cars.
pub fn speed_dreams(track: &str, car: &str, laps: u32) -> Briefing {
    let game = Game::SpeedDreams;
    Briefing {
        track: Arc::new(read(&data(&format!("speed-dreams/tracks/{track}.json.gz")))),
        car: read(&data(&format!("speed-dreams/cars/{car}.json.gz"))),
        conditions: game.conditions(Level::SemiPro, Weather::default()),
        event: Event::race(laps, game.rules()),
        tuning: Tuning::default(),
    }
}

/// Our driver alone on the grid.
pub fn solo_race(briefing: Briefing) -> Race<Driver> {
    alone(&briefing, Driver::new(briefing.clone()).unwrap())
}

pub fn alone(briefing: &Briefing, driver: Driver) -> Race<Driver> {
    let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
    let spec = driver.spec();
    race.enter(driver, spec);
    race
}

/// For property tests, which must give the same cases in every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
