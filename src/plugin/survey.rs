//! The first look at a race, when there is a track but no car yet, through every table of the game.

use super::memory::{Address, Identity, Lent, Readable};
use super::release::{Release, UNKNOWN, known_releases};
use super::{Game, race, track};
use crate::car::Weather;
use crate::race::Event;
use crate::track::Layout;

/// What the releases that can read the track make of it.
pub struct Survey<'call> {
    pub candidates: Vec<Candidate>,
    pub layout: Layout,
    pub event: Event,
    /// The handle of the track's file.
    pub params: Address<'call>,
    pub first_box: Identity,
}

/// A release that can read the track, with what it alone may read differently.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub release: &'static Release,
    pub weather: Option<Weather>,
}

impl<'call> Survey<'call> {
    pub fn take(game: Game, track: Lent<'call>, race: Lent<'call>) -> Result<Self, String> {
        let memory = Readable::during(track)?;
        let (track, race) = (track.address(), race.address());
        let surveys = known_releases(game).filter_map(|release| {
            let at = &release.layout;
            let mut reader = track::Reader::new(&memory, at, track)?;
            let block = memory.block(track, at.track_size)?;
            Some(Survey {
                candidates: vec![Candidate { release, weather: reader.weather() }],
                layout: reader.layout()?,
                event: race::event(memory.block(race, at.race_size)?, at, game.rules())?,
                params: block.get(at.track_params),
                first_box: block.get(at.pits_boxes).identity(),
            })
        });
        let agreed = surveys.reduce(|mut first, other| {
            if other.layout == first.layout {
                first.candidates.extend(other.candidates);
            }
            first
        });
        Ok(agreed.ok_or(UNKNOWN)?)
    }
}
