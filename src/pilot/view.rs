//! What a driver of one's own sees.

use crate::car::Spec;
use crate::geometry::{Rectangle, Side, wrap_angle};
use crate::race;
use crate::track::{Place, Track};

/// The car, the road and the other cars in one tick.
///
/// Quantities are SI. Points and velocities are `[ahead, left]` in the car's own frame, from its
/// centre of gravity. Angles, offsets and curvatures are positive to the left.
#[derive(Clone, Copy)]
pub struct View<'a> {
    seen: race::View<'a>,
    track: &'a Track,
    spec: &'a Spec,
    place: Place,
}

/// Another car that is still in the race.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opponent {
    /// Its place on the grid, from 0.
    pub id: usize,
    /// In your car's frame.
    pub position: [f32; 2],
    /// Over the ground, in your car's frame.
    pub velocity: [f32; 2],
    /// How far ahead it is along the centre line, by the shorter way round; negative behind.
    pub gap: f32,
    /// From the centre line.
    pub offset: f32,
    /// How far ahead it is in the race, whole laps included.
    pub lead: f32,
    /// Team-mates may share a pit box.
    pub is_team_mate: bool,
    /// Whether it is being served in its box.
    pub is_in_pit: bool,
}

/// The pit lane and a car's box in it. Distances are from the start line, which the lane may span.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pits {
    /// Where the lane begins to leave the road.
    pub entry: f32,
    /// Where the speed limit begins.
    pub start: f32,
    /// Where it ends.
    pub end: f32,
    /// Where the lane has joined the road again.
    pub exit: f32,
    /// In m/s.
    pub speed_limit: f32,
    /// Where the middle of the box is.
    pub box_distance: f32,
    /// How far that is from the centre line.
    pub box_offset: f32,
    /// Across the road. The lane runs between the boxes and the road.
    pub box_width: f32,
    /// Whether a team-mate is being served in it.
    pub is_box_taken: bool,
}

/// A punishment of the skill level pro. A car that does not serve it within five laps is taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Penalty {
    /// To drive through the pit lane without a stop.
    DriveThrough,
    /// To stop in the box for [`Service::stop_and_go`](crate::Service::stop_and_go).
    StopAndGo,
}

impl<'a> View<'a> {
    pub(crate) fn new(seen: race::View<'a>, track: &'a Track, spec: &'a Spec) -> View<'a> {
        let place =
            track.locate(seen.car.pose.position, track.place(seen.car.distance, 0.0).segment);
        View { seen, track, spec, place }
    }

    pub(super) fn inner(&self) -> &race::View<'a> {
        &self.seen
    }

    /// Seconds since the start, and negative before it.
    pub fn time(&self) -> f64 {
        self.seen.time
    }

    /// The car's velocity.
    pub fn velocity(&self) -> [f32; 2] {
        self.seen.car.velocity.into()
    }

    /// How fast the car turns, in rad/s.
    pub fn yaw_rate(&self) -> f32 {
        self.seen.car.yaw_rate
    }

    /// How fast each tyre's tread moves, which is more than the car's speed in wheelspin: front right,
    /// front left, rear right, rear left.
    pub fn wheel_speeds(&self) -> [f32; 4] {
        std::array::from_fn(|it| self.seen.car.wheels[it].spin * self.spec.wheels[it].radius)
    }

    /// The gear that is in.
    pub fn gear(&self) -> i32 {
        self.seen.car.gear
    }

    /// The car's highest gear.
    pub fn top_gear(&self) -> i32 {
        self.spec.drivetrain.top_gear()
    }

    /// The engine's speed as a share of its limiter's.
    pub fn revs(&self) -> f32 {
        self.seen.car.engine_speed / self.spec.engine.limiter
    }

    /// The angle of the front wheels at full lock.
    pub fn steer_lock(&self) -> f32 {
        self.spec.steer_lock
    }

    /// The litres that are left.
    pub fn fuel(&self) -> f32 {
        self.seen.car.fuel
    }

    /// The litres that the tank holds.
    pub fn tank(&self) -> f32 {
        self.spec.tank
    }

    /// In the game's points: 10,000 wreck a car.
    pub fn damage(&self) -> f32 {
        self.seen.car.damage
    }

    /// What is left of each tyre's tread, from 1 to 0. It stays 1 where the game does not wear tyres.
    pub fn treads(&self) -> [f32; 4] {
        self.seen.car.wheels.map(|wheel| wheel.tread)
    }

