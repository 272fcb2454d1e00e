//! One set of places for each car. A car does what it did on its last lap, or else its share of
//! our line's swings at the field's pace; what it does beyond that just now fades:
//!
//! ```text
//! speed′  = usual acceleration + (measured − usual)(0) · e^(−t/τ)
//! offset′ = usual drift        + (measured − usual)(0) · e^(−t/τ)
//! doubt   = half of how wrong its forecasts have lately been after a second · min(t, 1 s)
//! ```
//!
//! Some cars hold their lane whatever the road does, so the set also reaches towards that.

use glam::Vec2;

use super::neighbour::{Neighbour, STANDING_M_S};
use super::trails::{Sample, Swing, Trail};
use crate::driver::Situation;
use crate::driver::plan::{Line, Mark};
use crate::geometry::{lerp, ramp, stretch};

/// How long these are believed: a measured acceleration, a sideways drift, a speed above the usual
/// one, and a place off the usual line. The second and the last are fitted to TORCS's robots.
const ACCELERATION_LASTS_S: f32 = 0.6;
const DRIFT_LASTS_S: f32 = 0.85;
const HASTE_LASTS_S: f32 = 3.0;
const OFF_LINE_LASTS_S: f32 = 4.0;
/// What a car usually does at its place is judged from this far to either side.
const SPAN_M: f32 = 4.0;
const MOST_ACCELERATION_M_S2: f32 = 12.0;
/// Below these shares of its usual speed a car is in trouble, and its habits tell nothing.
const ROUTINE_SPEED_SHARES: [f32; 2] = [0.3, 0.6];
/// Only from these shares on does it have to brake where it usually does.
const BRAKING_SPEED_SHARES: [f32; 2] = [0.88, 0.97];
/// A car's side may go this far beyond the road, and that of one out of control this far.
const KERB_M: f32 = 0.3;
const RUN_OFF_M: f32 = 0.9;
/// Forecasts are checked after this time. The doubt grows no further, since by then our car has
/// seen what happened and can answer it.
pub const CHECKED_AFTER_S: f32 = 1.0;
/// The doubt grows in over these speeds: a slow car cannot get far from its forecast.
const DOUBTED_M_S: [f32; 2] = [0.0, 8.0];
/// The set takes in this share of a car's error. The rest is met by giving room when it comes.
const DOUBTED_SHARE: f32 = 0.5;
/// The error of the games' own robots.
const USUAL_ERROR_M: f32 = 0.7;
/// A car that holds its lane ends its drift within this time. The set reaches this share of the way there.
const HOLDS_LANE_S: f32 = 0.4;
const TO_LANE_SHARE: f32 = 0.6;
/// A car may make for the racing line, and be half way there after this time.
const TURNS_IN_S: f32 = 1.2;
/// The set takes in all of that move at an apex where the car has not been seen yet, and elsewhere
/// this share for each metre of its error.
const TO_LINE_SHARE: f32 = 0.5;
/// Of a slow car's move it takes in less, since the brakes can still answer that: these shares
/// between these speeds.
const HEEDED_SHARES: [f32; 2] = [0.6, 1.0];
const HEEDED_M_S: [f32; 2] = [17.0, 32.0];

/// How one car drives.
#[derive(Clone, Debug)]
pub struct OpponentModel {
    pub trail: Trail,
    /// Its speed as a share of ours, where grip sets the speed.
    pub pace: f32,
    pub swing: Swing,
    /// How far it has lately been from where it was forecast, in metres across its way.
    pub error: f32,
}

impl Default for OpponentModel {
    /// Like the games' own robots.
    fn default() -> OpponentModel {
        OpponentModel {
            trail: Trail::default(),
            pace: 0.8,
            swing: Swing::default(),
            error: USUAL_ERROR_M,
        }
    }
}

/// Where a car will be at one step of a forecast. Lengths are in metres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prediction {
    /// Along the line, from where the forecast is counted; and how fast that grows.
    pub ahead: f32,
    pub speed: f32,
    /// The middle of its set, to the left of the line.
    pub lateral: f32,
    /// How far the set reaches to either side of there.
    pub doubt: f32,
    /// How far to the right and left of there a car could get that turns in, or is out of shape.
    pub extents: [f32; 2],
    /// On the track, if it does what is likeliest.
    pub distance: f32,
    pub offset: f32,
}

