//! Fault detection: thresholds with a debounce time, which notice soon and without false alarms that
//! the car is in trouble.

use super::Surroundings;
use super::chassis::Direction;
use super::leg::Roll;
use super::senses::StallSensor;
use super::surroundings::outline;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::world::World;
use crate::driver::{Control, Reference, Situation};
use crate::geometry::{Pose, wrap_angle};
use crate::race::OtherCar;

/// An aim that is slower than this, in m/s, means that standing still is intended.
const INTENDED_STOP: f32 = 1.0;
/// The least speed that recovery asks of the racing controller.
pub const CRAWL: f32 = 3.0;
/// A slow car that points further than this from both road and path is going the wrong way, and so
/// is a fast one that points further than this.
pub const WRONG_WAY_WHEN_SLOW_RAD: f32 = 0.9;
const WRONG_WAY_WHEN_FAST_RAD: f32 = 1.9;
/// A car that moves further than this from where it points is spinning.
const SPIN: f32 = 1.0;
/// The car has to gain this many metres in this many seconds.
const LEAST_PROGRESS: f32 = 2.0;
const PROGRESS_WITHIN: f32 = 4.0;
/// A car that is this many metres short of where it was has been put there, or rolled, and starts afresh.
const MOVED_BACK: f32 = 20.0;
/// A slow car looks this far along its way for walls, and this far for standing cars.
const WALLS_WITHIN_M: f32 = 5.0;
const CARS_WITHIN_M: f32 = 16.0;
/// Up to this speed, in m/s, it keeps this many metres from a standing car.
const MANOEUVRING: f32 = 9.0;
const QUEUE_GAP: f32 = 2.0;
/// A car that points further than this from the road's direction is not queueing.
const QUEUEING: f32 = 0.5;
/// In the first seconds of a race, a car that stands on the grid for this long has stalled.
const START: f64 = 3.0;
const GRID_PATIENCE: f32 = 0.8;
/// Each car in a queue gets this long to show that it has begun to make its way.
const TURN_S: f32 = 1.5;
/// A car that struggles for this long, with the queue at rest behind it, is going nowhere too.
const LONGEST_WAIT_S: f32 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// Sliding sideways or rolling backwards.
    Spinning,
    WrongWay,
    /// A wall or a stranded car is in the way.
    Blocked,
    /// The tutorial's rule: slow, off the middle and with the nose pointing outwards.
    NoseOut,
    Stalled,
    NoProgress,
}

#[derive(Clone, Debug, Default)]
pub struct Detector {
    candidate_for: f32,
    queued_for: f32,
    stall: StallSensor,
    /// The furthest that the car has come, from the start line, and the time since.
    furthest: Option<f32>,
    idle_for: f32,
}

impl Detector {
    /// Watches one tick of ordinary driving. It slows the reference for a car that stands in the way.
    pub fn watch(
        &mut self,
        around: &Surroundings,
        world: &World,
        reference: &mut Reference,
        control: &Control,
    ) -> Option<Trouble> {
        let (now, tuning) = (around.now, &around.now.briefing.tuning.recovery);
        let is_blocked = self.is_blocked(around, world, reference, control);
        let (is_slow, is_driving) =
            (now.car.velocity.length() < tuning.speed, reference.speed >= INTENDED_STOP);
        let heading_error = now
            .angle_to_road()
            .abs()
            .min(wrap_angle(reference.heading - now.car.pose.heading).abs());
        self.stall.feel(now.car.pose.position, now.car.pose.forward(), is_driving, now.view.dt);
        let wrong_way = if is_slow { WRONG_WAY_WHEN_SLOW_RAD } else { WRONG_WAY_WHEN_FAST_RAD };
        let checks = [
            (Trouble::Spinning, is_spinning(now)),
            (Trouble::WrongWay, heading_error > wrong_way),
            (Trouble::Blocked, is_blocked),
            (Trouble::NoseOut, self.breaks_the_rule(now) && is_driving),
            (Trouble::Stalled, self.stall.is_stalled(tuning)),
            (Trouble::NoProgress, self.lacks_progress(now, is_driving)),
        ];
        checks.into_iter().find_map(|(trouble, holds)| holds.then_some(trouble))
    }

