//! Cars as things that see and are seen.

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};

use crate::car::Spec;
use crate::sim::Race;
use crate::track::Track;

/// One car among the others, at one instant.
#[derive(Clone, Debug)]
pub struct Sight {
    pub own: Body,
    pub others: Vec<Body>,
}

#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// From the middle of its floor to the world.
    pub frame: Affine3A,
    /// Length and width.
    pub size: Vec2,
    /// From the start line, which tells the two roads of a crossing apart.
    pub distance: f32,
}

impl Body {
    /// With the centre of gravity at a point, and a roll, pitch and yaw.
    pub fn new(spec: &Spec, point: Vec3, attitude: Vec3, distance: f32) -> Body {
        let turn = Quat::from_euler(EulerRot::ZYX, attitude.z, attitude.y, attitude.x);
        let floor = point + turn * spec.body_centre.extend(-spec.gravity_height);
        Body { frame: Affine3A::from_rotation_translation(turn, floor), size: spec.size, distance }
    }
}

impl Sight {
    /// From an entrant's car. Those that are out of the race have been taken away.
    pub fn of<P>(race: &Race<P>, index: usize) -> Sight {
        let body = |index: usize| {
            let vehicle = &race.entrants[index].vehicle;
            let point = vehicle.pose().position.extend(vehicle.height());
            Body::new(
                vehicle.spec(),
                point,
                vehicle.attitude(),
                race.track.distance(vehicle.place()),
            )
        };
        let is_seen = |&other: &usize| other != index && race.entrants[other].is_running();
        let others = (0..race.entrants.len()).filter(is_seen).map(body).collect();
        Sight { own: body(index), others }
    }

    /// The other cars within `reach` metres along the centre line.
    pub(super) fn near(&self, track: &Track, reach: f32) -> impl Iterator<Item = &Body> {
        self.others.iter().filter(move |it| track.gap(self.own.distance, it.distance).abs() < reach)
    }
}
