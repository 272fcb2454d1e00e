//! The layout tables, and the checks against live values that a table must pass to be trusted.

use std::sync::LazyLock;

use super::Game;
use super::bindings::{FloatAt, Layout};
use super::memory::{Address, Block, Identity, POINTER_BYTES, Readable};
use crate::car::Car;

/// More cars than either game can start.
const MOST_CARS: i32 = 1000;

/// What the log says when no table fits.
pub const UNKNOWN: &str = "this release of the game lays out its memory in a way that the robot \
    does not know. Build the robot for it from its headers: \
    UNSTUCK_HEADERS=/path/to/its/headers cargo install --force --path /path/to/unstuck, then \
    install the robot again";

pub struct Release {
    /// The name of its table's file.
    pub name: &'static str,
    pub layout: Layout,
}

/// A table measured for this build comes first.
#[expect(clippy::useless_conversion, reason = "a table does not tell offsets from plain sizes")]
static RELEASES: LazyLock<Vec<Release>> =
    LazyLock::new(|| include!(concat!(env!("OUT_DIR"), "/layouts.rs")));

/// The releases of a game that the robot has a table for.
pub fn known_releases(game: Game) -> impl Iterator<Item = &'static Release> {
    RELEASES.iter().filter(move |release| release.game() == game)
}

/// What is known of our car without any table.
pub struct Expected<'a> {
    pub address: Address<'a>,
    /// The table that the game had us fill, which it keeps near the far end of the car.
    pub callbacks: Identity,
    pub figures: &'a Car,
    pub lap_length: f32,
}

impl Release {
    pub fn game(&self) -> Game {
        if self.layout.speed_dreams == 0 { Game::Torcs } else { Game::SpeedDreams }
    }

    /// Whether this table finds what it should in the race, and in each part of our car.
    pub(super) fn fits(&self, memory: &Readable, expected: &Expected, race: Address) -> bool {
        let Some(car) = memory.block(expected.address, self.layout.car_size) else { return false };
        car.get(self.layout.car_callbacks).identity() == expected.callbacks
            && self.has_figures(car, expected.figures)
            && self.stands_on_track(memory, car, expected.lap_length)
            && self.takes_part(memory, car, race) == Some(true)
    }

    fn has_figures(&self, car: Block, figures: &Car) -> bool {
        let agrees = |field: FloatAt, section, key| {
            let stated = figures.number(section, key);
            stated.is_none_or(|stated| (car.get(field) - stated).abs() <= 1e-3 * stated.abs())
        };
        agrees(self.layout.car_length, "Car", "body length")
            && agrees(self.layout.car_rev_limit, "Engine", "revs limiter")
    }

    fn stands_on_track(&self, memory: &Readable, car: Block, lap_length: f32) -> bool {
        let at = &self.layout;
        let is_segment = |address| {
            let segment = memory.block(address, at.segment_size);
            segment.is_some_and(|it| (0.0..=lap_length).contains(&it.get(at.segment_distance)))
        };
        let is_box = |address| {
            let pit_box = memory.block(address, at.box_size);
            pit_box.is_some_and(|it| is_segment(it.get(at.box_segment)))
        };
        is_segment(car.get(at.car_segment))
            && (car.get(at.car_box).is_null() || is_box(car.get(at.car_box)))
            && car.get(at.car_penalty).is_null()
    }

    fn takes_part(&self, memory: &Readable, car: Block, race: Address) -> Option<bool> {
        let race = memory.block(race, self.layout.race_size)?;
        let count = Some(race.get(self.layout.race_car_count)).filter(|&n| n <= MOST_CARS)?;
        let cars =
            memory.block(race.get(self.layout.race_cars), count.checked_mul(POINTER_BYTES)?)?;
        let is_listed = (0..count as usize).any(|index| cars.pointer_at(index) == car.address());
        Some(is_listed && (0..count).contains(&car.get(self.layout.car_index)))
    }
}
