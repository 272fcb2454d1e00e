//! A closed track: road, verges, walls and pits, and where things are on it.

#[cfg(feature = "sim")]
pub mod circuit;
mod ground;
#[cfg(feature = "sim")]
mod import;
mod layout;
#[cfg(test)]
mod tests;
mod validate;

use glam::Vec2;
#[cfg(feature = "sim")]
pub use import::{Imported, import};
pub use layout::{Grid, Layout, PitBox, Pits, Segment, SegmentName, Strip, Style, Surface, Verge};
use serde::{Deserialize, Serialize, Serializer};

use crate::geometry::{Pose, Side};
use crate::recording::Recorded;

/// How many car widths a car's centre may stray beyond the inner edge of a curve.
pub const CUTTING_LIMIT_WIDTHS: f32 = 0.7;

/// A checked [`Layout`], ready for queries.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Layout")]
pub struct Track {
    layout: Layout,
    frames: Vec<Frame>,
    /// For each segment and side: see [`Track::open_width`].
    open_widths: Vec<[f32; 2]>,
    length: f32,
}

/// A position in the track's own terms.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// An index into [`Track::segments`].
    pub segment: usize,
    /// From that segment's start, measured on the centre line.
    pub along: f32,
    /// From the centre line, positive to the left.
    pub offset: f32,
}

/// What locating needs of a segment, worked out once.
#[derive(Clone, Copy, Debug)]
struct Frame {
    /// The middle of its centre line, and the direction there.
    middle: Vec2,
    forward: Vec2,
    half_length: f32,
    per_length: f32,
    /// Signed like the curvature; 0 on a straight.
    radius: f32,
    /// From the start line to its start.
    distance: f32,
}

impl TryFrom<Layout> for Track {
    type Error = String;

    fn try_from(layout: Layout) -> Result<Track, String> {
        validate::layout(&layout)?;
        let mut length = 0.0;
        let mut frames = Vec::with_capacity(layout.segments.len());
        for segment in &layout.segments {
            frames.push(Frame::new(segment, length));
            length += segment.length;
        }
        let mut track = Track { layout, frames, open_widths: Vec::new(), length };
        track.open_widths = track.measure_open_widths();
        Ok(track)
    }
}

impl Serialize for Track {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.layout.serialize(serializer)
    }
}

impl Recorded for Track {
    const FORMAT: &str = "unstuck track";
    const VERSION: u32 = 1;
}

impl Track {
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn name(&self) -> &str {
        &self.layout.name
    }

    /// The length of a lap along the centre line.
    pub fn length(&self) -> f32 {
        self.length
    }

    pub fn segments(&self) -> &[Segment] {
        &self.layout.segments
    }

    pub fn pits(&self) -> Option<&Pits> {
        self.layout.pits.as_ref()
    }

    #[inline]
    pub fn segment(&self, place: Place) -> &Segment {
        &self.layout.segments[place.segment]
    }

    /// What the track's file calls the segment at a place; empty where that is not known.
    #[cfg(feature = "cli")]
    pub fn segment_name(&self, place: Place) -> &str {
        self.name_index(place).map_or("", |index| &self.layout.names[index].name)
    }

    /// Which of [`Layout::names`] holds at a place.
    pub fn name_index(&self, place: Place) -> Option<usize> {
        self.layout.names.partition_point(|it| it.first <= place.segment).checked_sub(1)
    }

    /// Each name, with the distance from which it holds.
    #[cfg(feature = "cli")]
    pub fn named_distances(&self) -> impl Iterator<Item = (f32, &str)> {
        self.layout.names.iter().map(|it| (self.frames[it.first].distance, it.name.as_str()))
    }

    #[inline]
    pub fn surface(&self, index: u16) -> &Surface {
        &self.layout.surfaces[usize::from(index)]
    }

    /// The place at a distance from the start line, which may lie in any lap.
    pub fn place(&self, distance: f32, offset: f32) -> Place {
        let distance = distance.rem_euclid(self.length);
        let segment =
            self.frames.partition_point(|frame| frame.distance <= distance).saturating_sub(1);
        Place { segment, along: distance - self.frames[segment].distance, offset }
    }

    /// From the start line to a place.
    #[inline]
    pub fn distance(&self, place: Place) -> f32 {
        self.frames[place.segment].distance + place.along
    }

    /// How far one has to drive from one distance to another: 0 to a lap.
    pub fn ahead(&self, from: f32, to: f32) -> f32 {
        (to - from).rem_euclid(self.length)
    }

    /// The shorter way from one distance to another: negative when it lies behind.
    pub fn gap(&self, from: f32, to: f32) -> f32 {
        self.ahead(from - 0.5 * self.length, to) - 0.5 * self.length
    }

