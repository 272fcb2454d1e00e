//! How the other cars bear on one path: a proximity cost, and a safe-distance car-following law.
//!
//! ```text
//! room      = (|Δd| − spread − half widths) / wanted room
//! crowding  = price · dt · (1 + 0.15·|Δv|) · ((1 − room) / (0.7 + t))²    while abreast, room < 1
//! following = the highest v with v·t − ½·braking·t² ≤ leader(t) − gap − surprise(t), for all t
//! ```

use super::ego::STEPS;
use super::forecast::{Forecast, STANDING};
use super::horizon::{Horizon, Trace, price};
use crate::car::GRAVITY;
use crate::geometry::{lerp, ramp};

/// The car is back on its path after about this many seconds.
const ERROR_LASTS: f32 = 0.8;
/// The metres that it keeps behind a moving car beyond the headway, and behind a standing one,
/// where it needs room to steer round.
const LEAST_GAP: [f32; 2] = [2.0, 5.0];
/// To drop behind a car it goes slower than that car by at most this, in m/s.
const DROP_BACK: f32 = 4.0;
/// The room that it wants at the side grows by this many metres a second into the forecast, up to
/// the second figure, and by the third per m/s of difference in speed.
const DOUBT_GROWTH: f32 = 0.15;
const MOST_DOUBT: f32 = 0.2;
const ROOM_PER_SPEED: f32 = 0.03;
/// Team-mates get this many metres more.
const COURTESY: f32 = 0.2;
/// With less than this share of the room that it wants, it stays behind.
const TOO_TIGHT: f32 = 0.6;
/// At the limit of grip the car slides and strays, and wants this many metres more: on the outside of
/// another, and on its inside, where it drifts towards a car that turns in.
const SLIDING_ROOM: [f32; 2] = [0.7, 1.7];
/// It keeps this share of its braking for a leader that brakes unexpectedly, for so many seconds.
const SURPRISE_SHARE: f32 = 0.4;
const SURPRISE_LASTS: f32 = 1.2;

/// A car that keeps to its forecasts is spared these shares of the sliding room, of the surprise
/// and of the headway, and this many metres of the gap.
const TRUSTED_SLIDING: f32 = 0.4;
const TRUSTED_SURPRISE: f32 = 0.6;
const TRUSTED_HEADWAY: f32 = 0.7;
const TRUSTED_GAP: f32 = 0.6;

/// Another car, as it bears on one path.
#[derive(Clone, Copy, Default)]
pub struct Encounter {
    /// At each step: the room between the bodies if they were abreast, as a share of that wanted.
    pub room: [f32; STEPS],
    /// At each step: whether the path lies to its left.
    is_left: [bool; STEPS],
    pub stance: Stance,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stance {
    /// It has not been in the way so far.
    #[default]
    Open,
    Follow,
    /// It is passed, however tight that is.
    PressOn,
}

impl Horizon<'_> {
    pub(super) fn measure_room(
        &self,
        trace: &Trace,
        cross_track_error: f32,
        other: &Forecast,
        encounter: &mut Encounter,
    ) {
        let wanted = self.now.briefing.tuning.racecraft.side_room
            + ROOM_PER_SPEED * (self.ego.speed - other.steps[0].speed).abs()
            + if other.is_team_mate { COURTESY } else { 0.0 };
        let (mut cross_track_error, fading) =
            (cross_track_error, ERROR_LASTS / (ERROR_LASTS + self.ego.step));
        for (step, seen) in other.steps.iter().enumerate() {
            let (node, share) = self.node(seen.ahead);
            let (from, to) = (&trace.states[node], &trace.states[node + 1]);
            let behind = seen.ahead.min(0.0).max(-other.reach.x) * from.slope;
            let apart =
                lerp([from.lateral, to.lateral], share) + behind + cross_track_error - seen.lateral;
            encounter.is_left[step] = apart > 0.0;
            let crossing = (lerp([from.slope, to.slope], share) - seen.slope).abs().min(0.4);
            let doubt = (DOUBT_GROWTH * step as f32 * self.ego.step).min(MOST_DOUBT);
            let speed = trace.speed_limits[node].min(self.ego.speed);
            let weight = (1.0 + from.point.dip * speed * speed / GRAVITY).clamp(0.2, 1.0);
            let load = from.point.curvature * speed * speed / (weight * self.ego.braking);
            let sliding = SLIDING_ROOM[usize::from(load * apart > 0.0)]
                * (load * load).min(1.0)
                * (1.0 - TRUSTED_SLIDING * other.trust);
            let bodies = other.reach.y + 0.5 * crossing * other.reach.x;
            encounter.room[step] =
                (apart.abs() - seen.spread - bodies) / (wanted + doubt + sliding);
            cross_track_error *= fading;
        }
    }

