//! What led to a near miss or a knock, and the ways to slow down for it. The rehearsal tries them, and
//! the race takes the first.

use super::near_miss::{Cause, Observation};
use crate::driver::envelope::Envelope;
use crate::driver::plan::Route;
use crate::geometry::Side;

/// A near miss is blamed on this many seconds before it, and the stretch goes on for so many after.
pub const BLAMED: [f32; 2] = [2.0, 0.7];
/// A car that is in the air for this many ticks has jumped, and is unsettled for so many after.
const LEAST_FLIGHT: usize = 6;
const UNSETTLED: usize = 50;
/// A car this far above its speed limit, in m/s, has failed to brake as planned.
const TOO_FAST_BY: f32 = 1.5;
/// A speed cap begins this many seconds before the place that it is for.
const RUN_UP: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct Trouble {
    pub cause: Cause,
    pub station: usize,
    /// Where the car took off or got too fast, if that is to blame.
    began: Option<usize>,
    has_jumped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cure {
    /// Moves the line from that side.
    KeepAway(Side),
    /// Caps the speed where the trouble began, or else where it showed.
    CapSpeed,
    /// Counts on less grip.
    LessGrip,
    /// Caps the speed all the way there.
    SlowAllTheWay,
}

impl Trouble {
    /// That of the last of some ticks.
    pub fn at_end_of(seen: &[Observation]) -> Trouble {
        let last = seen[seen.len() - 1];
        let too_fast = seen.iter().rev().take_while(|it| it.speed_error < -TOO_FAST_BY).count();
        // A bounce belongs to the jump before it.
        let (mut flight, mut take_off) = (0, 0);
        for (back, tick) in seen.iter().rev().enumerate() {
            flight = if tick.is_flying { flight + 1 } else { 0 };
            if flight >= LEAST_FLIGHT {
                take_off = back + 1;
            } else if back > if take_off > 0 { take_off + UNSETTLED / 3 } else { UNSETTLED } {
                break;
            }
        }
        let back = too_fast.max(take_off);
        let cause =
            if last.severity <= 1.0 && last.damage > 0.0 { Cause::Bottoming } else { last.cause };
        Trouble {
            cause,
            has_jumped: take_off > 0,
            station: last.mark.index,
            began: (back > 0).then(|| seen[seen.len() - back].mark.index),
        }
    }

    /// Whether it came of a jump, whose outcome a small change of speed can turn.
    pub fn is_chancy(&self) -> bool {
        self.has_jumped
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
            Cure::CapSpeed => [route.station_after(began, -RUN_UP), began],
            Cure::SlowAllTheWay => [route.station_after(began, -0.5 * BLAMED[0]), self.station],
            _ => [-BLAMED[0], BLAMED[1]].map(|seconds| route.station_after(self.station, seconds)),
        };
        if cure == Cure::LessGrip {
            let stations = route.line.stretch(first, last);
            stations.for_each(|station| route.profile.corrections[station].scale_grip(1.0 - share));
        } else {
            let back = |station: usize| route.line.steps(station, self.station);
            let on_the_way = seen.iter().rev().take_while(|it| back(it.mark.index) <= back(first));
            for tick in on_the_way.filter(|it| back(it.mark.index) >= back(last)) {
                let speed = tick.speed + tick.speed_error.min(0.0);
                for station in [route.line.previous(tick.mark.index), tick.mark.index] {
                    route.profile.corrections[station].cap_speed(speed * (1.0 - share));
                }
            }
        }
        route.profile.revise_stretch(&route.line, envelope, route.line.previous(first), last);
        first
    }
}