/// What a car is likely to do anywhere on the lap.
struct Guide<'a> {
    now: &'a Situation<'a>,
    model: &'a OpponentModel,
    field: &'a Trail,
}

/// Steps one car forwards in time, for ever. Its first item is the car as it is now.
pub struct Forecaster<'a> {
    guide: Guide<'a>,
    neighbour: &'a Neighbour,
    line: &'a Line,
    step_s: f32,
    /// From 0 for a car in trouble to 1 for one that follows its habits.
    routine: f32,
    /// Its offset when its side is at the road's edge.
    edge: f32,
    /// What an offset less the line's falls short of the true distance from the line.
    shift: f32,
    /// How far it starts to the left of the racing line.
    off_line: f32,

    time: f32,
    ahead: f32,
    mark: Mark,
    offset: f32,
    speed: f32,
    unusual: Unusual,
}

/// What a car does just now beyond what it usually does.
struct Unusual {
    acceleration: f32,
    /// The share of that which is still believed.
    belief: f32,
    /// To the left, in m/s.
    drift: f32,
    /// The share by which it is faster.
    haste: f32,
}

impl<'a> Forecaster<'a> {
    pub(super) fn new(
        now: &'a Situation<'a>,
        neighbour: &'a Neighbour,
        model: &'a OpponentModel,
        field: &'a Trail,
        line: &'a Line,
        step_s: f32,
    ) -> Forecaster<'a> {
        let (guide, car) = (Guide { now, model, field }, &neighbour.car);
        let (mark, lateral) = line.nearest(car.pose.position, car.distance);
        let mut speed = car.velocity.dot(Vec2::from_angle(line.heading(mark)));
        let usual = guide.usual(neighbour);
        let speed_share = speed / usual.speed;
        let routine = ramp(speed_share, ROUTINE_SPEED_SHARES) * (1.0 - neighbour.excursion.share);

