use glam::Vec2;

use super::Pose;

/// A rectangle at any angle: a car's footprint or a piece of wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub centre: Vec2,
    /// The unit vector along its length.
    pub forward: Vec2,
    /// Half its length and half its width.
    pub half_size: Vec2,
}

/// How two rectangles overlap.
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    /// The unit vector along which the first gets free soonest.
    pub normal: Vec2,
    /// How far it has to move.
    pub depth: f32,
    /// The middle of where they touch.
    pub point: Vec2,
}

impl Rectangle {
    /// A rectangle of the given length and width, centred on the pose.
    pub fn new(pose: Pose, size: Vec2) -> Rectangle {
        Rectangle { centre: pose.position, forward: pose.forward(), half_size: 0.5 * size }
    }

    /// Front right, front left, rear left, rear right: once round, anticlockwise.
    pub fn corners(&self) -> [Vec2; 4] {
        let (ahead, left) =
            (self.forward * self.half_size.x, self.forward.perp() * self.half_size.y);
        [ahead - left, ahead + left, left - ahead, -ahead - left].map(|corner| self.centre + corner)
    }

    /// How far it reaches from its centre along a unit vector.
    pub fn reach(&self, direction: Vec2) -> f32 {
        self.half_size.x * self.forward.dot(direction).abs()
            + self.half_size.y * self.forward.perp_dot(direction).abs()
    }

    /// The point of this rectangle that is nearest to `point`.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        let apart = point - self.centre;
        let local = Vec2::new(self.forward.dot(apart), self.forward.perp_dot(apart));
        self.centre + self.forward.rotate(local.clamp(-self.half_size, self.half_size))
    }

    /// The overlap with `other`, if there is one, by the separating axis test.
    pub fn overlap(&self, other: &Rectangle) -> Option<Overlap> {
        let apart = self.centre - other.centre;
        let (mut depth, mut normal) = (f32::INFINITY, Vec2::X);
        for axis in [other.forward.perp(), other.forward, self.forward.perp(), self.forward] {
            let shared = self.reach(axis) + other.reach(axis) - apart.dot(axis).abs();
            if shared <= 0.0 {
                return None;
            }
            if shared < depth {
                (depth, normal) = (shared, axis * apart.dot(axis).signum());
            }
        }
        Some(Overlap { normal, depth, point: self.contact_point(other) })
    }

    /// The mean of the corners that lie inside the other rectangle.
    fn contact_point(&self, other: &Rectangle) -> Vec2 {
        const TOUCHING_M: f32 = 0.005;
        let (mut sum, mut count) = (Vec2::ZERO, 0.0);
        for (one, another) in [(self, other), (other, self)] {
            for corner in one.corners() {
                if another.nearest(corner).distance(corner) < TOUCHING_M {
                    sum += corner;
                    count += 1.0;
                }
            }
        }
        if count > 0.0 { sum / count } else { self.nearest(other.nearest(self.centre)) }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    fn car(x: f32, y: f32, heading: f32) -> Rectangle {
        Rectangle::new(Pose { position: Vec2::new(x, y), heading }, Vec2::new(4.0, 2.0))
    }

    #[test]
    fn a_nose_in_a_door_is_pushed_straight_back() {
        let overlap = car(0.0, 0.0, 0.0).overlap(&car(2.9, 0.5, FRAC_PI_2)).unwrap();
        assert!(overlap.normal.abs_diff_eq(Vec2::NEG_X, 1e-5));
        assert!((overlap.depth - 0.1).abs() < 1e-5);
        assert!(overlap.point.abs_diff_eq(Vec2::new(2.0, 0.0), 1e-4));
    }

    #[test]
    fn cars_side_by_side_do_not_overlap() {
        assert!(car(0.0, 0.0, 0.0).overlap(&car(1.0, 2.1, 0.0)).is_none());
    }
}
