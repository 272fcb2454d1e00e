//! The candidate set: terminal lanes, each with a gentle and a brisk change. A change of d metres
//! that takes a share b of the grip a, at speed v, is v·√(5.77·d / (b·a)) metres long.

use super::ego::Ego;
use super::frenet::FrenetState;
use super::horizon::Horizon;
use super::path::{Lane, PEAK_BEND, Path};

/// The lanes that are always on offer.
const LANES: [Lane; 11] = [
    Lane::right(1.0),
    Lane::left(1.0),
    Lane::right(0.35),
    Lane::left(0.35),
    Lane::across(0.5),
    Lane::right(0.65),
    Lane::left(0.65),
    Lane::across(0.25),
    Lane::across(0.75),
    Lane::right(0.15),
    Lane::left(0.15),
];
/// Changes to the present lane, by which it is refined over time.
const NUDGES: [Lane; 4] = [
    Lane { side: 0.0, pull: 0.1, shift: 0.0 },
    Lane { side: 0.0, pull: -0.1, shift: 0.0 },
    Lane { side: 0.08, pull: 0.0, shift: 0.0 },
    Lane { side: -0.08, pull: 0.0, shift: 0.0 },
];
/// The last of the road beyond the side lines, for a car that is being squeezed.
const REFUGES: [Lane; 4] = [
    Lane { shift: -0.7, ..Lane::right(1.0) },
    Lane { shift: 0.7, ..Lane::left(1.0) },
    Lane { shift: -1.5, ..Lane::right(1.0) },
    Lane { shift: 1.5, ..Lane::left(1.0) },
];
/// The shares of the car's grip that a gentle and a brisk change of lane take.
pub const GENTLE: f32 = 0.14;
pub const BRISK: f32 = 0.5;
/// How many options there are.
pub const COUNT: usize = 2 * (1 + LANES.len() + NUDGES.len());

/// The lane and the briskness of one option.
pub fn option(number: usize, present: Lane) -> (Lane, f32) {
    let (which, briskness) = ((number % COUNT) / 2, [GENTLE, BRISK][number % 2]);
    let (side, pull) = match which.checked_sub(1 + NUDGES.len()) {
        Some(fixed) => return (LANES[fixed], briskness),
        None if which == 0 => return (Lane::ROUTE, briskness),
        None => (present.side + NUDGES[which - 1].side, present.pull + NUDGES[which - 1].pull),
    };
    (Lane { side: side.clamp(0.0, 1.0), pull: pull.clamp(0.0, 1.0), shift: 0.0 }, briskness)
}

/// The refuges if the car is squeezed, and the way back from one that it is on.
pub fn refuges(present: Lane, is_squeezed: bool) -> impl Iterator<Item = (Lane, f32)> {
    let back = (present.shift != 0.0).then_some(Lane { shift: 0.0, ..present });
    back.into_iter()
        .chain(REFUGES.into_iter().filter(move |_| is_squeezed))
        .map(|lane| (lane, BRISK))
}

/// The path from `start` onto a lane, using about `briskness` of the car's grip for the change.
pub(super) fn change(
    ego: &Ego,
    horizon: &Horizon,
    start: &FrenetState,
    lane: Lane,
    briskness: f32,
) -> Path {
    /// A change takes at least this many seconds and metres, however small it is.
    const LEAST_DURATION: f32 = 0.7;
    const LEAST_LENGTH: f32 = 7.0;
    /// The distance to the lane is judged this many seconds on, since both may be crossing the road.
    const LEAD: f32 = 0.5;
    /// A slow car is about to be faster, by this many m/s in a gentle change and less in a brisk one.
    const GATHERING: f32 = 16.0;
    let (section, ahead) = (horizon.here(), LEAD * ego.speed);
    let on_lane = lane.state(section);
    let apart = start.lateral - on_lane.lateral - lane.shift;
    let apart = apart.abs().max((apart + (start.slope - on_lane.slope) * ahead).abs());
    let speed = ego.speed.max(GATHERING * GENTLE / briskness);
    let curvature = (briskness * ego.braking / (speed * speed)).min(ego.sharpest_change);
    let length =
        (PEAK_BEND * apart / curvature).sqrt().max(LEAST_DURATION * speed).max(LEAST_LENGTH);
    Path::new(start, section, ego.along, lane, length.min(ego.reach))
}
