//! The room between a path and another car, and when that car is in the way.

use super::horizon::{Horizon, Trace};
use super::nearby::Forecast;
use super::steps::{STEPS, StepSet};
use crate::geometry::Side;

/// With less than this share of the side room, a car is in the way.
const TOO_TIGHT_SHARE: f32 = 0.5;
/// Our car is back on its path after about this time.
const ERROR_LASTS_S: f32 = 0.8;

/// Between a path and another car at one step, if the two were abreast. Lengths are in metres.
#[derive(Clone, Copy)]
pub struct Clearance {
    /// To that car's set.
    pub room: f32,
    /// To all that it could reach, if ours gave way to the edge of the road.
    pub way_out: f32,
    /// Of that car, where the path lies.
    pub side: Side,
}

pub type Clearances = [Clearance; STEPS];

impl Clearance {
    pub const NONE: Clearance = Clearance { room: 0.0, way_out: 0.0, side: Side::Left };
}

impl Horizon<'_> {
    pub fn clearances(&self, trace: &Trace, other: &Forecast) -> Clearances {
        let fading = ERROR_LASTS_S / (ERROR_LASTS_S + self.step_s);
        let mut own_error = self.ego.lateral - trace.laterals[0];
        let mut clearances = [Clearance::NONE; STEPS];
        for (step, clearance) in clearances.iter_mut().enumerate() {
            *clearance = self.clearance(trace, other, step, own_error);
            own_error *= fading;
        }
        clearances
    }

    /// `own_error` is how far our car will still be to the left of its path.
    #[inline]
    fn clearance(&self, trace: &Trace, other: &Forecast, step: usize, own_error: f32) -> Clearance {
        let (seen, slope) = (&other.steps[step], other.slope(step));
        // How far the path lies to the left of that car's track, some metres ahead of its centre.
        let apart_at = |metres: f32| {
            // The path begins at our car.
            let is_behind_us = seen.ahead + metres < 0.0;
            let metres = if is_behind_us { -seen.ahead.max(-other.length) } else { metres };
            let ours = self.between(&trace.laterals, seen.ahead + metres) + own_error;
            ours - (seen.lateral + metres * slope)
        };
        let [tail, middle, nose] = [-0.5 * other.length, 0.0, 0.5 * other.length].map(apart_at);
        let side = Side::of(middle);
        let sign = side.sign();
        let between_bodies = (sign * tail).min(sign * middle).min(sign * nose) - other.width;
        let edge = self.section(seen.ahead).room[side as usize];
        let spare_road = (sign * (edge - self.between(&trace.laterals, seen.ahead))).max(0.0);
        Clearance {
            room: between_bodies - seen.doubt,
            way_out: between_bodies + spare_road - seen.extents[side as usize],
            side,
        }
    }

    /// The steps at which a car leaves the path no room, or no way out.
    pub fn blocked(&self, clearances: &Clearances) -> StepSet {
        let least_room = TOO_TIGHT_SHARE * self.ego.now.briefing.tuning.racecraft.side_room;
        StepSet::later_where(|step| {
            let (from, to) = (&clearances[step - 1], &clearances[step]);
            from.room.min(to.room) < least_room || to.way_out < 0.0 || from.side != to.side
        })
    }
}
