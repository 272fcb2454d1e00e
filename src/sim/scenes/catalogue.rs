//! The named scenes. Each is played on the proving ground's first straight.

use std::sync::Arc;

use super::Take;
use super::ground::{Beside, Soil, proving_ground};
use super::stage::{Crew, Role, Stage};
use crate::driver::{Briefing, Driver};
use crate::geometry::Side;
use crate::mishap::Placing;
use crate::track::Track;

/// A car that has not recovered after this many seconds is stuck.
const PATIENCE: f64 = 120.0;

/// A car in a scene: its role, its distance and offset in metres, its angle to the road in
/// degrees, and its speed in m/s.
type Part = (Role, f32, f32, f32, f32);

pub struct Scene {
    pub name: &'static str,
    pub about: &'static str,
    road_width: f32,
    beside: fn(f32, Side) -> Beside,
    /// Ours comes first.
    cast: &'static [Part],
    damage: f32,
    may_search: bool,
}

use Role::{Hidden, Ours, Parked, Passing, Queueing};

/// The barriers stand 10 m from the centre line.
const USUAL: Scene = Scene {
    name: "",
    about: "",
    road_width: 12.0,
    beside: |_, _| Beside::of(Soil::Grass, 4.0),
    cast: &[],
    damage: 0.0,
    may_search: true,
};

/// A pit wall on the left from 100 to 200 m, 6 to 6.5 m from the centre line.
const PIT_WALL: Scene = Scene {
    beside: |distance, side| Beside {
        has_pit_wall: side == Side::Left && (100.0..200.0).contains(&distance),
        ..Beside::of(if side == Side::Left { Soil::Asphalt } else { Soil::Grass }, 9.0)
    },
    ..USUAL
};

/// A road 42 m wide between walls, with three rows of parked cars across it. Each row leaves a gap
/// at the other end from the last, and a spur makes a dead end of the straight way.
const MAZE: Scene = Scene {
    road_width: 42.0,
    beside: |_, _| Beside::of(Soil::Asphalt, 0.5),
    cast: &[
        (Ours, 92.0, 16.0, 0.0, 0.0),
        (Parked, 110.0, 19.0, 90.0, 0.0),
        (Parked, 110.0, 14.0, 90.0, 0.0),
        (Parked, 110.0, 9.0, 90.0, 0.0),
        (Parked, 110.0, 4.0, 90.0, 0.0),
        (Parked, 110.0, -1.0, 90.0, 0.0),
        (Parked, 132.0, -19.0, 90.0, 0.0),
        (Parked, 132.0, -14.0, 90.0, 0.0),
        (Parked, 132.0, -9.0, 90.0, 0.0),
        (Parked, 132.0, -4.0, 90.0, 0.0),
        (Parked, 132.0, 1.0, 90.0, 0.0),
        (Parked, 154.0, 19.0, 90.0, 0.0),
        (Parked, 154.0, 14.0, 90.0, 0.0),
        (Parked, 154.0, 9.0, 90.0, 0.0),
        (Parked, 154.0, 4.0, 90.0, 0.0),
        (Parked, 154.0, -1.0, 90.0, 0.0),
        (Parked, 106.3, -2.3, 0.0, 0.0),
    ],
    ..USUAL
};

