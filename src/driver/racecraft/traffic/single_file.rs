//! Single file through a place where wrecks leave room for only one car. Cars that drive up abreast would
//! all have to back up for the gap, and those furthest from it would never get a turn. So each follows
//! the cars ahead in whatever lane, and has the road to itself when it comes to line up with the gap.

use super::horizon::Ego;
use super::path::Knot;
use super::planner::Planner;
use crate::driver::Situation;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::world::{Narrows, Neighbour, World};

/// It joins the file this far before it has to brake for that.
const APPROACH_M: f32 = 100.0;
/// In it ours keeps this far behind the car ahead, and this time more.
const LEAST_GAP_M: f32 = 3.0;
const HEADWAY_S: f32 = 0.5;
/// It closes up with this share of its braking, so that it can steer meanwhile.
const BRAKING_SHARE: f32 = 0.4;
/// A car that is further beyond the road's edge has no place in the file.
const BESIDE_THE_ROAD_M: f32 = 8.0;
/// It begins to line up within this distance of the wrecks, and is straight for this far on either side.
const LINING_UP_M: f32 = 45.0;
const STRAIGHT_M: f32 = 10.0;
/// It crosses the road no more steeply.
const STEEPEST_SLOPE: f32 = 0.5;
/// Its speed past the wrecks.
const THREADING_M_S: f32 = 10.0;
/// The knots of its path are this far apart, so that the path ends a little beyond the straight.
const SPAN_M: f32 = 3.5;
/// It is shaped for this speed, which makes it change lane early and gently.
const SHAPING_M_S: f32 = 20.0;
/// It stops this far short of a car that is trying to get going, and for this long at the most.
const LETTING_IN_M: f32 = 20.0;
const LONGEST_WAIT_S: f32 = 15.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct SingleFile {
    stage: Stage,
    /// The seconds that the file has waited for a car to get going.
    waited: f32,
}

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    /// There is no file, or ours has come up to the wrecks alone, and finds its way as past any other car.
    #[default]
    Outside,
    Joined,
    /// Its path is pinned to the lane.
    LinedUp(Narrows),
}

impl SingleFile {
    /// Joins, lines up and leaves when each is due, and gives the speed for the file.
    pub fn advance(
        &mut self,
        ego: &Ego,
        world: &World,
        planner: &mut Planner,
    ) -> Option<SpeedLimit> {
        let braking = BRAKING_SHARE * ego.braking;
        let approach = APPROACH_M + ego.speed * ego.speed / (2.0 * braking);
        let is_near = |it: &Narrows| it.gap < file_length(ego, world, *it) + approach;
        let Some(narrows) = Narrows::ahead(ego.now, world).filter(is_near) else {
            self.leave(planner);
            return None;
        };
        let following = following(ego, world, narrows);
        self.stage = match self.stage {
            Stage::Outside if following.is_none() => return None,
            // Slowing from racing speed for a car that is about to drive on invites a hit from behind.
            Stage::Outside if !narrows.is_settled && ego.speed > THREADING_M_S => return None,
            Stage::LinedUp(before)
                if narrows.is_settled && narrows.gap < before.gap + STRAIGHT_M =>
            {
                Stage::LinedUp(narrows)
            }
            _ => {
                planner.is_pinned = false;
                line_up(ego, world, narrows, planner)
            }
        };
        let distance = narrows.gap - STRAIGHT_M;
        let threading = SpeedLimit::braking_for(Limit::Hazard, distance, THREADING_M_S, braking);
        let others = [following, self.letting_in(ego, narrows)];
        Some(others.into_iter().flatten().fold(threading, SpeedLimit::least))
    }

    pub fn is_lined_up(self) -> bool {
        matches!(self.stage, Stage::LinedUp(_))
    }

    /// Whether a car has to be planned round, as no wreck has that the lane leads past.
    pub fn is_traffic(self, other: &Neighbour) -> bool {
        !matches!(self.stage, Stage::LinedUp(narrows) if narrows.is_made_by(other))
    }

    /// The planner has dropped its path.
    pub fn forget_path(&mut self) {
        if self.is_lined_up() {
            self.stage = Stage::Joined;
        }
    }

    pub fn leave(&mut self, planner: &mut Planner) {
        if std::mem::take(self).is_lined_up() {
            planner.is_pinned = false;
        }
    }