    fn breaks_the_rule(&mut self, now: &Situation) -> bool {
        self.candidate_for = if is_candidate(now) { self.candidate_for + now.view.dt } else { 0.0 };
        self.candidate_for > now.briefing.tuning.recovery.patience && points_outwards(now)
    }

    fn lacks_progress(&mut self, now: &Situation, is_driving: bool) -> bool {
        let gained = self.furthest.map(|furthest| now.track.gap(furthest, now.car.distance));
        if !is_driving
            || gained.is_none_or(|gained| !(-MOVED_BACK..LEAST_PROGRESS).contains(&gained))
        {
            (self.furthest, self.idle_for) = (Some(now.car.distance), 0.0);
        }
        self.idle_for += now.view.dt;
        self.idle_for > PROGRESS_WITHIN
    }

    fn is_blocked(
        &mut self,
        around: &Surroundings,
        world: &World,
        reference: &mut Reference,
        control: &Control,
    ) -> bool {
        let (now, tuning) = (around.now, &around.now.briefing.tuning.recovery);
        let (speed, queued_for) = (now.car.velocity.length(), std::mem::take(&mut self.queued_for));
        if speed > MANOEUVRING {
            return false;
        }
        let minds_walls =
            speed < tuning.speed && reference.speed >= INTENDED_STOP && !is_on_path(now, reference);
        let reach = match around.obstacles(CARS_WITHIN_M).next() {
            Some(_) => CARS_WITHIN_M,
            None if minds_walls => WALLS_WITHIN_M,
            None => return false,
        };
        let car = match in_the_way(around, reference, control, reach) {
            Some((run, None)) if minds_walls && run < WALLS_WITHIN_M => return true,
            Some((run, Some(car))) if !is_passed_closely(now, world, reference, car) => {
                let its_speed = car.velocity.dot(now.car.pose.forward()).max(0.0);
                let (free, braking) = (run - QUEUE_GAP, Roll::grip(around, control));
                reference.obey(SpeedLimit::braking_for(Limit::Traffic, free, its_speed, braking));
                Some(car)
            }
            _ => waited_for(around, reference),
        };
        let Some(car) = car else { return false };
        if speed > tuning.speed {
            return false;
        }
        let is_held = car.velocity.length() < INTENDED_STOP;
        self.queued_for = if is_held { queued_for + now.view.dt } else { 0.0 };
        if is_held && !is_queueing(now, world, car) {
            // Driving up to a wreck would only use up the room in which to get round it.
            reference.obey(SpeedLimit::steady(Limit::Traffic, 0.0));
        }
        is_held && self.is_its_turn(now, world, reference, car)
    }

    /// Waiting is not being stuck. A car looks for a way round only once the whole queue ahead is
    /// going nowhere, and after those before it in that queue have had their turns.
    fn is_its_turn(
        &self,
        now: &Situation,
        world: &World,
        reference: &Reference,
        blocker: &OtherCar,
    ) -> bool {
        let is_on_grid = now.view.time < START && now.track.gap(now.car.distance, 0.0) > 0.0;
        let mut patience = now.briefing.tuning.recovery.queue_patience;
        if !is_queueing(now, world, blocker) {
            patience = 0.0;
        } else if is_on_grid {
            patience = patience.min(GRID_PATIENCE);
        }
        let queue = world.queue();
        let earlier_turns = queue.waiting as f32 * TURN_S;
        let is_going_nowhere = queue.at_rest_for > patience + earlier_turns;
        // In the pits a car that is slow to park holds up the file, but gives up by itself.
        let has_waited_enough =
            self.queued_for > LONGEST_WAIT_S + earlier_turns && !reference.is_for_pits;
        is_going_nowhere || has_waited_enough
    }
}

