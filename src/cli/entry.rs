//! What the offline commands share: the car that is entered, its tuning, and the race itself.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::game::Length;
use super::interrupt::Temporary;
use super::output::{self, Draft};
use super::results::{CarResult, LapResult, RaceResult, to_ms};
use super::{console, import_setup};
use crate::car::{Car, Conditions, Controls, Level};
use crate::catalogue::contents::names_in;
use crate::catalogue::{self, Sources, builtin};
use crate::driver::{Briefing, Driver, Notebook, Tuning};
use crate::race::{Event, Game, Rain, Service, View};
use crate::sim::{Entrant, Outcome, Pilot, Race};
use crate::telemetry::{self, Destination, Recorder};
use crate::track::Track;
use crate::tuning_files;

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Entry {
    /// A built-in or installed car, an XML file or a recording [default: the game's usual one]
    #[arg(long, value_name = "NAME|FILE")]
    pub car: Option<String>,
    /// The game whose physics and rules apply [default: the one that car and track were made for]
    #[arg(long)]
    pub game: Option<Game>,
    /// Speed Dreams only
    #[arg(long, value_enum, default_value_t)]
    pub rain: Rain,
    /// A tuning file to lay over the defaults
    #[arg(long, value_name = "FILE")]
    pub params: Option<PathBuf>,
    /// The game's skill level, which changes grip, damage and the pit rules
    #[arg(long, value_enum, default_value_t)]
    pub level: Level,
    #[command(flatten)]
    pub sources: Sources,
}

/// The option by which a command records its race.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Telemetry {
    /// Record every tick of our first car, and of each further one in FILE.unstuck-N.csv
    #[arg(long, value_name = "FILE.csv")]
    telemetry: Option<PathBuf>,
}

/// Where a race is being recorded. The user's file appears only when it is kept.
pub struct Recording {
    pub destination: Destination,
    drafts: Vec<Draft>,
    /// Holds the other robots' files, whose names only the game knows.
    others: Option<Temporary>,
}

/// Our driver, with whatever records it.
pub struct Logged {
    driver: Driver,
    pub recorder: Option<Recorder>,
}

impl Telemetry {
    pub fn is_asked_for(&self) -> bool {
        self.telemetry.is_some()
    }

    /// Call it once the inputs have been read. What a tuning file switches on goes below the
    /// working folder.
    pub fn begin(&self, tracks: usize, cars: usize) -> Result<Recording> {
        let (mut drafts, mut names) = (Vec::new(), Vec::new());
        if let Some(first) = &self.telemetry {
            ensure!(tracks == 1, "--telemetry takes one track or scene, and {tracks} are given");
            let further = (2..=cars).map(|car| first.with_extension(format!("unstuck-{car}.csv")));
            for file in std::iter::once(first.clone()).chain(further) {
                output::claim(&file)?;
                drafts.push(Draft::new(&file)?);
                names.push(file);
                // Nothing can lie beside a device or a pipe.
                if drafts[0].is_direct() {
                    break;
                }
            }
        }
        let files = drafts.iter().map(|draft| draft.path().to_owned()).collect();
        let folder = Some(path::absolute(telemetry::FOLDER)?);
        Ok(Recording {
            destination: Destination { files, names, folder, ..Destination::default() },
            drafts,
            others: None,
        })
    }
}

impl Recording {
    /// Has the cars that are not ours recorded too, each beside the first file.
    pub fn include_others(&mut self) -> Result<()> {
        let has_room = self.drafts.first().is_some_and(|draft| !draft.is_direct());
        ensure!(
            has_room,
            "--everyone writes beside the file of --telemetry, which is no plain file"
        );
        self.destination.others = Some(self.others.insert(Temporary::folder()?).path().to_owned());
        Ok(())
    }

    /// Call it once every recorder has finished. One that has failed leaves its file empty.
    pub fn keep(self) {
        let is_whole = |draft: &Draft| draft.path().metadata().is_ok_and(|it| it.len() > 0);
        self.drafts.into_iter().filter(is_whole).map(Draft::commit).for_each(console::carry_on);
        let Some(folder) = &self.others else { return };
        for name in names_in(folder.path()) {
            let file = self.destination.names[0].with_extension(&name);
            console::carry_on(copy_unless_empty(&folder.path().join(name), &file));
        }
    }
}

fn copy_unless_empty(from: &Path, to: &Path) -> Result<()> {
    let rows = fs::read(from)?;
    if rows.is_empty() { Ok(()) } else { output::claim(to).and_then(|()| output::write(to, rows)) }
}

impl Pilot for Logged {
    fn drive(&mut self, view: &View) -> Controls {
        let controls = self.driver.drive(view);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(view, &self.driver, &controls);
        }
        controls
    }

    fn pit_service(&mut self, view: &View) -> Service {
        self.driver.pit_service(view)
    }

    fn driver(&self) -> Option<&Driver> {
        Some(&self.driver)
    }
}

