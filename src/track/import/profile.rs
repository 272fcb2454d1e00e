//! The heights of the road's edges along a segment of the file.

use crate::geometry::Side;
use crate::params::Fields;

/// Each edge is a cubic Hermite curve. What a segment leaves unsaid carries on from the last.
#[derive(Clone, Copy)]
pub struct Profile {
    /// Right, then left.
    edges: [Edge; 2],
    grade: Option<f32>,
    length: f32,
    /// Whether the edges are straight lines, which the games never cut into steps.
    pub is_linear: bool,
}

/// At the start and at the end.
#[derive(Clone, Copy)]
struct Edge {
    height: [f32; 2],
    tangent: [f32; 2],
}

const ENDS: [&str; 2] = ["start", "end"];
const SIDES: [&str; 2] = ["right", "left"];

impl Profile {
    pub fn level(height: f32) -> Profile {
        let edge = Edge { height: [height; 2], tangent: [0.0; 2] };
        Profile { edges: [edge; 2], grade: None, length: 0.0, is_linear: false }
    }

    /// The profile of the next segment.
    pub fn next(self, fields: Fields, length: f32, width: f32) -> Profile {
        let mut next = Profile {
            edges: self.edges.map(|Edge { height, tangent }| Edge {
                height: [height[1]; 2],
                tangent: [tangent[1]; 2],
            }),
            grade: fields.number("grade", "%").or(self.grade),
            length,
            is_linear: fields.choice("profil", &["spline", "linear"]) == Some("linear"),
        };
        let start = next.read_heights(fields, 0, None, width);
        next.read_heights(fields, 1, next.grade.map(|grade| start + length * grade), width);
        for (edge, side) in next.edges.iter_mut().zip(SIDES) {
            edge.tangent = if next.is_linear {
                [(edge.height[1] - edge.height[0]) / length; 2]
            } else {
                [0, 1].map(|end| {
                    let key = format!("profil {} tangent", ENDS[end]);
                    let own = fields.number(&format!("{key} {side}"), "%");
                    fields.number(&key, "%").or(own).unwrap_or(edge.tangent[end])
                })
            };
        }
        next
    }

    /// Sets both edges at one end, and returns the height of the middle there.
    fn read_heights(&mut self, fields: Fields, end: usize, graded: Option<f32>, width: f32) -> f32 {
        let key = format!("z {}", ENDS[end]);
        let level = fields.number(&key, "m");
        let [right, left] = [0, 1].map(|side| {
            let own = fields.number(&format!("{key} {}", SIDES[side]), "m");
            level.or(own).unwrap_or(self.edges[side].height[end])
        });
        let middle = level.or(graded).unwrap_or(0.5 * (right + left));
        let banking = fields.number(&format!("banking {}", ENDS[end]), "deg");
        let rise = 0.5 * banking.map_or(left - right, |angle| angle.tan() * width);
        self.edges[0].height[end] = middle - rise;
        self.edges[1].height[end] = middle + rise;
        middle
    }

    /// The height of an edge at a share of the way along.
    pub fn height(&self, side: Side, share: f32) -> f32 {
        let Edge { height: [from, to], tangent } = self.edges[side as usize];
        let (rest, arrived) = (1.0 - share, share * share * (3.0 - 2.0 * share));
        let bulge = share * rest * (rest * tangent[0] - share * tangent[1]);
        from + (to - from) * arrived + self.length * bulge
    }
}
