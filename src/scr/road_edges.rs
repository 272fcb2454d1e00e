//! Ray casting against the edges of the road, from one segment to the next.
//!
//! In the frame of a segment's start, the edge at offset e of a road with curvature k is the zero
//! set of f(x, y) = k (x² + y² − e²) − 2 (y − e): a circle, or a line where k is 0. Along a ray f is
//! a quadratic, which falls through zero where the ray crosses to the left.

use glam::Vec2;

use crate::geometry::{Pose, Side};
use crate::track::{Place, Track};

/// A ray that starts on an edge may find it this far behind, in metres.
const ROUNDING: f32 = 1e-3;

#[derive(Debug)]
pub struct RoadEdges(Vec<Section>);

/// A segment, in the frame of its start.
#[derive(Debug)]
struct Section {
    curvature: f32,
    half_width: f32,
    /// Where its centre line ends, and the unit vector along it there.
    end: Vec2,
    end_forward: Vec2,
}

impl RoadEdges {
    pub fn new(track: &Track) -> RoadEdges {
        let sections = track.segments().iter().map(|segment| {
            let end = Pose::default().advanced(segment.length, segment.curvature);
            Section {
                curvature: segment.curvature,
                half_width: segment.half_width(),
                end: end.position,
                end_forward: end.forward(),
            }
        });
        RoadEdges(sections.collect())
    }

    /// From a place on the road to its edge, at `angle` to the left of the road's direction, and at
    /// most `reach` metres.
    pub fn range(&self, from: Place, angle: f32, reach: f32) -> f32 {
        let (count, mut index) = (self.0.len(), from.segment);
        let centre = Pose::default().advanced(from.along, self.0[index].curvature);
        let mut origin = centre.to_world(Vec2::new(0.0, from.offset));
        let mut direction = Vec2::from_angle(centre.heading + angle);
        let mut travelled = 0.0;
        for _ in 0..=count {
            let section = &self.0[index];
            let to_edge = section.to_edge(origin, direction);
            let [to_start, to_end] = section.to_ends(origin, direction);
            let to_next = to_start.min(to_end);
            travelled += to_edge.min(to_next);
            if to_edge <= to_next || travelled >= reach {
                break;
            }
            origin += to_next * direction;
            let offset;
            if to_end < to_start {
                let back = Vec2::new(section.end_forward.x, -section.end_forward.y);
                (origin, direction) = (back.rotate(origin - section.end), back.rotate(direction));
                (index, offset) = ((index + 1) % count, origin.y);
            } else {
                (index, offset) = ((index + count - 1) % count, origin.y);
                let Section { end, end_forward, .. } = self.0[index];
                (origin, direction) =
                    (end + end_forward.rotate(origin), end_forward.rotate(direction));
            }
            // Where a circuit narrows from one segment to the next, the ray may end on the step.
            if (self.0[index].half_width..section.half_width).contains(&offset.abs()) {
                break;
            }
        }
        travelled.min(reach).max(0.0)
    }
}

impl Section {
    /// To where a ray leaves through either edge, were they endless; infinite if it never does.
    fn to_edge(&self, origin: Vec2, direction: Vec2) -> f32 {
        let k = self.curvature;
        let b = k * origin.dot(direction) - direction.y;
        let crossings = Side::BOTH.map(|side| {
            let e = side.sign() * self.half_width;
            let c = k * (origin.length_squared() - e * e) - 2.0 * (origin.y - e);
            let slope = -side.sign() * (b * b - k * c).sqrt();
            // Of the root's two forms, the one that subtracts no like numbers.
            if slope * b > 0.0 { -c / (b + slope) } else { (slope - b) / k }
        });
        crossings.into_iter().filter(|&it| it > -ROUNDING).fold(f32::INFINITY, f32::min)
    }

    /// The same for the lines across its start and its end.
    fn to_ends(&self, origin: Vec2, direction: Vec2) -> [f32; 2] {
        [(Vec2::ZERO, Vec2::NEG_X), (self.end, self.end_forward)].map(|(point, outwards)| {
            let approach = direction.dot(outwards);
            if approach > 0.0 { (point - origin).dot(outwards) / approach } else { f32::INFINITY }
        })
    }
}
