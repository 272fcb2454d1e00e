use glam::Vec2;

use super::{Edge, Rectangle};

/// A turning circle, or the bounds of something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub centre: Vec2,
    pub radius: f32,
}

impl Circle {
    /// The smallest circle that holds a rectangle.
    #[inline]
    pub fn around(rectangle: &Rectangle) -> Circle {
        Circle { centre: rectangle.centre, radius: rectangle.half_size.length() }
    }

    /// The circle-circle test: whether the two discs share a point.
    #[inline]
    pub fn meets(self, other: Circle) -> bool {
        self.centre.distance_squared(other.centre) <= (self.radius + other.radius).powi(2)
    }

    /// The circle-segment test: how far along an edge it first crosses the rim, which is the
    /// lesser root in [0, 1] of |edge.at(share) - centre|² = radius².
    pub fn crossing(self, edge: Edge) -> Option<f32> {
        let (span, apart) = (edge.span(), edge.from - self.centre);
        let closest = -span.dot(apart) / span.length_squared();
        let passes_at = (apart + closest * span).length_squared();
        let half_chord = ((self.radius.powi(2) - passes_at) / span.length_squared()).sqrt();
        [closest - half_chord, closest + half_chord]
            .into_iter()
            .find(|share| (0.0..=1.0).contains(share))
    }
}
