//! One set of places for each car. A car does what it did on its last lap, or else its share of
//! our line's swings at the field's pace; what it does beyond that just now fades:
//!
//! ```text
//! speed′  = usual acceleration + (measured − usual)(0) · e^(−t/τ)
//! offset′ = usual drift        + (measured − usual)(0) · e^(−t/τ)
//! doubt   = how wrong its forecasts have lately been after a second · min(t, 1 s)
//! ```

use glam::Vec2;

use super::excursion::Excursion;
use super::frenet::{Way, stretch};
use super::horizon::{Ego, STEPS};
use super::trails::{Print, Swing, Trail};
use crate::driver::Situation;
use crate::driver::plan::{Line, Mark};
use crate::geometry::{lerp, ramp, wrap_angle};
use crate::race::{EventKind, OtherCar};

/// It plans with this many other cars at the most.
pub const MOST_FORECASTS: usize = 6;
/// Below this speed, in m/s, a car is an obstacle rather than traffic.
pub const STANDING: f32 = 2.0;
/// In seconds, how long these are believed: a measured acceleration, a sideways drift, a speed above
/// the usual one, and a place off the usual line. The second and the last fit TORCS's robots best.
const ACCELERATION_LASTS: f32 = 0.6;
const DRIFT_LASTS: f32 = 0.85;
const HASTE_LASTS: f32 = 3.0;
const OFF_LINE_LASTS: f32 = 4.0;
/// What a car usually does at its place is judged from this many metres to either side.
const SPAN: f32 = 4.0;
/// No car gains speed faster than this, in m/s².
const MOST_ACCELERATION: f32 = 12.0;
/// Cars on the grid are taken to leave it with this acceleration, until so many seconds; but one
/// that has not moved by the last figure has stalled.
const LAUNCH_ACCELERATION: f32 = 5.0;
const LAUNCH_LASTS: f64 = 1.0;
const REACTION: f64 = 0.25;
/// A car's side may go this many metres beyond the road.
const KERB: f32 = 0.3;
/// Forecasts are checked after this many seconds. The doubt grows no further, since by then the car
/// has seen what happened and can answer it.
pub const CHECKED_AFTER: f32 = 1.0;
/// The set reaches this multiple of the error, along and across.
const DOUBT: Vec2 = Vec2::new(1.0, 1.3);
/// In metres, along and across: the error until it is measured.
const UNKNOWN_ERROR: Vec2 = Vec2::new(1.0, 0.7);
/// A car may make for the racing line, and be half way there after so many seconds. The set takes
/// in these shares of that move: at an apex where it has not been seen yet, and elsewhere for each
/// metre of its error.
const TURNS_IN: f32 = 1.414;
const TO_APEX: f32 = 0.7;
const TO_LINE: f32 = 0.5;

/// How one car drives.
#[derive(Clone, Debug)]
pub struct Habits {
    pub trail: Trail,
    /// Its speed as a share of ours, where grip sets the speed.
    pub pace: f32,
    pub swing: Swing,
    /// Just now, in m/s².
    pub acceleration: f32,
    /// How far it has lately been from where it was forecast, in metres along and across its way.
    pub error: Vec2,
}

/// Where a car will be at one step of the forecast.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prediction {
    /// Along the frame, from where our car is now.
    pub ahead: f32,
    pub lateral: f32,
    /// How far from that it may turn out to be, along and across.
    pub doubt: Vec2,
    /// How far to the right and left of it a car could get that turns in, or is out of shape.
    pub extents: [f32; 2],
    /// How much further on it could be, which counts once it is to be passed.
    pub lead: f32,
    /// Its distance and offset on the track, if it does what is likeliest.
    pub likeliest: Vec2,
    pub slope: f32,
    /// How fast `ahead` grows.
    pub speed: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub id: usize,
    pub steps: [Prediction; STEPS],
    /// How far apart, along and across, its centre and ours are when the bodies touch.
    pub length: f32,
    pub width: f32,
    /// How far to the side it has lately been from its forecast after a second.
    pub error: f32,
    pub has_right_of_way: bool,
    /// Whether it races us for a place.
    pub is_rival: bool,
}

/// What a car is likely to do anywhere on the lap.
struct Guide<'a> {
    now: &'a Situation<'a>,
    habits: &'a Habits,
    field: &'a Trail,
}

impl Default for Habits {
    /// Like the best of the games' own robots. Expecting less would send ours up the inside of a
    /// car that then fails to brake early.
    fn default() -> Habits {
        let (trail, swing) = Default::default();
        Habits { trail, swing, pace: 0.85, acceleration: 0.0, error: UNKNOWN_ERROR }
    }
}

