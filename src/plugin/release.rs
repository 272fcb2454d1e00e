//! The checks against live values that a layout table must pass to be trusted.

use super::bindings::FloatAt;
use super::memory::{Address, Block, Identity, POINTER_BYTES, Readable};
pub use super::table::{Release, known_releases};
use crate::car::Car;

/// More cars than either game can start.
const MOST_CARS: i32 = 1000;

/// What the log says when no table fits.
pub const UNKNOWN: &str = "this release of the game is new to the robot, so its cars stand still. \
    Run `unstuck install` again; if that does not help, unpack the source of this release and run \
    `unstuck install --headers FOLDER`";

/// What is known of our car without any table.
pub struct Expected<'a> {
    pub address: Address<'a>,
    /// The table that the game had us fill, which it keeps near the far end of the car.
    pub callbacks: Identity,
    pub figures: &'a Car,
    pub lap_length: f32,
}

impl Release {
    /// Whether this table finds what it should in the race, and in each part of our car.
    pub(super) fn fits(&self, memory: &Readable, expected: &Expected, race: Address) -> bool {
        let Some(car) = memory.block(expected.address, self.layout.car_size) else { return false };
        car.get(self.layout.car_callbacks).identity() == expected.callbacks
            && self.has_figures(car, expected.figures)
            && self.has_setup_marks(car)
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

    /// The setup lies behind the controls: in TORCS right behind the orders to the pit crew, and in
    /// Speed Dreams right before them. TORCS 1.3.4 has none; there the callbacks, which have been
    /// found, must be the very next field.
    fn has_setup_marks(&self, car: Block) -> bool {
        let at = &self.layout;
        let Some(lock) = car.get_if_present(at.setup_steer_lock) else {
            return at.car_callbacks.offset == at.service_kind.offset + size_of::<i32>() as i32;
        };
        let last = car.get_if_present(at.setup_last_limit);
        let mut between = (at.setup_steer_lock.offset..=at.setup_last_limit.offset).step_by(4);
        // Speed Dreams' older physics modules leave the whole setup blank.
        (lock == car.get(at.car_steer_lock) && last.is_none_or(|limit| limit == 1.0))
            || (last.is_some() && between.all(|offset| car.get(FloatAt::from(offset)) == 0.0))
    }

    /// Both games clear the controls and apply the brake before they first ask a robot to drive.
    pub(super) fn finds_brake_on(&self, car: Block) -> bool {
        let at = &self.layout;
        car.get(at.control_brake) == 1.0 && car.get(at.control_throttle) == 0.0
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
