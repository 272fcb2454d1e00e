//! Leading a car that is far from its path back to it.

use super::Surroundings;
use super::bands::{Band, overlap, traffic};
use super::detect::CRAWL;
use super::lane::{Lane, WALL_PROBE_SPACING, is_behind_pit_wall, is_below_bank};
use super::leg::PIT_LIMIT_SHARE;
use crate::driver::envelope::STEEP_BANK;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::world::World;
use crate::driver::{Control, Reference, Situation};
use crate::geometry::{Side, wrap_angle};
use crate::track::Place;

/// A car this far from its path, in metres, has to find its way back.
const FAR_FROM_PATH: f32 = 2.5;
/// The share of its grip with which it follows the road off its path.
const CORNERING_SHARE: f32 = 0.8;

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
