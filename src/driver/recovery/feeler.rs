//! The feeler: a stick from the car to the centre of its tightest turning circle, and from there
//! straight at a wall. It touches at the last moment at which turning still avoids the wall.
//!
//! The formulas are for one wall and one way of turning. `x` is the position relative to the
//! closest allowed line, negative on the free side; `a` is the heading, 90° straight at the wall and
//! 180° along it after turning away; `r` is the turning radius; `s` is the way until the turn begins.

use std::f32::consts::PI;

use glam::Vec2;

use super::chassis::{Chassis, Direction};
use crate::geometry::{Circle, Edge, Pose, Side, wrap_angle};

/// How far the car would cross the line if it went straight for `s` and then turned.
pub fn overshoot(x: f32, a: f32, r: f32, s: f32) -> f32 {
    x + s * a.sin() + r * (1.0 + a.cos())
}

/// The heading at which [`overshoot`] is exactly 0: the steepest that is still safe.
pub fn smoothed_heading(x: f32, r: f32, s: f32) -> f32 {
    if x >= 0.0 {
        return PI;
    }
    s.atan2(r) + (-(x + r) / r.hypot(s)).min(1.0).acos()
}

/// A moving car's feeler, for walls on one side.
#[derive(Clone, Copy, Debug)]
pub struct Feeler {
    /// The rear axle's position and direction of travel, which in reverse is not where the car points.
    pub motion: Pose,
    /// Where the wall is, looking in that direction. The car turns to the other side.
    pub side: Side,
    pub radius: f32,
    /// The way that the car covers before it turns.
    pub lead: f32,
    /// How much wider than the axle's circle the body's outer corner swings, with the margin.
    pub swing: f32,
}

/// What a feeler that touches a wall asks for.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// The direction of travel to take.
    pub course: f32,
    /// The largest radius that clears the wall on the present course; 0 if none does.
    pub radius: f32,
}

impl Feeler {
    /// `grip` is the sideways acceleration that the car can count on, and `lag` the time until it has it.
    pub fn new(
        chassis: &Chassis,
        motion: Pose,
        direction: Direction,
        side: Side,
        speed: f32,
        grip: f32,
        lag: f32,
        margin: f32,
    ) -> Feeler {
        let radius = (speed * speed / grip).max(chassis.tightest.recip());
        let overhang = chassis.half_size.x + direction.sign() * chassis.to_middle;
        let swing = (radius + chassis.half_size.y).hypot(overhang) - radius + margin;
        Feeler { motion, side, radius, lead: speed * lag, swing }
    }

    /// Feels for a wall, taken as endless. Any wall is a rotation of the formulas' wall, and the
    /// other side is their mirror image.
    pub fn touch(&self, wall: Edge) -> Option<Touch> {
        let along = wall.span().try_normalize()?;
        let aside = self.side.sign() * along.perp_dot(wall.from - self.motion.position);
        let parallel = (along * aside.signum()).to_angle();
        let a = PI - self.side.sign() * wrap_angle(self.motion.heading - parallel);
        let x = self.swing - aside.abs();
        (a < PI && overshoot(x, a, self.radius, self.lead) > 0.0).then(|| Touch {
            course: parallel
                + self.side.sign() * (PI - smoothed_heading(x, self.radius, self.lead)),
            radius: (-(x + self.lead * a.sin()) / (1.0 + a.cos())).max(0.0),
        })
    }

    /// Whether the outer corner's circle meets this very piece of wall, somewhere ahead.
    pub fn sweeps(&self, wall: Edge) -> bool {
        let centre = self.motion.to_world(Vec2::new(self.lead, -self.side.sign() * self.radius));
        let crossing = Circle { centre, radius: self.radius + self.swing }.crossing(wall);
        crossing.is_some_and(|share| self.motion.to_local(wall.at(share)).x > 0.0)
    }
}
