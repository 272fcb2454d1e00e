//! What the game and the race's settings do to a car.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    pub model: Model,
    pub level: Level,
    pub weather: Weather,
    /// Multiplies the fuel that the engine burns.
    pub fuel_factor: f32,
}

/// A game's physics, by the game's own name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// TORCS's.
    Simuv2,
    /// The same in TORCS 1.3.4, whose wheels, dampers and differentials have other laws.
    EarlySimuv2,
    /// Speed Dreams'.
    Simuv5,
}

/// The skill levels, which change grip, downforce, heat, damage and the pit rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Level {
    // TORCS races these two as rookie.
    Arcade,
    SemiRookie,
    Rookie,
    Amateur,
    #[default]
    SemiPro,
    Pro,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weather {
    /// From 0, dry, to 1, heavy rain. The track's surfaces show its effect on friction already.
    pub rain: f32,
    /// In °C.
    pub air_temperature: f32,
}

impl Level {
    pub const ALL: [Level; 6] = [
        Level::Arcade,
        Level::SemiRookie,
        Level::Rookie,
        Level::Amateur,
        Level::SemiPro,
        Level::Pro,
    ];

    /// As the games' files have it.
    pub fn name(self) -> &'static str {
        ["arcade", "semi-rookie", "rookie", "amateur", "semi-pro", "pro"][self as usize]
    }
}

impl Default for Weather {
    /// Dry and mild, for a game that tells no weather.
    fn default() -> Weather {
        Weather { rain: 0.0, air_temperature: 25.0 }
    }
}

impl Conditions {
    /// A dry TORCS race with the usual settings.
    pub fn torcs(level: Level) -> Conditions {
        Conditions { model: Model::Simuv2, level, weather: Weather::default(), fuel_factor: 1.0 }
    }
}
