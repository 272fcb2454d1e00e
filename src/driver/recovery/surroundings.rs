//! The walls and cars around the car, and how much room they leave.

use super::chassis::{Chassis, Direction};
use super::traction::{Footing, Traction};
use super::walls::{Wall, Walls};
use crate::driver::rollout::Rollout;
use crate::driver::{Control, Situation};
use crate::geometry::{Circle, Edge, Pose, Rectangle};
use crate::race::OtherCar;

/// Room beyond this, in metres, is not measured.
pub const AMPLE_ROOM: f32 = 1.5;
/// A car that is already too close to something may come this much closer, in metres, as its
/// tail does when it steers away.
pub const SQUEEZE: f32 = 0.03;
/// On the inside of a bend, things that are near lie this many times as far off along the centre line.
const BEND_ALLOWANCE: f32 = 2.0;

/// A car that is slower than this, in m/s, is driven round. A faster one is traffic.
pub const SLOW: f32 = 3.0;

/// A view of what is near; it copies nothing.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub now: &'a Situation<'a>,
    pub chassis: Chassis,
    /// The pose of the rear axle.
    pub axle: Pose,
    walls: &'a Walls,
}

impl<'a> Surroundings<'a> {
    pub fn new(now: &'a Situation<'a>, walls: &'a Walls) -> Surroundings<'a> {
        let chassis = Chassis::new(now.spec);
        Surroundings { now, chassis, axle: chassis.axle(now.car.pose), walls }
    }

    /// The same walls, about a car that is elsewhere.
    pub fn at(&self, then: &'a Situation<'a>) -> Surroundings<'a> {
        Surroundings { now: then, axle: self.chassis.axle(then.car.pose), ..*self }
    }

    pub fn footing(&self) -> Footing {
        Traction::new(self.now).footing(self.now.track, &self.chassis, self.axle, self.now.place)
    }

    /// The acceleration that the car has to spare as it moves off, in m/s².
    pub fn spare(&self, direction: Direction) -> f32 {
        Traction::new(self.now).spare(self.footing(), direction, true)
    }

    /// After trying to move off uphill in the model. The games' driving aids, and their tyres at rest,
    /// can hold a car on a slope that it climbs with ease once it rolls.
    pub fn tried_traction(&self, control: &Control) -> Traction {
        /// It is tried on a grade above this.
        const SLOPING: f32 = 0.03;
        /// It aims for the first speed, and has moved off at the second.
        const AIM_M_S: f32 = 3.0;
        const MOVED_OFF_M_S: f32 = 0.3;
        let (traction, grade) = (Traction::new(self.now), self.footing().grade);
        if grade.abs() <= SLOPING {
            return traction;
        }
        let uphill = if grade < 0.0 { Direction::Reverse } else { Direction::Forward };
        let mut rollout = Rollout::from_now(self.now, control);
        let aim = uphill.sign() * AIM_M_S;
        let mut ticks = rollout.ticks(self.now, |then, control| control.manoeuvre(then, 0.0, aim));
        let is_held = !ticks.any(|car| uphill.sign() * car.velocity.x > MOVED_OFF_M_S);
        if is_held { traction.held_by(uphill, grade) } else { traction }
    }

