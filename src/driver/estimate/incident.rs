//! What led to a near miss, a warning or a knock, and the ways to slow down for it. The rehearsal
//! tries them, and the race takes the first.

use super::near_miss::{Cause, Observation};
use crate::driver::envelope::Envelope;
use crate::driver::plan::Route;
use crate::geometry::Side;

/// An incident is blamed on the road from this many seconds before it, to this many after.
pub const BLAMED_BEFORE: f32 = 2.0;
pub const BLAMED_AFTER: f32 = 0.7;
/// A car that is in the air for this many ticks has jumped.
const LEAST_FLIGHT: usize = 6;
/// It is unsettled for this many ticks after it has landed.
const UNSETTLED: usize = 50;
/// A flight that begins within this many ticks of a landing is a bounce of the same jump.
const BOUNCE: usize = 16;
/// A car this far above its speed limit, in m/s, has failed to brake as planned.
const TOO_FAST_BY: f32 = 1.5;
/// The seconds by which a speed cap begins before its place: a short one, and one all the way there.
const SHORT_RUN_UP: f32 = 0.25;
const LONG_RUN_UP: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct Incident {
    pub cause: Cause,
    pub station: usize,
    /// Where the car took off or got too fast, if that is to blame.
    began: Option<usize>,
    pub has_jumped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cure {
    /// Moves the line from that side.
    KeepAway(Side),
    /// Caps the speed where the incident began, or else where it showed.
    CapSpeed,
    /// Counts on less grip.
    LessGrip,
    /// Caps the speed all the way there.
    SlowAllTheWay,
}

impl Incident {
    /// That of the last of some ticks.
    pub fn at_end_of(seen: &[Observation]) -> Incident {
        let last = seen[seen.len() - 1];
        let too_fast = seen.iter().rev().take_while(|it| it.speed_error < -TOO_FAST_BY).count();
        let since_take_off = ticks_since_take_off(seen);
        let ticks_ago = too_fast.max(since_take_off.unwrap_or(0));
        let cause = if last.is_near_miss() {
            last.cause
        } else if last.damage > 0.0 {
            Cause::Bottoming
        } else {
            last.warning.unwrap_or(last.cause)
        };
        Incident {
            cause,
            station: last.mark.index,
            began: (ticks_ago > 0).then(|| seen[seen.len() - ticks_ago].mark.index),
            has_jumped: since_take_off.is_some(),
        }
    }

    /// From that which is usually the cheapest.
    pub fn cures(&self) -> impl Iterator<Item = Cure> + use<> {
        let is_knock = self.cause == Cause::Bottoming;
        [
            if let Cause::Edge(side) = self.cause { Some(Cure::KeepAway(side)) } else { None },
            (self.began.is_some() || is_knock).then_some(Cure::CapSpeed),
            (!is_knock).then_some(Cure::LessGrip),
            Some(Cure::SlowAllTheWay),
        ]
        .into_iter()
        .flatten()
    }

    /// Takes a share off the grip, or off the speeds that were `seen`. Returns the first station.
    pub fn slow_down(
        &self,
        cure: Cure,
        share: f32,
        seen: &[Observation],
        route: &mut Route,
        envelope: &Envelope,
    ) -> usize {
        let began = self.began.unwrap_or(self.station);
        let [first, last] = match cure {
            Cure::CapSpeed => [route.station_after(began, -SHORT_RUN_UP), began],
            Cure::SlowAllTheWay => [route.station_after(began, -LONG_RUN_UP), self.station],
            _ => [-BLAMED_BEFORE, BLAMED_AFTER].map(|it| route.station_after(self.station, it)),
        };
        let Route { line, profile } = route;
        if cure == Cure::LessGrip {
            for station in line.stretch(first, last) {
                profile.corrections[station].scale_grip(1.0 - share);
            }
        } else {
            let back = |station: usize| line.steps(station, self.station);
            let on_the_way = seen.iter().rev().take_while(|it| back(it.mark.index) <= back(first));
            for tick in on_the_way.filter(|it| back(it.mark.index) >= back(last)) {
                let within_limit = tick.speed + tick.speed_error.min(0.0);
                for station in [line.previous(tick.mark.index), tick.mark.index] {
                    profile.corrections[station].cap_speed(within_limit * (1.0 - share));
                }
            }
        }
        profile.revise_stretch(line, envelope, line.previous(first), last);
        first
    }
}

/// None unless the car is still unsettled by a jump in the last of some ticks.
fn ticks_since_take_off(seen: &[Observation]) -> Option<usize> {
    let (mut in_the_air, mut take_off) = (0, None);
    for (ago, tick) in seen.iter().rev().enumerate() {
        in_the_air = if tick.is_flying { in_the_air + 1 } else { 0 };
        if in_the_air >= LEAST_FLIGHT {
            take_off = Some(ago + 1);
        } else if ago > take_off.map_or(UNSETTLED, |it| it + BOUNCE) {
            break;
        }
    }
    take_off
}
