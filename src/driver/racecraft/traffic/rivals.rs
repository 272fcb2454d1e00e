//! Watching the other cars: how each of them drives, and which of them matter now.

use glam::Vec2;

use super::forecast::{CHECKED_AFTER, Forecast, Habits, MOST_FORECASTS, STANDING};
use super::horizon::{Ego, STEPS};
use super::trails::{Recorder, Trail};
use crate::driver::Situation;
use crate::geometry::lerp;
use crate::race::{EventKind, OtherCar};

/// In seconds: rates are smoothed over the first, and a car's pace over the second.
const SMOOTHING: f32 = 0.05;
const PACE_LASTS: f32 = 4.0;
/// A car that has been let by for this many seconds, and is still behind, has to wait as long again.
const MAKE_WAY_FOR: f32 = 12.0;

/// A team-mate that corners at this multiple of our limit is the quicker.
const QUICKER: f32 = 1.015;
/// An error of a forecast counts up to so many metres, and moves the running figure this share of the
/// way up, or down.
const MOST_ERROR: f32 = 2.0;
const ERROR_RISES: f32 = 0.5;
const ERROR_FALLS: f32 = 0.2;

/// What has been seen of one car.
#[derive(Clone, Debug)]
struct Rival {
    seen_at: f64,
    speed: f32,
    recorder: Recorder,
    habits: Habits,
    /// Whether it has come up from well behind, and for how long it has been on our tail since.
    has_caught_up: bool,
    pressing_for: f32,
    is_quicker: bool,
    /// A time, the distance and offset that it was forecast to have then, and the doubt about that.
    expected: Option<(f64, Vec2, Vec2)>,
}

/// How many forecasts have been checked after a second, and in how many the car was further to one
/// side than its set and the side room together.
#[derive(Clone, Copy, Debug, Default)]
pub struct ForecastRecord {
    pub checked: u32,
    pub missed: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Rivals {
    by_id: Vec<Rival>,
    field: Trail,
    /// The cars that matter, as indices into the view, each with the seconds until it does.
    near: Vec<(f32, usize)>,
    pub forecasts: Vec<Forecast>,
    pub record: ForecastRecord,
}

impl Rivals {
    /// Notes how the other cars are driving, and forecasts those that could come near.
    pub(super) fn watch(&mut self, ego: &Ego) {
        let now = ego.now;
        self.near.clear();
        self.forecasts.clear();
        self.near.reserve(now.view.others.len());
        self.forecasts.reserve(MOST_FORECASTS);
        for (index, car) in now.view.others.iter().enumerate() {
            if self.by_id.len() <= car.id {
                self.by_id.resize_with(car.id + 1, Rival::unknown);
            }
            let (rival, gap) =
                (&mut self.by_id[car.id], now.track.gap(now.car.distance, car.distance));
            rival.check_forecast(now, car, &mut self.record);
            rival.observe(now, car, gap, &mut self.field);
            if gap.abs() < ego.seconds() * (ego.speed + 20.0) {
                let soon = seconds_to_meet(ego, car, gap, rival.has_right_of_way(now, car));
                self.near.extend(soon.map(|seconds| (seconds, index)));
            }
        }
        self.near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(_, index) in self.near.iter().take(MOST_FORECASTS) {
            let car = &now.view.others[index];
            let rival = &mut self.by_id[car.id];
            let forecast = Forecast::new(ego, car, &rival.habits, &self.field);
            let dt = ego.seconds() / (STEPS - 1) as f32;
            let step = (CHECKED_AFTER / dt).round();
            let (due, seen) =
                (now.view.time + f64::from(step * dt), &forecast.steps[step as usize]);
            rival.expected.get_or_insert((due, seen.likeliest, seen.doubt));
            self.forecasts
                .push(Forecast { has_right_of_way: rival.has_right_of_way(now, car), ..forecast });
        }
    }
}

/// A rough time until a car is in the way, if that can happen within the forecast.
fn seconds_to_meet(ego: &Ego, car: &OtherCar, gap: f32, has_right_of_way: bool) -> Option<f32> {
    /// In m/s: how much faster cars may come to close than they do now, ahead and behind.
    const SURPRISE: [f32; 2] = [18.0, 3.0];
    /// In metres: a standing car that is this far outside the room of the frame is no matter.
    const WELL_CLEAR: f32 = 5.0;
    let mark = ego.way.route.line.mark(car.distance);
    let station = &ego.way.route.line.stations[mark.index];
    let ([right, left], lateral) = (ego.way.frenet.room(mark), car.offset - station.offset);
    let is_clear = lateral < right.min(ego.lateral) - WELL_CLEAR
        || lateral > left.max(ego.lateral) + WELL_CLEAR;
    if is_clear && car.velocity.length() < STANDING {
        return None;
    }
    let closing = ego.speed - car.velocity.dot(Vec2::from_angle(station.heading));
    let closing = (closing * gap.signum()).max(0.0) + SURPRISE[usize::from(gap < 0.0)];
    let seconds = (gap.abs() - 2.0 * car.size.x).max(0.1 * gap.abs()) / closing;
    (seconds < ego.seconds() || has_right_of_way).then_some(seconds)
}

impl Rival {
    fn unknown() -> Rival {
        Rival {
            seen_at: f64::NEG_INFINITY,
            speed: 0.0,
            recorder: Recorder::default(),
            habits: Habits::default(),
            has_caught_up: false,
            pressing_for: 0.0,
            is_quicker: false,
            expected: None,
        }
    }

