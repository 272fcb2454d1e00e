use std::sync::Arc;

use super::Tuning;
use crate::car::{Car, Conditions};
use crate::race::Event;
use crate::track::Track;

/// What a driver is told before the race, when it chooses its setup.
#[derive(Clone, Debug, PartialEq)]
pub struct Briefing {
    pub track: Arc<Track>,
    /// The car as it comes, before any setup.
    pub car: Car,
    pub conditions: Conditions,
    pub event: Event,
    pub tuning: Tuning,
}