impl Forecast {
    pub(super) fn new(ego: &Ego, car: &OtherCar, habits: &Habits, field: &Trail) -> Forecast {
        let (now, Way { route, frenet }) = (ego.now, ego.way);
        let line = &route.line;
        let (mark, lateral) = line.nearest(car.pose.position, car.distance);
        let heading = line.heading(mark);
        let velocity = Vec2::from_angle(-heading).rotate(car.velocity);
        let ahead = frenet.gap(ego.along, frenet.along(line, mark));
        let first = Prediction { ahead, lateral, speed: velocity.x, ..Prediction::default() };
        let mut steps = Guide { now, habits, field }.follow(ego, car, first, mark);
        add_slopes(&mut steps);

        // A moving car's slope accounts for its heading, unless it slides.
        let course = if velocity.x > STANDING { velocity.to_angle() } else { 0.0 };
        let turned = Vec2::from_angle(wrap_angle(car.pose.heading - heading - course)).abs();
        let extent = Vec2::new(turned.dot(car.size), turned.dot(Vec2::new(car.size.y, car.size.x)));
        let reach = 0.5 * (extent + now.spec.size);
        let is_on_our_lap = (car.raced - now.view.standing.raced).abs() < 0.5 * now.track.length();
        let is_rival =
            is_on_our_lap && !car.is_team_mate && now.briefing.event.kind == EventKind::Race;
        Forecast {
            id: car.id,
            steps,
            length: reach.x,
            width: reach.y,
            error: habits.error.y * ramp(velocity.length(), [0.0, 4.0 * STANDING]),
            is_rival,
            has_right_of_way: false,
        }
    }
}

