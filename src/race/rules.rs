//! The rules that a driver plans by and the offline race applies.

use super::Service;
use crate::car::Level;
use crate::track::Track;

/// One game's rules, with its usual settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub crew: Crew,
    /// From this level up, speeding in the pit lane and crossing its side are punished.
    pub pit_penalties_from: Level,
    /// From this level up, cutting a corner voids a lap; and whether hitting a barrier does.
    pub cutting_voids_from: Level,
    pub barrier_voids: bool,
    /// A lap may take this many seconds, plus its length at the least speed, in m/s.
    pub grace: f32,
    pub least_speed: f32,
}

/// How fast a pit crew works.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crew {
    pub seconds_per_stop: f32,
    pub litres_per_second: f32,
    pub seconds_per_repaired_point: f32,
    pub seconds_for_tyres: f32,
}

impl Rules {
    pub const TORCS: Rules = Rules {
        crew: Crew {
            seconds_per_stop: 2.0,
            litres_per_second: 8.0,
            seconds_per_repaired_point: 0.007,
            seconds_for_tyres: 0.0,
        },
        pit_penalties_from: Level::Pro,
        cutting_voids_from: Level::Arcade,
        barrier_voids: true,
        grace: 84.5,
        least_speed: 10.0,
    };

    pub const SPEED_DREAMS: Rules = Rules {
        crew: Crew { seconds_for_tyres: 16.0, ..Rules::TORCS.crew },
        cutting_voids_from: Level::Pro,
        barrier_voids: false,
        ..Rules::TORCS
    };

    /// The seconds that a lap may take, pit stop and all, before the car is taken out.
    pub fn longest_lap(&self, track: &Track) -> f32 {
        self.grace + track.length() / self.least_speed
    }
}

impl Crew {
    /// How long the car stands for a service.
    pub fn seconds(&self, service: &Service) -> f32 {
        if service.stop_and_go {
            return 0.0;
        }
        self.seconds_per_stop
            + service.fuel.abs() / self.litres_per_second
            + service.repair.abs() * self.seconds_per_repaired_point
            + if service.new_tyres { self.seconds_for_tyres } else { 0.0 }
    }
}
