//! Where the cars start. The figures are those of the games' quick race, unless the track has its own.

use std::sync::Arc;

use crate::car::Spec;
use crate::geometry::Side;
use crate::physics::Vehicle;
use crate::track::Track;

const ABREAST: u32 = 2;
const TO_START_M: f32 = 25.0;
const BETWEEN_RANKS_M: f32 = 20.0;
const STAGGER_M: f32 = 10.0;
const DROP_HEIGHT_M: f32 = 0.2;

/// A car in its place on the grid; pole position is 0.
pub fn line_up(spec: Arc<Spec>, track: &Track, position: u32) -> Vehicle {
    let grid = &track.layout().grid;
    let abreast = grid.abreast.unwrap_or(ABREAST).max(1);
    let (rank, file) = ((position / abreast) as f32, (position % abreast) as f32);
    let behind = grid.to_start.unwrap_or(TO_START_M)
        + rank * grid.between_ranks.unwrap_or(BETWEEN_RANKS_M)
        + file * grid.stagger.unwrap_or(STAGGER_M);
    let first_turn = track
        .segments()
        .iter()
        .map(|segment| segment.curvature)
        .find(|&curvature| curvature != 0.0);
    let pole_side = grid.pole_side.unwrap_or(Side::of(first_turn.unwrap_or(0.0)));
    let mut place = track.place(-behind, 0.0);
    place.offset = pole_side.sign()
        * track.segment(place).half_width()
        * (1.0 - 2.0 * (file + 1.0) / (abreast as f32 + 1.0));
    let mut vehicle = Vehicle::new(spec, track, place, 0.0);
    vehicle.lift(track, grid.drop_height.unwrap_or(DROP_HEIGHT_M));
    vehicle
}
