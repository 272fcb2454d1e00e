//! A path in the Frenet frame, as a cubic B-spline d(s). It is shaped like an elastic band: the least
//! side acceleration and jerk beyond the route's own that keeps each control point within its bounds,
//!
//! ```text
//! minimise  Σ (v²·(d″ + κ₀²·d))² · stiffness + (turn-in · v³·d‴)² + (homing² · d)²
//! ```

use crate::driver::plan::Quadratic;

/// The spans of a path. It has three more control points, of which the first three are its start.
pub const SPANS: usize = 18;
/// In seconds: a jerk costs as much as the acceleration that it builds up in that time.
const TURN_IN: f32 = 0.3;
/// In rad/s: how fast a free path makes for the route.
const HOMING: f32 = 0.8;

/// Where a path is, and its first three derivatives by s.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offset {
    pub lateral: f32,
    pub slope: f32,
    pub bend: f32,
    pub jerk: f32,
}

/// What shapes a path at the end of one span.
#[derive(Clone, Copy, Debug, Default)]
pub struct Knot {
    /// The least and the greatest `lateral`.
    pub bounds: [f32; 2],
    pub speed: f32,
    /// The route's.
    pub curvature: f32,
    /// At least 1, and more where the tyres have less to spare.
    pub stiffness: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Where along the frame it begins, and the metres of a span.
    pub from: f32,
    span: f32,
    points: [f32; SPANS + 3],
}

impl Path {
    pub const ROUTE: Path = Path { from: 0.0, span: 1.0, points: [0.0; SPANS + 3] };

    /// Leaves `start`, which lies at `from`, without a jump in its curvature. There is a knot at the
    /// start and at the end of each span.
    pub fn shaped(
        start: Offset,
        from: f32,
        span: f32,
        knots: &[Knot; SPANS + 1],
        problem: &mut Quadratic,
    ) -> Path {
        let (mut points, bow) = ([0.0; SPANS + 3], start.bend * span * span);
        points[0] = start.lateral - start.slope * span + bow / 3.0;
        points[1] = start.lateral - bow / 6.0;
        points[2] = start.lateral + start.slope * span + bow / 3.0;
        problem.reset(SPANS);
        let mut add = |first: usize, slopes: &[f32], weight: f32| {
            let known: f32 = slopes.iter().zip(&points[first..]).map(|(a, b)| a * b).sum();
            let mut wide = [0.0; 4];
            wide.iter_mut().zip(slopes).for_each(|(wide, &slope)| *wide = slope.into());
            problem.add_square(
                first as isize - 3,
                &wide[..slopes.len()],
                known.into(),
                weight.into(),
            );
        };
        for (index, knot) in knots.iter().enumerate() {
            // Spans a second, and so the seconds that this one counts for.
            let rate = knot.speed / span;
            let parallel = (knot.curvature * span).powi(2);
            add(index, &[1.0, parallel - 2.0, 1.0], knot.stiffness * rate.powi(3));
            add(index + 1, &[1.0], HOMING.powi(4) / rate);
            if index < SPANS {
                add(index, &[-1.0, 3.0, -3.0, 1.0], TURN_IN.powi(2) * rate.powi(5));
            }
        }
        let bounds: [[f64; 2]; SPANS] = std::array::from_fn(|unknown| {
            let [least, most] = knots[(unknown + 2).min(SPANS)].bounds.map(f64::from);
            [least.min(most - 0.01), most]
        });
        points[3..].iter_mut().zip(problem.minimise(&bounds)).for_each(|(it, &x)| *it = x as f32);
        Path { from, span, points }
    }

    /// `driven` metres after `from`. Beyond its end it keeps its last `lateral`.
    #[inline]
    pub fn at(&self, driven: f32) -> Offset {
        let spans = (driven / self.span).max(0.0);
        if spans >= SPANS as f32 {
            return Offset { lateral: self.points[SPANS + 1], ..Offset::default() };
        }
        let (index, per_span) = (spans as usize, self.span.recip());
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| self.points[index + step]);
        let (u, slope, bend) = (spans - index as f32, 0.5 * (c - a), a - 2.0 * b + c);
        let jerk = d - a + 3.0 * (b - c);
        Offset {
            lateral: b + bend / 6.0 + u * (slope + u * (0.5 * bend + u * jerk / 6.0)),
            slope: (slope + u * (bend + 0.5 * u * jerk)) * per_span,
            bend: (bend + u * jerk) * per_span.powi(2),
            jerk: jerk * per_span.powi(3),
        }
    }

    /// The furthest that it gets from the route after `driven` metres.
    pub fn widest(&self, driven: f32) -> f32 {
        let first = ((driven / self.span).max(0.0) as usize).min(SPANS);
        self.points[first..].iter().fold(0.0, |most, point| point.abs().max(most))
    }

    /// Whether another with the same start and spans is as good as the same.
    pub fn is_like(&self, other: &Path) -> bool {
        const ALIKE_M: f32 = 0.05;
        self.points.iter().zip(other.points).all(|(own, its)| (own - its).abs() < ALIKE_M)
    }

    pub fn length(&self) -> f32 {
        SPANS as f32 * self.span
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_starts_where_the_car_is_goes_round_what_is_in_the_way_and_comes_home() {
        let free = Knot { bounds: [-9.0, 9.0], speed: 20.0, curvature: 0.0, stiffness: 1.0 };
        let mut knots = [free; SPANS + 1];
        knots[5..8].iter_mut().for_each(|knot| knot.bounds[1] = -3.0);
        let start = Offset { lateral: 2.0, slope: 0.05, bend: -0.004, jerk: 0.0 };
        let path = Path::shaped(start, 0.0, 10.0, &knots, &mut Quadratic::default());
        let Offset { lateral, slope, bend, .. } = path.at(0.0);
        assert!(glam::vec3(lateral, slope, bend).abs_diff_eq([2.0, 0.05, -0.004].into(), 1e-5));
        assert!(path.at(60.0).lateral < -2.99 && path.at(170.0).lateral.abs() < 0.5);
    }
}