    /// A file leaves no gap in which a car that has spun could turn round, so it stops for one.
    fn letting_in(&mut self, ego: &Ego, narrows: Narrows) -> Option<SpeedLimit> {
        if narrows.is_settled {
            return None;
        }
        self.waited += ego.now.view.dt;
        let (distance, braking) = (narrows.gap - LETTING_IN_M, BRAKING_SHARE * ego.braking);
        // A car that is nearly there clears the road sooner by going on.
        let room = narrows.gap - STRAIGHT_M;
        let can_stop = ego.speed * ego.speed < 2.0 * braking * room;
        let limit = SpeedLimit::braking_for(Limit::Hazard, distance, 0.0, braking);
        (can_stop && self.waited < LONGEST_WAIT_S).then_some(limit)
    }
}

/// The cars in the file ahead of ours, the nearest first. Recovery sees to one that then goes nowhere.
fn members<'a>(
    now: &'a Situation,
    world: &'a World,
    narrows: Narrows,
) -> impl Iterator<Item = &'a Neighbour> {
    let is_member = move |other: &&Neighbour| {
        let half_width = now.track.segment(now.track.place(other.car.distance, 0.0)).half_width();
        let beyond_edge = other.car.offset.abs() - half_width;
        let is_parked =
            beyond_edge > 0.0 && other.at_rest_for > now.briefing.tuning.recovery.queue_patience;
        beyond_edge < BESIDE_THE_ROAD_M && !is_parked && !narrows.is_made_by(other)
    };
    world.ahead().iter().take_while(move |it| it.gap < narrows.gap + STRAIGHT_M).filter(is_member)
}

/// In metres, once it has closed up and is rolling.
fn file_length(ego: &Ego, world: &World, narrows: Narrows) -> f32 {
    let spacing = ego.now.spec.size.x + LEAST_GAP_M + HEADWAY_S * THREADING_M_S;
    members(ego.now, world, narrows).count() as f32 * spacing
}

/// The speed that leaves room for all cars between ours and each member. None if ours is the first.
fn following(ego: &Ego, world: &World, narrows: Narrows) -> Option<SpeedLimit> {
    let mut taken = 0.0;
    let behind = |other: &Neighbour| {
        let its_speed = other.velocity.x.max(0.0);
        taken += other.car.size.x + LEAST_GAP_M;
        let free = other.gap - taken - HEADWAY_S * its_speed;
        SpeedLimit::in_file(Limit::Traffic, free, its_speed, BRAKING_SHARE * ego.braking)
    };
    members(ego.now, world, narrows).map(behind).reduce(SpeedLimit::least)
}

/// Pins the path to the lane once that is near, if there is road enough to get there and no car alongside.
fn line_up(ego: &Ego, world: &World, narrows: Narrows, planner: &mut Planner) -> Stage {
    let (now, line, length) = (ego.now, &ego.way.route.line, ego.now.spec.size.x);
    let Some(lane) = narrows.lane else { return Stage::Joined };
    let crossing = (lane - now.place.offset).abs() / STEEPEST_SLOPE;
    let is_alongside = |it: &Neighbour| it.gap.abs() < length && !it.is_wreck(now);
    let is_due = narrows.is_settled && narrows.gap < LINING_UP_M && crossing < narrows.gap - length;
    if !is_due || world.neighbours().iter().any(is_alongside) {
        return Stage::Joined;
    }
    let straight = (narrows.gap - STRAIGHT_M).max(crossing)..narrows.gap + STRAIGHT_M;
    let knot = |index: usize| {
        let mark = line.advance(ego.mark, index as f32 * SPAN_M);
        let distance = (mark.index as f32 + mark.share) * line.spacing;
        let in_lane = now.track.pose(now.track.place(distance, lane));
        let (_, lateral) = line.nearest(in_lane.position, distance);
        let [right, left] = ego.way.frenet.room(mark);
        let is_straight = straight.contains(&now.track.gap(now.car.distance, distance));
        let bounds =
            if is_straight { [lateral; 2] } else { [right.min(lateral), left.max(lateral)] };
        Knot { bounds, speed: SHAPING_M_S, curvature: 0.0, stiffness: 1.0 }
    };
    planner.pin_through(ego, SPAN_M, &std::array::from_fn(knot));
    Stage::LinedUp(narrows)
}
