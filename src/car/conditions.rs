/// What the game and the race's settings do to a car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    /// Whose formulas turn the car's figures into forces.
    pub formulas: Formulas,
    /// The extra grip of a sliding tyre, per unit of slip, that the lower skill levels give.
    pub slide_grip: f32,
    /// In Speed Dreams, what the lower skill levels multiply downforce by.
    pub downforce_factor: f32,
    /// Multiplies all damage.
    pub damage_factor: f32,
    /// Multiplies the fuel that the engine burns.
    pub fuel_factor: f32,
    /// From 0, dry, to 1, heavy rain. The track's surfaces show its effect on friction already.
    pub rain: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formulas {
    Torcs,
    SpeedDreams,
}

/// TORCS's skill levels, which change grip, damage and the pit rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Level {
    Rookie,
    Amateur,
    #[default]
    SemiPro,
    Pro,
}

impl Conditions {
    /// A dry TORCS race with the usual settings.
    pub fn torcs(level: Level) -> Conditions {
        let (slide_grip, damage_factor) = match level {
            Level::Rookie => (0.4, 0.0),
            Level::Amateur => (0.35, 0.5),
            Level::SemiPro => (0.3, 0.8),
            Level::Pro => (0.0, 1.0),
        };
        Conditions {
            formulas: Formulas::Torcs,
            slide_grip,
            downforce_factor: 1.0,
            damage_factor,
            fuel_factor: 1.0,
            rain: 0.0,
        }
    }
}