    /// The walls within `reach` metres, and some beyond.
    pub fn walls(&self, reach: f32) -> &'a [Wall] {
        let along = (BEND_ALLOWANCE * reach).min(reach + 40.0);
        self.walls_along(-along, along)
    }

    /// The walls beside a stretch of road, whose ends are measured from the car.
    pub fn walls_along(&self, from: f32, to: f32) -> &'a [Wall] {
        self.walls.between(self.now.car.distance + from, self.now.car.distance + to)
    }

    /// The other cars within `reach` metres, but for those on another level of the track.
    pub fn cars(&self, reach: f32) -> impl Iterator<Item = &'a OtherCar> + use<'a> {
        let now = self.now;
        let near = Circle { centre: now.car.pose.position, radius: reach };
        now.view.others.iter().filter(move |car| {
            near.meets(Circle { centre: car.pose.position, radius: 0.5 * car.size.length() })
                && now.track.gap(now.car.distance, car.distance).abs()
                    < BEND_ALLOWANCE * (reach + car.size.x)
        })
    }

    /// Those of them that are [`SLOW`].
    pub fn obstacles(&self, reach: f32) -> impl Iterator<Item = &'a OtherCar> + use<'a> {
        self.cars(reach).filter(|car| car.velocity.length() < SLOW)
    }

    /// The walls and the sides of all cars within `reach` metres.
    pub fn edges(&self, reach: f32) -> impl Iterator<Item = Edge> + use<'a> {
        let sides = self.cars(reach).flat_map(|car| Rectangle::new(car.pose, car.size).edges());
        self.walls(reach).iter().map(|wall| wall.edge).chain(sides)
    }

    /// The room that the car would have with its rear axle at a pose; negative where it does not fit.
    pub fn room(&self, axle: Pose) -> f32 {
        let footprint = self.chassis.footprint(axle);
        let reach = footprint.centre.distance(self.now.car.pose.position)
            + footprint.half_size.length()
            + AMPLE_ROOM;
        let to_walls = room_among(&footprint, self.walls(reach).iter().map(|wall| wall.edge));
        self.obstacles(reach).map(|car| footprint.gap_to(&outline(car))).fold(to_walls, f32::min)
    }

    /// The least room that a move from a pose may leave: `margin`, or a little less than there is.
    pub fn least_room(&self, from: Pose, margin: f32) -> f32 {
        margin.min(self.room(from) - SQUEEZE)
    }

    /// How far the car can roll from a pose before it has less room than `margin`; none if it can go
    /// all of `most` metres. `steer` gives the curvature at each pose on the way.
    pub fn obstruction(
        &self,
        from: Pose,
        direction: Direction,
        most: f32,
        margin: f32,
        steer: impl FnMut(Pose) -> f32,
    ) -> Option<f32> {
        self.run_until_room(from, direction, most, self.least_room(from, margin), steer)
    }

    /// The same for a `least` room that has been fixed before. A car that has less may only gain.
    pub fn run_until_room(
        &self,
        from: Pose,
        direction: Direction,
        most: f32,
        least: f32,
        mut steer: impl FnMut(Pose) -> f32,
    ) -> Option<f32> {
        const SHORTEST_STEP_M: f32 = 0.1;
        const LONGEST_STEP_M: f32 = 0.5;
        const ROUNDING_M: f32 = 1e-3;
        let (mut axle, mut run, mut room) = (from, 0.0, self.room(from));
        let least = least.min(room - ROUNDING_M);
        while run < most {
            let step = (0.5 * (room - least))
                .clamp(SHORTEST_STEP_M, LONGEST_STEP_M)
                .min(most - run + ROUNDING_M);
            axle = axle.advanced(direction.sign() * step, self.chassis.steerable(steer(axle)));
            let before = std::mem::replace(&mut room, self.room(axle));
            if room < least {
                return Some(run + step * (before - least) / (before - room));
            }
            run += step;
        }
        None
    }
}

pub fn outline(car: &OtherCar) -> Rectangle {
    /// In metres. Its pose is that of its centre of gravity, which may be off its middle; and the
    /// roofs of two cars that lean meet before their sills do.
    const LEEWAY: glam::Vec2 = glam::Vec2::new(0.15, 0.12);
    Rectangle::new(car.pose, car.size + 2.0 * LEEWAY)
}

/// The least gap between a footprint and some edges, up to [`AMPLE_ROOM`].
#[inline]
fn room_among(footprint: &Rectangle, edges: impl Iterator<Item = Edge>) -> f32 {
    let Circle { centre, radius } = Circle::around(footprint);
    edges
        .filter(|edge| {
            edge.nearest(centre).distance_squared(centre) < (radius + AMPLE_ROOM).powi(2)
        })
        .map(|edge| footprint.gap_to(&edge.outline()))
        .fold(AMPLE_ROOM, f32::min)
}
