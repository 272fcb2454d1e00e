//! The paths that are tried against the one that the car is on.

use super::course::Bearing;
use super::ego::Frame;
use super::horizon::Outlook;
use super::path::{Lane, PEAK_BEND, Path};

/// Side and pull of the lanes that are always on offer.
const LANES: [(f32, f32); 11] = [
    (0.0, 1.0),
    (1.0, 1.0),
    (0.0, 0.35),
    (1.0, 0.35),
    (0.5, 1.0),
    (0.0, 0.65),
    (1.0, 0.65),
    (0.25, 1.0),
    (0.75, 1.0),
    (0.0, 0.15),
    (1.0, 0.15),
];
/// Changes to the side and pull of the present lane, by which it is refined over time.
const NUDGES: [(f32, f32); 4] = [(0.0, 0.1), (0.0, -0.1), (0.08, 0.0), (-0.08, 0.0)];
/// The shares of the car's grip that a gentle and a brisk change of lane take.
pub const GENTLE: f32 = 0.14;
pub const BRISK: f32 = 0.5;
/// How many options there are.
pub const COUNT: usize = 2 * (1 + LANES.len() + NUDGES.len());

/// The lane and the briskness of one option.
pub fn option(number: usize, present: Lane) -> (Lane, f32) {
    let (which, briskness) = ((number % COUNT) / 2, [GENTLE, BRISK][number % 2]);
    let (side, pull) = match which.checked_sub(1 + NUDGES.len()) {
        Some(fixed) => LANES[fixed],
        None if which == 0 => return (Lane::ROUTE, briskness),
        None => (present.side + NUDGES[which - 1].0, present.pull + NUDGES[which - 1].1),
    };
    (Lane { side: side.clamp(0.0, 1.0), pull: pull.clamp(0.0, 1.0), shift: 0.0 }, briskness)
}

/// The path from `start` onto a lane, using about `briskness` of the car's grip for the change.
pub(super) fn change(
    frame: &Frame,
    outlook: &Outlook,
    start: &Bearing,
    lane: Lane,
    briskness: f32,
) -> Path {
    /// A change takes at least this many seconds and metres, however small it is.
    const SHORTEST: (f32, f32) = (0.7, 7.0);
    /// The distance to the lane is judged this many seconds on, since both may be crossing the road.
    const LEAD: f32 = 0.5;
    /// A slow car is about to be faster, by this many m/s in a gentle change and less in a brisk one.
    const GATHERING: f32 = 16.0;
    let (slice, ahead) = (outlook.here(), LEAD * frame.speed);
    let on_lane = lane.bearing(slice);
    let apart = start.aside - on_lane.aside - lane.shift;
    let apart = apart.abs().max((apart + (start.slope - on_lane.slope) * ahead).abs());
    let speed = frame.speed.max(GATHERING * GENTLE / briskness);
    let curvature = (briskness * frame.braking / (speed * speed)).min(frame.sharpest_change);
    let length = (PEAK_BEND * apart / curvature).sqrt().max(SHORTEST.0 * speed).max(SHORTEST.1);
    Path::new(start, slice, frame.along, lane, length.min(frame.reach))
}