/// Whether a car that stands could simply drive on: it faces down the road, and in its way is nothing
/// but perhaps a car that is moving off.
pub fn can_follow(
    around: &Surroundings,
    world: &World,
    reference: &Reference,
    control: &Control,
) -> bool {
    let now = around.now;
    let is_on_road = now.place.offset.abs() < now.track.segment(now.place).half_width();
    if !is_on_road || now.angle_to_road().abs() > QUEUEING || reference.is_for_pits {
        return false;
    }
    match in_the_way(around, reference, control, CARS_WITHIN_M) {
        Some((run, None)) => run > WALLS_WITHIN_M,
        Some((_, Some(car))) => {
            car.velocity.length() > INTENDED_STOP && is_queueing(now, world, car)
        }
        None => true,
    }
}

/// Whether ours and the car in its way both face down the road.
fn is_queueing(now: &Situation, world: &World, blocker: &OtherCar) -> bool {
    now.angle_to_road().abs() < QUEUEING
        && world.ahead().iter().any(|it| it.car.id == blocker.id && it.faces_down_the_road())
}

/// Whether a car is a wreck that the path leads past. If ours strays, the safety check stops it.
fn is_passed_closely(
    now: &Situation,
    world: &World,
    reference: &Reference,
    car: &OtherCar,
) -> bool {
    reference.is_threading && world.ahead().iter().any(|it| it.car.id == car.id && it.is_wreck(now))
}

/// The first half of the tutorial's rule.
pub fn is_candidate(now: &Situation) -> bool {
    let tuning = &now.briefing.tuning.recovery;
    now.angle_to_road().abs() > tuning.angle
        && now.car.velocity.x < tuning.speed
        && now.place.offset.abs() > tuning.offset
}

/// The second half: a nose that points inwards never needs reverse.
pub fn points_outwards(now: &Situation) -> bool {
    now.place.offset * now.angle_to_road() < 0.0
}

pub fn is_spinning(now: &Situation) -> bool {
    now.car.velocity.length() > CRAWL && now.car.velocity.to_angle().abs() > SPIN
}

fn is_on_path(now: &Situation, reference: &Reference) -> bool {
    const NEAR_M: f32 = 0.7;
    const NEAR_RAD: f32 = 0.2;
    reference.cross_track_error.abs() < NEAR_M
        && wrap_angle(reference.heading - now.car.pose.heading).abs() < NEAR_RAD
}

/// The car that the reference stands still for although it is not quite in the way.
fn waited_for<'a>(around: &Surroundings<'a>, reference: &Reference) -> Option<&'a OtherCar> {
    let ahead = |car: &OtherCar| around.now.track.gap(around.now.car.distance, car.distance);
    let cars = around
        .obstacles(CARS_WITHIN_M)
        .filter(|car| reference.speed < INTENDED_STOP && ahead(car) > 0.0);
    cars.min_by(|a, b| ahead(a).total_cmp(&ahead(b)))
}

/// How far the car gets towards its path before it meets something, and the car that this is, if
/// it is no wall.
fn in_the_way<'a>(
    around: &Surroundings<'a>,
    reference: &Reference,
    control: &Control,
    reach: f32,
) -> Option<(f32, Option<&'a OtherCar>)> {
    const MARGIN: f32 = 0.1;
    let (mut last, steer) = (around.axle, racing_steer(around, reference, control));
    let run = around.obstruction(around.axle, Direction::Forward, reach, MARGIN, |axle| {
        last = axle;
        steer(axle)
    })?;
    let (footprint, room) = (around.chassis.footprint(last), around.room(last));
    let is_nearest = |car: &&OtherCar| footprint.gap_to(&outline(car)) <= room;
    Some((run, around.obstacles(2.0 * reach).find(is_nearest)))
}

/// How the racing controller steers a slow car back to its path.
fn racing_steer<'a>(
    around: &Surroundings<'a>,
    reference: &Reference,
    control: &'a Control,
) -> impl Fn(Pose) -> f32 + use<'a> {
    let (now, bend) = (around.now, reference.point.curvature);
    let (path, error) =
        (Pose { heading: reference.heading, ..now.car.pose }, reference.cross_track_error);
    move |axle| {
        let local = path.to_local(axle.position);
        let lateral = error + local.y - 0.5 * bend * local.x * local.x;
        bend + control.correction(
            now,
            lateral,
            wrap_angle(axle.heading - path.heading - bend * local.x),
        )
    }
}
