//! What there is to draw around a car, as points `[ahead, left]` in metres from it.

use unstuck::View;

/// The road is sampled every so many metres, this many times behind and ahead of the car.
const SAMPLE: f32 = 2.0;
const SAMPLES: i32 = 60;

pub type Quad = [[f32; 2]; 4];

/// The first sample's number from the start line; the samples, each with the right wall, right edge,
/// left edge and left wall; and the cars' outlines, its own first.
pub fn around(view: &View) -> (i32, Vec<Quad>, Vec<Quad>) {
    // The samples stand still on the road, so that its markings move past the car.
    let nearest = (view.distance() / SAMPLE) as i32;
    let across = |sample: i32| {
        let ahead = sample as f32 * SAMPLE - view.distance();
        let ([right, left], edge) = (view.walls(ahead), 0.5 * view.road_width(ahead));
        [right, -edge, edge, left].map(|offset| view.road_point(ahead, offset))
    };
    let samples = (nearest - SAMPLES..=nearest + SAMPLES).map(across).collect();
    (nearest - SAMPLES, samples, view.outlines().collect())
}
