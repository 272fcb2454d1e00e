//! Whether a car can get round each corner without reversing.

use std::f32::consts::PI;

use crate::car::Spec;
use crate::geometry::Side;
use crate::params::{Inspector, Problem};
use crate::track::{Imported, Place, Track};

/// A ring of ground, by its radii.
#[derive(Clone, Copy, Debug)]
struct Ring {
    inner: f32,
    outer: f32,
}

pub fn inspect(imported: &Imported, spec: &Spec, car: &str, inspector: &Inspector) {
    let (track, swept) = (&imported.track, Ring::swept_at_full_lock(spec));
    // Only segments whose road bends more sharply than the car can matter.
    let tight_way = |&index: &usize| {
        let curvature = track.segments()[index].curvature;
        (curvature != 0.0 && Ring::road(track, index).outer < swept.outer)
            .then(|| Side::of(curvature))
    };
    let indices: Vec<usize> = (0..track.segments().len()).collect();
    let turns = indices.chunk_by(|a, b| tight_way(a) == tight_way(b));
    for turn in turns.filter(|turn| tight_way(&turn[0]).is_some()) {
        let segments = turn.iter().map(|&index| &track.segments()[index]);
        let angle: f32 = segments.map(|it| (it.length * it.curvature).abs()).sum();
        let fits = |ring: fn(&Track, usize) -> Ring| {
            turn.iter().all(|&index| swept.fits(ring(track, index), angle))
        };
        let origins = &imported.origins;
        let origin = &origins[origins.partition_point(|it| it.segments.end <= turn[0])];
        let problem = |outcome: &str| {
            let (name, circle) = (&origin.name, swept.outer);
            let cause = format!(
                "\"{name}\" is too tight for {car}, whose turning circle has a radius of \
                 {circle:.1} m: {outcome}"
            );
            Problem::at(&origin.file, origin.line, cause)
        };
        if !fits(Ring::between_walls) {
            inspector.warn(problem("it has to reverse"));
        } else if !fits(Ring::road) {
            inspector.warn(problem("it has to leave the road"));
        }
    }
}

impl Ring {
    /// From the inner rear wheel to the outer front corner.
    fn swept_at_full_lock(spec: &Spec) -> Ring {
        let (radius, half_width) = (spec.tightest_curvature().recip(), 0.5 * spec.size.y);
        let to_nose = 0.5 * (spec.wheelbase() + spec.size.x);
        Ring { inner: radius - half_width, outer: (radius + half_width).hypot(to_nose) }
    }

    fn road(track: &Track, index: usize) -> Ring {
        let segment = &track.segments()[index];
        let radius = segment.curvature.abs().recip();
        Ring { inner: radius - segment.half_width(), outer: radius + segment.half_width() }
    }

    fn between_walls(track: &Track, segment: usize) -> Ring {
        let each = &track.segments()[segment];
        let (place, radius) = (
            Place { segment, along: 0.5 * each.length, offset: 0.0 },
            each.curvature.abs().recip(),
        );
        let [inwards, outwards] =
            [1.0, -1.0].map(|way| track.to_wall(place, Side::of(way * each.curvature)));
        Ring { inner: radius - inwards, outer: radius + outwards }
    }

    /// Whether this ring can be laid through a turn by `angle`: touching the outer edges of the
    /// straights before and after it, it must clear the apex.
    fn fits(self, turn: Ring, angle: f32) -> bool {
        let excess = self.outer - turn.outer;
        excess <= 0.0 || (angle < PI && self.inner - excess / (0.5 * angle).cos() >= turn.inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_circle_cuts_a_right_angle_but_not_a_hairpin() {
        let (car, turn) = (Ring { inner: 6.0, outer: 9.0 }, Ring { inner: 1.0, outer: 7.0 });
        assert!(car.fits(turn, 0.5 * PI));
        assert!(!car.fits(turn, 0.8 * PI));
        assert!(!car.fits(turn, PI));
        assert!(car.fits(Ring { inner: 3.0, outer: 9.5 }, PI));
    }
}
