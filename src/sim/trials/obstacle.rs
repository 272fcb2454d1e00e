//! Meeting a car that stands, reverses or drives the wrong way on a steady line, at racing speed.

use std::f32::consts::PI;

use glam::Vec2;

use super::ghost::{Ghost, Haunted};
use crate::driver::{Briefing, Driver};
use crate::geometry::lerp;
use crate::sim::Race;

/// The car appears this long before the two would meet.
const NOTICE_S: f64 = 5.0;
/// Ours has got by once it is this far past, and has this long to do so.
const PAST_M: f32 = 20.0;
const PATIENCE_S: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Standing,
    Reversing,
    WrongWay,
}

/// How one meeting ended.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub obstacle: Obstacle,
    /// From the start line, and from the centre line.
    pub distance: f32,
    pub offset: f32,
    pub hit_car: bool,
    pub hit_wall: bool,
    pub got_by: bool,
}

impl Meeting {
    /// The worst that went wrong.
    pub fn fault(&self) -> Option<&'static str> {
        let faults =
            [(self.hit_car, "hit it"), (self.hit_wall, "hit a wall"), (!self.got_by, "stuck")];
        faults.into_iter().find(|(is_so, _)| *is_so).map(|(_, fault)| fault)
    }
}

impl Obstacle {
    pub const ALL: [Obstacle; 3] = [Obstacle::Standing, Obstacle::Reversing, Obstacle::WrongWay];

    pub fn name(self) -> &'static str {
        match self {
            Obstacle::Standing => "standing",
            Obstacle::Reversing => "reversing",
            Obstacle::WrongWay => "wrong way",
        }
    }

    /// Its speed down the road and its heading from the road's.
    fn draw(self, dice: &mut fastrand::Rng) -> (f32, f32) {
        match self {
            Obstacle::Standing => (0.0, lerp([-PI, PI], dice.f32())),
            Obstacle::Reversing => (-lerp([2.0, 8.0], dice.f32()), 0.0),
            Obstacle::WrongWay => (-lerp([10.0, 35.0], dice.f32()), PI),
        }
    }
}

/// Meets the three kinds in turn, at even times over a lap. Each car is on the road, and by the
/// toss of a coin on our very line or anywhere across.
pub fn meet_obstacles(
    briefing: &Briefing,
    driver: &Driver,
    cases: usize,
    seed: u64,
) -> Vec<Meeting> {
    let (track, mut dice) = (&briefing.track, fastrand::Rng::with_seed(seed));
    let mut race = Haunted::race(briefing, driver);
    let mut scout = race.clone();
    while scout.entrants[0].timing.laps.is_empty() && !scout.is_over() {
        scout.tick();
    }
    let spacing_s = scout.time() / cases as f64;
    scout = race.clone();
    let mut meetings = Vec::new();
    for (case, obstacle) in Obstacle::ALL.into_iter().cycle().take(cases).enumerate() {
        let begins_at = NOTICE_S + spacing_s * (case as f64 + dice.f64());
        race.run_to(begins_at);
        scout.run_to(begins_at + NOTICE_S);
        let place = scout.entrants[0].vehicle.place();
        let edge = track.segment(place).half_width() - driver.spec().size.y;
        let wanted = if dice.bool() { place.offset } else { lerp([-edge, edge], dice.f32()) };
        let (distance, offset) = (track.distance(place), wanted.min(edge).max(-edge));
        let (speed, heading) = obstacle.draw(&mut dice);
        let ghost = Ghost {
            distance: distance - speed * NOTICE_S as f32,
            offset,
            velocity: Vec2::new(speed, 0.0),
            heading,
            ..Ghost::default()
        };
        let mut meeting = race.clone();
        let got_by = gets_by(&mut meeting, ghost);
        let ours = &meeting.entrants[0];
        let hit_car = ours.pilot.least_gap < 0.0;
        let hit_wall = ours.timing.last_wall_touch.is_some_and(|time| time > begins_at);
        meetings.push(Meeting { obstacle, distance, offset, hit_car, hit_wall, got_by });
    }
    meetings
}

fn gets_by(race: &mut Race<Haunted>, ghost: Ghost) -> bool {
    let end = race.time() + PATIENCE_S;
    let lead =
        race.track.ahead(race.track.distance(race.entrants[0].vehicle.place()), ghost.distance);
    let origin = race.raced(0) + lead - ghost.distance;
    race.entrants[0].pilot.ghosts.push(ghost);
    while race.time() < end {
        race.tick();
        if race.raced(0) > origin + race.entrants[0].pilot.ghosts[0].distance + PAST_M {
            return true;
        }
    }
    false
}
