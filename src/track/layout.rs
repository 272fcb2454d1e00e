//! A track as the game hands it over, which is also its recorded form.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::geometry::{Side, lerp};

/// Everything that describes a track. Pairs hold a value at a segment's start and at its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// The name of its file, such as `aalborg`.
    pub name: String,
    pub author: String,
    pub surfaces: Vec<Surface>,
    /// In driving order, from the start line.
    pub segments: Vec<Segment>,
    pub pits: Option<Pits>,
    #[serde(default)]
    pub grid: Grid,
    /// In driving order. Older recordings have none.
    #[serde(default)]
    pub names: Vec<SegmentName>,
}

/// What the track's file calls a run of segments, which lasts up to the next name's first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SegmentName {
    pub name: String,
    /// An index into [`Layout::segments`].
    pub first: usize,
}

/// What ground or a barrier is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    pub name: String,
    /// Multiplies the tyres' grip.
    pub friction: f32,
    /// Drag per unit of wheel load.
    pub rolling_resistance: f32,
    /// The height of its bumps.
    pub roughness: f32,
    /// 2π over the length of a bump.
    pub wavenumber: f32,
    pub rebound: f32,
    pub damage: f32,
}

/// A straight or an arc of road, with all that lies beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    /// Where its centre line starts.
    pub start: Vec2,
    /// The direction in which it starts.
    pub heading: f32,
    /// Along the centre line.
    pub length: f32,
    /// One over the centre line's radius: positive to the left, 0 on a straight.
    pub curvature: f32,
    pub road: Strip,
    /// Right, then left.
    pub verges: [Verge; 2],
}

/// What lies between one edge of the road and the barrier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verge {
    /// From the road outwards: the border and the side, where there are any.
    pub strips: Vec<Strip>,
    /// The barrier's surface, as an index into [`Layout::surfaces`].
    pub barrier: u16,
}

/// One band of ground along a segment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strip {
    /// An index into [`Layout::surfaces`].
    pub surface: u16,
    pub width: [f32; 2],
    /// The height of its right edge, on whichever side of the road it lies.
    pub height: [f32; 2],
    /// How much it rises per metre towards the left: the tangent of its banking.
    pub slope: [f32; 2],
    #[serde(default, skip_serializing_if = "Style::is_flat")]
    pub style: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    #[default]
    Flat,
    /// A ramp that rises outwards to this height.
    Kerb(f32),
    /// A wall of this height. With another strip beyond it, it is a pit wall: solid from both sides.
    Wall(f32),
}

/// The pit lane. Distances are along the centre line from the start line, and may wrap round it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pits {
    pub side: Side,
    /// Where the lane leaves the road: the start of the entry segment.
    pub entry: f32,
    /// Where the speed limit and the boxes begin.
    pub start: f32,
    /// Where they end: the end of their last segment.
    pub end: f32,
    /// Where the lane has rejoined the road: the end of the exit segment.
    pub exit: f32,
    pub speed_limit: f32,
    pub box_length: f32,
    pub box_width: f32,
    pub boxes: Vec<PitBox>,
}

/// The centre of a pit box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PitBox {
    pub distance: f32,
    /// From the centre line, positive to the left.
    pub offset: f32,
}

/// What the track's own `Starting Grid` section says; the race decides the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// Cars abreast: the games' `rows`.
    pub abreast: Option<u32>,
    pub pole_side: Option<Side>,
    /// From the first car to the start line: `distance to start`.
    pub to_start: Option<f32>,
    /// From one rank to the next: `distance between columns`.
    pub between_ranks: Option<f32>,
    /// From one car to the next in its rank: `offset within a column`.
    pub stagger: Option<f32>,
    /// From the road to a car's centre of gravity as it is set down: `initial height`.
    pub drop_height: Option<f32>,
}

impl Style {
    fn is_flat(&self) -> bool {
        *self == Style::Flat
    }
}

impl Strip {
    /// Its width at a share of the way along its segment.
    #[inline]
    pub fn width_at(&self, share: f32) -> f32 {
        lerp(self.width, share).abs()
    }

    pub fn is_wall(&self) -> bool {
        matches!(self.style, Style::Wall(_))
    }
}

impl Segment {
    #[inline]
    pub fn verge(&self, side: Side) -> &Verge {
        &self.verges[side as usize]
    }

    /// Half the width of the road, which is the same all along a segment.
    #[inline]
    pub fn half_width(&self) -> f32 {
        0.5 * self.road.width[0]
    }

    /// Whether a pit wall stands on that side.
    pub fn has_pit_wall(&self, side: Side) -> bool {
        matches!(self.verge(side).strips.as_slice(), [border, _, ..] if border.is_wall())
    }
}
