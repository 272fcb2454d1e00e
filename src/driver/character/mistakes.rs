//! A person's mistakes: braking late and running wide, or being slow out of a corner. They are
//! driven under control, on road and grip that are known to be spare, and end if a car comes near.

use std::f32::consts::PI;

use fastrand::Rng;

use crate::car::GRAVITY;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::plan::{Plan, Route};
use crate::driver::world::World;
use crate::driver::{Reference, Situation};
use crate::geometry::{Side, lerp, ramp, wrap_angle};

/// The tuning counts the mistakes in this time. Under pressure there are this many times more.
const COUNTED_OVER_S: f32 = 600.0;
const UNDER_PRESSURE: f32 = 3.0;
/// What one costs in the mean, and for how long after the corner the car is still short of speed.
const COST_S: f32 = 0.25;
const TELLS_FOR_S: f64 = 5.0;
/// A corner lasts this long on either side of its slowest point, and is entered this much faster.
const HALF_CORNER_S: f32 = 2.2;
const LEAST_ENTRY: f32 = 1.1;
/// No mistake is made where a crest takes this share of the weight, or on a steeper bank.
const MOST_CREST: f32 = 0.25;
const MOST_BANK: f32 = 0.25;
/// It runs wide by this share of the room that there is, up to this far.
const ROOM_SHARE: f32 = 0.6;
const WIDEST_M: f32 = 2.5;
/// It comes in too fast by this share of the speed that it has in hand, up to this share of its own.
const SPARE_SPEED_SHARE: f32 = 0.5;
const MOST_OVERSPEED: f32 = 0.06;
/// Between these shares of the way through the corner it slows to this share of its usual speed.
const SCRUBBING: [f32; 2] = [0.25, 0.55];
const SCRUBBED_TO: f32 = 0.9;
/// It is back on the throttle at this share of the way.
const LATE_THROTTLE: f32 = 0.68;
/// It runs wide only with no car within this time ahead, or this many lengths behind.
const CLEAR_AHEAD_S: f32 = 1.0;
const CLEAR_BEHIND_LENGTHS: f32 = 1.3;

#[derive(Clone, Debug)]
pub struct Mistakes {
    corners: Vec<Corner>,
    per_second: f32,
    /// The chance of one in each corner.
    odds: f32,
    /// The corner that the car is in, and what goes wrong there.
    corner: Option<usize>,
    mistake: Option<Mistake>,
    costs_until: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    RunningWide,
    SlowExit,
}

#[derive(Clone, Copy, Debug)]
struct Corner {
    /// Its first and its slowest station, and how many it has.
    first: usize,
    apex: usize,
    stations: usize,
    /// How far a car may run wide in the middle of it, in metres to the left.
    run_off: f32,
}

impl Mistakes {
    /// `count` is that of the tuning.
    pub fn new(plan: &Plan, count: f32) -> Mistakes {
        let stations = 0..plan.route.line.stations.len();
        let corners: Vec<Corner> = stations.filter_map(|apex| Corner::round(plan, apex)).collect();
        let per_second = if corners.is_empty() { 0.0 } else { count / COUNTED_OVER_S };
        let odds = per_second * plan.route.lap_time() / corners.len().max(1) as f32;
        Mistakes { corners, per_second, odds, corner: None, mistake: None, costs_until: f64::MIN }
    }

    /// The share of its time that they cost a driver alone.
    pub fn usual_loss(&self) -> f32 {
        self.per_second * COST_S
    }

    pub fn is_costing(&self, time: f64) -> bool {
        time < self.costs_until
    }

    /// Decides, as the car enters a corner, whether that goes wrong.
    pub fn meet_corner(&mut self, now: &Situation, is_pressed: bool, chance: &mut Rng) {
        /// A corner that follows on another may have begun already.
        const JUST_ENTERED: f32 = 0.1;
        let progress = |index: usize| self.corners[index].progress(now);
        if self.corner.is_some_and(|index| progress(index) < 1.0) {
            return;
        }
        self.corner = (0..self.corners.len()).find(|&index| progress(index) < JUST_ENTERED);
        let odds = if is_pressed { UNDER_PRESSURE * self.odds } else { self.odds };
        self.mistake = (self.corner.is_some() && chance.f32() < odds)
            .then(|| if chance.bool() { Mistake::RunningWide } else { Mistake::SlowExit });
    }

