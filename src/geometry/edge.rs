use glam::Vec2;

use super::Rectangle;

/// A line segment: a piece of wall, the side of a car, or a ray of limited reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub from: Vec2,
    pub to: Vec2,
}

impl Edge {
    pub fn ray(from: Vec2, direction: f32, reach: f32) -> Edge {
        Edge { from, to: from + reach * Vec2::from_angle(direction) }
    }

    #[inline]
    pub fn span(self) -> Vec2 {
        self.to - self.from
    }

    /// The point a share of the way along it.
    #[inline]
    pub fn at(self, share: f32) -> Vec2 {
        self.from + share * self.span()
    }

    /// Its point that is nearest to `point`.
    #[inline]
    pub fn nearest(self, point: Vec2) -> Vec2 {
        let span = self.span();
        let share = span.dot(point - self.from) / span.length_squared().max(f32::MIN_POSITIVE);
        self.at(share.clamp(0.0, 1.0))
    }

    /// The segment-segment test: how far along this edge `other` crosses it, from 0 to 1. Parallel
    /// edges never cross.
    #[inline]
    pub fn crossing(self, other: Edge) -> Option<f32> {
        let (apart, skew) = (other.from - self.from, self.span().perp_dot(other.span()));
        let shares = [other.span(), self.span()].map(|span| apart.perp_dot(span) / skew);
        shares.iter().all(|share| (0.0..=1.0).contains(share)).then_some(shares[0])
    }

    /// The same as a rectangle of no width.
    #[inline]
    pub fn outline(self) -> Rectangle {
        let (span, length) = (self.span(), self.span().length());
        let forward = if length > 0.0 { span / length } else { Vec2::X };
        Rectangle { centre: self.at(0.5), forward, half_size: Vec2::new(0.5 * length, 0.0) }
    }
}

impl Rectangle {
    pub fn edges(&self) -> [Edge; 4] {
        let corners = self.corners();
        std::array::from_fn(|index| Edge { from: corners[index], to: corners[(index + 1) % 4] })
    }

    /// The widest gap to another along any of their axes: at most their distance, and negative when
    /// they overlap.
    #[inline]
    pub fn gap_to(&self, other: &Rectangle) -> f32 {
        let apart = self.centre - other.centre;
        [self.forward, self.forward.perp(), other.forward, other.forward.perp()]
            .map(|axis| apart.dot(axis).abs() - self.reach(axis) - other.reach(axis))
            .into_iter()
            .fold(f32::NEG_INFINITY, f32::max)
    }
}