    fn observe(&mut self, now: &Situation, car: &OtherCar, gap: f32, field: &mut Trail) {
        const OUT_OF_DATE: f32 = 0.5;
        let (habits, speed) = (&mut self.habits, car.velocity.length());
        self.recorder.record([&mut habits.trail, field], now, car);
        let dt = (now.view.time - self.seen_at) as f32;
        if dt > 0.0 && dt < OUT_OF_DATE {
            let fresh = dt / (dt + SMOOTHING);
            habits.acceleration = lerp([habits.acceleration, (speed - self.speed) / dt], fresh);
            let (profile, station) = (&now.route.profile, now.route.line.mark(car.distance).index);
            habits.swing.observe(now.route.line.stations[station].offset, car.offset, dt);
            if profile.expected[station] > 0.95 * profile.speed_limit[station] {
                let pace = (speed / profile.speed_limit[station]).clamp(0.5, 1.1);
                habits.pace = lerp([habits.pace, pace], dt / PACE_LASTS);
                self.is_quicker |= habits.pace > QUICKER;
            }
            self.note_pressure(now, gap, dt);
        } else {
            habits.acceleration = 0.0;
        }
        (self.seen_at, self.speed) = (now.view.time, speed);
    }

    /// Holds the car against the forecast that has fallen due, if one has.
    fn check_forecast(&mut self, now: &Situation, car: &OtherCar, record: &mut ForecastRecord) {
        const STALE: f32 = 0.2;
        let Some((due, place, doubt)) = self.expected.take_if(|(due, ..)| now.view.time >= *due)
        else {
            return;
        };
        let late = (now.view.time - due) as f32;
        if late < STALE {
            let forecast = now.track.pose(now.track.place(place.x, place.y)).position;
            let missed = car.pose.position - late * car.velocity - forecast;
            let error = Vec2::from_angle(-car.velocity.to_angle()).rotate(missed).abs();
            record.checked += 1;
            record.missed += u32::from(error.y > doubt.y + now.briefing.tuning.racecraft.side_room);
            let news = error.min(Vec2::splat(MOST_ERROR)) - self.habits.error;
            self.habits.error += (ERROR_RISES * news).max(ERROR_FALLS * news);
        }
    }

    fn note_pressure(&mut self, now: &Situation, gap: f32, dt: f32) {
        const WELL_BEHIND: f32 = 2.0;
        const RACING_SPEED: f32 = 20.0;
        let within = now.briefing.tuning.racecraft.make_way_within;
        let behind = -gap / self.speed.max(RACING_SPEED);
        if gap > now.spec.size.x {
            (self.has_caught_up, self.pressing_for) = (false, 0.0);
        } else if behind > WELL_BEHIND * within {
            (self.has_caught_up, self.pressing_for) = (self.speed > RACING_SPEED, 0.0);
        } else if behind < within && within > 0.0 {
            self.pressing_for += dt;
        }
    }

    fn has_right_of_way(&self, now: &Situation, car: &OtherCar) -> bool {
        let is_lapping = car.raced - now.view.standing.raced > 0.5 * now.track.length();
        // Outside a race nobody has a place to keep.
        let is_owed = is_lapping || now.briefing.event.kind != EventKind::Race;
        ((is_owed && self.has_caught_up) || (car.is_team_mate && self.is_quicker))
            && self.pressing_for > 0.0
            && self.pressing_for % (2.0 * MAKE_WAY_FOR) < MAKE_WAY_FOR
    }
}
