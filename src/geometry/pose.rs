use glam::Vec2;

/// A position and a heading, which make a frame with x ahead and y to the left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: Vec2,
    pub heading: f32,
}

impl Pose {
    /// The unit vector that points ahead.
    pub fn forward(self) -> Vec2 {
        Vec2::from_angle(self.heading)
    }

    /// Where a point of this frame lies in the world.
    pub fn to_world(self, local: Vec2) -> Vec2 {
        self.position + self.forward().rotate(local)
    }

    /// Where a point of the world lies in this frame.
    pub fn to_local(self, world: Vec2) -> Vec2 {
        Vec2::from_angle(-self.heading).rotate(world - self.position)
    }

    /// The pose after `distance` metres (negative: backwards) on an arc of the given curvature.
    pub fn advanced(self, distance: f32, curvature: f32) -> Pose {
        let half_turn = 0.5 * distance * curvature;
        let chord =
            if half_turn.abs() < 1e-4 { distance } else { distance * half_turn.sin() / half_turn };
        Pose {
            position: self.position + chord * Vec2::from_angle(self.heading + half_turn),
            heading: self.heading + 2.0 * half_turn,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn a_quarter_circle_to_the_left_ends_one_radius_ahead_and_aside() {
        let start = Pose { position: Vec2::new(3.0, 4.0), heading: 1.0 };
        let end = start.advanced(10.0 * FRAC_PI_2, 0.1);
        assert!(start.to_local(end.position).abs_diff_eq(Vec2::splat(10.0), 1e-4));
        assert!(start.to_world(Vec2::splat(10.0)).abs_diff_eq(end.position, 1e-4));
        assert!((end.heading - 1.0 - FRAC_PI_2).abs() < 1e-6);
    }
}