        let mut usual_acceleration = routine * usual.acceleration.min(MOST_ACCELERATION_M_S2);
        if usual_acceleration < 0.0 {
            usual_acceleration *= ramp(speed_share, BRAKING_SPEED_SHARES);
        }
        if speed > STANDING_M_S {
            // A racing car that crosses the line at an angle will straighten out.
            speed = lerp([speed, neighbour.speed()], routine);
        }
        let unusual = Unusual {
            acceleration: present_acceleration(now, neighbour) - usual_acceleration,
            belief: 1.0,
            drift: neighbour.velocity.y - routine * usual.drift,
            haste: (speed / usual.speed - 1.0).max(0.0),
        };
        Forecaster {
            guide,
            neighbour,
            line,
            step_s,
            routine,
            edge: now.track.segment(now.place).half_width() - 0.5 * car.size.y,
            shift: lateral - (car.offset - offset_of(line, mark)),
            off_line: car.offset - offset_of(&now.route.line, mark),
            time: 0.0,
            ahead: 0.0,
            mark,
            offset: car.offset,
            speed,
            unusual,
        }
    }

    /// Where on the line the forecast has got to.
    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// How far to the side the car has lately been from its forecasts, in metres.
    pub fn error(&self) -> f32 {
        self.guide.model.error * ramp(self.neighbour.speed(), DOUBTED_M_S)
    }

    /// From 0 for a car that does just as it is forecast, to 1 for one that is no steadier than usual.
    pub fn unsteadiness(&self) -> f32 {
        (self.guide.model.error / USUAL_ERROR_M).min(1.0)
    }

    /// The set of places at the present step.
    fn prediction(&self) -> Prediction {
        let error = self.guide.model.error * ramp(self.speed.abs(), DOUBTED_M_S);
        let doubt = DOUBTED_SHARE * error * (self.time / CHECKED_AFTER_S).min(1.0);
        let [slid_right, slid_left] = self.excursion();
        let in_lane = TO_LANE_SHARE * self.holding_its_lane();
        let right = slid_right.min(in_lane).min(-doubt);
        let left = slid_left.max(in_lane).max(doubt);
        let middle = right.midpoint(left);
        let turn_in = self.turn_in();
        let furthest_right = slid_right.min(turn_in).min(0.0);
        let furthest_left = slid_left.max(turn_in).max(0.0);
        let lateral = self.offset + middle - offset_of(self.line, self.mark) + self.shift;
        let curvature = self.line.stations[self.mark.index].point.curvature;
        Prediction {
            ahead: self.ahead,
            speed: self.speed / stretch(curvature, lateral),
            lateral,
            doubt: 0.5 * (left - right),
            extents: [middle - furthest_right, furthest_left - middle],
            distance: (self.mark.index as f32 + self.mark.share) * self.line.spacing,
            offset: self.offset,
        }
    }

    /// How far to the right and left of its likeliest offset a car that is out of shape could be.
    fn excursion(&self) -> [f32; 2] {
        let Neighbour { car, excursion, .. } = self.neighbour;
        let widest = (self.edge + RUN_OFF_M).max(car.offset.abs());
        excursion.reach(self.time).map(|moved| {
            let offset = (car.offset + moved).clamp(-widest, widest);
            excursion.share * (offset - self.offset)
        })
    }

    /// How far to the left of its likeliest offset it would be if it held its lane.
    fn holding_its_lane(&self) -> f32 {
        let Neighbour { car, velocity, .. } = self.neighbour;
        let drifting_s = HOLDS_LANE_S * self.time / (HOLDS_LANE_S + self.time);
        let widest = (self.edge + KERB_M).max(car.offset.abs());
        let lane = (car.offset + velocity.y * drifting_s).clamp(-widest, widest);
        // A steady car that has been seen here will do what it did then.
        let is_known = self.guide.model.trail.at(self.mark).is_some();
        let suspicion = if is_known { self.unsteadiness() } else { 1.0 };
        self.routine * suspicion * (lane - self.offset)
    }

    /// How far to the left of its likeliest offset a move towards the racing line could take it.
    fn turn_in(&self) -> f32 {
        let (racing_line, model) = (&self.guide.now.route.line, self.guide.model);
        let station = &racing_line.stations[self.mark.index];
        let is_inside = station.offset * station.point.curvature > 0.0;
        let suspicion = if is_inside && model.trail.at(self.mark).is_none() {
            1.0
        } else {
            TO_LINE_SHARE * model.error.min(1.0)
        };
        let still_off_line = self.off_line / (1.0 + (self.time / TURNS_IN_S).powi(2));
        let on_its_way = offset_of(racing_line, self.mark) + still_off_line;
        let heeded = lerp(HEEDED_SHARES, ramp(self.neighbour.speed(), HEEDED_M_S));
        self.routine * suspicion * heeded * (on_its_way - self.offset)
    }

    /// Moves on by one step from the present `prediction`.
    fn advance(&mut self, prediction: &Prediction) {
        let dt = self.step_s;
        let unhindered_m = prediction.speed.max(0.0) * dt;
        let (here, next) =
            self.guide.between(self.mark, self.line.advance(self.mark, unhindered_m));
        let before = self.speed;
        // A car that comes the wrong way keeps its speed.
        if self.speed > -STANDING_M_S {
            self.speed = self.next_speed(here, next);
        }
        let curvature = self.line.stations[self.mark.index].point.curvature;
        let metres = before.midpoint(self.speed) * dt / stretch(curvature, prediction.lateral);
        // It goes further or less far than was reckoned, as its speed changes.
        let reached = here.towards(next, (metres / unhindered_m.max(0.1)).clamp(0.0, 1.5));
        self.offset = self.next_offset(here, reached);
        self.mark = moved(self.line, self.mark, metres);
        self.ahead += metres;
        self.time += dt;
        self.unusual.fade(dt);
    }

    fn next_speed(&self, here: Sample, next: Sample) -> f32 {
        let (dt, unusual) = (self.step_s, &self.unusual);
        let usual_gain = (next.speed - here.speed).clamp(0.0, MOST_ACCELERATION_M_S2 * dt);
        let highest = next.speed * (1.0 + unusual.haste);
        let as_usual = (self.speed + self.routine * usual_gain).min(highest);
        // A car in trouble goes on braking until it stands.
        let belief = lerp([1.0, unusual.belief], self.routine);
        (as_usual + belief * unusual.acceleration * dt).max(0.0)
    }

    fn next_offset(&self, here: Sample, next: Sample) -> f32 {
        let dt = self.step_s;
        let homing = dt / (OFF_LINE_LASTS_S + dt) * (here.offset - self.offset);
        let as_usual = self.routine * (next.offset - here.offset + homing);
        let widest = (self.edge + KERB_M).max(self.offset.abs()).max(next.offset.abs());
        (self.offset + as_usual + self.unusual.drift * dt).clamp(-widest, widest)
    }
}

