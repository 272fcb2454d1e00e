//! A path on a course: a lane, and a smooth change onto it from wherever the car was.

use super::course::{Bearing, Slice, stretch};
use crate::driver::envelope::Spot;

/// A quintic that moves a metre aside within a metre ahead bends by this much at the most.
pub const PEAK_BEND: f32 = 5.77;

/// A line made from the route and its two side lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lane {
    /// From 0, the right side line, to 1, the left one.
    pub side: f32,
    /// From 0, the route, to 1, all the way to `side`.
    pub pull: f32,
    /// Further metres to the left.
    pub shift: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Path {
    pub lane: Lane,
    /// Where along the course the change begins, and how long it is.
    pub from: f32,
    pub length: f32,
    /// How far the path is from the lane, as a polynomial in the share of the change that is done.
    apart: [f32; 6],
}

impl Default for Lane {
    fn default() -> Lane {
        Lane::ROUTE
    }
}

impl Lane {
    pub const ROUTE: Lane = Lane { side: 0.5, pull: 0.0, shift: 0.0 };

    pub fn is_route(&self) -> bool {
        self.pull == 0.0 && self.shift == 0.0
    }

    pub fn is_side_line(&self) -> bool {
        self.pull == 1.0 && (self.side == 0.0 || self.side == 1.0)
    }

    /// Without its shift.
    #[inline]
    pub fn bearing(&self, slice: &Slice) -> Bearing {
        let route = Bearing { aside: 0.0, slope: 0.0, spot: slice.spot };
        route.towards(&slice.sides[0].towards(&slice.sides[1], self.side), self.pull)
    }
}

impl Path {
    /// Leaves `start`, which lies at `from` in `slice`, without a jerk, and joins `lane` after `length`.
    pub fn new(start: &Bearing, slice: &Slice, from: f32, lane: Lane, length: f32) -> Path {
        let on_lane = lane.bearing(slice);
        let extra = start.aside - on_lane.aside;
        let (slope, metres) =
            (start.slope - on_lane.slope, length * stretch(slice.spot.curvature, start.aside));
        let parallel = on_lane.spot.curvature / stretch(on_lane.spot.curvature, extra);
        let bend = (start.spot.curvature - parallel) / flattening(slope);
        let [a, b, c] = [extra - lane.shift, slope * metres, 0.5 * bend * metres * metres];
        let apart = [
            a,
            b,
            c,
            -10.0 * a - 6.0 * b - 3.0 * c,
            15.0 * a + 8.0 * b + 3.0 * c,
            -6.0 * a - 3.0 * b - c,
        ];
        Path { lane, from, length, apart }
    }

    /// One that is on its lane already.
    pub fn on(lane: Lane, from: f32) -> Path {
        Path { lane, from, ..Path::default() }
    }

    /// Whether it is the route itself from `driven` metres after `from`.
    pub fn is_route(&self, driven: f32) -> bool {
        self.lane.is_route() && driven >= self.length
    }

    /// `driven` metres after `from`, where the course is like `slice`.
    #[inline]
    pub fn bearing(&self, slice: &Slice, driven: f32) -> Bearing {
        let on_lane = self.lane.bearing(slice);
        let [apart, rate, half_bend] =
            if driven < self.length { self.apart(driven.max(0.0) / self.length) } else { [0.0; 3] };
        let extra = self.lane.shift + apart;
        let aside = on_lane.aside + extra;
        let per_metre = (self.length.max(1.0) * stretch(slice.spot.curvature, aside)).recip();
        let slope = rate * per_metre;
        let curvature = on_lane.spot.curvature / stretch(on_lane.spot.curvature, extra)
            + 2.0 * half_bend * per_metre * per_metre * flattening(slope);
        Bearing { aside, slope: on_lane.slope + slope, spot: Spot { curvature, ..on_lane.spot } }
    }

    /// About the curvature that the change of lane adds, `driven` metres after `from`.
    #[inline]
    pub fn swerve(&self, driven: f32) -> f32 {
        if driven < self.length {
            2.0 * self.apart(driven / self.length)[2] / self.length.powi(2)
        } else {
            0.0
        }
    }

    /// The polynomial, its derivative and half its second derivative, by Horner's rule.
    #[inline]
    fn apart(&self, share: f32) -> [f32; 3] {
        self.apart.iter().rev().fold([0.0; 3], |[value, rate, half_bend], coefficient| {
            [value * share + coefficient, rate * share + value, half_bend * share + rate]
        })
    }
}

/// The curvature of a graph with this slope, for each unit of its second derivative.
#[inline]
fn flattening(slope: f32) -> f32 {
    let squared = 1.0 + slope * slope;
    (squared * squared.sqrt()).recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_lane_starts_where_the_car_is_and_ends_on_the_lane() {
        let slice = Slice { spot: Spot { curvature: 0.01, ..Spot::default() }, ..Slice::default() };
        let spot = Spot { curvature: -0.02, ..slice.spot };
        let start = Bearing { aside: 2.0, slope: 0.2, spot };
        let path = Path::new(&start, &slice, 0.0, Lane { shift: -3.0, ..Lane::ROUTE }, 50.0);
        let figures = |driven| {
            let Bearing { aside, slope, spot } = path.bearing(&slice, driven);
            glam::Vec3::new(aside, slope, spot.curvature)
        };
        assert!(figures(0.0).abs_diff_eq([2.0, 0.2, -0.02].into(), 1e-5));
        assert!(figures(49.999).abs_diff_eq([-3.0, 0.0, 0.01 / 1.03].into(), 1e-4));
    }
}