    /// Where a place lies in the world, and the direction of the road there.
    pub fn pose(&self, place: Place) -> Pose {
        let segment = self.segment(place);
        let centre = segment.start_pose().advanced(place.along, segment.curvature);
        Pose { position: centre.to_world(Vec2::new(0.0, place.offset)), ..centre }
    }

    /// The direction of the road at a place.
    pub fn heading(&self, place: Place) -> f32 {
        let segment = self.segment(place);
        segment.heading + place.along * segment.curvature
    }

    /// The place of a point, sought from a segment near it: tracks may cross themselves.
    #[inline]
    pub fn locate(&self, point: Vec2, near: usize) -> Place {
        let last = self.frames.len() - 1;
        let (mut segment, mut direction, mut tried) = (near, 0, 0);
        loop {
            let frame = &self.frames[segment];
            let (from_middle, offset) = frame.project(point);
            // The search never turns back, so a point in a gap between two segments ends it too.
            if tried <= last && from_middle > frame.half_length && direction >= 0 {
                (segment, direction) = (if segment == last { 0 } else { segment + 1 }, 1);
            } else if tried <= last && from_middle < -frame.half_length && direction <= 0 {
                (segment, direction) = (if segment == 0 { last } else { segment - 1 }, -1);
            } else {
                return Place { segment, along: from_middle + frame.half_length, offset };
            }
            tried += 1;
        }
    }

    /// The side on which the corner-cutting rule holds at a place: the inside of a curve, unless
    /// the pit lane runs there.
    pub fn cutting_side(&self, place: Place) -> Option<Side> {
        let curvature = self.segment(place).curvature;
        let inside = Side::of(curvature);
        (curvature != 0.0 && !self.is_by_pit_lane(place, inside)).then_some(inside)
    }

    /// Whether the pit lane, from its entry to its exit, runs along that side of a place.
    pub fn is_by_pit_lane(&self, place: Place, side: Side) -> bool {
        let is_along = |pits: &Pits| {
            self.ahead(pits.entry, self.distance(place)) <= self.ahead(pits.entry, pits.exit)
        };
        self.pits().is_some_and(|pits| pits.side == side && is_along(pits))
    }

    /// The segments that reach within `reach` metres of a place, along the centre line.
    pub fn segments_near(&self, place: Place, reach: f32) -> impl Iterator<Item = usize> {
        let (count, from) = (self.frames.len(), self.distance(place) - reach);
        let first = self.place(from, 0.0).segment;
        let is_near = move |&segment: &usize| {
            segment == first || self.ahead(from, self.frames[segment].distance) <= 2.0 * reach
        };
        (first..first + count).map(move |segment| segment % count).take_while(is_near)
    }

    /// How far along its segment a place lies, from 0 to 1.
    #[inline]
    fn share(&self, place: Place) -> f32 {
        place.along * self.frames[place.segment].per_length
    }
}

impl Segment {
    fn start_pose(&self) -> Pose {
        Pose { position: self.start, heading: self.heading }
    }
}

impl Frame {
    fn new(segment: &Segment, distance: f32) -> Frame {
        let half_length = 0.5 * segment.length;
        let middle = segment.start_pose().advanced(half_length, segment.curvature);
        let is_straight = segment.curvature.abs() < 1e-7;
        Frame {
            middle: middle.position,
            forward: middle.forward(),
            half_length,
            per_length: segment.length.recip(),
            radius: if is_straight { 0.0 } else { segment.curvature.recip() },
            distance,
        }
    }

    /// How far a point lies past the middle, and to the left of the centre line.
    #[inline]
    fn project(&self, point: Vec2) -> (f32, f32) {
        let apart = point - self.middle;
        let (ahead, left) = (self.forward.dot(apart), self.forward.perp_dot(apart));
        if self.radius == 0.0 {
            return (ahead, left);
        }
        let (radius, inwards) = (self.radius.abs(), left * self.radius.signum());
        let from_centre = radius - inwards;
        let tangent = ahead / from_centre;
        // Segments are short, so the series nearly always serves, and is several times faster.
        let (angle, bulge) = if from_centre > 0.0 && tangent.abs() < 0.2 {
            let squared = tangent * tangent;
            let angle = tangent * (1.0 - squared * (1.0 / 3.0 - squared * 0.2));
            (angle, ahead * tangent * (0.5 - squared * (0.125 - squared * 0.0625)))
        } else {
            (ahead.atan2(from_centre), ahead.hypot(from_centre) - from_centre)
        };
        (angle * radius, (inwards - bulge) * self.radius.signum())
    }
}

impl PartialEq for Track {
    /// All else follows from the layout.
    fn eq(&self, other: &Track) -> bool {
        self.layout() == other.layout()
    }
}
