//! Getting back among the others, by gap acceptance: the car waits while a move would enter the band
//! of road that another car sweeps within gap / (1 + waited / 10 s), or edges in once it has waited
//! for long. Then it leads back to the path.

use super::Surroundings;
use super::chassis::Direction;
use super::detect::CRAWL;
use super::lane::{Lane, WALL_PROBE_SPACING, is_behind_pit_wall, is_below_bank};
use super::leg::{PIT_LIMIT_SHARE, Roll};
use super::surroundings::SLOW;
use crate::driver::envelope::STEEP_BANK;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::world::{Neighbour, World};
use crate::driver::{Control, Reference, Situation};
use crate::geometry::{Pose, Side, wrap_angle};
use crate::track::Place;

/// A car this far from its path, in metres, has to find its way back.
const FAR_FROM_PATH: f32 = 2.5;
/// The room that traffic is given.
const BERTH_M: f32 = 0.8;
/// Its forecasts are looked at in steps of this time.
const STEP_S: f32 = 0.4;
/// A car that points this near the road's direction goes with the traffic.
const WITH_THE_FLOW: f32 = 0.5;
/// The share of its grip with which it follows the road off its path.
const CORNERING_SHARE: f32 = 0.8;
/// It waits this much longer than it must: a neighbour that stands may only be changing gear.
const LINGERING_S: f32 = 0.8;
/// After this long a wait, in seconds, it takes a gap of half the length, and begins to edge in.
const IMPATIENCE: f32 = 10.0;

/// The speeds of a car that is making its way among others.
const MANOEUVRING_M_S: std::ops::Range<f32> = 0.5..12.0;

/// A band along the road: its least and greatest offset.
type Band = [f32; 2];

fn overlap(a: Band, b: Band) -> bool {
    a[0] < b[1] && b[0] < a[1]
}

/// The cars that will pass within `seconds`, each with its band.
fn traffic<'a>(
    now: &'a Situation,
    world: &'a World,
    seconds: f32,
) -> impl Iterator<Item = (&'a Neighbour, Band)> {
    let is_walled_in = is_behind_pit_wall(now.track, now.place);
    let is_on_our_side = move |other: &&Neighbour| {
        let place = now.track.place(other.car.distance, other.car.offset);
        is_behind_pit_wall(now.track, place) == is_walled_in
    };
    let coming = world.neighbours().iter().filter(|it| it.speed() > SLOW && it.gap < it.car.size.x);
    coming
        .filter(is_on_our_side)
        .filter_map(move |other| Some((other, band_in_passing(now, world, other, seconds)?)))
}

/// The band that a car may sweep as it passes ours; none if it does not get here within `seconds`.
fn band_in_passing(
    now: &Situation,
    world: &World,
    other: &Neighbour,
    seconds: f32,
) -> Option<Band> {
    /// No car gains more speed within a forecast, so one that needs more is not looked at.
    const MOST_GAIN_M_S: f32 = 20.0;
    let own_speed = (now.car.velocity.x * now.angle_to_road().cos()).max(0.0);
    let behind = -other.gap - other.car.size.x;
    if behind > (other.speed() + MOST_GAIN_M_S - own_speed) * seconds {
        return None;
    }
    let steps = (seconds / STEP_S) as usize + 1;
    let mut forecast = world.forecast(now, other, &now.route.line, STEP_S).take(steps).enumerate();
    let (_, passing) = forecast
        .find(|(step, it)| it.ahead + BERTH_M > behind + own_speed * STEP_S * *step as f32)?;
    let half_width = 0.5 * other.car.size.y + BERTH_M;
    let [right, left] = passing.extents.map(|extent| extent.max(passing.doubt) + half_width);
    // It may as well hold the line that it is on.
    let offset = other.car.offset;
    Some([
        (passing.offset - right).min(offset - half_width),
        (passing.offset + left).max(offset + half_width),
    ])
}

fn band_of(around: &Surroundings, axle: Pose) -> Band {
    let (now, footprint) = (around.now, around.chassis.footprint(axle));
    let place = now.track.locate(footprint.centre, now.place.segment);
    let reach = footprint.reach(glam::Vec2::from_angle(now.track.heading(place)).perp());
    [place.offset - reach, place.offset + reach]
}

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

