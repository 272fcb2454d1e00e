//! A race that its user steps.

use std::fmt;

use super::arena::{self, Arena};
use super::error::Error;
use super::finish::Finish;
use super::settings::Settings;
use super::start::Start;
use crate::pilot::{Controls, View};
use crate::scr::Sensors;

/// The user is the only learner.
const OWN: usize = 0;

/// A race in the offline model that you step, in one car among unstuck's.
///
/// Planning makes [`Session::new`] slow; all else is quick. A clone goes on from the same moment,
/// so a search can branch from it. The car makes no pit stops, and no lap takes too long.
///
/// ```
/// use unstuck::{Session, Settings, Start};
///
/// let mut session = Session::new(&Settings::default())?;
/// session.reset(&Start::RandomMishap, 7)?;
/// while !session.has_recovered() && session.view().time() < 60.0 {
///     let controls = session.expert();
///     session.step(controls);
/// }
/// assert!(session.sensors().track_pos.abs() < 1.0);
/// # Ok::<(), unstuck::Error>(())
/// ```
#[derive(Clone)]
pub struct Session(Arena);

impl Session {
    /// The time that one step covers, in seconds.
    pub const STEP: f32 = arena::TICK;

    /// Plans the race, and puts the cars on the grid.
    pub fn new(settings: &Settings) -> Result<Session, Error> {
        Arena::new(settings, 1, &[settings.pace]).map(Session)
    }

    /// Begins again at time 0. The same start, seed and controls give the same race.
    /// After an error the session is as it was.
    pub fn reset(&mut self, start: &Start, seed: u64) -> Result<(), Error> {
        self.0.reset(start, seed)
    }

    /// Holds the controls for one [`Session::STEP`].
    pub fn step(&mut self, controls: Controls) {
        self.0.hold(OWN, controls);
        self.0.tick();
    }

    /// What unstuck would do now, wherever the car is. Asking changes nothing in the race.
    ///
    /// It remembers what it saw when it was asked before, as it needs to in getting out of a mishap.
    /// After a fifth of a second without a question it starts afresh.
    pub fn expert(&mut self) -> Controls {
        self.0.expert(OWN)
    }

    /// The car, the road and the other cars, as a [`Pilot`](crate::Pilot) sees them.
    pub fn view(&mut self) -> View<'_> {
        self.0.view(OWN)
    }

    /// Reads SCR's sensors. Each reading has noise of its own, if there is any.
    pub fn sensors(&mut self) -> Sensors {
        self.0.sensors(OWN)
    }

    /// Whether the car has taken the flag, or is out of the race.
    pub fn is_over(&self) -> bool {
        self.0.race().entrants[OWN].timing.outcome.is_some()
    }

    /// Whether the car drives down the road, 50 m beyond where it started: the end of a mishap.
    pub fn has_recovered(&self) -> bool {
        self.0.has_recovered(OWN)
    }

    /// How the car's race has gone so far.
    pub fn result(&self) -> Finish {
        Finish::of(self.0.race(), OWN)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        let race = self.0.race();
        let mut session = text.debug_struct("Session");
        session.field("track", &race.track.name()).field("time", &race.time());
        session.finish_non_exhaustive()
    }
}
