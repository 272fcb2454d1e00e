//! The height and surface of the ground, and how far it reaches.

use super::{Place, Segment, Strip, Style, Surface, Track};
use crate::geometry::{Side, lerp};

/// The ground at one place.
#[derive(Clone, Copy, Debug)]
pub struct Ground<'a> {
    /// The height without the surface's bumps.
    pub level: f32,
    /// What the bumps add to it.
    pub bump: f32,
    pub surface: &'a Surface,
}

impl Ground<'_> {
    pub fn height(&self) -> f32 {
        self.level + self.bump
    }
}

/// The strip under a place.
struct Band<'a> {
    strip: &'a Strip,
    /// The offset of its right edge.
    right_edge: f32,
}

impl Track {
    /// Beyond the barriers the outermost strip goes on.
    #[inline]
    pub fn ground(&self, place: Place) -> Ground<'_> {
        let segment = self.segment(place);
        let share = self.share(place);
        let Band { strip, right_edge } = band(segment, share, place.offset);
        let surface = self.surface(strip.surface);
        let across = place.offset - right_edge;
        let mut level = lerp(strip.height, share) + across * lerp(strip.slope, share);
        // Bumps run along the strip's own middle, and start afresh on each segment.
        let ripple = || {
            let along =
                place.along * (1.0 - segment.curvature * (right_edge + 0.5 * strip.width[0]));
            surface.roughness * (surface.wavenumber * along).sin()
        };
        let mut bump = 0.0;
        if let Style::Kerb(height) = strip.style {
            let width = strip.width_at(share).max(f32::EPSILON);
            let outwards = if place.offset > 0.0 { across } else { width - across };
            level += outwards * height.atan2(width);
            bump = ripple() * outwards / width;
        } else if surface.roughness != 0.0 {
            bump = ripple() * (surface.wavenumber * across).sin();
        }
        Ground { level, bump, surface }
    }

    /// From the centre line to the barrier on that side.
    #[inline]
    pub fn to_barrier(&self, place: Place, side: Side) -> f32 {
        self.across(place, self.segment(place).verge(side).strips.iter())
    }

    /// From the centre line to the first wall on that side, be it pit wall or barrier.
    pub fn to_wall(&self, place: Place, side: Side) -> f32 {
        self.across(
            place,
            self.segment(place).verge(side).strips.iter().take_while(|strip| !strip.is_wall()),
        )
    }

    #[inline]
    fn across<'a>(&self, place: Place, strips: impl Iterator<Item = &'a Strip>) -> f32 {
        let share = self.share(place);
        self.segment(place).half_width() + strips.map(|strip| strip.width_at(share)).sum::<f32>()
    }
}

#[inline]
fn band(segment: &Segment, share: f32, offset: f32) -> Band<'_> {
    let mut reach = segment.half_width();
    let mut band = Band { strip: &segment.road, right_edge: -reach };
    let side = Side::of(offset);
    for strip in &segment.verge(side).strips {
        if offset.abs() <= reach {
            break;
        }
        let inner = reach;
        reach += strip.width_at(share);
        band = Band { strip, right_edge: if side == Side::Left { inner } else { -reach } };
    }
    band
}
