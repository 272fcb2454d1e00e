//! A segment of the file seen from above, and how the games cut it into arcs.
//!
//! The arithmetic is in `f32` and in the games' order, because nothing closes the loop: on a long
//! track, rounding alone moves the last corners by more than a tyre's width.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::params::{Fields, Problem, Section};

/// A straight, or a turn whose radius may change.
#[derive(Clone, Copy)]
pub struct Shape {
    /// As the file implies it. A turn whose radius changes ends up a little shorter.
    pub length: f32,
    turn: Option<Turn>,
}

#[derive(Clone, Copy)]
struct Turn {
    /// +1 to the left and -1 to the right.
    sign: f32,
    radii: [f32; 2],
    angle: f32,
}

/// A piece of constant curvature.
#[derive(Clone, Copy)]
pub struct Step {
    pub length: f32,
    /// Both positive to the left, and 0 on a straight.
    radius: f32,
    angle: f32,
}

/// The two edges of the road where the track so far ends.
#[derive(Clone, Copy)]
pub struct Pen {
    right: Vec2,
    left: Vec2,
    width: f32,
    pub heading: f32,
}

impl Shape {
    /// None for a section that the games skip.
    pub fn read(section: &Section, fields: Fields) -> Result<Option<Shape>, Problem> {
        let name = &section.name;
        let positive = |key: &str, unit: &str| match fields.number(key, unit) {
            Some(value) if value >= 0.0 => Ok(value),
            Some(value) => {
                Err(section.problem(format!("\"{key}\" of \"{name}\" is {value}, below 0")))
            }
            None => Err(section.problem(format!("the segment \"{name}\" has no \"{key}\""))),
        };
        let sign = match fields.text("type") {
            Some("str") => return Ok(Some(Shape { length: positive("lg", "m")?, turn: None })),
            Some("lft") => 1.0,
            Some("rgt") => -1.0,
            Some(other) => {
                return Err(section.problem(format!(
                    "the type of \"{name}\" is \"{other}\", which is none of \"str\", \"lft\" and \"rgt\""
                )));
            }
            None => return Ok(None),
        };
        let (radius, angle) = (positive("radius", "m")?, positive("arc", "deg")?);
        let radii = [radius, fields.number("end radius", "m").unwrap_or(radius)];
        if angle > 1.001 * TAU {
            return Err(section.problem(format!(
                "\"{name}\" turns by {angle} radians, more than a circle; is unit=\"deg\" missing?"
            )));
        }
        if radii.iter().any(|&radius| radius <= 0.0) {
            return Err(section.problem(format!("a radius of \"{name}\" is not above 0")));
        }
        let length = 0.5 * (radii[0] + radii[1]) * angle;
        Ok(Some(Shape { length, turn: Some(Turn { sign, radii, angle }) }))
    }

    /// Pieces of equal length. Their radii are spaced evenly, and their angles add up to the turn's.
    pub fn steps(self, count: usize) -> Vec<Step> {
        let mut length = self.length / count as f32;
        let Some(Turn { sign, radii: [first, last], angle }) = self.turn else {
            return vec![Step { length, radius: 0.0, angle: 0.0 }; count];
        };
        if first == last {
            let angle = sign * angle / count as f32;
            return vec![Step { length, radius: sign * first, angle }; count];
        }
        let growth = (last - first) / (count.max(2) - 1) as f32;
        let radii = std::iter::successors(Some(first), |radius| Some(radius + growth)).take(count);
        if count > 1 {
            length *= angle / radii.clone().map(|radius| length / radius).sum::<f32>();
        }
        let step =
            |radius: f32| Step { length, radius: sign * radius, angle: sign * length / radius };
        radii.map(step).collect()
    }
}

impl Step {
    pub fn curvature(self) -> f32 {
        if self.radius == 0.0 { 0.0 } else { self.radius.recip() }
    }
}

impl Pen {
    pub fn new(centre: Vec2, heading: f32, width: f32) -> Pen {
        let across = Vec2::from_angle(heading).perp() * width;
        let right = centre - 0.5 * across;
        Pen { right, left: right + across, width, heading }
    }

    pub fn centre(self) -> Vec2 {
        self.right.midpoint(self.left)
    }

    pub fn draw(&mut self, step: Step) {
        let forward = Vec2::from_angle(self.heading);
        if step.radius == 0.0 {
            self.right += step.length * forward;
            self.left += step.length * forward;
            return;
        }
        let sign = step.radius.signum();
        let (inner, outer) = if sign > 0.0 {
            (&mut self.left, &mut self.right)
        } else {
            (&mut self.right, &mut self.left)
        };
        let inner_radius = step.radius.abs() - 0.5 * self.width;
        let pivot = *inner + sign * inner_radius * forward.perp();
        self.heading += step.angle;
        let outwards = -sign * Vec2::from_angle(self.heading).perp();
        *inner = pivot + inner_radius * outwards;
        *outer = pivot + (inner_radius + self.width) * outwards;
    }
}
