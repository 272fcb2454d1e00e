//! Ranges to walls and cars, seen from above. Unlike SCR's range finders it works off the road.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::body::Sight;
use super::scenery::Scenery;
use crate::geometry::{Edge, Pose, Rectangle, wrap_angle};
use crate::track::Track;

/// In metres.
const REACH: f32 = 200.0;
/// Walls count this far along the centre line, since a ray takes a short cut through a bend.
const REACH_ALONG_ROAD: f32 = 1.5 * REACH;

/// For one track.
#[derive(Debug)]
pub struct Lidar {
    track: Arc<Track>,
    scenery: Scenery,
}

/// A lidar's rays, sorted by their angle to the left, so that an edge finds those that meet it.
#[derive(Clone, Debug)]
pub struct Fan(Vec<Ray>);

#[derive(Clone, Copy, Debug)]
struct Ray {
    angle: f32,
    direction: Vec2,
    /// Its place among the ranges.
    index: usize,
}

impl Fan {
    /// From angles in degrees, which as in SCR are negative to the left.
    pub fn new(degrees: &[f32]) -> Fan {
        let ray = |(index, degrees): (usize, &f32)| {
            let angle = wrap_angle(-degrees.to_radians());
            Ray { angle, direction: Vec2::from_angle(angle), index }
        };
        let mut rays: Vec<Ray> = degrees.iter().enumerate().map(ray).collect();
        rays.sort_by(|a, b| a.angle.total_cmp(&b.angle));
        Fan(rays)
    }

    /// Shortens the ranges of the rays that meet an edge, which is in the car's frame.
    fn cast(&self, edge: Edge, ranges: &mut [f32]) {
        let area = edge.from.perp_dot(edge.to);
        let ends = if area > 0.0 { [edge.from, edge.to] } else { [edge.to, edge.from] };
        let [right, left] = ends.map(Vec2::to_angle);
        let first = self.0.partition_point(|ray| ray.angle < right);
        let end = self.0.partition_point(|ray| ray.angle <= left);
        // An edge spans less than half a turn, unless it lies across the direction of astern.
        let is_astern = right - left > 1.0;
        let spans = if is_astern { [first..self.0.len(), 0..end] } else { [first..end, 0..0] };
        for ray in spans.into_iter().flatten().map(|index| &self.0[index]) {
            let range = area / ray.direction.perp_dot(edge.span());
            ranges[ray.index] = ranges[ray.index].min(range.abs());
        }
    }
}

impl Lidar {
    pub fn new(track: &Arc<Track>) -> Lidar {
        Lidar { track: Arc::clone(track), scenery: Scenery::new(track) }
    }

    /// In metres from the middle of the car, in the order in which the rays were given.
    pub fn ranges(&self, sight: &Sight, fan: &Fan) -> Vec<f32> {
        let from_above = |frame: glam::Affine3A| Pose {
            position: frame.translation.truncate(),
            heading: frame.transform_vector3(Vec3::X).truncate().to_angle(),
        };
        let own = from_above(sight.own.frame);
        let back = Vec2::from_angle(-own.heading);
        let slices = self.scenery.near(&self.track, sight.own.distance, REACH_ALONG_ROAD);
        let walls = slices.flat_map(|slice| slice.walls.iter().copied());
        let cars = sight.near(&self.track, REACH_ALONG_ROAD);
        let cars = cars.flat_map(|car| Rectangle::new(from_above(car.frame), car.size).edges());
        let mut ranges = vec![REACH; fan.0.len()];
        for edge in walls.chain(cars) {
            let [from, to] = [edge.from, edge.to].map(|end| back.rotate(end - own.position));
            fan.cast(Edge { from, to }, &mut ranges);
        }
        ranges
    }
}