pub const SCENES: &[Scene] = &[
    Scene {
        name: "nose-in-wall",
        about: "At rest with the nose against the barrier",
        cast: &[(Ours, 100.0, 7.4, 60.0, 0.0)],
        ..USUAL
    },
    Scene {
        name: "tail-in-wall",
        about: "At rest with the tail against the barrier, where reversing is no use",
        cast: &[(Ours, 100.0, 7.4, -100.0, 0.0)],
        ..USUAL
    },
    Scene {
        name: "slanted-wall",
        about: "Facing down the road, against a wall that closes in on it",
        beside: |distance, _| Beside {
            width: [distance, distance + 10.0].map(|at| (111.0 - at).clamp(1.0, 11.0)),
            ..Beside::of(Soil::Grass, 0.0)
        },
        cast: &[(Ours, 101.3, 12.0, 0.0, 0.0)],
        ..USUAL
    },
    Scene {
        name: "pit-wall-end",
        about: "Facing down the road, against the end of the pit wall",
        cast: &[(Ours, 97.2, 6.3, 0.0, 0.0)],
        ..PIT_WALL
    },
    Scene {
        name: "pit-wall-road-face",
        about: "Nose against the pit wall, from the road",
        cast: &[(Ours, 150.0, 3.4, 75.0, 0.0)],
        ..PIT_WALL
    },
    Scene {
        name: "pit-wall-lane-face",
        about: "Nose against the pit wall from behind it, pointing at the road",
        cast: &[(Ours, 150.0, 9.1, -75.0, 0.0)],
        ..PIT_WALL
    },
    Scene {
        name: "boxed-in",
        about: "Nose to the wall, with cars behind and to one side",
        cast: &[
            (Ours, 100.0, 7.4, 90.0, 0.0),
            (Parked, 100.0, 2.2, 0.0, 0.0),
            (Parked, 94.5, 7.0, 90.0, 0.0),
        ],
        ..USUAL
    },
    Scene {
        name: "blocked-grid",
        about: "A car parked across the grid, just ahead",
        cast: &[(Ours, 100.0, 2.0, 0.0, 0.0), (Parked, 104.0, 2.0, 90.0, 0.0)],
        ..USUAL
    },
    Scene {
        name: "narrow-street",
        about: "Facing the wrong way between walls 7.5 m apart",
        road_width: 7.0,
        beside: |_, _| Beside::of(Soil::Asphalt, 0.25),
        cast: &[(Ours, 100.0, 0.0, 180.0, 0.0)],
        ..USUAL
    },
    Scene {
        name: "sand",
        about: "Deep in a sand trap that falls away from the road, facing the barrier",
        beside: |_, _| Beside { fall: 0.12, ..Beside::of(Soil::Sand, 20.0) },
        cast: &[(Ours, 100.0, -23.0, -110.0, 0.0)],
        ..USUAL
    },
    Scene {
        name: "half-wrecked",
        about: "Boxed in, in a car that one more knock would put out of the race",
        cast: &[(Ours, 100.0, -7.4, -80.0, 0.0), (Parked, 100.0, -2.2, 0.0, 0.0)],
        damage: 9990.0,
        ..USUAL
    },
    Scene {
        name: "veer",
        about: "At 25 m/s and heading for the barrier",
        cast: &[(Ours, 100.0, 0.0, 35.0, 25.0)],
        ..USUAL
    },
    Scene {
        name: "rolling-backwards",
        about: "Spun round at 30 m/s, and rolling tail first at the pit wall",
        cast: &[(Ours, 110.0, 2.0, 195.0, -30.0)],
        ..PIT_WALL
    },
    Scene {
        name: "spin-in-traffic",
        about: "Spun to the edge of the road, where the way out is backwards into three cars that do not brake",
        beside: |_, _| Beside::of(Soil::Grass, 1.5),
        cast: &[
            (Ours, 150.0, 4.9, 100.0, 0.0),
            (Passing, 100.0, 0.0, 0.0, 25.0),
            (Passing, 55.0, 0.5, 0.0, 25.0),
            (Passing, 10.0, -1.0, 0.0, 25.0),
        ],
        ..USUAL
    },
    Scene {
        name: "shoved",
        about: "Facing the wrong way in traffic, with a car that keeps driving into its nose",
        cast: &[
            (Ours, 220.0, 2.0, 180.0, 0.0),
            (Passing, 213.0, 2.0, 0.0, 4.0),
            (Passing, 190.0, -3.0, 0.0, 25.0),
            (Passing, 145.0, -3.0, 0.0, 25.0),
            (Passing, 100.0, -3.0, 0.0, 25.0),
            (Passing, 55.0, -3.0, 0.0, 25.0),
            (Passing, 10.0, -3.0, 0.0, 25.0),
        ],
        ..USUAL
    },
    Scene {
        name: "nose-to-nose",
        about: "Two of our cars, nose to nose",
        cast: &[(Ours, 100.0, 0.0, 0.0, 0.0), (Ours, 105.3, 0.0, 180.0, 0.0)],
        ..USUAL
    },
    Scene {
        name: "queue",
        about: "Behind a car that moves off after three seconds, which is no mishap",
        cast: &[(Ours, 100.0, 0.0, 0.0, 0.0), (Queueing(3.0), 107.0, 0.0, 0.0, 0.0)],
        ..USUAL
    },
    Scene { name: "maze", about: "A maze of parked cars, solved by search", ..MAZE },
    Scene {
        name: "maze-by-wall",
        about: "The same maze with the search turned off, solved by following the wall",
        may_search: false,
        ..MAZE
    },
    Scene {
        name: "same-wall",
        about: "Facing down the road at a step in the barrier, where backing off a metre leads into the same wall for ever",
        beside: |distance, _| {
            Beside::of(Soil::Grass, if (50.0..110.0).contains(&distance) { 12.0 } else { 1.0 })
        },
        cast: &[(Ours, 107.3, 16.0, 0.0, 0.0)],
        ..USUAL
    },
    Scene {
        name: "hemmed-in",
        about: "Along a wall between two cars, with no way out but to push",
        beside: |_, _| Beside::of(Soil::Asphalt, 1.0),
        cast: &[
            (Ours, 100.0, 5.7, 0.0, 0.0),
            (Parked, 104.9, 5.7, 0.0, 0.0),
            (Parked, 95.1, 5.7, 0.0, 0.0),
        ],
        ..USUAL
    },
    Scene {
        name: "unseen-obstacle",
        about: "Held in mid-road by something that the driver is not told of",
        cast: &[(Ours, 100.0, 0.0, 0.0, 0.0), (Hidden, 103.6, 0.0, 90.0, 0.0)],
        ..USUAL
    },
];

impl Scene {
    /// The same, with ours some metres further down the road.
    #[cfg(test)]
    pub fn shifted(&self, metres: f32) -> Scene {
        let mut cast = self.cast.to_vec();
        cast[0].1 += metres;
        Scene { cast: cast.leak(), ..*self }
    }

    pub fn track(&self) -> Arc<Track> {
        proving_ground(self.road_width, self.beside)
    }

    /// What each car does, with ours first.
    pub fn roles(&self) -> impl Iterator<Item = Role> {
        self.cast.iter().map(|part| part.0)
    }

    /// Plays it on the briefing's track, which has to be [`Scene::track`].
    pub fn play(&self, mut briefing: Briefing, crew: Crew) -> Result<Take, String> {
        if !self.may_search {
            briefing.tuning.recovery.search_steps = 0.0;
        }
        let track = Arc::clone(&briefing.track);
        let placing = |&(role, distance, offset, degrees, speed): &Part| {
            (
                role,
                Placing {
                    place: track.place(distance, offset),
                    angle: f32::to_radians(degrees),
                    speed,
                },
            )
        };
        let cast: Vec<_> = self.cast.iter().map(placing).collect();
        let mut stage = Stage::new(&track, &Driver::new(briefing)?, &cast);
        stage.damage_our_car(self.damage);
        Ok(stage.play(self.cast.iter().map(|part| part.1).fold(0.0, f32::max), PATIENCE, crew))
    }
}
