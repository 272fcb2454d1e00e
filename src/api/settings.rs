//! What a session is run on, and the briefings that follow from that.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use crate::car::{Level, Setup};
use crate::catalogue::{self, builtin};
use crate::driver::Briefing;
use crate::race::{Event, Game, Rain};
use crate::scr::DEFAULT_RAYS;
use crate::tuning_files;

pub(super) const GAMES: [(&str, Game); 2] =
    [("torcs", Game::Torcs), ("speed-dreams", Game::SpeedDreams)];
const RAINS: [(&str, Rain); 4] = [
    ("none", Rain::None),
    ("little", Rain::Little),
    ("medium", Rain::Medium),
    ("heavy", Rain::Heavy),
];
/// With its wheels no further out than this many metres, a car has its centre well on the road.
const LEAST_RUN_OFF: f32 = 0.2;
const MOST_LAPS: u32 = 10_000;
const MOST_OPPONENTS: u32 = 99;

/// What a [`Session`](crate::Session) is run on. Start from the default. Names are spelt as on the
/// command line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// A built-in track's name, or the path of a track's XML file or of a recording.
    pub track: String,
    /// Likewise, for every car in the race. By default, the game's usual one.
    pub car: Option<String>,
    /// `torcs` or `speed-dreams`. By default, the one that car and track were made for.
    pub game: Option<String>,
    /// `arcade`, `semi-rookie`, `rookie`, `amateur`, `semi-pro` (the default) or `pro`.
    pub level: String,
    /// `none` (the default), or in Speed Dreams `little`, `medium` or `heavy`.
    pub rain: String,
    /// 3 by default.
    pub laps: u32,
    /// How many unstuck drivers start ahead of you; none by default.
    pub opponents: u32,
    /// The opponents' share of full cornering and braking effort, from 0.5 to 1 (the default).
    pub pace: f32,
    /// The same for [`Session::expert`](crate::Session::expert).
    pub expert_pace: f32,
    /// Keeps the expert's centre on the road, where SCR's range finders work. By default it takes the
    /// quickest line, over kerbs and run-offs.
    pub expert_on_road: bool,
    /// A tuning file for the expert, the opponents and their setups.
    pub params: Option<PathBuf>,
    /// Leaves your car as it comes. By default it has the setup that unstuck chooses for the track.
    pub stock_setup: bool,
    /// Works gears and clutch for you. A negative throttle then drives in reverse.
    pub automatic: bool,
    /// The angles of [`Sensors::track`](crate::Sensors::track) in degrees, negative to the left:
    /// -90 to 90 in tens by default.
    pub rays: [f32; 19],
    /// Adds SCR's noise to the range sensors.
    pub noisy: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            track: builtin::DEFAULT_TRACK.to_owned(),
            car: None,
            game: None,
            level: Level::default().name().to_owned(),
            rain: "none".to_owned(),
            laps: 3,
            opponents: 0,
            pace: 1.0,
            expert_pace: 1.0,
            expert_on_road: false,
            params: None,
            stock_setup: false,
            automatic: false,
            rays: DEFAULT_RAYS,
            noisy: false,
        }
    }
}

impl Settings {
    /// The expert's briefing, and an opponent's for each of those paces.
    pub(super) fn briefings(&self, paces: &[f32]) -> Result<(Briefing, Vec<Briefing>)> {
        self.check_numbers(paces)?;
        let car = self.car.as_deref().map(|name| catalogue::car(name, None)).transpose()?;
        let game = match &self.game {
            Some(name) => choose("game", name, &GAMES)?,
            None => catalogue::game_of(car.as_ref(), &[&self.track], None),
        };
        let car = car.map_or_else(|| catalogue::car(builtin::default_car(game), None), Ok)?;
        let name = self.car.as_deref().unwrap_or_default();
        let car = catalogue::car_for_track(&car, name, &self.track, None)?;
        let level = choose("level", &self.level, &Level::ALL.map(|it| (it.name(), it)))?;
        let rain = choose("rain", &self.rain, &RAINS)?;
        ensure!(game == Game::SpeedDreams || rain == Rain::None, "TORCS has no rain");
        let dry = catalogue::track_in(game, &self.track, None)?;
        let track = rain.soak(&dry).map_err(|cause| anyhow!("{}: {cause}", self.track))?;
        let usual = Briefing {
            track: Arc::new(track),
            tuning: tuning_files::load_strictly(self.params.as_deref(), &car)?,
            car,
            conditions: game.conditions(level, rain.on_a_summer_afternoon()),
            event: Event::race(self.laps, game.rules()),
        };
        let paced = |pace: &f32| {
            let mut briefing = usual.clone();
            briefing.tuning.driver.pace *= pace;
            briefing
        };
        let mut expert = paced(&self.expert_pace);
        if self.stock_setup {
            expert.tuning.setup = Setup::stock(&expert.car);
        }
        if self.expert_on_road {
            expert.tuning.line.most_run_off = expert.tuning.line.most_run_off.min(LEAST_RUN_OFF);
        }
        Ok((expert, paces.iter().map(paced).collect()))
    }

    fn check_numbers(&self, paces: &[f32]) -> Result<()> {
        let Settings { laps, opponents, .. } = self;
        ensure!((1..=MOST_LAPS).contains(laps), "laps is {laps}, and must be 1 to {MOST_LAPS}");
        ensure!(
            *opponents <= MOST_OPPONENTS,
            "opponents is {opponents}, and must be 0 to {MOST_OPPONENTS}"
        );
        ensure!(!paces.is_empty(), "pace is empty");
        let paces = paces.iter().map(|&pace| ("pace", pace));
        for (name, pace) in paces.chain([("expert_pace", self.expert_pace)]) {
            ensure!((0.5..=1.0).contains(&pace), "{name} is {pace}, and must be 0.5 to 1");
        }
        ensure!(self.rays.iter().all(|ray| ray.abs() <= 180.0), "rays must be -180 to 180 degrees");
        Ok(())
    }
}

/// The choice of that name.
pub(super) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(each, _)| *each == name);
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        anyhow!("{what} is \"{name}\", and must be one of {}", names.join(", "))
    })
}
