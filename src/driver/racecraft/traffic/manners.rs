//! The rules of racing that ask for a side of the road: making way for a car that has the right to it,
//! and defending a place with one move, to the inside of the next corner. The outside stays open.

use super::horizon::{Ego, Horizon, Trace};
use super::nearby::Forecast;
use super::path::Offset;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::geometry::{Side, lerp, ramp};

/// It decides to defend between these times before it turns in. A later move would be one on the brakes.
const LEAST_NOTICE_S: f32 = 2.0;
const MOST_NOTICE_S: f32 = 3.2;
/// A turn begins where it takes this share of the car's grip.
const TURNING_SHARE: f32 = 0.5;
/// A corner has a braking zone if a second into it the car has slowed to this share.
const SLOWED_SHARE: f32 = 0.9;
/// A car that is nearer than this many lengths, centre to centre, has made its own move.
const COMMITTED_LENGTHS: f32 = 1.5;
/// The share of its grip with which the car moves over.
const GENTLE_SHARE: f32 = 0.15;
/// How far over it goes, from the other edge of the road, 0, to that side's, 1.
const MAKING_WAY_SHARE: f32 = 0.85;
const DEFENDING_SHARE: f32 = 0.6;

/// A side to keep to.
#[derive(Clone, Copy, Debug)]
pub struct Keep {
    side: Side,
    /// The point along the frame where a defence ends; none while making way.
    until: Option<f32>,
}

impl Keep {
    /// What is called for now, given what was.
    pub fn revise(before: Option<Keep>, ego: &Ego, others: &[Forecast]) -> Option<Keep> {
        if let Some(quicker) = others.iter().find(|other| other.has_right_of_way) {
            return Some(Keep::making_way(before, ego, quicker));
        }
        let is_ahead = |until: f32| ego.way.frenet.gap(ego.along, until) > 0.0;
        let defence = before.filter(|keep| keep.until.is_some_and(is_ahead));
        defence.or_else(|| Keep::defence(ego, others))
    }

    fn making_way(before: Option<Keep>, ego: &Ego, quicker: &Forecast) -> Keep {
        let apart = ego.lateral - quicker.present().lateral;
        let [right, left] = ego.way.frenet.room(ego.mark);
        let side = match before {
            _ if apart.abs() > quicker.width => Side::of(apart),
            Some(Keep { side, until: None }) => side,
            _ => Side::of(ego.lateral - right.midpoint(left)),
        };
        Keep { side, until: None }
    }

    /// Against a car that would have its nose alongside by the next corner.
    fn defence(ego: &Ego, others: &[Forecast]) -> Option<Keep> {
        let within = ego.now.briefing.tuning.racecraft.defend_within * ego.speed;
        let is_attacking = |other: &Forecast| {
            let behind = -other.present().ahead;
            let closing = other.present().speed - ego.speed;
            let is_in_range = (COMMITTED_LENGTHS * other.length..within).contains(&behind);
            other.is_rival && is_in_range && closing * MOST_NOTICE_S > behind - other.length
        };
        let is_abreast =
            |other: &Forecast| other.present().ahead.abs() < COMMITTED_LENGTHS * other.length;
        if !others.iter().any(is_attacking) || others.iter().any(is_abreast) {
            return None;
        }
        Keep::inside_of_next_corner(ego)
    }

    /// None unless that corner has a braking zone, and the notice is right.
    fn inside_of_next_corner(ego: &Ego) -> Option<Keep> {
        let (route, line) = (ego.way.route, &ego.way.route.line);
        let mut index = ego.mark.index;
        let (mut seconds, mut metres, mut fastest) = (0.0, 0.0, 0f32);
        while seconds < MOST_NOTICE_S {
            let (station, speed) = (&line.stations[index], route.profile.expected[index]);
            fastest = fastest.max(speed);
            if station.point.curvature.abs() * speed * speed > TURNING_SHARE * ego.braking {
                let in_turn = route.profile.expected[route.station_after(index, 1.0)];
                let has_braking_zone = speed.min(in_turn) < SLOWED_SHARE * fastest;
                let side = Side::of(station.point.curvature);
                let is_due = has_braking_zone && seconds > LEAST_NOTICE_S;
                return is_due.then_some(Keep { side, until: Some(ego.along + metres) });
            }
            seconds += station.length / speed;
            metres += station.length;
            index = line.next(index);
        }
        None
    }

    /// The side and the `lateral` that a path from `start` is to keep beyond, a distance ahead.
    // Inlined, its fields are read ahead of the test for a `Keep`, which Valgrind reports.
    #[inline(never)]
    pub fn bound(&self, horizon: &Horizon, start: Offset, ahead: f32) -> Option<(Side, f32)> {
        if ahead >= self.end(horizon) + 2.0 * horizon.spacing {
            return None;
        }
        let (ego, sign) = (&horizon.ego, self.side.sign());
        let time = ahead / ego.speed.max(1.0);
        let straight_on = start.lateral + start.slope * ahead;
        let within_reach = sign * straight_on + 0.5 * GENTLE_SHARE * ego.braking * time * time;
        Some((self.side, sign * within_reach.min(sign * self.lateral(horizon, ahead))))
    }

    /// From 0 for a path that is on this side in the end, to 1.
    #[inline(never)]
    pub fn breach(&self, horizon: &Horizon, trace: &Trace) -> f32 {
        const SHORT_BY_M: [f32; 2] = [0.5, 4.0];
        let ahead = self.end(horizon);
        let short = self.lateral(horizon, ahead) - horizon.between(&trace.laterals, ahead);
        ramp(self.side.sign() * short, SHORT_BY_M)
    }

    fn end(&self, Horizon { ego, .. }: &Horizon) -> f32 {
        match self.until {
            Some(until) => ego.way.frenet.gap(ego.along, until),
            None => MOST_NOTICE_S * ego.speed,
        }
    }

    fn lateral(&self, horizon: &Horizon, ahead: f32) -> f32 {
        let room = horizon.section(ahead).room;
        let share = if self.until.is_some() { DEFENDING_SHARE } else { MAKING_WAY_SHARE };
        lerp([room[self.side.opposite() as usize], room[self.side as usize]], share)
    }
}

/// The speed that lets a car by, once that car has pulled out.
pub fn letting_by(ego: &Ego, other: &Forecast) -> Option<SpeedLimit> {
    /// That car passes this much faster, but ours keeps this share of its speed, and only lifts.
    const PASSING_M_S: f32 = 4.0;
    const LEAST_SPEED_SHARE: f32 = 0.7;
    const LIFT_M_S: f32 = 0.5;
    let seen = other.present();
    let has_pulled_out = (seen.lateral - ego.lateral).abs() > 0.5 * other.width;
    let least = LEAST_SPEED_SHARE * ego.way.route.profile.expected[ego.mark.index];
    let speed = (seen.speed - PASSING_M_S).max(ego.speed - LIFT_M_S).max(least);
    (other.has_right_of_way && has_pulled_out).then_some(SpeedLimit::steady(Limit::Traffic, speed))
}
