//! The height and surface of the ground, and how far it reaches.

use glam::{Vec2, Vec3};

use super::{Place, Segment, Strip, Style, Surface, Track};
use crate::geometry::{Rectangle, Side, lerp};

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

    /// Points out of the ground, as the games take it: square to the chords along and across the strip's
    /// segment. So in a banked turn a car that bottoms meets it head on, a little.
    pub fn normal(&self, place: Place) -> Vec3 {
        /// In metres: the ends stay on the strip.
        const INSET: f32 = 1e-3;
        let (segment, share) = (self.segment(place), self.share(place));
        let Band { strip, right_edge } = band(segment, share, place.offset);
        let point = |place: Place| self.pose(place).position.extend(self.ground(place).height());
        let [start, end] = [0.0, segment.length].map(|along| point(Place { along, ..place }));
        let [right, left] = [INSET, strip.width_at(share) - INSET]
            .map(|across| point(Place { offset: right_edge + across, ..place }));
        (end - start).cross(left - right).try_normalize().unwrap_or(Vec3::Z)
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

    /// From the centre line to the nearest wall on that side, anywhere within a car's length of
    /// the place's segment. It tells at a glance that a car touches no wall.
    #[inline]
    pub fn open_width(&self, place: Place, side: Side) -> f32 {
        self.open_widths[place.segment][side as usize]
    }

    pub(super) fn measure_open_widths(&self) -> Vec<[f32; 2]> {
        const CAR_LENGTH_M: f32 = 6.0;
        let narrowest = |segment: usize, side: Side| {
            let ends = [0.0, self.segments()[segment].length].map(|along| Place {
                segment,
                along,
                offset: 0.0,
            });
            self.to_wall(ends[0], side).min(self.to_wall(ends[1], side))
        };
        let around = |(segment, each): (usize, &Segment)| {
            let middle = Place { segment, along: 0.5 * each.length, offset: 0.0 };
            Side::BOTH.map(|side| {
                let near = self.segments_near(middle, middle.along + CAR_LENGTH_M);
                near.map(|other| narrowest(other, side)).fold(f32::INFINITY, f32::min)
            })
        };
        self.segments().iter().enumerate().map(around).collect()
    }

    /// The outline of a segment's pit wall, which is straight even on an arc.
    pub fn pit_wall(&self, segment: usize, side: Side) -> Option<Rectangle> {
        let each = Some(&self.segments()[segment]).filter(|each| each.has_pit_wall(side))?;
        let thickness = each.verge(side).strips[0].width_at(0.0);
        let offset = side.sign() * (each.half_width() + 0.5 * thickness);
        let [from, to] =
            [0.0, each.length].map(|along| self.pose(Place { segment, along, offset }).position);
        let half_size = 0.5 * Vec2::new(from.distance(to), thickness);
        Some(Rectangle {
            centre: from.midpoint(to),
            forward: (to - from).try_normalize()?,
            half_size,
        })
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
