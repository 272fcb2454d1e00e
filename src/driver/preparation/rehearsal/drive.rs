//! Some ticks of a rehearsal in a row, and what they cost in seconds: their own time, and the harm of
//! near misses, warnings and damage.

use crate::driver::estimate::Observation;
use crate::driver::preparation::snapshot::Snapshot;

/// The ticks between two snapshots that a try can go back to.
pub const BETWEEN_SNAPSHOTS: usize = 12;
/// From this severity, or below this speed in m/s, the car is lost.
const LOST: f32 = 2.0;
const STALLED: f32 = 1.0;
/// Risk has a price from this severity on, so that a change which only just gets by is not kept.
const WARY: f32 = 0.6;
/// The seconds that a second costs: for the square of the severity beyond that, and for the severity
/// of a near miss. The second is more than any corner can gain.
const WARY_PRICE: f32 = 1.5;
const NEAR_MISS_PRICE: f32 = 3.0;
/// In seconds: a spin in one lap of fifty, which loses ten.
const WARNING_PRICE: f32 = 0.2;
/// Warnings within this many seconds of each other are one, as a car spins only once there.
const ONE_WARNING: f32 = 1.0;

pub struct Drive {
    /// What each tick showed, and where it left the lap.
    pub seen: Vec<Observation>,
    pub progress: Vec<Progress>,
    /// The car before every few of them, and after the last.
    pub snapshots: Vec<Snapshot>,
    pub end: Snapshot,
}

/// How far a lap has come, and at what cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Stations from where the lap began, counted on past a whole lap.
    pub step: usize,
    pub seconds: f32,
    /// In seconds.
    pub harm: f32,
    /// Whether this very tick brought a near miss, a new warning or damage.
    pub is_incident: bool,
    /// The time of the last warning.
    warned_at: Option<f32>,
}

/// What the damage of a knock costs, if it comes in every lap of a race.
#[derive(Clone, Copy, Debug)]
pub struct DamagePrice {
    pub laps: f32,
}

impl DamagePrice {
    /// A short race makes damage cheap. But among others a car seldom has the speed that it rehearsed,
    /// and then a hard landing becomes a spin. So there a knock costs at least as in a longer race.
    #[must_use]
    pub fn in_company(self) -> DamagePrice {
        const LEAST_LAPS: f32 = 10.0;
        DamagePrice { laps: self.laps.max(LEAST_LAPS) }
    }

    /// In seconds a lap.
    fn of(self, points: f32) -> f32 {
        /// By drag and repairs, in a race of one lap.
        const SECONDS_PER_POINT: f32 = 0.01;
        /// Each hard landing throws Speed Dreams' dampers further out, until the car bounces itself to
        /// pieces. It bears a few. A knock that adds up to this many points after those costs double.
        const HARMLESS_LAPS: f32 = 3.0;
        const RUINOUS_POINTS: f32 = 300.0;
        let by_drag = SECONDS_PER_POINT * self.laps.sqrt() * points;
        let ruin = points * (self.laps - HARMLESS_LAPS).max(0.0) / RUINOUS_POINTS;
        by_drag * (1.0 + ruin)
    }
}

impl Progress {
    /// Adds a tick.
    pub fn add(&mut self, seen: &Observation, damage_price: DamagePrice) {
        let is_fresh = self.warned_at.is_none_or(|then| self.seconds - then > ONE_WARNING);
        let is_new_warning = seen.warning.is_some() && is_fresh;
        if seen.warning.is_some() {
            self.warned_at = Some(self.seconds);
        }
        self.seconds += seen.dt;
        self.harm += seen.dt * WARY_PRICE * (seen.severity - WARY).max(0.0).powi(2);
        if seen.is_near_miss() {
            self.harm += seen.dt * NEAR_MISS_PRICE * seen.severity;
        }
        if is_new_warning {
            self.harm += WARNING_PRICE;
        }
        self.harm += damage_price.of(seen.damage);
        self.is_incident = seen.is_near_miss() || is_new_warning || seen.damage > 0.0;
    }

    pub fn cost(&self) -> f32 {
        self.seconds + self.harm
    }
}

impl Drive {
    pub fn starting_with(car: Snapshot) -> Drive {
        Drive { seen: Vec::new(), progress: Vec::new(), snapshots: Vec::new(), end: car }
    }

    /// Where the lap stood before a tick.
    pub fn before(&self, tick: usize) -> Progress {
        tick.checked_sub(1).map_or(Progress::default(), |last| self.progress[last])
    }

    pub fn is_lost(&self) -> bool {
        self.seen.last().is_some_and(is_lost)
    }

    /// Replaces all from a tick on.
    pub fn splice(&mut self, tick: usize, tail: Drive) {
        self.seen.splice(tick.., tail.seen);
        self.progress.splice(tick.., tail.progress);
        self.snapshots.splice(tick.div_ceil(BETWEEN_SNAPSHOTS).., tail.snapshots);
        self.end = tail.end;
    }
}

/// A car whose figures are no longer numbers is lost too.
pub fn is_lost(seen: &Observation) -> bool {
    !(seen.severity <= LOST && seen.speed >= STALLED)
}

#[test]
fn a_warning_costs_the_same_however_long_it_lasts_and_a_near_miss_does_not() {
    let harm = |seen: Observation, ticks: usize| {
        let mut progress = Progress::default();
        (0..ticks).for_each(|_| progress.add(&seen, DamagePrice { laps: 1.0 }));
        progress.harm
    };
    let calm = Observation { dt: 0.02, ..Observation::default() };
    let warned = Observation { warning: Some(Default::default()), ..calm };
    let strayed = Observation { severity: 1.1, ..calm };
    assert_eq!(
        [harm(calm, 500), harm(warned, 1), harm(warned, 500)],
        [0.0, WARNING_PRICE, WARNING_PRICE]
    );
    assert!(harm(strayed, 500) > 10.0);
}
