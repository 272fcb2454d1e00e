//! A path in the Frenet frame: a lane, and a quintic (minimum-jerk) change onto it.
//!
//! ```text
//! d(s) = lane(s) + q((s − s₀) / length)
//! ```
//!
//! At 0 the quintic q matches the offset, slope and curvature of the path before; at 1 all three are 0.

use super::frenet::{CrossSection, FrenetState, stretch};
use crate::driver::envelope::PathPoint;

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
    /// Where along the frame the change begins, and how long it is.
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

    /// A share of the way from the route to the right side line.
    pub const fn right(pull: f32) -> Lane {
        Lane { side: 0.0, pull, shift: 0.0 }
    }

    pub const fn left(pull: f32) -> Lane {
        Lane { side: 1.0, pull, shift: 0.0 }
    }

    /// A share of the way from the right side line to the left one.
    pub const fn across(side: f32) -> Lane {
        Lane { side, pull: 1.0, shift: 0.0 }
    }

    pub fn is_route(&self) -> bool {
        self.pull == 0.0 && self.shift == 0.0
    }

    pub fn is_side_line(&self) -> bool {
        self.pull == 1.0 && (self.side == 0.0 || self.side == 1.0)
    }

    /// Without its shift.
    #[inline]
    pub fn state(&self, section: &CrossSection) -> FrenetState {
        section.route().towards(&section.sides[0].towards(&section.sides[1], self.side), self.pull)
    }
}

impl Path {
    /// Leaves `start`, which lies at `from` in `section`, without a jerk, and joins `lane` after `length`.
    pub fn new(
        start: &FrenetState,
        section: &CrossSection,
        from: f32,
        lane: Lane,
        length: f32,
    ) -> Path {
        let on_lane = lane.state(section);
        let extra = start.lateral - on_lane.lateral;
        let (slope, metres) =
            (start.slope - on_lane.slope, length * stretch(section.point.curvature, start.lateral));
        let parallel = on_lane.point.curvature / stretch(on_lane.point.curvature, extra);
        let bend = (start.point.curvature - parallel) / flattening(slope);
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

    /// `driven` metres after `from`, where the frame is like `section`.
    #[inline]
    pub fn state(&self, section: &CrossSection, driven: f32) -> FrenetState {
        let on_lane = self.lane.state(section);
        let [apart, rate, half_bend] =
            if driven < self.length { self.apart(driven.max(0.0) / self.length) } else { [0.0; 3] };
        let extra = self.lane.shift + apart;
        let lateral = on_lane.lateral + extra;
        let per_metre = (self.length.max(1.0) * stretch(section.point.curvature, lateral)).recip();
        let slope = rate * per_metre;
        let curvature = on_lane.point.curvature / stretch(on_lane.point.curvature, extra)
            + 2.0 * half_bend * per_metre * per_metre * flattening(slope);
        // The ground is that under the car, not under its lane. Turning down a bank is going over a crest.
        let ground = section.through(lateral);
        let dip = ground.point.dip + ground.point.bank * (curvature - ground.point.curvature);
        let tightening = on_lane.point.tightening;
        FrenetState {
            lateral,
            slope: on_lane.slope + slope,
            point: PathPoint { curvature, tightening, dip, ..ground.point },
            speed_cap: ground.speed_cap,
        }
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
        let section = CrossSection {
            point: PathPoint { curvature: 0.01, ..PathPoint::default() },
            ..CrossSection::default()
        };
        let point = PathPoint { curvature: -0.02, ..section.point };
        let start = FrenetState { lateral: 2.0, slope: 0.2, point, ..FrenetState::default() };
        let path = Path::new(&start, &section, 0.0, Lane { shift: -3.0, ..Lane::ROUTE }, 50.0);
        let figures = |driven| {
            let FrenetState { lateral, slope, point, .. } = path.state(&section, driven);
            glam::Vec3::new(lateral, slope, point.curvature)
        };
        assert!(figures(0.0).abs_diff_eq([2.0, 0.2, -0.02].into(), 1e-5));
        assert!(figures(49.999).abs_diff_eq([-3.0, 0.0, 0.01 / 1.03].into(), 1e-4));
    }

    #[test]
    fn the_dip_of_a_change_of_lane_on_a_bank_is_that_of_its_height() {
        let (bank, step) = (-0.3, 1.0);
        let point = PathPoint { bank, ..PathPoint::default() };
        let side = |lateral| FrenetState { lateral, point, ..FrenetState::default() };
        let section = CrossSection { point, sides: [-5.0, 5.0].map(side), ..Default::default() };
        let path = Path::new(&section.route(), &section, 0.0, Lane::right(1.0), 100.0);
        for driven in [20.0, 80.0] {
            let [before, here, after] =
                [-step, 0.0, step].map(|aside| path.state(&section, driven + aside));
            let dip = bank * (before.lateral - 2.0 * here.lateral + after.lateral) / (step * step);
            assert!((here.point.dip / dip - 1.0).abs() < 0.02, "{} for {dip}", here.point.dip);
        }
    }
}
