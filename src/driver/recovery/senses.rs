//! Range sensors, the ray fan and the stall sensor.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::Surroundings;
use crate::driver::tuning::RecoveryTuning;
use crate::geometry::{Edge, Pose, Side};

/// What one range sensor sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// From its mount to the nearest wall or car, or to the end of its reach.
    pub ray: Edge,
    /// The ray's length, if it ends on something.
    pub range: Option<f32>,
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub range: f32,
    pub surface: Edge,
}

struct RangeSensor {
    /// In shares of the way from the body's middle to its nose and to its left side.
    mount: Vec2,
    direction: f32,
    reach: f32,
}

fn range_sensors(tuning: &RecoveryTuning) -> [RangeSensor; 4] {
    [
        [tuning.left_ahead, tuning.left_aside, tuning.left_direction, tuning.left_reach],
        [tuning.front_ahead, tuning.front_aside, tuning.front_direction, tuning.front_reach],
        [tuning.right_ahead, tuning.right_aside, tuning.right_direction, tuning.right_reach],
        [tuning.rear_ahead, tuning.rear_aside, tuning.rear_direction, tuning.rear_reach],
    ]
    .map(|[ahead, aside, direction, reach]| RangeSensor {
        mount: Vec2::new(ahead, aside),
        direction,
        reach,
    })
}

/// Reads the left, front, right and rear range sensors.
pub fn read_ranges(around: &Surroundings) -> [Reading; 4] {
    let body = around.chassis.footprint(around.axle);
    range_sensors(&around.now.briefing.tuning.recovery).map(|sensor| {
        let from = body.centre + body.forward.rotate(sensor.mount * body.half_size);
        let ray = Edge::ray(from, around.axle.heading + sensor.direction, sensor.reach);
        let edges = around.edges(sensor.reach + body.half_size.length());
        let range = cast(ray, edges).map(|hit| hit.range);
        let to = range.map_or(ray.to, |range| ray.at(range / sensor.reach));
        Reading { ray: Edge { from, to }, range }
    })
}

/// The first surface that a ray meets.
pub fn cast(ray: Edge, surfaces: impl Iterator<Item = Edge>) -> Option<Hit> {
    surfaces
        .filter_map(|surface| Some((ray.crossing(surface)?, surface)))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(share, surface)| Hit { range: share * ray.span().length(), surface })
}

/// The ray fan: what rays from a point hit on one side, from square to the motion round to along
/// it. Taking the first hit that matters, in this fixed order, keeps the choice from flickering
/// between two surfaces that are about as near.
pub fn fan<Surfaces: Iterator<Item = Edge>>(
    motion: Pose,
    side: Side,
    reach: f32,
    surfaces: impl Fn() -> Surfaces,
) -> impl Iterator<Item = Hit> {
    const RAYS: u8 = 7;
    (0..RAYS).rev().filter_map(move |ray| {
        let angle = side.sign() * FRAC_PI_2 * f32::from(ray) / f32::from(RAYS - 1);
        cast(Edge::ray(motion.position, motion.heading + angle, reach), surfaces())
    })
}

/// Reports a move that was commanded but impeded.
#[derive(Clone, Copy, Debug, Default)]
pub struct StallSensor {
    /// Where the car was when it last made way, and for how long it has tried since.
    anchor: Vec2,
    trying_for: f32,
}

impl StallSensor {
    /// It goes by position, since a car that is pressed against a wall still shows some speed.
    /// Creeping down a bank, against its `way`, is no headway.
    pub fn feel(&mut self, position: Vec2, way: Vec2, is_driving: bool, dt: f32) {
        const ALONG_THE_WAY_M: f32 = 0.08;
        const ANY_WAY_M: f32 = 1.0;
        let moved = position - self.anchor;
        if moved.dot(way) > ALONG_THE_WAY_M || moved.length() > ANY_WAY_M {
            *self = StallSensor { anchor: position, trying_for: 0.0 };
        } else if is_driving {
            self.trying_for += dt;
        }
    }

    pub fn is_stalled(&self, tuning: &RecoveryTuning) -> bool {
        self.trying_for > tuning.stall_time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fan_keeps_to_the_wall_beside_it_although_the_one_ahead_is_nearer() {
        let beside = Edge::ray(Vec2::new(-20.0, 5.0), 0.0, 40.0);
        let ahead = Edge::ray(Vec2::new(4.0, -20.0), FRAC_PI_2, 40.0);
        let first = |side| fan(Pose::default(), side, 30.0, || [ahead, beside].into_iter()).next();
        assert_eq!(
            first(Side::Left).map(|hit| (hit.surface, hit.range.round())),
            Some((beside, 5.0))
        );
        assert_eq!(first(Side::Right).map(|hit| hit.surface), Some(ahead));
    }

    #[test]
    fn only_a_car_that_drives_and_gets_nowhere_has_stalled() {
        let has_stalled = |is_driving: bool, position: fn(f32) -> f32| {
            let mut sensor = StallSensor::default();
            (0..100).for_each(|tick| {
                sensor.feel(Vec2::X * position(tick as f32), Vec2::X, is_driving, 0.02)
            });
            sensor.is_stalled(&RecoveryTuning::default())
        };
        assert!(has_stalled(true, |tick| 0.03 * tick.sin()), "shaking against a wall");
        assert!(!has_stalled(true, |tick| 0.01 * tick), "creeping");
        assert!(!has_stalled(false, |_| 0.0), "waiting");
    }
}
