//! Where the pit wall really opens. The games make no use of a track's stated entry and exit, so
//! some tracks put them behind the wall, or anywhere.

use crate::track::{Pits, Track};

/// In metres: the stretch without a wall that a car needs to cross its line, and how finely it is sought.
const CROSSING: f32 = 45.0;
const STRIDE: f32 = 2.5;
/// The share of the lap that the lane may take.
const LONGEST_LANE: f32 = 0.85;

/// The pits with their entry and exit moved out as far as the wall asks; none if it never opens.
pub fn with_openings(track: &Track, pits: &Pits) -> Option<Pits> {
    let lane = track.ahead(pits.start, pits.end);
    let stated = [track.ahead(pits.entry, pits.start), track.ahead(pits.end, pits.exit)];
    let spare = LONGEST_LANE * track.length() - lane;
    let before = opening(track, pits, pits.start, -1.0, stated[0], spare)?;
    let after = opening(track, pits, pits.end, 1.0, stated[1], spare - before)?;
    let [entry, exit] =
        [pits.start - before, pits.end + after].map(|it| it.rem_euclid(track.length()));
    Some(Pits { entry, exit, ..pits.clone() })
}

/// The metres from an end of the lane to the far end of the nearest opening, which goes on to the
/// stated distance unless the wall begins again.
fn opening(
    track: &Track,
    pits: &Pits,
    from: f32,
    direction: f32,
    stated: f32,
    most: f32,
) -> Option<f32> {
    let is_walled = |metres: f32| {
        track.segment(track.place(from + direction * metres, 0.0)).has_pit_wall(pits.side)
    };
    let (mut open, mut steps) = (0.0, (0..(most / STRIDE) as u32).map(|step| step as f32 * STRIDE));
    let found = steps.find(|&metres| {
        open = if is_walled(metres) { 0.0 } else { open + STRIDE };
        open >= CROSSING
    })?;
    let next_wall = steps.find(|&metres| is_walled(metres)).map_or(most, |it| it - STRIDE);
    Some(if stated < most { found.max(stated.min(next_wall)) } else { found })
}