/// Bends the reference of a car that is far from its path: along a pit wall that is between them, below
/// a bank that is too steep, beside traffic that is coming, and no faster than poor ground bears. Returns whether it did.
pub fn lead_back(
    around: &Surroundings,
    world: &World,
    reference: &mut Reference,
    control: &Control,
) -> bool {
    let (now, track) = (around.now, around.now.track);
    let is_off_road = now.place.offset.abs() > track.segment(now.place).half_width();
    let below_bank = is_below_bank(now, reference).then(|| {
        let [right, left] = Lane::Verge(Side::of(now.place.offset)).bounds(track, now.place);
        right.midpoint(left)
    });
    if below_bank.is_none() && !is_off_road && move_off_down_bank(now, reference, control) {
        return true;
    }
    if reference.cross_track_error.abs() < FAR_FROM_PATH && below_bank.is_none() {
        return false;
    }
    reference.point.bank = control.tyres().bank;
    let poorness = (control.tyres().friction / reference.point.friction).min(1.0);
    let is_poor = is_off_road && poorness < 0.9;
    if is_poor {
        let speed = (reference.speed * poorness.sqrt()).max(CRAWL);
        reference.obey(SpeedLimit::steady(Limit::Recovery, speed));
    }
    let Some(offset) = along_pit_wall(around, reference)
        .or(below_bank)
        .or_else(|| beside_traffic(around, world, reference))
    else {
        return is_poor;
    };
    let curvature = track.segment(now.place).curvature;
    reference.cross_track_error = now.place.offset - offset;
    reference.heading = track.heading(now.place);
    reference.point.curvature = curvature / (1.0 - curvature * now.place.offset).max(0.2);
    reference.point.tightening = 0.0;
    let grip = around.chassis.grip * control.tyres().friction;
    let speed = (CORNERING_SHARE * grip / reference.point.curvature.abs()).sqrt();
    reference.obey(SpeedLimit::steady(Limit::Recovery, speed));
    true
}

/// A slow car creeps sideways down a steep bank. If it steered against that, its nose would swing up
/// and it would roll back. So it heads a little down the slope until it rolls. Returns whether it does.
fn move_off_down_bank(now: &Situation, reference: &mut Reference, control: &Control) -> bool {
    /// Up to this speed, it aims this far down.
    const ROLLING_M_S: f32 = 3.0;
    const DOWN_M: f32 = 2.5;
    let bank = control.tyres().bank;
    let is_due = bank.abs() > STEEP_BANK && now.car.velocity.x < ROLLING_M_S;
    if is_due {
        reference.cross_track_error = DOWN_M * bank.signum();
        reference.heading = now.track.heading(now.place);
    }
    is_due
}

/// The offset to hold while a pit wall stands, or is about to, between the car and its path.
fn along_pit_wall(around: &Surroundings, reference: &mut Reference) -> Option<f32> {
    /// Crossing a wall's line takes this many metres of road, and this many more per metre across.
    const CROSSING_LENGTH: f32 = 6.0;
    const CROSSING_PER_METRE: f32 = 3.0;
    /// The car keeps this far inside a lane's bounds, in metres, and looks this far ahead, in seconds.
    const INSET: f32 = 1.0;
    const PREVIEW: f32 = 1.0;
    let (now, track, offset) = (around.now, around.now.track, around.now.place.offset);
    let ahead = |metres: f32, offset: f32| track.place(now.car.distance + metres, offset);
    let across = (offset.abs() - track.segment(now.place).half_width()).abs();
    let probes = ((CROSSING_LENGTH + CROSSING_PER_METRE * across) / WALL_PROBE_SPACING) as i32;
    let parts = |place: &Place| {
        is_behind_pit_wall(track, *place)
            != is_behind_pit_wall(
                track,
                Place { offset: offset - reference.cross_track_error, ..*place },
            )
    };
    let place =
        (-1..probes).map(|probe| ahead(probe as f32 * WALL_PROBE_SPACING, offset)).find(parts)?;
    if !is_behind_pit_wall(track, place) {
        let [right, left] = Lane::Road.bounds(track, place);
        return Some((offset - reference.cross_track_error).min(left - INSET).max(right + INSET));
    }
    let side = Side::of(offset);
    if let Some(pits) = track.pits().filter(|_| track.is_by_pit_lane(place, side)) {
        reference.obey(SpeedLimit::steady(Limit::Pit, PIT_LIMIT_SHARE * pits.speed_limit));
    }
    // The boxes are by the barrier, so the way is free beside the wall.
    let [right, left] = Lane::Verge(side).bounds(track, place);
    let beside_wall = right.abs().min(left.abs()) + INSET.min(0.5 * (left - right));
    let later = ahead(PREVIEW * now.car.velocity.x, 0.0);
    let by_barrier = track.to_barrier(later, side) - around.chassis.half_size.y - 0.5 * INSET;
    Some(side.sign() * beside_wall.min(by_barrier.max(right.abs().min(left.abs()))))
}

/// The offset to hold while traffic is about to pass between the car and its path.
fn beside_traffic(around: &Surroundings, world: &World, reference: &Reference) -> Option<f32> {
    /// Only a car that is this much slower than its reference is not racing the others.
    const REJOINING: f32 = 0.6;
    let (now, half_width) = (around.now, around.chassis.half_size.y);
    if now.car.velocity.x > REJOINING * reference.speed
        || wrap_angle(now.angle_to_road()).abs() > 1.0
    {
        return None;
    }
    let (offset, path) = (now.place.offset, now.place.offset - reference.cross_track_error);
    let way = [offset.min(path) - half_width, offset.max(path) + half_width];
    let edges = traffic(now, world, now.briefing.tuning.recovery.traffic_gap)
        .map(|(_, band)| band)
        .filter(|&band| overlap(band, way));
    let stop_at = |band: Band| {
        if offset > path {
            (band[1] + half_width).min(offset)
        } else {
            (band[0] - half_width).max(offset)
        }
    };
    edges.map(stop_at).min_by(|a, b| (a - offset).abs().total_cmp(&(b - offset).abs()))
}