    /// `is_free` if the reference is the racing line's.
    pub fn make(
        &mut self,
        now: &Situation,
        world: &World,
        is_free: bool,
        reference: &mut Reference,
    ) {
        let Some((corner, mistake)) = self.corner.map(|it| self.corners[it]).zip(self.mistake)
        else {
            return;
        };
        if reference.is_for_pits {
            return;
        }
        self.costs_until = now.view.time + TELLS_FOR_S;
        let (progress, is_alone) = (corner.progress(now), is_free && is_clear(now, world));
        if mistake == Mistake::RunningWide && is_alone {
            corner.run_wide(now, progress, reference);
        } else {
            // Traffic has the wheel from here on.
            self.mistake = Some(Mistake::SlowExit);
        }
        if (0.5..LATE_THROTTLE).contains(&progress) {
            let at_apex = now.route.profile.speed_limit[corner.apex];
            let speed = now.car.velocity.x.max(SCRUBBED_TO * at_apex).min(at_apex);
            reference.obey(SpeedLimit::steady(Limit::Pace, speed));
        }
    }
}

fn is_clear(now: &Situation, world: &World) -> bool {
    let behind = CLEAR_BEHIND_LENGTHS * now.spec.size.x;
    let ahead = behind + CLEAR_AHEAD_S * now.car.velocity.length();
    !world.neighbours().iter().any(|it| (-behind..ahead).contains(&it.gap))
}

impl Corner {
    /// None unless that station is the slowest of a corner that is braked for, on even ground.
    fn round(plan: &Plan, apex: usize) -> Option<Corner> {
        let route @ Route { line, profile } = &plan.route;
        let speed = |station: usize| profile.expected[station];
        if speed(apex) >= speed(line.previous(apex)) || speed(apex) > speed(line.next(apex)) {
            return None;
        }
        let reach = line.steps(apex, route.station_after(apex, HALF_CORNER_S));
        let count = line.stations.len();
        let (first, stations) = ((apex + count - reach) % count, 2 * reach);
        let stretch = || line.stretch(first, (apex + reach) % count);
        let is_even = |station: usize| {
            let point = &line.stations[station].point;
            -point.dip * speed(station).powi(2) < MOST_CREST * GRAVITY
                && point.bank.abs() < MOST_BANK
        };
        let is_corner = speed(first) > LEAST_ENTRY * speed(apex)
            && stretch().all(|it| speed(it) >= speed(apex) && is_even(it));
        let outside = Side::of(-line.stations[apex].point.curvature);
        let widest_at = |(step, station): (usize, usize)| {
            let edge = plan.corridor.gates[station].limits[outside as usize];
            let room = outside.sign() * (edge - line.stations[station].offset);
            // At its ends the swing is less than any driver strays by.
            const STRAYING_M: f32 = 0.1;
            (ROOM_SHARE * room).max(STRAYING_M)
                / swing(step as f32 / stations as f32).max(f32::EPSILON)
        };
        let widest = stretch().enumerate().map(widest_at).fold(WIDEST_M, f32::min);
        is_corner.then_some(Corner { first, apex, stations, run_off: outside.sign() * widest })
    }

    /// The share of it that lies behind the car; above 1 anywhere else on the lap.
    fn progress(&self, now: &Situation) -> f32 {
        let (line, car) = (&now.route.line, now.car);
        let mark = line.mark(car.distance);
        (line.steps(self.first, mark.index) as f32 + mark.share) / self.stations as f32
    }

    /// Swings the path out and back in. The car comes in too fast, and then has to slow more.
    fn run_wide(&self, now: &Situation, progress: f32, reference: &mut Reference) {
        // It has been slowed for being wide of the racing line, which is not its path now.
        let least_speed = reference.least_speed;
        *reference = Reference { least_speed, ..now.route.reference(now.car) };
        let per_metre = PI / (self.stations as f32 * now.route.line.spacing);
        let (sine, cosine) = (2.0 * PI * progress).sin_cos();
        reference.cross_track_error -= self.run_off * swing(progress);
        reference.heading = wrap_angle(reference.heading + self.run_off * per_metre * sine);
        reference.point.curvature += 2.0 * self.run_off * per_metre * per_metre * cosine;
        reference.feedforward = Default::default();

        let in_hand = now.envelope.effort.sqrt().recip() - 1.0;
        let overspeed = (SPARE_SPEED_SHARE * in_hand).min(MOST_OVERSPEED);
        let factor = lerp([1.0 + overspeed, SCRUBBED_TO], ramp(progress, SCRUBBING));
        if progress < SCRUBBING[1] {
            let station = now.route.line.mark(now.car.distance).index;
            let rehearsed_cap = now.route.profile.corrections[station].speed_cap;
            reference.speed = (factor * reference.speed).min(rehearsed_cap);
        }
        now.ease_if_wider_than_rehearsed(reference);
    }
}

/// The share of its width that a swing has at a share of its length.
fn swing(progress: f32) -> f32 {
    (PI * progress).sin().powi(2)
}