impl Entry {
    /// The game, as named or as the files tell, and the car.
    pub fn game_and_car(&self, tracks: &[String]) -> Result<(Game, Car)> {
        let load = |name: &str| catalogue::car(name, Some(&self.sources));
        let car = self.car.as_deref().map(load).transpose()?;
        let game = self
            .game
            .unwrap_or_else(|| catalogue::game_of(car.as_ref(), tracks, Some(&self.sources)));
        ensure!(game == Game::SpeedDreams || self.rain == Rain::None, "TORCS has no rain");
        Ok((game, car.map_or_else(|| load(builtin::default_car(game)), Ok)?))
    }

    pub fn car_name(&self, game: Game) -> &str {
        self.car.as_deref().unwrap_or(builtin::default_car(game))
    }

    pub fn conditions(&self, game: Game) -> Conditions {
        game.conditions(self.level, self.rain.on_a_summer_afternoon())
    }

    /// With a game, a name means its edition of the track.
    fn track(&self, name_or_file: &str, game: Option<Game>) -> Result<Arc<Track>> {
        let dry = match game {
            Some(game) => catalogue::track_in(game, name_or_file, Some(&self.sources))?,
            None => catalogue::track(name_or_file, Some(&self.sources))?,
        };
        self.rain.soak(&dry).map(Arc::new).map_err(|cause| anyhow!("{name_or_file}: {cause}"))
    }

    /// Anything wrong with the tuning file is an error.
    pub fn tuning(&self, car: &Car) -> Result<Tuning> {
        let file = self.params.as_deref();
        tuning_files::load_strictly(file, car).map_err(|error| import_setup::suggest(error, file))
    }

    /// One briefing for each of the tracks.
    pub fn briefings(&self, tracks: &[String], length: impl Into<Length>) -> Result<Vec<Briefing>> {
        let length = length.into();
        let (game, car) = self.game_and_car(tracks)?;
        let tuning = self.tuning(&car)?;
        let brief = |name| {
            // `all` means the same tracks on every machine.
            let is_named = tracks.iter().any(|it| it == name);
            let track = self.track(name, is_named.then_some(game))?;
            Ok(Briefing {
                event: Event::race(length.laps_of(&track), game.rules()),
                track,
                car: catalogue::car_for_track(
                    &car,
                    self.car_name(game),
                    name,
                    Some(&self.sources),
                )?,
                conditions: self.conditions(game),
                tuning: tuning.clone(),
            })
        };
        builtin::expand_all(tracks).into_iter().map(brief).collect()
    }
}

/// Of our driver in that place on the grid, from 0.
pub fn driver_name(index: usize) -> String {
    format!("unstuck {}", index + 1)
}

/// A grid of our drivers, all alike.
pub fn line_up(briefing: &Briefing, cars: u32) -> Result<Race<Logged>> {
    line_up_slower(briefing, &vec![100.0 * briefing.tuning.driver.slower; cars as usize])
}

/// A grid of our drivers, each so many per cent slower than its best.
pub fn line_up_slower(briefing: &Briefing, per_cents: &[f32]) -> Result<Race<Logged>> {
    let (mut race, notebook) =
        (Race::new(Arc::clone(&briefing.track), briefing.event), Notebook::default());
    for alike in per_cents.chunk_by(|a, b| a == b) {
        let mut briefing = briefing.clone();
        briefing.tuning.driver.slower = 0.01 * alike[0];
        let car = briefing.car.name.clone();
        let driver = Driver::sharing(briefing, &notebook)
            .map_err(|cause| anyhow!("{car} cannot be driven: {cause}"))?;
        alike.iter().for_each(|_| {
            race.enter(Logged { driver: driver.clone(), recorder: None }, driver.spec())
        });
    }
    let names: Vec<_> = (0..per_cents.len()).map(|car| (driver_name(car), false)).collect();
    if let Some(rival) = briefing.tuning.rival_among(&names) {
        let others = race.entrants.iter_mut().enumerate().filter(|&(car, _)| car != rival);
        others.for_each(|(_, entrant)| entrant.pilot.driver.match_with(rival));
    }
    Ok(race)
}

/// The result of the car that started from pole position, and of the field if there is one.
pub fn result(race: &Race<impl Pilot>, car: &str) -> RaceResult {
    result_of(race, car, driver_name)
}

/// The same of the first entrant, where each has a name of its own.
pub fn result_of(race: &Race<impl Pilot>, car: &str, name: impl Fn(usize) -> String) -> RaceResult {
    let mut field: Vec<CarResult> = (race.entrants.iter().enumerate())
        .map(|(index, Entrant { timing, vehicle, pits, .. })| CarResult {
            driver: name(index),
            car: car.to_owned(),
            position: 0,
            finished: timing.outcome == Some(Outcome::Finished),
            best_lap_s: timing.best_lap().map(to_ms),
            time_s: (timing.outcome == Some(Outcome::Finished)).then(|| to_ms(timing.total_time())),
            owed_s: 0.0,
            pit_stops: pits.stops.len() as u32,
            penalties: Some(pits.penalties),
            touched_wall: Some(timing.touched_wall),
            touched_car: Some(timing.touched_car),
            damage: vehicle.damage.round(),
            laps: (timing.laps.iter())
                .map(|lap| LapResult { time_s: to_ms(lap.seconds), valid: lap.is_valid })
                .collect(),
        })
        .collect();
    for (place, index) in race.ranking().into_iter().enumerate() {
        field[index].position = place + 1;
    }
    RaceResult::new(race.track.name(), field, 0)
}
