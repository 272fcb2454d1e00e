//! Gap acceptance: a move waits while it would enter the band of road that another car sweeps within
//! gap / (1 + waited / 10 s). Once it has waited for long, it edges in.

use super::Surroundings;
use super::bands::{band_of, overlap, traffic};
use super::chassis::Direction;
use super::leg::Roll;
use super::surroundings::SLOW;
use crate::driver::world::{Neighbour, World};
use crate::driver::{Control, Situation};

/// A car that points this near the road's direction goes with the traffic.
const WITH_THE_FLOW: f32 = 0.5;
/// It waits this much longer than it must: a neighbour that stands may only be changing gear.
const LINGERING_S: f32 = 0.8;
/// After this long a wait, in seconds, it takes a gap of half the length, and begins to edge in.
const IMPATIENCE: f32 = 10.0;
/// The speeds of a car that is making its way among others.
const MANOEUVRING_M_S: std::ops::Range<f32> = 0.5..12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Permit {
    Go,
    /// At no more than this speed.
    Edge(f32),
    Wait,
}

/// Holds a manoeuvre up for other cars.
#[derive(Clone, Copy, Debug, Default)]
pub struct GiveWay {
    waited: f32,
    lingers_for: f32,
}

impl GiveWay {
    pub fn permit(
        &mut self,
        around: &Surroundings,
        world: &World,
        roll: &Roll,
        control: &Control,
    ) -> Permit {
        let dt = around.now.view.dt;
        let braking = around.chassis.grip * control.tyres().friction;
        let goes_first = |other: &Neighbour| {
            roll.direction == Direction::Reverse || !is_next_in_line(other, braking)
        };
        let is_out_of_turn =
            self.waited < 2.0 * IMPATIENCE && has_moving_neighbour(around, world, goes_first);
        let has_cause =
            is_out_of_turn || meets_traffic(around, world, goes_first, roll, control, self.waited);
        self.lingers_for = if has_cause { LINGERING_S } else { self.lingers_for - dt };
        self.waited += if has_cause { dt } else { 0.0 };
        if self.lingers_for <= 0.0 {
            return Permit::Go;
        }
        let is_starved = self.waited > IMPATIENCE && !is_out_of_turn;
        if !is_starved || around.now.pit_lane().is_some() {
            return Permit::Wait;
        }
        edging_speed(around, world, roll).map_or(Permit::Wait, Permit::Edge)
    }

    /// Whether the way has come clear, so that the wait is about to end.
    pub fn is_ending(&self) -> bool {
        self.lingers_for < LINGERING_S
    }
}

/// Of two cars that manoeuvre side by side, the one further down the road goes first. So does one
/// that is too fast to be planned round.
fn has_moving_neighbour(
    around: &Surroundings,
    world: &World,
    goes_first: impl Fn(&Neighbour) -> bool,
) -> bool {
    const NEAR_M: f32 = 14.0;
    /// A car that has this share of its speed down the road is leaving.
    const LEAVING_SHARE: f32 = 0.9;
    let position = around.now.car.pose.position;
    world.neighbours().iter().filter(|it| goes_first(it)).any(|other| {
        let is_near =
            other.gap.abs() < 2.0 * NEAR_M && other.car.pose.position.distance(position) < NEAR_M;
        let (speed, is_ahead) = (other.speed(), other.gap > 0.0);
        let is_leaving = is_ahead && other.velocity.x > SLOW.max(LEAVING_SHARE * speed);
        is_near && MANOEUVRING_M_S.contains(&speed) && (is_ahead || speed > SLOW) && !is_leaving
    })
}

/// A slow car that comes up behind has to wait for ours, if it can. Were it let go first, each car
/// that moves up in a queue would stop the one at the head.
fn is_next_in_line(other: &Neighbour, braking: f32) -> bool {
    let (speed, free) = (other.speed(), -other.gap - other.car.size.x);
    let can_stop = speed * speed < 2.0 * braking * free;
    other.faces_down_the_road() && speed < MANOEUVRING_M_S.end && can_stop
}

/// A stream of cars may never leave a gap. But each of them can go round, or stop for, a car that
/// crosses the road at a walking pace, so ours may do that while no car is about to pass close by.
fn edging_speed(around: &Surroundings, world: &World, roll: &Roll) -> Option<f32> {
    const WALKING_M_S: f32 = 1.0;
    const ALONG_THE_ROAD_M_S: f32 = 8.0;
    /// A car that is further off than these times has seen ours move, and can answer.
    const AHEAD_S: [f32; 7] = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2];
    const CLOSE_M: f32 = 0.5;
    let now = around.now;
    let speed = if is_with_the_flow(now, roll) {
        (WALKING_M_S / now.angle_to_road().sin().abs()).min(ALONG_THE_ROAD_M_S)
    } else {
        WALKING_M_S
    };
    let is_clear_after = |seconds: f32| {
        let run = roll.direction.sign() * speed * seconds;
        let axle = around.axle.advanced(run, around.chassis.steerable(roll.curvature));
        let footprint = around.chassis.footprint(axle);
        let mut moving = world.neighbours().iter().filter(|it| it.speed() > SLOW);
        moving.all(|it| footprint.gap_to(&it.body_after(seconds)) > CLOSE_M)
    };
    AHEAD_S.into_iter().all(is_clear_after).then_some(speed)
}

fn is_with_the_flow(now: &Situation, roll: &Roll) -> bool {
    roll.direction == Direction::Forward && now.angle_to_road().abs() < WITH_THE_FLOW
}

/// Whether a manoeuvre would take the car into or across the way of traffic.
fn meets_traffic(
    around: &Surroundings,
    world: &World,
    goes_first: impl Fn(&Neighbour) -> bool,
    roll: &Roll,
    control: &Control,
    waited: f32,
) -> bool {
    /// It looks this many metres beyond where it could stop.
    const BEYOND: f32 = 4.0;
    let now = around.now;
    let seconds = now.briefing.tuning.recovery.traffic_gap / (1.0 + waited / IMPATIENCE);
    let reach = roll.direction.sign() * (Roll::horizon(around, control) + BEYOND).min(roll.stop_in);
    let mut coming = traffic(now, world, seconds).filter(|(it, _)| goes_first(it));
    coming.any(|(_, band)| {
        let is_in = |share: f32| {
            let axle =
                around.axle.advanced(share * reach, around.chassis.steerable(roll.curvature));
            overlap(band, band_of(around, axle))
        };
        // A car that is in the way already does best to speed up, if it faces down the road.
        (is_in(0.5) || is_in(1.0)) && !(is_with_the_flow(now, roll) && is_in(0.0))
    })
}