impl Iterator for Forecaster<'_> {
    type Item = Prediction;

    fn next(&mut self) -> Option<Prediction> {
        let prediction = self.prediction();
        self.advance(&prediction);
        Some(prediction)
    }
}

impl Unusual {
    fn fade(&mut self, dt: f32) {
        self.belief *= ACCELERATION_LASTS_S / (ACCELERATION_LASTS_S + dt);
        self.drift *= DRIFT_LASTS_S / (DRIFT_LASTS_S + dt);
        self.haste *= HASTE_LASTS_S / (HASTE_LASTS_S + dt);
    }
}

/// What a car usually does where it is now.
struct Usual {
    speed: f32,
    /// At its present speed down the road: along its way, and to the left.
    acceleration: f32,
    drift: f32,
}

impl Guide<'_> {
    fn usual(&self, Neighbour { car, velocity, .. }: &Neighbour) -> Usual {
        let (track, line) = (self.now.track, &self.now.route.line);
        let (from, to) = (line.mark(car.distance - SPAN_M), line.mark(car.distance + SPAN_M));
        let (before, after) = self.between(from, to);
        let curvature = track.segment(track.place(car.distance, 0.0)).curvature;
        let spans_per_second = velocity.x / (2.0 * SPAN_M * stretch(curvature, car.offset));
        Usual {
            speed: before.speed.midpoint(after.speed),
            acceleration: (after.speed - before.speed) * spans_per_second,
            drift: (after.offset - before.offset) * spans_per_second,
        }
    }

    /// The usual offset and speed at two marks, from the best source that knows both.
    #[inline]
    fn between(&self, from: Mark, to: Mark) -> (Sample, Sample) {
        if let Some(own) = self.model.trail.at(from).zip(self.model.trail.at(to)) {
            return own;
        }
        let (mut first, mut second) = (self.like_ours(from), self.like_ours(to));
        // The field tells how fast a place is taken. Where its cars drove tells next to nothing.
        if let Some((field_first, field_second)) = self.field.at(from).zip(self.field.at(to)) {
            first.speed = field_first.speed;
            second.speed = field_second.speed;
        }
        (first, second)
    }

    #[inline]
    fn like_ours(&self, mark: Mark) -> Sample {
        let route = self.now.route;
        let by_grip = self.model.pace * route.profile.speed_limit[mark.index];
        Sample {
            offset: self.model.swing.share() * offset_of(&route.line, mark),
            speed: by_grip.min(route.profile.expected[mark.index]),
        }
    }
}

/// As measured; but the cars on the grid are expected to launch.
fn present_acceleration(now: &Situation, neighbour: &Neighbour) -> f32 {
    const LAUNCH_M_S2: f32 = 5.0;
    const LAUNCH_LASTS_S: f64 = 1.0;
    /// A car that is slower than this after this time has stalled.
    const STALLED_M_S: f32 = 0.2;
    const REACTION_S: f64 = 0.25;
    let time = now.view.time;
    let has_stalled = time > REACTION_S && neighbour.velocity.x < STALLED_M_S;
    let is_launching = time < LAUNCH_LASTS_S && now.view.others.len() > 1 && !has_stalled;
    if is_launching { LAUNCH_M_S2 } else { neighbour.acceleration.x }
}

#[inline]
fn offset_of(line: &Line, mark: Mark) -> f32 {
    line.between(mark, |index| line.stations[index].offset)
}

/// The mark some metres along a line, which may be backwards.
fn moved(line: &Line, mark: Mark, metres: f32) -> Mark {
    let mut index = mark.index;
    let mut beyond = metres + mark.share * line.stations[index].length;
    while beyond < 0.0 {
        index = line.previous(index);
        beyond += line.stations[index].length;
    }
    line.advance(Mark { index, share: 0.0 }, beyond)
}
