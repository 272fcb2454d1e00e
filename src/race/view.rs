//! What a driver sees in a tick, and what it asks of its crew.

use glam::Vec2;

use crate::car::CarState;
use crate::geometry::Pose;

/// What a driver sees in one tick.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// Since the start, and negative before it.
    pub time: f64,
    /// Since the tick before.
    pub dt: f32,
    pub car: CarState,
    pub standing: Standing,
    /// Every other car that is still on the track.
    pub others: &'a [OtherCar],
}

/// Where a car stands in the race.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// The lap that it is on: 0 until it first crosses the line.
    pub lap: u32,
    /// The laps that follow this one.
    pub laps_left: u32,
    /// From the start line, in all laps together; negative on the grid.
    pub raced: f32,
    /// Whether it has taken the flag.
    pub finished: bool,
    /// The oldest penalty that it has yet to serve.
    pub penalty: Option<Penalty>,
    /// Its box, as an index into [`crate::track::Pits::boxes`].
    pub pit_box: Option<usize>,
    /// Whether a team-mate is being served in that box.
    pub pit_box_taken: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Penalty {
    DriveThrough,
    StopAndGo,
}

/// What can be seen of another car.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OtherCar {
    /// The same in every tick of a race, and less than the number of cars that started.
    pub id: usize,
    pub pose: Pose,
    /// In the world's frame.
    pub velocity: Vec2,
    pub yaw_rate: f32,
    /// Length and width.
    pub size: Vec2,
    /// As in [`CarState::distance`].
    pub distance: f32,
    /// From the centre line, positive to the left.
    pub offset: f32,
    /// As in [`Standing::raced`].
    pub raced: f32,
    pub is_team_mate: bool,
    /// Whether it is being served in its pit box.
    pub is_in_pit: bool,
}

/// What a driver asks of its pit crew.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Service {
    /// Litres to add.
    pub fuel: f32,
    /// Points of damage to repair.
    pub repair: f32,
    /// Whether to fit new tyres, where the game wears them.
    pub new_tyres: bool,
    /// The compound of the new tyres, by Speed Dreams' number; none keeps the kind that is on.
    pub compound: Option<u8>,
    /// Whether the stop only serves a stop-and-go penalty, in which case nothing is done to the car.
    pub stop_and_go: bool,
}
