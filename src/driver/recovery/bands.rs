//! The bands of road that passing cars sweep, and the one that ours takes up.

use super::Surroundings;
use super::lane::is_behind_pit_wall;
use super::surroundings::SLOW;
use crate::driver::Situation;
use crate::driver::world::{Neighbour, World};
use crate::geometry::Pose;

/// The room that traffic is given.
const BERTH_M: f32 = 0.8;
/// Its forecasts are looked at in steps of this time.
const STEP_S: f32 = 0.4;

/// A band along the road: its least and greatest offset.
pub type Band = [f32; 2];

pub fn overlap(a: Band, b: Band) -> bool {
    a[0] < b[1] && b[0] < a[1]
}

/// The cars that will pass within `seconds`, each with its band.
pub fn traffic<'a>(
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

pub fn band_of(around: &Surroundings, axle: Pose) -> Band {
    let (now, footprint) = (around.now, around.chassis.footprint(axle));
    let place = now.track.locate(footprint.centre, now.place.segment);
    let reach = footprint.reach(glam::Vec2::from_angle(now.track.heading(place)).perp());
    [place.offset - reach, place.offset + reach]
}
