//! The first look at a race, when there is a track but no car yet, through every table of the game.

use super::memory::{Address, Readable};
use super::release::{Release, UNKNOWN, known_releases};
use super::{Game, race, track};
use crate::driver::Event;
use crate::track::Layout;

/// What the releases that can read the track make of it.
pub struct Survey {
    pub candidates: Vec<&'static Release>,
    pub layout: Layout,
    pub event: Event,
    pub rain: Option<f32>,
    /// The handle of the track's file.
    pub params: Address,
    pub first_box: Address,
}

impl Survey {
    pub fn take(game: Game, track: Address, race: Address) -> Result<Survey, String> {
        let memory = Readable::now()?;
        let surveys = known_releases(game).filter_map(|release| {
            let at = &release.layout;
            let mut reader = track::Reader::new(&memory, at, track)?;
            Some(Survey {
                candidates: vec![release],
                layout: reader.layout()?,
                event: race::event(memory.block(race, at.race_size)?, at)?,
                rain: reader.rain(),
                params: reader.params(),
                first_box: reader.first_box(),
            })
        });
        let agreed = surveys.reduce(|mut first, other| {
            if other.layout == first.layout {
                first.candidates.extend(other.candidates);
                first.rain = first.rain.or(other.rain);
            }
            first
        });
        Ok(agreed.ok_or(UNKNOWN)?)
    }
}
