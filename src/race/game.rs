//! The two games. A host chooses one, and hands on its physics and rules as values.

use std::fmt;

use super::Rules;
use crate::car::{Conditions, Level, Model, Weather};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Game {
    Torcs,
    SpeedDreams,
}

impl Game {
    pub fn rules(self) -> Rules {
        match self {
            Game::Torcs => Rules::TORCS,
            Game::SpeedDreams => Rules::SPEED_DREAMS,
        }
    }

    /// Its physics at a skill level, with the usual fuel consumption.
    pub fn conditions(self, level: Level, weather: Weather) -> Conditions {
        let model = match self {
            Game::Torcs => Model::Simuv2,
            Game::SpeedDreams => Model::Simuv5,
        };
        Conditions { model, level, weather, fuel_factor: 1.0 }
    }
}

#[cfg(any(feature = "harness", feature = "robot", not(feature = "sim")))]
impl Game {
    /// Its skill levels, in the order of its own numbers for them.
    pub fn levels(self) -> &'static [Level] {
        match self {
            Game::Torcs => &Level::ALL[Level::Rookie as usize..],
            Game::SpeedDreams => &Level::ALL,
        }
    }

    /// The skill level of one of its numbers, or the nearest.
    pub fn level(self, number: i32) -> Level {
        self.levels()[(number.max(0) as usize).min(self.levels().len() - 1)]
    }

    /// Its number for a skill level, or for its easiest if it has none so easy.
    #[cfg(feature = "cli")]
    pub fn level_number(self, level: Level) -> i32 {
        self.levels().iter().position(|&each| each == level).unwrap_or(0) as i32
    }

    /// The skill level that its files call by a name.
    pub fn level_named(self, name: &str) -> Option<Level> {
        self.levels().iter().copied().find(|level| level.name() == name)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Game::Torcs => "TORCS",
            Game::SpeedDreams => "Speed Dreams",
        })
    }
}
