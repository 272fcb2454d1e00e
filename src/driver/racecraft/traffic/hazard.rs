//! The yellow flag: slowing for trouble ahead, even where the path is clear of it. Nobody knows where
//! a car that is out of control will go, nor one in a jam, so ours arrives at a speed at which it
//! can still answer.

use super::horizon::Ego;
use super::nearby::Forecast;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::world::{Neighbour, STANDING_M_S, World};
use crate::geometry::ramp;

/// It passes trouble no faster than it can shed the difference in speed within this time: for a car
/// that is out of control, and for a jam, where some car is sure to pull out.
const PAST_A_SPIN_S: f32 = 1.2;
const PAST_A_JAM_S: f32 = 0.6;
/// The share of its braking with which it slows, so that it can steer meanwhile.
const BRAKING_SHARE: f32 = 0.55;
/// A car is a hazard from this share of being out of control on.
const OUT_OF_CONTROL: f32 = 0.5;
/// A car that is further beyond the road, and not coming back, is none.
const CLEAR_OF_THE_ROAD_M: f32 = 3.0;
/// This many cars on the road within this distance, below this share of the usual speed, are a jam.
const JAM_CARS: usize = 3;
const JAM_M: f32 = 25.0;
const JAM_SPEED_SHARE: f32 = 0.5;
/// The grid is no jam, and nor are cars that gain speed faster than this.
const LAUNCH_S: f64 = 0.5;
const GETTING_AWAY_M_S2: f32 = 2.0;

/// The least limit for the trouble ahead, if there is any.
pub fn limit(ego: &Ego, world: &World) -> Option<SpeedLimit> {
    if ego.now.view.time < LAUNCH_S {
        return None;
    }
    let braking = BRAKING_SHARE * ego.braking;
    let length = ego.now.spec.size.x;
    let in_reach = ego.speed * ego.speed / braking + JAM_M;
    let cars = world.ahead();
    let limit_at = |(index, car): (usize, &Neighbour)| {
        let answer_s = if is_jam(ego, &cars[index..]) {
            PAST_A_JAM_S
        } else if car.gap > length && is_out_of_control(ego, car) {
            PAST_A_SPIN_S
        } else {
            return None;
        };
        let passing_speed = car.velocity.x.max(0.0) + answer_s * ego.braking;
        Some(SpeedLimit::braking_for(Limit::Hazard, car.gap - 2.0 * length, passing_speed, braking))
    };
    let near = cars.iter().take_while(|car| car.gap < in_reach);
    near.enumerate().filter_map(limit_at).reduce(SpeedLimit::least)
}

/// A car that stands on the road or comes the wrong way is passed with grip in hand, since at the
/// limit ours could neither tighten its turn nor brake. `on_path` is the speed that its path allows.
pub fn grip_in_hand(ego: &Ego, other: &Forecast, on_path: SpeedLimit) -> Option<SpeedLimit> {
    /// The speed falls by this share: from the first of these times before the two meet, to the second.
    const SPARED_SHARE: f32 = 0.12;
    const NOTICE_S: [f32; 2] = [3.5, 2.0];
    let seen = other.present();
    let is_obstacle = other.is_ahead() && seen.speed < STANDING_M_S;
    if !is_obstacle || on_path.name == Limit::Pit {
        return None;
    }
    let until_meeting = seen.ahead / (ego.speed - seen.speed).max(f32::EPSILON);
    let share = 1.0 - SPARED_SHARE * ramp(until_meeting, NOTICE_S);
    (share < 1.0).then(|| on_path.scaled(Limit::Hazard, share))
}

fn is_out_of_control(ego: &Ego, neighbour: &Neighbour) -> bool {
    // A car that has just come to rest across the road is about to set off in any direction.
    let has_spun = neighbour.speed() < STANDING_M_S && neighbour.may_reverse(ego.now);
    if neighbour.excursion.share < OUT_OF_CONTROL && !has_spun {
        return false;
    }
    let widest = half_width(ego, neighbour) + CLEAR_OF_THE_ROAD_M;
    let [right, left] = neighbour.excursion.reach(PAST_A_SPIN_S);
    neighbour.car.offset + right < widest && neighbour.car.offset + left > -widest
}

/// Whether the first of some cars is the tail of a jam.
fn is_jam(ego: &Ego, cars: &[Neighbour]) -> bool {
    let route = ego.now.route;
    let is_slow = |neighbour: &&Neighbour| {
        let usual = route.profile.expected[route.line.mark(neighbour.car.distance).index];
        neighbour.velocity.x < JAM_SPEED_SHARE * usual
            && neighbour.acceleration.x < GETTING_AWAY_M_S2
            && neighbour.car.offset.abs() < half_width(ego, neighbour)
    };
    let near = cars.iter().take_while(|car| car.gap < cars[0].gap + JAM_M);
    is_slow(&&cars[0]) && near.filter(is_slow).count() >= JAM_CARS
}

fn half_width(ego: &Ego, neighbour: &Neighbour) -> f32 {
    let track = ego.now.track;
    track.segment(track.place(neighbour.car.distance, 0.0)).half_width()
}