    /// The lap that the car is on: 0 until it first crosses the line.
    pub fn lap(&self) -> u32 {
        self.seen.standing.lap
    }

    /// The laps that follow this one.
    pub fn laps_left(&self) -> u32 {
        self.seen.standing.laps_left
    }

    /// The oldest penalty that the car has yet to serve.
    pub fn penalty(&self) -> Option<Penalty> {
        self.seen.standing.penalty.map(|penalty| match penalty {
            race::Penalty::DriveThrough => Penalty::DriveThrough,
            race::Penalty::StopAndGo => Penalty::StopAndGo,
        })
    }

    /// The pit lane and the car's box, if it has one.
    pub fn pits(&self) -> Option<Pits> {
        let (pits, standing) = (self.track.pits()?, self.seen.standing);
        let own = pits.boxes.get(standing.pit_box?)?;
        Some(Pits {
            entry: pits.entry,
            start: pits.start,
            end: pits.end,
            exit: pits.exit,
            speed_limit: pits.speed_limit,
            box_distance: own.distance,
            box_offset: own.offset,
            box_width: pits.box_width,
            is_box_taken: standing.pit_box_taken,
        })
    }

    /// How far the car is from the start line, along the centre line.
    pub fn distance(&self) -> f32 {
        self.seen.car.distance
    }

    /// How far the car is from the centre line.
    pub fn offset(&self) -> f32 {
        self.place.offset
    }

    /// How far the car has to turn to face down the road.
    pub fn angle_to_road(&self) -> f32 {
        wrap_angle(self.track.heading(self.place) - self.seen.car.pose.heading)
    }

    /// The point that lies `ahead` metres along the centre line, and `offset` metres beside it.
    pub fn road_point(&self, ahead: f32, offset: f32) -> [f32; 2] {
        let point = self.track.pose(Place { offset, ..self.place_ahead(ahead) }).position;
        self.seen.car.pose.to_local(point).into()
    }

    /// One over the radius of the centre line `ahead` metres on: 0 on a straight.
    pub fn road_curvature(&self, ahead: f32) -> f32 {
        self.track.segment(self.place_ahead(ahead)).curvature
    }

    /// The road's width `ahead` metres on.
    pub fn road_width(&self, ahead: f32) -> f32 {
        2.0 * self.track.segment(self.place_ahead(ahead)).half_width()
    }

    /// What the road multiplies the tyres' grip by, `ahead` metres on.
    pub fn road_friction(&self, ahead: f32) -> f32 {
        self.track.ground(self.place_ahead(ahead)).surface.friction
    }

    /// The same for the ground under the car, be it road or not.
    pub fn ground_friction(&self) -> f32 {
        self.track.ground(self.place).surface.friction
    }

    /// The offsets of the first wall on the right and on the left, `ahead` metres on.
    pub fn walls(&self, ahead: f32) -> [f32; 2] {
        Side::BOTH.map(|side| side.sign() * self.track.to_wall(self.place_ahead(ahead), side))
    }

    /// Where each of the other cars is.
    pub fn others(&self) -> impl Iterator<Item = [f32; 2]> {
        self.seen.others.iter().map(|other| self.seen.car.pose.to_local(other.pose.position).into())
    }

    /// The other cars, in the same order, with all that can be seen of them.
    pub fn opponents(&self) -> impl Iterator<Item = Opponent> {
        let (own, forward) = (&self.seen.car, self.seen.car.pose.forward());
        self.seen.others.iter().map(move |other| Opponent {
            id: other.id,
            position: own.pose.to_local(other.pose.position).into(),
            velocity: [forward.dot(other.velocity), forward.perp_dot(other.velocity)],
            gap: self.track.gap(own.distance, other.distance),
            offset: other.offset,
            lead: other.raced - self.seen.standing.raced,
            is_team_mate: other.is_team_mate,
            is_in_pit: other.is_in_pit,
        })
    }

    /// The corners of the car's body, and then of each other car's, anticlockwise from front right.
    pub fn outlines(&self) -> impl Iterator<Item = [[f32; 2]; 4]> {
        let pose = self.seen.car.pose;
        let others = self.seen.others.iter().map(|other| Rectangle::new(other.pose, other.size));
        let bodies = [self.spec.body(pose)].into_iter().chain(others);
        bodies.map(move |body| body.corners().map(|corner| pose.to_local(corner).into()))
    }

    fn place_ahead(&self, ahead: f32) -> Place {
        self.track.place(self.seen.car.distance + ahead, 0.0)
    }
}
