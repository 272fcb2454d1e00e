//! The rules of racing that ask for a side of the road: making way for a car that has the right to it,
//! and defending a place with one move, to the inside of the next corner. The outside stays open.

use super::forecast::Forecast;
use super::horizon::{Ego, Horizon, Trace};
use super::path::Offset;
use crate::geometry::{Side, lerp, ramp};

/// It decides to defend between so many seconds before it turns in. A later move would be one on the brakes.
const NOTICE: [f32; 2] = [2.0, 3.2];
/// A turn begins where it takes this share of the car's grip.
const TURNING: f32 = 0.5;
/// A corner has a braking zone if a second into it the car has slowed to this share.
const SLOWED: f32 = 0.9;
/// A car that is nearer than so many lengths, centre to centre, has made its own move.
const COMMITTED: f32 = 1.5;
/// The share of its grip with which the car moves over.
const GENTLE: f32 = 0.15;

/// A side to keep to.
#[derive(Clone, Copy, Debug)]
pub struct Keep {
    side: Side,
    /// How far, from the other edge of the road, 0, to that side's, 1.
    share: f32,
    /// The point along the frame where a defence ends; none while making way.
    until: Option<f32>,
}

impl Keep {
    /// What is called for now, given what was.
    pub fn revise(before: Option<Keep>, ego: &Ego, others: &[Forecast]) -> Option<Keep> {
        let Some(quicker) = others.iter().find(|other| other.has_right_of_way) else {
            let goes_on =
                |keep: &Keep| keep.until.is_some_and(|it| ego.way.frenet.gap(ego.along, it) > 0.0);
            return before.filter(goes_on).or_else(|| Keep::defence(ego, others));
        };
        let ([right, left], apart) =
            (ego.way.frenet.room(ego.mark), ego.lateral - quicker.steps[0].lateral);
        let nearer = Side::of(ego.lateral - right.midpoint(left));
        let kept = before.filter(|keep| keep.until.is_none()).map_or(nearer, |keep| keep.side);
        let side = if apart.abs() > quicker.width { Side::of(apart) } else { kept };
        Some(Keep { side, share: 0.85, until: None })
    }

    /// Against a car that would have its nose alongside by the next corner.
    fn defence(ego: &Ego, others: &[Forecast]) -> Option<Keep> {
        let within = ego.now.briefing.tuning.racecraft.defend_within * ego.speed;
        let is_attacking = |other: &Forecast| {
            let (behind, closing) = (-other.steps[0].ahead, other.steps[0].speed - ego.speed);
            other.is_rival
                && (COMMITTED * other.length..within).contains(&behind)
                && closing * NOTICE[1] > behind - other.length
        };
        let is_abreast = |other: &Forecast| other.steps[0].ahead.abs() < COMMITTED * other.length;
        if !others.iter().any(is_attacking) || others.iter().any(is_abreast) {
            return None;
        }
        let (route, line) = (ego.way.route, &ego.way.route.line);
        let (mut index, mut seconds, mut metres, mut fastest) = (ego.mark.index, 0.0, 0.0, 0f32);
        while seconds < NOTICE[1] {
            let (station, speed) = (&line.stations[index], route.profile.expected[index]);
            fastest = fastest.max(speed);
            if station.point.curvature.abs() * speed * speed > TURNING * ego.braking {
                let (side, until) = (Side::of(station.point.curvature), Some(ego.along + metres));
                let in_turn = route.profile.expected[route.station_after(index, 1.0)];
                let is_due = seconds > NOTICE[0] && speed.min(in_turn) < SLOWED * fastest;
                return is_due.then_some(Keep { side, share: 0.6, until });
            }
            (index, seconds, metres) =
                (line.next(index), seconds + station.length / speed, metres + station.length);
        }
        None
    }

    /// The side and the `lateral` that a path from `start` is to keep beyond, a distance ahead.
    // Inlined, its fields are read ahead of the test for a `Keep`, which Valgrind reports.
    #[inline(never)]
    pub fn bound(&self, horizon: &Horizon, start: Offset, ahead: f32) -> Option<(Side, f32)> {
        let (ego, sign) = (&horizon.ego, self.side.sign());
        let time = ahead / ego.speed.max(1.0);
        let reach =
            sign * (start.lateral + start.slope * ahead) + 0.5 * GENTLE * ego.braking * time * time;
        let lateral = sign * reach.min(sign * self.lateral(horizon, ahead));
        (ahead < self.end(horizon) + 2.0 * horizon.spacing).then_some((self.side, lateral))
    }

    /// From 0 for a path that is on this side in the end, to 1.
    #[inline(never)]
    pub fn breach(&self, horizon: &Horizon, trace: &Trace) -> f32 {
        let ahead = self.end(horizon);
        let short = self.lateral(horizon, ahead) - horizon.between(&trace.laterals, ahead);
        ramp(self.side.sign() * short, [0.5, 4.0])
    }

    fn end(&self, Horizon { ego, .. }: &Horizon) -> f32 {
        self.until.map_or(NOTICE[1] * ego.speed, |until| ego.way.frenet.gap(ego.along, until))
    }

    fn lateral(&self, horizon: &Horizon, ahead: f32) -> f32 {
        let room = horizon.sections[horizon.node(ahead).0].room;
        lerp([room[1 - self.side as usize], room[self.side as usize]], self.share)
    }
}
