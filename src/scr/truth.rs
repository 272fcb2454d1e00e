//! What the sensors are worked out from, whether the offline model or a game has told it.

use glam::{Vec2, Vec3};

use crate::car::CarState;
use crate::sim::{Entrant, Pilot, Race};
use crate::track::Place;

/// One car in a race, at one instant.
#[derive(Clone, Debug)]
pub struct Truth {
    /// Since the start, and negative before it.
    pub time: f64,
    pub lap_began: f64,
    /// 0 before there is one.
    pub last_lap: f64,
    pub car: CarState,
    pub place: Place,
    /// From the start line, in all laps together.
    pub raced: f32,
    /// 1 for the leader.
    pub position: usize,
    /// Of the centre of gravity, above the ground.
    pub height: f32,
    /// Roll, pitch and yaw.
    pub attitude: Vec3,
    /// In the world's frame, and upwards.
    pub velocity: Vec3,
    /// Where the other cars are.
    pub others: Vec<Vec2>,
}

impl Truth {
    /// Cars that are out of the race have been taken away.
    pub fn of(race: &Race<impl Pilot>, index: usize) -> Truth {
        let (track, Entrant { vehicle, timing, .. }) = (&*race.track, &race.entrants[index]);
        let others = race.entrants.iter().enumerate();
        let others = others.filter(|(other, it)| *other != index && it.is_running());
        Truth {
            time: race.time(),
            lap_began: timing.total_time(),
            last_lap: timing.laps.last().map_or(0.0, |lap| lap.seconds),
            car: vehicle.state(track),
            place: vehicle.place(),
            raced: timing.standing(track, &race.event).raced,
            position: race.position(index),
            height: vehicle.height() - track.ground(vehicle.place()).height(),
            attitude: vehicle.attitude(),
            velocity: vehicle.velocity().extend(vehicle.climb()),
            others: others.map(|(_, it)| it.vehicle.pose().position).collect(),
        }
    }
}