impl Guide<'_> {
    /// The steps of a car that is `first` seen at a mark, with its own speed.
    fn follow(
        &self,
        ego: &Ego,
        car: &OtherCar,
        first: Prediction,
        mut mark: Mark,
    ) -> [Prediction; STEPS] {
        let (line, dt) = (&ego.way.route.line, ego.seconds() / (STEPS - 1) as f32);
        let Prediction { mut ahead, lateral, mut speed, .. } = first;
        let edge = self.now.track.segment(self.now.place).half_width() + KERB - 0.5 * car.size.y;
        let shift = lateral - car.offset + offset_of(line, mark);
        let is_launching = self.now.view.time < LAUNCH_LASTS
            && self.now.view.others.len() > 1
            && (self.now.view.time < REACTION || speed > 0.2);
        let measured = if is_launching { LAUNCH_ACCELERATION } else { self.habits.acceleration };

        let excursion = Excursion::of(self.now, car);
        let on_road = excursion.velocity;
        let (here, usual) = self.usual(car, on_road.x);
        // A car that is far below its usual speed is in trouble, and its habits tell nothing.
        let routine = ramp(speed / here.speed, [0.3, 0.6]) * (1.0 - excursion.share);
        let mut drift = on_road.y - routine * usual.y;
        // Only a car that is up to its usual speed has to brake where it usually does.
        let share = if usual.x < 0.0 { ramp(speed / here.speed, [0.88, 0.97]) } else { 1.0 };
        let surplus = measured - routine * share * usual.x.min(MOST_ACCELERATION);
        if speed > STANDING {
            speed = lerp([speed, car.velocity.length()], routine);
        }
        let mut haste = (speed / here.speed - 1.0).max(0.0);
        let (mut offset, mut belief) = (car.offset, 1.0);
        let racing_line = &self.now.route.line;
        let first_off_line = car.offset - offset_of(racing_line, mark);
        std::array::from_fn(|step| {
            let time = step as f32 * dt;
            let growth = (time / CHECKED_AFTER).min(1.0);
            let doubt = DOUBT * self.habits.error * growth * ramp(speed, [0.0, 4.0 * STANDING]);
            let wide = (edge + 2.0 * KERB).max(car.offset.abs());
            let [least, most] = excursion
                .reach(time)
                .map(|other| excursion.share * (other.clamp(-wide, wide) - offset));
            let (right, left) = (least.min(-doubt.y), most.max(doubt.y));
            let middle = 0.5 * (left + right);
            let off_line = first_off_line / (1.0 + (time / TURNS_IN).powi(2));
            let to_line = offset_of(racing_line, mark) + off_line - offset;
            let turn_in = routine * self.suspicion(mark) * to_line;
            let [least, most] = [least.min(turn_in).min(0.0), most.max(turn_in).max(0.0)];
            let extents = [middle - least, most - middle];
            let lateral = offset + middle - offset_of(line, mark) + shift;
            let stretch = stretch(line.stations[mark.index].point.curvature, lateral);
            let seen = Prediction {
                ahead,
                lateral,
                likeliest: Vec2::new((mark.index as f32 + mark.share) * line.spacing, offset),
                doubt: Vec2::new(doubt.x, 0.5 * (left - right)),
                extents,
                lead: self.habits.error.x * time.min(2.0) * ramp(speed, [0.0, 4.0 * STANDING]),
                slope: 0.0,
                speed: speed / stretch,
            };

            let [here, next] = self.between(mark, line.advance(mark, seen.speed.max(0.0) * dt));
            let before = speed;
            if speed > -STANDING {
                let usual = routine * (next.speed - here.speed).clamp(0.0, MOST_ACCELERATION * dt);
                let unusual = dt * surplus * lerp([1.0, belief], routine);
                let most = next.speed * (1.0 + haste);
                speed = ((speed + usual).min(most) + unusual).max(0.0);
            }
            let metres = 0.5 * (before + speed) * dt / stretch;
            let share = (metres / (seen.speed * dt).max(0.1)).clamp(0.0, 1.5);
            let next = here.towards(next, share);
            (ahead, mark) = (ahead + metres, line.advance(mark, metres.max(0.0)));
            let (homing, wide) =
                (dt / (OFF_LINE_LASTS + dt), edge.max(offset.abs()).max(next.offset.abs()));
            offset += routine * (next.offset - here.offset + homing * (here.offset - offset))
                + drift * dt;
            offset = offset.clamp(-wide, wide);
            belief *= ACCELERATION_LASTS / (ACCELERATION_LASTS + dt);
            drift *= DRIFT_LASTS / (DRIFT_LASTS + dt);
            haste *= HASTE_LASTS / (HASTE_LASTS + dt);
            seen
        })
    }

    /// The share of a move to the racing line that the car is suspected of at a mark.
    fn suspicion(&self, mark: Mark) -> f32 {
        let station = &self.now.route.line.stations[mark.index];
        let is_inside = station.offset * station.point.curvature > 0.0;
        if is_inside && self.habits.trail.at(mark).is_none() {
            TO_APEX
        } else {
            TO_LINE * self.habits.error.y.min(1.0)
        }
    }

    /// What a car usually does where it is, and the acceleration and the drift that this means at
    /// its speed down the road.
    fn usual(&self, car: &OtherCar, speed: f32) -> (Print, Vec2) {
        let (track, line) = (self.now.track, &self.now.route.line);
        let [before, after] = [-SPAN, SPAN]
            .map(|metres| line.mark((car.distance + metres).rem_euclid(track.length())));
        let [before, after] = self.between(before, after);
        let curvature = track.segment(track.place(car.distance, 0.0)).curvature;
        let per_second = speed / (2.0 * SPAN * stretch(curvature, car.offset));
        let change = Vec2::new(after.speed - before.speed, after.offset - before.offset);
        (before.towards(after, 0.5), change * per_second)
    }

    /// The usual offset and speed at two marks, from the best source that knows both.
    #[inline]
    fn between(&self, from: Mark, to: Mark) -> [Print; 2] {
        let on = |trail: &Trail| Some([trail.at(from)?, trail.at(to)?]);
        let route = self.now.route;
        let like_ours = |mark: Mark| Print {
            offset: self.habits.swing.share() * offset_of(&route.line, mark),
            speed: (self.habits.pace * route.profile.speed_limit[mark.index])
                .min(route.profile.expected[mark.index]),
        };
        on(&self.habits.trail).unwrap_or_else(|| {
            // The field tells how fast a place is taken. Where its cars drove tells next to nothing.
            let mut prints = [from, to].map(like_ours);
            prints
                .iter_mut()
                .zip(on(self.field).into_iter().flatten())
                .for_each(|(it, field)| it.speed = field.speed);
            prints
        })
    }
}

#[inline]
fn offset_of(line: &Line, mark: Mark) -> f32 {
    line.between(mark, |index| line.stations[index].offset)
}

fn add_slopes(steps: &mut [Prediction; STEPS]) {
    for index in 0..STEPS {
        let [from, to] = [0, 1].map(|next| steps[index.min(STEPS - 2) + next]);
        if from.speed > STANDING {
            steps[index].slope = (to.lateral - from.lateral) / (to.ahead - from.ahead).max(1.0);
        }
    }
}
