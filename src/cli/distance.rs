//! The options that say how long a race is.

use clap::value_parser;

use super::game::Length;

pub const USUAL_LAPS: u32 = 3;

#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct Distance {
    /// The length of the race
    #[arg(long, value_name = "N", default_value_t = USUAL_LAPS, value_parser = value_parser!(u32).range(1..=100_000))]
    laps: u32,
    /// The length of the race in kilometres, rounded up to whole laps
    #[arg(long, value_name = "N", conflicts_with = "laps", value_parser = value_parser!(u32).range(1..=100_000))]
    km: Option<u32>,
}

impl From<Distance> for Length {
    fn from(Distance { laps, km }: Distance) -> Length {
        km.map_or(Length::Laps(laps), Length::Km)
    }
}
