//! The two games, and the functions that they lend to a robot.

use std::ffi::{CStr, c_char};
use std::fmt;
use std::path::PathBuf;

use super::os;
use crate::car::{Conditions, Formulas, Level};

/// The robot's name, which the games also require of its folder, library and entry point.
pub const MODULE: &str = "unstuck";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Game {
    Torcs,
    SpeedDreams,
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Game::Torcs => "TORCS",
            Game::SpeedDreams => "Speed Dreams",
        })
    }
}

/// The name of a skill level in the games' files.
fn level_name(level: Level) -> &'static str {
    ["rookie", "amateur", "semi-pro", "pro"][level as usize]
}

impl Game {
    /// The game's own number for a skill level.
    pub fn level_number(self, level: Level) -> i32 {
        self.level_named(level_name(level)).unwrap_or_default()
    }

    /// The game's number for the skill level of that name.
    pub fn level_named(self, name: &str) -> Option<i32> {
        self.level_names().iter().position(|&each| each == name).map(|number| number as i32)
    }

    /// The skill levels as the game's files name them, in the order of their numbers.
    pub fn level_names(self) -> &'static [&'static str] {
        let all = &["arcade", "semi-rookie", "rookie", "amateur", "semi-pro", "pro"];
        match self {
            Game::Torcs => &all[2..],
            Game::SpeedDreams => all,
        }
    }

    /// What a skill level, by the game's number, does to a car.
    pub fn conditions(self, level: i32, rain: f32) -> Conditions {
        let level = (level.max(0) as usize).min(self.level_names().len() - 1);
        match self {
            Game::Torcs => Conditions::torcs(
                [Level::Rookie, Level::Amateur, Level::SemiPro, Level::Pro][level],
            ),
            Game::SpeedDreams => Conditions {
                formulas: Formulas::SpeedDreams,
                slide_grip: [0.4, 0.3, 0.2, 0.1, 0.0, 0.0][level],
                downforce_factor: [4.0, 4.0, 3.0, 2.0, 1.0, 1.0][level],
                damage_factor: [0.0, 0.1, 0.3, 0.5, 0.8, 1.0][level],
                rain,
                ..Conditions::torcs(Level::Pro)
            },
        }
    }

    /// The running game's data folder, then the user's own.
    pub(super) fn folders(self) -> [PathBuf; 2] {
        let names = match self {
            Game::Torcs => [c"_Z10GetDataDirv", c"_Z11GetLocalDirv"],
            Game::SpeedDreams => [c"_Z9GfDataDirv", c"_Z10GfLocalDirv"],
        };
        // Both games work in their data folder, so an empty path will do for a missing one.
        names.map(|name| folder(name).unwrap_or_default())
    }
}

fn folder(getter: &CStr) -> Option<PathBuf> {
    // SAFETY: the mangled name states the signature, and the game keeps the string.
    unsafe {
        let getter: unsafe extern "C" fn() -> *const c_char = os::function(&[getter]).ok()?;
        let path = Some(getter()).filter(|path| !path.is_null())?;
        Some(os::path(CStr::from_ptr(path)))
    }
}