    /// The price of being near other cars while moving over `span` in one step. `flanks` remembers
    /// on which side of each the car drew level.
    pub(super) fn crowding(
        &self,
        encounters: &[Encounter],
        flanks: &mut [Option<bool>],
        step: usize,
        span: [f32; 2],
    ) -> Result<f32, usize> {
        /// A car behind is expected to react within this many seconds.
        const REACTION: f32 = 1.6;
        /// The room of a path that goes through a car is less than any other's.
        const THROUGH: f32 = -2.5;
        /// A car that is being passed may be this many m/s faster than forecast, for so many seconds.
        const PASSING_DOUBT: f32 = 2.5;
        const DOUBT_GROWS: f32 = 2.0;
        let (dt, mut cost) = (self.ego.step, 0.0);
        let time = step as f32 * dt;
        for (index, (encounter, other)) in encounters.iter().zip(self.forecasts).enumerate() {
            let [before, after] = [0, 1].map(|end| other.steps[step + end].ahead - span[end]);
            let (first, length) = (other.steps[0].ahead, other.reach.x);
            let (nearest, furthest) = (before.min(after), before.max(after));
            let mut room = encounter.room[step].min(encounter.room[step + 1]).max(THROUGH);
            let can_follow = first > -0.25 * length && encounter.stance == Stance::Open;

            let doubt = PASSING_DOUBT * time.min(DOUBT_GROWS) * (1.0 - other.trust);
            let passed = length + if first > -length { doubt } else { 0.0 };
            let is_closing_up =
                nearest < length + self.gap_behind(other, step) && furthest > -passed;
            if can_follow && is_closing_up && room < TOO_TIGHT {
                return Err(index);
            }
            if nearest > length + 0.5 || furthest < -passed - 1.0 {
                flanks[index] = None;
                continue;
            }
            if *flanks[index].get_or_insert(encounter.is_left[step]) != encounter.is_left[step + 1]
            {
                room = THROUGH;
            }
            let is_its_affair = first < -length && (encounter.room[0] < 0.0 || time > REACTION);
            if room < 1.0 && !is_its_affair {
                let violence = 1.0 + 0.15 * (before - after).abs() / dt;
                cost += price::CROWDING * dt * violence * ((1.0 - room) / (0.7 + time)).powi(2);
            }
        }
        Ok(cost)
    }

    /// The highest speed from which braking keeps the car behind all that it follows, for as long
    /// as they are in its way.
    pub(super) fn limit(
        &self,
        trace: &Trace,
        encounters: &[Encounter],
        step: usize,
        at: f32,
        speed: f32,
    ) -> f32 {
        let mut limit = f32::INFINITY;
        for (encounter, other) in encounters.iter().zip(self.forecasts) {
            if encounter.stance != Stance::Follow {
                continue;
            }
            let behind = at + other.reach.x + self.gap_behind(other, step);
            let mut allowed = f32::INFINITY;
            // The far future needs no fine steps.
            let steps = ((step + 2).min(STEPS - 1)..STEPS)
                .filter(|&k| k < step + 5 || (STEPS - k) % 2 == 1);
            for later in steps.filter(|&k| encounter.room[k].min(encounter.room[k - 1]) < TOO_TIGHT)
            {
                let (seen, time) = (&other.steps[later], (later - step) as f32 * self.ego.step);
                let unforeseen = 0.5
                    * SURPRISE_SHARE
                    * (1.0 - TRUSTED_SURPRISE * other.trust)
                    * time.min(SURPRISE_LASTS).powi(2);
                // Past the steps that the controller is given, a limit that is out of reach is no matter.
                let room = seen.ahead - behind - unforeseen * self.ego.braking;
                if step > 1 && later < STEPS - 1 && room > (speed + DROP_BACK) * time {
                    continue;
                }
                let braking = self.braking(trace, at, seen.ahead - other.reach.x);
                let surprise = unforeseen * braking;
                let free = seen.ahead - behind - surprise.min(0.5 * seen.speed.max(0.0) * time);
                allowed = allowed.min(speed_to_cover(free, time, braking));
                // Beyond the forecast the car goes on as it ends.
                let beyond = free - seen.speed * time;
                if later == STEPS - 1 && 2.0 * beyond > braking * time * time {
                    allowed = allowed.min(seen.speed + (2.0 * braking * beyond).sqrt());
                }
            }
            limit =
                limit.min(allowed.max(other.steps[step].speed.min(speed + DROP_BACK) - DROP_BACK));
        }
        limit.max(0.0)
    }

    fn gap_behind(&self, other: &Forecast, step: usize) -> f32 {
        let speed = other.steps[step].speed;
        lerp(
            [LEAST_GAP[0] - TRUSTED_GAP * other.trust, LEAST_GAP[1]],
            1.0 - ramp(speed, [0.0, STANDING]),
        ) + self.now.briefing.tuning.racecraft.headway
            * (1.0 - TRUSTED_HEADWAY * other.trust)
            * speed.max(0.0)
    }

    /// The acceleration that the slipstream of a car ahead adds.
    pub(super) fn tow(&self, encounters: &[Encounter], step: usize, at: f32, speed: f32) -> f32 {
        /// A wake reaches about this many seconds back.
        const WAKE: f32 = 0.7;
        let shelter = |(encounter, other): (&Encounter, &Forecast)| {
            let (seen, is_in_line) = (&other.steps[step], encounter.room[step] < 0.0);
            let gap = seen.ahead - at;
            if is_in_line && gap > 0.0 { 1.0 - gap / (WAKE * seen.speed).max(1.0) } else { 0.0 }
        };
        let shelter = encounters.iter().zip(self.forecasts).map(shelter).fold(0.0, f32::max);
        shelter * self.now.spec.aero.body_drag * speed * speed / self.now.envelope.mass
    }
}

/// The highest speed from which braking covers no more than a distance within a time.
#[inline]
fn speed_to_cover(distance: f32, time: f32, braking: f32) -> f32 {
    if 2.0 * distance > braking * time * time {
        distance / time + 0.5 * braking * time
    } else {
        (2.0 * braking * distance.max(0.0)).sqrt()
    }
}
