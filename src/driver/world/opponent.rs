//! Watching one car over the race: how it drives, how well it can be forecast, and whether it is
//! to be let by.

use super::forecast::{CHECKED_AFTER_S, Forecaster, OpponentModel, Prediction};
use super::neighbour::{Motion, Neighbour, OUT_OF_DATE_S, STANDING_M_S};
use super::trails::{Recorder, Trail};
use crate::driver::Situation;
use crate::geometry::lerp;
use crate::race::{EventKind, OtherCar};

/// A car's pace is smoothed over this time, and kept within these shares of ours.
const PACE_LASTS_S: f32 = 4.0;
const LEAST_PACE: f32 = 0.5;
const MOST_PACE: f32 = 1.1;
/// Grip sets the speed where ours is above this share of its limit.
const AT_THE_LIMIT: f32 = 0.95;
/// A team-mate that corners at this multiple of our limit is the quicker.
const QUICKER_PACE: f32 = 1.015;
/// A car that has been let by for this long, and is still behind, has to wait as long again.
const MAKE_WAY_FOR_S: f32 = 12.0;
/// Only the forecasts of cars this near are checked, since only those are relied on.
const CHECKED_WITHIN_M: f32 = 150.0;
/// The error of one forecast counts up to this much.
const MOST_ERROR_M: f32 = 2.0;
/// The shares of the way by which it moves the running figure up, and down.
const ERROR_RISES: f32 = 0.5;
const ERROR_FALLS: f32 = 0.2;

/// What has been seen of one car.
#[derive(Clone, Debug, Default)]
pub struct Opponent {
    pub motion: Motion,
    pub model: OpponentModel,
    recorder: Recorder,
    learnt_at: f64,
    /// Whether it has come up from well behind, and for how many seconds it has been on our tail since.
    has_caught_up: bool,
    pressing_for: f32,
    is_quicker: bool,
    /// A forecast that has yet to be checked, and the time that it is for.
    expected: Option<(f64, Prediction)>,
}

impl Opponent {
    /// `gap` is from our car to that one, along the centre line.
    pub fn learn(&mut self, now: &Situation, car: &OtherCar, gap: f32, field: &mut Trail) {
        self.recorder.record(&mut self.model.trail, field, now, car);
        let dt = (now.view.time - self.learnt_at) as f32;
        self.learnt_at = now.view.time;
        if dt <= 0.0 || dt > OUT_OF_DATE_S {
            return;
        }
        let (line, profile) = (&now.route.line, &now.route.profile);
        let station = line.mark(car.distance).index;
        self.model.swing.observe(line.stations[station].offset, car.offset, dt);
        let (speed, limit) = (car.velocity.length(), profile.speed_limit[station]);
        if profile.expected[station] > AT_THE_LIMIT * limit {
            let pace = (speed / limit).clamp(LEAST_PACE, MOST_PACE);
            self.model.pace = lerp([self.model.pace, pace], dt / PACE_LASTS_S);
            self.is_quicker |= self.model.pace > QUICKER_PACE;
        }
        self.note_pressure(now, gap, speed, dt);
    }

    /// Holds the car against the forecast that has fallen due, if one has, and makes the next.
    pub fn check_forecast(&mut self, now: &Situation, neighbour: &Neighbour, field: &Trail) {
        const STEPS: usize = 4;
        const STALE_S: f32 = 0.2;
        let time = now.view.time;
        if let Some((due, expected)) = self.expected.take_if(|(due, _)| time >= *due) {
            let late = (time - due) as f32;
            if late < STALE_S && neighbour.speed() > STANDING_M_S {
                self.note_error(now, &neighbour.car, &expected, late);
            }
        }
        if self.expected.is_none() && neighbour.gap.abs() < CHECKED_WITHIN_M {
            let step_s = CHECKED_AFTER_S / STEPS as f32;
            let line = &now.route.line;
            let mut forecast = Forecaster::new(now, neighbour, &self.model, field, line, step_s);
            let due = time + f64::from(CHECKED_AFTER_S);
            self.expected = forecast.nth(STEPS).map(|expected| (due, expected));
        }
    }

    fn note_error(&mut self, now: &Situation, car: &OtherCar, expected: &Prediction, late_s: f32) {
        let forecast = now.track.pose(now.track.place(expected.distance, expected.offset));
        let miss = car.pose.position - late_s * car.velocity - forecast.position;
        let error = car.velocity.normalize().perp_dot(miss).abs();
        let news = error.min(MOST_ERROR_M) - self.model.error;
        self.model.error += (ERROR_RISES * news).max(ERROR_FALLS * news);
    }

    fn note_pressure(&mut self, now: &Situation, gap: f32, speed: f32, dt: f32) {
        /// A multiple of the time within which ours makes way.
        const WELL_BEHIND: f32 = 2.0;
        const RACING_M_S: f32 = 20.0;
        let within_s = now.briefing.tuning.racecraft.make_way_within;
        let behind_s = -gap / speed.max(RACING_M_S);
        if gap > now.spec.size.x {
            self.has_caught_up = false;
            self.pressing_for = 0.0;
        } else if behind_s > WELL_BEHIND * within_s {
            self.has_caught_up = speed > RACING_M_S;
            self.pressing_for = 0.0;
        } else if behind_s < within_s && within_s > 0.0 {
            self.pressing_for += dt;
        }
    }

    pub fn has_right_of_way(&self, now: &Situation, car: &OtherCar) -> bool {
        let is_lapping = car.raced - now.view.standing.raced > 0.5 * now.track.length();
        // Outside a race, and after the flag, ours has no place to keep.
        let has_no_place = now.briefing.event.kind != EventKind::Race || now.view.standing.finished;
        let is_owed = (is_lapping || has_no_place) && self.has_caught_up;
        let is_quicker_mate =
            car.is_team_mate && self.is_quicker && !now.briefing.tuning.races_team_mate();
        let is_its_turn = self.pressing_for % (2.0 * MAKE_WAY_FOR_S) < MAKE_WAY_FOR_S;
        (is_owed || is_quicker_mate) && self.pressing_for > 0.0 && is_its_turn
    }
}
